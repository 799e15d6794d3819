//! BCP 47 languages, and telling which one a text is in.

use icu_locale::{LanguageIdentifier, LocaleExpander};
use serde::{Deserialize, Serialize};
use std::fmt;
use unicode_script::{Script, UnicodeScript};

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Language(String);

impl Language {
    pub fn parse(tag: &str) -> Option<Self> {
        let language = Self(
            tag.trim()
                .replace('_', "-")
                .parse::<LanguageIdentifier>()
                .ok()?
                .to_string(),
        );
        language.iso().is_some().then_some(language)
    }

    pub fn tag(&self) -> &str {
        &self.0
    }

    pub fn primary(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    /// Such as `Japanese (ja)`.
    pub fn described(&self) -> String {
        format!(
            "{} ({})",
            self.iso().map_or(self.primary(), |iso| iso.to_name()),
            self.0
        )
    }

    /// Empty when unknown.
    pub fn scripts(&self) -> Vec<Script> {
        let likely = self
            .0
            .parse()
            .ok()
            .and_then(|id| LocaleExpander::new_common().get_likely_script(&id));
        match likely.as_ref().map(|script| script.as_str()) {
            Some("Kore") => vec![Script::Hangul],
            Some("Jpan") => vec![Script::Hiragana, Script::Katakana, Script::Han],
            Some("Hans" | "Hant") => vec![Script::Han],
            name => name.and_then(Script::from_short_name).into_iter().collect(),
        }
    }

    /// The one of `languages` that `prose` is written in. Doubt goes to the earliest.
    pub fn of<'a>(prose: &str, languages: &'a [Self]) -> &'a Self {
        // Technical prose in any language is full of Latin names, so a Latin letter counts for little.
        let weight = |language: &Self| {
            let scripts = language.scripts();
            letters_in(prose, &scripts) * if scripts == [Script::Latin] { 1 } else { 8 }
        };
        let weights: Vec<_> = languages.iter().map(weight).collect();
        let most = weights.iter().max();
        let tied: Vec<_> = languages
            .iter()
            .zip(&weights)
            .filter(|(_, weight)| Some(*weight) == most)
            .collect();
        let guess = (tied.len() > 1)
            .then(|| whatlang::detect(prose))
            .flatten()
            .filter(whatlang::Info::is_reliable);
        let guessed = guess.map(|info| {
            if info.lang() == whatlang::Lang::Cmn {
                "zho"
            } else {
                info.lang().code()
            }
        });
        let named = tied
            .iter()
            .find(|(language, _)| language.iso().map(|iso| iso.to_639_3()) == guessed);
        named.unwrap_or(&tied[0]).0
    }

    fn iso(&self) -> Option<isolang::Language> {
        isolang::Language::from_639_1(self.primary())
            .or_else(|| isolang::Language::from_639_3(self.primary()))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub fn letters_in(text: &str, scripts: &[Script]) -> usize {
    text.chars()
        .filter(|letter| letter.is_alphabetic() && scripts.contains(&letter.script()))
        .count()
}
