//! The prompts, filled in. Instructions and context go in the system message, and the owner's text never does.

use crate::model::{Prompt, Role, Turn, estimate_tokens};
use crate::site::config::{Config, Section, TECH_SECTION, Term};
use crate::site::content::convention::expectations::Expectations;
use crate::site::content::photos::Image;
use crate::site::generators::schema::Bounds;
use crate::site::text::language::Language;
use regex::regex;

const TECH_STYLE: &str = "This is a technical article. Keep the order of events, the exact commands and errors, the cause and the fix.";
/// Set aside from the budget for a chat answer or a few changes, which run to some paragraphs.
const ANSWER_TOKENS: usize = 1000;
/// Set aside for a new article: about three times an ordinary one.
const ARTICLE_TOKENS: usize = 4000;
/// Set aside for a translation, which may take more tokens than its source.
const TRANSLATION_PERCENT: usize = 150;

/// What the blog asks of a new article.
pub struct Brief<'a> {
    pub config: &'a Config,
    pub section: &'a Section,
    pub language: &'a Language,
    pub title: Option<&'a str>,
    /// The headings of the section's index.
    pub headings: &'a [String],
    /// `None` until the section has been read once.
    pub expectations: Option<&'a Expectations>,
}

/// The source text around a piece, which the translator reads but does not translate.
pub(super) struct Surroundings<'a> {
    pub title: &'a str,
    pub preceding: &'a str,
}

pub fn chat_prompt(turns: Vec<Turn>) -> Prompt {
    Prompt {
        role: Role::Chat,
        system: include_str!("prompts/chat.md").into(),
        turns: alternating(turns),
        expected_tokens: ANSWER_TOKENS,
    }
}

pub fn writer_prompt(brief: &Brief, conversation: &[Turn], images: Vec<Image>) -> Prompt {
    let glossary = glossary(brief.config, brief.language, None);
    let lengths = brief
        .expectations
        .map(|own| own.lengths)
        .unwrap_or_default();
    let guidance = guidance(&[
        ("The title's length", &length_rule(lengths.title)),
        (
            "The description's length",
            &length_rule(lengths.description),
        ),
        ("Style", &brief.config.style),
        ("Style of this section", section_style(brief.section)),
        ("Spell these terms so", &glossary),
        (
            "The title is already chosen",
            brief.title.unwrap_or_default(),
        ),
    ]);
    let system = fill(
        include_str!("prompts/writer.md"),
        &[
            ("language", &brief.language.described()),
            ("heading", &heading_field(brief.headings)),
            ("categories", &categories_field(brief.expectations)),
            ("guidance", &guidance),
        ],
    );
    Prompt {
        role: Role::Writer,
        system,
        turns: vec![user_turn(transcript(conversation), images)],
        expected_tokens: ARTICLE_TOKENS,
    }
}

pub(super) fn reviser_prompt(
    config: &Config,
    article: &str,
    request: &str,
    images: Vec<Image>,
) -> Prompt {
    let guidance = guidance(&[("Style", &config.style)]);
    let text = format!("The article:\n\n{article}\n\nThe owner's request:\n\n{request}");
    Prompt {
        role: Role::Writer,
        system: fill(
            include_str!("prompts/reviser.md"),
            &[("guidance", &guidance)],
        ),
        turns: vec![user_turn(text, images)],
        expected_tokens: ANSWER_TOKENS,
    }
}

pub(super) fn fitter_prompt(role: Role, line: &str, bounds: Bounds) -> Prompt {
    Prompt {
        role,
        system: fill(
            include_str!("prompts/fitter.md"),
            &[("length", &length_rule(bounds))],
        ),
        turns: vec![user_turn(line.to_owned(), Vec::new())],
        expected_tokens: ANSWER_TOKENS,
    }
}

pub(super) fn translator_prompt(
    config: &Config,
    from: &Language,
    to: &Language,
    surroundings: Surroundings,
    piece: String,
) -> Prompt {
    let guidance = guidance(&[
        ("Style", &config.style),
        ("Glossary", &glossary(config, to, Some(&piece))),
        ("The article's title, for context only", surroundings.title),
        (
            "The text just before this part, for context only",
            surroundings.preceding,
        ),
    ]);
    let system = fill(
        include_str!("prompts/translator.md"),
        &[
            ("source", &from.described()),
            ("target", &to.described()),
            ("guidance", &guidance),
        ],
    );
    Prompt {
        role: Role::Translator,
        system,
        expected_tokens: estimate_tokens(&piece) * TRANSLATION_PERCENT / 100,
        turns: vec![user_turn(piece, Vec::new())],
    }
}

