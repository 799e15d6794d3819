//! `/mask`: the private words that the leak guard looks for. They live in the store, since the repository may be public.

use super::outcome::{Outcome, Stop};
use super::work::Work;
use crate::digest::digest;
use crate::site::leaks::{Kind, PrivateWord, Scanner};
use crate::site::text::{one_line, tidy};
use crate::store::{Expect, Key, Record, Scope, Write};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const WORDS_AT_ONCE: usize = 50;
const MOST_WORDS: usize = 1000;
const WORD_CHARS: std::ops::RangeInclusive<usize> = 2..=100;

/// Each word in lower case, with its stand-in if the owner has chosen one.
type Words = BTreeMap<String, Option<String>>;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Word(String),
    WithStandIn(String, String),
}

/// With no words, this lists them.
pub async fn add(work: &Work<'_>, argument: &str) -> Result<Outcome, Stop> {
    let given = parse(argument);
    let mut all = load(work).await?;
    let mut writes = Vec::new();
    for (word, stand_in) in &given {
        let entry = all.entry(word.clone()).or_default();
        *entry = stand_in.clone().or(entry.take());
        let stored = match entry {
            Some(stand_in) => Stored::WithStandIn(word.clone(), stand_in.clone()),
            None => Stored::Word(word.clone()),
        };
        writes.push(Record::new(key(work, word), &stored).put());
    }
    let is_usable = |(word, stand_in): (&String, &Option<String>)| {
        let stand_in_chars = stand_in
            .as_ref()
            .map_or(0, |stand_in| stand_in.chars().count());
        WORD_CHARS.contains(&word.chars().count()) && stand_in_chars <= *WORD_CHARS.end()
    };
    if given.len() > WORDS_AT_ONCE || all.len() > MOST_WORDS || !given.iter().all(is_usable) {
        return Ok(Outcome::say(
            work.locale.mask_limits(WORDS_AT_ONCE, MOST_WORDS),
        ));
    }
    if let Some(stand_in) = private_stand_in(&all) {
        return Ok(Outcome::say(work.locale.stand_in_is_private(stand_in)));
    }
    Ok(listing(work, &all).writing(writes))
}

pub async fn remove(work: &Work<'_>, argument: &str) -> Result<Outcome, Stop> {
    let given = parse(argument);
    if given.len() > WORDS_AT_ONCE {
        return Ok(Outcome::say(
            work.locale.mask_limits(WORDS_AT_ONCE, MOST_WORDS),
        ));
    }
    let mut all = load(work).await?;
    all.retain(|word, _| !given.contains_key(word));
    Ok(listing(work, &all).writing(
        given
            .keys()
            .map(|word| Write::Delete(key(work, word), Expect::Anything)),
    ))
}

pub async fn words(work: &Work<'_>) -> Result<Vec<PrivateWord>, Stop> {
    Ok(private_words(&load(work).await?))
}

async fn load(work: &Work<'_>) -> Result<Words, Stop> {
    let mut words = Words::new();
    for stored in work
        .store()
        .load_all(&work.bot.core.shared("masks"), "word#", Scope::All)
        .await?
    {
        match stored.value {
            Stored::Word(word) => words.insert(word, None),
            Stored::WithStandIn(word, stand_in) => words.insert(word, Some(stand_in)),
        };
    }
    Ok(words)
}

/// Entries are separated by commas or lines, and a word from its stand-in by an equals sign or an arrow.
fn parse(argument: &str) -> Words {
    let clean = |text: &str| one_line(text.trim_matches([' ', '`']));
    let mut words = Words::new();
    for entry in tidy(argument)
        .replace("=>", "=")
        .replace("->", "=")
        .split([',', '\n', '、', '，'])
    {
        let (word, stand_in) = entry.split_once(['=', '＝', '→']).unwrap_or((entry, ""));
        let stand_in = Some(clean(stand_in)).filter(|stand_in| !stand_in.is_empty());
        if !clean(word).is_empty() || stand_in.is_some() {
            words.insert(clean(word).to_lowercase(), stand_in);
        }
    }
    words
}

/// A stand-in that holds a private word would have to be masked in its turn.
fn private_stand_in(words: &Words) -> Option<&String> {
    let scanner = Scanner::new(private_words(words));
    words.values().flatten().find(|stand_in| {
        scanner
            .scan(stand_in)
            .iter()
            .any(|finding| finding.kind == Kind::Word)
    })
}

fn private_words(words: &Words) -> Vec<PrivateWord> {
    words
        .iter()
        .map(|(word, stand_in)| PrivateWord {
            word: word.clone(),
            stand_in: stand_in.clone(),
        })
        .collect()
}

fn listing(work: &Work, words: &Words) -> Outcome {
    if words.is_empty() {
        return Outcome::say(work.locale.no_masks());
    }
    let entry = |(word, stand_in): (&String, &Option<String>)| match stand_in {
        Some(stand_in) => format!("{word} → {stand_in}"),
        None => word.clone(),
    };
    Outcome::say(
        work.locale
            .masks(words.iter().map(entry).collect::<Vec<_>>().join(", ")),
    )
}

fn key(work: &Work, word: &str) -> Key {
    Key::new(
        work.bot.core.shared("masks"),
        format!("word#{}", digest([word])),
    )
}
