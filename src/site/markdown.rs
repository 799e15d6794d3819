//! Parsing Markdown with source positions, and editing the source in place.

use pulldown_cmark::{Event, OffsetIter, Options, Parser, Tag, TagEnd};
use regex::regex;
use std::ops::Range;

pub type Span = Range<usize>;

/// Tables are the one extension that every generator has. Footnotes and tildes stay text.
pub fn events(text: &str) -> OffsetIter<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter()
}

/// The top-level blocks, without their last line break. Link definitions count as blocks.
pub fn blocks(text: &str) -> Vec<Span> {
    let mut bounds = vec![0];
    let mut depth = 0;
    for (event, span) in events(text) {
        if depth == 0 {
            let last = bounds[bounds.len() - 1];
            bounds.extend([line_start(text, span.start).max(last), span.end.max(last)]);
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    bounds.push(text.len());
    let trim = |pair: &[usize]| {
        let piece = &text[pair[0]..pair[1]];
        let first = pair[0] + piece.find(|letter: char| !letter.is_ascii_whitespace())?;
        Some(line_start(text, first).max(pair[0])..pair[0] + piece.trim_ascii_end().len())
    };
    bounds.windows(2).filter_map(trim).collect()
}

pub fn block_texts(body: &str) -> Vec<&str> {
    blocks(body).into_iter().map(|span| &body[span]).collect()
}

pub fn is_inline(event: &Event) -> bool {
    let end = match event {
        Event::Start(tag) => tag.to_end(),
        Event::End(end) => *end,
        other => return !matches!(other, Event::Html(_) | Event::Rule),
    };
    matches!(
        end,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image
    )
}

/// The inline content of one paragraph, heading, list item or table cell.
pub struct Leaf<'a> {
    pub events: Vec<(Event<'a>, Span)>,
    pub parent: TagEnd,
}

impl Leaf<'_> {
    pub fn span(&self, text: &str) -> Span {
        let (first, last) = (
            self.events[0].1.start,
            self.events[self.events.len() - 1].1.end,
        );
        // An escaped character's event starts after its backslash.
        first - usize::from(text[..first].ends_with('\\'))..last
    }
}

pub fn leaves(text: &str) -> Vec<Leaf<'_>> {
    let (mut leaves, mut parents, mut run) = (Vec::new(), Vec::new(), Vec::new());
    for (event, span) in events(text) {
        if is_inline(&event) {
            run.push((event, span));
            continue;
        }
        match parents.last() {
            Some(TagEnd::CodeBlock | TagEnd::HtmlBlock) | None => run.clear(),
            Some(&parent) if !run.is_empty() => leaves.push(Leaf {
                events: std::mem::take(&mut run),
                parent,
            }),
            Some(_) => {}
        }
        match event {
            Event::Start(tag) => parents.push(tag.to_end()),
            Event::End(_) => {
                parents.pop();
            }
            _ => {}
        }
    }
    leaves
}

/// What a reader sees of one line of Markdown. Tags stay, since `Vec<T>` is far more often meant than markup.
pub fn plain(line: &str) -> String {
    let mut text = String::new();
    for (event, _) in events(&format!(". {line}")) {
        match event {
            Event::Text(piece) | Event::Code(piece) | Event::InlineHtml(piece) => {
                text.push_str(&piece)
            }
            Event::SoftBreak | Event::HardBreak | Event::Start(Tag::Paragraph) => text.push(' '),
            _ => {}
        }
    }
    text.get(2..).unwrap_or_default().trim().to_owned()
}

/// The words of a document, without its code, markup and addresses.
pub fn prose(text: &str) -> String {
    let mut words = String::new();
    for leaf in leaves(text) {
        for (event, _) in &leaf.events {
            words.push_str(if let Event::Text(piece) = event {
                piece
            } else {
                " "
            });
        }
        words.push('\n');
    }
    let tags = regex!(r"<[^<>]*>");
    for (event, _) in events(text) {
        if let Event::Html(line) = event {
            words.push_str(&tags.replace_all(&line, " "));
        }
    }
    regex!(r"[a-z]+://[!-~]+|(?m)^:{3,} *[a-z-]*|\[\[toc\]\]|\[![A-Z]+\]")
        .replace_all(&words, " ")
        .into_owned()
}

/// Markdown that shows exactly this line of plain text.
pub fn literal(text: &str) -> String {
    let brackets_pair =
        text.matches('[').count() == text.matches(']').count() && text.find('[') <= text.find(']');
    let escaped = if plain(text) == text && brackets_pair && !text.ends_with(['\\', '#']) {
        text.into()
    } else {
        regex!(r"[\\`*_\[\]&]|#+$").replace_all(text, r"\$0")
    };
    regex!(r"<([A-Za-z/!?])")
        .replace_all(&escaped, "&lt;$1")
        .replace("{#", "&#123;#")
}

/// A fence or code-span delimiter that `content` cannot close.
pub fn backticks_around(content: &str, at_least: usize) -> String {
    let longest = content
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or_default();
    "`".repeat(at_least.max(longest + 1))
}

pub fn code_span(content: &str) -> String {
    let ticks = backticks_around(content, 1);
    let pad = if content.starts_with('`') || content.ends_with('`') {
        " "
    } else {
        ""
    };
    format!("{ticks}{pad}{content}{pad}{ticks}")
}

pub fn fenced(language: &str, content: &str) -> String {
    let ticks = backticks_around(content, 3);
    format!(
        "{ticks}{language}\n{}\n{ticks}",
        content.strip_suffix('\n').unwrap_or(content)
    )
}

pub fn link(text: &str, url: &str) -> String {
    let is_balanced = text.matches('[').count() == text.matches(']').count();
    let text = if is_balanced {
        text.to_owned()
    } else {
        text.replace('[', "\\[").replace(']', "\\]")
    };
    format!(
        "[{text}]({})",
        url.replace(' ', "%20")
            .replace('(', "%28")
            .replace(')', "%29")
    )
}

/// The one of `spans`, which are in order and do not overlap, that holds the byte at `at`.
pub fn span_at(spans: &[Span], at: usize) -> Option<&Span> {
    spans
        .get(spans.partition_point(|span| span.end <= at))
        .filter(|span| span.contains(&at))
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The whole lines that `span` touches, with the last line break.
pub fn whole_lines(text: &str, span: &Span) -> Span {
    let last = span.start + text[span.clone()].trim_end().len();
    line_start(text, span.start)
        ..text[last..]
            .find('\n')
            .map_or(text.len(), |newline| last + newline + 1)
}

#[derive(Default)]
pub struct Edits(Vec<(Span, String)>);

impl Edits {
    pub fn replace(&mut self, span: Span, with: impl Into<String>) {
        self.0.push((span, with.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Of edits that overlap, the one that starts first wins, and then the longer one.
    pub fn apply(mut self, text: &str) -> String {
        self.0
            .sort_by_key(|(span, _)| (span.start, !span.is_empty(), std::cmp::Reverse(span.end)));
        let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
        for (span, with) in self.0 {
            if span.start >= copied {
                edited.push_str(&text[copied..span.start]);
                edited.push_str(&with);
                copied = span.end;
            }
        }
        edited + &text[copied..]
    }
}
