//! Finding commits.
//!
//! Lists are read raw: octocrab's models require accounts and diffs, and the search for the bot's own commit must not
//! fail on someone else's.

use super::api::{Api, PAGE_SIZE, call, encode};
use crate::failure::{Cause, Failure};
use crate::repo::commits::Commit;
use crate::site::ids::{CommitId, TreeId};
use serde::Deserialize;

/// A commit that a running job made is among the last thousand.
const RECENT_PAGES: usize = 10;

#[derive(Deserialize)]
struct Comparison {
    total_commits: usize,
    commits: Vec<ListedCommit>,
}

#[derive(Deserialize)]
struct ListedCommit {
    sha: CommitId,
    parents: Vec<Object<CommitId>>,
    commit: Details,
}

#[derive(Deserialize)]
struct Details {
    message: String,
    tree: Object<TreeId>,
}

#[derive(Deserialize)]
struct Object<Id> {
    sha: Id,
}

impl From<ListedCommit> for Commit {
    fn from(listed: ListedCommit) -> Self {
        Self {
            id: listed.sha,
            tree: listed.commit.tree.sha,
            parent: listed.parents.into_iter().next().map(|parent| parent.sha),
            message: listed.commit.message,
        }
    }
}

pub async fn find(api: &Api, id: &CommitId) -> Result<Option<Commit>, Failure> {
    let found = match call(api.git().get_commit(encode(id.as_str()))).await {
        Ok(found) => found,
        Err(failure) if failure.cause == Cause::NotFound => return Ok(None),
        Err(failure) => return Err(failure),
    };
    let parent = found
        .parents
        .into_iter()
        .next()
        .and_then(|parent| parent.sha)
        .map(CommitId::new);
    Ok(Some(Commit {
        id: CommitId::new(found.sha),
        tree: TreeId::new(found.tree.sha),
        parent,
        message: found.message,
    }))
}

pub async fn between(api: &Api, base: &CommitId, head: &CommitId) -> Result<Vec<Commit>, Failure> {
    match compare(api, base, head).await {
        // History was rewritten and the base is gone, so recent commits are all there is to search.
        Err(failure) if failure.cause == Cause::NotFound => recent(api, head).await,
        commits => commits,
    }
}

async fn compare(api: &Api, base: &CommitId, head: &CommitId) -> Result<Vec<Commit>, Failure> {
    let mut commits = Vec::new();
    for page in 1_usize.. {
        let path = format!("/compare/{base}...{head}?per_page={PAGE_SIZE}&page={page}");
        let comparison: Comparison = api.get(&path).await?;
        let is_short = comparison.commits.len() < PAGE_SIZE;
        commits.extend(comparison.commits.into_iter().map(Commit::from));
        if is_short || commits.len() >= comparison.total_commits {
            break;
        }
    }
    Ok(commits)
}

async fn recent(api: &Api, head: &CommitId) -> Result<Vec<Commit>, Failure> {
    let mut commits = Vec::new();
    for page in 1..=RECENT_PAGES {
        let path = format!("/commits?sha={head}&per_page={PAGE_SIZE}&page={page}");
        let listed: Vec<ListedCommit> = api.get(&path).await?;
        let is_short = listed.len() < PAGE_SIZE;
        commits.extend(listed.into_iter().map(Commit::from));
        if is_short {
            break;
        }
    }
    Ok(commits)
}
