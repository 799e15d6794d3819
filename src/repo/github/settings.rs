//! Which repository, and the token for it.

use url::Url;

/// GitHub's form for a new token, filled in with the permissions that the bot needs and the longest life.
pub const NEW_TOKEN_PAGE: &str = "https://github.com/settings/personal-access-tokens/new?name=oncepress&contents=write&actions=read&statuses=read&expires_in=366";

#[derive(Clone)]
pub struct GitHubSettings {
    pub api: Url,
    pub token: String,
    pub owner: String,
    pub name: String,
    /// `None` for the default branch.
    pub branch: Option<String>,
}
