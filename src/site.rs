//! The blog as data: a snapshot of the repository goes in, and a set of changes comes out.
//!
//! Nothing here does I/O, reads a clock or awaits. Where a plan needs files that the snapshot lacks, a `wanted`
//! function names them and the caller loads them first.

mod align;
mod anchors;
pub mod article;
pub mod backlog;
pub mod catch_up;
pub mod config;
mod convention;
pub mod dates;
mod detect;
pub mod diff;
pub mod facts;
pub mod fence;
mod front_matter;
pub mod generator;
mod image_names;
pub mod index;
pub mod language;
pub mod layout;
pub mod leaks;
pub mod links;
pub mod live;
pub mod markdown;
pub mod merge;
mod names;
mod orphans;
pub mod page;
mod patch;
mod percent;
pub mod photos;
pub mod plan;
pub mod posts;
pub mod preview;
pub mod publish;
mod relink;
pub mod remove;
pub mod replacement;
pub mod revert;
pub mod revise;
mod routes;
mod rows;
pub mod safe;
mod stamp;
mod stand_in;
pub mod text;
pub mod tree;
pub mod units;
mod unlink;
mod urls;
pub mod visibility;

pub use detect::is_site_setting;

use config::Config;
use facts::Facts;
use language::Language;
use layout::Layout;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use tree::{BlobId, Tree};

/// What the environment says about the blog.
#[derive(Debug, Clone)]
pub struct Blog {
    /// Never empty. The first is the source language.
    pub languages: Vec<Language>,
    pub zone: jiff::tz::TimeZone,
    pub url: Option<url::Url>,
}

/// The repository at one commit.
#[derive(Clone)]
pub struct Site {
    pub blog: Blog,
    pub tree: Arc<Tree>,
    pub config: Config,
    pub layout: Layout,
    /// The generator's own configuration, by path. The bot never edits it.
    pub settings: BTreeMap<String, String>,
    /// The files that have been loaded.
    pub texts: HashMap<BlobId, String>,
    /// What is known of every page, once loaded.
    pub facts: Arc<HashMap<BlobId, Facts>>,
    /// By [`Site::file_key`]: the source that a translation without a stamp matched, before a revision left it behind.
    pub left_behind: HashMap<String, BlobId>,
}

/// Why a change cannot be planned. Asking again does not help until the owner has changed something.
#[derive(Debug, Clone, PartialEq)]
pub enum Problem {
    UnknownGenerator,
    BadConfig(String),
    UnclosedFrontMatter,
    BadFrontMatter(String),
    RepeatedKey(String),
    UnreadableDate(String),
    AmbiguousDate(String),
    /// The generator would hide the post until then.
    FutureDate(String),
    EmptyPost,
    PostTooLarge,
    /// The site's schema requires a front-matter key for which there is no value.
    RequiredKey(String),
    NoSuchPost,
    NoSuchLanguage(Language),
    AmbiguousPost,
    NotOurCommit,
    /// Not UTF-8, or not plain Markdown where it would change.
    NotEditable(String),
    /// An edit to this file's front matter would reach other keys, or would not be read as meant.
    TangledFrontMatter(String),
    /// Changed in the repository in a way that the plan would overwrite.
    Clash(Vec<String>),
}

impl Site {
    pub fn new(
        blog: Blog,
        tree: Arc<Tree>,
        config: Config,
        settings: BTreeMap<String, String>,
    ) -> Result<Self, Problem> {
        let layout = detect::layout(&blog, &tree, &config, &settings)?;
        Ok(Self {
            blog,
            tree,
            config,
            layout,
            settings,
            texts: HashMap::new(),
            facts: Arc::default(),
            left_behind: HashMap::new(),
        })
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.texts.get(self.tree.id(path)?).map(String::as_str)
    }

    pub fn facts(&self, path: &str) -> Option<&Facts> {
        self.facts.get(self.tree.id(path)?)
    }

    /// Stands for one file at one path with one content.
    fn file_key(&self, path: &str) -> Option<String> {
        Some(tree::blob_id(
            format!("{path} {}", self.tree.id(path)?).as_bytes(),
        ))
    }

    /// The source as this translation last matched it, where that is known.
    fn translated_from(&self, path: &str) -> Option<&BlobId> {
        match &self.facts(path)?.stamp {
            Some(stamp) => Some(&stamp.blob),
            None => self.left_behind.get(&self.file_key(path)?),
        }
    }

    fn editable_text(&self, path: &str) -> Result<&str, Problem> {
        self.text(path)
            .ok_or_else(|| Problem::NotEditable(path.to_owned()))
    }
}
