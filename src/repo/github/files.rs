//! Listing a tree and reading its files.

use super::api::{Api, REQUESTS_AT_ONCE, call};
use super::graphql;
use crate::failure::{Cause, Failure, Service};
use crate::repo::commits::{EXECUTABLE_MODE, LINK_MODE};
use crate::site::ids::BlobId;
use crate::site::paths::join;
use crate::site::tree::{File, Tree};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::{StreamExt, TryStreamExt, stream};
use std::collections::HashMap;

/// Keeps a query within the ten seconds that GitHub gives it.
const BLOBS_PER_QUERY: usize = 250;

pub struct Listing {
    /// The id of what was listed, where a branch was asked for.
    pub name: String,
    pub tree: Tree,
}

/// GitHub cuts a listing off at 100,000 entries or 7 MB, so a tree that large is read a folder at a time.
pub async fn list(api: &Api, tree_or_branch: &str) -> Result<Listing, Failure> {
    let mut name = None;
    let mut files = Vec::new();
    let mut folders = vec![(String::new(), tree_or_branch.to_owned())];
    while let Some((folder, id)) = folders.pop() {
        let mut listing = call(api.git().get_tree(&id).recursive(true).send()).await?;
        let is_whole = !listing.truncated;
        if !is_whole {
            listing = call(api.git().get_tree(&id).send()).await?;
        }
        if listing.truncated {
            let detail = format!("the folder {folder} has too many files to list");
            return Err(Service::GitHub.failed(Cause::TooLarge, detail));
        }
        name.get_or_insert(listing.sha);
        for entry in listing.tree {
            let path = join(&[&folder, &entry.path]);
            if entry.r#type == "blob" {
                let file = File {
                    id: BlobId::new(entry.sha),
                    size: entry.size.unwrap_or_default() as u64,
                    is_executable: entry.mode == EXECUTABLE_MODE,
                    is_link: entry.mode == LINK_MODE,
                };
                files.push((path, file));
            } else if entry.r#type == "tree" && !is_whole {
                folders.push((path, entry.sha));
            }
        }
    }
    Ok(Listing {
        name: name.unwrap_or_default(),
        tree: files.into_iter().collect(),
    })
}

pub async fn texts(api: &Api, ids: &[BlobId]) -> Result<HashMap<BlobId, String>, Failure> {
    let mut reads = Vec::new();
    for batch in ids.chunks(BLOBS_PER_QUERY) {
        reads.push(read_batch(api, batch));
    }
    stream::iter(reads)
        .buffer_unordered(REQUESTS_AT_ONCE)
        .try_concat()
        .await
}

async fn read_batch(api: &Api, ids: &[BlobId]) -> Result<HashMap<BlobId, String>, Failure> {
    let mut texts = HashMap::new();
    for (id, blob) in graphql::blobs(api, ids).await? {
        let mut text = blob.text.unwrap_or_default();
        // Only the hash shows that GraphQL gave all of it.
        if BlobId::of(&text) != id {
            text = read_whole(api, &id).await?;
        }
        texts.insert(id, text);
    }
    Ok(texts)
}

async fn read_whole(api: &Api, id: &BlobId) -> Result<String, Failure> {
    let blob = call(api.git().get_blob(id.as_str())).await?;
    let bytes = BASE64_STANDARD
        .decode(blob.content.replace('\n', ""))
        .map_err(|error| Service::GitHub.failed(Cause::Unavailable, error))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
