//! Text with its formatting kept beside it, so that no character of the text can be taken for markup.

use crate::site::regex;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Telegram's limit, counted in UTF-16 units, which is safe however it counts.
const MESSAGE_UNITS: usize = 4096;
/// Telegram drops formatting past about a hundred entities.
const MESSAGE_SPANS: usize = 95;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Styled {
    pub text: String,
    /// In bytes.
    pub spans: Vec<(Range<usize>, Style)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Style {
    Bold,
    Italic,
    Struck,
    Code,
    Block(String),
    Quote,
    Link(String),
}

impl<T: Into<String>> From<T> for Styled {
    fn from(text: T) -> Self {
        Self { text: text.into(), spans: Vec::new() }
    }
}

impl Styled {
    pub fn new(text: impl Into<String>, style: Style) -> Self {
        let text = text.into();
        Self { spans: vec![(0..text.len(), style)], text }
    }

    /// Telegram refuses a message that links to anything but a public web address.
    pub fn link(text: impl Into<String>, url: &str) -> Self {
        if is_web_address(url) { Self::new(text, Style::Link(url.to_owned())) } else { Self::from(text) }
    }

    pub fn then(mut self, other: impl Into<Self>) -> Self {
        let (other, shift) = (other.into(), self.text.len());
        self.spans.extend(other.spans.into_iter().map(|(span, style)| (span.start + shift..span.end + shift, style)));
        self.text.push_str(&other.text);
        self
    }

    pub fn line(self, other: impl Into<Self>) -> Self {
        self.separated("\n", other.into())
    }

    pub fn paragraph(self, other: impl Into<Self>) -> Self {
        self.separated("\n\n", other.into())
    }

    fn separated(self, gap: &str, other: Self) -> Self {
        if self.text.is_empty() || other.text.is_empty() { self.then(other) } else { self.then(gap).then(other) }
    }

    pub fn from_markdown(markdown: &str) -> Self {
        let mut writer = Writer::default();
        for (event, span) in
            Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).into_offset_iter()
        {
            writer.take(event, &markdown[span.clone()], &markdown[..span.start]);
        }
        let end = writer.out.text.trim_end().len();
        writer.out.slice(0..end)
    }

    /// Parts that each fit one message. Only white space at a cut is lost.
    pub fn split(&self) -> Vec<Self> {
        let mut starts: Vec<_> = self.spans.iter().map(|(span, _)| span.start).collect();
        starts.sort_unstable();
        let (mut parts, mut start) = (Vec::new(), 0);
        while !self.text[start..].trim().is_empty() {
            let rest = &self.text[start..];
            let mut units = 0;
            let too_long = rest.char_indices().find(|(_, letter)| {
                units += letter.len_utf16();
                units > MESSAGE_UNITS
            });
            let too_styled = starts.get(starts.partition_point(|at| *at <= start) + MESSAGE_SPANS).map(|at| at - start);
            let end = too_long.map(|(at, _)| at).into_iter().chain(too_styled).min().map_or(rest.len(), |limit| {
                let cut = |gap: &str| rest[..limit].rfind(gap).filter(|at| *at > limit / 2).map(|at| at + gap.len());
                cut("\n\n").or_else(|| cut("\n")).or_else(|| cut(" ")).unwrap_or(limit)
            });
            parts.extend(Some(self.slice(start..start + end)).filter(|part| !part.text.trim().is_empty()));
            start += end;
        }
        parts
    }

    fn slice(&self, within: Range<usize>) -> Self {
        let clip = |(span, style): &(Range<usize>, Style)| {
            let (start, end) = (span.start.max(within.start), span.end.min(within.end));
            (start < end).then(|| (start - within.start..end - within.start, style.clone()))
        };
        Self { text: self.text[within.clone()].to_owned(), spans: self.spans.iter().filter_map(clip).collect() }
    }
}

pub(super) fn is_web_address(url: &str) -> bool {
    url::Url::parse(url)
        .is_ok_and(|url| url.scheme().starts_with("http") && url.host_str().is_some_and(|host| host.contains('.')))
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
        if !matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. }) {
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
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => (Some(Style::Block(language.into_string())), ""),
            Tag::CodeBlock(CodeBlockKind::Indented) => (Some(Style::Block(String::new())), ""),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } if is_web_address(&dest_url) => {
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
                let number =
                    self.lists.last_mut().and_then(Option::as_mut).map(|next| std::mem::replace(next, *next + 1));
                let marker = number.map_or("•".to_owned(), |number| format!("{number}."));
                self.push(&format!("{}{marker} ", "  ".repeat(self.lists.len().saturating_sub(1))));
                self.at_item_start = true;
                (None, "")
            }
            _ => (None, ""),
        };
        self.out.text.push_str(kept_marker);
        self.open.push((self.out.text.len(), style, kept_marker.to_owned()));
    }

    fn break_lines(&mut self, wanted: usize) {
        let present = self.out.text.len() - self.out.text.trim_end_matches('\n').len();
        if !self.out.text.is_empty() && !self.at_item_start {
            self.out.text.push_str(&"\n".repeat(wanted.saturating_sub(present)));
        }
    }

    fn push(&mut self, text: &str) {
        self.out.text.push_str(text);
        self.at_item_start = false;
    }

    fn push_styled(&mut self, text: &str, style: Style) {
        self.out.spans.push((self.out.text.len()..self.out.text.len() + text.len(), style));
        self.push(text);
    }
}
