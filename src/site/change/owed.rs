//! Translations that are missing, or older than their source.

use super::patch::Patch;
use super::rows;
use crate::site::content::convention::translation::Translating;
use crate::site::content::layout::{PostId, SectionFolder};
use crate::site::content::page::Page;
use crate::site::content::posts::{self, Post};
use crate::site::content::site::Site;
use crate::site::ids::BlobId;
use crate::site::text::language::Language;

/// One page to write.
#[derive(Debug, Clone)]
pub struct OwedPage {
    pub section: String,
    /// `None` for a section's index page.
    pub post: Option<PostId>,
    pub source: String,
    pub source_language: Language,
    pub path: String,
    pub language: Language,
    /// The source as it was when the existing translation was made.
    pub stale_since: Option<BlobId>,
}

/// What an owed page is made from.
pub(super) struct Update {
    pub source: Page,
    /// From the source as it was, to the source as it is.
    pub patch: Patch,
    /// The page to bring up to date. A new one has only its front matter.
    pub page: Page,
}

/// A translation without a stamp is owed only once a revision has left it behind.
pub(super) fn pages(site: &Site) -> Vec<OwedPage> {
    let mut owed = Vec::new();
    for post in posts::all(site) {
        owed.extend(translations_of(site, &post));
    }
    // Last, so that their rows can link to the posts above.
    owed.extend(
        site.layout
            .folders
            .iter()
            .filter(|folder| folder.is_written)
            .filter_map(|folder| index_of_new(site, folder)),
    );
    owed
}

impl OwedPage {
    pub(super) fn files(&self, site: &Site) -> Vec<BlobId> {
        let mut files = site.tree.ids([&self.source, &self.path]);
        files.extend(self.stale_since.clone());
        files.extend(rows::index_files(site, &self.section));
        files
    }

    /// `None` if a file that it needs cannot be read.
    pub(super) fn update(&self, site: &Site) -> Option<Update> {
        let dialect = site.layout.dialect_of(&self.source);
        let source = Page::parse(site.text(&self.source)?, dialect);
        let (old_source, page) = match &self.stale_since {
            Some(blob) => (
                Page::parse(site.blob_text(blob)?, dialect),
                Page::parse(site.text(&self.path)?, dialect),
            ),
            None => (Page::default(), self.blank_page(site, &source)?),
        };
        Some(Update {
            patch: Patch::between(&old_source, &source, dialect),
            source,
            page,
        })
    }

    fn blank_page(&self, site: &Site, source: &Page) -> Option<Page> {
        let translating = Translating {
            site,
            source_path: &self.source,
            path: &self.path,
            folder: site.layout.folder(&self.section, &self.language)?,
            post: self.post.as_ref(),
        };
        Some(Page {
            front: translating.front_matter(&source.front, |file| site.tree.has(file)),
            body: String::new(),
            margins: None,
            ..source.clone()
        })
    }
}

fn translations_of(site: &Site, post: &Post) -> Vec<OwedPage> {
    let origin = post.origin(site);
    if !site.layout.understands(&post.id) || origin.is_hidden(site) {
        return Vec::new();
    }
    let mut owed = Vec::new();
    for folder in site
        .layout
        .folders_of(&post.id.section)
        .filter(|folder| folder.is_written && folder.language != origin.language)
    {
        let existing = post.file_in(&folder.language);
        let path = existing.map_or_else(|| folder.path_of(&post.id), |file| file.path.clone());
        let stale_since = match existing {
            // Its place is taken, by the post itself where a key states another language than its folder's.
            None if site.tree.has(&path) => continue,
            None => None,
            Some(file) => match site.translated_from(&file.path) {
                Some(blob) if !file.is_hidden(site) && site.tree.id(&origin.path) != Some(blob) => {
                    Some(blob.clone())
                }
                _ => continue,
            },
        };
        owed.push(OwedPage {
            section: folder.section.clone(),
            post: Some(post.id.clone()),
            source: origin.path.clone(),
            source_language: origin.language.clone(),
            path,
            language: folder.language.clone(),
            stale_since,
        });
    }
    owed
}

/// `None` unless the folder does not exist yet, and the source language has an index to translate.
fn index_of_new(site: &Site, folder: &SectionFolder) -> Option<OwedPage> {
    let layout = &site.layout;
    let source_folder = layout.folders_of(&folder.section).next()?;
    let source = layout.index_path(source_folder);
    let path = layout.index_path(folder);
    if site.tree.has_folder(&folder.path) || !site.tree.has(&source) || site.tree.has(&path) {
        return None;
    }
    Some(OwedPage {
        section: folder.section.clone(),
        post: None,
        source,
        source_language: source_folder.language.clone(),
        path,
        language: folder.language.clone(),
        stale_since: None,
    })
}
