//! Reading the branch, and many files, in one request.
//!
//! The query is posted raw because octocrab's GraphQL errors drop the `type` that tells their cause.

use super::api::{Api, call};
use super::refusal::{RATE_LIMIT_WAIT, unreadable_reply};
use crate::failure::{Cause, Failure, Service};
use crate::repo::commits::Head;
use crate::site::ids::{BlobId, CommitId, TreeId};
use serde::Deserialize;
use serde_json::json;
use std::collections::HashMap;

#[derive(Deserialize)]
struct Reply {
    data: Option<Data>,
    errors: Option<Vec<QueryError>>,
}

#[derive(Deserialize)]
struct QueryError {
    #[serde(rename = "type")]
    kind: Option<String>,
    message: String,
}

#[derive(Deserialize)]
struct Data {
    repository: Option<Repository>,
}

#[derive(Deserialize)]
struct Repository {
    #[serde(rename = "isEmpty")]
    is_empty: Option<bool>,
    branch: Option<Branch>,
    /// By alias.
    #[serde(flatten)]
    blobs: HashMap<String, Option<Blob>>,
}

#[derive(Deserialize)]
struct Branch {
    name: String,
    target: Tip,
}

#[derive(Deserialize)]
struct Tip {
    oid: CommitId,
    tree: TipTree,
}

#[derive(Deserialize)]
struct TipTree {
    oid: TreeId,
}

#[derive(Deserialize)]
pub struct Blob {
    /// Cut short if it is long, and absent for what GitHub takes to be binary.
    pub text: Option<String>,
}

impl Repository {
    fn take_blob(&mut self, position: usize) -> Option<Blob> {
        self.blobs.remove(&format!("f{position}"))?
    }
}

pub async fn head(api: &Api, paths: &[String]) -> Result<Head, Failure> {
    let revision = api.settings.branch.as_deref().unwrap_or("HEAD");
    let selector = match &api.settings.branch {
        Some(branch) => format!(
            "ref(qualifiedName: {})",
            json!(format!("refs/heads/{branch}"))
        ),
        None => "defaultBranchRef".to_owned(),
    };
    let tip = "name target { ... on Commit { oid tree { oid } } }";
    let mut fields = vec![format!("isEmpty branch: {selector} {{ {tip} }}")];
    for (position, path) in paths.iter().enumerate() {
        fields.push(blob_field(
            position,
            "expression",
            &format!("{revision}:{path}"),
        ));
    }
    let mut found = query(api, &fields).await?;
    let Some(branch) = found.branch.take() else {
        let cause = if found.is_empty == Some(true) {
            Cause::EmptyRepository
        } else {
            Cause::NotFound
        };
        return Err(Service::GitHub.failed(cause, format!("no branch {revision}")));
    };
    let mut texts = HashMap::new();
    for (position, path) in paths.iter().enumerate() {
        if let Some(Blob { text: Some(text) }) = found.take_blob(position) {
            texts.insert(path.clone(), text);
        }
    }
    Ok(Head {
        branch: branch.name,
        commit: branch.target.oid,
        tree: branch.target.tree.oid,
        texts,
    })
}

/// Leaves out those that are missing.
pub async fn blobs(api: &Api, ids: &[BlobId]) -> Result<Vec<(BlobId, Blob)>, Failure> {
    let mut fields = Vec::new();
    for (position, id) in ids.iter().enumerate() {
        fields.push(blob_field(position, "oid", id.as_str()));
    }
    let mut found = query(api, &fields).await?;
    let mut blobs = Vec::new();
    for (position, id) in ids.iter().enumerate() {
        if let Some(blob) = found.take_blob(position) {
            blobs.push((id.clone(), blob));
        }
    }
    Ok(blobs)
}

fn blob_field(position: usize, argument: &str, value: &str) -> String {
    let value = json!(value);
    format!("f{position}: object({argument}: {value}) {{ ... on Blob {{ text }} }}")
}

async fn query(api: &Api, fields: &[String]) -> Result<Repository, Failure> {
    let owner = json!(api.settings.owner);
    let name = json!(api.settings.name);
    let fields = fields.join(" ");
    let query = format!("{{ repository(owner: {owner}, name: {name}) {{ {fields} }} }}");
    let body = json!({ "query": query });
    let reply: Reply = call(api.graphql.post("/graphql", Some(&body))).await?;
    if let Some(error) = reply.errors.iter().flatten().next() {
        let cause = match error.kind.as_deref() {
            Some("RATE_LIMITED" | "RATE_LIMIT") => Cause::RateLimited(RATE_LIMIT_WAIT),
            Some("NOT_FOUND") => Cause::NotFound,
            Some("FORBIDDEN" | "INSUFFICIENT_SCOPES") => Cause::NoAccess,
            _ => Cause::Unavailable,
        };
        return Err(Service::GitHub.failed(cause, &error.message));
    }
    reply
        .data
        .and_then(|data| data.repository)
        .ok_or_else(unreadable_reply)
}
