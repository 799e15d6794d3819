//! Positions in a text, in bytes.

use regex::{Captures, Regex};
use std::ops::Range;

pub type Span = Range<usize>;

/// The one of `spans`, which are in order and do not overlap, that holds the byte at `at`.
pub fn span_at(spans: &[Span], at: usize) -> Option<&Span> {
    let position = spans.partition_point(|span| span.end <= at);
    spans.get(position).filter(|span| span.contains(&at))
}

/// A span in a part of a text, as a span in the whole. The part starts at `start`.
pub fn shifted(span: Span, start: usize) -> Span {
    start + span.start..start + span.end
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// After the line break, if the line has one.
pub fn line_end(text: &str, at: usize) -> usize {
    text[at..]
        .find('\n')
        .map_or(text.len(), |newline| at + newline + 1)
}

/// The whole lines that `span` touches, with the last line break.
pub fn whole_lines(text: &str, span: &Span) -> Span {
    let last = span.start + text[span.clone()].trim_end().len();
    line_start(text, span.start)..line_end(text, last)
}

pub fn matches(pattern: &Regex, text: &str) -> Vec<Span> {
    pattern.find_iter(text).map(|found| found.range()).collect()
}

/// Of a pattern with a group in each alternative, the one that took part.
pub fn first_group<'t>(found: &Captures<'t>) -> Option<regex::Match<'t>> {
    found.iter().skip(1).flatten().next()
}
