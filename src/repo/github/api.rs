//! The octocrab clients for one repository.

use super::refusal::failure_of;
use super::settings::GitHubSettings;
use crate::failure::{Cause, Failure, Service};
use octocrab::Octocrab;
use octocrab::git::GitHandler;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use std::time::Duration;

/// Time for the listing of a very large tree.
const TIMEOUT: Duration = Duration::from_secs(60);
/// A server that is up accepts a connection well within this.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Few enough to stay clear of GitHub's limit on concurrent requests.
pub const REQUESTS_AT_ONCE: usize = 4;
/// The most that GitHub lists at once.
pub const PAGE_SIZE: usize = 100;

pub struct Api {
    pub rest: Octocrab,
    pub graphql: Octocrab,
    pub settings: GitHubSettings,
}

impl Api {
    pub fn new(settings: &GitHubSettings) -> Self {
        let origin = settings.api.origin().ascii_serialization();
        let prefix = settings.api.path().trim_end_matches('/');
        let rest = client(&format!("{origin}{prefix}"), &settings.token);
        // GitHub Enterprise has REST under `/api/v3` and GraphQL under `/api`.
        let graphql = match prefix.strip_suffix("/v3") {
            Some(prefix) => client(&format!("{origin}{prefix}"), &settings.token),
            None => rest.clone(),
        };
        Self {
            rest,
            graphql,
            settings: settings.clone(),
        }
    }

    pub fn web_url(&self) -> String {
        let origin = self.settings.api.origin().ascii_serialization();
        let site = origin.replacen("//api.", "//", 1);
        format!("{site}/{}/{}", self.settings.owner, self.settings.name)
    }

    pub fn git(&self) -> GitHandler<'_> {
        self.rest.git(&self.settings.owner, &self.settings.name)
    }

    pub fn route(&self, path: &str) -> String {
        format!(
            "/repos/{}/{}{path}",
            self.settings.owner, self.settings.name
        )
    }

    /// For a reply that octocrab has no suitable model of.
    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        call(self.rest.get(self.route(path), None::<&()>)).await
    }
}

/// Every request goes through here, for its deadline and the meaning of its failure.
pub async fn call<T>(request: impl Future<Output = octocrab::Result<T>>) -> Result<T, Failure> {
    match tokio::time::timeout(TIMEOUT, request).await {
        Ok(reply) => reply.map_err(failure_of),
        Err(elapsed) => Err(Service::GitHub.failed(Cause::NoAnswer, elapsed)),
    }
}

/// octocrab puts a name into a route as it is given.
pub fn encode(name: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'_')
        .remove(b'.');
    utf8_percent_encode(name, ESCAPED).to_string()
}

/// It has no read time-out, since that would run on while a pooled connection is idle.
fn client(base: &str, token: &str) -> Octocrab {
    Octocrab::builder()
        .personal_token(token.to_owned())
        .set_connect_timeout(Some(CONNECT_TIMEOUT))
        .base_uri(base)
        .and_then(|builder| builder.build())
        .expect("settings hold a valid address and token")
}
