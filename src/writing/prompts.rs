//! The prompts, filled in. Instructions and context go in the system message, and the owner's text never does.

mod parts;
pub(super) mod translating;

use self::parts::{fill, glossary, guidance, user_turn};
use super::archive::{self, Archive, RelatedPost};
use crate::model::{Prompt, Role, Turn};
use crate::site::change::filing_choices::TablesBySection;
use crate::site::config::{Config, Section, TECH_SECTION};
use crate::site::content::article::Article;
use crate::site::content::convention::expectations::Expectations;
use crate::site::content::photos::Image;
use crate::site::generators::schema::Bounds;
use crate::site::text::language::Language;
use jiff::civil::Date;

const TECH_STYLE: &str = "This is a technical article. Keep the order of events, the exact commands and errors, the cause and the fix.";
/// Set aside from the budget for a chat answer or a few changes, which run to some paragraphs.
const ANSWER_TOKENS: usize = 1000;
/// Set aside for a new article: about three times an ordinary one.
const ARTICLE_TOKENS: usize = 4000;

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
