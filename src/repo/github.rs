//! A repository on GitHub: read in batches through GraphQL, and written through the Git Data API.

mod api;
mod runs;

use super::{Build, Commit, EXECUTABLE_MODE, Head, NewCommit, Repo};
use crate::failure::{Cause, Failure, Service};
use crate::site::tree::{BlobId, Change, File, Tree, blob_id, join};
use api::Api;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::{StreamExt, TryStreamExt, stream};
use http::Method;
use parking_lot::Mutex;
use regex::regex;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;
use url::Url;

const BLOBS_PER_QUERY: usize = 250;
const ENTRIES_PER_TREE: usize = 300;
const REQUESTS_AT_ONCE: usize = 4;
const PAGE_SIZE: usize = 100;

#[derive(Clone)]
pub struct GitHubSettings {
    pub api: Url,
    pub token: String,
    pub owner: String,
    pub name: String,
    /// `None` for the default branch.
    pub branch: Option<String>,
}

pub struct GitHub {
    api: Api,
    branch: Option<String>,
    /// A tree never changes, and a large one is the slowest read there is.
    last_tree: Mutex<Option<(String, Arc<Tree>)>>,
}

#[derive(Deserialize)]
struct Listing {
    tree: Vec<ListedFile>,
    truncated: bool,
}

#[derive(Deserialize)]
struct ListedFile {
    path: String,
    #[serde(rename = "type")]
    kind: String,
    sha: String,
    mode: String,
    #[serde(default)]
    size: u64,
}

impl GitHub {
    pub fn new(settings: &GitHubSettings) -> Self {
        Self {
            api: Api::new(settings),
            branch: settings.branch.clone(),
            last_tree: Mutex::default(),
        }
    }

    /// Whether the token's user may push, and the kinds of rule that are active on the branch.
    pub async fn write_access(&self, branch: &str) -> Result<(bool, Vec<String>), Failure> {
        let repository: Value = self.api.get("").await?;
        let rules: Vec<Value> = self
            .api
            .get(&format!("/rules/branches/{}", api::encode(branch)))
            .await
            .unwrap_or_default();
        Ok((
            repository["permissions"]["push"] != false,
            rules.iter().map(|rule| text(&rule["type"])).collect(),
        ))
    }

    /// GitHub cuts a listing off at 100,000 entries or 7 MB, so a tree that large is read a folder at a time.
    async fn list(&self, tree_id: &str) -> Result<Tree, Failure> {
        let (mut files, mut folders) = (Vec::new(), vec![(String::new(), tree_id.to_owned())]);
        while let Some((folder, id)) = folders.pop() {
            let mut listing: Listing = self
                .api
                .get(&format!("/git/trees/{id}?recursive=1"))
                .await?;
            let is_whole = !listing.truncated;
            if !is_whole {
                listing = self.api.get(&format!("/git/trees/{id}")).await?;
            }
            if listing.truncated {
                return Err(Service::GitHub.failed(
                    Cause::TooLarge,
                    format!("the folder {folder} has too many files to list"),
                ));
            }
            for entry in listing.tree {
                match entry.kind.as_str() {
                    "blob" => {
                        let file = File {
                            id: entry.sha,
                            size: entry.size,
                            is_executable: entry.mode == EXECUTABLE_MODE,
                        };
                        files.push((join(&[&folder, &entry.path]), file));
                    }
                    "tree" if !is_whole => folders.push((join(&[&folder, &entry.path]), entry.sha)),
                    _ => {}
                }
            }
        }
        Ok(files.into_iter().collect())
    }

