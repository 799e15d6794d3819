//! The prompts, filled in. Instructions and context go in the system message, and the owner's text never does.

use crate::model::{Prompt, Role, Turn, estimate_tokens};
use crate::site::config::{Config, Section, TECH_SECTION, Term};
use crate::site::language::Language;
use crate::site::photos::Image;
use regex::regex;

const TECH_STYLE: &str = "This is a technical article. Keep the order of events, the exact commands and errors, the cause and the fix.";
const ANSWER_TOKENS: usize = 1000;
const ARTICLE_TOKENS: usize = 4000;

/// What the blog asks of a new article.
pub struct Brief<'a> {
    pub config: &'a Config,
    pub section: &'a Section,
    pub language: &'a Language,
    pub title: Option<&'a str>,
    /// The headings of the section's index.
    pub headings: &'a [String],
}

pub fn chat_prompt(turns: Vec<Turn>) -> Prompt {
    // Some servers insist that the speakers take turns.
    let mut alternating: Vec<Turn> = Vec::new();
    for turn in turns {
        match alternating
            .last_mut()
            .filter(|last| last.is_model == turn.is_model)
        {
            Some(last) => {
                last.text.extend(["\n\n", &turn.text]);
                last.images.extend(turn.images);
            }
            None => alternating.push(turn),
        }
    }
    Prompt {
        role: Role::Chat,
        system: include_str!("prompts/chat.md").into(),
        turns: alternating,
        expected_tokens: ANSWER_TOKENS,
    }
}

pub fn writer_prompt(brief: &Brief, conversation: &[Turn], images: Vec<Image>) -> Prompt {
    let heading = match brief.headings {
        [] | [_] => String::new(),
        headings => format!(
            "\nheading: the one of these that fits best: {}",
            headings.join(" | ")
        ),
    };
    let is_plain_tech = brief.section.name == TECH_SECTION && brief.section.style.is_empty();
    let guidance = guidance([
        ("Style", brief.config.style.clone()),
        (
            "Style of this section",
            if is_plain_tech {
                TECH_STYLE.into()
            } else {
                brief.section.style.clone()
            },
        ),
        (
            "Spell these terms so",
            glossary(brief.config, brief.language, None),
        ),
        (
            "The title is already chosen",
            brief.title.unwrap_or_default().to_owned(),
        ),
    ]);
    let system = fill(
        include_str!("prompts/writer.md"),
        &[
            ("language", &brief.language.described()),
            ("heading", &heading),
            ("guidance", &guidance),
        ],
    );
    let said = |turn: &Turn| {
        format!(
            "{}:\n{}",
            if turn.is_model { "Assistant" } else { "Owner" },
            turn.text
        )
    };
    let text = conversation
        .iter()
        .map(said)
        .collect::<Vec<_>>()
        .join("\n\n");
    Prompt {
        role: Role::Writer,
        system,
        turns: vec![Turn {
            is_model: false,
            text,
            images,
        }],
        expected_tokens: ARTICLE_TOKENS,
    }
}

pub(super) fn reviser_prompt(
    config: &Config,
    article: &str,
    request: &str,
    images: Vec<Image>,
) -> Prompt {
    let system = fill(
        include_str!("prompts/reviser.md"),
        &[("guidance", &guidance([("Style", config.style.clone())]))],
    );
    let text = format!("The article:\n\n{article}\n\nThe owner's request:\n\n{request}");
    Prompt {
        role: Role::Writer,
        system,
        expected_tokens: ANSWER_TOKENS,
        turns: vec![Turn {
            is_model: false,
            text,
            images,
        }],
    }
}

/// `preceding` is the source text just before this piece.
pub(super) fn translator_prompt(
    config: &Config,
    languages: (&Language, &Language),
    title: &str,
    preceding: &str,
    piece: String,
) -> Prompt {
    let guidance = guidance([
        ("Style", config.style.clone()),
        ("Glossary", glossary(config, languages.1, Some(&piece))),
        ("The article's title, for context only", title.to_owned()),
        (
            "The text just before this part, for context only",
            preceding.to_owned(),
        ),
    ]);
    let fields = [
        ("source", &*languages.0.described()),
        ("target", &*languages.1.described()),
        ("guidance", &*guidance),
    ];
    let system = fill(include_str!("prompts/translator.md"), &fields);
    Prompt {
        role: Role::Translator,
        system,
        expected_tokens: estimate_tokens(&piece) * 3 / 2,
        turns: vec![Turn {
            text: piece,
            ..Turn::default()
        }],
    }
}

/// The terms that have a spelling in `language`, and that `text` uses if it is given.
fn glossary(config: &Config, language: &Language, text: Option<&str>) -> String {
    let text = text.map(str::to_lowercase);
    let used = config.glossary.iter().filter(|(term, _)| {
        text.as_ref()
            .is_none_or(|text| text.contains(&term.to_lowercase()))
    });
    let entry = |(term, spellings): (&String, &Term)| match spellings {
        Term::Everywhere(spelling) => Some(format!("{term} → {spelling}")),
        Term::ByLanguage(by_tag) => by_tag
            .get(language.tag())
            .or(by_tag.get(language.primary()))
            .map(|spelling| format!("{term} → {spelling}")),
    };
    used.filter_map(entry).collect::<Vec<_>>().join("\n")
}

fn guidance<const N: usize>(parts: [(&str, String); N]) -> String {
    parts
        .iter()
        .filter(|(_, text)| !text.trim().is_empty())
        .map(|(name, text)| format!("\n{name}:\n{}\n", text.trim()))
        .collect()
}

/// In one pass, so that a value's own braces stay text.
fn fill(template: &str, fields: &[(&str, &str)]) -> String {
    let value = |found: &regex::Captures| {
        fields
            .iter()
            .find(|(name, _)| *name == &found[1])
            .map_or(&found[0], |(_, value)| value)
            .to_owned()
    };
    regex!(r"\{([a-z]+)\}")
        .replace_all(template, value)
        .into_owned()
}
