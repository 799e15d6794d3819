//! Reading a clone and committing to it.

use super::git::{Git, run, run_for_bytes};
use crate::failure::{Cause, Failure, Service};
use crate::repo::commits::{Build, Commit, EXECUTABLE_MODE, Head, LINK_MODE, NewCommit};
use crate::repo::interface::Repo;
use crate::site::ids::{BlobId, CommitId, TreeId};
use crate::site::tree::{Change, File, Tree};
use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;
use tokio::process::Command;

const COMMIT_FORMAT: &str = "--format=%H%n%T%n%P%n%B";

pub struct LocalGit {
    git: Git,
    /// `None` for the default branch.
    branch: Option<String>,
}

impl LocalGit {
    pub fn new(folder: &Path, branch: Option<String>) -> Self {
        Self {
            git: Git::new(folder),
            branch,
        }
    }

    /// Makes a repository whose first commit holds the files that are in the folder.
    pub async fn create(folder: &Path, message: &str) -> Result<(), Failure> {
        let git = Git::new(folder);
        git.read(&["init", "--quiet", "--initial-branch=main"])
            .await?;
        git.read(&["add", "--all"]).await?;
        let commit = ["commit", "--quiet", "--no-gpg-sign", "--message", message];
        run(git.as_author(&commit).await, b"").await?;
        Ok(())
    }

    /// A clone of what is committed in `source`, with no way back to it.
    pub async fn copy(source: &Path, copy: &Path) -> Result<(), Failure> {
        let mut clone =
            Git::new(source).command(&["clone", "--quiet", "--no-hardlinks", "--", "."]);
        clone.arg(copy);
        run(clone, b"").await?;
        Git::new(copy).read(&["remote", "remove", "origin"]).await?;
        Ok(())
    }

    /// The text of each object that exists, by its name without `prefix`.
    async fn objects<Name: Display + Clone + Eq + Hash>(
        &self,
        prefix: &str,
        names: &[Name],
    ) -> Result<HashMap<Name, String>, Failure> {
        let request: String = names
            .iter()
            .map(|name| format!("{prefix}{name}\n"))
            .collect();
        let command = self.git.command(&["cat-file", "--batch=%(objectsize)"]);
        let output = run_for_bytes(command, request.as_bytes()).await?;
        let mut unread = output.as_slice();
        let mut texts = HashMap::new();
        for name in names {
            if let Some(text) = take_object(&mut unread) {
                texts.insert(name.clone(), text);
            }
        }
        Ok(texts)
    }

    /// Builds the tree in an index of its own, which leaves the owner's staged work alone.
    async fn write_tree(&self, parent: &Head, new: &NewCommit) -> Result<String, Failure> {
        let scratch =
            tempfile::tempdir().map_err(|error| Service::Git.failed(Cause::Rejected, error))?;
        let index = scratch.path().join("index");
        let mut entries = String::new();
        for (path, change) in &new.changes {
            let mode = new.mode(path);
            let entry = match change {
                Change::Text(text) => format!("{mode} {}", self.store(text.as_bytes()).await?),
                Change::Bytes(bytes) => format!("{mode} {}", self.store(bytes).await?),
                Change::Blob(id) => format!("{mode} {id}"),
                Change::Remove => format!("0 {}", "0".repeat(parent.tree.as_str().len())),
            };
            entries.push_str(&format!("{entry}\t{path}\0"));
        }
        run(
            self.on_index(&index, &["read-tree", parent.tree.as_str()]),
            b"",
        )
        .await?;
        let update = self.on_index(&index, &["update-index", "-z", "--index-info"]);
        run(update, entries.as_bytes()).await?;
        run(self.on_index(&index, &["write-tree"]), b"").await
    }

    fn on_index(&self, index: &Path, arguments: &[&str]) -> Command {
        let mut command = self.git.command(arguments);
        command.env("GIT_INDEX_FILE", index);
        command
    }

    async fn store(&self, bytes: &[u8]) -> Result<BlobId, Failure> {
        run(self.git.command(&["hash-object", "-w", "--stdin"]), bytes)
            .await
            .map(BlobId::new)
    }

    async fn move_branch(&self, parent: &Head, commit: &CommitId) -> Result<(), Failure> {
        let is_bare = self.git.is_bare().await?;
        let checked_out = self.git.checked_out().await;
        if !is_bare && checked_out.is_ok_and(|branch| branch == parent.branch) {
            // A merge moves the files with the branch, and stops rather than touch an uncommitted edit.
            let merge = [
                "merge",
                "--quiet",
                "--ff-only",
                "--no-autostash",
                "--no-overwrite-ignore",
                commit.as_str(),
            ];
            self.git.read(&merge).await?;
        } else {
            let reference = format!("refs/heads/{}", parent.branch);
            self.git
                .read(&[
                    "update-ref",
                    &reference,
                    commit.as_str(),
                    parent.commit.as_str(),
                ])
                .await?;
        }
        Ok(())
    }

