//! The translator's prompt: the blog's voice in that language, and what was wrong with an earlier reply.

use super::parts::{fill, glossary, guidance, user_turn};
use crate::model::{Prompt, Role, estimate_tokens};
use crate::site::config::Config;
use crate::site::content::voice::Voice;
use crate::site::text::language::Language;
use crate::writing::check::Flaw;
use crate::writing::remarks::Refusal;

/// Set aside for a translation, which may take more tokens than its source.
const TRANSLATION_PERCENT: usize = 150;
/// Where more blocks than this were refused, they share a cause.
const COMPLAINTS_SHOWN: usize = 5;

/// What the translator reads beside a piece, and does not translate.
pub(in crate::writing) struct Surroundings<'a> {
    pub title: &'a str,
    pub preceding: &'a str,
    pub voice: Option<&'a Voice>,
    /// Parts of the article with their translations.
    pub settled: Vec<(&'a str, &'a str)>,
    /// Of this piece's blocks, when it is asked for again.
    pub refusals: Vec<&'a Refusal>,
}

pub(in crate::writing) fn translator_prompt(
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
        include_str!("translator.md"),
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
