//! `/mask` and `/unmask`: the private words that the leak guard looks for.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::records::private_words::{self, PrivateWordStore, StandInByWord};
use crate::bot::request::phrases::Locale;
use crate::site::text::leaks::Kind;
use crate::site::text::plain;
use std::ops::RangeInclusive;

/// They are stored in the job's one write.
const WORDS_AT_ONCE: usize = 50;
const MOST_WORDS: usize = 1000;
/// One letter would be found everywhere.
const WORD_CHARS: RangeInclusive<usize> = 2..=100;

/// With no words, this lists them.
pub async fn add(
    store: PrivateWordStore<'_>,
    locale: Locale,
    argument: &str,
) -> Result<Outcome, Stop> {
    let given = parse(argument);
    let mut all = store.load().await?;
    let mut writes = Vec::new();
    let mut are_usable = given.len() <= WORDS_AT_ONCE;
    for (word, stand_in) in given {
        let stand_in_chars = stand_in
            .as_ref()
            .map_or(0, |stand_in| stand_in.chars().count());
        are_usable &=
            WORD_CHARS.contains(&word.chars().count()) && stand_in_chars <= *WORD_CHARS.end();
        let stand_in = stand_in.or(all.remove(&word).flatten());
        writes.push(store.write(&word, stand_in.as_deref()));
        all.insert(word, stand_in);
    }
    if !are_usable || all.len() > MOST_WORDS {
        return Ok(Outcome::say(locale.mask_limits(WORDS_AT_ONCE, MOST_WORDS)));
    }
    if let Some(stand_in) = private_stand_in(&all) {
        return Ok(Outcome::say(locale.stand_in_is_private(stand_in)));
    }
    Ok(listing(locale, &all).writing(writes))
}

pub async fn remove(
    store: PrivateWordStore<'_>,
    locale: Locale,
    argument: &str,
) -> Result<Outcome, Stop> {
    let given = parse(argument);
    if given.len() > WORDS_AT_ONCE {
        return Ok(Outcome::say(locale.mask_limits(WORDS_AT_ONCE, MOST_WORDS)));
    }
    let mut all = store.load().await?;
    all.retain(|word, _| !given.contains_key(word));
    Ok(listing(locale, &all).writing(given.keys().map(|word| store.delete(word))))
}

/// Entries are separated by commas or lines, and a word from its stand-in by an equals sign or an arrow.
fn parse(argument: &str) -> StandInByWord {
    let clean = |text: &str| plain::one_line(text.trim_matches([' ', '`']));
    let mut words = StandInByWord::new();
    for entry in plain::tidy(argument)
        .replace("=>", "=")
        .replace("->", "=")
        .split([',', '\n', '、', '，'])
    {
        let (word, stand_in) = entry.split_once(['=', '＝', '→']).unwrap_or((entry, ""));
        let word = clean(word).to_lowercase();
        let stand_in = clean(stand_in);
        if !stand_in.is_empty() {
            words.insert(word, Some(stand_in));
        } else if !word.is_empty() {
            words.insert(word, None);
        }
    }
    words
}

/// A stand-in that holds a private word would have to be masked in its turn.
fn private_stand_in(words: &StandInByWord) -> Option<&String> {
    let scanner = private_words::scanner(words);
    words.values().flatten().find(|stand_in| {
        scanner
            .scan(stand_in)
            .iter()
            .any(|finding| finding.kind == Kind::Word)
    })
}

fn listing(locale: Locale, words: &StandInByWord) -> Outcome {
    if words.is_empty() {
        return Outcome::say(locale.no_masks());
    }
    let mut entries = Vec::new();
    for (word, stand_in) in words {
        entries.push(match stand_in {
            Some(stand_in) => format!("{word} → {stand_in}"),
            None => word.clone(),
        });
    }
    Outcome::say(locale.masks(entries.join(", ")))
}
