//! The words in `/mask`. They live in the store, since the repository may be public, and hold for every chat.

use crate::digest::digest;
use crate::failure::Failure;
use crate::site::text::leaks::{PrivateWord, Scanner};
use crate::store::{Expect, Key, Record, Scope, Store, Write};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const PREFIX: &str = "word#";

/// Each word in lower case, with its stand-in if the owner has chosen one.
pub type StandInByWord = BTreeMap<String, Option<String>>;

pub struct PrivateWordStore<'a> {
    pub store: &'a (dyn Store + 'static),
    pub partition: String,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Word(String),
    WithStandIn(String, String),
}

impl PrivateWordStore<'_> {
    pub async fn load(&self) -> Result<StandInByWord, Failure> {
        let mut words = StandInByWord::new();
        for stored in self
            .store
            .load_all(&self.partition, PREFIX, Scope::All)
            .await?
        {
            match stored.value {
                Stored::Word(word) => words.insert(word, None),
                Stored::WithStandIn(word, stand_in) => words.insert(word, Some(stand_in)),
            };
        }
        Ok(words)
    }

    pub fn write(&self, word: &str, stand_in: Option<&str>) -> Write {
        let stored = match stand_in {
            Some(stand_in) => Stored::WithStandIn(word.to_owned(), stand_in.to_owned()),
            None => Stored::Word(word.to_owned()),
        };
        Record::new(self.key(word), &stored).put()
    }

    pub fn delete(&self, word: &str) -> Write {
        Write::Delete(self.key(word), Expect::Anything)
    }

    fn key(&self, word: &str) -> Key {
        Key::new(&self.partition, format!("{PREFIX}{}", digest([word])))
    }
}

pub fn scanner(words: &StandInByWord) -> Scanner {
    let private = words.iter().map(|(word, stand_in)| PrivateWord {
        word: word.clone(),
        stand_in: stand_in.clone(),
    });
    Scanner::new(private.collect())
}
