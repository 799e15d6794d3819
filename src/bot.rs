//! The bot: the webhook that claims updates, the worker that runs them, and the tick that finds what was dropped.
//!
//! Each folder uses only those after it: `engine`, `commands`, `pipeline`, `context`, `records`, `request`.

mod commands;
mod context;
mod engine;
mod pipeline;
mod records;
mod request;

pub use context::budget::{Allowance, Price};
pub use context::core::Core;
pub use context::services::Bot;
pub use context::site_opening::{open_site, read_config};
pub use context::{control, overview};
pub use engine::webhook::Accepted;
pub use records::task::Wake;
pub use request::menu::menu;
pub use request::phrases::Locale;
