//! Parsing Markdown with source positions, and writing pieces of it.

use super::edits::Edits;
use super::html;
use super::spans::{self, Span};
use pulldown_cmark::{Event, OffsetIter, Options, Parser, Tag, TagEnd};
use regex::regex;

const SHORTEST_FENCE: usize = 3;

/// The inline content of one paragraph, heading, list item or table cell.
pub struct Leaf<'a> {
    /// Never empty.
    pub events: Vec<(Event<'a>, Span)>,
    pub parent: TagEnd,
}

impl Leaf<'_> {
    pub fn span(&self, text: &str) -> Span {
        let start = self.events[0].1.start;
        let end = self.events[self.events.len() - 1].1.end;
        // An escaped character's event starts after its backslash.
        if text[..start].ends_with('\\') {
            start - 1..end
        } else {
            start..end
        }
    }
}

/// Tables are the one extension that every generator has. Footnotes and tildes stay text.
pub fn events(text: &str) -> OffsetIter<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter()
}

/// Of every element that `is_wanted` accepts, the outer before the inner.
pub fn elements(text: &str, is_wanted: impl Fn(&Tag) -> bool) -> Vec<Span> {
    let mut spans = Vec::new();
    for (event, span) in events(text) {
        if matches!(event, Event::Start(tag) if is_wanted(&tag)) {
            spans.push(span);
        }
    }
    spans
}

/// The top-level blocks, without their last line break. Link definitions count as blocks.
pub fn blocks(text: &str) -> Vec<Span> {
    let mut blocks = Vec::new();
    let mut read_to = 0;
    let mut depth = 0;
    for (event, span) in events(text) {
        if depth == 0 {
            let start = spans::line_start(text, span.start).max(read_to);
            let end = span.end.max(read_to);
            // The parser gives no event for a link definition.
            blocks.extend(without_blank_edges(text, read_to..start));
            blocks.extend(without_blank_edges(text, start..end));
            read_to = end;
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    blocks.extend(without_blank_edges(text, read_to..text.len()));
    with_whole_footnotes(text, blocks)
}

/// The first line keeps its indentation.
fn without_blank_edges(text: &str, span: Span) -> Option<Span> {
    let piece = &text[span.clone()];
    let first_letter = span.start + piece.find(|letter: char| !letter.is_ascii_whitespace())?;
    let start = spans::line_start(text, first_letter).max(span.start);
    Some(start..span.start + piece.trim_ascii_end().len())
}

/// With every byte of code blanked, so that positions still hold.
pub fn without_code(text: &str) -> String {
    let mut edits = Edits::default();
    for (event, span) in events(text) {
        if matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))) {
            edits.replace(span.clone(), " ".repeat(span.len()));
        }
    }
    edits.apply(text)
}

/// Each footnote's definition, from its label to the end of its last paragraph.
pub fn footnotes(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    if !text.contains("[^") {
        return spans;
    }
    for (event, span) in events_with_footnotes(text) {
        if matches!(event, Event::Start(Tag::FootnoteDefinition(_))) {
            spans.push(span.start..span.start + text[span].trim_end().len());
        }
    }
    spans
}

pub fn events_with_footnotes(text: &str) -> OffsetIter<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter()
}

