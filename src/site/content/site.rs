//! The repository at one commit, and as much of its content as has been loaded.

use super::addresses;
use super::discovery::{self, Given};
use super::facts::{Facts, FactsByBlob};
use super::layout::{Blog, Layout};
use crate::site::config::Config;
use crate::site::generators::project::Files;
use crate::site::ids::{BlobId, PostToken};
use crate::site::problem::Problem;
use crate::site::tree::Tree;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

#[derive(Clone)]
pub struct Site {
    pub blog: Blog,
    pub tree: Arc<Tree>,
    pub config: Config,
    pub layout: Layout,
    /// The generator's own configuration, by path. The bot never edits it.
    pub setting_files: BTreeMap<String, String>,
    /// The token that each post has since it was moved, by the one that it had. Old buttons carry that.
    pub moves: HashMap<PostToken, PostToken>,
    /// Every blob that has been asked for. `None` for one that is gone, or is not text.
    pub(super) texts: Arc<HashMap<BlobId, Option<String>>>,
    pub(super) facts: Option<Arc<FactsByBlob>>,
    /// By [`Site::file_key`]: the source that a translation without a stamp matched, before a revision left it behind.
    pub(super) left_behind: Option<HashMap<String, BlobId>>,
}

/// One attempt to work out a site from the texts that are at hand.
pub enum Opening {
    /// The caller loads these, and tries again.
    Lacking(Vec<BlobId>),
    Done {
        site: Box<Result<Site, Problem>>,
        /// With these texts, the next attempt is the only one.
        read: Vec<BlobId>,
    },
}

impl Site {
    pub fn open(tree: &Arc<Tree>, texts: &HashMap<BlobId, String>, given: Given) -> Opening {
        let files = Files::new(tree, texts);
        let discovered = discovery::discover(&files, given);
        let lacking = files.lacking();
        if !lacking.is_empty() {
            return Opening::Lacking(lacking);
        }
        let site = discovered.map(|found| Self {
            blog: found.blog,
            tree: tree.clone(),
            config: given.config.clone(),
            layout: found.layout,
            setting_files: found.setting_files,
            moves: HashMap::new(),
            texts: Arc::default(),
            facts: None,
            left_behind: None,
        });
        Opening::Done {
            site: Box::new(site),
            read: files.asked_for(),
        }
    }

    /// `found` may lack some of `asked`.
    pub fn add_texts(&mut self, asked: Vec<BlobId>, mut found: HashMap<BlobId, String>) {
        let texts = Arc::make_mut(&mut self.texts);
        for id in asked {
            // Text that is not exactly the file's bytes must never be written back.
            let text = found
                .remove(&id)
                .filter(|text| !id.is_sha1() || BlobId::of(text) == id);
            texts.insert(id, text);
        }
    }

    pub fn set_facts(&mut self, facts: Arc<FactsByBlob>) {
        self.facts = Some(facts);
    }

    pub fn set_left_behind(&mut self, sources: HashMap<String, BlobId>) {
        self.left_behind = Some(sources);
    }

    /// The same site at another commit, with what has been loaded.
    pub fn with_tree(&self, tree: Arc<Tree>) -> Self {
        Self {
            tree,
            ..self.clone()
        }
    }

    pub fn without_facts(self) -> Self {
        Self {
            facts: None,
            ..self
        }
    }

    /// `None` for a file that is absent or is not text. The request must have named it among its files.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.blob_text(self.tree.id(path)?)
    }

    pub fn blob_text(&self, id: &BlobId) -> Option<&str> {
        debug_assert!(
            self.texts.contains_key(id),
            "a request reads {id}, and does not name it among its files"
        );
        self.texts.get(id)?.as_deref()
    }

    /// For a refinement that can be done without.
    pub fn text_if_loaded(&self, path: &str) -> Option<&str> {
        self.texts.get(self.tree.id(path)?)?.as_deref()
    }

    pub fn editable_text(&self, path: &str) -> Result<&str, Problem> {
        self.text(path)
            .ok_or_else(|| Problem::NotEditable(path.to_owned()))
    }

    pub fn facts(&self, path: &str) -> Option<&Facts> {
        self.facts.as_ref()?.get(self.tree.id(path)?)
    }

    /// The full address when the site's origin is known, and otherwise its path. `None` if only the build knows it.
    pub fn url(&self, path: &str) -> Option<String> {
        addresses::url(&self.layout, path, self.facts(path))
    }

    pub fn file_key(&self, path: &str) -> Option<String> {
        Some(file_key(path, self.tree.id(path)?))
    }

    /// The source as this translation last matched it, where that is known.
    pub fn translated_from(&self, path: &str) -> Option<&BlobId> {
        match &self.facts(path)?.stamp {
            Some(stamp) => Some(&stamp.blob),
            None => self.left_behind.as_ref()?.get(&self.file_key(path)?),
        }
    }
}

/// Stands for one file at one path with one content.
pub fn file_key(path: &str, blob: &BlobId) -> String {
    BlobId::of(format!("{path} {blob}")).to_string()
}
