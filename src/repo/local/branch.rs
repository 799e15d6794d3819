//! Which branch of a clone is the blog's, and whether a commit to it would last.

use super::git::Git;
use crate::failure::{Cause, Failure, Service};
use std::path::{Path, PathBuf};

/// While one of these exists in a work tree's Git folder, aborting puts its branch back where it was.
const UNFINISHED_WORK: [&str; 6] = [
    "rebase-merge",
    "rebase-apply",
    "sequencer",
    "MERGE_HEAD",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
];
/// A rebase detaches the head, and names here the branches that it will overwrite when it ends.
const REBASED_BRANCHES: [&str; 3] = [
    "rebase-merge/head-name",
    "rebase-apply/head-name",
    "rebase-merge/update-refs",
];
const USUAL_BRANCHES: [&str; 2] = ["main", "master"];

impl Git {
    /// Not the one that is checked out: that may be an experiment which is never merged.
    pub(super) async fn default_branch(&self) -> Result<String, Failure> {
        let listing = self
            .read(&["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])
            .await?;
        let mut branches: Vec<_> = listing.lines().collect();
        if branches.is_empty() || self.is_bare().await? {
            return self.checked_out().await;
        }
        if let Ok(remote) = self
            .read(&["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"])
            .await
            && let Some(name) = remote.strip_prefix("refs/remotes/origin/")
            && branches.contains(&name)
        {
            return Ok(name.to_owned());
        }
        if branches.len() > 1 {
            branches.retain(|name| USUAL_BRANCHES.contains(name));
        }
        match branches[..] {
            [only] => Ok(only.to_owned()),
            _ => Err(Service::Git.failed(Cause::UnknownBranch, listing.replace('\n', ", "))),
        }
    }

    /// Fails if something under way, here or in a linked work tree, could take a new commit off the branch.
    pub(super) async fn require_settled(&self, branch: &str) -> Result<(), Failure> {
        let own = PathBuf::from(self.read(&["rev-parse", "--absolute-git-dir"]).await?);
        for folder in self.work_tree_git_folders().await? {
            if let Some(obstacle) = obstacle_in(&folder, &own, branch) {
                return Err(Service::Git.failed(Cause::BusyBranch, format!("{branch}: {obstacle}")));
            }
        }
        Ok(())
    }

    async fn work_tree_git_folders(&self) -> Result<Vec<PathBuf>, Failure> {
        let arguments = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
        let common = PathBuf::from(self.read(&arguments).await?);
        let mut folders = Vec::new();
        if let Ok(linked) = common.join("worktrees").read_dir() {
            folders.extend(linked.flatten().map(|entry| entry.path()));
        }
        let bare = self.read(&["config", "--bool", "core.bare"]).await;
        if bare.unwrap_or_default() != "true" {
            folders.push(common);
        }
        Ok(folders)
    }
}

fn obstacle_in(folder: &Path, own_folder: &Path, branch: &str) -> Option<&'static str> {
    let reference = format!("refs/heads/{branch}");
    if REBASED_BRANCHES
        .iter()
        .any(|file| has_line(&folder.join(file), &reference))
    {
        return Some("rebase");
    }
    if !has_line(&folder.join("HEAD"), &format!("ref: {reference}")) {
        return None;
    }
    // That work tree's files would not follow, and its next commit would take the post out again.
    if folder != own_folder {
        return Some("git worktree list");
    }
    UNFINISHED_WORK
        .into_iter()
        .find(|marker| folder.join(marker).exists())
}

fn has_line(file: &Path, wanted: &str) -> bool {
    std::fs::read_to_string(file).is_ok_and(|text| text.lines().any(|line| line == wanted))
}
