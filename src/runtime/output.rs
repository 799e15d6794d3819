//! What the operator reads.

use crate::bot::Locale;
use crate::failure::Failure;
use std::io::Write;

/// A service's failure comes with its cure.
pub fn explain(error: &anyhow::Error) -> String {
    match error.downcast_ref::<Failure>() {
        Some(failure) => Locale::English.failure(failure),
        None => format!("{error:#}"),
    }
}

/// Unlike `println!`, it does not panic when the reader has gone.
pub fn say(line: impl std::fmt::Display) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{line}")?)
}

/// Leaves the cursor on the same line.
pub fn prompt(text: &str) -> anyhow::Result<()> {
    write!(std::io::stdout(), "{text}")?;
    Ok(std::io::stdout().flush()?)
}
