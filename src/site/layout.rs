//! Where each language of each post lives in the repository.

use super::config::Section;
use super::generator::{Generator, HIDDEN_SUFFIX};
use super::language::Language;
use super::safe::Dialect;
use super::tree::{self, join};
use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};

pub const PAGE_EXTENSIONS: [&str; 3] = [".md", ".markdown", ".mdx"];

#[derive(Debug, Clone)]
pub struct Layout {
    pub dialect: Dialect,
    /// The folder that holds the generator's configuration.
    pub root: String,
    pub content: String,
    pub static_files: String,
    pub images: String,
    /// Such as `https://example.com`, when known.
    pub origin: Option<String>,
    /// The path that the site is served under, such as `/blog`; empty at the root.
    pub base: String,
    /// The zone that dates in addresses are taken in.
    pub url_zone: Option<jiff::tz::TimeZone>,
    pub clean_urls: bool,
    pub sections: Vec<Section>,
    /// One for each section in each language, the source language first.
    pub shelves: Vec<Shelf>,
}

/// One section in one language.
#[derive(Debug, Clone)]
pub struct Shelf {
    pub section: String,
    pub language: Language,
    pub folder: String,
    /// Stands before the extension, such as `.en`.
    pub suffix: String,
    /// A post's address below the base, with placeholders such as `:slug`.
    pub url: String,
    /// The site's own pattern would give every language one address, so each page must state its own.
    pub needs_permalink: bool,
}

/// A post, whatever its language.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PostId {
    pub section: String,
    /// The path inside the section's folder, without suffix and extension.
    pub name: String,
    pub extension: String,
}

impl Layout {
    pub fn generator(&self) -> Generator {
        self.dialect.generator
    }

    pub fn section(&self, name: &str) -> Option<&Section> {
        self.sections.iter().find(|section| section.name == name)
    }

    pub fn shelves_of<'a>(&'a self, section: &'a str) -> impl Iterator<Item = &'a Shelf> {
        self.shelves
            .iter()
            .filter(move |shelf| shelf.section == section)
    }

    pub fn shelf(&self, section: &str, language: &Language) -> Option<&Shelf> {
        self.shelves
            .iter()
            .find(|shelf| shelf.section == section && shelf.language == *language)
    }

    pub fn index_path(&self, shelf: &Shelf) -> String {
        let folder = shelf.folder.trim_end_matches("_posts");
        join(&[
            folder,
            &format!("{}{}.md", self.generator().index_file(), shelf.suffix),
        ])
    }

    /// The first ten hex digits of the MD5 of the post's path in the source language.
    pub fn token(&self, post: &PostId) -> String {
        let path = self
            .shelves_of(&post.section)
            .next()
            .map(|shelf| shelf.path(post))
            .unwrap_or_default();
        hex::encode(&Md5::digest(path)[..5])
    }

    /// The post that a file belongs to, whether or not it is hidden.
    pub fn post_at(&self, path: &str) -> Option<(PostId, &Shelf)> {
        let path = path.strip_suffix(HIDDEN_SUFFIX).unwrap_or(path);
        let (stem, extension) = split_extension(path)?;
        let (name, shelf) = (self.shelves.iter())
            .filter_map(|shelf| {
                Some((
                    tree::inside(stem, &shelf.folder)?.strip_suffix(&shelf.suffix)?,
                    shelf,
                ))
            })
            .min_by_key(|(name, _)| name.len())?;
        let is_bundle =
            name.contains('/') && matches!(self.generator(), Generator::Hugo | Generator::Astro);
        let is_listing = match tree::file_name(name).split('.').next() {
            Some("index") => !is_bundle,
            Some("_index" | "README" | "") | None => true,
            Some(_) => false,
        };
        let post = PostId {
            section: shelf.section.clone(),
            name: name.to_owned(),
            extension: extension.to_owned(),
        };
        (!is_listing).then_some((post, shelf))
    }

    /// Whether the generator builds a page from this file.
    pub fn is_page(&self, path: &str) -> bool {
        let is_built = |rest: &str| {
            !rest
                .split('/')
                .any(|name| name.starts_with('.') || name == "node_modules")
        };
        let astro_pages = || {
            tree::inside(path, &join(&[&self.root, "src/pages"]))
                .filter(|_| self.generator() == Generator::Astro)
        };
        split_extension(path).is_some()
            && (tree::inside(path, &self.content)
                .or_else(astro_pages)
                .is_some_and(is_built)
                || self
                    .shelves
                    .iter()
                    .any(|shelf| tree::inside(path, &shelf.folder).is_some_and(is_built)))
    }
}

impl Shelf {
    pub fn path(&self, post: &PostId) -> String {
        join(&[
            &self.folder,
            &format!("{}{}{}", post.name, self.suffix, post.extension),
        ])
    }
}

pub fn split_extension(path: &str) -> Option<(&str, &'static str)> {
    PAGE_EXTENSIONS
        .into_iter()
        .find_map(|extension| Some((path.strip_suffix(extension)?, extension)))
}
