//! Taking live syntax out of a text, and putting it back.

use super::find;
use crate::site::text::edits::Edits;
use crate::site::text::spans::{self, Span};
use crate::site::text::syntax::Dialect;
use crate::site::text::{escapes, markdown, safe, shield};
use pulldown_cmark::Tag;
use regex::regex;
use std::collections::HashMap;

pub struct LiveSyntax {
    pub(super) dialect: Dialect,
    /// By shielding word.
    pub(super) pieces: HashMap<String, String>,
}

impl LiveSyntax {
    /// Empty unless some of the syntax in `bodies` would be escaped. Then it holds all of it, so that pairs stay whole.
    pub fn of(bodies: &[&str], dialect: Dialect) -> Self {
        for body in bodies {
            let pieces = find::pieces(body, dialect);
            if !pieces.is_empty()
                && pieces != find::pieces(&safe::make_safe(body, dialect), dialect)
            {
                return Self::all_of(bodies, dialect);
            }
        }
        Self::all_of(&[], dialect)
    }

    pub fn all_of(bodies: &[&str], dialect: Dialect) -> Self {
        let mut pieces = HashMap::new();
        for piece in bodies.iter().flat_map(|body| find::pieces(body, dialect)) {
            pieces.insert(shield::word_for(piece), piece.to_owned());
        }
        Self { dialect, pieces }
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn piece(&self, word: &str) -> Option<&str> {
        self.pieces.get(word).map(String::as_str)
    }

    pub fn shield(&self, text: &str) -> String {
        if self.is_empty() {
            return text.to_owned();
        }
        let mut edits = Edits::default();
        for span in find::live_spans(text, self.dialect) {
            let word = shield::word_for(&text[span.clone()]);
            if self.pieces.contains_key(&word) {
                edits.replace(span, word);
            }
        }
        edits.apply(text)
    }

    pub fn unshield(&self, text: &str) -> String {
        unshield(text, self.dialect, |word| {
            self.piece(word).map(str::to_owned)
        })
    }
}

/// Puts back what each shielding word stands for.
pub fn unshield(
    text: &str,
    dialect: Dialect,
    piece_for: impl Fn(&str) -> Option<String>,
) -> String {
    let mut whole = String::new();
    let mut trusted = Vec::new();
    let mut copied_to = 0;
    for word in shield::pattern().find_iter(text) {
        let Some(piece) = piece_for(word.as_str()) else {
            continue;
        };
        whole.push_str(&text[copied_to..word.start()]);
        trusted.push(whole.len()..whole.len() + piece.len());
        whole.push_str(&piece);
        copied_to = word.end();
    }
    whole.push_str(&text[copied_to..]);
    let mut edits = Edits::default();
    escape_within_html(&whole, &trusted, &mut edits);
    unescape_within_raw(&whole, dialect, &mut edits);
    edits.apply(&whole)
}

/// A tag turns its paragraph into HTML, where neither a backslash nor a code span protects anything.
fn escape_within_html(whole: &str, trusted: &[Span], edits: &mut Edits) {
    for block in markdown::elements(whole, |tag| *tag == Tag::HtmlBlock) {
        let next_piece = trusted.get(trusted.partition_point(|piece| piece.end <= block.start));
        if next_piece.is_none_or(|piece| piece.start >= block.end) {
            continue;
        }
        for hazard in regex!(r"<[A-Za-z/!?]|\{\{").find_iter(&whole[block.clone()]) {
            let at = block.start + hazard.start();
            if spans::span_at(trusted, at).is_none() {
                edits.replace(at..at + 1, escapes::entities(&whole[at..at + 1]));
            }
        }
    }
}

/// An escape there is shown as it is written, and none is needed, except for the tag that would end the block.
fn unescape_within_raw(whole: &str, dialect: Dialect, edits: &mut Edits) {
    let escape = regex!(r#"\{\{ "(?<text>\{[{%])" \}\}(?<ending>[%-]*\s*endraw)?"#);
    for raw in find::raw_texts(whole, dialect) {
        for found in escape.captures_iter(&whole[raw.clone()]) {
            if found.name("ending").is_none() {
                edits.replace(
                    spans::shifted(found.get_match().range(), raw.start),
                    &found["text"],
                );
            }
        }
    }
}
