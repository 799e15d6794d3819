//! Whether a translation says about as much as its source.

use super::flaw::Flaw;
use crate::site::text::language::Language;
use crate::site::text::markdown;
use regex::regex;
use std::cmp::Ordering;
use unicode_script::{Script, UnicodeScript};

/// Sizes are in English letters. A text this short may rightly shrink to a word.
const SHORT_TEXT: f64 = 30.0;
/// Any text may gain a few, such as the subject that Korean leaves out.
const ADDED_WORDS: f64 = 25.0;
/// Shares of the source's size. Where the number of sentences differs too, a smaller change tells.
pub struct Shares {
    smallest: f64,
    smallest_with_fewer_sentences: f64,
    largest: f64,
    largest_with_more_sentences: f64,
}

/// Nearly all translations by people are within these.
pub const USUAL: Shares = Shares {
    smallest: 0.55,
    smallest_with_fewer_sentences: 0.88,
    largest: 1.55,
    largest_with_more_sentences: 1.35,
};
/// Outside these, the model has summarised or written on.
pub const POSSIBLE: Shares = Shares {
    smallest: 0.3,
    smallest_with_fewer_sentences: 0.6,
    largest: 3.0,
    largest_with_more_sentences: 2.5,
};

pub fn compare(
    source: &str,
    translation: &str,
    from: &Language,
    to: &Language,
    shares: &Shares,
) -> Option<Flaw> {
    let before = size(source, from);
    let after = size(translation, to);
    // Thai marks no sentences.
    let are_marked = [from, to]
        .iter()
        .all(|language| language.scripts() != [Script::Thai]);
    let by_sentences = if are_marked {
        (sentences(translation) + asides(translation).saturating_sub(asides(source)))
            .cmp(&sentences(source))
    } else {
        Ordering::Equal
    };
    let smallest = if by_sentences == Ordering::Less {
        shares.smallest_with_fewer_sentences
    } else {
        shares.smallest
    };
    let largest = if by_sentences == Ordering::Greater {
        shares.largest_with_more_sentences
    } else {
        shares.largest
    };
    if before >= SHORT_TEXT && after < before * smallest {
        return Some(Flaw::TooShort);
    }
    if after > before * largest + ADDED_WORDS {
        return Some(Flaw::TooLong);
    }
    None
}

/// How many English letters say as much. Code counts for nothing, since it is the same in both.
fn size(text: &str, language: &Language) -> f64 {
    let mut size = 0.0;
    for letter in markdown::prose(text)
        .chars()
        .filter(|letter| letter.is_alphabetic())
    {
        size += match (letter.script(), language.primary()) {
            (Script::Hangul, _) => 2.3,
            (Script::Han, "ja") => 2.8,
            (Script::Han, _) => 3.0,
            (Script::Hiragana | Script::Katakana | Script::Common, _) => 1.5,
            (Script::Arabic | Script::Hebrew, _) => 1.15,
            (Script::Latin, "fr" | "de" | "es" | "pt" | "it" | "nl") | (Script::Cyrillic, _) => {
                0.92
            }
            _ => 1.0,
        };
    }
    size
}

/// A short sentence is often folded into another, between brackets.
fn asides(text: &str) -> usize {
    markdown::prose(text).matches(['(', '（']).count()
}

fn sentences(text: &str) -> usize {
    let end = regex!(r#"(?m)[.!?؟।]+["')”]*(\s|$)|[。！？]+|$"#);
    let mut count = 0;
    for leaf in markdown::leaves(text) {
        let prose = markdown::prose(&text[leaf.span(text)]);
        let shortened =
            regex!(r"(?i)\b(e\.g|i\.e|etc|vs|[ap]\.m|mr|dr|no|z\. ?b|p\. ?ej|т\. ?[дпе])\.")
                .replace_all(&prose, "x");
        count += end
            .split(&shortened)
            .filter(|part| part.contains(char::is_alphanumeric))
            .count();
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_may_be_joined_but_not_dropped() {
        let source = "어제는 배포가 두 번이나 멈췄다. 원인은 오래된 잠금 파일이었다.";
        let cases = [
            (
                "The deploy hung twice yesterday. The cause was a stale lock file.",
                None,
            ),
            (
                "The deploy hung twice yesterday, because of a lock file that was stale.",
                None,
            ),
            ("The deploy hung twice yesterday.", Some(Flaw::TooShort)),
            (
                &"The deploy hung twice yesterday. ".repeat(6),
                Some(Flaw::TooLong),
            ),
        ];
        let [korean, english] = ["ko", "en"].map(|tag| Language::parse(tag).unwrap());
        for (translation, expected) in cases {
            assert_eq!(
                compare(source, translation, &korean, &english, &USUAL),
                expected,
                "{translation}"
            );
        }
    }
}
