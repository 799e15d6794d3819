//! BCP 47 languages, and telling which one a text is in.

use icu_locale::{LanguageIdentifier, LocaleExpander};
use serde::{Deserialize, Serialize};
use std::fmt;
use unicode_script::{Script, UnicodeScript};

/// Technical prose in any language is full of Latin names, so another script's letter counts for this many.
const LATIN_LETTERS_PER_OTHER: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Language(String);

impl Language {
    pub fn parse(tag: &str) -> Option<Self> {
        let identifier: LanguageIdentifier = tag.trim().replace('_', "-").parse().ok()?;
        let language = Self(identifier.to_string());
        language.iso()?;
        Some(language)
    }

    pub fn tag(&self) -> &str {
        &self.0
    }

    pub fn primary(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    /// Such as `Japanese (ja)`.
    pub fn described(&self) -> String {
        let name = self.iso().map_or(self.primary(), |iso| iso.to_name());
        format!("{name} ({self})")
    }

    /// Empty when unknown.
    pub fn scripts(&self) -> Vec<Script> {
        let Ok(identifier) = self.0.parse() else {
            return Vec::new();
        };
        let Some(likely) = LocaleExpander::new_common().get_likely_script(&identifier) else {
            return Vec::new();
        };
        match likely.as_str() {
            "Kore" => vec![Script::Hangul],
            "Jpan" => vec![Script::Hiragana, Script::Katakana, Script::Han],
            "Hans" | "Hant" => vec![Script::Han],
            name => Vec::from_iter(Script::from_short_name(name)),
        }
    }

    /// The one of `languages` that `prose` is written in. Doubt goes to the earliest.
    pub fn of<'a>(prose: &str, languages: &'a [Self]) -> &'a Self {
        let mut likeliest = Vec::new();
        let mut most_evidence = 0;
        for language in languages {
            let evidence = language.evidence_in(prose);
            if evidence > most_evidence {
                most_evidence = evidence;
                likeliest.clear();
            }
            if evidence == most_evidence {
                likeliest.push(language);
            }
        }
        if likeliest.len() > 1
            && let Some(guess) = guess_by_spelling(prose)
            && let Some(language) = likeliest
                .iter()
                .find(|language| language.iso() == Some(guess))
        {
            return language;
        }
        likeliest[0]
    }

    fn evidence_in(&self, prose: &str) -> usize {
        let scripts = self.scripts();
        let weight = if scripts == [Script::Latin] {
            1
        } else {
            LATIN_LETTERS_PER_OTHER
        };
        letters_in(prose, &scripts) * weight
    }

    fn iso(&self) -> Option<isolang::Language> {
        let code = self.primary();
        isolang::Language::from_639_1(code).or_else(|| isolang::Language::from_639_3(code))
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

fn guess_by_spelling(prose: &str) -> Option<isolang::Language> {
    let guess = whatlang::detect(prose).filter(whatlang::Info::is_reliable)?;
    match guess.lang() {
        whatlang::Lang::Cmn => Some(isolang::Language::Zho),
        other => isolang::Language::from_639_3(other.code()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_told_by_its_script_and_then_by_its_spelling() {
        let languages = ["en", "ko", "ja", "fr"].map(|tag| Language::parse(tag).unwrap());
        let cases = [
            ("Kubernetes ingress controller 를 고쳤다", "ko"),
            ("デプロイが止まった", "ja"),
            (
                "Nous avons réparé le déploiement qui restait bloqué depuis la semaine dernière.",
                "fr",
            ),
            ("1 2 3", "en"),
        ];
        for (prose, expected) in cases {
            assert_eq!(Language::of(prose, &languages).tag(), expected);
        }
    }
}
