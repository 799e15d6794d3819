//! A model's Markdown as styled text. What only looks like markup stays text.

use super::styled::{Style, Styled, is_web_address};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::{Captures, regex};

const LINE_BREAK: usize = 1;
const PARAGRAPH_BREAK: usize = 2;
/// Telegram has no tables, and columns in a fixed width would wrap on a phone.
const CELL_GAP: &str = " │ ";
/// Counts as a letter to the parser, and is not shown.
const JOINER: &str = "\u{2060}";

impl Styled {
    pub fn from_markdown(markdown: &str) -> Self {
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        let markdown = &with_closable_bold(markdown);
        let mut writer = Writer::default();
        for (event, span) in Parser::new_ext(markdown, options).into_offset_iter() {
            let before = &markdown[..span.start];
            writer.take(event, &markdown[span], before);
        }
        let end = writer.out.text.trim_end().len();
        writer.out.slice(0..end)
    }
}

#[derive(Default)]
struct Writer {
    out: Styled,
    open: Vec<OpenElement>,
    /// The next number of each open list, or `None` for bullets.
    lists: Vec<Option<u64>>,
    at_item_start: bool,
}

struct OpenElement {
    start: usize,
    style: Option<Style>,
    closing_text: String,
}

impl Writer {
    fn take(&mut self, event: Event, source: &str, before: &str) {
        match event {
            Event::Start(tag) => self.start(tag, source, before),
            Event::End(tag) => self.end(tag),
            Event::Code(code) => self.push_styled(&code, Style::Code),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.push(&text),
            Event::Rule => {
                self.break_lines(PARAGRAPH_BREAK);
                self.push("———");
            }
            _ => self.push("\n"),
        }
    }

    fn start(&mut self, tag: Tag, source: &str, before: &str) {
        if let Some(marker) = literal_marker(&tag, source, before) {
            self.out.text.push_str(marker);
            self.open_element(None, marker.to_owned());
            return;
        }
        if tag == Tag::TableCell {
            let is_first = self.out.text.is_empty() || self.out.text.ends_with('\n');
            self.push(if is_first { "" } else { CELL_GAP });
        } else if !is_inline(&tag) {
            let breaks = if self.lists.is_empty() && tag != Tag::TableRow {
                PARAGRAPH_BREAK
            } else {
                LINE_BREAK
            };
            self.break_lines(breaks);
        }
        match &tag {
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }
                if !is_web_address(dest_url) =>
            {
                self.push("[");
                self.open_element(None, format!("]({dest_url})"));
                return;
            }
            Tag::List(first_number) => self.lists.push(*first_number),
            Tag::Item => self.start_item(),
            _ => {}
        }
        let style = self.style_of(tag);
        self.open_element(style, String::new());
    }

    fn style_of(&self, tag: Tag) -> Option<Style> {
        match tag {
            Tag::Emphasis => Some(Style::Italic),
            Tag::Strong | Tag::Heading { .. } | Tag::TableHead => Some(Style::Bold),
            Tag::Strikethrough => Some(Style::Struck),
            // Telegram's quotes do not nest.
            Tag::BlockQuote(_) if self.open.is_empty() => Some(Style::Quote),
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => {
                Some(Style::Block(language.into_string()))
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => Some(Style::Block(String::new())),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                Some(Style::Link(dest_url.into_string()))
            }
            _ => None,
        }
    }

    fn start_item(&mut self) {
        let indent = "  ".repeat(self.lists.len().saturating_sub(1));
        let marker = match self.lists.last_mut() {
            Some(Some(number)) => {
                let marker = format!("{number}.");
                *number += 1;
                marker
            }
            _ => "•".to_owned(),
        };
        self.push(&format!("{indent}{marker} "));
        self.at_item_start = true;
    }

    fn open_element(&mut self, style: Option<Style>, closing_text: String) {
        self.open.push(OpenElement {
            start: self.out.text.len(),
            style,
            closing_text,
        });
    }

    fn end(&mut self, tag: TagEnd) {
        if matches!(tag, TagEnd::List(_)) {
            self.lists.pop();
        }
        let Some(element) = self.open.pop() else {
            return;
        };
        if let Some(style) = element.style {
            let end = self.out.text.trim_end().len().max(element.start);
            self.out.spans.push((element.start..end, style));
        }
        self.out.text.push_str(&element.closing_text);
    }

    fn break_lines(&mut self, wanted: usize) {
        if self.out.text.is_empty() || self.at_item_start {
            return;
        }
        let present = self.out.text.len() - self.out.text.trim_end_matches('\n').len();
        let missing = wanted.saturating_sub(present);
        self.out.text.push_str(&"\n".repeat(missing));
    }

    fn push(&mut self, text: &str) {
        self.out.text.push_str(&text.replace(JOINER, ""));
        self.at_item_start = false;
    }

    fn push_styled(&mut self, text: &str, style: Style) {
        let start = self.out.text.len();
        self.push(text);
        self.out.spans.push((start..self.out.text.len(), style));
    }
}

/// CommonMark does not close `**"말"**은`, since it expects a space after punctuation.
fn with_closable_bold(markdown: &str) -> String {
    let bold = regex!(r"(?:^|[^*/\\])\*\*([^\s*](?:[^*\n]*[^\s*/])?)\*\*");
    bold.replace_all(markdown, |found: &Captures| {
        let inner = &found[1];
        found[0].replacen(
            &format!("**{inner}**"),
            &format!("**{JOINER}{inner}{JOINER}**"),
            1,
        )
    })
    .into_owned()
}

fn is_inline(tag: &Tag) -> bool {
    matches!(
        tag,
        Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. }
    )
}

/// The marker to keep as text, since `2*n*m`, `__init__` and `4~5` are not formatting.
fn literal_marker<'a>(tag: &Tag, source: &'a str, before: &str) -> Option<&'a str> {
    let is_inside_word = before.ends_with(|last: char| last.is_ascii_alphanumeric());
    match tag {
        Tag::Emphasis if is_inside_word => Some(&source[..1]),
        Tag::Strong if regex!(r"^__[a-z_]+__$").is_match(source) => Some("__"),
        Tag::Strikethrough if !source.starts_with("~~") => Some("~"),
        _ => None,
    }
}
