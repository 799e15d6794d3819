//! Asking the model to chat, write, revise and translate, and checking what comes back.

mod check;
pub mod pieces;
mod prompts;
mod reviser;
mod schedule;
mod stream;
mod translator;
mod writer;

pub use prompts::{Brief, chat_prompt, writer_prompt};
pub use reviser::{Revised, Reviser};
pub use translator::{Source, TranslatedPiece, Translator};
pub use writer::write;
