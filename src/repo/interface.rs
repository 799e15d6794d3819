//! What the bot needs from any repository.

use super::commits::{Build, Commit, Head, NewCommit};
use crate::failure::Failure;
use crate::site::ids::{BlobId, CommitId, TreeId};
use crate::site::tree::Tree;
use jiff::Timestamp;
use std::collections::HashMap;
use std::sync::Arc;

#[async_trait::async_trait]
pub trait Repo: Send + Sync {
    /// The tip of the branch, with the text of those of `paths` that exist. May lag behind a commit just made.
    async fn head(&self, paths: &[String]) -> Result<Head, Failure>;

    /// [`Repo::head`] for a caller that will ask for its tree next, which may be listed meanwhile.
    async fn head_before_tree(&self, paths: &[String]) -> Result<Head, Failure> {
        self.head(paths).await
    }

    async fn tree(&self, tree_id: &TreeId) -> Result<Arc<Tree>, Failure>;

    /// Leaves out blobs that are missing. Bytes that are not UTF-8 are replaced.
    async fn texts(&self, ids: &[BlobId]) -> Result<HashMap<BlobId, String>, Failure>;

    /// Commits on top of `parent` and moves the branch, never by force. `None` if the branch has moved on.
    async fn commit(&self, parent: &Head, new: &NewCommit) -> Result<Option<CommitId>, Failure>;

    /// Every commit that `head` has and `base` has not.
    async fn commits_between(
        &self,
        base: &CommitId,
        head: &CommitId,
    ) -> Result<Vec<Commit>, Failure>;

    async fn find_commit(&self, id: &CommitId) -> Result<Option<Commit>, Failure>;

    /// How the site's build of this commit stands.
    async fn build(&self, commit: &CommitId) -> Result<Build, Failure>;

    /// `None` for a token that does not expire, and where there is no token.
    async fn token_expiry(&self) -> Result<Option<Timestamp>, Failure> {
        Ok(None)
    }

    /// `None` where commits have no web page, and no build to follow either.
    fn commit_url(&self, commit: &CommitId) -> Option<String>;
}
