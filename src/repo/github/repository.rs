//! GitHub as a [`Repo`].

use super::api::{Api, PAGE_SIZE, call, encode};
use super::files::Listing;
use super::recent::Recent;
use super::runs::Runs;
use super::settings::GitHubSettings;
use super::{files, graphql, history, write};
use crate::failure::Failure;
use crate::repo::commits::{Build, Commit, Head, NewCommit};
use crate::repo::interface::Repo;
use crate::site::ids::{BlobId, CommitId, TreeId};
use crate::site::tree::Tree;
use parking_lot::Mutex;
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::Arc;

pub struct GitHub {
    api: Api,
    recent: Mutex<Recent>,
}

/// Read raw, since only the kind's name is needed and GitHub keeps adding kinds.
#[derive(Deserialize)]
struct Rule {
    r#type: String,
}

impl GitHub {
    pub fn new(settings: &GitHubSettings) -> Self {
        Self {
            api: Api::new(settings),
            recent: Mutex::default(),
        }
    }

    /// Whether the token's user may push, and the kinds of rule that are active on the branch.
    pub async fn write_access(&self, branch: &str) -> Result<(bool, Vec<String>), Failure> {
        let settings = &self.api.settings;
        let repository = call(self.api.rest.repos(&settings.owner, &settings.name).get()).await?;
        let may_push = repository
            .permissions
            .is_none_or(|permissions| permissions.push);
        let path = format!("/rules/branches/{}", encode(branch));
        let rules: Vec<Rule> = self.api.get(&path).await.unwrap_or_default();
        Ok((
            may_push,
            rules.into_iter().map(|rule| rule.r#type).collect(),
        ))
    }
}

#[async_trait::async_trait]
impl Repo for GitHub {
    async fn head(&self, paths: &[String]) -> Result<Head, Failure> {
        graphql::head(&self.api, paths).await
    }

    async fn head_before_tree(&self, paths: &[String]) -> Result<Head, Failure> {
        // The tree that is at hand is most often still the head's, and a large one is the slowest read there is.
        if self.recent.lock().has_a_tree() {
            return self.head(paths).await;
        }
        let branch = encode(self.api.settings.branch.as_deref().unwrap_or("HEAD"));
        let listing = async { Ok(files::list(&self.api, &branch).await.ok()) };
        let (head, listing) = tokio::try_join!(self.head(paths), listing)?;
        // The branch may have moved between the two. GitHub names such a listing after its commit or its tree.
        if let Some(Listing { name, tree }) = listing
            && (name == head.commit.as_str() || name == head.tree.as_str())
        {
            self.recent.lock().keep_tree(&head.tree, Arc::new(tree));
        }
        Ok(head)
    }

    async fn tree(&self, tree_id: &TreeId) -> Result<Arc<Tree>, Failure> {
        if let Some(tree) = self.recent.lock().tree(tree_id) {
            return Ok(tree);
        }
        let tree = Arc::new(files::list(&self.api, tree_id.as_str()).await?.tree);
        self.recent.lock().keep_tree(tree_id, tree.clone());
        Ok(tree)
    }

    async fn texts(&self, ids: &[BlobId]) -> Result<HashMap<BlobId, String>, Failure> {
        let mut known = HashMap::new();
        let mut unknown = Vec::new();
        for id in ids {
            if let Some(text) = self.recent.lock().text(id) {
                known.insert(id.clone(), text.clone());
            } else {
                unknown.push(id.clone());
            }
        }
        let mut texts = files::texts(&self.api, &unknown).await?;
        self.recent.lock().keep_texts(&texts);
        texts.extend(known);
        Ok(texts)
    }

    async fn commit(&self, parent: &Head, new: &NewCommit) -> Result<Option<CommitId>, Failure> {
        let tree = write::create_tree(&self.api, &parent.tree, new).await?;
        let commit = write::commit(&self.api, parent, &tree, &new.message).await?;
        if commit.is_some() {
            self.recent.lock().keep_commit(&parent.tree, &tree, new);
        }
        Ok(commit)
    }

    async fn commits_between(
        &self,
        base: &CommitId,
        head: &CommitId,
    ) -> Result<Vec<Commit>, Failure> {
        history::between(&self.api, base, head).await
    }

    async fn find_commit(&self, id: &CommitId) -> Result<Option<Commit>, Failure> {
        history::find(&self.api, id).await
    }

    async fn build(&self, commit: &CommitId) -> Result<Build, Failure> {
        let path = format!("/actions/runs?head_sha={commit}&per_page={PAGE_SIZE}");
        match self.api.get::<Runs>(&path).await {
            Ok(runs) => Ok(runs.verdict()),
            Err(failure) if failure.is_transient() => Err(failure),
            Err(_) => Ok(Build::Unknowable),
        }
    }

    fn commit_url(&self, commit: &CommitId) -> Option<String> {
        Some(format!("{}/commit/{commit}", self.api.web_url()))
    }
}
