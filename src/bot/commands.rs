//! A file for each family of commands and buttons.

mod after_draft;
pub mod answers;
pub mod builds;
pub mod chatting;
pub mod draft_buttons;
pub mod draft_list;
pub mod edits;
pub mod feeds;
pub mod help;
pub mod jobs_list;
pub mod languages;
pub mod mask;
pub mod new_conversation;
mod paging;
pub mod post;
pub mod post_list;
pub mod read;
pub mod removal;
pub mod revision;
pub mod schedule;
pub mod token_reminder;
pub mod translate;
pub mod undo;
pub mod unknown;
pub mod usage;
pub mod write;
