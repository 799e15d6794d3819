//! A block's text with its markup set aside, mapped back to the source.

use crate::site::markdown::{Leaf, Span};
use crate::site::safe::entity;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use std::collections::HashMap;

/// Stands for code, a tag, or the edge of a link.
pub const ELEMENT: char = '\u{1}';
/// Stands for a character that is already escaped.
pub const ESCAPED: char = '\u{2}';

/// One block's text as a generator's own rules see it, and the changes to make to it.
pub struct Prose {
    pub seen: String,
    /// The source of each byte of `seen`.
    pub sources: Vec<Span>,
    /// Where `seen` has an emphasis marker that took effect, and whether it closes.
    pub markers: HashMap<usize, bool>,
    pub parent: TagEnd,
    pub changes: Vec<(Span, String)>,
}

impl Prose {
    pub fn read(source: &str, leaf: &Leaf) -> Self {
        let mut prose = Self {
            seen: String::new(),
            sources: Vec::new(),
            markers: HashMap::new(),
            parent: leaf.parent,
            changes: Vec::new(),
        };
        let (mut hidden, mut read_to) = (Vec::new(), 0);
        for (event, span) in &leaf.events {
            let marker = match event {
                Event::Start(Tag::Emphasis) => span.start..span.start + 1,
                Event::Start(Tag::Strong) => span.start..span.start + 2,
                Event::End(TagEnd::Emphasis) => span.end - 1..span.end,
                Event::End(TagEnd::Strong) => span.end - 2..span.end,
                _ => 0..0,
            };
            match event {
                Event::Start(
                    Tag::Image { .. }
                    | Tag::Link {
                        link_type: LinkType::Autolink | LinkType::Email,
                        ..
                    },
                ) => {
                    hidden.push(span.end);
                }
                Event::End(TagEnd::Image | TagEnd::Link) if hidden.last() == Some(&span.end) => {
                    hidden.pop();
                    prose.push(ELEMENT, span.clone());
                }
                _ if !hidden.is_empty() => {}
                _ if !marker.is_empty() => {
                    for (offset, letter) in source
                        .get(marker.clone())
                        .unwrap_or_default()
                        .char_indices()
                    {
                        prose
                            .markers
                            .insert(prose.seen.len(), matches!(event, Event::End(_)));
                        prose.push(
                            letter,
                            marker.start + offset..marker.start + offset + letter.len_utf8(),
                        );
                    }
                }
                Event::Text(text) if **text == source[span.clone()] => {
                    let after_backslash =
                        span.start > read_to && source[..span.start].ends_with('\\');
                    for (offset, letter) in text.char_indices() {
                        let (at, is_escaped) =
                            (span.start + offset, offset == 0 && after_backslash);
                        // Templates are expanded whatever Markdown makes of the backslash.
                        let shown = if is_escaped && letter != '{' {
                            ESCAPED
                        } else {
                            letter
                        };
                        prose.push(shown, at - usize::from(is_escaped)..at + letter.len_utf8());
                    }
                }
                Event::Text(_) => prose.push(ESCAPED, span.clone()),
                Event::SoftBreak | Event::HardBreak => prose.push('\n', span.clone()),
                _ => prose.push(ELEMENT, span.clone()),
            }
            read_to = if matches!(event, Event::Start(_)) {
                span.start
            } else {
                span.end
            };
        }
        prose
    }

    fn push(&mut self, letter: char, source: Span) {
        self.seen.push(letter);
        self.sources.resize(self.seen.len(), source);
    }

    /// Writes the first group of each match, or else the whole match, as entities.
    pub fn escape(&mut self, pattern: &regex::Regex) {
        let spans = pattern
            .captures_iter(&self.seen)
            .filter_map(|found| found.iter().skip(1).flatten().next().or(found.get(0)));
        let spans: Vec<_> = spans.map(|found| found.range()).collect();
        for span in spans {
            self.escape_span(span);
        }
    }

    pub fn escape_span(&mut self, span: Span) {
        self.changes
            .push((span.clone(), self.seen[span].chars().map(entity).collect()));
    }
}
