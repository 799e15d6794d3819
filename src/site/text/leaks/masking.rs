//! Putting stand-ins in the place of findings, so that the text around them still reads well.

use super::context::{line_after, line_before};
use super::finding::{Finding, Kind};
use super::occurrences::Occurrences;
use super::particles;
use crate::site::text::edits::Edits;
use crate::site::text::spans::Span;
use regex::regex;

const LONGEST_ADDRESS_BYTES: usize = 300;

/// Gives each value the same stand-in in every text that it is used on.
pub struct Masker {
    findings: Vec<Finding>,
    stand_ins: Vec<String>,
    occurrences: Occurrences,
}

impl Masker {
    pub(super) fn new(findings: Vec<Finding>, stand_ins: Vec<String>) -> Self {
        let occurrences = Occurrences::of(&findings);
        Self {
            findings,
            stand_ins,
            occurrences,
        }
    }

    pub fn mask(&self, text: &str) -> String {
        let mut edits = Edits::default();
        for (span, position) in self.occurrences.find(text) {
            let stand_in = &self.stand_ins[position];
            if self.findings[position].kind == Kind::Word {
                replace_word(text, span, stand_in, &mut edits);
            } else {
                edits.replace(span, stand_in);
            }
        }
        edits.apply(text)
    }

    /// Puts each value back where its stand-in stands as a word of its own.
    pub fn unmask(&self, text: &str) -> String {
        let mut edits = Edits::default();
        let is_in_a_word = |letter: char| letter.is_ascii_alphanumeric();
        for (finding, stand_in) in self.findings.iter().zip(&self.stand_ins) {
            for (start, _) in text.match_indices(stand_in) {
                let end = start + stand_in.len();
                if !text[..start].ends_with(is_in_a_word) && !text[end..].starts_with(is_in_a_word)
                {
                    edits.replace(start..end, &finding.value);
                }
            }
        }
        edits.apply(text)
    }
}

fn replace_word(text: &str, span: Span, stand_in: &str, edits: &mut Edits) {
    // With only the name changed, the address would be a stranger's.
    if let Some(host) = host_around(text, &span) {
        edits.replace(host, "example.com");
        return;
    }
    let before = line_before(text, span.start, LONGEST_ADDRESS_BYTES);
    if regex!(r"(://|\]\()[^\s)]*$").is_match(before) {
        let words: Vec<_> = stand_in
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        edits.replace(span, words.join("-"));
        return;
    }
    match particles::agreeing(stand_in, &text[span.end..]) {
        Some((written, agreeing)) => edits.replace(
            span.start..span.end + written.len(),
            format!("{stand_in}{agreeing}"),
        ),
        None => edits.replace(span, stand_in),
    }
}

/// The registered part of a host name, from the label that holds `span` to its end.
fn host_around(text: &str, span: &Span) -> Option<Span> {
    let before = line_before(text, span.start, LONGEST_ADDRESS_BYTES);
    let after = line_after(text, span.end, LONGEST_ADDRESS_BYTES);
    let rest = if regex!(r"://[A-Za-z0-9.-]*$").is_match(before) {
        regex!(r"(?-u)\A[\w-]*(\.[\w-]+)+").find(after)?
    } else {
        regex!(r"(?-u)\A[\w-]*(\.[\w-]+)*\.(com|net|org|io|dev|app|kr|jp)\b").find(after)?
    };
    let label_start = before
        .trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '-')
        .len();
    Some(span.start - (before.len() - label_start)..span.end + rest.len())
}
