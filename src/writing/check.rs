//! Whether a block's translation can be published in its place.

mod code;
mod figures;
mod flaw;
mod length;
mod number_words;
mod repair;

use super::language_check::{is_in_target_language, is_untouched};
use crate::site::text::language::Language;
use crate::site::text::{formulas, links, live, markdown};
use aho_corasick::AhoCorasick;
pub use flaw::Flaw;
use pulldown_cmark::{Event, Tag};
use regex::regex;
use std::collections::BTreeSet;

/// The translation as it is to be published, with what code can mend mended.
pub fn verify(source: &str, reply: &str, from: &Language, to: &Language) -> Result<String, Flaw> {
    if reply.is_empty() {
        return Err(Flaw::Missing);
    }
    let translation = repair::mended(source, reply, to);
    // `2027. 3. 14.` is a date in Korean, and a list to a parser.
    let opens_with_a_date = |text: &str| regex!(r"\A\d{4}\. \d").is_match(text);
    let has_its_shape = shape(source) == shape(&translation)
        || opens_with_a_date(source)
        || opens_with_a_date(&translation);
    if !has_its_shape || container_lines(source) != container_lines(&translation) {
        return Err(Flaw::Shape);
    }
    if let Some(code) = code::lost(source, &translation) {
        return Err(Flaw::Code(code));
    }
    if link_targets(source) != link_targets(&translation) {
        return Err(Flaw::Links);
    }
    if formulas_in(source) != formulas_in(&translation) {
        return Err(Flaw::Formula);
    }
    if !keeps_syntax(source, &translation) {
        return Err(Flaw::Syntax);
    }
    if !is_in_target_language(source, &translation, from, to) {
        return Err(Flaw::Untranslated);
    }
    if let Some(change) =
        figures::changed(source, &translation, from, to).filter(|change| change.is_certain)
    {
        return Err(Flaw::Figure(change.written));
    }
    match length::compare(source, &translation, from, to, &length::POSSIBLE) {
        Some(flaw) => Err(flaw),
        None => Ok(translation),
    }
}

/// What is seldom right, but can be. It is asked for once more, and if it stays the owner is told.
pub fn doubt(source: &str, translation: &str, from: &Language, to: &Language) -> Option<Flaw> {
    if is_untouched(source, translation, from, to) {
        return Some(Flaw::Untranslated);
    }
    if let Some(change) = figures::changed(source, translation, from, to) {
        return Some(Flaw::Figure(change.written));
    }
    if code::has_invented_names(source, translation, from, to) {
        return Some(Flaw::TooLong);
    }
    length::compare(source, translation, from, to, &length::USUAL)
}

/// A container's marks, and the marker of a callout, work only at the start of a line. Only its opening has a title.
fn container_lines(text: &str) -> Vec<String> {
    let line = regex!(r"(?m)^[ >]*(:{3,}|\[!\w+\])(?: *([a-z-]+))?(.*)");
    let mut lines = Vec::new();
    for found in line.captures_iter(text) {
        let holds_its_end = found[3].contains(":::");
        let keyword = found.get(2).filter(|_| found[1].starts_with(':'));
        lines.push(format!(
            "{} {} {holds_its_end}",
            &found[1],
            keyword.map_or("", |own| own.as_str())
        ));
    }
    lines
}

fn formulas_in(text: &str) -> BTreeSet<&str> {
    formulas::token()
        .find_iter(text)
        .map(|token| token.as_str())
        .collect()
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

/// In any order and number, since word order differs between languages.
fn link_targets(text: &str) -> BTreeSet<String> {
    let mut targets = BTreeSet::new();
    for link in links::find(text) {
        let prefix = if link.is_image { "!" } else { "" };
        targets.insert(format!("{prefix}{}", link.target));
    }
    targets
}

/// Bare addresses, tags, ids, footnotes, masked words and whatever the site's generator runs.
fn keeps_syntax(source: &str, translation: &str) -> bool {
    let syntax = regex!(
        r"(?m-u)https?://[\w./?#%&=:~+@-]*[\w/]|</?[A-Za-z][\w-]*|\{#[\w-]+\}|\[[\^!]\w+\]|MASKED-[A-Z0-9-]*[A-Z0-9]"
    );
    // Inside code the same text is no tag, and may have been merged away.
    let (own, translated) = (
        markdown::without_code(source),
        markdown::without_code(translation),
    );
    if translated.matches("://").count() > source.matches("://").count() {
        return false;
    }
    let pieces: Vec<_> = syntax
        .find_iter(&own)
        .map(|found| found.as_str())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let Ok(finder) = AhoCorasick::new(&pieces) else {
        return false;
    };
    let count_in = |text: &str| {
        let mut counts = vec![0_usize; pieces.len()];
        for found in finder.find_overlapping_iter(text) {
            counts[found.pattern()] += 1;
        }
        counts
    };
    if count_in(translation)
        .iter()
        .zip(count_in(&own))
        .any(|(kept, had)| *kept < had)
    {
        return false;
    }
    live::outline(source) == live::outline(translation)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(source: &str, reply: &str) -> Result<String, Flaw> {
        let [korean, english] = ["ko", "en"].map(|tag| Language::parse(tag).unwrap());
        verify(source, reply, &korean, &english)
    }

    #[test]
    fn a_translators_liberties_pass() {
        let cases = [
            ("**배포**가 멈췄다", "The deploy *hung*"),
            ("`a` 다음 `b`", "`b` after `a`"),
            ("grep 으로 찾는다", "Find it with `grep`"),
            ("`git` 의 `log` 를 본다", "See `git log`, and `git` again"),
            ("[글](/a)을 보라", "See [the post](/a), [here](/a)"),
        ];
        for (source, reply) in cases {
            assert_eq!(verdict(source, reply).as_deref(), Ok(reply));
        }
    }

    #[test]
    fn what_code_can_mend_is_mended() {
        let cases = [
            (
                "멈췄다. 고쳤다.",
                "It hung.\n\nI fixed it.",
                "It hung. I fixed it.",
            ),
            (
                "## 원인 {#cause}",
                "### Cause {#reason}",
                "## Cause {#cause}",
            ),
            ("## 원인", "Cause", "## Cause"),
            ("`ls -l` 실행", "Run `dir`", "Run `ls -l`"),
        ];
        for (source, reply, expected) in cases {
            assert_eq!(verdict(source, reply).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn what_changes_the_meaning_or_the_page_is_refused() {
        let cases = [
            ("배포가 멈췄다", "", Flaw::Missing),
            ("- 하나\n- 둘", "- one, two", Flaw::Shape),
            ("|가|나|\n|-|-|\n|1|2|", "|a|b|\n|-|-|\n|1|", Flaw::Shape),
            ("::: tip\n쉰다\n:::", "::: tip Rest :::", Flaw::Shape),
            ("`ls -l` 실행", "Run it", Flaw::Code("ls -l".into())),
            ("[글](/a)", "[post](/en/a)", Flaw::Links),
            ("![그림](a.png)", "[figure](a.png)", Flaw::Links),
            ("넓이는 §0123abcd§", "The area is x", Flaw::Formula),
            ("MASKED-1 서버", "The server", Flaw::Syntax),
            ("여기", "See https://example.com", Flaw::Syntax),
            ("예", &"yes ".repeat(50), Flaw::TooLong),
            ("배포가 멈췄다", "배포가 멈췄다", Flaw::Untranslated),
        ];
        for (source, reply, expected) in cases {
            assert_eq!(verdict(source, reply), Err(expected), "{source} → {reply}");
        }
    }
}
