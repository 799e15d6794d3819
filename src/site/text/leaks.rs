//! Finding what must not be published: credentials, personal numbers and addresses, and the owner's private words.
//!
//! A value is judged by its shape, by its randomness and by the words around it. Each submodule holds one kind of
//! evidence.

mod addresses;
mod assignments;
mod commands;
mod context;
mod decoded;
mod excerpt;
mod finding;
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
pub use finding::{Finding, Kind};
pub use masking::Masker;
pub use words::PrivateWord;

use super::spans::Span;
use decoded::Decoded;
use finding::Hit;
use std::cmp::Reverse;
use std::collections::HashSet;
use words::WordFinder;

pub struct Scanner {
    words: Vec<PrivateWord>,
    word_finder: WordFinder,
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
