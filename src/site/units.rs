//! The parts of a body that are translated, and putting their translations back.

use super::language::Language;
use super::links::{self, Form};
use super::markdown::{self, Edits, Span};
use super::stand_in;
use super::text::one_line;
use pulldown_cmark::{Event, Tag};
use regex::regex;
use std::collections::{BTreeMap, HashMap};

/// A larger list or table is translated item by item, so that no block outgrows a reply.
const WHOLE_BLOCK_BYTES: usize = 4000;

/// Translations into one language, by the text that was sent.
pub type Translations = HashMap<String, String>;
pub type TranslationsByLanguage = BTreeMap<Language, Translations>;

pub struct Unit {
    span: Span,
    /// The source, with reference links written out so that the unit stands alone.
    pub text: String,
}

/// Whole top-level blocks, except that code blocks are left out, however deeply they are nested.
pub fn units(body: &str) -> Vec<Unit> {
    let mut spans = Vec::new();
    for block in markdown::blocks(body) {
        let source = &body[block.clone()];
        let has_code = markdown::events(source)
            .any(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
        let is_raw = regex!(r"(?i)^\s*<(pre|script|style|textarea|!--)").is_match(source);
        if has_code || source.len() > WHOLE_BLOCK_BYTES && !source.starts_with('<') {
            let within = |leaf: Span| block.start + leaf.start..block.start + leaf.end;
            spans.extend(
                markdown::leaves(source)
                    .iter()
                    .map(|leaf| within(leaf.span(source))),
            );
        } else if !is_raw {
            spans.push(block);
        }
    }
    let references: Vec<_> = links::find(body)
        .into_iter()
        .filter(|link| link.form == Form::Reference)
        .collect();
    let unit = |span: Span| {
        let source = &body[span.clone()];
        let span = span.end - source.trim_start().len()..span.start + source.trim_end().len();
        let mut edits = Edits::default();
        let first = references.partition_point(|link| link.span.start < span.start);
        for link in references[first..]
            .iter()
            .take_while(|link| link.span.end <= span.end)
        {
            edits.replace(
                link.text.end + 1 - span.start..link.span.end - span.start,
                format!("(<{}>)", link.target),
            );
        }
        Unit {
            text: edits.apply(&body[span.clone()]),
            span,
        }
    };
    spans
        .into_iter()
        .filter(|span| has_words(&body[span.clone()]))
        .map(unit)
        .collect()
}

pub fn has_words(markdown: &str) -> bool {
    markdown::prose(&stand_in::pattern().replace_all(markdown, "0"))
        .chars()
        .any(char::is_alphabetic)
}

/// `None` if any unit lacks a translation.
pub fn translate(body: &str, memory: &Translations) -> Option<String> {
    let mut edits = Edits::default();
    for unit in units(body) {
        let translation = memory.get(&unit.text)?;
        if *translation != unit.text {
            edits.replace(unit.span, translation);
        }
    }
    Some(edits.apply(body))
}

/// A title or description. One without words, such as a version number, is its own translation.
pub fn translate_line(line: &str, memory: &Translations) -> Option<String> {
    if has_words(line) {
        memory.get(line).map(|translated| one_line(translated))
    } else {
        Some(line.to_owned())
    }
}