    async fn read_batch(&self, ids: Vec<BlobId>) -> Result<Vec<(BlobId, String)>, Failure> {
        let field = |(position, id): (usize, &BlobId)| {
            format!(
                "f{position}: object(oid: {}) {{ ... on Blob {{ text }} }}",
                json!(id)
            )
        };
        let mut blobs = self
            .api
            .query(
                &ids.iter()
                    .enumerate()
                    .map(field)
                    .collect::<Vec<_>>()
                    .join(" "),
            )
            .await?;
        let mut texts = Vec::new();
        for (position, id) in ids.into_iter().enumerate() {
            let text = match blobs[format!("f{position}")].take() {
                Value::Null => continue,
                blob if blob_id(text(&blob["text"]).as_bytes()) == id => text(&blob["text"]),
                // GraphQL cuts long text short, and has none for what it takes to be binary.
                _ => {
                    let blob: Value = self.api.get(&format!("/git/blobs/{id}")).await?;
                    let bytes = BASE64_STANDARD.decode(text(&blob["content"]).replace('\n', ""));
                    String::from_utf8_lossy(
                        &bytes
                            .map_err(|error| Service::GitHub.failed(Cause::Unavailable, error))?,
                    )
                    .into_owned()
                }
            };
            texts.push((id, text));
        }
        Ok(texts)
    }

    async fn entry(&self, path: &str, change: &Change, mode: &str) -> Result<Value, Failure> {
        let (key, value) = match change {
            Change::Text(text) => ("content", json!(text)),
            Change::Blob(id) => ("sha", json!(id)),
            Change::Remove => ("sha", Value::Null),
            Change::Bytes(bytes) => {
                let blob = json!({ "content": BASE64_STANDARD.encode(bytes.as_slice()), "encoding": "base64" });
                ("sha", json!(self.create("/git/blobs", blob).await?))
            }
        };
        Ok(json!({ "path": path, "mode": mode, "type": "blob", key: value }))
    }

    async fn create(&self, route: &str, object: Value) -> Result<String, Failure> {
        Ok(text(
            &self
                .api
                .send::<Value>(Method::POST, route, Some(object))
                .await?["sha"],
        ))
    }

    /// Reads pages until one is short.
    async fn commit_pages(&self, route: &str, most_pages: usize) -> Result<Vec<Commit>, Failure> {
        let mut commits = Vec::new();
        for page in 1..=most_pages {
            let reply: Value = self
                .api
                .get(&format!("{route}per_page={PAGE_SIZE}&page={page}"))
                .await?;
            let listed = reply
                .get("commits")
                .unwrap_or(&reply)
                .as_array()
                .map(Vec::as_slice)
                .unwrap_or_default();
            commits.extend(listed.iter().map(|outer| commit(outer, &outer["commit"])));
            if listed.len() < PAGE_SIZE
                || reply["total_commits"]
                    .as_u64()
                    .is_some_and(|total| commits.len() as u64 >= total)
            {
                break;
            }
        }
        Ok(commits)
    }
}

#[async_trait::async_trait]
impl Repo for GitHub {
    async fn head(&self, paths: &[String]) -> Result<Head, Failure> {
        let (selector, revision) = match &self.branch {
            Some(branch) => (
                format!(
                    "ref(qualifiedName: {})",
                    json!(format!("refs/heads/{branch}"))
                ),
                branch.as_str(),
            ),
            None => ("defaultBranchRef".to_owned(), "HEAD"),
        };
        let file = |(position, path)| {
            format!(
                "f{position}: object(expression: {}) {{ ... on Blob {{ text }} }}",
                json!(format!("{revision}:{path}"))
            )
        };
        let files = paths
            .iter()
            .enumerate()
            .map(file)
            .collect::<Vec<_>>()
            .join(" ");
        let found = self
            .api
            .query(&format!(
                "isEmpty branch: {selector} {{ name target {{ ... on Commit {{ oid tree {{ oid }} }} }} }} {files}"
            ))
            .await?;
        let tip = &found["branch"]["target"];
        if tip.is_null() {
            let cause = if found["isEmpty"] == true {
                Cause::EmptyRepository
            } else {
                Cause::NotFound
            };
            return Err(Service::GitHub.failed(cause, format!("no branch {revision}")));
        }
        let texts = paths.iter().enumerate().filter_map(|(position, path)| {
            Some((
                path.clone(),
                found[format!("f{position}")]["text"].as_str()?.to_owned(),
            ))
        });
        Ok(Head {
            branch: text(&found["branch"]["name"]),
            commit: text(&tip["oid"]),
            tree: text(&tip["tree"]["oid"]),
            texts: texts.collect(),
        })
    }

