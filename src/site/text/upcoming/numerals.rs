//! Numbers that are typed as words, where they count hours, minutes or days.

use regex::{Captures, regex};
use unicode_normalization::UnicodeNormalization;

/// Each from one to twelve.
const ENGLISH: &str = "one two three four five six seven eight nine ten eleven twelve";
const KOREAN: &str = "한 두 세 네 다섯 여섯 일곱 여덟 아홉 열 열한 열두";
const KANJI: &str = "一二三四五六七八九";

pub fn in_digits(typed: &str) -> String {
    let text: String = typed.trim().nfkc().collect();
    let text = regex!(r"(?i)\b[a-z]{3,6}\b").replace_all(&text, |found: &Captures| {
        number_among(ENGLISH, &found[0].to_lowercase()).unwrap_or(found[0].to_owned())
    });
    let text = regex!(r"(열한|열두|다섯|여섯|일곱|여덟|아홉|[한두세네열]) ?시")
        .replace_all(&text, |found: &Captures| {
            format!("{}시", number_among(KOREAN, &found[1]).unwrap_or_default())
        });
    let kanji = regex!("([二三四五]?十[一二三四五六七八九]?|[一二三四五六七八九])([時分日月週])");
    kanji
        .replace_all(&text, |found: &Captures| {
            format!("{}{}", kanji_value(&found[1]), &found[2])
        })
        .into_owned()
}

fn number_among(words: &str, word: &str) -> Option<String> {
    let position = words.split(' ').position(|own| own == word)?;
    Some((position + 1).to_string())
}

fn kanji_value(number: &str) -> usize {
    let digit = |text: &str| {
        KANJI
            .chars()
            .position(|own| text.starts_with(own))
            .map(|position| position + 1)
    };
    match number.split_once('十') {
        Some((tens, ones)) => 10 * digit(tens).unwrap_or(1) + digit(ones).unwrap_or(0),
        None => digit(number).unwrap_or(0),
    }
}
