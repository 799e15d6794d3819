//! Whether a block's translation can be published in its place.

use crate::model::estimate_tokens;
use crate::site::language::{Language, letters_in};
use crate::site::{links, live, markdown};
use pulldown_cmark::{Event, Tag};
use regex::regex;
use unicode_script::Script;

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
    let (before, after) = (estimate_tokens(source), estimate_tokens(translation));
    let checks = [
        (Flaw::Missing, !translation.is_empty()),
        (Flaw::Shape, shape(source) == shape(translation)),
        (Flaw::Code, code(source) == code(translation)),
        (Flaw::Links, targets(source) == targets(translation)),
        (
            Flaw::Syntax,
            keeps_syntax(source, translation)
                && live::outline(source) == live::outline(translation),
        ),
        (
            Flaw::Length,
            (before < 40 || after * 4 > before) && after < before * 6 + 40,
        ),
        (
            Flaw::Untranslated,
            may_stay(source, from) && source == translation
                || is_translated(
                    &markdown::prose(source),
                    &markdown::prose(translation),
                    from,
                    to,
                ),
        ),
    ];
    checks
        .into_iter()
        .find(|(_, passes)| !passes)
        .map_or(Ok(()), |(flaw, _)| Err(flaw))
}

/// A block that may rightly stay as it is, being a name or a log line, is still worth asking for once more.
pub fn is_untouched(source: &str, translation: &str, from: &Language, to: &Language) -> bool {
    let own_script = |script: &Script| {
        ![Script::Latin, Script::Han].contains(script) && !to.scripts().contains(script)
    };
    let own_scripts: Vec<_> = from.scripts().into_iter().filter(own_script).collect();
    source == translation
        && (may_stay(source, from) || letters_in(&markdown::prose(source), &own_scripts) > 0)
}

/// A quoted message or a line from a log reads like English prose, and is often kept in the original.
fn may_stay(source: &str, from: &Language) -> bool {
    from.scripts() == [Script::Latin]
        && regex!(r"\A(>|\S+: |\[\w+\] |[0-9]{2,4}[-:/])").is_match(source)
}

/// The blocks, items, rows and cells. Emphasis is the translator's to move.
fn shape(text: &str) -> Vec<String> {
    let mut shape = Vec::new();
    for (event, span) in markdown::events(text).filter(|(event, _)| !markdown::is_inline(event)) {
        match event {
            // The parser pads a short row, so its cells are counted in the source.
            Event::Start(Tag::TableRow) => {
                shape.push(format!("row of {}", text[span].matches('|').count()))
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

fn code(text: &str) -> Vec<String> {
    sorted(markdown::events(text).filter_map(|(event, _)| {
        if let Event::Code(code) = event {
            Some(code.into_string())
        } else {
            None
        }
    }))
}

fn targets(text: &str) -> Vec<String> {
    sorted(
        links::find(text)
            .into_iter()
            .map(|link| format!("{}{}", if link.is_image { "!" } else { "" }, link.target)),
    )
}

/// Bare addresses, tags, containers, ids, footnotes and stand-ins.
fn keeps_syntax(source: &str, translation: &str) -> bool {
    let syntax = regex!(
        r"(?m-u)https?://[\w./?#%&=:~+@-]*[\w/]|</?[A-Za-z][\w-]*|^:{3,}(?: *[a-z-]+)?|\{#[\w-]+\}|\[[\^!]\w+\]|MASKED-[A-Z0-9-]*[A-Z0-9]"
    );
    let addresses = |text: &str| text.matches("://").count();
    addresses(source) == addresses(translation)
        && syntax.find_iter(source).all(|found| {
            translation.matches(found.as_str()).count() >= source.matches(found.as_str()).count()
        })
}

fn is_translated(source: &str, translation: &str, from: &Language, to: &Language) -> bool {
    let wanted = to.scripts();
    let foreign: Vec<_> = from
        .scripts()
        .into_iter()
        .filter(|script| !wanted.contains(script))
        .collect();
    let gained = letters_in(translation, &wanted) > letters_in(source, &wanted);
    // Names, commands and logs rightly stay in Latin letters, so only running prose has to change.
    let words = source.split_whitespace().count();
    let plain_words = source
        .split_whitespace()
        .filter(|word| regex!(r"^\p{Ll}{2,}[,.]?$").is_match(word))
        .count();
    let is_prose = plain_words >= 4 && plain_words * 2 > words;
    match foreign[..] {
        _ if wanted.is_empty() || from.primary() == to.primary() => true,
        [] => source != translation || !is_prose && letters_in(source, &[Script::Han]) < 20,
        [Script::Latin] => gained || !is_prose,
        _ => {
            let (before, after) = (
                letters_in(source, &foreign),
                letters_in(translation, &foreign),
            );
            // A few letters may be a name, or a word that the text is about.
            before < 4 || after * 2 <= before && (gained || before < 12 || wanted == [Script::Han])
        }
    }
}

fn sorted(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}
