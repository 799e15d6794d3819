//! Code that a generator would not leave alone.

use super::{Dialect, inert, templates};
use crate::site::generator::Generator::{self, Astro, Hugo, Jekyll, VitePress};
use crate::site::markdown::{self, Edits, Span};
use crate::site::regex;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

pub fn blocks(text: &str, dialect: Dialect, edits: &mut Edits) {
    let (mut depth, mut open, mut content) = (0, None, String::new());
    for (event, span) in markdown::events(text) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => (open, content) = (Some(kind), String::new()),
            Event::Text(line) if open.is_some() => content.push_str(&line),
            Event::End(TagEnd::CodeBlock) => {
                let span = span.start..span.start + text[span].trim_end_matches('\n').len();
                match open.take() {
                    Some(CodeBlockKind::Fenced(_)) => fence(text, span, &content, depth == 0, dialect.generator, edits),
                    _ if dialect.generator == VitePress => indented(text, span, &content, edits),
                    _ => {}
                }
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
}

fn fence(text: &str, span: Span, content: &str, is_top_level: bool, generator: Generator, edits: &mut Edits) {
    let source = &text[span.clone()];
    let Some(opening) = regex!(r"\A(`{3,}|~{3,})[ \t]*([^\n]*)").captures(source) else { return };
    let (marker, info) = (&opening[1], opening[2].trim_end());
    let language = regex!(r"\A[A-Za-z0-9_+#-]*").find(info).map_or("", |name| name.as_str()).trim_end_matches("-vue");
    if generator == VitePress && templates::has_include(content) {
        let (code, indent) = (
            inert(content.trim_end_matches('\n')),
            continuation(&text[markdown::line_start(text, span.start)..span.start]),
        );
        let gap = if text[span.end..].starts_with("\n\n") || text[span.end..].trim().is_empty() {
            String::new()
        } else {
            format!("\n{}", indent.trim_end())
        };
        return edits.replace(
            span,
            format!(r#"<div class="language-{language}"><pre v-pre><code>{code}</code></pre></div>{gap}"#),
        );
    }
    let is_understood = match generator {
        VitePress => {
            regex!(r"^[\w+#-]*(:(no-)?line-numbers(=\d+)?)? ?(\{\d[\d,-]*\})?( \[[\w ./-]+\])?$").is_match(info)
                && !info.contains("-vue")
        }
        Hugo => {
            regex!(r"^[\w+#-]*( \{(linenos=(true|false|table|inline)|hl_lines=\[[\d,]+\]|[ ,])+\})?$").is_match(info)
        }
        Astro => regex!(r#"^[\w+#-]*( [\w {},=."/-]*)?$"#).is_match(info),
        Jekyll => info == language,
    };
    if !is_understood {
        edits.replace(span.start + marker.len()..span.start + opening[0].len(), language);
    }
    let closing = source.rsplit_once('\n').map(|(_, last)| last.trim_end());
    let is_closing = |line: &str| {
        line.trim_start_matches(' ').starts_with(marker)
            && line.trim().chars().all(|mark| marker.starts_with(mark))
            && !line.starts_with("    ")
    };
    if is_top_level && !closing.is_some_and(is_closing) {
        edits.insert(span.end, format!("\n{marker}"));
    }
}

/// VitePress protects fences from Vue, but not indented code.
fn indented(text: &str, span: Span, content: &str, edits: &mut Edits) {
    if !content.contains("{{") && !templates::has_include(content) {
        return;
    }
    let start = markdown::line_start(text, span.start);
    let lead = &text[start..span.start];
    let lead = lead.strip_suffix("    ").or(lead.trim_end_matches(' ').strip_suffix('\t')).unwrap_or(lead);
    let fenced = markdown::fenced("", content).replace('\n', &format!("\n{}", continuation(lead)));
    edits.replace(start..span.end, format!("{lead}{fenced}"));
}

/// What later lines need in front to stay inside the same quotes and list items.
fn continuation(lead: &str) -> String {
    lead.chars().map(|letter| if matches!(letter, '>' | '\t') { letter } else { ' ' }).collect()
}

pub fn spans(text: &str, dialect: Dialect, edits: &mut Edits) {
    let mut images = 0;
    for (event, span) in markdown::events(text) {
        let code = match event {
            Event::Code(code) if images == 0 => code,
            other => {
                images += i32::from(matches!(other, Event::Start(Tag::Image { .. })));
                images -= i32::from(matches!(other, Event::End(TagEnd::Image)));
                continue;
            }
        };
        let source = &text[span.clone()];
        // Parsers disagree on where such a span ends, and what falls outside it is live.
        let is_fragile = (source.contains('\n') || dialect.generator == Jekyll && source.starts_with("` "))
            && code.contains(['<', '{']);
        let needs_entities = match dialect.generator {
            VitePress => is_fragile || templates::has_include(&code),
            Hugo => templates::needs_joiner(&code),
            Jekyll => is_fragile,
            Astro => false,
        };
        if needs_entities {
            edits.replace(span, format!("<code>{}</code>", inert(&code)));
        } else if dialect.generator == VitePress && code.contains("{{") && !text[..span.start].ends_with("<span v-pre>")
        {
            edits.replace(span, format!("<span v-pre>{source}</span>"));
        }
    }
}

/// A pipe inside code, or one cell too many, would cut a table row short.
pub fn table_pipes(text: &str, _: Dialect, edits: &mut Edits) {
    for (row, columns) in table_rows(text) {
        let line = &text[row.clone()];
        let code = code_spans(line);
        let pipes: Vec<_> =
            line.match_indices('|').map(|(at, _)| at).filter(|at| !line[..*at].ends_with('\\')).collect();
        let is_edge = |at: usize| line[..at].trim().is_empty() || line[at + 1..].trim().is_empty();
        let inner: Vec<_> = pipes.into_iter().filter(|at| !is_edge(*at)).collect();
        let (in_code, between): (Vec<_>, Vec<_>) =
            inner.iter().partition(|at| code.iter().any(|span| span.contains(at)));
        let surplus = if in_code.is_empty() { between.get(columns - 1..).unwrap_or_default() } else { &in_code };
        surplus.iter().for_each(|at: &usize| edits.insert(row.start + at, "\\"));
    }
}

/// Jekyll's parser alone respects code in a cell, and would show the backslash.
pub fn finish_table_pipes(text: &str, dialect: Dialect) -> String {
    if dialect.generator == Jekyll { without_code_pipe_escapes(text) } else { text.to_owned() }
}

pub fn without_code_pipe_escapes(text: &str) -> String {
    let mut edits = Edits::default();
    for (row, _) in table_rows(text) {
        for code in code_spans(&text[row.clone()]) {
            let span = row.start + code.start..row.start + code.end;
            edits.replace(span.clone(), regex!(r"([^\\])\\\|").replace_all(&text[span], "$1|"));
        }
    }
    edits.apply(text)
}

/// Each body row, with the number of columns in its table.
fn table_rows(text: &str) -> Vec<(Span, usize)> {
    let (mut rows, mut columns) = (Vec::new(), 0);
    for (event, span) in markdown::events(text) {
        match event {
            Event::Start(Tag::Table(alignments)) => columns = alignments.len(),
            Event::Start(Tag::TableRow) => rows.push((span, columns)),
            _ => {}
        }
    }
    rows
}

fn code_spans(line: &str) -> Vec<Span> {
    let as_paragraph = format!(".{line}");
    let spans = markdown::events(&as_paragraph).filter(|(event, _)| matches!(event, Event::Code(_)));
    spans.map(|(_, span)| span.start - 1..span.end - 1).collect()
}
