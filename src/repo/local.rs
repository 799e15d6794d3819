//! A repository on this machine, through the `git` program. It commits and never pushes.

mod branch;

use super::{Build, Commit, EXECUTABLE_MODE, Head, NewCommit, Repo};
use crate::failure::{Cause, Failure, Service};
use crate::site::tree::{BlobId, Change, File, Tree};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

const TIMEOUT: Duration = Duration::from_secs(120);
const COMMIT_FORMAT: &str = "--format=%H%n%T%n%P%n%B";

pub struct LocalGit {
    folder: PathBuf,
    /// `None` for the default branch.
    branch: Option<String>,
}

impl LocalGit {
    pub fn new(folder: &Path, branch: Option<String>) -> Self {
        Self {
            folder: folder.to_owned(),
            branch,
        }
    }

    /// Makes a repository whose first commit holds the files that are in the folder.
    pub async fn create(folder: &Path, message: &str) -> Result<(), Failure> {
        let repo = Self::new(folder, None);
        repo.read(&["init", "--quiet", "--initial-branch=main"])
            .await?;
        repo.read(&["add", "--all"]).await?;
        run(
            repo.as_author(&["commit", "--quiet", "--no-gpg-sign", "--message", message])
                .await,
            b"",
        )
        .await
        .map(drop)
    }

    fn git(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command
            .arg("-C")
            .arg(&self.folder)
            .args(arguments)
            .env("LC_ALL", "C");
        command
            .env_remove("GIT_DIR")
            .env_remove("GIT_WORK_TREE")
            .env_remove("GIT_INDEX_FILE");
        command
    }

    /// Commits as the user where Git knows who that is.
    async fn as_author(&self, arguments: &[&str]) -> Command {
        match self.read(&["var", "GIT_COMMITTER_IDENT"]).await {
            Ok(_) => self.git(arguments),
            Err(_) => self.git(
                &[
                    &[
                        "-c",
                        "user.name=oncepress",
                        "-c",
                        "user.email=oncepress@localhost",
                    ],
                    arguments,
                ]
                .concat(),
            ),
        }
    }

    async fn read(&self, arguments: &[&str]) -> Result<String, Failure> {
        run(self.git(arguments), b"").await.map(line)
    }

    async fn checked_out(&self) -> Result<String, Failure> {
        self.read(&["symbolic-ref", "--short", "HEAD"]).await
    }

    async fn is_bare(&self) -> Result<bool, Failure> {
        Ok(self.read(&["rev-parse", "--is-bare-repository"]).await? == "true")
    }

    /// The content of each object, in order.
    async fn objects(&self, names: &[String]) -> Result<Vec<Option<String>>, Failure> {
        let request: String = names.iter().map(|name| format!("{name}\n")).collect();
        let output = run(
            self.git(&["cat-file", "--batch=%(objectsize)"]),
            request.as_bytes(),
        )
        .await?;
        let mut rest = output.as_slice();
        let mut next = || {
            let (header, after) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')? + 1);
            rest = after;
            let (content, after) = rest.split_at_checked(line(header.to_vec()).parse().ok()?)?;
            rest = after.get(1..)?;
            Some(String::from_utf8_lossy(content).into_owned())
        };
        Ok(names.iter().map(|_| next()).collect())
    }

    /// Builds the tree in an index of its own, which leaves the owner's staged work alone.
    async fn write_tree(&self, parent: &Head, new: &NewCommit) -> Result<String, Failure> {
        let scratch =
            tempfile::tempdir().map_err(|error| Service::Git.failed(Cause::Rejected, error))?;
        let aside = |arguments: &[&str]| {
            let mut command = self.git(arguments);
            command.env("GIT_INDEX_FILE", scratch.path().join("index"));
            command
        };
        let store = |bytes| run(self.git(&["hash-object", "-w", "--stdin"]), bytes);
        let mut entries = String::new();
        for (path, change) in &new.changes {
            let mode = new.mode(path);
            let entry = match change {
                Change::Text(text) => format!("{mode} {}", line(store(text.as_bytes()).await?)),
                Change::Bytes(bytes) => format!("{mode} {}", line(store(bytes).await?)),
                Change::Blob(id) => format!("{mode} {id}"),
                Change::Remove => format!("0 {}", "0".repeat(parent.tree.len())),
            };
            entries.push_str(&format!("{entry}\t{path}\0"));
        }
        run(aside(&["read-tree", &parent.tree]), b"").await?;
        run(
            aside(&["update-index", "-z", "--index-info"]),
            entries.as_bytes(),
        )
        .await?;
        run(aside(&["write-tree"]), b"").await.map(line)
    }

    async fn log(&self, arguments: &[&str]) -> Result<Vec<Commit>, Failure> {
        let log = self
            .read(
                &[
                    &["log", "-z", "--no-show-signature", COMMIT_FORMAT],
                    arguments,
                    &["--"],
                ]
                .concat(),
            )
            .await?;
        let commit = |entry: &str| {
            let [id, tree, parents, message] = entry
                .splitn(4, '\n')
                .map(str::to_owned)
                .collect::<Vec<_>>()
                .try_into()
                .ok()?;
            Some(Commit {
                id,
                tree,
                parent: parents.split_whitespace().next().map(str::to_owned),
                message,
            })
        };
        Ok(log.split('\0').filter_map(commit).collect())
    }
}

