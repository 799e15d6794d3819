//! What the bot stores, as plain data with its key. A change to one of these types is a change of format.
//!
//! A record is read from the store directly. Saving it gives a write, which the running job makes under its lease.

pub mod chat_records;
pub mod commit_attempts;
pub mod conversation;
pub mod correction;
pub mod draft;
pub mod post_request;
pub mod private_words;
pub mod publication;
pub mod refused_replies;
pub mod sent_markdown;
pub mod set_aside;
pub mod study;
pub mod task;
pub mod token_record;
pub mod turn;
pub mod turn_set;