fn user_turn(text: String, images: Vec<Image>) -> Turn {
    Turn {
        is_model: false,
        text,
        images,
    }
}

/// Joins the turns that one speaker took in a row, since some servers insist that the speakers alternate.
fn alternating(turns: Vec<Turn>) -> Vec<Turn> {
    let mut joined: Vec<Turn> = Vec::new();
    for turn in turns {
        if let Some(last) = joined.last_mut()
            && last.is_model == turn.is_model
        {
            last.text.push_str("\n\n");
            last.text.push_str(&turn.text);
            last.images.extend(turn.images);
        } else {
            joined.push(turn);
        }
    }
    joined
}

fn transcript(conversation: &[Turn]) -> String {
    let mut speeches = Vec::new();
    for turn in conversation {
        let speaker = if turn.is_model { "Assistant" } else { "Owner" };
        speeches.push(format!("{speaker}:\n{}", turn.text));
    }
    speeches.join("\n\n")
}

/// The writer is asked for an index heading only where there is a choice.
fn heading_field(headings: &[String]) -> String {
    if headings.len() <= 1 {
        return String::new();
    }
    let choices = headings.join(" | ");
    format!("\nheading: the one of these that fits best: {choices}")
}

fn categories_field(expectations: Option<&Expectations>) -> String {
    match expectations.map(|own| own.categories.join(" | ")) {
        None => "\ncategories: [one broad subject]".into(),
        Some(choices) if choices.is_empty() => String::new(),
        Some(choices) => {
            format!("\ncategories: [one or two of these, or none if none fits: {choices}]")
        }
    }
}

/// Empty where any length will do.
fn length_rule(bounds: Bounds) -> String {
    match (bounds.least, bounds.most) {
        (0 | 1, None) => String::new(),
        (0 | 1, Some(most)) => format!("at most {most} characters"),
        (least, None) => format!("at least {least} characters"),
        (least, Some(most)) => format!("{least} to {most} characters"),
    }
}

fn section_style(section: &Section) -> &str {
    if section.name == TECH_SECTION && section.style.is_empty() {
        return TECH_STYLE;
    }
    &section.style
}

/// The terms that have a spelling in `language`, and that `text` uses if it is given.
fn glossary(config: &Config, language: &Language, text: Option<&str>) -> String {
    let text = text.map(str::to_lowercase);
    let mut entries = Vec::new();
    for (term, spellings) in &config.glossary {
        if let Some(text) = &text
            && !text.contains(&term.to_lowercase())
        {
            continue;
        }
        if let Some(spelling) = spelling_in(language, spellings) {
            entries.push(format!("{term} → {spelling}"));
        }
    }
    entries.join("\n")
}

fn spelling_in<'a>(language: &Language, spellings: &'a Term) -> Option<&'a String> {
    match spellings {
        Term::Everywhere(spelling) => Some(spelling),
        Term::ByLanguage(by_tag) => by_tag
            .get(language.tag())
            .or(by_tag.get(language.primary())),
    }
}

/// Each part that has any text, under its name.
fn guidance(parts: &[(&str, &str)]) -> String {
    let mut guidance = String::new();
    for (name, text) in parts {
        let text = text.trim();
        if !text.is_empty() {
            guidance.push_str(&format!("\n{name}:\n{text}\n"));
        }
    }
    guidance
}

/// In one pass, so that a value's own braces stay text.
fn fill(template: &str, fields: &[(&str, &str)]) -> String {
    let value_of = |placeholder: &regex::Captures| {
        for (name, value) in fields {
            if *name == &placeholder[1] {
                return (*value).to_owned();
            }
        }
        placeholder[0].to_owned()
    };
    regex!(r"\{([a-z]+)\}")
        .replace_all(template, value_of)
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_templates_own_known_placeholders_are_filled() {
        let cases = [("{a} {b}", "{b} two"), ("{c} {#id}", "{c} {#id}")];
        for (template, expected) in cases {
            assert_eq!(fill(template, &[("a", "{b}"), ("b", "two")]), expected);
        }
    }
}
