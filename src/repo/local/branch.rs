//! Which branch of a clone is the blog's, and whether a commit to it would last.

use super::LocalGit;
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

impl LocalGit {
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
        let reference = format!("refs/heads/{branch}");
        let own = PathBuf::from(self.read(&["rev-parse", "--absolute-git-dir"]).await?);
        let common = PathBuf::from(
            self.read(&["rev-parse", "--path-format=absolute", "--git-common-dir"])
                .await?,
        );
        let mut git_folders = Vec::new();
        if let Ok(linked) = common.join("worktrees").read_dir() {
            git_folders.extend(linked.flatten().map(|entry| entry.path()));
        }
        if self
            .read(&["config", "--bool", "core.bare"])
            .await
            .unwrap_or_default()
            != "true"
        {
            git_folders.push(common);
        }
        for folder in git_folders {
            let refuse =
                |why: &str| Err(Service::Git.failed(Cause::BusyBranch, format!("{branch}: {why}")));
            if REBASED_BRANCHES
                .iter()
                .any(|file| has_line(&folder.join(file), &reference))
            {
                return refuse("rebase");
            }
            if !has_line(&folder.join("HEAD"), &format!("ref: {reference}")) {
                continue;
            }
            // That work tree's files would not follow, and its next commit would take the post out again.
            if folder != own {
                return refuse("git worktree list");
            }
            if let Some(marker) = UNFINISHED_WORK
                .iter()
                .find(|marker| folder.join(marker).exists())
            {
                return refuse(marker);
            }
        }
        Ok(())
    }
}

fn has_line(file: &Path, wanted: &str) -> bool {
    std::fs::read_to_string(file).is_ok_and(|text| text.lines().any(|line| line == wanted))
}
