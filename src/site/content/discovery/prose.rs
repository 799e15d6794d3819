//! The language of some pages, from a sample of their text.

use crate::site::generators::project::Files;
use crate::site::text::front_matter::{FrontMatter, LANGUAGE_KEYS};
use crate::site::text::language::Language;
use crate::site::text::markdown;

/// Enough for one odd post to be outvoted.
const PAGES_READ: usize = 7;
/// The start of a post tells its language as well as the whole.
const BYTES_READ: usize = 4000;

#[derive(Default)]
pub struct Sample {
    texts: Vec<String>,
    /// What each page's front matter states, in the site's own spelling.
    pub stated: Vec<String>,
}

impl Sample {
    /// Blob ids choose it, so a new post seldom changes what must be read.
    pub fn of<'p>(files: &Files, pages: impl IntoIterator<Item = &'p str>) -> Self {
        let mut pages: Vec<_> = pages.into_iter().collect();
        pages.sort_by_key(|page| files.tree.id(page));
        let mut sample = Self::default();
        for page in pages.into_iter().take(PAGES_READ) {
            let (front, body) = FrontMatter::split_leniently(files.text(page).unwrap_or_default());
            let start = markdown::prose(&body[..body.floor_char_boundary(BYTES_READ)]);
            sample.texts.push(format!(
                "{}\n{start}",
                front.text("title").unwrap_or_default()
            ));
            sample.stated.extend(front.text_among(LANGUAGE_KEYS));
        }
        sample
    }

    /// That of most of the pages that tell.
    pub fn language(&self) -> Option<Language> {
        let votes: Vec<_> = self
            .texts
            .iter()
            .filter_map(|text| Language::guess(text))
            .collect();
        let has_a_majority = |language: &&Language| {
            votes.iter().filter(|vote| vote == language).count() * 2 > votes.len()
        };
        let majority = votes.iter().find(has_a_majority).cloned();
        majority.or_else(|| Language::guess(&self.texts.concat()))
    }

    pub fn is_in(&self, language: &Language) -> bool {
        let stated = self.stated.iter().filter_map(|name| Language::parse(name));
        stated
            .chain(self.language())
            .any(|own| own.primary() == language.primary())
    }
}
