//! The changes for one commit, and what the owner should hear about them.

use super::facts::Facts;
use super::language::Language;
use super::page::Stamp;
use super::posts::Post;
use super::tree::{self, Change, Changes};
use super::{Site, front_matter::FrontMatter};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};

#[derive(Debug, Default)]
pub struct Plan {
    pub changes: Changes,
    pub report: Report,
}

/// Stored with each attempt to commit, so that a commit that is found later can still be reported.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Report {
    pub title: String,
    /// Of the post that the commit is about, if it is about one.
    pub token: Option<String>,
    pub urls: Vec<(Language, String)>,
    pub dead_links: BTreeSet<String>,
    pub dropped_keys: BTreeSet<String>,
    /// Pages whose links were turned into text.
    pub unlinked: BTreeSet<String>,
    /// Languages that the post is left without, or left out of date in.
    pub missing: Vec<Language>,
    pub pages_written: usize,
    /// The post is no longer in the repository.
    pub is_removal: bool,
}

impl Plan {
    pub(super) fn about(site: &Site, post: &Post) -> Self {
        let report = Report { title: post.title(site), token: Some(site.layout.token(&post.id)), ..Report::default() };
        Self { report, ..Self::default() }
    }

    /// The file as this plan leaves it so far.
    pub(super) fn text<'a>(&'a self, site: &'a Site, path: &str) -> Option<&'a str> {
        match self.changes.get(path) {
            Some(Change::Text(text)) => Some(text),
            Some(_) => None,
            None => site.text(path),
        }
    }

    pub(super) fn write(&mut self, site: &Site, path: &str, text: String) {
        if site.text(path) == Some(&text) {
            self.changes.remove(path);
        } else {
            self.changes.insert(path.to_owned(), Change::Text(text));
        }
    }

    pub(super) fn write_page(&mut self, site: &Site, language: &Language, path: &str, text: String) {
        self.report.urls.push((language.clone(), site.url(path, Some(&Facts::of(&text, None)))));
        self.report.pages_written += 1;
        self.write(site, path, text);
    }

    /// When a source and its translation are mended together, the translation has not become stale.
    pub(super) fn keep_stamps_current(&mut self, site: &Site) {
        let renewed = |(path, change): (&String, &Change)| match change {
            Change::Text(text) => Some((site.tree.id(path)?.clone(), tree::blob_id(text.as_bytes()))),
            _ => None,
        };
        let renewed: HashMap<_, _> = self.changes.iter().filter_map(renewed).collect();
        for change in self.changes.values_mut() {
            if let Change::Text(text) = change
                && let Ok((Some(front), _)) = FrontMatter::split(text)
                && let Some(stamp) = Stamp::read(&front)
                && let Some(new) = renewed.get(&stamp.blob)
            {
                *text = text.replacen(&stamp.blob, new, 1);
            }
        }
    }
}
