//! The command that a mistyped one was meant to be.

use regex::regex;
use unicode_normalization::UnicodeNormalization;

/// A Korean keyboard's letters, as the keys that they are on. A vowel or an ending can take two.
const INITIALS: &str = "r r s e e f a q q t t d w w c z x v g";
const VOWELS: &str = "k o i o j p u p h hk ho hl y n nj np nl b m ml l";
const FINALS: &str = "r r rt s sw sg e f fr fa fq ft fx fv fg a q qt t t d w c z x v g";
/// Below this length, two slips make another word.
const LONG_NAME: usize = 6;
const WORDS_OF_A_SENTENCE: usize = 3;

/// The nearest of `names`, if any is only a slip or two away.
pub fn meant<'a>(typed: &str, names: &'a [String]) -> Option<&'a str> {
    let slips = |name: &str| strsim::osa_distance(typed, name);
    let nearest = names.iter().min_by_key(|name| slips(name))?;
    let allowed = if nearest.len() < LONG_NAME { 1 } else { 2 };
    if slips(nearest) <= allowed {
        return Some(nearest);
    }
    let mut begun = names
        .iter()
        .filter(|name| typed.len() > 2 && name.starts_with(typed));
    match (begun.next(), begun.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    }
}

/// The first word in the Latin keys that were pressed, where it was typed on a Korean or a full-width keyboard.
pub fn on_another_keyboard(text: &str) -> Option<String> {
    let word = text
        .split_whitespace()
        .next()
        .filter(|word| !word.is_ascii())?;
    let mut keys = String::new();
    for letter in word.nfkd() {
        let (table, first) = match letter {
            '\u{1100}'..='\u{1112}' => (INITIALS, '\u{1100}'),
            '\u{1161}'..='\u{1175}' => (VOWELS, '\u{1161}'),
            '\u{11a8}'..='\u{11c2}' => (FINALS, '\u{11a8}'),
            _ => {
                keys.push(letter.to_ascii_lowercase());
                continue;
            }
        };
        keys.push_str(table.split(' ').nth(letter as usize - first as usize)?);
    }
    let name = keys.strip_prefix('/')?;
    name.is_ascii().then(|| name.to_owned())
}

/// Then its first word may be a path, and it is kept whatever that word is near.
pub fn reads_as_a_sentence(rest: &str) -> bool {
    let ending = regex!(r"[.!?。！？…]\s*$|[다요음함임어]$|\n");
    let japanese_words = regex!(r"[をがは]\w");
    rest.split_whitespace().count() >= WORDS_OF_A_SENTENCE
        || ending.is_match(rest.trim())
        || japanese_words.is_match(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_finds_its_command_and_a_path_finds_none() {
        let names = ["post", "posts", "schedule", "write", "translate"].map(String::from);
        let cases = [
            ("pots", Some("post")),
            ("shedual", None),
            ("schdeul", Some("schedule")),
            ("trans", Some("translate")),
            ("opt", None),
            ("home", None),
        ];
        for (typed, expected) in cases {
            assert_eq!(meant(typed, &names), expected, "{typed}");
        }
    }

    #[test]
    fn the_keys_are_read_back_from_another_keyboard() {
        let cases = [
            ("/ㅔㅐㄴㅅ", Some("post")),
            ("/ㅈ걋ㄷ 제목", Some("write")),
            ("／ｎｅｗ", Some("new")),
            ("/post", None),
            ("안녕", None),
        ];
        for (typed, expected) in cases {
            assert_eq!(on_another_keyboard(typed).as_deref(), expected, "{typed}");
        }
    }
}
