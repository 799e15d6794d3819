//! One language of a draft as the owner has corrected it, and how that follows a change to the source.

use crate::site::content::article::Article;
use crate::site::text::merge;
use crate::site::text::units::Translations;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// The draft's words and tags when the text last matched them.
    pub source: Article,
    pub text: Article,
}

pub struct Carried {
    pub text: Article,
    /// The source changed in a line that the owner had corrected.
    pub has_overlap: bool,
}

impl Correction {
    pub fn new(source: &Article, text: Article) -> Self {
        Self {
            source: Article {
                tags: source.tags.clone(),
                ..source.words()
            },
            text,
        }
    }

    pub fn matches(&self, source: &Article) -> bool {
        self.source.words() == source.words()
    }

    /// The text with the translator's version of whatever has changed in the source. `None` if a block lacks that.
    pub fn carried_to(&self, source: &Article, translations: &Translations) -> Option<Carried> {
        let mut text = self.text.clone();
        text.tags
            .retain(|tag| source.tags.contains(tag) || !self.source.tags.contains(tag));
        for tag in &source.tags {
            if !self.source.tags.contains(tag) && !text.tags.contains(tag) {
                text.tags.push(tag.clone());
            }
        }
        if self.matches(source) {
            return Some(Carried {
                text,
                has_overlap: false,
            });
        }
        let old = self.source.translated(translations)?;
        let new = source.translated(translations)?;
        let mut has_overlap = false;
        let parts = [
            (&old.title, &new.title, &mut text.title),
            (&old.description, &new.description, &mut text.description),
            (&old.body, &new.body, &mut text.body),
        ];
        for (old, new, own) in parts {
            let (by_lines, overlaps) = merge::carry_over_lines(old, new, own);
            has_overlap |= overlaps;
            *own = merge::carry_over(old, new, own).unwrap_or(by_lines);
        }
        Some(Carried { text, has_overlap })
    }
}
