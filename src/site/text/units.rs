//! The parts of a body that are translated, and putting their translations back.

use super::edits::Edits;
use super::language::Language;
use super::links::{self, Form, Link};
use super::spans::{self, Span};
use super::{markdown, plain, shield};
use pulldown_cmark::Tag;
use regex::regex;
use std::collections::{BTreeMap, HashMap};

/// A larger list or table is translated item by item, so that no block outgrows a reply.
const WHOLE_BLOCK_BYTES: usize = 4000;

/// Into one language, by the text that was sent.
pub type Translations = HashMap<String, String>;
pub type TranslationsByLanguage = BTreeMap<Language, Translations>;

pub struct Unit {
    span: Span,
    /// The source, with reference links written out so that the unit stands alone.
    pub text: String,
}

/// Whole top-level blocks, except that code blocks are left out, however deeply they are nested.
pub fn units(body: &str) -> Vec<Unit> {
    let mut references = links::find(body);
    references.retain(|link| link.form == Form::Reference);
    let mut units = Vec::new();
    for block in markdown::blocks(body) {
        for part in parts_of(&body[block.clone()]) {
            let span = spans::shifted(part, block.start);
            if has_words(&body[span.clone()]) {
                units.push(unit_at(body, span, &references));
            }
        }
    }
    units
}

pub fn has_words(text: &str) -> bool {
    let without_shields = shield::pattern().replace_all(text, "0");
    markdown::prose(&without_shields)
        .chars()
        .any(char::is_alphabetic)
}

/// `None` if any unit lacks a translation.
pub fn translate(body: &str, translations: &Translations) -> Option<String> {
    let mut edits = Edits::default();
    for unit in units(body) {
        let translation = translations.get(&unit.text)?;
        if *translation != unit.text {
            edits.replace(unit.span, translation);
        }
    }
    Some(edits.apply(body))
}

/// A title or description. One without words, such as a version number, is its own translation.
pub fn translate_line(line: &str, translations: &Translations) -> Option<String> {
    if !has_words(line) {
        return Some(line.to_owned());
    }
    Some(plain::one_line(translations.get(line)?))
}

fn parts_of(block: &str) -> Vec<Span> {
    let has_code = !markdown::elements(block, |tag| matches!(tag, Tag::CodeBlock(_))).is_empty();
    let is_too_large = block.len() > WHOLE_BLOCK_BYTES && !block.starts_with('<');
    if has_code || is_too_large {
        return markdown::leaves(block)
            .iter()
            .map(|leaf| leaf.span(block))
            .collect();
    }
    if regex!(r"(?i)^\s*<(pre|script|style|textarea|!--)").is_match(block) {
        return Vec::new();
    }
    let whole = 0..block.len();
    vec![whole]
}

fn unit_at(body: &str, span: Span, references: &[Link]) -> Unit {
    let source = &body[span.clone()];
    let span = span.end - source.trim_start().len()..span.start + source.trim_end().len();
    let first = references.partition_point(|link| link.span.start < span.start);
    let mut edits = Edits::default();
    for link in references[first..]
        .iter()
        .take_while(|link| link.span.end <= span.end)
    {
        let label = link.text.end + "]".len() - span.start..link.span.end - span.start;
        edits.replace(label, format!("(<{}>)", link.target));
    }
    Unit {
        text: edits.apply(&body[span.clone()]),
        span,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_go_to_the_translator() {
        let cases: [(&str, &[&str]); 4] = [
            ("# A\n\n```\nb\n```\n\n1.5\n", &["# A"]),
            ("- a\n  ```\n  b\n  ```\n- c\n", &["a", "c"]),
            (
                "<script>a</script>\n\n<p>b</p>\n\n<hr class=\"c\">\n",
                &["<p>b</p>"],
            ),
            ("[a][x]\n\n[x]: /y\n", &["[a](</y>)"]),
        ];
        for (body, expected) in cases {
            let texts: Vec<_> = units(body).into_iter().map(|unit| unit.text).collect();
            assert_eq!(texts, expected);
        }
    }
}
