//! The translations that are owed, sorted by what the owner must see before each is made.

use super::owed::{self, OwedPage};
use crate::site::content::loading::{Loaded, Needs};
use crate::site::content::site::Site;
use crate::site::ids::{BlobId, PostToken};
use crate::site::text::language::Language;
use std::collections::BTreeSet;

/// More than this is too much to read in one message, and is reviewed post by post instead.
const PREVIEWED_BYTES: usize = 6_000;
/// Leaves room for a post's token in a button's data.
const FINGERPRINT_DIGITS: usize = 10;

/// The request to find what is owed: for one post, or for the whole blog.
pub struct Survey<'a>(pub Option<&'a PostToken>);

#[derive(Default)]
pub struct Backlog {
    /// New pages, and those whose every word is still the translator's.
    harmless: Vec<OwedPage>,
    /// Each with the words of the owner's that it would lose.
    pub replacing: Vec<(OwedPage, Vec<String>)>,
    /// Those that only a revision may change.
    pub for_review: Vec<OwedPage>,
}

impl Survey<'_> {
    fn pages(&self, site: &Site) -> Vec<OwedPage> {
        let mut pages = owed::pages(site);
        if let Some(token) = self.0 {
            pages.retain(|page| {
                page.post
                    .as_ref()
                    .is_some_and(|post| site.layout.token(post) == *token)
            });
        }
        pages
    }
}

impl Needs for Survey<'_> {
    fn needs_left_behind(&self) -> bool {
        true
    }

    fn files(&self, site: &Site) -> Vec<BlobId> {
        let outdated = self
            .pages(site)
            .into_iter()
            .filter(|page| page.stale_since.is_some());
        outdated.flat_map(|page| page.files(site)).collect()
    }
}

impl Backlog {
    pub fn of(survey: &Loaded<Survey>) -> Self {
        let site = survey.site();
        let mut backlog = Self::default();
        let mut room = PREVIEWED_BYTES;
        for page in survey.request().pages(site) {
            let Some(lost) = owners_words_lost(site, &page) else {
                backlog.for_review.push(page);
                continue;
            };
            let preview_bytes = lost.concat().len() + page.path.len();
            if lost.is_empty() {
                backlog.harmless.push(page);
            } else if preview_bytes <= room {
                room -= preview_bytes;
                backlog.replacing.push((page, lost));
            } else {
                backlog.for_review.push(page);
            }
        }
        backlog
    }

    pub fn is_empty(&self) -> bool {
        self.harmless.is_empty() && self.replacing.is_empty() && self.for_review.is_empty()
    }

    /// Stands for the words that would be replaced.
    pub fn fingerprint(&self) -> String {
        let mut shown = Vec::new();
        for (page, words) in &self.replacing {
            shown.push(format!("{}\n{}", page.path, words.join("\n")));
        }
        BlobId::of(shown.join("\n\n"))
            .prefix(FINGERPRINT_DIGITS)
            .to_owned()
    }

    /// The pages that a tap may write.
    pub fn ready(&self, may_replace: bool) -> Vec<OwedPage> {
        let mut pages = Vec::new();
        if may_replace {
            pages.extend(self.replacing.iter().map(|(page, _)| page.clone()));
        }
        pages.extend(self.harmless.iter().cloned());
        pages
    }

    /// Of the pages that it may not.
    pub fn languages_left(&self, may_replace: bool) -> Vec<Language> {
        let mut languages: BTreeSet<_> =
            self.for_review.iter().map(|page| &page.language).collect();
        if !may_replace {
            languages.extend(self.replacing.iter().map(|(page, _)| &page.language));
        }
        languages.into_iter().cloned().collect()
    }
}

/// `None` if the page no longer matches its source, or is the owner's own file.
fn owners_words_lost(site: &Site, owed: &OwedPage) -> Option<Vec<String>> {
    if owed.stale_since.is_none() {
        return Some(Vec::new());
    }
    let update = owed.update(site)?;
    if !update.page.is_stamped() || !update.patch.fits(&update.page) {
        return None;
    }
    if update.page.is_untouched_translation() {
        return Some(Vec::new());
    }
    Some(update.patch.replaced_in(&update.page))
}
