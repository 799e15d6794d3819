//! What the operator reads.

use crate::bot::Locale;
use crate::failure::Failure;
use std::io::Write;

/// A service's failure comes with its cure.
pub fn explain(error: &anyhow::Error) -> String {
    error.downcast_ref::<Failure>().map_or_else(
        || format!("{error:#}"),
        |failure| Locale::English.failure(failure),
    )
}

/// Unlike `println!`, it does not panic when the reader has gone.
pub fn say(line: impl std::fmt::Display) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{line}")?)
}
