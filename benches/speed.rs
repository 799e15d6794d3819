//! `cargo bench [-- ratios|webhook|waits|commands|load]`: times the release binaries against the tests' stand-ins.
//!
//! `docs/performance.md` explains the method and holds the figures.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/fakes.rs"]
mod fakes;

#[path = "speed/commands.rs"]
mod commands;
#[path = "speed/deployment.rs"]
mod deployment;
#[path = "speed/ratios.rs"]
mod ratios;
#[path = "speed/text.rs"]
mod text;
#[path = "speed/tls.rs"]
mod tls;
#[path = "speed/waits.rs"]
mod waits;
#[path = "speed/webhook.rs"]
mod webhook;

#[tokio::main]
async fn main() {
    let chosen: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let runs = |part: &str| chosen.is_empty() || chosen.iter().any(|name| name == part);
    if runs("webhook") {
        webhook::run().await;
    }
    if runs("ratios") {
        ratios::run().await;
    }
    if runs("waits") {
        waits::run().await;
    }
    if runs("commands") {
        commands::run().await;
    }
    if runs("load") {
        commands::under_load().await;
    }
}
