//! The translations that are owed, sorted by what the owner must see before each is made.

use super::Site;
use super::catch_up::{Effect, Owed};
use super::language::Language;
use super::tree::blob_id;

/// More than this is too much to read in one message, and is reviewed post by post instead.
const PREVIEWED_BYTES: usize = 6_000;
const CONSENT_DIGITS: usize = 10;

#[derive(Default)]
pub struct Backlog {
    harmless: Vec<Owed>,
    /// Each with the words that it would lose.
    pub replacing: Vec<(Owed, Vec<String>)>,
    pub for_review: Vec<Owed>,
}

impl Backlog {
    /// The files of the outdated pages must be loaded.
    pub fn sort(site: &Site, owed: Vec<Owed>) -> Self {
        let mut backlog = Self::default();
        let mut room = PREVIEWED_BYTES;
        for page in owed {
            match page.effect(site) {
                Effect::Harmless => backlog.harmless.push(page),
                Effect::Replaces(words) if words.concat().len() + page.path.len() <= room => {
                    room -= words.concat().len() + page.path.len();
                    backlog.replacing.push((page, words));
                }
                Effect::Replaces(_) | Effect::NeedsReview => backlog.for_review.push(page),
            }
        }
        backlog
    }

    pub fn is_empty(&self) -> bool {
        self.harmless.is_empty() && self.replacing.is_empty() && self.for_review.is_empty()
    }

    /// Stands for the words that would be replaced.
    pub fn consent(&self) -> String {
        let shown: Vec<_> = self
            .replacing
            .iter()
            .map(|(page, words)| format!("{}\n{}", page.path, words.join("\n")))
            .collect();
        blob_id(shown.join("\n\n").as_bytes())[..CONSENT_DIGITS].to_owned()
    }

    /// The pages that a tap with this consent may write.
    pub fn ready(&self, consent: &str) -> Vec<Owed> {
        let mut pages = Vec::new();
        if consent == self.consent() {
            pages.extend(self.replacing.iter().map(|(page, _)| page.clone()));
        }
        pages.extend(self.harmless.iter().cloned());
        pages
    }

    /// Of the pages that it may not.
    pub fn languages_left(&self, consent: &str) -> Vec<Language> {
        let mut languages: Vec<_> = self
            .for_review
            .iter()
            .map(|page| page.language.clone())
            .collect();
        if consent != self.consent() {
            languages.extend(self.replacing.iter().map(|(page, _)| page.language.clone()));
        }
        languages.sort();
        languages.dedup();
        languages
    }
}