#[async_trait::async_trait]
impl Repo for LocalGit {
    async fn head(&self, paths: &[String]) -> Result<Head, Failure> {
        let branch = match &self.branch {
            Some(branch) => branch.clone(),
            None => self.default_branch().await?,
        };
        let tip = self
            .read(&[
                "for-each-ref",
                "--format=%(objectname) %(tree)",
                &format!("refs/heads/{branch}"),
            ])
            .await?;
        let (commit, tree) = tip.split_once(' ').ok_or_else(|| {
            Service::Git.failed(Cause::EmptyRepository, format!("{branch} has no commit"))
        })?;
        let texts = self
            .objects(
                &paths
                    .iter()
                    .map(|path| format!("{commit}:{path}"))
                    .collect::<Vec<_>>(),
            )
            .await?;
        let texts = paths
            .iter()
            .zip(texts)
            .filter_map(|(path, text)| Some((path.clone(), text?)))
            .collect();
        Ok(Head {
            branch,
            commit: commit.to_owned(),
            tree: tree.to_owned(),
            texts,
        })
    }

    async fn tree(&self, tree_id: &str) -> Result<Arc<Tree>, Failure> {
        let listing = self
            .read(&["ls-tree", "-r", "-z", "--long", "--full-tree", tree_id])
            .await?;
        let file = |entry: &str| {
            let (about, path) = entry.split_once('\t')?;
            let [mode, _, id, size] = about
                .split_whitespace()
                .collect::<Vec<_>>()
                .try_into()
                .ok()?;
            Some((
                path.to_owned(),
                File {
                    id: id.to_owned(),
                    size: size.parse().ok()?,
                    is_executable: mode == EXECUTABLE_MODE,
                },
            ))
        };
        Ok(Arc::new(listing.split('\0').filter_map(file).collect()))
    }

    async fn texts(&self, ids: &[BlobId]) -> Result<HashMap<BlobId, String>, Failure> {
        Ok(ids
            .iter()
            .zip(self.objects(ids).await?)
            .filter_map(|(id, text)| Some((id.clone(), text?)))
            .collect())
    }

    async fn commit(&self, parent: &Head, new: &NewCommit) -> Result<Option<String>, Failure> {
        self.require_settled(&parent.branch).await?;
        let tree = self.write_tree(parent, new).await?;
        let commit = line(
            run(
                self.as_author(&["commit-tree", &tree, "-p", &parent.commit])
                    .await,
                new.message.as_bytes(),
            )
            .await?,
        );
        let is_bare = self.is_bare().await?;
        // A merge moves the files with the branch, and stops rather than touch an uncommitted edit.
        let moved = if self
            .checked_out()
            .await
            .is_ok_and(|branch| branch == parent.branch)
            && !is_bare
        {
            self.read(&[
                "merge",
                "--quiet",
                "--ff-only",
                "--no-autostash",
                "--no-overwrite-ignore",
                &commit,
            ])
            .await
        } else {
            self.read(&[
                "update-ref",
                &format!("refs/heads/{}", parent.branch),
                &commit,
                &parent.commit,
            ])
            .await
        };
        match moved {
            Ok(_) => Ok(Some(commit)),
            Err(_) if self.head(&[]).await?.commit != parent.commit => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    async fn commits_between(&self, base: &str, head: &str) -> Result<Vec<Commit>, Failure> {
        self.log(&["--ignore-missing", head, &format!("^{base}")])
            .await
    }

    async fn find_commit(&self, id: &str) -> Result<Option<Commit>, Failure> {
        Ok(self
            .log(&["-1", "--ignore-missing", "--end-of-options", id])
            .await?
            .pop())
    }

    async fn build(&self, _: &str) -> Result<Build, Failure> {
        Ok(Build::Unknowable)
    }

    fn commit_url(&self, _: &str) -> Option<String> {
        None
    }
}

async fn run(mut command: Command, input: &[u8]) -> Result<Vec<u8>, Failure> {
    let exchange = async {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let stdin = child.stdin.take();
        let feed = async move {
            if let Some(mut stdin) = stdin {
                // A command that fails closes the pipe, and says why on its own.
                stdin.write_all(input).await.ok();
            }
        };
        tokio::join!(feed, child.wait_with_output()).1
    };
    let output = tokio::time::timeout(TIMEOUT, exchange)
        .await
        .map_err(|elapsed| Service::Git.failed(Cause::NoAnswer, elapsed))?;
    let output = output.map_err(|error| {
        Service::Git.failed(Cause::Rejected, format!("cannot run git: {error}"))
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = line(output.stderr);
    let cause = match () {
        () if complaint.contains("would be overwritten")
            || complaint.contains("would be removed") =>
        {
            Cause::UncommittedEdits
        }
        () if complaint.contains(".lock") => Cause::Unavailable,
        () => Cause::Rejected,
    };
    Err(Service::Git.failed(cause, complaint))
}

fn line(output: Vec<u8>) -> String {
    String::from_utf8_lossy(&output)
        .trim_end_matches('\n')
        .to_owned()
}
