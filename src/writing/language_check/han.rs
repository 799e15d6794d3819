//! Telling Japanese and the two ways of writing Chinese apart, by the character sets that each was given.

use crate::site::text::language::{Language, letters_in};
use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS};
use unicode_script::{Script, UnicodeScript};

/// A Japanese heading may be all Han letters. A sentence of this many is not.
const LONGEST_WITHOUT_KANA: usize = 16;
/// One or two letters from elsewhere may be a name.
const STRAY_LETTERS: usize = 2;
/// A quoted Japanese word leaves a Chinese text with fewer kana than this for each Han letter.
const KANA_PERCENT: usize = 30;
/// Both bytes of a character are at least this in GB 2312, the simplified set inside GBK.
const FIRST_SIMPLIFIED_BYTE: u8 = 0xA1;

pub fn is_of_another_language(prose: &str, to: &Language) -> bool {
    let han: Vec<_> = prose
        .chars()
        .filter(|letter| letter.script() == Script::Han)
        .collect();
    let kana = letters_in(prose, &[Script::Hiragana, Script::Katakana]);
    let count = |is_stray: fn(char) -> bool| han.iter().filter(|letter| is_stray(**letter)).count();
    let strays = match to.primary() {
        "ja" if kana > 0 => 0,
        "ja" if han.len() > LONGEST_WITHOUT_KANA => return true,
        "ja" => count(|letter| is_simplified(letter) && bytes_in(SHIFT_JIS, letter).is_none()),
        "zh" if kana > STRAY_LETTERS && kana * 100 > han.len() * KANA_PERCENT => return true,
        "zh" if to.clone().simplest().tag() == "zh" => {
            count(|letter| !is_simplified(letter) && is_traditional(letter))
        }
        "zh" => count(|letter| is_simplified(letter) && !is_traditional(letter)),
        _ => 0,
    };
    strays > STRAY_LETTERS || strays > 1 && strays * 3 > han.len()
}

fn is_simplified(letter: char) -> bool {
    bytes_in(GBK, letter)
        .is_some_and(|bytes| bytes.iter().all(|byte| *byte >= FIRST_SIMPLIFIED_BYTE))
}

fn is_traditional(letter: char) -> bool {
    bytes_in(BIG5, letter).is_some()
}

fn bytes_in(encoding: &'static Encoding, letter: char) -> Option<Vec<u8>> {
    let text = letter.to_string();
    let (bytes, _, is_unmapped) = encoding.encode(&text);
    if is_unmapped {
        None
    } else {
        Some(bytes.into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_is_known_by_its_own_letters() {
        let simplified = "这个问题已经解决了";
        let traditional = "這個問題已經解決了";
        let japanese = "この問題はもう解決しました";
        let cases = [
            ("zh-CN", [false, true, true]),
            ("zh-TW", [true, false, true]),
        ];
        for (tag, expected) in cases {
            let language = Language::parse(tag).unwrap();
            assert_eq!(
                [simplified, traditional, japanese]
                    .map(|text| is_of_another_language(text, &language)),
                expected
            );
        }
        let into_japanese = |text| is_of_another_language(text, &Language::parse("ja").unwrap());
        assert_eq!(
            [simplified, japanese, "設定変更"].map(into_japanese),
            [true, false, false]
        );
    }
}
