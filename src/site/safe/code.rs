//! Code that a generator would not leave alone.

use super::{Dialect, inert, templates};
use crate::site::generator::Generator::{self, Astro, Hugo, Jekyll, VitePress};
use crate::site::markdown::{self, Edits, Span};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use regex::regex;

pub fn blocks(text: &str, dialect: Dialect, edits: &mut Edits) {
    let (mut depth, mut open, mut content) = (0, None, String::new());
    let mut containers = 0_usize;
    for (event, span) in markdown::events(text) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => (open, content) = (Some(kind), String::new()),
            Event::Text(line) if open.is_some() => content.push_str(&line),
            Event::Text(line) if line.starts_with(":::") => {
                containers = if line.trim_matches(':').is_empty() {
                    containers.saturating_sub(1)
                } else {
                    containers + 1
                };
            }
            Event::End(TagEnd::CodeBlock) => {
                let span = span.start..span.start + text[span].trim_end_matches('\n').len();
                match open.take() {
                    // A line of colons would close the container, even from inside a fence.
                    Some(CodeBlockKind::Fenced(info))
                        if dialect.generator == VitePress
                            && (templates::has_include(&content)
                                || containers > 0
                                    && regex!(r"(?m)^ *:{3,} *$").is_match(&content)) =>
                    {
                        as_html(text, span, language(&info), &content, edits);
                    }
                    Some(CodeBlockKind::Fenced(_)) => {
                        fence(text, span, depth == 0, dialect.generator, edits)
                    }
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

fn language(info: &str) -> &str {
    regex!(r"\A[A-Za-z0-9_+#-]*")
        .find(info)
        .map_or("", |name| name.as_str())
        .trim_end_matches("-vue")
}

/// The one form in which VitePress expands nothing. It costs the highlighting.
fn as_html(text: &str, span: Span, language: &str, content: &str, edits: &mut Edits) {
    let code = inert(content.trim_end_matches('\n'));
    let indent = continuation(&text[markdown::line_start(text, span.start)..span.start]);
    let is_followed = !text[span.end..].starts_with("\n\n") && !text[span.end..].trim().is_empty();
    let gap = if is_followed {
        format!("\n{}", indent.trim_end())
    } else {
        String::new()
    };
    edits.replace(
        span,
        format!(
            r#"<div class="language-{language}"><pre v-pre><code>{code}</code></pre></div>{gap}"#
        ),
    );
}

fn fence(text: &str, span: Span, is_top_level: bool, generator: Generator, edits: &mut Edits) {
    let source = &text[span.clone()];
    let Some(opening) = regex!(r"\A(`{3,}|~{3,})[ \t]*([^\n]*)").captures(source) else {
        return;
    };
    let (marker, info) = (&opening[1], opening[2].trim_end());
    let language = language(info);
    let is_understood =
        match generator {
            VitePress => regex!(
                r"^[\w+#-]*(:(no-)?line-numbers(=\d+)?)? ?(\{\d[\d,-]*\})?( \[[\w ./@+#(),:-]+\])?$"
            )
            .is_match(info)
                && !info.contains("-vue"),
            Hugo => regex!(
                r"^[\w+#-]*( \{(linenos=(true|false|table|inline)|hl_lines=\[[\d,]+\]|[ ,])+\})?$"
            )
            .is_match(info),
            Astro => regex!(r#"^[\w+#-]*( [\w {},=."/-]*)?$"#).is_match(info),
            Jekyll => info == language,
        };
    if !is_understood {
        edits.replace(
            span.start + marker.len()..span.start + opening[0].len(),
            language,
        );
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
    let lead = lead
        .strip_suffix("    ")
        .or(lead.trim_end_matches(' ').strip_suffix('\t'))
        .unwrap_or(lead);
    let fenced = markdown::fenced("", content).replace('\n', &format!("\n{}", continuation(lead)));
    edits.replace(start..span.end, format!("{lead}{fenced}"));
}

/// What later lines need in front to stay inside the same quotes and list items.
fn continuation(lead: &str) -> String {
    lead.chars()
        .map(|letter| {
            if matches!(letter, '>' | '\t') {
                letter
            } else {
                ' '
            }
        })
        .collect()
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
        let is_fragile = (source.contains('\n')
            || dialect.generator == Jekyll && source.starts_with("` "))
            && code.contains(['<', '{']);
        let needs_entities = match dialect.generator {
            VitePress => is_fragile || templates::has_include(&code),
            Hugo => templates::needs_joiner(&code),
            Jekyll => is_fragile,
            Astro => false,
        };
        if needs_entities {
            edits.replace(span, format!("<code>{}</code>", inert(&code)));
        } else if dialect.generator == VitePress
            && code.contains("{{")
            && !text[..span.start].ends_with("<span v-pre>")
        {
            edits.replace(span, format!("<span v-pre>{source}</span>"));
        }
    }
}
