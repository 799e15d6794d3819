//! A block's text with its markup set aside, mapped back to the source.

use crate::site::text::edits::Edits;
use crate::site::text::markdown::Leaf;
use crate::site::text::spans::{self, Span};
use crate::site::text::{escapes, shield};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use regex::Regex;
use std::collections::HashMap;

/// Stands for code, a tag, or the edge of a link.
pub(super) const ELEMENT: char = '\u{1}';
/// Stands for a character that is already escaped.
pub(super) const ESCAPED: char = '\u{2}';

/// Every position that its methods take is in [`Prose::seen`].
pub struct Prose<'a> {
    source: &'a str,
    seen: String,
    /// The source of each byte of `seen`.
    sources: Vec<Span>,
    /// The emphasis markers that took effect.
    markers: HashMap<usize, Marker>,
    parent: TagEnd,
    /// The bytes at the end that give a heading its id, and are meant to.
    pub custom_id_length: usize,
    pub(super) changes: Vec<(Span, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    Opening,
    Closing,
}

impl<'a> Prose<'a> {
    pub fn read(source: &'a str, leaf: &Leaf) -> Self {
        let mut prose = Self {
            source,
            seen: String::new(),
            sources: Vec::new(),
            markers: HashMap::new(),
            parent: leaf.parent,
            custom_id_length: 0,
            changes: Vec::new(),
        };
        // Nothing inside an image or a bare address is prose.
        let mut ends_of_hidden = Vec::new();
        let mut read_to = 0;
        for (event, span) in &leaf.events {
            match event {
                Event::Start(
                    Tag::Image { .. }
                    | Tag::Link {
                        link_type: LinkType::Autolink | LinkType::Email,
                        ..
                    },
                ) => {
                    ends_of_hidden.push(span.end);
                }
                Event::End(TagEnd::Image | TagEnd::Link)
                    if ends_of_hidden.last() == Some(&span.end) =>
                {
                    ends_of_hidden.pop();
                    prose.push(ELEMENT, span.clone());
                }
                _ if ends_of_hidden.is_empty() => prose.push_event(event, span.clone(), read_to),
                _ => {}
            }
            read_to = if matches!(event, Event::Start(_)) {
                span.start
            } else {
                span.end
            };
        }
        prose
    }

    pub fn seen(&self) -> &str {
        &self.seen
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.parent, TagEnd::Heading(_))
    }

    pub fn is_table_cell(&self) -> bool {
        self.parent == TagEnd::TableCell
    }

    pub fn is_marker(&self, at: usize) -> bool {
        self.markers.contains_key(&at)
    }

    /// A shielding word may turn back into a tag, and in HTML a backslash shows.
    pub fn may_use_backslashes(&self) -> bool {
        !shield::pattern().is_match(&self.seen)
    }

    /// Writes the first group of each match, or else the whole match, as entities.
    pub fn escape(&mut self, pattern: &Regex) {
        let mut hazards = Vec::new();
        for found in pattern.captures_iter(&self.seen) {
            hazards.push(
                spans::first_group(&found)
                    .unwrap_or(found.get_match())
                    .range(),
            );
        }
        for span in hazards {
            self.escape_span(span);
        }
    }

    /// Puts the first group of each match in an element of its own, for what is recognised after entities are decoded.
    pub fn isolate(&mut self, pattern: &Regex) {
        self.rewrite(pattern, |part| format!("<span>{part}</span>"));
    }

    /// Puts a word joiner before the first group of each match, for what even an element does not hide.
    pub fn break_up(&mut self, pattern: &Regex) {
        self.rewrite(pattern, |part| format!("{}{part}", escapes::WORD_JOINER));
    }

    fn rewrite(&mut self, pattern: &Regex, rewritten: impl Fn(&str) -> String) {
        for found in pattern.captures_iter(&self.seen) {
            if let Some(part) = spans::first_group(&found) {
                self.changes.push((part.range(), rewritten(part.as_str())));
            }
        }
    }

    /// `at` is an ASCII character.
    pub fn escape_with_backslash(&mut self, at: usize) {
        self.changes
            .push((at..at + 1, format!("\\{}", &self.seen[at..at + 1])));
    }

    pub fn apply(self, edits: &mut Edits) {
        for (span, with) in &self.changes {
            edits.replace(self.source_span(span), with);
        }
    }

    pub(super) fn escape_span(&mut self, span: Span) {
        self.changes
            .push((span.clone(), escapes::entities(&self.seen[span])));
    }

    pub(super) fn marker(&self, at: usize) -> Option<Marker> {
        self.markers.get(&at).copied()
    }

    pub(super) fn written(&self, span: &Span) -> &'a str {
        &self.source[self.source_span(span)]
    }

    fn source_span(&self, span: &Span) -> Span {
        self.sources[span.start].start..self.sources[span.end - 1].end
    }

    /// `read_to` is where the event before it ended.
    fn push_event(&mut self, event: &Event, span: Span, read_to: usize) {
        match event {
            Event::Start(Tag::Emphasis) => {
                self.push_marker(span.start..span.start + 1, Marker::Opening)
            }
            Event::Start(Tag::Strong) => {
                self.push_marker(span.start..span.start + 2, Marker::Opening)
            }
            Event::End(TagEnd::Emphasis) => {
                self.push_marker(span.end - 1..span.end, Marker::Closing)
            }
            Event::End(TagEnd::Strong) => self.push_marker(span.end - 2..span.end, Marker::Closing),
            Event::Text(text) if **text == self.source[span.clone()] => {
                self.push_text(span, read_to)
            }
            Event::Text(_) => self.push(ESCAPED, span),
            Event::SoftBreak | Event::HardBreak => self.push('\n', span),
            _ => self.push(ELEMENT, span),
        }
    }

    fn push_marker(&mut self, span: Span, marker: Marker) {
        for (offset, letter) in self
            .source
            .get(span.clone())
            .unwrap_or_default()
            .char_indices()
        {
            let at = span.start + offset;
            self.markers.insert(self.seen.len(), marker);
            self.push(letter, at..at + letter.len_utf8());
        }
    }

    fn push_text(&mut self, span: Span, read_to: usize) {
        let follows_a_backslash = span.start > read_to && self.source[..span.start].ends_with('\\');
        for (offset, letter) in self.source[span.clone()].char_indices() {
            let at = span.start + offset;
            let end = at + letter.len_utf8();
            if offset > 0 || !follows_a_backslash {
                self.push(letter, at..end);
            } else if letter == '{' {
                // Templates are expanded whatever Markdown makes of the backslash.
                self.push(letter, at - 1..end);
            } else {
                self.push(ESCAPED, at - 1..end);
            }
        }
    }

    fn push(&mut self, letter: char, source: Span) {
        self.seen.push(letter);
        self.sources.resize(self.seen.len(), source);
    }
}
