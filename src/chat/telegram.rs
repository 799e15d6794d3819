//! The Bot API, through teloxide's request types.

mod client;
mod formatting;
mod transport;

pub use client::{PolledUpdate, Telegram};
