//! HTML tags, with the position of each part.
//!
//! A browser's tokenizer will not do: in Markdown a stray `<` is text, and must not swallow what follows it.

use super::edits::Edits;
use super::spans::{self, Span};
use regex::regex;

#[derive(Debug, Clone)]
pub struct HtmlTag<'t> {
    pub span: Span,
    pub source: &'t str,
    /// As it is written.
    pub name: &'t str,
    pub is_closing: bool,
    pub is_self_closing: bool,
    /// Everything between the name and the end.
    attribute_text: &'t str,
    attributes_start: usize,
}

#[derive(Debug, Clone)]
pub struct Attribute<'t> {
    pub name: &'t str,
    /// Without its quotes, and with its entities.
    pub value: Option<&'t str>,
    pub value_span: Span,
    pub is_quoted: bool,
}

/// In order. Comments are not tags.
pub fn tags(text: &str) -> Vec<HtmlTag<'_>> {
    let pattern =
        regex!(r#"<(/?)([A-Za-z][A-Za-z0-9.-]*)((?:[\s/](?:[^<>"']|"[^"]*"|'[^']*')*)?)>"#);
    let mut tags = Vec::new();
    for found in pattern.captures_iter(text) {
        let span = found.get_match().range();
        let (source, [slash, name, rest]) = found.extract();
        tags.push(HtmlTag {
            source,
            name,
            is_closing: !slash.is_empty(),
            is_self_closing: rest.ends_with('/'),
            attribute_text: rest.strip_suffix('/').unwrap_or(rest),
            attributes_start: span.end - ">".len() - rest.len(),
            span,
        });
    }
    tags
}

/// Comments, and whole elements with one of these names.
pub fn opaque_parts(text: &str, names: &[&str]) -> Vec<Span> {
    let mut parts = spans::matches(regex!(r"(?s)<!--.*?-->"), text);
    let tags = tags(text);
    for name in names {
        let mut opened_at = None;
        for tag in tags.iter().filter(|tag| tag.is(name)) {
            if !tag.is_closing {
                opened_at.get_or_insert(tag.span.start);
            } else if let Some(start) = opened_at.take() {
                parts.push(start..tag.span.end);
            }
        }
    }
    parts
}

/// With a space for each tag and comment.
pub fn without_tags(text: &str) -> String {
    let mut edits = Edits::default();
    let tags = tags(text).into_iter().map(|tag| tag.span);
    for span in tags.chain(opaque_parts(text, &[])) {
        edits.replace(span, " ");
    }
    edits.apply(text)
}

impl<'t> HtmlTag<'t> {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn attributes(&self) -> Vec<Attribute<'t>> {
        let pattern = regex!(r#"([^\s"'/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+)))?"#);
        let mut attributes = Vec::new();
        for found in pattern.captures_iter(self.attribute_text) {
            let quoted = found.get(2).or(found.get(3));
            let value = quoted.or(found.get(4));
            let end = found.get_match().end();
            let value_span = value.map_or(end..end, |value| value.range());
            attributes.push(Attribute {
                name: found.get(1).map_or("", |name| name.as_str()),
                value: value.map(|value| value.as_str()),
                value_span: spans::shifted(value_span, self.attributes_start),
                is_quoted: quoted.is_some(),
            });
        }
        attributes
    }

    /// Whether every parser reads it alike: only white space between its attributes, and none around a `=`.
    pub fn is_unambiguous(&self) -> bool {
        let mut rest = self.attribute_text;
        for attribute in self.attributes() {
            let mut length = attribute.name.len();
            if let Some(value) = attribute.value {
                length +=
                    "=".len() + value.len() + if attribute.is_quoted { "\"\"".len() } else { 0 };
            }
            let at_name = rest.trim_start();
            let end = self.attribute_text.len() - at_name.len() + length;
            let real_end =
                attribute.value_span.end - self.attributes_start + usize::from(attribute.is_quoted);
            if at_name.len() == rest.len() || end != real_end {
                return false;
            }
            rest = &at_name[length..];
        }
        rest.trim().is_empty() && !self.attribute_text.contains(['<', '>'])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_bracket_hides_no_tag() {
        let found: Vec<_> = tags("a < b <i x=\"1>2\">Vec<T</i> <br/>")
            .iter()
            .map(|tag| tag.source)
            .collect();
        assert_eq!(found, ["<i x=\"1>2\">", "</i>", "<br/>"]);
    }

    #[test]
    fn a_value_is_found_where_it_is_written() {
        let text = "see <img alt='src=\"a\"' SRC = \"b.png\" width=3 hidden>";
        let attributes = tags(text)[0].attributes();
        let read: Vec<_> = attributes
            .iter()
            .map(|found| (found.name, &text[found.value_span.clone()]))
            .collect();
        assert_eq!(
            read,
            [
                ("alt", "src=\"a\""),
                ("SRC", "b.png"),
                ("width", "3"),
                ("hidden", "")
            ]
        );
    }

    #[test]
    fn only_a_tidy_tag_is_unambiguous() {
        let cases = [
            ("<a href=\"x\"  open\n>", true),
            ("<br />", true),
            ("<a href = \"x\">", false),
            ("<a/href=\"x\">", false),
            ("<a id=\"1\"href=\"x\">", false),
            ("<a \"x\">", false),
            ("<a href=>", false),
            ("<a title=\"<b>\">", false),
        ];
        for (source, expected) in cases {
            assert_eq!(tags(source)[0].is_unambiguous(), expected, "{source}");
        }
    }
}
