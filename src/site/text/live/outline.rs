//! What a rewording of shielded text must keep, or tags could end up crossed.

use crate::site::text::spans::{self, Span};
use crate::site::text::{markdown, shield};
use pulldown_cmark::Tag;
use std::collections::HashMap;

/// A shielding word's place in its block.
#[derive(PartialEq)]
pub struct Placing<'a> {
    word: &'a str,
    /// Equal for words within the same emphasis, link or cell.
    scope: usize,
    /// Equal for those within the same quote or list item, or within none.
    container: usize,
    has_own_line: bool,
}

pub fn outline(text: &str) -> Vec<Placing<'_>> {
    let words = spans::matches(shield::pattern(), text);
    let scopes = enclosures(text, &words, |_| true);
    let containers = enclosures(text, &words, |tag| {
        matches!(tag, Tag::BlockQuote(_) | Tag::Item)
    });
    let mut placings = Vec::new();
    for (position, span) in words.iter().enumerate() {
        let before = text[..span.start].trim_end_matches(' ');
        let after = text[span.end..].trim_start_matches(' ');
        let starts_a_line = before.is_empty() || before.ends_with('\n');
        let ends_a_line = after.is_empty() || after.starts_with('\n');
        placings.push(Placing {
            word: &text[span.clone()],
            scope: scopes[position],
            container: containers[position],
            has_own_line: starts_a_line && ends_a_line,
        });
    }
    placings
}

/// For each word, the position of the first one that has the same innermost element among those that count.
fn enclosures(text: &str, words: &[Span], counts: impl Fn(&Tag) -> bool) -> Vec<usize> {
    let words_before = |at: usize| words.partition_point(|word| word.start < at);
    let mut innermost = vec![None; words.len()];
    for (number, element) in markdown::elements(text, counts).into_iter().enumerate() {
        innermost[words_before(element.start)..words_before(element.end)].fill(Some(number));
    }
    let mut first_by_element = HashMap::new();
    let mut firsts = Vec::new();
    for (position, element) in innermost.into_iter().enumerate() {
        firsts.push(*first_by_element.entry(element).or_insert(position));
    }
    firsts
}