/// The later paragraphs of a footnote are indented, and would otherwise count as code.
fn with_whole_footnotes(text: &str, blocks: Vec<Span>) -> Vec<Span> {
    let footnotes = footnotes(text);
    let mut whole: Vec<Span> = Vec::new();
    for block in blocks {
        let footnote = spans::span_at(&footnotes, block.start);
        match whole.last_mut() {
            Some(last) if footnote.is_some_and(|footnote| footnote.start < last.end) => {
                last.end = block.end
            }
            _ => whole.push(block),
        }
    }
    whole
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

pub fn leaves(text: &str) -> Vec<Leaf<'_>> {
    let mut leaves = Vec::new();
    let mut parents = Vec::new();
    let mut inline_events = Vec::new();
    for (event, span) in events(text) {
        if is_inline(&event) {
            inline_events.push((event, span));
            continue;
        }
        let events = std::mem::take(&mut inline_events);
        if let Some(&parent) = parents.last()
            && !matches!(parent, TagEnd::CodeBlock | TagEnd::HtmlBlock)
            && !events.is_empty()
        {
            leaves.push(Leaf { events, parent });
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
    // After a dot, nothing in the line can open a block.
    let paragraph = format!(". {line}");
    let mut text = String::new();
    for (event, _) in events(&paragraph) {
        match event {
            Event::Text(piece) | Event::Code(piece) | Event::InlineHtml(piece) => {
                text.push_str(&piece)
            }
            Event::SoftBreak | Event::HardBreak | Event::Start(Tag::Paragraph) => text.push(' '),
            _ => {}
        }
    }
    text.get(" .".len()..).unwrap_or_default().trim().to_owned()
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
    for block in elements(text, |tag| *tag == Tag::HtmlBlock) {
        words.push_str(&html::without_tags(&text[block]));
    }
    let not_words = regex!(
        r"[a-z]+://[!-~]+|(?m)^:{3,} *[a-z-]*|\[\[toc\]\]|\[!\w+\]|\[\^[^\]\s]+\]|§[0-9a-f]{8}§"
    );
    not_words.replace_all(&words, " ").into_owned()
}

/// The words of the first block that opens with one, on one line.
pub fn first_paragraph(body: &str) -> Option<String> {
    let blocks = block_texts(body);
    let paragraph = blocks
        .iter()
        .find(|block| block.starts_with(char::is_alphanumeric))?;
    Some(super::plain::one_line(&prose(paragraph)))
}

/// Markdown that shows exactly this line of plain text.
pub fn literal(text: &str) -> String {
    let brackets_pair = has_as_many_closing_brackets(text) && text.find('[') <= text.find(']');
    let reads_as_written = plain(text) == text && brackets_pair && !text.ends_with(['\\', '#']);
    let escaped = if reads_as_written {
        text.into()
    } else {
        regex!(r"[\\`*_\[\]&]|#+$").replace_all(text, r"\$0")
    };
    regex!(r"<([A-Za-z/!?])")
        .replace_all(&escaped, "&lt;$1")
        .replace("{#", "&#123;#")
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
    let ticks = backticks_around(content, SHORTEST_FENCE);
    let content = content.strip_suffix('\n').unwrap_or(content);
    format!("{ticks}{language}\n{content}\n{ticks}")
}

pub fn link(text: &str, url: &str) -> String {
    let mut text = text.to_owned();
    if !has_as_many_closing_brackets(&text) {
        text = text.replace('[', "\\[").replace(']', "\\]");
    }
    let url = url
        .replace(' ', "%20")
        .replace('(', "%28")
        .replace(')', "%29");
    format!("[{text}]({url})")
}

/// A delimiter that `content` cannot close.
fn backticks_around(content: &str, at_least: usize) -> String {
    let longest_run = content
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or_default();
    "`".repeat(at_least.max(longest_run + 1))
}

fn has_as_many_closing_brackets(text: &str) -> bool {
    text.matches('[').count() == text.matches(']').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_whole_and_leave_nothing_out() {
        let cases: [(&str, &[&str]); 4] = [
            ("a\nb\n\n\n# c\n", &["a\nb", "# c"]),
            ("- a\n\n- b\n\n[x]: /y\n", &["- a\n\n- b", "[x]: /y"]),
            ("\n    code\n\n```\n\n```", &["    code", "```\n\n```"]),
            (" \n", &[]),
        ];
        for (text, expected) in cases {
            assert_eq!(block_texts(text), expected);
        }
    }

    #[test]
    fn a_literal_line_reads_back_as_itself() {
        for line in [
            "C# and F#",
            "*a* `b` [c",
            "Vec<T> &amp; co",
            "ends in \\",
            "x {#id}",
        ] {
            assert_eq!(plain(&literal(line)), line);
        }
    }
}
