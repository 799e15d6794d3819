//! Putting back the Markdown markers that Telegram's apps turn into entities.

use super::markers::{emphasized, quoted, wrap_each_line};
use crate::site::text::markdown::{code_span, fenced, link};
use serde::Deserialize;
use std::cmp::Reverse;
use std::ops::Range;

/// Telegram keeps about a hundred; this bounds the recursion for any input.
const MOST_ENTITIES: usize = 500;
/// Names that are Python's wherever they stand, because they are not English words.
const PYTHON_ONLY_NAMES: [&str; 5] = ["init", "pycache", "repr", "getitem", "getattr"];
/// What shows that the name before it stands in code.
const CODE_AFTER_NAME: [&str; 5] = ["(", ".py", " import ", " = ", " == "];

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Entity {
    #[serde(rename = "type")]
    pub kind: String,
    /// In UTF-16 units, like `length`.
    pub offset: usize,
    pub length: usize,
    pub url: Option<String>,
    pub language: Option<String>,
}

/// From the outermost to the innermost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark<'a> {
    Quote,
    Fence(&'a str),
    Link(&'a str),
    Emphasis(&'static str),
    Code,
}

#[derive(Clone)]
struct Marked<'a> {
    mark: Mark<'a>,
    /// In bytes.
    span: Range<usize>,
}

impl Mark<'_> {
    fn is_block(self) -> bool {
        matches!(self, Self::Quote | Self::Fence(_))
    }

    /// Quotes hold code blocks, and nothing is marked inside a code span. The other marks nest in any order.
    fn depth(self) -> u8 {
        match self {
            Self::Quote => 0,
            Self::Fence(_) => 1,
            Self::Link(_) | Self::Emphasis(_) => 2,
            Self::Code => 3,
        }
    }

    /// Without a blank line, the next paragraph would become part of a quote.
    fn line_breaks_after(self) -> usize {
        match self {
            Self::Quote => 2,
            Self::Fence(_) => 1,
            Self::Link(_) | Self::Emphasis(_) | Self::Code => 0,
        }
    }
}

/// The text itself is not escaped: `#`, `-` and `[a](b)` were typed as Markdown.
pub fn to_markdown(text: &str, entities: &[Entity]) -> String {
    let offsets = ByteOffsets::of(text);
    let mut marks = Vec::new();
    for entity in entities {
        let start = offsets.at(entity.offset);
        let end = offsets.at(entity.offset.saturating_add(entity.length));
        if let Some(mark) = mark_for(entity, text, &(start..end)) {
            add_or_extend(
                &mut marks,
                Marked {
                    mark,
                    span: start..end,
                },
            );
        }
    }
    marks.truncate(MOST_ENTITIES);
    render(text, 0..text.len(), &marks)
}

/// The byte at which each UTF-16 unit's character starts, and then the text's length.
struct ByteOffsets(Vec<usize>);

impl ByteOffsets {
    fn of(text: &str) -> Self {
        let mut offsets = Vec::new();
        for (at, letter) in text.char_indices() {
            offsets.extend(std::iter::repeat_n(at, letter.len_utf16()));
        }
        offsets.push(text.len());
        Self(offsets)
    }

    fn at(&self, unit: usize) -> usize {
        self.0[unit.min(self.0.len() - 1)]
    }
}

/// Apps split one run wherever another starts inside it.
fn add_or_extend<'a>(marks: &mut Vec<Marked<'a>>, new: Marked<'a>) {
    if !new.mark.is_block() {
        for earlier in marks.iter_mut().rev() {
            let is_continued =
                earlier.span.start < new.span.start && new.span.start <= earlier.span.end;
            if earlier.mark == new.mark && is_continued {
                earlier.span.end = earlier.span.end.max(new.span.end);
                return;
            }
        }
    }
    marks.push(new);
}

fn mark_for<'a>(entity: &'a Entity, text: &str, span: &Range<usize>) -> Option<Mark<'a>> {
    Some(match entity.kind.as_str() {
        "blockquote" | "expandable_blockquote" => Mark::Quote,
        "pre" => Mark::Fence(entity.language.as_deref().unwrap_or_default()),
        "code" if text[span.clone()].contains('\n') => Mark::Fence(""),
        "code" => Mark::Code,
        "text_link" => Mark::Link(entity.url.as_deref()?),
        "bold" => Mark::Emphasis("**"),
        "italic" if is_python_name(text, span) => Mark::Emphasis("__"),
        "italic" => Mark::Emphasis("*"),
        "strikethrough" => Mark::Emphasis("~~"),
        _ => return None,
    })
}

