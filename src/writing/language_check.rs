//! Whether a text has changed language, by its scripts and, where those are shared, by its words.

mod han;

use crate::site::text::language::{Language, letters_in};
use crate::site::text::markdown;
use regex::regex;
use std::collections::HashSet;
use unicode_script::Script;

/// Fewer lower-case words than this may be a command or a name.
const PROSE_WORDS: usize = 4;
/// Fewer Han letters than this may be written alike in Chinese and Japanese.
const HAN_SENTENCE_LETTERS: usize = 20;
/// Fewer letters than this may be a name, or a word that the text is about.
const NAME_LETTERS: usize = 4;
/// Fewer letters than this may rightly become a number, a symbol or a name in Latin letters.
const PHRASE_LETTERS: usize = 12;
/// A few letters of the source's script may be a name that a revised translation rightly quotes.
const QUOTED_LETTERS: usize = 6;
/// Related languages share names and short words, but not this many.
const SHARED_WORDS_PERCENT: usize = 85;

pub fn is_in_target_language(
    source: &str,
    translation: &str,
    from: &Language,
    to: &Language,
) -> bool {
    if source == translation && is_quotation_or_log(source, from) {
        return true;
    }
    let wanted = to.scripts();
    let source = markdown::prose(source);
    let translation = markdown::prose(translation);
    let (source, translation) = without_shared_quotations(source, translation);
    if han::is_of_another_language(&translation, to) {
        return false;
    }
    if wanted.is_empty() || from.primary() == to.primary() {
        return true;
    }
    let foreign = foreign_scripts(from, to);
    match foreign[..] {
        [] => !has_the_same_words(&source, &translation) || may_read_the_same(&source),
        // Names, commands and logs rightly stay in Latin letters, so only running prose has to change.
        [Script::Latin] => gains_letters(&source, &translation, &wanted) || !is_prose(&source),
        _ => replaces_script(&source, &translation, &foreign, &wanted),
    }
}

/// A block that may rightly stay as it is, being a name or a log line, is still worth asking for once more.
pub fn is_untouched(source: &str, translation: &str, from: &Language, to: &Language) -> bool {
    if source != translation {
        return false;
    }
    if is_quotation_or_log(source, from) {
        return true;
    }
    if from.scripts() == [Script::Latin] && from.primary() != to.primary() {
        // `Overview` is a word. `GitHub` and a lone `base` are names.
        return regex!(r"(^|\s)\p{Lu}\p{Ll}{2,}([\s.,:?!]|$)|\b\p{Ll}{2,} \p{Ll}{2,}\b")
            .is_match(&markdown::prose(source));
    }
    let mut own_scripts = foreign_scripts(from, to);
    own_scripts.retain(|script| ![Script::Latin, Script::Han].contains(script));
    letters_in(&markdown::prose(source), &own_scripts) > 0
}

/// Whether a change to a translation brought in no more of its source's language than a name.
pub fn stays_in_language(before: &str, after: &str, from: &Language, to: &Language) -> bool {
    let mut foreign = foreign_scripts(from, to);
    foreign.retain(|script| *script != Script::Latin);
    let letters_before = letters_in(&markdown::prose(before), &foreign);
    let letters_after = letters_in(&markdown::prose(after), &foreign);
    letters_after <= letters_before + QUOTED_LETTERS
}

/// The scripts of `from` that `to` does not use.
fn foreign_scripts(from: &Language, to: &Language) -> Vec<Script> {
    let wanted = to.scripts();
    let mut scripts = from.scripts();
    scripts.retain(|script| !wanted.contains(script));
    scripts
}

/// A quoted message or a line from a log reads like English prose, and is often kept in the original.
fn is_quotation_or_log(source: &str, from: &Language) -> bool {
    from.scripts() == [Script::Latin]
        && regex!(r"\A(>|\S+: |\[\w+\] |[0-9]{2,4}[-:/])").is_match(source)
}

/// A text about a phrase keeps that phrase. If it is all quotation, it is in doubt and not refused.
fn without_shared_quotations(source: String, mut translation: String) -> (String, String) {
    let mut rest = source.clone();
    for found in regex!(r#"[「『“"]([^」』”"\n]+)[」』”"]"#).captures_iter(&source) {
        if translation.contains(&found[1]) {
            rest = rest.replace(&found[1], "");
            translation = translation.replace(&found[1], "");
        }
    }
    (rest, translation)
}

