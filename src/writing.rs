//! Asking the model to chat, write, revise and translate, and checking what comes back.

mod archive;
pub mod check;
mod document;
mod fitter;
mod follower;
mod language_check;
pub mod markers;
pub mod pieces;
mod prompts;
mod remarks;
mod review;
mod reviser;
mod revision_reply;
mod schedule;
mod source;
mod track;
mod translator;
mod writer;

pub use archive::{Archive, RelatedPost};
pub use fitter::Fitter;
pub use prompts::{Brief, ChatBrief, RevisionTask, chat_prompt, writer_prompt};
pub use remarks::{Refusal, Remarks};
pub use reviser::{Revised, Reviser};
pub use source::Source;
pub use translator::{TranslatedPiece, Translator};
pub use writer::{Written, write};
