//! Putting back the Markdown markers that Telegram's apps turn into entities.

use crate::site::markdown::{code_span, fenced, link};
use serde::Deserialize;
use std::ops::Range;

/// Telegram keeps about a hundred; this bounds the recursion for any input.
const MOST_ENTITIES: usize = 500;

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

/// The text itself is not escaped: `#`, `-` and `[a](b)` were typed as Markdown.
pub fn to_markdown(text: &str, entities: &[Entity]) -> String {
    let mut bytes_at: Vec<_> = text
        .char_indices()
        .flat_map(|(at, letter)| std::iter::repeat_n(at, letter.len_utf16()))
        .collect();
    bytes_at.push(text.len());
    let byte = |unit: usize| bytes_at[unit.min(bytes_at.len() - 1)];
    let mut marks: Vec<(Mark, Range<usize>)> = Vec::new();
    for entity in entities {
        let span = byte(entity.offset)..byte(entity.offset.saturating_add(entity.length));
        let Some(mark) = mark(entity, text, &span) else {
            continue;
        };
        // Apps split one run wherever another starts inside it.
        match marks.iter_mut().rfind(|(other, last)| {
            *other == mark
                && last.contains(&span.start.wrapping_sub(1))
                && !matches!(mark, Mark::Quote | Mark::Fence(_))
        }) {
            Some((_, last)) => last.end = last.end.max(span.end),
            None => marks.push((mark, span)),
        }
    }
    marks.truncate(MOST_ENTITIES);
    render(text, 0..text.len(), &marks)
}

fn mark<'a>(entity: &'a Entity, text: &str, span: &Range<usize>) -> Option<Mark<'a>> {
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
    let (before, word, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let is_called = after.starts_with('(')
        || [".py", " import ", " = ", " == "]
            .iter()
            .any(|code| after.starts_with(code));
    let is_member = before.ends_with("def ")
        || before
            .strip_suffix('.')
            .is_some_and(|owner| owner.ends_with(|last: char| last.is_ascii_alphanumeric()));
    let is_compared = before.trim_end_matches(['"', '\'']).ends_with("== ");
    let is_only_pythons = ["init", "pycache", "repr", "getitem", "getattr"].contains(&word);
    word.bytes().all(|letter| letter.is_ascii_lowercase())
        && (is_called || is_member || is_compared || is_only_pythons)
}

fn render(text: &str, within: Range<usize>, marks: &[(Mark, Range<usize>)]) -> String {
    let clip = |(mark, span): &(_, Range<usize>)| {
        Some((
            *mark,
            span.start.max(within.start)..span.end.min(within.end),
        ))
        .filter(|(_, span)| !span.is_empty())
    };
    let mut marks: Vec<_> = marks.iter().filter_map(clip).collect();
    let rank = |(mark, span): &(Mark, Range<usize>)| {
        (
            !matches!(mark, Mark::Quote),
            !matches!(mark, Mark::Fence(_)),
            *mark == Mark::Code,
            std::cmp::Reverse(span.len()),
        )
    };
    let Some(outermost) =
        (0..marks.len()).min_by_key(|&position| (rank(&marks[position]), marks[position].0))
    else {
        return text[within].to_owned();
    };
    let (mark, span) = marks.remove(outermost);
    let (before, after) = (
        render(text, within.start..span.start, &marks),
        render(text, span.end..within.end, &marks),
    );
    let inner = || {
        render(
            text,
            span.clone(),
            &marks
                .iter()
                .filter(|(other, _)| *other != mark)
                .cloned()
                .collect::<Vec<_>>(),
        )
    };
    let (middle, gap) = match mark {
        Mark::Quote => (quoted(&inner()), "\n\n"),
        Mark::Fence(language) => (
            fenced(&language.replace(['`', '\n'], ""), &text[span.clone()]),
            "\n",
        ),
        Mark::Link(url) => (each_line(&inner(), |line| link(line, url)), ""),
        Mark::Emphasis(marker) => (
            each_line(&inner(), |line| format!("{marker}{line}{marker}")),
            "",
        ),
        Mark::Code => (code_span(&text[span.clone()]), ""),
    };
    let lead = if gap.is_empty() || before.is_empty() || before.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let trail = if after.is_empty() {
        ""
    } else {
        &gap[(after.len() - after.trim_start_matches('\n').len()).min(gap.len())..]
    };
    format!("{before}{lead}{middle}{trail}{after}")
}

pub(super) fn quoted(text: &str) -> String {
    text.lines()
        .map(|line| {
            if line.is_empty() {
                ">".into()
            } else {
                format!("> {line}")
            }
        })
        .collect::<Vec<_>>()
        .join("\n")
}

/// Markers work only around words on one line, inside any heading or list marker.
pub(super) fn each_line(text: &str, wrap: impl Fn(&str) -> String) -> String {
    let line = |line: &str| {
        let is_marker = |word: &&str| {
            matches!(*word, "-" | "*")
                || word.bytes().all(|byte| byte == b'#')
                || word
                    .strip_suffix('.')
                    .is_some_and(|number| number.parse::<u8>().is_ok())
        };
        let marker = line
            .trim()
            .split_once(' ')
            .map(|(first, _)| first)
            .filter(is_marker)
            .unwrap_or_default();
        let words = line.trim_start()[marker.len()..].trim_start();
        match words.trim_end() {
            "" => line.to_owned(),
            core => format!(
                "{}{}{}",
                &line[..line.len() - words.len()],
                wrap(core),
                &words[core.len()..]
            ),
        }
    };
    text.split_inclusive('\n').map(line).collect()
}
