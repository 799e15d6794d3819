//! Tables that a generator would cut short or fail to see.

use super::Dialect;
use crate::site::generator::Generator::Jekyll;
use crate::site::markdown::{self, Edits, Span};
use pulldown_cmark::{Event, Tag};
use regex::regex;

/// A pipe inside code, or one cell too many, would cut a table row short.
pub fn pipes(text: &str, _: Dialect, edits: &mut Edits) {
    for (row, columns) in table_rows(text).into_iter().chain(spoiled_headers(text)) {
        let line = &text[row.clone()];
        let code = code_spans(line);
        let pipes: Vec<_> = line
            .match_indices('|')
            .map(|(at, _)| at)
            .filter(|at| !line[..*at].ends_with('\\'))
            .collect();
        let is_edge = |at: usize| line[..at].trim().is_empty() || line[at + 1..].trim().is_empty();
        let inner: Vec<_> = pipes.into_iter().filter(|at| !is_edge(*at)).collect();
        let (in_code, between): (Vec<_>, Vec<_>) = inner
            .iter()
            .partition(|at| code.iter().any(|span| span.contains(at)));
        let surplus = if in_code.is_empty() {
            between.get(columns.saturating_sub(1)..).unwrap_or_default()
        } else {
            &in_code
        };
        for at in surplus.iter() {
            edits.insert(row.start + at, "\\");
        }
    }
}

/// Jekyll's parser alone respects code in a cell, and would show the backslash.
pub fn finish(text: &str, dialect: Dialect) -> String {
    if dialect.generator == Jekyll {
        without_code_pipe_escapes(text)
    } else {
        text.to_owned()
    }
}

pub fn without_code_pipe_escapes(text: &str) -> String {
    let mut edits = Edits::default();
    for (row, _) in table_rows(text) {
        for code in code_spans(&text[row.clone()]) {
            let span = row.start + code.start..row.start + code.end;
            edits.replace(span.clone(), text[span].replace("\\|", "|"));
        }
    }
    edits.apply(text)
}

/// Each row, with the number of columns in its table.
fn table_rows(text: &str) -> Vec<(Span, usize)> {
    let (mut rows, mut columns) = (Vec::new(), 0);
    for (event, span) in markdown::events(text) {
        match event {
            Event::Start(Tag::Table(alignments)) => columns = alignments.len(),
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push((span, columns)),
            _ => {}
        }
    }
    rows
}

/// A header with a pipe in its code has one cell too many, so its table is parsed as a paragraph.
fn spoiled_headers(text: &str) -> Vec<(Span, usize)> {
    let header = regex!(r"(?m)^(.*`.*)\n *\|? *:?-+:? *\|[ :|-]*$");
    let paragraphs =
        markdown::events(text).filter(|(event, _)| *event == Event::Start(Tag::Paragraph));
    let headers = paragraphs
        .filter_map(|(_, span)| Some((span.start, header.captures(&text[span])?.get(1)?.range())));
    headers
        .map(|(start, line)| (start + line.start..start + line.end, usize::MAX))
        .collect()
}

fn code_spans(line: &str) -> Vec<Span> {
    let as_paragraph = format!(".{line}");
    let spans =
        markdown::events(&as_paragraph).filter(|(event, _)| matches!(event, Event::Code(_)));
    spans
        .map(|(_, span)| span.start - 1..span.end - 1)
        .collect()
}

/// Jekyll sees a table only between blank lines.
pub fn spacing(text: &str, dialect: Dialect, edits: &mut Edits) {
    let tables =
        markdown::events(text).filter(|(event, _)| matches!(event, Event::Start(Tag::Table(_))));
    for (_, span) in tables.filter(|(_, span)| {
        dialect.generator == Jekyll && markdown::line_start(text, span.start) == span.start
    }) {
        if text[..span.start]
            .lines()
            .next_back()
            .is_some_and(|line| !line.trim().is_empty())
        {
            edits.insert(span.start, "\n");
        }
        if text[..span.end].ends_with('\n')
            && text[span.end..]
                .lines()
                .next()
                .is_some_and(|line| !line.trim().is_empty())
        {
            edits.insert(span.end, "\n");
        }
    }
}
