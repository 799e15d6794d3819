//! Where each language of each post lives in the repository.

use super::facts::Facts;
use crate::site::config::Section;
use crate::site::generators::generator::Generator;
use crate::site::generators::mdx::Mdx;
use crate::site::generators::outline::Outline;
use crate::site::generators::place::{Hiding, Rules, Standing};
use crate::site::ids::PostToken;
use crate::site::paths;
use crate::site::problem::{Problem, Question};
use crate::site::text::dates;
use crate::site::text::language::Language;
use crate::site::text::syntax::Dialect;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use md5::{Digest, Md5};
use std::collections::BTreeMap;

pub const MDX_EXTENSION: &str = ".mdx";
/// Ten hex digits, which leave room in a button's data.
const TOKEN_BYTES: usize = 5;

/// What the environment says about the blog.
#[derive(Debug, Clone)]
pub struct BlogSettings {
    /// Empty leaves them to the site.
    pub languages: Vec<Language>,
    pub zone: TimeZone,
    pub url: Option<url::Url>,
}

#[derive(Debug, Clone)]
pub struct Blog {
    /// Those that the bot writes. Never empty, and the first is the source language.
    pub languages: Vec<Language>,
    /// Those that the owner asked for, and the site does not build.
    pub unbuilt_languages: Vec<Language>,
    pub zone: TimeZone,
}

#[derive(Clone)]
pub struct Layout {
    pub generator: &'static dyn Generator,
    pub dialect: Dialect,
    pub outline: Outline,
    /// Where photos go if no post shows otherwise.
    pub images: String,
    /// Such as `https://example.com`, when known.
    pub origin: Option<String>,
    /// The path that the site is served under, such as `/blog`; empty at the root.
    pub base: String,
    /// Those that have a command.
    pub sections: Vec<Section>,
    /// Of each section in each of the site's languages, the source language first.
    pub folders: Vec<SectionFolder>,
    /// Each section that has no folder of its own, and the one that takes its posts.
    pub borrowed_folders: BTreeMap<String, String>,
    /// Tells which posts have expired.
    pub read_at: Timestamp,
    /// What the owner must answer before a page is written.
    pub questions: Vec<Question>,
    /// Why the layout is as it is, and what was taken on trust. Both are for `doctor`.
    pub findings: Vec<String>,
    pub assumptions: Vec<String>,
}

/// One section in one language.
#[derive(Debug, Clone)]
pub struct SectionFolder {
    pub section: String,
    pub language: Language,
    /// As the site spells it.
    pub language_name: String,
    pub path: String,
    /// Stands before the extension, such as `.en`.
    pub suffix: String,
    /// Whether new pages in this language go here. Otherwise it is only read.
    pub is_written: bool,
    /// The address pattern is the owner's, and is complete as it stands.
    pub has_given_address: bool,
    pub rules: Rules,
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

    /// An MDX file has rules of its own, whatever the site's other pages have.
    pub fn dialect_of(&self, path: &str) -> Dialect {
        if self.dialect.syntax.is_mdx() || !paths::shown(path).ends_with(MDX_EXTENSION) {
            return self.dialect;
        }
        Dialect {
            syntax: &Mdx,
            raw_html: false,
            math: self.dialect.math,
        }
    }

    /// Whether the post's text can be revised and translated.
    pub fn understands(&self, post: &PostId) -> bool {
        !post.is_mdx() || self.generator.builds_mdx()
    }

    /// The section that holds this one's posts, which is nearly always itself.
    pub fn home_of<'a>(&'a self, section: &'a str) -> &'a str {
        self.borrowed_folders
            .get(section)
            .map_or(section, String::as_str)
    }

