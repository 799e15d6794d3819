//! BCP 47 languages, and telling which one a text is in.

use icu_locale::{LanguageIdentifier, LocaleExpander};
use regex::regex;
use serde::{Deserialize, Serialize};
use std::fmt;
use unicode_script::{Script, UnicodeScript};

/// Technical prose in any language is full of Latin names, so another script's letter counts for this many.
const LATIN_LETTERS_PER_OTHER: usize = 8;
/// Sites often name a language's folder after a country.
const COUNTRY_NAMES: [(&str, &str); 5] = [
    ("cn", "zh"),
    ("tw", "zh-TW"),
    ("jp", "ja"),
    ("kr", "ko"),
    ("ua", "uk"),
];
const UNMISTAKABLE_CODES: [&str; 12] = [
    "de", "en", "es", "fr", "ja", "ko", "nl", "pt", "ru", "th", "tr", "zh",
];
/// The commonest characters that the two ways of writing Chinese do not share.
const TRADITIONAL: [char; 8] = ['這', '個', '們', '說', '為', '來', '時', '會'];
const SIMPLIFIED: [char; 8] = ['这', '个', '们', '说', '为', '来', '时', '会'];

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Language(String);

impl Language {
    pub fn parse(tag: &str) -> Option<Self> {
        let identifier: LanguageIdentifier = tag.trim().replace('_', "-").parse().ok()?;
        let language = Self(identifier.to_string());
        language.iso()?;
        Some(language)
    }

    /// From a folder's or a key's name. Codes of three letters are too often ordinary words.
    pub fn from_site_name(name: &str) -> Option<Self> {
        let lower_case = name.to_lowercase();
        if let Some((_, tag)) = COUNTRY_NAMES.iter().find(|(own, _)| *own == lower_case) {
            return Self::parse(tag);
        }
        let form = regex!(r"^([a-z]{2}|fil)([-_](han[st]|latn|cyrl))?([-_]([a-z]{2}|\d{3}))?$");
        if form.is_match(&lower_case) {
            Self::parse(name)
        } else {
            None
        }
    }

    /// Whether its code is seldom anything else. `cs`, `it`, `ml` and `os` are also topics.
    pub fn has_an_unmistakable_code(&self) -> bool {
        self.0.contains('-') || UNMISTAKABLE_CODES.contains(&self.primary())
    }

    /// Without its region, unless that tells how it is written.
    pub fn simplest(self) -> Self {
        let plain = Self(self.primary().to_owned());
        if plain.is_like(&self) { plain } else { self }
    }

    /// Whether they differ at most by region, as `zh` and `zh-CN` do, and `zh-TW` does not.
    pub fn is_like(&self, other: &Self) -> bool {
        self.primary() == other.primary() && self.script_code() == other.script_code()
    }

    /// Of any language. `None` where the text is too short or too mixed to tell.
    pub fn guess(prose: &str) -> Option<Self> {
        let is_latin = |letter: &char| letter.script() == Script::Latin;
        let others: String = prose.chars().filter(|letter| !is_latin(letter)).collect();
        let other_letters = others
            .chars()
            .filter(|letter| letter.is_alphabetic())
            .count();
        let is_mostly_latin =
            other_letters * LATIN_LETTERS_PER_OTHER <= letters_in(prose, &[Script::Latin]);
        let guess = guess_by_spelling(if is_mostly_latin { prose } else { &others })?;
        match guess.to_639_1()? {
            // Placeholder text.
            "la" => None,
            "zh" if prose.matches(TRADITIONAL).count() > prose.matches(SIMPLIFIED).count() => {
                Self::parse("zh-TW")
            }
            code => Self::parse(code),
        }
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
        let Some(likely) = self.script_code() else {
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

    fn script_code(&self) -> Option<icu_locale::subtags::Script> {
        LocaleExpander::new_common().get_likely_script(&self.0.parse().ok()?)
    }

    fn iso(&self) -> Option<isolang::Language> {
        let code = self.primary();
        isolang::Language::from_639_1(code).or_else(|| isolang::Language::from_639_3(code))
    }
}

/// Such as `en, ja`.
pub fn list_of_tags(languages: &[Language]) -> String {
    languages
        .iter()
        .map(Language::tag)
        .collect::<Vec<_>>()
        .join(", ")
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