    async fn tree(&self, tree_id: &str) -> Result<Arc<Tree>, Failure> {
        let last = || self.last_tree.lock();
        if let Some((_, tree)) = last().clone().filter(|(id, _)| id == tree_id) {
            return Ok(tree);
        }
        let tree = Arc::new(self.list(tree_id).await?);
        *last() = Some((tree_id.to_owned(), tree.clone()));
        Ok(tree)
    }

    async fn texts(&self, ids: &[BlobId]) -> Result<HashMap<BlobId, String>, Failure> {
        let batches: Vec<_> = ids
            .chunks(BLOBS_PER_QUERY)
            .map(|batch| self.read_batch(batch.to_vec()))
            .collect();
        Ok(stream::iter(batches)
            .buffer_unordered(REQUESTS_AT_ONCE)
            .try_concat()
            .await?
            .into_iter()
            .collect())
    }

    async fn commit(&self, parent: &Head, new: &NewCommit) -> Result<Option<String>, Failure> {
        let entries: Vec<_> = new
            .changes
            .iter()
            .map(|(path, change)| self.entry(path, change, new.mode(path)))
            .collect();
        let entries: Vec<_> = stream::iter(entries)
            .buffer_unordered(REQUESTS_AT_ONCE)
            .try_collect()
            .await?;
        let mut tree = parent.tree.clone();
        for batch in entries.chunks(ENTRIES_PER_TREE) {
            tree = self
                .create("/git/trees", json!({ "base_tree": tree, "tree": batch }))
                .await?;
        }
        let commit = self
            .create(
                "/git/commits",
                json!({ "message": new.message, "tree": tree, "parents": [parent.commit] }),
            )
            .await?;
        let route = format!("/git/refs/heads/{}", api::encode(&parent.branch));
        match self
            .api
            .send::<Value>(
                Method::PATCH,
                &route,
                Some(json!({ "sha": commit, "force": false })),
            )
            .await
        {
            Ok(_) => Ok(Some(commit)),
            Err(failure)
                if regex!("(?i)fast.forward|cannot be updated|but expected")
                    .is_match(&failure.detail) =>
            {
                Ok(None)
            }
            Err(failure) => Err(failure),
        }
    }

    async fn commits_between(&self, base: &str, head: &str) -> Result<Vec<Commit>, Failure> {
        match self
            .commit_pages(&format!("/compare/{base}...{head}?"), usize::MAX)
            .await
        {
            // History was rewritten and the base is gone, so recent commits are all there is to search.
            Err(failure) if failure.cause == Cause::NotFound => {
                self.commit_pages(&format!("/commits?sha={head}&"), 10)
                    .await
            }
            commits => commits,
        }
    }

    async fn find_commit(&self, id: &str) -> Result<Option<Commit>, Failure> {
        match self
            .api
            .get::<Value>(&format!("/git/commits/{}", api::encode(id)))
            .await
        {
            Ok(found) => Ok(Some(commit(&found, &found))),
            Err(failure) if failure.cause == Cause::NotFound => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    async fn build(&self, commit: &str) -> Result<Build, Failure> {
        match self
            .api
            .get::<runs::Runs>(&format!(
                "/actions/runs?head_sha={commit}&per_page={PAGE_SIZE}"
            ))
            .await
        {
            Ok(runs) => Ok(runs.verdict()),
            Err(failure) if failure.is_transient() => Err(failure),
            Err(_) => Ok(Build::Unknowable),
        }
    }

    fn commit_url(&self, commit: &str) -> Option<String> {
        Some(format!("{}/commit/{commit}", self.api.web_url()))
    }
}

fn commit(outer: &Value, inner: &Value) -> Commit {
    let parent = outer["parents"][0]["sha"].as_str().map(str::to_owned);
    Commit {
        id: text(&outer["sha"]),
        tree: text(&inner["tree"]["sha"]),
        parent,
        message: text(&inner["message"]),
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
