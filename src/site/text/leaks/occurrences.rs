//! Every place where a value stands, in any spelling, whether or not that place alone would give it away.

use super::decoded::Decoded;
use super::finding::{Finding, Kind};
use super::words::WordFinder;
use crate::site::text::spans::Span;
use aho_corasick::AhoCorasick;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::cmp::Reverse;

/// A shorter value can be part of an innocent word or number.
const UNMISTAKABLE_BYTES: usize = 10;

pub struct Occurrences {
    /// Names and numbers, which may be spaced in any way.
    spaced: WordFinder,
    spaced_findings: Vec<usize>,
    exact: AhoCorasick,
    exact_findings: Vec<usize>,
    kinds: Vec<Kind>,
}

impl Occurrences {
    pub fn of(findings: &[Finding]) -> Self {
        let mut spaced = Vec::new();
        let mut spaced_findings = Vec::new();
        let mut exact = Vec::new();
        let mut exact_findings = Vec::new();
        for (position, finding) in findings.iter().enumerate() {
            if finding.kind == Kind::Word || finding.kind.is_number() {
                spaced.push(finding.value.as_str());
                spaced_findings.push(position);
            }
            if finding.kind != Kind::Word {
                exact.extend(spellings(finding));
                exact_findings.resize(exact.len(), position);
            }
        }
        let exact = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(exact);
        Self {
            spaced: WordFinder::new(spaced),
            spaced_findings,
            exact: exact.expect("a post is far below the searcher's limits"),
            exact_findings,
            kinds: findings.iter().map(|finding| finding.kind).collect(),
        }
    }

    /// In order and without overlaps, each with the position of its finding.
    pub fn find(&self, text: &str) -> Vec<(Span, usize)> {
        let decoded = Decoded::of(text);
        let mut found = self.find_exact(text);
        if decoded.text != text {
            for (span, finding) in self.find_exact(&decoded.text) {
                found.push((decoded.source(span), finding));
            }
        }
        for (span, word) in self.spaced.find(&decoded.text) {
            found.push((decoded.source(span), self.spaced_findings[word]));
        }
        found.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
        let mut merged: Vec<(Span, usize)> = Vec::new();
        for (span, finding) in found {
            match merged.last_mut() {
                Some((last, _)) if span.start < last.end => last.end = last.end.max(span.end),
                _ => merged.push((span, finding)),
            }
        }
        merged
    }

    fn find_exact(&self, text: &str) -> Vec<(Span, usize)> {
        let mut found = Vec::new();
        for candidate in self.exact.find_overlapping_iter(text) {
            let finding = self.exact_findings[candidate.pattern().as_usize()];
            if !is_part_of_something_else(text, candidate.range(), self.kinds[finding]) {
                found.push((candidate.range(), finding));
            }
        }
        found
    }
}

fn spellings(finding: &Finding) -> Vec<String> {
    let value = &finding.value;
    let mut spellings = vec![value.clone(), Decoded::of(value).text];
    if finding.kind == Kind::IpAddress {
        spellings.push(value.replace('.', "-"));
        spellings.push(value.replace('-', "."));
    }
    if finding.kind.is_credential() {
        spellings.push(BASE64_STANDARD.encode(value));
        spellings.push(BASE64_STANDARD.encode(format!("{value}\n")));
    }
    spellings.retain(|spelling| !spelling.is_empty());
    spellings
}

fn is_part_of_something_else(text: &str, span: Span, kind: Kind) -> bool {
    let value = &text[span.clone()];
    let touches = |is_same: fn(&char) -> bool| {
        let joins = |left: Option<char>, right: Option<char>| {
            left.zip(right)
                .is_some_and(|(a, b)| is_same(&a) && is_same(&b))
        };
        joins(text[..span.start].chars().next_back(), value.chars().next())
            || joins(value.chars().next_back(), text[span.end..].chars().next())
    };
    if kind == Kind::IpAddress || value.bytes().all(|byte| byte.is_ascii_digit()) {
        return touches(char::is_ascii_digit);
    }
    if kind == Kind::Email {
        return touches(char::is_ascii_alphanumeric);
    }
    // `mysql -psecret` joins a password to its option.
    let is_a_word =
        value.bytes().all(|byte| byte.is_ascii_alphabetic()) && !text[..span.start].ends_with("-p");
    value.len() < UNMISTAKABLE_BYTES && is_a_word && touches(char::is_ascii_alphabetic)
}
