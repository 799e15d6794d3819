//! The components, shortcodes and template tags of a hand-written page, which run on purpose.
//!
//! While text is translated and made safe, a stand-in takes the place of each, so no model can alter or add one.

mod find;
mod revision;

pub use find::{code_blocks, keeps_pairs};

use super::markdown::{self, Edits, Span};
use super::safe::{self, Dialect};
use super::stand_in;
use pulldown_cmark::{Event, Tag};
use regex::regex;
use std::collections::HashMap;

pub struct LiveSyntax {
    dialect: Dialect,
    /// By stand-in.
    pieces: HashMap<String, String>,
}

/// A stand-in's place in its block.
#[derive(PartialEq)]
pub struct Placing<'a> {
    stand_in: &'a str,
    /// Equal for stand-ins within the same emphasis, link or cell.
    scope: usize,
    /// Equal for those within the same quote or list item, or within none.
    container: usize,
    has_own_line: bool,
}

impl LiveSyntax {
    /// Empty unless some of the syntax in `bodies` would be escaped. Then it holds all of it, so that pairs stay whole.
    pub fn of(bodies: &[&str], dialect: Dialect) -> Self {
        let is_live = |body: &&str| {
            let own = find::pieces(body, dialect);
            !own.is_empty() && own != find::pieces(&safe::make_safe(body, dialect), dialect)
        };
        Self::all_of(
            if bodies.iter().any(is_live) {
                bodies
            } else {
                &[]
            },
            dialect,
        )
    }

    pub fn all_of(bodies: &[&str], dialect: Dialect) -> Self {
        let pieces = bodies.iter().flat_map(|body| find::pieces(body, dialect));
        Self {
            dialect,
            pieces: pieces
                .map(|piece| (stand_in::of(piece), piece.to_owned()))
                .collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn piece(&self, stand_in: &str) -> Option<&str> {
        self.pieces.get(stand_in).map(String::as_str)
    }

    pub fn shield(&self, text: &str) -> String {
        let mut edits = Edits::default();
        for span in if self.is_empty() {
            Vec::new()
        } else {
            find::spans(text, self.dialect)
        } {
            let stand_in = stand_in::of(&text[span.clone()]);
            if self.pieces.contains_key(&stand_in) {
                edits.replace(span, stand_in);
            }
        }
        edits.apply(text)
    }
}

/// Puts back what each stand-in stands for.
pub fn unshield(text: &str, dialect: Dialect, piece: impl Fn(&str) -> Option<String>) -> String {
    let (mut whole, mut trusted, mut copied) = (String::new(), Vec::<Span>::new(), 0);
    for (found, piece) in stand_in::pattern()
        .find_iter(text)
        .filter_map(|found| Some((found, piece(found.as_str())?)))
    {
        whole.push_str(&text[copied..found.start()]);
        trusted.push(whole.len()..whole.len() + piece.len());
        whole.push_str(&piece);
        copied = found.end();
    }
    whole.push_str(&text[copied..]);
    let mut edits = Edits::default();
    escape_within_html(&whole, &trusted, &mut edits);
    unescape_within_raw(&whole, dialect, &mut edits);
    edits.apply(&whole)
}

/// A tag turns its paragraph into HTML, where neither a backslash nor a code span protects anything.
fn escape_within_html(whole: &str, trusted: &[Span], edits: &mut Edits) {
    let first_ending_after =
        |at: usize| trusted.get(trusted.partition_point(|piece| piece.end <= at));
    for (_, block) in
        markdown::events(whole).filter(|(event, _)| *event == Event::Start(Tag::HtmlBlock))
    {
        if first_ending_after(block.start).is_some_and(|piece| piece.start < block.end) {
            for hazard in regex!(r"<[A-Za-z/!?]|\{\{").find_iter(&whole[block.clone()]) {
                let at = block.start + hazard.start();
                if markdown::span_at(trusted, at).is_none() {
                    edits.replace(
                        at..at + 1,
                        if hazard.as_str() == "{{" {
                            "&#123;"
                        } else {
                            "&lt;"
                        },
                    );
                }
            }
        }
    }
}

/// Liquid shows an escape there as it is written, and needs none, except for the tag that would end the block.
fn unescape_within_raw(whole: &str, dialect: Dialect, edits: &mut Edits) {
    for raw in find::raw_texts(whole, dialect) {
        for escape in
            regex!(r#"\{\{ "(\{[{%])" \}\}([%-]*\s*endraw)?"#).captures_iter(&whole[raw.clone()])
        {
            if escape.get(2).is_none() {
                let span = escape.get_match().range();
                edits.replace(raw.start + span.start..raw.start + span.end, &escape[1]);
            }
        }
    }
}

/// What a rewording of shielded text must keep, or tags could end up crossed.
pub fn outline(text: &str) -> Vec<Placing<'_>> {
    let found: Vec<_> = stand_in::pattern()
        .find_iter(text)
        .map(|found| found.range())
        .collect();
    let scopes = enclosures(text, &found, |_| true);
    let containers = enclosures(text, &found, |tag| {
        matches!(tag, Tag::BlockQuote(_) | Tag::Item)
    });
    let placing = |(position, found): (usize, &Span)| {
        let (before, after) = (
            text[..found.start].trim_end_matches(' '),
            text[found.end..].trim_start_matches(' '),
        );
        Placing {
            stand_in: &text[found.clone()],
            scope: scopes[position],
            container: containers[position],
            has_own_line: (before.is_empty() || before.ends_with('\n'))
                && (after.is_empty() || after.starts_with('\n')),
        }
    };
    found.iter().enumerate().map(placing).collect()
}

/// For each span, the position of the first one that has the same innermost element among those that count.
fn enclosures(text: &str, spans: &[Span], counts: impl Fn(&Tag) -> bool) -> Vec<usize> {
    let mut innermost = vec![None; spans.len()];
    let from = |at: usize| spans.partition_point(|span| span.start < at);
    for (ordinal, (event, element)) in markdown::events(text).enumerate() {
        if matches!(event, Event::Start(tag) if counts(&tag)) {
            innermost[from(element.start)..from(element.end)].fill(Some(ordinal));
        }
    }
    let mut firsts = HashMap::new();
    innermost
        .into_iter()
        .enumerate()
        .map(|(position, element)| *firsts.entry(element).or_insert(position))
        .collect()
}
