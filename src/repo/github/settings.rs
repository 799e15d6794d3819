//! Which repository, and the token for it.

use url::Url;

#[derive(Clone)]
pub struct GitHubSettings {
    pub api: Url,
    pub token: String,
    pub owner: String,
    pub name: String,
    /// `None` for the default branch.
    pub branch: Option<String>,
}