    async fn log(&self, selection: &[&str]) -> Result<Vec<Commit>, Failure> {
        let mut arguments = vec!["log", "-z", "--no-show-signature", COMMIT_FORMAT];
        arguments.extend(selection);
        arguments.push("--");
        let log = self.git.read(&arguments).await?;
        Ok(log.split('\0').filter_map(parse_commit).collect())
    }
}

#[async_trait::async_trait]
impl Repo for LocalGit {
    async fn head(&self, paths: &[String]) -> Result<Head, Failure> {
        let branch = match &self.branch {
            Some(branch) => branch.clone(),
            None => self.git.default_branch().await?,
        };
        let reference = format!("refs/heads/{branch}");
        let tip = self
            .git
            .read(&["for-each-ref", "--format=%(objectname) %(tree)", &reference])
            .await?;
        let Some((commit, tree)) = tip.split_once(' ') else {
            return Err(
                Service::Git.failed(Cause::EmptyRepository, format!("{branch} has no commit"))
            );
        };
        let texts = self.objects(&format!("{commit}:"), paths).await?;
        Ok(Head {
            branch,
            commit: CommitId::new(commit),
            tree: TreeId::new(tree),
            texts,
        })
    }

    async fn tree(&self, tree_id: &TreeId) -> Result<Arc<Tree>, Failure> {
        let arguments = [
            "ls-tree",
            "-r",
            "-z",
            "--long",
            "--full-tree",
            tree_id.as_str(),
        ];
        let listing = self.git.read(&arguments).await?;
        Ok(Arc::new(
            listing.split('\0').filter_map(parse_file).collect(),
        ))
    }

    async fn texts(&self, ids: &[BlobId]) -> Result<HashMap<BlobId, String>, Failure> {
        self.objects("", ids).await
    }

    async fn commit(&self, parent: &Head, new: &NewCommit) -> Result<Option<CommitId>, Failure> {
        self.git.require_settled(&parent.branch).await?;
        let tree = self.write_tree(parent, new).await?;
        let arguments = ["commit-tree", &tree, "-p", parent.commit.as_str()];
        let commit = run(self.git.as_author(&arguments).await, new.message.as_bytes())
            .await
            .map(CommitId::new)?;
        let Err(failure) = self.move_branch(parent, &commit).await else {
            return Ok(Some(commit));
        };
        if self.head(&[]).await?.commit != parent.commit {
            return Ok(None);
        }
        Err(failure)
    }

    async fn commits_between(
        &self,
        base: &CommitId,
        head: &CommitId,
    ) -> Result<Vec<Commit>, Failure> {
        self.log(&["--ignore-missing", head.as_str(), &format!("^{base}")])
            .await
    }

    async fn find_commit(&self, id: &CommitId) -> Result<Option<Commit>, Failure> {
        Ok(self
            .log(&["-1", "--ignore-missing", "--end-of-options", id.as_str()])
            .await?
            .pop())
    }

    async fn build(&self, _: &CommitId) -> Result<Build, Failure> {
        Ok(Build::Unknowable)
    }

    fn commit_url(&self, _: &CommitId) -> Option<String> {
        None
    }
}

/// An object is a line with its size, its bytes and a line break. A missing one is a line with no size.
fn take_object(unread: &mut &[u8]) -> Option<String> {
    let header_end = unread.iter().position(|byte| *byte == b'\n')?;
    let header = String::from_utf8_lossy(&unread[..header_end]);
    *unread = &unread[header_end + 1..];
    let size: usize = header.parse().ok()?;
    let content = unread.get(..size)?;
    *unread = unread.get(size + 1..)?;
    Some(String::from_utf8_lossy(content).into_owned())
}

fn parse_commit(entry: &str) -> Option<Commit> {
    let (id, rest) = entry.split_once('\n')?;
    let (tree, rest) = rest.split_once('\n')?;
    let (parents, message) = rest.split_once('\n')?;
    Some(Commit {
        id: CommitId::new(id),
        tree: TreeId::new(tree),
        parent: parents.split_whitespace().next().map(CommitId::new),
        message: message.to_owned(),
    })
}

/// `None` for a submodule, which has no size.
fn parse_file(entry: &str) -> Option<(String, File)> {
    let (about, path) = entry.split_once('\t')?;
    let fields: Vec<_> = about.split_whitespace().collect();
    let [mode, _kind, id, size] = fields[..] else {
        return None;
    };
    let file = File {
        id: BlobId::new(id),
        size: size.parse().ok()?,
        is_executable: mode == EXECUTABLE_MODE,
        is_link: mode == LINK_MODE,
    };
    Some((path.to_owned(), file))
}
