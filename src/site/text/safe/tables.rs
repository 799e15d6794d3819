//! Tables that a generator would cut short or fail to see.

use crate::site::text::edits::Edits;
use crate::site::text::markdown;
use crate::site::text::spans::{self, Span};
use crate::site::text::syntax::Dialect;
use pulldown_cmark::{Event, Tag};
use regex::regex;

struct TableRow {
    span: Span,
    /// `None` where the parser did not see the table.
    columns: Option<usize>,
}

/// A pipe inside code, or one cell too many, would cut a table row short.
pub fn escape_pipes(text: &str, _: Dialect, edits: &mut Edits) {
    for row in rows(text).into_iter().chain(spoiled_headers(text)) {
        for at in surplus_pipes(&text[row.span.clone()], row.columns) {
            edits.insert(row.span.start + at, "\\");
        }
    }
}

/// Puts blank lines around each table, for a parser that sees none without them.
pub fn set_apart(text: &str, dialect: Dialect, edits: &mut Edits) {
    if !dialect.syntax.has_loose_tables() {
        return;
    }
    let has_text = |line: Option<&str>| line.is_some_and(|line| !line.trim().is_empty());
    for table in markdown::elements(text, |tag| matches!(tag, Tag::Table(_))) {
        let is_nested = spans::line_start(text, table.start) != table.start;
        if is_nested {
            continue;
        }
        if has_text(text[..table.start].lines().next_back()) {
            edits.insert(table.start, "\n");
        }
        if text[..table.end].ends_with('\n') && has_text(text[table.end..].lines().next()) {
            edits.insert(table.end, "\n");
        }
    }
}

pub fn without_code_pipe_escapes(text: &str) -> String {
    let mut edits = Edits::default();
    for row in rows(text) {
        for code in code_spans(&text[row.span.clone()]) {
            let span = spans::shifted(code, row.span.start);
            edits.replace(span.clone(), text[span].replace("\\|", "|"));
        }
    }
    edits.apply(text)
}

/// Those in code come first, since escaping them may be enough.
fn surplus_pipes(line: &str, columns: Option<usize>) -> Vec<usize> {
    let code = code_spans(line);
    let mut in_code = Vec::new();
    let mut between_cells = Vec::new();
    for (at, _) in line.match_indices('|') {
        let is_an_edge = line[..at].trim().is_empty() || line[at + 1..].trim().is_empty();
        if is_an_edge || line[..at].ends_with('\\') {
            continue;
        }
        if spans::span_at(&code, at).is_some() {
            in_code.push(at);
        } else {
            between_cells.push(at);
        }
    }
    match columns {
        Some(columns) if in_code.is_empty() => between_cells
            .into_iter()
            .skip(columns.saturating_sub(1))
            .collect(),
        _ => in_code,
    }
}

fn rows(text: &str) -> Vec<TableRow> {
    let mut rows = Vec::new();
    let mut columns = None;
    for (event, span) in markdown::events(text) {
        match event {
            Event::Start(Tag::Table(alignments)) => columns = Some(alignments.len()),
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(TableRow { span, columns }),
            _ => {}
        }
    }
    rows
}

/// A header with a pipe in its code has one cell too many, so its table is parsed as a paragraph.
fn spoiled_headers(text: &str) -> Vec<TableRow> {
    let header_with_code = regex!(r"(?m)^(.*`.*)\n *\|? *:?-+:? *\|[ :|-]*$");
    let mut headers = Vec::new();
    for paragraph in markdown::elements(text, |tag| *tag == Tag::Paragraph) {
        if let Some(found) = header_with_code.captures(&text[paragraph.clone()])
            && let Some(header) = found.get(1)
        {
            headers.push(TableRow {
                span: spans::shifted(header.range(), paragraph.start),
                columns: None,
            });
        }
    }
    headers
}

fn code_spans(line: &str) -> Vec<Span> {
    // After a dot, nothing in the line can open a block.
    let paragraph = format!(".{line}");
    let mut spans = Vec::new();
    for (event, span) in markdown::events(&paragraph) {
        if matches!(event, Event::Code(_)) {
            spans.push(span.start - 1..span.end - 1);
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::generators;

    #[test]
    fn a_pipe_that_would_cut_a_row_short_is_escaped() {
        let dialect = Dialect {
            syntax: generators::named("vitepress").unwrap(),
            raw_html: true,
            math: Default::default(),
        };
        let cases = [
            (
                "| a | b |\n|---|---|\n| `x|y` | z |",
                "| a | b |\n|---|---|\n| `x\\|y` | z |",
            ),
            (
                "| a | b |\n|---|---|\n| x | y | z |",
                "| a | b |\n|---|---|\n| x | y \\| z |",
            ),
            (
                "| a | b |\n|---|---|\n| x | y |",
                "| a | b |\n|---|---|\n| x | y |",
            ),
        ];
        for (written, expected) in cases {
            let mut edits = Edits::default();
            escape_pipes(written, dialect, &mut edits);
            assert_eq!(edits.apply(written), expected);
        }
    }
}
