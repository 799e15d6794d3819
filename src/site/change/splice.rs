//! Replacing runs of blocks in a body, so that the other blocks and the gaps between them keep their bytes.

use crate::site::text::edits::Edits;
use crate::site::text::spans::Span;
use crate::site::text::syntax::Dialect;
use crate::site::text::{diff, markdown};
use similar::DiffTag;
use std::ops::Range;

/// Some consecutive blocks of a source, and what takes their place.
pub struct Hunk {
    /// Positions among the old source's blocks.
    pub replaces: Range<usize>,
    pub text: String,
    /// Whether the new source has a blank line before the text.
    has_gap_before: bool,
    has_gap_after: bool,
}

/// Some consecutive blocks with the space around them. With no blocks, the gaps are one.
pub struct Stretch {
    gap_before: Span,
    pub blocks: Span,
    gap_after: Span,
}

impl Stretch {
    pub fn of(blocks: &[Span], positions: &Range<usize>) -> Self {
        let gap_before = gap_in_front_of(blocks, positions.start);
        let gap_after = gap_in_front_of(blocks, positions.end);
        let blocks = gap_before.end..gap_after.start.max(gap_before.end);
        Self {
            gap_before,
            blocks,
            gap_after,
        }
    }
}

/// `old` is a page's body, with its escapes, and `new` an author's text.
pub fn hunks(old: &str, new: &str, dialect: Dialect) -> Vec<Hunk> {
    let blocks = markdown::blocks(new);
    let mut hunks = Vec::new();
    for (tag, replaces, added) in diff::compare_blocks(old, new, dialect) {
        if tag != DiffTag::Equal {
            let stretch = Stretch::of(&blocks, &added);
            hunks.push(Hunk {
                replaces,
                text: new[stretch.blocks].to_owned(),
                has_gap_before: is_blank_line(&new[stretch.gap_before]),
                has_gap_after: is_blank_line(&new[stretch.gap_after]),
            });
        }
    }
    hunks
}

/// Puts each text in its hunk's place. The gaps around it stay, unless the source now needs a wider one.
pub fn apply(body: &str, blocks: &[Span], hunks: &[Hunk], texts: &[String]) -> String {
    let gap = |own: &Span, needs_blank_line: bool| {
        let own = &body[own.clone()];
        if own.is_empty() || needs_blank_line && !is_blank_line(own) {
            "\n\n"
        } else {
            own
        }
    };
    let mut edits = Edits::default();
    for (hunk, text) in hunks.iter().zip(texts) {
        let stretch = Stretch::of(blocks, &hunk.replaces);
        let has_blocks_before = hunk.replaces.start > 0;
        let has_blocks_after = hunk.replaces.end < blocks.len();
        let mut replacement = String::new();
        if has_blocks_before && !text.is_empty() {
            replacement.push_str(gap(&stretch.gap_before, hunk.has_gap_before));
        }
        replacement.push_str(text.trim_end());
        if has_blocks_after && (has_blocks_before || !text.is_empty()) {
            replacement.push_str(gap(&stretch.gap_after, hunk.has_gap_after));
        }
        edits.replace(stretch.gap_before.start..stretch.gap_after.end, replacement);
    }
    format!("{}\n", edits.apply(body).trim_end())
}

fn gap_in_front_of(blocks: &[Span], position: usize) -> Span {
    let start = position
        .checked_sub(1)
        .map_or(0, |previous| blocks[previous].end);
    start..blocks.get(position).map_or(start, |next| next.start)
}

fn is_blank_line(gap: &str) -> bool {
    gap.matches('\n').count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::generators;

    #[test]
    fn the_gaps_between_other_blocks_stay() {
        let dialect = Dialect {
            syntax: generators::ALL[0],
            raw_html: true,
            math: Default::default(),
        };
        let old = "# a\nb\n\n\n\nc\n";
        let cases = [
            ("# a\nB\n\nc\n", "# a\nB\n\n\n\nc\n"),
            ("b\n\nc\n", "b\n\n\n\nc\n"),
            ("# a\nb\n\nc\n\nd\n", "# a\nb\n\n\n\nc\n\nd\n"),
            ("# a\n\nz\n\nb\n\nc\n", "# a\n\nz\n\nb\n\n\n\nc\n"),
        ];
        for (new, expected) in cases {
            let hunks = hunks(old, new, dialect);
            let texts: Vec<_> = hunks.iter().map(|hunk| hunk.text.clone()).collect();
            assert_eq!(apply(old, &markdown::blocks(old), &hunks, &texts), expected);
        }
    }
}
