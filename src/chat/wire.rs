//! Telegram's updates as they arrive, with only the fields that the bot reads.
//!
//! teloxide's types stop at an older Bot API and drop what they do not know.

pub mod blocks;
mod lenient;
pub mod media;
pub mod update;
