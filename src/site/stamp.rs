//! The comment in a translation that says what it was made from. As a comment, no theme or schema sees it.

use super::front_matter::FrontMatter;
use super::language::Language;
use super::page::Page;
use super::tree::BlobId;
use serde::{Deserialize, Serialize};

pub(super) const STAMP_LEAD: &str = "oncepress: translated from ";
const BLOB_ID_DIGITS: usize = 40;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub language: Language,
    /// The source, as it was then.
    pub blob: BlobId,
    /// Of the translation as the bot wrote it. `None` once it holds words of the owner's, and in format 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

impl Stamp {
    pub(super) fn read(front: &FrontMatter) -> Option<Self> {
        let mut words = front.comment(STAMP_LEAD)?.split_whitespace();
        let language = Language::parse(words.next()?)?;
        let blob = words.next()?;
        if blob.len() != BLOB_ID_DIGITS || !blob.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        Some(Self {
            language,
            blob: blob.to_owned(),
            fingerprint: words.next().map(str::to_owned),
        })
    }

    pub(super) fn remove(front: &mut FrontMatter) {
        front.remove_comment(STAMP_LEAD);
    }
}

impl Page {
    /// Whether every word is still the translator's, so that replacing one loses nothing of the owner's.
    pub(super) fn is_untouched_translation(&self) -> bool {
        Stamp::read(&self.front).is_some_and(|stamp| stamp.fingerprint == Some(self.fingerprint()))
    }

    pub(super) fn stamp(&mut self, language: &Language, source: &BlobId, is_untouched: bool) {
        let mut rest = format!("{language} {source}");
        if is_untouched {
            rest = format!("{rest} {}", self.fingerprint());
        }
        self.front.set_comment(STAMP_LEAD, &rest);
    }
}
