//! Commits, and how their builds stand.

use crate::site::ids::{CommitId, TreeId};
use crate::site::tree::Changes;
use std::collections::{BTreeSet, HashMap};

const ORDINARY_MODE: &str = "100644";
pub(super) const EXECUTABLE_MODE: &str = "100755";
pub(super) const LINK_MODE: &str = "120000";

#[derive(Debug, Clone)]
pub struct Head {
    pub branch: String,
    pub commit: CommitId,
    pub tree: TreeId,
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
    pub id: CommitId,
    pub tree: TreeId,
    pub parent: Option<CommitId>,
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
    pub(super) fn mode(&self, path: &str) -> &'static str {
        if self.executable.contains(path) {
            EXECUTABLE_MODE
        } else {
            ORDINARY_MODE
        }
    }
}
