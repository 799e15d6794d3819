//! A repository in memory, with one branch that moves only forward.

use super::blog::Files;
use oncepress::digest::digest;
use oncepress::site::ids::BlobId;
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub type Listing = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Commit {
    pub id: String,
    pub tree: String,
    pub parent: Option<String>,
    pub message: String,
}

#[derive(Default)]
pub struct Git {
    pub blobs: HashMap<String, Vec<u8>>,
    pub trees: HashMap<String, Listing>,
    pub commits: HashMap<String, Commit>,
    pub head: String,
    /// By tree, the paths with the executable mode.
    pub executable: HashMap<String, BTreeSet<String>>,
}

impl Git {
    pub fn new(files: Files) -> Self {
        let mut git = Self::default();
        let listing = files
            .into_iter()
            .map(|(path, content)| (path, git.add_blob(content)))
            .collect();
        let tree = git.add_tree(listing);
        git.head = git.add_commit(&tree, None, "Start");
        git
    }

    pub fn add_blob(&mut self, content: Vec<u8>) -> String {
        let id = BlobId::of(&content).to_string();
        self.blobs.insert(id.clone(), content);
        id
    }

    pub fn add_tree(&mut self, listing: Listing) -> String {
        let id = digest(listing.iter().flat_map(|(path, blob)| [path, blob]));
        self.trees.insert(id.clone(), listing);
        id
    }

    pub fn add_commit(&mut self, tree: &str, parent: Option<String>, message: &str) -> String {
        let id = BlobId::of(format!("{}{tree}", self.commits.len())).to_string();
        self.commits.insert(
            id.clone(),
            Commit {
                id: id.clone(),
                tree: tree.into(),
                parent,
                message: message.into(),
            },
        );
        id
    }

    pub fn fast_forward(&mut self, commit: &str) -> bool {
        let is_ahead = self
            .history(commit)
            .iter()
            .any(|ancestor| ancestor.id == self.head);
        if is_ahead {
            self.head = commit.into();
        }
        is_ahead
    }

    /// A commit by hand. `None` removes the file.
    pub fn push(&mut self, path: &str, content: Option<&str>) {
        let mut listing = self.listing().clone();
        match content {
            Some(content) => listing.insert(path.into(), self.add_blob(content.into())),
            None => listing.remove(path),
        };
        let tree = self.add_tree(listing);
        self.head = self.add_commit(&tree, Some(self.head.clone()), "By hand");
    }

    /// Newest first.
    pub fn history(&self, from: &str) -> Vec<Commit> {
        std::iter::successors(self.commits.get(from), |commit| {
            self.commits.get(commit.parent.as_ref()?)
        })
        .cloned()
        .collect()
    }

    pub fn between(&self, base: &str, head: &str) -> Vec<Commit> {
        let known: Vec<_> = self
            .history(base)
            .into_iter()
            .map(|commit| commit.id)
            .collect();
        self.history(head)
            .into_iter()
            .filter(|commit| !known.contains(&commit.id))
            .collect()
    }

    /// The bot's commits on the branch, newest first.
    pub fn bot_commits(&self) -> Vec<Commit> {
        self.history(&self.head)
            .into_iter()
            .filter(|commit| commit.message.contains("Oncepress-Event"))
            .collect()
    }

    pub fn executable_at_head(&mut self) -> &mut BTreeSet<String> {
        self.executable
            .entry(self.commits[&self.head].tree.clone())
            .or_default()
    }

    pub fn listing(&self) -> &Listing {
        &self.trees[&self.commits[&self.head].tree]
    }

    pub fn text(&self, path: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&self.blobs[self.listing().get(path)?]).into_owned())
    }

    pub fn files(&self) -> Files {
        self.listing()
            .iter()
            .map(|(path, blob)| (path.clone(), self.blobs[blob].clone()))
            .collect()
    }
}
