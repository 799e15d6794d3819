//! Text with its formatting kept beside it, so that no character of the text can be taken for markup.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Telegram's limit, counted in UTF-16 units, which is safe however it counts.
const MESSAGE_UNITS: usize = 4096;
/// Telegram drops formatting past about a hundred entities.
const MESSAGE_SPANS: usize = 95;
/// Where a long text is cut, the best place first.
const GAPS: [&str; 3] = ["\n\n", "\n", " "];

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
        Self {
            text: text.into(),
            spans: Vec::new(),
        }
    }
}

impl Styled {
    pub fn new(text: impl Into<String>, style: Style) -> Self {
        let text = text.into();
        Self {
            spans: vec![(0..text.len(), style)],
            text,
        }
    }

    /// Telegram refuses a message that links to anything but a public web address.
    pub fn link(text: impl Into<String>, url: &str) -> Self {
        if is_web_address(url) {
            Self::new(text, Style::Link(url.to_owned()))
        } else {
            Self::from(text)
        }
    }

    pub fn then(mut self, other: impl Into<Self>) -> Self {
        let other = other.into();
        let shift = self.text.len();
        for (span, style) in other.spans {
            self.spans
                .push((span.start + shift..span.end + shift, style));
        }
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
        if self.text.is_empty() || other.text.is_empty() {
            self.then(other)
        } else {
            self.then(gap).then(other)
        }
    }

    /// Parts that each fit one message. Only white space at a cut is lost.
    pub fn split(&self) -> Vec<Self> {
        let mut span_starts: Vec<_> = self.spans.iter().map(|(span, _)| span.start).collect();
        span_starts.sort_unstable();
        let mut parts = Vec::new();
        let mut start = 0;
        while !self.text[start..].trim().is_empty() {
            let end = self.end_of_part(start, &span_starts);
            let part = self.slice(start..end);
            if !part.text.trim().is_empty() {
                parts.push(part);
            }
            start = end;
        }
        parts
    }

    fn end_of_part(&self, start: usize, span_starts: &[usize]) -> usize {
        let rest = &self.text[start..];
        let length_limit = first_byte_past_limit(rest);
        let spans_begun = span_starts.partition_point(|at| *at <= start);
        let span_limit = span_starts
            .get(spans_begun + MESSAGE_SPANS)
            .map(|at| at - start);
        match [length_limit, span_limit].into_iter().flatten().min() {
            Some(limit) => start + best_cut(&rest[..limit]),
            None => self.text.len(),
        }
    }

    pub(super) fn slice(&self, within: Range<usize>) -> Self {
        let mut spans = Vec::new();
        for (span, style) in &self.spans {
            let start = span.start.max(within.start);
            let end = span.end.min(within.end);
            if start < end {
                spans.push((start - within.start..end - within.start, style.clone()));
            }
        }
        Self {
            text: self.text[within].to_owned(),
            spans,
        }
    }
}

/// `None` if the whole text fits one message.
fn first_byte_past_limit(text: &str) -> Option<usize> {
    let mut units = 0;
    for (at, letter) in text.char_indices() {
        units += letter.len_utf16();
        if units > MESSAGE_UNITS {
            return Some(at);
        }
    }
    None
}

/// A gap in the first half is passed over, since it would leave a needlessly short message.
fn best_cut(text: &str) -> usize {
    for gap in GAPS {
        if let Some(at) = text.rfind(gap)
            && at > text.len() / 2
        {
            return at + gap.len();
        }
    }
    text.len()
}

pub(super) fn is_web_address(url: &str) -> bool {
    let Ok(url) = url::Url::parse(url) else {
        return false;
    };
    url.scheme().starts_with("http") && url.host_str().is_some_and(|host| host.contains('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_takes_the_best_gap_in_the_second_half() {
        let cases = [
            ("aaaaaaaa\n\nb\nc d", "aaaaaaaa\n\n"),
            ("aaaaaaaa\nb c", "aaaaaaaa\n"),
            ("a\n\nbbbbbbbb c", "a\n\nbbbbbbbb "),
            ("a bbbbbbbb", "a bbbbbbbb"),
        ];
        for (text, expected) in cases {
            assert_eq!(&text[..best_cut(text)], expected);
        }
    }
}
