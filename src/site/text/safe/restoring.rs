//! Taking the escapes out again, for a reviser or translator to read.

use super::escaping::make_safe;
use super::tables;
use crate::site::text::edits::Edits;
use crate::site::text::syntax::{Dialect, Unescape};
use crate::site::text::{markdown, spans};
use html_escape::decode_html_entities;
use pulldown_cmark::{Event, Tag, TagEnd};
use regex::{Captures, regex};

/// An escape is removed only if [`make_safe`] would put it back, so what the author escaped stays escaped.
pub fn restore(page: &str, dialect: Dialect) -> String {
    let is_faithful =
        |old: &str, new: &str| old != new && make_safe(new, dialect) == make_safe(old, dialect);
    let whole = unescape(page, dialect);
    if whole == page || is_faithful(page, &whole) {
        return whole;
    }
    let mut edits = Edits::default();
    for block in markdown::blocks(page) {
        let plain = unescape(&page[block.clone()], dialect);
        if is_faithful(&page[block.clone()], &plain) {
            edits.replace(block, plain);
        }
    }
    let by_blocks = edits.apply(page);
    if is_faithful(page, &by_blocks) {
        by_blocks
    } else {
        page.to_owned()
    }
}

fn unescape(text: &str, dialect: Dialect) -> String {
    let text = tables::without_code_pipe_escapes(&dialect.syntax.unescape_templates(text));
    let mut edits = Edits::default();
    let mut code = Vec::new();
    let mut is_in_code = false;
    for (event, span) in markdown::events(&text) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            Event::Code(_) => code.push(span),
            Event::Text(_) if is_in_code => code.push(span),
            Event::Text(piece)
                if *piece == text[span.clone()] && text[..span.start].ends_with('\\') =>
            {
                let is_emphasis_mark = piece.starts_with(['_', '*']);
                let is_table_mark = piece.starts_with('|') && dialect.syntax.has_loose_tables();
                if is_emphasis_mark || is_table_mark {
                    edits.remove(span.start - 1..span.start);
                }
            }
            _ => {}
        }
    }
    for (pattern, original) in dialect
        .syntax
        .unescapes()
        .into_iter()
        .chain(common_unescapes())
    {
        for found in pattern.captures_iter(&text) {
            let span = found.get_match().range();
            if spans::span_at(&code, span.start).is_none() {
                edits.replace(span, original(&found));
            }
        }
    }
    edits.apply(&text)
}

fn common_unescapes() -> [Unescape; 4] {
    [
        (regex!(r"<code>([^<]*&#[^<]*)</code>"), |found| {
            markdown::code_span(&decode_html_entities(&found[1]))
        }),
        (regex!(r"</?strong>"), |_| "**".into()),
        (regex!(r#" markdown="1">"#), |_| ">".into()),
        (
            regex!(r"(?<by_the_author>&lt;[^<>\s]*&gt;)|&lt;|&#[0-9]+;"),
            decoded_entity,
        ),
    ]
}

/// Only an author escapes the closing bracket as well.
fn decoded_entity(found: &Captures) -> String {
    if found.name("by_the_author").is_some() {
        return found[0].to_owned();
    }
    decode_html_entities(&found[0]).into_owned()
}
