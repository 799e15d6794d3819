//! The blog's repository: on GitHub, or a local clone.

mod github;
mod local;

pub use github::{GitHub, GitHubSettings};
pub use local::LocalGit;

use crate::failure::Failure;
use crate::site::tree::{BlobId, Changes, Tree};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

const ORDINARY_MODE: &str = "100644";
const EXECUTABLE_MODE: &str = "100755";

#[async_trait::async_trait]
pub trait Repo: Send + Sync {
    /// The tip of the branch, with the text of those of `paths` that exist. May lag behind a commit just made.
    async fn head(&self, paths: &[String]) -> Result<Head, Failure>;

    async fn tree(&self, tree_id: &str) -> Result<Arc<Tree>, Failure>;

    /// Leaves out blobs that are missing. Bytes that are not UTF-8 are replaced.
    async fn texts(&self, ids: &[BlobId]) -> Result<HashMap<BlobId, String>, Failure>;

    /// Commits on top of `parent` and moves the branch, never by force. `None` if the branch has moved on.
    async fn commit(&self, parent: &Head, new: &NewCommit) -> Result<Option<String>, Failure>;

    /// Every commit that `head` has and `base` has not.
    async fn commits_between(&self, base: &str, head: &str) -> Result<Vec<Commit>, Failure>;

    async fn find_commit(&self, id: &str) -> Result<Option<Commit>, Failure>;

    /// How the site's build of this commit stands.
    async fn build(&self, commit: &str) -> Result<Build, Failure>;

    /// `None` where commits have no web page, and no build to follow either.
    fn commit_url(&self, commit: &str) -> Option<String>;
}

#[derive(Debug, Clone)]
pub struct Head {
    pub branch: String,
    pub commit: String,
    pub tree: String,
    pub texts: HashMap<String, String>,
}

pub struct NewCommit {
    pub changes: Changes,
    /// Those of the changed paths that are to be executable.
    pub executable: BTreeSet<String>,
    pub message: String,
}

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: String,
    pub tree: String,
    pub parent: Option<String>,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Build {
    NotStarted,
    Running,
    Deployed,
    Failed {
        url: String,
    },
    /// Usually by the run for a later commit.
    Cancelled,
    /// The runs cannot be read, or none of them deploys the site.
    Unknowable,
}

impl NewCommit {
    fn mode(&self, path: &str) -> &'static str {
        if self.executable.contains(path) {
            EXECUTABLE_MODE
        } else {
            ORDINARY_MODE
        }
    }
}
