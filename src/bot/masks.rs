//! `/mask`: the private words that the leak guard looks for. They live in the store, since the repository may be public.

use super::outcome::{Outcome, Stop};
use super::work::Work;
use crate::digest::digest;
use crate::site::text::{one_line, tidy};
use crate::store::{Expect, Key, Record, Scope, Write};
use std::collections::BTreeSet;

const WORDS_AT_ONCE: usize = 50;
const MOST_WORDS: usize = 1000;
const WORD_CHARS: std::ops::RangeInclusive<usize> = 2..=100;

/// Words are separated by commas or lines. With none, this lists them.
pub async fn change(work: &Work<'_>, argument: &str, adds: bool) -> Result<Outcome, Stop> {
    let argument = tidy(argument);
    let given: BTreeSet<_> = argument
        .split([',', '\n', '、', '，'])
        .map(|word| one_line(word.trim_matches([' ', '`'])).to_lowercase())
        .filter(|word| !word.is_empty())
        .collect();
    let mut all: BTreeSet<_> = words(work).await?.into_iter().collect();
    let is_usable = given.iter().all(|word| WORD_CHARS.contains(&word.chars().count()));
    if given.len() > WORDS_AT_ONCE || adds && (!is_usable || all.len() + given.len() > MOST_WORDS) {
        return Ok(Outcome::say(work.locale.mask_limits(WORDS_AT_ONCE, MOST_WORDS)));
    }
    let write = |word: &String| {
        let key = Key::new(work.bot.gate.shared("masks"), format!("word#{}", digest([word])));
        if adds { Record::new(key, word).put() } else { Write::Delete(key, Expect::Anything) }
    };
    let writes: Vec<_> = given.iter().map(write).collect();
    all = if adds { &all | &given } else { &all - &given };
    let said = if all.is_empty() { work.locale.no_masks() } else { work.locale.masks(Vec::from_iter(all).join(", ")) };
    Ok(Outcome::say(said).writing(writes))
}

pub async fn words(work: &Work<'_>) -> Result<Vec<String>, Stop> {
    let words = work.store().load_all(&work.bot.gate.shared("masks"), "word#", Scope::All).await?;
    Ok(words.into_iter().map(|word| word.value).collect())
}
