//! The prompts, filled in. Instructions and context go in the system message, and the owner's text never does.

use super::archive::{self, Archive, RelatedPost};
use super::check::Flaw;
use super::remarks::Refusal;
use crate::model::{Prompt, Role, Turn, estimate_tokens};
use crate::site::change::filing_choices::TablesBySection;
use crate::site::config::{Config, Section, TECH_SECTION, Term};
use crate::site::content::article::Article;
use crate::site::content::convention::expectations::Expectations;
use crate::site::content::photos::Image;
use crate::site::content::voice::Voice;
use crate::site::generators::schema::Bounds;
use crate::site::text::language::Language;
use jiff::civil::Date;
use regex::regex;

const TECH_STYLE: &str = "This is a technical article. Keep the order of events, the exact commands and errors, the cause and the fix.";
/// Set aside from the budget for a chat answer or a few changes, which run to some paragraphs.
const ANSWER_TOKENS: usize = 1000;
/// Set aside for a new article: about three times an ordinary one.
const ARTICLE_TOKENS: usize = 4000;
/// Set aside for a translation, which may take more tokens than its source.
const TRANSLATION_PERCENT: usize = 150;
/// Where more blocks than this were refused, they share a cause.
const COMPLAINTS_SHOWN: usize = 5;

/// What the blog asks of a new article.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub config: &'a Config,
    pub section: &'a Section,
    pub language: &'a Language,
    pub title: Option<&'a str>,
    /// The headings of the section's index.
    pub headings: &'a [String],
    /// `None` until the section has been read once.
    pub expectations: Option<&'a Expectations>,
    pub archive: &'a Archive,
    pub today: Date,
}

/// What the chat model knows besides the conversation.
pub struct ChatBrief<'a> {
    /// Each command's name, and what it does.
    pub commands: &'a [(String, String)],
    pub related: &'a [RelatedPost],
    pub today: Date,
}

pub struct RevisionTask<'a> {
    /// Under all the front matter that can be changed.
    pub article: &'a Article,
    pub request: &'a str,
    pub images: Vec<Image>,
    pub tables: &'a TablesBySection,
    pub is_the_source: bool,
    pub today: Date,
}

/// What the translator reads beside a piece, and does not translate.
pub(super) struct Surroundings<'a> {
    pub title: &'a str,
    pub preceding: &'a str,
    pub voice: Option<&'a Voice>,
    /// Parts of the article with their translations.
    pub settled: Vec<(&'a str, &'a str)>,
    /// Of this piece's blocks, when it is asked for again.
    pub refusals: Vec<&'a Refusal>,
}

pub fn chat_prompt(brief: &ChatBrief, turns: Vec<Turn>) -> Prompt {
    let mut commands = Vec::new();
    for (name, purpose) in brief.commands {
        commands.push(format!("- /{name}: {purpose}"));
    }
    let guidance = guidance(&[(
        "The posts on their blog that are closest to their last message. Mention one only if it bears on what they say",
        &archive::shown_posts(brief.related),
    )]);
    let fields = [
        ("today", &*brief.today.to_string()),
        ("commands", &commands.join("\n")),
        ("guidance", &guidance),
    ];
    Prompt {
        role: Role::Chat,
        system: fill(include_str!("prompts/chat.md"), &fields),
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
        (
            "Tags that the blog uses. Take those that fit before you make a new one",
            &brief.archive.shown_tags(),
        ),
        (
            "Recent posts of this section, abridged. Write in their voice and register, and follow the shape that they share as far as the conversation fills it. Take no fact from them",
            &brief.archive.shown_excerpts(),
        ),
        (
            "Earlier posts that may be related. Where the owner refers to one, or the article follows on from it, link to it with the address given here. Take no fact from them",
            &archive::shown_posts(&brief.archive.related),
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
            ("today", &brief.today.strftime("%A, %Y-%m-%d").to_string()),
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

/// What a revision may change besides the words.
pub(super) fn filing_rules(task: &RevisionTask) -> String {
    if !task.is_the_source {
        return "This is one translation. Its slug, date, section and category follow the original, so to a request for those, answer that they must reply to the post's or draft's own message.".into();
    }
    let mut sections = Vec::new();
    for (section, headings) in task.tables {
        sections.push(format!("  - {section}: {}", headings.join(" | ")));
    }
    fill(
        include_str!("prompts/filing.md"),
        &[
            ("today", &task.today.strftime("%A, %Y-%m-%d").to_string()),
            ("sections", &sections.join("\n")),
        ],
    )
}

pub(super) fn reviser_prompt(
    config: &Config,
    filing: &str,
    article: &str,
    request: &str,
    images: Vec<Image>,
) -> Prompt {
    let guidance = guidance(&[("Front matter", filing), ("Style", &config.style)]);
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
    let voice = surroundings.voice.cloned().unwrap_or_default();
    let examples = voice
        .examples
        .iter()
        .map(|(source, own)| (source.as_str(), own.as_str()));
    let guidance = guidance(&[
        (
            "Register",
            voice.register.as_deref().unwrap_or(usual_register(to)),
        ),
        ("Style", &config.language(to).style),
        (
            "How this blog has been translated before, as material for its terms and tone",
            &side_by_side(examples),
        ),
        (
            "Already translated in this article; keep to its terms",
            &side_by_side(surroundings.settled.into_iter()),
        ),
        (
            "Your earlier reply was refused. Mend what is named here",
            &complaints(&surroundings.refusals),
        ),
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

/// Pieces are translated apart, so each is told the same.
fn usual_register(language: &Language) -> &'static str {
    match language.primary() {
        "ja" => "です・ます",
        "ko" => "합니다체",
        "de" => "du",
        "fr" => "vous",
        _ => "",
    }
}

fn side_by_side<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    pairs
        .map(|(source, translation)| format!("{source} → {translation}\n"))
        .collect()
}

fn complaints(refusals: &[&Refusal]) -> String {
    let mut complaints = String::new();
    for Refusal { reply, flaw, .. } in refusals.iter().take(COMPLAINTS_SHOWN) {
        let why = match flaw {
            Flaw::Missing => "A block, or the marker after it, was missing.".into(),
            Flaw::Shape => {
                "Its headings, items, rows, cells or lines of colons differ from the source's."
                    .into()
            }
            Flaw::Code(code) => format!("The code `{code}` must be copied unchanged."),
            Flaw::Links => {
                "Its link and image targets differ from the source's. Copy them unchanged.".into()
            }
            Flaw::Formula => "Each token between § signs must be copied unchanged.".into(),
            Flaw::Syntax => {
                "An address, tag, footnote mark or stand-in was changed, lost or moved.".into()
            }
            Flaw::Figure(figure) => format!("The number {figure} must keep its value."),
            Flaw::Repeated => "It was given for two different blocks.".into(),
            Flaw::TooShort => "Part of the source is missing. Translate every sentence.".into(),
            Flaw::TooLong => "It says more than the source.".into(),
            Flaw::Untranslated => {
                "It is not in the target language. Only a name, a command or a quoted log may stay."
                    .into()
            }
        };
        let complaint = format!("<refused>{reply}</refused> {why}\n");
        if !complaints.contains(&complaint) {
            complaints.push_str(&complaint);
        }
    }
    complaints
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
