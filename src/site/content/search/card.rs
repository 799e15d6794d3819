//! What is kept of a page to name it to a model, without reading the repository.

use crate::site::content::addresses;
use crate::site::content::facts::Facts;
use crate::site::content::page::Page;
use crate::site::content::site::Site;
use crate::site::ids::PostToken;
use crate::site::paths::{self, HIDDEN_SUFFIX};
use crate::site::text::language::Language;
use crate::site::text::{dates, markdown, plain};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

const TITLE_CHARS: usize = 100;
const SUMMARY_CHARS: usize = 120;
const TAGS_KEPT: usize = 8;
const TAG_CHARS: usize = 60;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Card {
    pub post: PostToken,
    pub language: Language,
    pub path: String,
    pub url: Option<String>,
    pub title: String,
    pub date: Option<Date>,
    /// Its description, or else how it opens.
    pub summary: String,
    pub tags: Vec<String>,
    pub is_hidden: bool,
}

impl Card {
    /// `None` for a file that is no post.
    pub fn of(site: &Site, path: &str, page: &Page, facts: &Facts) -> Option<Self> {
        let layout = &site.layout;
        let (post, folder) = layout.post_at(path)?;
        let mut summary = page.description();
        if summary.is_empty() {
            summary = markdown::first_paragraph(&page.body).unwrap_or_default();
        }
        let in_name = dates::split_dated_name(paths::file_name(post.name_without_index())).0;
        let date = facts
            .date
            .as_deref()
            .or(in_name)
            .and_then(dates::as_written);
        let mut tags = facts.tags.clone();
        tags.retain(|tag| tag.chars().count() <= TAG_CHARS);
        tags.truncate(TAGS_KEPT);
        Some(Self {
            post: layout.token(&post),
            language: addresses::in_stated_language(layout, folder, facts)
                .language
                .clone(),
            path: path.to_owned(),
            url: addresses::url(layout, path, Some(facts)),
            title: plain::shortened(&page.title, TITLE_CHARS),
            date: date.map(|date| date.date()),
            summary: plain::shortened(&summary, SUMMARY_CHARS),
            tags,
            is_hidden: path.ends_with(HIDDEN_SUFFIX)
                || layout.is_never_built(path)
                || layout.hides(path, facts),
        })
    }

    pub fn is_on_the_site(&self, today: Date) -> bool {
        !self.is_hidden && self.date.is_none_or(|date| date <= today)
    }
}