/// A bare `__init__` arrives as italics. A name that is also an English word counts only where it stands in code.
fn is_python_name(text: &str, span: &Range<usize>) -> bool {
    let before = &text[..span.start];
    let word = &text[span.clone()];
    let after = &text[span.end..];
    if !word.bytes().all(|letter| letter.is_ascii_lowercase()) {
        return false;
    }
    let is_followed_by_code = CODE_AFTER_NAME.iter().any(|code| after.starts_with(code));
    let is_defined = before.ends_with("def ");
    let is_member = before
        .strip_suffix('.')
        .is_some_and(|owner| owner.ends_with(|last: char| last.is_ascii_alphanumeric()));
    let is_compared = before.trim_end_matches(['"', '\'']).ends_with("== ");
    PYTHON_ONLY_NAMES.contains(&word)
        || is_followed_by_code
        || is_defined
        || is_member
        || is_compared
}

/// Writes the outermost mark, and recurses into the text before it, inside it and after it.
fn render(text: &str, within: Range<usize>, marks: &[Marked]) -> String {
    let mut marks = clip(marks, &within);
    let Some(outer) = take_outermost(&mut marks) else {
        return text[within].to_owned();
    };
    let before = render(text, within.start..outer.span.start, &marks);
    let after = render(text, outer.span.end..within.end, &marks);
    marks.retain(|inner| inner.mark != outer.mark);

    let mut markdown = before;
    if outer.mark.is_block() && !markdown.is_empty() && !markdown.ends_with('\n') {
        markdown.push('\n');
    }
    markdown.push_str(&render_marked(text, &outer, &marks));
    if !after.is_empty() {
        let present = after.len() - after.trim_start_matches('\n').len();
        let missing = outer.mark.line_breaks_after().saturating_sub(present);
        markdown.push_str(&"\n".repeat(missing));
    }
    markdown.push_str(&after);
    markdown
}

fn render_marked(text: &str, outer: &Marked, inner: &[Marked]) -> String {
    let span = outer.span.clone();
    match outer.mark {
        Mark::Quote => quoted(&render(text, span, inner)),
        Mark::Fence(language) => fenced(&language.replace(['`', '\n'], ""), &text[span]),
        Mark::Link(url) => wrap_each_line(&render(text, span, inner), |line| link(line, url)),
        Mark::Emphasis(marker) => emphasized(&render(text, span, inner), marker),
        Mark::Code => code_span(&text[span]),
    }
}

fn clip<'a>(marks: &[Marked<'a>], within: &Range<usize>) -> Vec<Marked<'a>> {
    let mut clipped = Vec::new();
    for marked in marks {
        let span = marked.span.start.max(within.start)..marked.span.end.min(within.end);
        if !span.is_empty() {
            clipped.push(Marked {
                mark: marked.mark,
                span,
            });
        }
    }
    clipped
}

/// Of marks at the same depth, the longest goes outside.
fn take_outermost<'a>(marks: &mut Vec<Marked<'a>>) -> Option<Marked<'a>> {
    let (position, _) = marks
        .iter()
        .enumerate()
        .min_by_key(|(_, marked)| (marked.mark.depth(), Reverse(marked.span.len()), marked.mark))?;
    Some(marks.remove(position))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entities_become_the_markers_that_were_typed() {
        let cases = [
            ("😀 a", vec![("bold", 3, 1)], "😀 **a**"),
            ("ab", vec![("bold", 0, 1), ("bold", 1, 1)], "**ab**"),
            ("a b", vec![("code", 2, 1), ("bold", 0, 3)], "**a `b`**"),
            ("a\nb", vec![("blockquote", 0, 1)], "> a\n\nb"),
            ("abc", vec![("pre", 1, 1)], "a\n```\nb\n```\nc"),
            ("init", vec![("italic", 0, 4)], "__init__"),
            ("main", vec![("italic", 0, 4)], "*main*"),
            ("main.py", vec![("italic", 0, 4)], "__main__.py"),
            ("a", vec![("spoiler", 0, 1), ("bold", 5, 9)], "a"),
        ];
        for (text, marks, expected) in cases {
            let mut entities = Vec::new();
            for (kind, offset, length) in marks {
                entities.push(Entity {
                    kind: kind.into(),
                    offset,
                    length,
                    ..Entity::default()
                });
            }
            assert_eq!(to_markdown(text, &entities), expected);
        }
    }
}
