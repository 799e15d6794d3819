//! Logs: one JSON object a line.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Only this crate's events pass. A library's could hold a URL with a token, or the text of a post.
pub fn start(level: Level) {
    let json = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_span_list(false)
        .with_target(false);
    tracing_subscriber::registry()
        .with(json.with_writer(std::io::stderr))
        .with(Targets::new().with_target("oncepress", level))
        .init();
    // A panic's message can quote the text that caused it.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "panic")
    }));
}
