//! Which of a page's live syntax a revision of it keeps.

use super::{LiveSyntax, find, outline};
use crate::site::diff::compare_blocks;
use crate::site::markdown::{self, Edits, Span};
use crate::site::safe::{self, Dialect};
use similar::DiffTag;
use std::collections::HashSet;

impl LiveSyntax {
    /// Shields a revision of the page `current`. `None` if it alters live syntax, which would then show as text.
    pub fn shield_revision(&self, current: &str, revised: &str) -> Option<String> {
        let shielded = self.shield(revised);
        if outline(&shielded) == outline(&self.shield(current)) {
            return Some(shielded);
        }
        let dialect = self.dialect;
        let (old, new) = (markdown::blocks(current), markdown::blocks(revised));
        let (pieces, mut edits) = (find::spans(current, dialect), Edits::default());
        let cuts_a_piece =
            |at: usize| markdown::span_at(&pieces, at).is_some_and(|piece| piece.start < at);
        let (mut dropped, mut gained) = (HashSet::new(), HashSet::new());
        for (tag, before, after) in compare_blocks(current, revised, dialect) {
            let (before, after) = (covering(&old, before), covering(&new, after));
            if cuts_a_piece(before.start) || cuts_a_piece(before.end) {
                return None;
            }
            let (was, is) = (&current[before.clone()], &revised[after.clone()]);
            if tag == DiffTag::Equal {
                edits.replace(after, restore_blocks(&self.shield(was), dialect));
            } else if Self::of(&[was], dialect).is_empty() {
                gained.extend(Self::of(&[is], dialect).pieces.into_keys());
            } else if outline(&self.shield(is)) == outline(&self.shield(was)) {
                edits.replace(after, self.shield(is));
            } else {
                // What stood between two halves that are dropped apart could be left without its surroundings.
                let without = [&current[..before.start], &current[before.end..]].concat();
                if !Self::of(&[is], dialect).is_empty()
                    || !find::keeps_pairs(current, &without, dialect)
                {
                    return None;
                }
                dropped.extend(Self::all_of(&[was], dialect).pieces.into_keys());
            }
        }
        dropped.is_disjoint(&gained).then(|| edits.apply(revised))
    }
}

/// The source of some consecutive blocks, or the place between two.
fn covering(blocks: &[Span], positions: Span) -> Span {
    let end = positions
        .end
        .checked_sub(1)
        .map_or(0, |last| blocks[last].end);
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
