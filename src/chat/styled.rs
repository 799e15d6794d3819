//! Text with its formatting kept beside it, so that no character of the text can be taken for markup.

mod from_markdown;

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
        let (other, shift) = (other.into(), self.text.len());
        self.spans.extend(
            other
                .spans
                .into_iter()
                .map(|(span, style)| (span.start + shift..span.end + shift, style)),
        );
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
            let too_styled = starts
                .get(starts.partition_point(|at| *at <= start) + MESSAGE_SPANS)
                .map(|at| at - start);
            let end = too_long
                .map(|(at, _)| at)
                .into_iter()
                .chain(too_styled)
                .min()
                .map_or(rest.len(), |limit| {
                    let cut = |gap: &str| {
                        rest[..limit]
                            .rfind(gap)
                            .filter(|at| *at > limit / 2)
                            .map(|at| at + gap.len())
                    };
                    cut("\n\n")
                        .or_else(|| cut("\n"))
                        .or_else(|| cut(" "))
                        .unwrap_or(limit)
                });
            parts.extend(
                Some(self.slice(start..start + end)).filter(|part| !part.text.trim().is_empty()),
            );
            start += end;
        }
        parts
    }

    fn slice(&self, within: Range<usize>) -> Self {
        let clip = |(span, style): &(Range<usize>, Style)| {
            let (start, end) = (span.start.max(within.start), span.end.min(within.end));
            (start < end).then(|| (start - within.start..end - within.start, style.clone()))
        };
        Self {
            text: self.text[within.clone()].to_owned(),
            spans: self.spans.iter().filter_map(clip).collect(),
        }
    }
}

pub(super) fn is_web_address(url: &str) -> bool {
    url::Url::parse(url).is_ok_and(|url| {
        url.scheme().starts_with("http") && url.host_str().is_some_and(|host| host.contains('.'))
    })
}
