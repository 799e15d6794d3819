//! Differences between two sequences of lines or blocks.

use super::syntax::Dialect;
use super::{markdown, safe};
use similar::algorithms::{Capture, Compact, Replace, patience};
use similar::{DiffOp, DiffTag};
use std::ops::Range;

/// Runs that are equal or changed, each with its positions in `old` and in `new`.
pub type Runs = Vec<(DiffTag, Range<usize>, Range<usize>)>;

pub fn compare(old: &[&str], new: &[&str]) -> Runs {
    // The crate's shorter calls link every algorithm that it has, which is half a megabyte.
    let mut runs = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = patience::diff(&mut runs, old, 0..old.len(), new, 0..new.len());
    let captured = runs.into_inner().into_inner();
    captured.ops().iter().map(DiffOp::as_tag_tuple).collect()
}

/// The same for the blocks of a page, read without their escapes, and those of an author's text.
pub fn compare_blocks(page: &str, text: &str, dialect: Dialect) -> Runs {
    let mut restored = Vec::new();
    for block in markdown::block_texts(page) {
        restored.push(safe::restore(block, dialect));
    }
    let restored: Vec<_> = restored.iter().map(String::as_str).collect();
    compare(&restored, &markdown::block_texts(text))
}

/// The changed lines, marked `-` and `+`, with a blank line between one change and the next.
pub fn changed_lines(old: &str, new: &str) -> String {
    let old: Vec<_> = old.lines().collect();
    let new: Vec<_> = new.lines().collect();
    let mut changes = Vec::new();
    for (tag, removed, added) in compare(&old, &new) {
        if tag != DiffTag::Equal {
            changes.push(marked('-', &old[removed]) + &marked('+', &new[added]));
        }
    }
    changes.join("\n")
}

fn marked(mark: char, lines: &[&str]) -> String {
    let mut text = String::new();
    for line in lines {
        if !line.trim().is_empty() {
            text.push_str(&format!("{mark} {line}\n"));
        }
    }
    text
}
