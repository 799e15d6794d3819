//! GitHub as a [`Repo`].

use super::api::{Api, PAGE_SIZE, call, encode};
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
    /// A tree never changes, and a large one is the slowest read there is.
    last_tree: Mutex<Option<(TreeId, Arc<Tree>)>>,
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
            last_tree: Mutex::default(),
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

    async fn tree(&self, tree_id: &TreeId) -> Result<Arc<Tree>, Failure> {
        if let Some((id, tree)) = &*self.last_tree.lock()
            && id == tree_id
        {
            return Ok(tree.clone());
        }
        let tree = Arc::new(files::list(&self.api, tree_id).await?);
        *self.last_tree.lock() = Some((tree_id.clone(), tree.clone()));
        Ok(tree)
    }

    async fn texts(&self, ids: &[BlobId]) -> Result<HashMap<BlobId, String>, Failure> {
        files::texts(&self.api, ids).await
    }

    async fn commit(&self, parent: &Head, new: &NewCommit) -> Result<Option<CommitId>, Failure> {
        write::commit(&self.api, parent, new).await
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
