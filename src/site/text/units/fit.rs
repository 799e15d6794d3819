//! How a translation is put where its source stood.

/// `None` if it cannot stand there, and the source stays.
pub type Fit = fn(&str) -> Option<String>;
