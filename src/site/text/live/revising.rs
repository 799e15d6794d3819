//! Which of a page's live syntax a revision of it keeps.

use super::find;
use super::outline::outline;
use super::shielding::LiveSyntax;
use crate::site::text::edits::Edits;
use crate::site::text::spans::{self, Span};
use crate::site::text::syntax::Dialect;
use crate::site::text::{diff, markdown, safe};
use similar::DiffTag;
use std::collections::HashSet;
use std::ops::Range;

impl LiveSyntax {
    /// Shields a revision of the page `current`. `None` if it alters live syntax, which would then show as text.
    pub fn shield_revision(&self, current: &str, revised: &str) -> Option<String> {
        if self.has_same_outline(current, revised) {
            return Some(self.shield(revised));
        }
        let dialect = self.dialect;
        let old_blocks = markdown::blocks(current);
        let new_blocks = markdown::blocks(revised);
        let pieces = find::live_spans(current, dialect);
        let cuts_a_piece =
            |at: usize| spans::span_at(&pieces, at).is_some_and(|piece| piece.start < at);
        let mut edits = Edits::default();
        let mut dropped = HashSet::new();
        let mut gained = HashSet::new();
        for (tag, old_positions, new_positions) in diff::compare_blocks(current, revised, dialect) {
            let before = covering(&old_blocks, old_positions);
            let after = covering(&new_blocks, new_positions);
            if cuts_a_piece(before.start) || cuts_a_piece(before.end) {
                return None;
            }
            let was = &current[before.clone()];
            let is = &revised[after.clone()];
            if tag == DiffTag::Equal {
                edits.replace(after, restore_blocks(&self.shield(was), dialect));
            } else if Self::of(&[was], dialect).is_empty() {
                gained.extend(Self::of(&[is], dialect).pieces.into_keys());
            } else if self.has_same_outline(was, is) {
                edits.replace(after, self.shield(is));
            } else if Self::of(&[is], dialect).is_empty()
                && can_do_without(current, &before, dialect)
            {
                dropped.extend(Self::all_of(&[was], dialect).pieces.into_keys());
            } else {
                return None;
            }
        }
        let has_moved_a_piece = !dropped.is_disjoint(&gained);
        if has_moved_a_piece {
            None
        } else {
            Some(edits.apply(revised))
        }
    }

    fn has_same_outline(&self, old: &str, new: &str) -> bool {
        outline(&self.shield(old)) == outline(&self.shield(new))
    }
}

/// What stood between two halves that are dropped apart could be left without its surroundings.
fn can_do_without(page: &str, span: &Span, dialect: Dialect) -> bool {
    let rest = [&page[..span.start], &page[span.end..]].concat();
    find::keeps_pairs(page, &rest, dialect)
}

/// The source of some consecutive blocks, or the place between two.
fn covering(blocks: &[Span], positions: Range<usize>) -> Span {
    let end = positions
        .end
        .checked_sub(1)
        .map_or(0, |last| blocks[last].end);
    let start = blocks[positions].first().map_or(end, |first| first.start);
    start..end
}

/// Block by block, as a patch restores the page that it compares with.
fn restore_blocks(text: &str, dialect: Dialect) -> String {
    let mut edits = Edits::default();
    for block in markdown::blocks(text) {
        edits.replace(block.clone(), safe::restore(&text[block], dialect));
    }
    edits.apply(text)
}
