//! Where each language of each post lives in the repository.

use crate::site::config::Section;
use crate::site::generators::generator::Generator;
use crate::site::ids::PostToken;
use crate::site::paths;
use crate::site::text::language::Language;
use crate::site::text::syntax::Dialect;
use jiff::tz::TimeZone;
use md5::{Digest, Md5};

/// Ten hex digits, which leave room in a button's data.
const TOKEN_BYTES: usize = 5;

/// What the environment says about the blog.
#[derive(Debug, Clone)]
pub struct Blog {
    /// Never empty. The first is the source language.
    pub languages: Vec<Language>,
    pub zone: TimeZone,
    pub url: Option<url::Url>,
}

#[derive(Clone)]
pub struct Layout {
    pub generator: &'static dyn Generator,
    pub dialect: Dialect,
    pub content: String,
    /// A folder outside the content whose files are pages too.
    pub pages: Option<String>,
    /// The folders whose files are served from the site's root. Never empty.
    pub served: Vec<String>,
    pub images: String,
    /// Such as `https://example.com`, when known.
    pub origin: Option<String>,
    /// The path that the site is served under, such as `/blog`; empty at the root.
    pub base: String,
    /// The zone that dates in addresses are taken in.
    pub address_zone: TimeZone,
    pub page_ending: &'static str,
    pub post_ending: &'static str,
    pub sections: Vec<Section>,
    /// One for each section in each language, the source language first.
    pub folders: Vec<SectionFolder>,
}

/// One section in one language.
#[derive(Debug, Clone)]
pub struct SectionFolder {
    pub section: String,
    pub language: Language,
    pub path: String,
    /// Stands before the extension, such as `.en`.
    pub suffix: String,
    /// A post's address below the base, with placeholders such as `:slug`.
    pub address_pattern: String,
    /// The site's own pattern would give every language one address, so each page must state its own.
    pub shares_addresses: bool,
}

/// A post, whatever its language.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PostId {
    pub section: String,
    /// The path inside the section's folder, without suffix and extension.
    pub name: String,
    pub extension: String,
}

impl Blog {
    pub fn source_language(&self) -> &Language {
        &self.languages[0]
    }

    pub fn languages_other_than(&self, language: &Language) -> Vec<Language> {
        self.languages
            .iter()
            .filter(|other| *other != language)
            .cloned()
            .collect()
    }

    /// Its place in the list. One that is not listed comes last.
    pub fn rank(&self, language: &Language) -> usize {
        self.languages
            .iter()
            .position(|own| own == language)
            .unwrap_or(self.languages.len())
    }
}

impl Layout {
    pub fn section(&self, name: &str) -> Option<&Section> {
        self.sections.iter().find(|section| section.name == name)
    }

    pub fn folders_of<'a>(&'a self, section: &'a str) -> impl Iterator<Item = &'a SectionFolder> {
        self.folders
            .iter()
            .filter(move |folder| folder.section == section)
    }

    pub fn folder(&self, section: &str, language: &Language) -> Option<&SectionFolder> {
        self.folders
            .iter()
            .find(|folder| folder.section == section && folder.language == *language)
    }

    /// Where new files go that are served as they are.
    pub fn static_folder(&self) -> &str {
        &self.served[0]
    }

    pub fn index_path(&self, folder: &SectionFolder) -> String {
        let parent = folder
            .path
            .strip_suffix(self.generator.posts_folder())
            .unwrap_or(&folder.path);
        paths::join(&[
            parent,
            &format!("{}{}.md", self.generator.index_file(), folder.suffix),
        ])
    }

    pub fn index_paths(&self, section: &str) -> Vec<String> {
        self.folders_of(section)
            .map(|folder| self.index_path(folder))
            .collect()
    }

    /// The start of the MD5 of the post's path in the source language.
    pub fn token(&self, post: &PostId) -> PostToken {
        let source_folder = self.folders_of(&post.section).next();
        let path = source_folder
            .map(|folder| folder.path_of(post))
            .unwrap_or_default();
        PostToken::new(hex::encode(&Md5::digest(path)[..TOKEN_BYTES]))
    }

    /// The post that a file belongs to, whether or not it is hidden.
    pub fn post_at(&self, path: &str) -> Option<(PostId, &SectionFolder)> {
        let (stem, extension) = paths::split_extension(paths::shown(path))?;
        // The shortest name is left by the deepest folder and the longest suffix.
        let candidates = self
            .folders
            .iter()
            .filter_map(|folder| Some((folder.name_of(stem)?, folder)));
        let (name, folder) = candidates.min_by_key(|(name, _)| name.len())?;
        let is_a_post = match paths::base_name(name) {
            "index" => name.contains('/') && self.generator.has_bundles(),
            "_index" | "README" | "" => false,
            _ => true,
        };
        if !is_a_post {
            return None;
        }
        let post = PostId {
            section: folder.section.clone(),
            name: name.to_owned(),
            extension: extension.to_owned(),
        };
        Some((post, folder))
    }

    pub fn is_post(&self, path: &str) -> bool {
        self.post_at(path).is_some()
    }

    /// Whether the generator builds a page from this file.
    pub fn is_page(&self, path: &str) -> bool {
        if !paths::is_markdown(path) {
            return false;
        }
        let is_skipped = |name: &str| name.starts_with('.') || name == "node_modules";
        let is_built_from = |folder: &String| {
            paths::inside(path, folder).is_some_and(|rest| !rest.split('/').any(is_skipped))
        };
        is_built_from(&self.content)
            || self.pages.as_ref().is_some_and(is_built_from)
            || self
                .folders
                .iter()
                .any(|folder| is_built_from(&folder.path))
    }
}

impl SectionFolder {
    pub fn path_of(&self, post: &PostId) -> String {
        paths::join(&[
            &self.path,
            &format!("{}{}{}", post.name, self.suffix, post.extension),
        ])
    }

    pub fn is_same_place(&self, other: &Self) -> bool {
        self.path == other.path && self.suffix == other.suffix
    }

    fn name_of<'p>(&self, stem: &'p str) -> Option<&'p str> {
        paths::inside(stem, &self.path)?.strip_suffix(&self.suffix)
    }
}

impl PostId {
    /// For a bundle, its folder.
    pub fn name_without_index(&self) -> &str {
        self.name.strip_suffix("/index").unwrap_or(&self.name)
    }

    pub fn is_bundle(&self) -> bool {
        self.name_without_index() != self.name
    }

    /// Such a file is a program, and is neither revised nor translated.
    pub fn is_mdx(&self) -> bool {
        self.extension == ".mdx"
    }
}
