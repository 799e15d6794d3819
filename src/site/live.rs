//! The components, shortcodes and template tags of a hand-written page, which run on purpose.
//!
//! While text is translated and made safe, a stand-in takes the place of each, so no model can alter or add one.

mod find;

pub use find::keeps_pairs;

use super::diff::compare;
use super::markdown::{self, Edits, Span};
use super::safe::{self, Dialect};
use super::tree::blob_id;
use crate::pattern::regex;
use pulldown_cmark::{Event, Tag};
use regex::Regex;
use similar::DiffTag;
use std::collections::HashMap;

#[derive(Clone)]
pub struct Live {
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
    has_own_line: bool,
}

impl Live {
    /// Empty unless some of the syntax in `bodies` would be escaped. Then it holds all of it, so that pairs stay whole.
    pub fn of(bodies: &[&str], dialect: Dialect) -> Self {
        let is_live = |body: &&str| {
            let own = find::pieces(body, dialect);
            !own.is_empty() && own != find::pieces(&safe::make_safe(body, dialect), dialect)
        };
        Self::all_of(if bodies.iter().any(is_live) { bodies } else { &[] }, dialect)
    }

    pub fn all_of(bodies: &[&str], dialect: Dialect) -> Self {
        let pieces = bodies.iter().flat_map(|body| find::pieces(body, dialect));
        Self { dialect, pieces: pieces.map(|piece| (stand_in(piece), piece.to_owned())).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn piece(&self, stand_in: &str) -> Option<&str> {
        self.pieces.get(stand_in).map(String::as_str)
    }

    pub fn shield(&self, text: &str) -> String {
        let mut edits = Edits::default();
        for span in if self.is_empty() { Vec::new() } else { find::spans(text, self.dialect) } {
            let stand_in = stand_in(&text[span.clone()]);
            if self.pieces.contains_key(&stand_in) {
                edits.replace(span, stand_in);
            }
        }
        edits.apply(text)
    }

    /// Shields a revision of the page `current`. `None` if it alters live syntax, which would then show as text.
    pub fn shield_revision(&self, current: &str, revised: &str) -> Option<String> {
        if self.is_empty() {
            return Some(revised.to_owned());
        }
        let dialect = self.dialect;
        let (old, new) = (markdown::blocks(current), markdown::blocks(revised));
        let restored: Vec<_> = old.iter().map(|block| safe::restore(&current[block.clone()], dialect)).collect();
        let restored: Vec<_> = restored.iter().map(String::as_str).collect();
        let (pieces, mut edits) = (find::spans(current, dialect), Edits::default());
        for (tag, before, after) in compare(&restored, &markdown::block_texts(revised)) {
            let (before, after) = (covering(&old, before), covering(&new, after));
            let cuts_a_piece = |at: usize| {
                pieces.get(pieces.partition_point(|piece| piece.end <= at)).is_some_and(|piece| piece.start < at)
            };
            if cuts_a_piece(before.start) || cuts_a_piece(before.end) {
                return None;
            }
            let (was, is) = (&current[before], &revised[after.clone()]);
            if tag == DiffTag::Equal {
                edits.replace(after, restore_blocks(&self.shield(was), dialect));
            } else if !Self::of(&[was], dialect).is_empty() {
                let shielded = self.shield(is);
                if outline(&shielded) == outline(&self.shield(was)) {
                    edits.replace(after, shielded);
                } else if !Self::of(&[is], dialect).is_empty() {
                    return None;
                }
            }
        }
        Some(edits.apply(revised))
    }
}

/// Puts back what each stand-in stands for.
pub fn unshield(text: &str, piece: impl Fn(&str) -> Option<String>) -> String {
    let (mut whole, mut trusted, mut copied) = (String::new(), Vec::<Span>::new(), 0);
    for (found, piece) in stand_ins().find_iter(text).filter_map(|found| Some((found, piece(found.as_str())?))) {
        whole.push_str(&text[copied..found.start()]);
        trusted.push(whole.len()..whole.len() + piece.len());
        whole.push_str(&piece);
        copied = found.end();
    }
    whole.push_str(&text[copied..]);
    // A tag turns its paragraph into HTML, where neither a backslash nor a code span protects anything.
    let first_ending_after = |at: usize| trusted.get(trusted.partition_point(|piece| piece.end <= at));
    let mut edits = Edits::default();
    for (_, block) in markdown::events(&whole).filter(|(event, _)| *event == Event::Start(Tag::HtmlBlock)) {
        if first_ending_after(block.start).is_some_and(|piece| piece.start < block.end) {
            for hazard in regex!(r"<[A-Za-z/!?]|\{\{").find_iter(&whole[block.clone()]) {
                let at = block.start + hazard.start();
                if first_ending_after(at).is_none_or(|piece| at < piece.start) {
                    edits.replace(at..at + 1, if hazard.as_str() == "{{" { "&#123;" } else { "&lt;" });
                }
            }
        }
    }
    edits.apply(&whole)
}

/// What a rewording of shielded text must keep, or tags could end up crossed.
pub fn outline(text: &str) -> Vec<Placing<'_>> {
    let found: Vec<_> = stand_ins().find_iter(text).collect();
    let mut innermost = vec![0; found.len()];
    for (ordinal, (event, span)) in markdown::events(text).enumerate() {
        if matches!(event, Event::Start(_)) {
            let from = |at: usize| found.partition_point(|stand_in| stand_in.start() < at);
            innermost[from(span.start)..from(span.end)].fill(ordinal);
        }
    }
    let mut scopes = HashMap::new();
    let placing = |(found, element): (regex::Match<'_>, usize)| {
        let unseen = scopes.len();
        let has_own_line =
            text[..found.start()].trim_end_matches(' ').chars().next_back().is_none_or(|last| last == '\n')
                && text[found.end()..].trim_start_matches(' ').chars().next().is_none_or(|next| next == '\n');
        Placing { stand_in: &text[found.range()], scope: *scopes.entry(element).or_insert(unseen), has_own_line }
    };
    found.into_iter().zip(innermost).map(placing).collect()
}

pub fn without_stand_ins(text: &str) -> String {
    stand_ins().replace_all(text, "").into_owned()
}

/// Shaped like an address, so that it is left alone as a link's target too. The zero keeps it from naming an emoji.
fn stand_in(piece: &str) -> String {
    format!("keep:0{}", &blob_id(piece.as_bytes())[..10])
}

fn stand_ins() -> &'static Regex {
    regex!("keep:0[0-9a-f]{10}")
}

/// The source of some consecutive blocks, or the place between two.
fn covering(blocks: &[Span], positions: Span) -> Span {
    let end = positions.end.checked_sub(1).map_or(0, |last| blocks[last].end);
    blocks[positions].first().map_or(end, |first| first.start)..end
}

/// Block by block, as a patch restores the page that it compares with.
fn restore_blocks(text: &str, dialect: Dialect) -> String {
    let mut edits = Edits::default();
    for block in markdown::blocks(text) {
        edits.replace(block.clone(), safe::restore(&text[block], dialect));
    }
    edits.apply(text)
}
