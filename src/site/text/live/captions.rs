//! The words for a reader in the attributes of a shortcode, an include or a component.

use crate::site::text::edits::Edits;
use crate::site::text::plain;
use crate::site::text::spans::Span;
use crate::site::text::units::{self, Translations};
use regex::regex;

pub fn texts(piece: &str) -> Vec<String> {
    spans(piece)
        .into_iter()
        .map(|span| piece[span].to_owned())
        .collect()
}

/// One that lacks a translation stays as it is.
pub fn translated(piece: &str, translations: &Translations) -> String {
    let mut edits = Edits::default();
    for span in spans(piece) {
        if let Some(translation) = translations.get(&piece[span.clone()]) {
            edits.replace(span, inside_quotes(translation));
        }
    }
    edits.apply(piece)
}

/// In the opening tag alone, and only where the value is plain text.
fn spans(piece: &str) -> Vec<Span> {
    let Some(opening) = regex!(r#"\A(?:\{\{[<%]|\{%|<[A-Za-z])(?:[^">%]|"[^"]*")*"#).find(piece)
    else {
        return Vec::new();
    };
    let attribute = regex!(
        r#"(?i)\s(?:caption|title|subtitle|alt|label|summary|description|text|aria-label)="([^"{}<>\\\n]+)"|"[^"]*""#
    );
    let values = attribute
        .captures_iter(opening.as_str())
        .filter_map(|found| found.get(1));
    values
        .filter(|value| units::has_words(value.as_str()))
        .map(|value| value.range())
        .collect()
}

/// Nothing that could end the value, or open a tag of its own.
fn inside_quotes(translation: &str) -> String {
    plain::one_line(translation)
        .replace('"', "'")
        .replace(['{', '}', '<', '>', '\\'], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_words_in_known_attributes_are_translated() {
        let translations = Translations::from([("바다".to_owned(), "the \"sea\" >}}".to_owned())]);
        let cases = [
            (
                r#"{{< figure src="바다" caption="바다" >}}"#,
                r#"{{< figure src="바다" caption="the 'sea' " >}}"#,
            ),
            (
                r#"<Card :title="바다" title="바다" />"#,
                r#"<Card :title="바다" title="the 'sea' " />"#,
            ),
            (
                r#"<script>a = { title="바다" }</script>"#,
                r#"<script>a = { title="바다" }</script>"#,
            ),
        ];
        for (piece, expected) in cases {
            assert_eq!(translated(piece, &translations), expected);
        }
    }
}
