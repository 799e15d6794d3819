//! Markdown that builds, shows the author's text and runs nothing.
//!
//! [`make_safe`] is idempotent and leaves harmless text byte for byte. [`restore`] takes its escapes out again.

mod allowed_html;
mod code;
mod escaping;
mod restoring;
mod tables;
mod tags;
mod targets;

pub use escaping::make_safe;
pub use restoring::restore;
