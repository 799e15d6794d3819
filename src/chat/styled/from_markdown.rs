//! A model's Markdown as styled text. What only looks like markup stays text.

use super::{Style, Styled, is_web_address};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::regex;

impl Styled {
    pub fn from_markdown(markdown: &str) -> Self {
        let mut writer = Writer::default();
        for (event, span) in Parser::new_ext(
            markdown,
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
        )
        .into_offset_iter()
        {
            writer.take(event, &markdown[span.clone()], &markdown[..span.start]);
        }
        let end = writer.out.text.trim_end().len();
        writer.out.slice(0..end)
    }
}

#[derive(Default)]
struct Writer {
    out: Styled,
    /// For each open element: where it began, its style, and text to put after it.
    open: Vec<(usize, Option<Style>, String)>,
    /// The next number of each open list.
    lists: Vec<Option<u64>>,
    in_table: bool,
    at_item_start: bool,
}

impl Writer {
    fn take(&mut self, event: Event, source: &str, before: &str) {
        match event {
            Event::End(TagEnd::Table) => self.in_table = false,
            _ if self.in_table => {}
            Event::Start(Tag::Table(_)) => {
                self.break_lines(2);
                self.push_styled(source.trim_end(), Style::Block(String::new()));
                self.in_table = true;
            }
            Event::Start(tag) => self.start(tag, source, before),
            Event::End(end) => {
                let (start, style, after) = self.open.pop().unwrap_or_default();
                let span = start..self.out.text.trim_end().len().max(start);
                self.out.spans.extend(style.map(|style| (span, style)));
                self.out.text.push_str(&after);
                if matches!(end, TagEnd::List(_)) {
                    self.lists.pop();
                }
            }
            Event::Code(code) => self.push_styled(&code, Style::Code),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.push(&text),
            Event::Rule => {
                self.break_lines(2);
                self.push("———");
            }
            _ => self.push("\n"),
        }
    }

    fn start(&mut self, tag: Tag, source: &str, before: &str) {
        if !matches!(
            tag,
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. }
        ) {
            self.break_lines(if self.lists.is_empty() { 2 } else { 1 });
        }
        // `2*n*m`, `__init__` and `4~5` are not formatting.
        let in_word = before.ends_with(|last: char| last.is_ascii_alphanumeric());
        let (style, kept_marker) = match tag {
            Tag::Emphasis if in_word => (None, &source[..1]),
            Tag::Strong if regex!(r"^__[a-z_]+__$").is_match(source) => (None, "__"),
            Tag::Strikethrough if !source.starts_with("~~") => (None, "~"),
            Tag::Emphasis => (Some(Style::Italic), ""),
            Tag::Strong | Tag::Heading { .. } => (Some(Style::Bold), ""),
            Tag::Strikethrough => (Some(Style::Struck), ""),
            Tag::BlockQuote(_) => (self.open.is_empty().then_some(Style::Quote), ""),
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => {
                (Some(Style::Block(language.into_string())), "")
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => (Some(Style::Block(String::new())), ""),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }
                if is_web_address(&dest_url) =>
            {
                (Some(Style::Link(dest_url.into_string())), "")
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.push("[");
                return self.open.push((0, None, format!("]({dest_url})")));
            }
            Tag::List(first) => {
                self.lists.push(first);
                (None, "")
            }
            Tag::Item => {
                let number = self
                    .lists
                    .last_mut()
                    .and_then(Option::as_mut)
                    .map(|next| std::mem::replace(next, *next + 1));
                let marker = number.map_or("•".to_owned(), |number| format!("{number}."));
                self.push(&format!(
                    "{}{marker} ",
                    "  ".repeat(self.lists.len().saturating_sub(1))
                ));
                self.at_item_start = true;
                (None, "")
            }
            _ => (None, ""),
        };
        self.out.text.push_str(kept_marker);
        self.open
            .push((self.out.text.len(), style, kept_marker.to_owned()));
    }

    fn break_lines(&mut self, wanted: usize) {
        let present = self.out.text.len() - self.out.text.trim_end_matches('\n').len();
        if !self.out.text.is_empty() && !self.at_item_start {
            self.out
                .text
                .push_str(&"\n".repeat(wanted.saturating_sub(present)));
        }
    }

    fn push(&mut self, text: &str) {
        self.out.text.push_str(text);
        self.at_item_start = false;
    }

    fn push_styled(&mut self, text: &str, style: Style) {
        self.out
            .spans
            .push((self.out.text.len()..self.out.text.len() + text.len(), style));
        self.push(text);
    }
}
