//! The changes for one commit, and what the owner should hear about them.

use crate::site::content::addresses;
use crate::site::content::convention::demands;
use crate::site::content::evidence::Evidence;
use crate::site::content::facts::Facts;
use crate::site::content::page::Page;
use crate::site::content::posts::Post;
use crate::site::content::site::Site;
use crate::site::content::stamp::Stamp;
use crate::site::ids::{BlobId, PostToken};
use crate::site::problem::Problem;
use crate::site::text::front_matter::FrontMatter;
use crate::site::text::language::Language;
use crate::site::text::merge;
use crate::site::tree::{Change, Changes};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Debug, Default)]
pub struct Plan {
    pub changes: Changes,
    /// Files that come back or move, and were executable. One that stays in its place keeps its mode anyway.
    pub executable: BTreeSet<String>,
    /// The old path of each file that moves, by its new one.
    pub renamed: BTreeMap<String, String>,
    /// By path: the words of a translation that came out as they were, although their source has changed.
    pub same_words: BTreeMap<String, Vec<String>>,
    pub report: Report,
}

/// Stored with each attempt to commit, so that a commit that is found later can still be reported.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub title: String,
    /// Of the post that the commit is about, if it is about one.
    pub token: Option<PostToken>,
    /// The token that it had, if the commit moves it.
    pub moved_from: Option<PostToken>,
    /// Old addresses that no longer lead to it.
    pub lost_addresses: Vec<String>,
    /// The heading of the index table that a new post is listed in.
    pub table: Option<String>,
    /// `None` where only the build knows the address.
    pub urls: Vec<(Language, Option<String>)>,
    /// Of the first page that a reader will see changed.
    pub evidence: Option<Evidence>,
    pub dead_links: BTreeSet<String>,
    pub dropped_keys: BTreeSet<String>,
    /// The site's schema does not allow them.
    pub dropped_tags: BTreeSet<String>,
    /// Languages that were asked for, and that the site does not build.
    pub unbuilt: Vec<Language>,
    /// Pages whose links were turned into text.
    pub unlinked: BTreeSet<String>,
    /// Pages whose links by file name were turned into addresses.
    pub relinked: BTreeSet<String>,
    /// Languages that the post is left without, or left out of date in.
    pub missing: Vec<Language>,
    /// Languages that were left outdated, so as not to overwrite the owner's words.
    pub left: Vec<Language>,
    /// By [`Site::file_key`]: the source that each translation without a stamp was left at.
    pub left_behind: Vec<(String, BlobId)>,
    /// Languages in which the translator spelled out something private, which was masked.
    pub masked: Vec<Language>,
    /// The version of the draft that the commit was planned from.
    pub draft_version: Option<String>,
    pub pages_written: usize,
    /// There were too many pages for one commit.
    pub has_more: bool,
    /// The post is no longer in the repository.
    pub is_removal: bool,
}

impl Plan {
    pub(super) fn about(site: &Site, post: &Post) -> Self {
        let report = Report {
            title: post.title(site),
            token: Some(site.layout.token(&post.id)),
            ..Report::default()
        };
        Self {
            report,
            ..Self::default()
        }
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

    /// For a file whose present text, if it has one, was not read.
    pub(super) fn add(&mut self, path: &str, text: String) {
        self.changes.insert(path.to_owned(), Change::Text(text));
    }

    pub(super) fn rename(&mut self, site: &Site, from: &str, to: &str, content: Change) {
        // Deleting a file that only this plan had would fail the commit.
        if site.tree.has(from) {
            self.remove(from);
        } else {
            self.changes.remove(from);
        }
        self.changes.insert(to.to_owned(), content);
        self.renamed.insert(to.to_owned(), from.to_owned());
        if site.tree.is_executable(from) {
            self.executable.insert(to.to_owned());
        }
    }

    pub(super) fn remove(&mut self, path: &str) {
        self.changes.insert(path.to_owned(), Change::Remove);
    }

    pub(super) fn write_page(
        &mut self,
        site: &Site,
        language: &Language,
        path: &str,
        text: String,
    ) {
        self.report_page(site, language, path, &text);
        self.report.pages_written += 1;
        self.write(site, path, text);
    }

    pub(super) fn report_page(&mut self, site: &Site, language: &Language, path: &str, text: &str) {
        let served_at = |text: &str| {
            let facts = Facts::of(text, None);
            let is_hidden = !site.layout.is_page(path) || site.layout.hides(path, &facts);
            (addresses::url(&site.layout, path, Some(&facts)), is_hidden)
        };
        let (url, is_hidden) = served_at(text);
        if self.report.evidence.is_none()
            && !is_hidden
            && let Some(url) = &url
        {
            let old = site
                .text_if_loaded(path)
                .filter(|old| served_at(old) == (Some(url.clone()), false));
            self.report.evidence = Evidence::of(url, old, text);
        }
        self.report.urls.push((language.clone(), url));
    }

    /// For a page that was read from `path` and then changed.
    pub(super) fn write_edited_page(
        &mut self,
        site: &Site,
        language: &Language,
        path: &str,
        page: &Page,
    ) -> Result<(), Problem> {
        let mut page = page.clone();
        if let Some(before) = site.facts(path) {
            addresses::keep_known(&site.layout, path, before, &mut page.front);
        }
        if !page.front.differs_only_as_edited() {
            return Err(Problem::TangledFrontMatter(path.to_owned()));
        }
        let original = site.text(path).unwrap_or_default();
        if let Some((_, folder)) = site.layout.post_at(path) {
            let before = site
                .text(path)
                .map(|text| FrontMatter::split_leniently(text).0);
            demands::check(&folder.rules.schema, &page.front, before.as_ref())
                .map_err(Problem::Unfit)?;
        }
        let text = merge::with_line_endings_of(original, page.render(site.layout.dialect));
        self.write_page(site, language, path, text);
        Ok(())
    }

    /// When a source and its translation are mended together, the translation has not become stale.
    pub(super) fn keep_stamps_current(&mut self, site: &Site) {
        self.keep_stamps_current_since(site, &Changes::new());
    }

    /// The same, where the stamps stand for the sources as `earlier` leaves them.
    pub(super) fn keep_stamps_current_since(&mut self, site: &Site, earlier: &Changes) {
        let mut new_by_old = HashMap::new();
        for (path, change) in &self.changes {
            let old_path = self.renamed.get(path).unwrap_or(path);
            let old = match earlier.get(old_path) {
                Some(Change::Text(text)) => Some(BlobId::of(text)),
                _ => site.tree.id(old_path).cloned(),
            };
            if let (Change::Text(text), Some(old)) = (change, old) {
                new_by_old.insert(old, BlobId::of(text));
            }
        }
        for change in self.changes.values_mut() {
            if let Change::Text(text) = change
                && let Some(stamp) = Stamp::read(&FrontMatter::split_leniently(text).0)
                && let Some(new) = new_by_old.get(&stamp.blob)
            {
                *text = text.replacen(stamp.blob.as_str(), new.as_str(), 1);
            }
        }
    }
}
