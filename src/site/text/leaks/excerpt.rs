//! Showing a finding in its sentence, without repeating any credential.

use super::context::{line_after, line_before};
use super::finding::{Finding, Kind};
use super::occurrences::Occurrences;
use crate::site::text::edits::Edits;
use crate::site::text::spans::Span;
use regex::regex;

/// On each side: about a line on a phone.
const CONTEXT_BYTES: usize = 90;
/// Enough to recognise a value by, and too little to use it.
const PASSWORD_CHARS_SHOWN: usize = 2;
const TOKEN_CHARS_SHOWN: usize = 6;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Excerpt {
    pub before: String,
    pub value: String,
    pub after: String,
    pub occurrences: usize,
}

/// One for each finding, taken where it first stands.
pub fn excerpts(text: &str, findings: &[Finding]) -> Vec<Excerpt> {
    let mut edits = Edits::default();
    let mut first_spans: Vec<Option<Span>> = vec![None; findings.len()];
    let mut counts = vec![0; findings.len()];
    let mut source_end = 0;
    let mut shown_end = 0;
    for (span, position) in Occurrences::of(findings).find(text) {
        let shown = shortened(&text[span.clone()], findings[position].kind);
        let shown_start = shown_end + (span.start - source_end);
        shown_end = shown_start + shown.len();
        source_end = span.end;
        first_spans[position].get_or_insert(shown_start..shown_end);
        counts[position] += 1;
        edits.replace(span, shown);
    }
    let shown = edits.apply(text);
    let mut excerpts = Vec::new();
    for (position, finding) in findings.iter().enumerate() {
        excerpts.push(match &first_spans[position] {
            Some(span) => around(&shown, span, counts[position]),
            None => Excerpt {
                value: shortened(&finding.value, finding.kind),
                ..Excerpt::default()
            },
        });
    }
    excerpts
}

fn around(text: &str, span: &Span, occurrences: usize) -> Excerpt {
    let sentence_end = regex!(r"[.?!] |。");
    let line_start = line_before(text, span.start, CONTEXT_BYTES);
    let before = match sentence_end.find_iter(line_start).last() {
        Some(previous) => line_start[previous.end()..].to_owned(),
        None if line_start.len() >= CONTEXT_BYTES => format!("…{line_start}"),
        None => line_start.trim_start().to_owned(),
    };
    let line_end = line_after(text, span.end, CONTEXT_BYTES);
    let after = match sentence_end.find(line_end) {
        Some(end) => line_end[..end.end()].trim_end().to_owned(),
        None if text[span.end + line_end.len()..].starts_with(|next| next != '\n') => {
            format!("{line_end}…")
        }
        None => line_end.to_owned(),
    };
    Excerpt {
        before,
        value: text[span.clone()].to_owned(),
        after,
        occurrences,
    }
}

fn shortened(value: &str, kind: Kind) -> String {
    if !kind.is_credential() {
        return value.to_owned();
    }
    let most = match kind {
        Kind::OwnSecret => 0,
        Kind::Password => PASSWORD_CHARS_SHOWN,
        _ => TOKEN_CHARS_SHOWN,
    };
    let start: String = value.chars().take(most.min(value.len() / 3)).collect();
    format!("{start}…")
}
