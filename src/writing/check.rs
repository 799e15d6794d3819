//! Whether a block's translation can be published in its place.

use super::language_check::is_in_target_language;
use crate::model::estimate_tokens;
use crate::site::text::language::Language;
use crate::site::text::{links, live, markdown};
use pulldown_cmark::{Event, Tag};
use regex::regex;

/// In tokens. A text this short may rightly shrink to a word, or grow by this much.
const SHORT_TEXT: usize = 40;
/// No language is this much terser than another, so the model has summarised.
const GREATEST_SHRINKING: usize = 4;
/// No language is this much wordier than another, so the model has added text of its own.
const GREATEST_GROWTH: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Flaw {
    Missing,
    Shape,
    Code,
    Links,
    Syntax,
    Length,
    Untranslated,
}

pub fn verify(source: &str, translation: &str, from: &Language, to: &Language) -> Result<(), Flaw> {
    if translation.is_empty() {
        return Err(Flaw::Missing);
    }
    if shape(source) != shape(translation) {
        return Err(Flaw::Shape);
    }
    if code_spans(source) != code_spans(translation) {
        return Err(Flaw::Code);
    }
    if link_targets(source) != link_targets(translation) {
        return Err(Flaw::Links);
    }
    if !keeps_syntax(source, translation) {
        return Err(Flaw::Syntax);
    }
    if !has_plausible_length(source, translation) {
        return Err(Flaw::Length);
    }
    if !is_in_target_language(source, translation, from, to) {
        return Err(Flaw::Untranslated);
    }
    Ok(())
}

/// The blocks, items, rows and cells. Emphasis is the translator's to move.
fn shape(text: &str) -> Vec<String> {
    let mut shape = Vec::new();
    for (event, span) in markdown::events(text) {
        if markdown::is_inline(&event) {
            continue;
        }
        match event {
            // The parser pads a short row, so its cells are counted in the source.
            Event::Start(Tag::TableRow) => {
                let bars = text[span].matches('|').count();
                shape.push(format!("row of {bars}"));
            }
            // `<이름>` is text where `<name>` is a tag.
            Event::Start(Tag::HtmlBlock) => shape.push(format!("{:?}", Tag::Paragraph)),
            Event::Start(tag) => shape.push(format!("{tag:?}")),
            Event::Rule => shape.push("rule".into()),
            _ => {}
        }
    }
    shape
}

/// Sorted, since word order differs between languages.
fn code_spans(text: &str) -> Vec<String> {
    let mut spans = Vec::new();
    for (event, _) in markdown::events(text) {
        if let Event::Code(code) = event {
            spans.push(code.into_string());
        }
    }
    spans.sort();
    spans
}

/// Sorted, since word order differs between languages.
fn link_targets(text: &str) -> Vec<String> {
    let mut targets = Vec::new();
    for link in links::find(text) {
        let prefix = if link.is_image { "!" } else { "" };
        targets.push(format!("{prefix}{}", link.target));
    }
    targets.sort();
    targets
}

/// Bare addresses, tags, containers, ids, footnotes, masked words and whatever the site's generator runs.
fn keeps_syntax(source: &str, translation: &str) -> bool {
    let syntax = regex!(
        r"(?m-u)https?://[\w./?#%&=:~+@-]*[\w/]|</?[A-Za-z][\w-]*|^:{3,}(?: *[a-z-]+)?|\{#[\w-]+\}|\[[\^!]\w+\]|MASKED-[A-Z0-9-]*[A-Z0-9]"
    );
    if source.matches("://").count() != translation.matches("://").count() {
        return false;
    }
    for found in syntax.find_iter(source) {
        let kept = translation.matches(found.as_str()).count();
        if kept < source.matches(found.as_str()).count() {
            return false;
        }
    }
    live::outline(source) == live::outline(translation)
}

fn has_plausible_length(source: &str, translation: &str) -> bool {
    let before = estimate_tokens(source);
    let after = estimate_tokens(translation);
    let is_too_short = before >= SHORT_TEXT && after * GREATEST_SHRINKING <= before;
    let is_too_long = after >= before * GREATEST_GROWTH + SHORT_TEXT;
    !is_too_short && !is_too_long
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translation_keeps_everything_but_the_words() {
        let cases = [
            ("**배포**가 멈췄다", "The deploy *hung*", None),
            ("`a` 다음 `b`", "`b` after `a`", None),
            ("배포가 멈췄다", "", Some(Flaw::Missing)),
            ("## 원인", "### Cause", Some(Flaw::Shape)),
            ("- 하나\n- 둘", "- one, two", Some(Flaw::Shape)),
            (
                "|가|나|\n|-|-|\n|1|2|",
                "|a|b|\n|-|-|\n|1|",
                Some(Flaw::Shape),
            ),
            ("`ls` 실행", "Run `dir`", Some(Flaw::Code)),
            ("[글](/a)", "[post](/en/a)", Some(Flaw::Links)),
            ("![그림](a.png)", "[figure](a.png)", Some(Flaw::Links)),
            ("원인 {#cause}", "Cause", Some(Flaw::Syntax)),
            ("MASKED-1 서버", "The server", Some(Flaw::Syntax)),
            ("여기", "See https://example.com", Some(Flaw::Syntax)),
            ("예", &"yes ".repeat(50), Some(Flaw::Length)),
            ("배포가 멈췄다", "배포가 멈췄다", Some(Flaw::Untranslated)),
        ];
        let korean = Language::parse("ko").unwrap();
        let english = Language::parse("en").unwrap();
        for (source, translation, expected) in cases {
            let flaw = verify(source, translation, &korean, &english).err();
            assert_eq!(flaw, expected, "{source} → {translation}");
        }
    }

    #[test]
    fn only_a_short_text_may_change_much_in_length() {
        let of_tokens = |tokens: usize| "a".repeat(tokens * 7 / 2);
        let cases = [
            (39, 1, true),
            (40, 10, false),
            (40, 11, true),
            (10, 99, true),
            (10, 100, false),
        ];
        for (before, after, expected) in cases {
            let is_plausible = has_plausible_length(&of_tokens(before), &of_tokens(after));
            assert_eq!(is_plausible, expected, "{before} → {after}");
        }
    }
}