    pub fn folders_of<'a>(
        &'a self,
        section: &str,
    ) -> impl Iterator<Item = &'a SectionFolder> + use<'a> {
        let home = self.home_of(section).to_owned();
        self.folders
            .iter()
            .filter(move |folder| folder.section == home)
    }

    pub fn folder(&self, section: &str, language: &Language) -> Option<&SectionFolder> {
        let in_language = || {
            self.folders_of(section)
                .filter(|folder| folder.language == *language)
        };
        in_language()
            .find(|folder| folder.is_written)
            .or(in_language().next())
    }

    /// Where a new post in this section and language goes, if the site would build it.
    pub fn folder_to_write(
        &self,
        section: &str,
        language: &Language,
    ) -> Result<&SectionFolder, Problem> {
        self.require_answers()?;
        let is_built = |folder: &SectionFolder| folder.rules.standing.takes_new_posts();
        match self.folder(section, language) {
            Some(folder) if folder.is_written => Ok(folder),
            Some(folder) if !self.folders_of(section).any(is_built) => {
                Err(Problem::NotBuilt(folder.path.clone()))
            }
            _ => Err(Problem::LanguageNotBuilt(language.to_string())),
        }
    }

    pub fn require_answers(&self) -> Result<(), Problem> {
        match self.questions.first() {
            Some(question) => Err(Problem::Undecided(question.clone())),
            None => Ok(()),
        }
    }

    /// How the page at this path is taken off the site.
    pub fn hiding(&self, path: &str) -> Hiding {
        self.post_at(path)
            .map_or(self.outline.hiding, |(_, folder)| folder.rules.hiding)
    }

    /// Whether the page's front matter keeps it off the site.
    pub fn hides(&self, path: &str, facts: &Facts) -> bool {
        let is_a_draft = !facts.hiding_keys.is_empty() && facts.is_hidden_by(self.hiding(path));
        let has_no_page = facts.is_unrendered
            && self
                .post_at(path)
                .is_some_and(|(_, folder)| folder.rules.obeys_build_options);
        is_a_draft || has_no_page || self.has_expired(path, facts)
    }

    /// Such as a translation into a language that the site does not declare.
    pub fn is_never_built(&self, path: &str) -> bool {
        self.post_at(path)
            .is_some_and(|(_, folder)| folder.rules.standing == Standing::NotBuilt)
    }

    pub fn has_expired(&self, path: &str, facts: &Facts) -> bool {
        let Some(written) = &facts.expires else {
            return false;
        };
        let obeys_expiry = self
            .post_at(path)
            .is_some_and(|(_, folder)| folder.rules.obeys_expiry);
        let expiry = dates::parse(written, &self.outline.builders_zone());
        obeys_expiry && expiry.is_ok_and(|date| date.timestamp() <= self.read_at)
    }

    /// Where new files go that are served as they are.
    pub fn static_folder(&self) -> &str {
        &self.outline.served[0]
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
        token_of(&path)
    }

    /// The post that a file belongs to, whether or not it is hidden.
    pub fn post_at(&self, path: &str) -> Option<(PostId, &SectionFolder)> {
        let path = paths::shown(path);
        let (stem, extension) = paths::split_extension(path)?;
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
        if !is_a_post || !folder.rules.files.admit(path) || !self.outline.built.admit(path) {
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
        if !paths::is_markdown(path) || !self.outline.built.admit(path) {
            return false;
        }
        let is_skipped = |name: &str| name.starts_with('.') || name == "node_modules";
        let is_built_from = |folder: &String| {
            paths::inside(path, folder).is_some_and(|rest| !rest.split('/').any(is_skipped))
        };
        is_built_from(&self.outline.content)
            || self.outline.pages.as_ref().is_some_and(is_built_from)
            || self
                .folders
                .iter()
                .any(|folder| is_built_from(&folder.path))
    }
}

pub fn token_of(path: &str) -> PostToken {
    PostToken::new(hex::encode(&Md5::digest(path)[..TOKEN_BYTES]))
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

    pub fn is_mdx(&self) -> bool {
        self.extension == MDX_EXTENSION
    }
}
