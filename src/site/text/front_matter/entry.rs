//! One key of the front matter, with the lines that it takes up.

use crate::site::text::spans::Span;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Format {
    #[default]
    Yaml,
    Toml,
    Json,
}

#[derive(Debug, Clone, Default)]
pub struct Entry {
    /// Empty for a line that belongs to no key: a comment, a blank line, or part of a TOML table.
    pub key: String,
    pub lines: String,
    /// Within `lines`: from just after the colon or equals sign to the value's last byte.
    pub value: Span,
    /// Within `lines`, for a list of plain items.
    pub items: Vec<Span>,
}

impl Entry {
    pub fn keyless(line: &str) -> Self {
        Self {
            lines: line.to_owned(),
            ..Self::default()
        }
    }

    pub fn source(&self) -> &str {
        &self.lines[self.value.clone()]
    }
}
