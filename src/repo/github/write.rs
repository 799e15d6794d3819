//! Making one commit: its blobs, its tree, the commit, and the move of the branch.

use super::api::{Api, REQUESTS_AT_ONCE, call, encode};
use crate::failure::Failure;
use crate::repo::commits::{Head, NewCommit};
use crate::site::ids::{BlobId, CommitId, TreeId};
use crate::site::tree::Change;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::{StreamExt, TryStreamExt, stream};
use octocrab::params::repos::Reference;
use regex::regex;
use serde::{Deserialize, Serialize};

/// GitHub times out on a tree with many more.
const ENTRIES_PER_TREE: usize = 300;

/// Posted raw because octocrab's entries cannot say `"sha": null`, which is how a file is deleted.
#[derive(Serialize)]
struct NewTree<'a> {
    base_tree: &'a TreeId,
    tree: &'a [Entry<'a>],
}

#[derive(Serialize)]
struct Entry<'a> {
    path: &'a str,
    mode: &'a str,
    r#type: &'a str,
    #[serde(flatten)]
    source: Source<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Source<'a> {
    Content(&'a str),
    Sha(Option<BlobId>),
}

#[derive(Deserialize)]
struct CreatedTree {
    sha: TreeId,
}

/// `None` if the branch has moved on.
pub async fn commit(
    api: &Api,
    parent: &Head,
    tree: &TreeId,
    message: &str,
) -> Result<Option<CommitId>, Failure> {
    let request = api
        .git()
        .create_commit(message, tree.as_str())
        .parents(vec![parent.commit.to_string()]);
    let commit = call(request.send()).await?.sha;
    let branch = Reference::Branch(encode(&parent.branch));
    let branch_moved = regex!("(?i)fast.forward|cannot be updated|but expected");
    match call(api.git().update_ref(&branch, &commit).force(false).send()).await {
        Ok(_) => Ok(Some(CommitId::new(commit))),
        Err(failure) if branch_moved.is_match(&failure.detail) => Ok(None),
        Err(failure) => Err(failure),
    }
}

pub async fn create_tree(api: &Api, base: &TreeId, new: &NewCommit) -> Result<TreeId, Failure> {
    let mut pending = Vec::new();
    for (path, change) in &new.changes {
        pending.push(entry(api, path, new.mode(path), change));
    }
    let entries: Vec<_> = stream::iter(pending)
        .buffer_unordered(REQUESTS_AT_ONCE)
        .try_collect()
        .await?;
    let mut tree = base.clone();
    for batch in entries.chunks(ENTRIES_PER_TREE) {
        let body = NewTree {
            base_tree: &tree,
            tree: batch,
        };
        let created: CreatedTree =
            call(api.rest.post(api.route("/git/trees"), Some(&body))).await?;
        tree = created.sha;
    }
    Ok(tree)
}

async fn entry<'a>(
    api: &Api,
    path: &'a str,
    mode: &'a str,
    change: &'a Change,
) -> Result<Entry<'a>, Failure> {
    let source = match change {
        Change::Text(text) => Source::Content(text),
        Change::Blob(id) => Source::Sha(Some(id.clone())),
        Change::Remove => Source::Sha(None),
        Change::Bytes(bytes) => {
            let content = BASE64_STANDARD.encode(bytes.as_slice());
            let blob = call(api.git().create_blob(content).encoding("base64").send()).await?;
            Source::Sha(Some(BlobId::new(blob.sha)))
        }
    };
    Ok(Entry {
        path,
        mode,
        r#type: "blob",
        source,
    })
}
