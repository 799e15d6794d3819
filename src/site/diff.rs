//! Differences between two sequences of lines or blocks.

use super::markdown::block_texts;
use super::safe::{self, Dialect};
use similar::algorithms::{Capture, Compact, Replace, patience};
use similar::{DiffOp, DiffTag};
use std::ops::Range;

/// Runs that are equal or changed, each with its positions in `old` and in `new`.
pub fn compare(old: &[&str], new: &[&str]) -> Vec<(DiffTag, Range<usize>, Range<usize>)> {
    // The crate's shorter calls link every algorithm that it has, which is half a megabyte.
    let mut runs = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = patience::diff(&mut runs, old, 0..old.len(), new, 0..new.len());
    runs.into_inner()
        .into_inner()
        .ops()
        .iter()
        .map(DiffOp::as_tag_tuple)
        .collect()
}

/// The same for the blocks of a page, read without their escapes, and those of an author's text.
pub fn compare_blocks(
    page: &str,
    text: &str,
    dialect: Dialect,
) -> Vec<(DiffTag, Range<usize>, Range<usize>)> {
    let restored: Vec<_> = block_texts(page)
        .into_iter()
        .map(|block| safe::restore(block, dialect))
        .collect();
    compare(
        &restored.iter().map(String::as_str).collect::<Vec<_>>(),
        &block_texts(text),
    )
}

/// The changed lines, marked `-` and `+`, with a blank line between one change and the next.
pub fn changed_lines(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let marked = |mark: char, lines: &[&str]| -> String {
        lines
            .iter()
            .filter(|line| !line.trim().is_empty())
            .map(|line| format!("{mark} {line}\n"))
            .collect()
    };
    let changes = compare(&old, &new)
        .into_iter()
        .filter(|(tag, ..)| *tag != DiffTag::Equal);
    let hunks =
        changes.map(|(_, removed, added)| marked('-', &old[removed]) + &marked('+', &new[added]));
    hunks.collect::<Vec<_>>().join("\n")
}