/// A reply that only respelled a word or two is still the source.
fn has_the_same_words(source: &str, translation: &str) -> bool {
    let ours: HashSet<_> = source.split_whitespace().collect();
    let theirs: Vec<_> = translation.split_whitespace().collect();
    let shared = theirs.iter().filter(|word| ours.contains(*word)).count();
    shared * 100 >= theirs.len() * SHARED_WORDS_PERCENT
}

/// Whether a text may be the same in two languages that share their scripts.
fn may_read_the_same(text: &str) -> bool {
    !is_prose(text) && letters_in(text, &[Script::Han]) < HAN_SENTENCE_LETTERS
}

fn is_prose(text: &str) -> bool {
    let mut plain_words = 0;
    let mut other_words = 0;
    for word in text.split_whitespace() {
        if regex!(r"^\p{Ll}{2,}[,.]?$").is_match(word) {
            plain_words += 1;
        } else {
            other_words += 1;
        }
    }
    plain_words >= PROSE_WORDS && plain_words > other_words
}

fn gains_letters(source: &str, translation: &str, scripts: &[Script]) -> bool {
    letters_in(translation, scripts) > letters_in(source, scripts)
}

fn replaces_script(source: &str, translation: &str, foreign: &[Script], wanted: &[Script]) -> bool {
    let before = letters_in(source, foreign);
    if before < NAME_LETTERS {
        return true;
    }
    let kept = letters_in(translation, foreign);
    let replaced = before.saturating_sub(kept);
    if kept > replaced {
        return false;
    }
    // Chinese may need no more Han letters than the Japanese already had.
    before < PHRASE_LETTERS || wanted == [Script::Han] || gains_letters(source, translation, wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROSE: &str = "the deploy hung on a stale lock";
    const LOG: &str = "error: the lock is still held";
    const KOREAN: &str = "배포가 오래된 잠금 때문에 멈췄다";

    fn language(tag: &str) -> Language {
        Language::parse(tag).unwrap()
    }

    #[test]
    fn prose_must_change_language_but_names_and_logs_may_stay() {
        let long_han = "東".repeat(HAN_SENTENCE_LETTERS);
        let cases = [
            ("ko", "en", KOREAN, PROSE, true),
            ("ko", "en", KOREAN, KOREAN, false),
            ("ko", "ja", KOREAN, PROSE, false),
            ("ko", "ja", "깃허브 액션", "GitHub Actions", true),
            ("ko", "en", "홍길동", "홍길동", true),
            ("ko", "en", "가나다라", "ab 다라", true),
            ("ko", "en", "가나다라", "a 나다라", false),
            ("en", "ko", PROSE, KOREAN, true),
            ("en", "ko", PROSE, PROSE, false),
            (
                "en",
                "ko",
                "cargo build --release",
                "cargo build --release",
                true,
            ),
            ("en", "ko", LOG, LOG, true),
            ("en", "fr", PROSE, PROSE, false),
            ("en", "fr", "GitHub Actions", "GitHub Actions", true),
            ("en", "en-GB", PROSE, PROSE, true),
            ("zh", "ja", "東京", "東京", true),
            ("zh", "ja", &long_han, &long_han, false),
            ("ja", "zh", "東京にいってきたところなのです", "東京", true),
        ];
        for (from, to, source, translation, expected) in cases {
            let verdict =
                is_in_target_language(source, translation, &language(from), &language(to));
            assert_eq!(verdict, expected, "{from} {source} → {to} {translation}");
        }
    }

    #[test]
    fn a_name_or_a_log_that_came_back_as_it_was_is_untouched() {
        let cases = [
            ("ko", "en", "홍길동", "홍길동", true),
            ("ko", "en", "홍길동", "Hong", false),
            ("ko", "en", "GitHub", "GitHub", false),
            ("ja", "en", "東京", "東京", false),
            ("en", "ko", LOG, LOG, true),
            ("en", "fr", "## The cause", "## The cause", true),
            ("en", "fr", "## GitHub API", "## GitHub API", false),
        ];
        for (from, to, source, translation, expected) in cases {
            let verdict = is_untouched(source, translation, &language(from), &language(to));
            assert_eq!(verdict, expected, "{source} → {translation}");
        }
    }

    #[test]
    fn a_revised_translation_may_gain_a_name_but_not_a_sentence() {
        let cases = [("Ask 가나다라마바", true), ("Ask 가나다라마바사", false)];
        for (revised, expected) in cases {
            let verdict = stays_in_language("Ask", revised, &language("ko"), &language("en"));
            assert_eq!(verdict, expected, "{revised}");
        }
    }
}
