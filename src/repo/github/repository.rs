//! GitHub as a [`Repo`].

use super::api::{Api, encode};
use super::files::Listing;
use super::recent::Recent;
use super::settings::GitHubSettings;
use super::{access, files, graphql, history, runs, write};
use crate::failure::Failure;
use crate::repo::commits::{Build, Commit, Head, NewCommit};
use crate::repo::interface::Repo;
use crate::site::ids::{BlobId, CommitId, TreeId};
use crate::site::tree::Tree;
use jiff::Timestamp;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;

pub struct GitHub {
    api: Api,
    recent: Mutex<Recent>,
}

impl GitHub {
    pub fn new(settings: &GitHubSettings) -> Self {
        Self {
            api: Api::new(settings),
            recent: Mutex::default(),
        }
    }

    /// Fails unless the token can write. Returns the kinds of rule that are active on the branch.
    pub async fn check_access(&self, branch: &str) -> Result<Vec<String>, Failure> {
        access::check(&self.api, branch).await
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
        runs::build(&self.api, commit).await
    }

    async fn token_expiry(&self) -> Result<Option<Timestamp>, Failure> {
        access::token_expiry(&self.api).await
    }

    fn commit_url(&self, commit: &CommitId) -> Option<String> {
        Some(format!("{}/commit/{commit}", self.api.web_url()))
    }
}
