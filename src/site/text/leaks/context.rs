//! The values that a pattern matches, and the text around them.

use regex::Regex;

/// For each match, its first group that took part, or else the whole of it.
pub fn values<'t>(pattern: &Regex, text: &'t str) -> Vec<regex::Match<'t>> {
    let mut values = Vec::new();
    for found in pattern.captures_iter(text) {
        let group = found.iter().skip(1).flatten().next();
        values.push(group.unwrap_or(found.get_match()));
    }
    values
}

/// At most `bytes` of the line before `at`.
pub fn line_before(text: &str, at: usize, bytes: usize) -> &str {
    let recent = &text[text.floor_char_boundary(at.saturating_sub(bytes))..at];
    recent.rsplit('\n').next().unwrap_or_default()
}

/// At most `bytes` of the line after `at`.
pub fn line_after(text: &str, at: usize, bytes: usize) -> &str {
    let coming = &text[at..text.floor_char_boundary(at + bytes)];
    coming.split('\n').next().unwrap_or_default()
}
