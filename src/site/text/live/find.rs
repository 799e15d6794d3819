//! Where a page has syntax of its generator's own.

use crate::site::text::spans::{self, Span};
use crate::site::text::syntax::Dialect;
use crate::site::text::{html, markdown};
use regex::{Captures, regex};
use std::collections::HashMap;

/// Elements whose content is not prose.
const OPAQUE_ELEMENTS: [&str; 4] = ["script", "style", "pre", "svg"];

#[derive(Clone, Copy, Default)]
struct TagCount {
    opened: usize,
    closed: usize,
}

/// In order, and without overlaps.
pub fn live_spans(text: &str, dialect: Dialect) -> Vec<Span> {
    let prose = markdown::without_code(text);
    let mut found: Vec<_> = html::tags(&prose).into_iter().map(|tag| tag.span).collect();
    if let Some(pattern) = dialect.syntax.live_prose() {
        found.extend(spans::matches(pattern, &prose));
    }
    // A stray `<` or `$$` must not swallow the paragraphs after it.
    found.retain(|span| {
        let piece = &prose[span.clone()];
        !piece.contains("\n\n") || piece.starts_with("export ")
    });
    found.extend(html::opaque_parts(&prose, &OPAQUE_ELEMENTS));
    for template in templates(text, dialect) {
        match (template.name("raw"), template.name("endraw")) {
            (Some(opening), Some(closing)) => found.extend([opening.range(), closing.range()]),
            _ => found.push(template.get_match().range()),
        }
    }
    merge_overlapping(found)
}

pub fn pieces(text: &str, dialect: Dialect) -> Vec<&str> {
    live_spans(text, dialect)
        .into_iter()
        .map(|span| &text[span])
        .collect()
}

/// The template blocks that hold code, in which nothing is Markdown.
pub fn code_blocks(text: &str, dialect: Dialect) -> Vec<Span> {
    let templates = templates(text, dialect);
    templates
        .iter()
        .filter_map(|template| template.name("code"))
        .map(|code| code.range())
        .collect()
}

/// What stands between `{% raw %}` and `{% endraw %}`.
pub fn raw_texts(text: &str, dialect: Dialect) -> Vec<Span> {
    let mut texts = Vec::new();
    for template in templates(text, dialect) {
        if let (Some(opening), Some(closing)) = (template.name("raw"), template.name("endraw")) {
            texts.push(opening.end()..closing.start());
        }
    }
    texts
}

/// Whether a change leaves no tag, shortcode or template block open that was closed before, or the other way round.
pub fn keeps_pairs(before: &str, after: &str, dialect: Dialect) -> bool {
    let before = tag_counts(before, dialect);
    let after = tag_counts(after, dialect);
    for name in before.keys().chain(after.keys()) {
        let was = before.get(name).copied().unwrap_or_default();
        let is = after.get(name).copied().unwrap_or_default();
        let is_never_closed = was.closed == 0 && is.closed == 0;
        let is_balanced = is.opened == is.closed;
        let is_as_unbalanced_as_before = is.opened + was.closed == was.opened + is.closed;
        if !is_never_closed && !is_balanced && !is_as_unbalanced_as_before {
            return false;
        }
    }
    true
}

fn templates(text: &str, dialect: Dialect) -> Vec<Captures<'_>> {
    match dialect.syntax.template_tags() {
        Some(pattern) => pattern.captures_iter(text).collect(),
        None => Vec::new(),
    }
}

fn merge_overlapping(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| span.start);
    let mut merged: Vec<Span> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.start < last.end => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}

fn tag_counts(text: &str, dialect: Dialect) -> HashMap<&str, TagCount> {
    let template_tag = regex!(r"(?s)(?:\{\{[<%]\s*|\{%-?\s*)(/|end|)([A-Za-z][\w/.-]*)");
    let mut counts = HashMap::<_, TagCount>::new();
    let mut count = |name, is_closing| {
        let count = counts.entry(name).or_default();
        if is_closing {
            count.closed += 1;
        } else {
            count.opened += 1;
        }
    };
    for piece in pieces(text, dialect) {
        let closes_itself = regex!(r"/(>|[>%]\}\})\z").is_match(piece);
        if closes_itself {
            continue;
        }
        for (_, [closing, name]) in template_tag
            .captures_iter(piece)
            .map(|found| found.extract())
        {
            count(name, !closing.is_empty());
        }
        for tag in html::tags(piece) {
            if !piece[..tag.span.start].ends_with("{{") {
                count(tag.name, tag.is_closing);
            }
        }
    }
    counts
}
