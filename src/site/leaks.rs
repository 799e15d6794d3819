//! Finding what must not be published: credentials, personal numbers and addresses, and the owner's private words.
//!
//! A value is judged by its shape, by its randomness and by the words around it. Each submodule holds one kind of
//! evidence.

mod addresses;
mod assignments;
mod commands;
mod decoded;
mod excerpt;
mod formats;
mod harmless;
mod masking;
mod mentions;
mod names;
mod numbers;
mod occurrences;
mod particles;
mod randomness;
mod stand_ins;
mod tables;
mod unlabelled;
mod words;

pub use excerpt::{Excerpt, excerpts};
pub use masking::Masker;
pub use words::PrivateWord;

use super::markdown::Span;
use decoded::Decoded;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::HashSet;
use words::WordFinder;

/// Of two kinds found in the same place, the earlier one here is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    /// Where one of the bot's own secrets stood.
    OwnSecret,
    Word,
    PrivateKey,
    Email,
    IpAddress,
    Card,
    /// A resident, social-security, passport or bank account number.
    IdNumber,
    Phone,
    Token,
    Password,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    /// As it first stands in the text. A private word is given as the owner listed it.
    pub value: String,
}

pub struct Scanner {
    words: Vec<PrivateWord>,
    word_finder: WordFinder,
}

struct Hit {
    kind: Kind,
    span: Span,
}

impl Kind {
    /// Whether the value grants access, and so is never repeated whole in the chat.
    pub fn is_credential(self) -> bool {
        matches!(
            self,
            Self::OwnSecret | Self::PrivateKey | Self::Token | Self::Password
        )
    }

    fn is_number(self) -> bool {
        matches!(self, Self::Card | Self::IdNumber | Self::Phone)
    }
}

impl Finding {
    /// Equal for spellings of one value. The owner's rulings are stored under it.
    pub fn key(&self) -> String {
        if self.kind.is_number() {
            return self
                .value
                .chars()
                .filter(char::is_ascii_alphanumeric)
                .collect();
        }
        self.value.to_lowercase()
    }
}

impl Scanner {
    pub fn new(words: Vec<PrivateWord>) -> Self {
        let word_finder = WordFinder::new(words.iter().map(|private| private.word.as_str()));
        Self { words, word_finder }
    }

    /// Each value once, in order of appearance.
    pub fn scan(&self, text: &str) -> Vec<Finding> {
        let mut found = Vec::new();
        for hit in hits(text) {
            let value = text[hit.span.clone()].to_owned();
            found.push((
                hit.span,
                Finding {
                    kind: hit.kind,
                    value,
                },
            ));
        }
        let decoded = Decoded::of(text);
        if decoded.text != text {
            for hit in hits(&decoded.text) {
                let value = decoded.text[hit.span.clone()].to_owned();
                found.push((
                    decoded.source(hit.span),
                    Finding {
                        kind: hit.kind,
                        value,
                    },
                ));
            }
        }
        for (span, position) in self.word_finder.find(&decoded.text) {
            let value = self.words[position].word.clone();
            found.push((
                decoded.source(span),
                Finding {
                    kind: Kind::Word,
                    value,
                },
            ));
        }
        distinct(found)
    }

    /// Chooses a stand-in for each of `findings` that `text` does not use already.
    pub fn masker(&self, findings: &[Finding], text: &str) -> Masker {
        Masker::new(
            findings.to_vec(),
            stand_ins::choose(findings, &self.words, text),
        )
    }
}

fn hits(text: &str) -> Vec<Hit> {
    let mut hits = Vec::new();
    formats::find(text, &mut hits);
    addresses::find(text, &mut hits);
    numbers::find(text, &mut hits);
    assignments::find(text, &mut hits);
    commands::find(text, &mut hits);
    mentions::find(text, &mut hits);
    tables::find(text, &mut hits);
    unlabelled::find(text, &mut hits);
    hits
}

/// Drops what lies wholly inside another finding, and every repeat.
fn distinct(mut found: Vec<(Span, Finding)>) -> Vec<Finding> {
    found.sort_by_key(|(span, finding)| (span.start, Reverse(span.end), finding.kind));
    let mut findings = Vec::new();
    let mut seen = HashSet::new();
    let mut covered_to = 0;
    for (span, finding) in found {
        // An own secret cannot be let through, so nothing may hide it.
        if span.end <= covered_to && finding.kind != Kind::OwnSecret {
            continue;
        }
        covered_to = covered_to.max(span.end);
        if seen.insert(finding.key()) {
            findings.push(finding);
        }
    }
    findings
}

/// For each match, its first group that took part, or else the whole of it.
fn values<'t>(pattern: &Regex, text: &'t str) -> Vec<regex::Match<'t>> {
    let mut values = Vec::new();
    for found in pattern.captures_iter(text) {
        let group = found.iter().skip(1).flatten().next();
        values.push(group.unwrap_or(found.get_match()));
    }
    values
}

/// At most `bytes` of the line before `at`.
fn line_before(text: &str, at: usize, bytes: usize) -> &str {
    let recent = &text[text.floor_char_boundary(at.saturating_sub(bytes))..at];
    recent.rsplit('\n').next().unwrap_or_default()
}

/// At most `bytes` of the line after `at`.
fn line_after(text: &str, at: usize, bytes: usize) -> &str {
    let coming = &text[at..text.floor_char_boundary(at + bytes)];
    coming.split('\n').next().unwrap_or_default()
}
