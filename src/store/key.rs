//! Where a record is kept.

use std::ops::RangeInclusive;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub partition: String,
    pub sort: String,
}

impl Key {
    pub fn new(partition: impl Into<String>, sort: impl Into<String>) -> Self {
        Self {
            partition: partition.into(),
            sort: sort.into(),
        }
    }
}

/// The sort keys that start with `prefix`.
pub fn starting_with(prefix: &str) -> RangeInclusive<String> {
    prefix.to_owned()..=format!("{prefix}{}", char::MAX)
}
