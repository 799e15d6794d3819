//! Requests to one repository, and what GitHub's refusals mean.
//!
//! octocrab carries them untyped: its tree entries cannot express a delete, and its errors drop the rate-limit headers.

use super::GitHubSettings;
use crate::failure::{Cause, Failure, Service};
use http::{HeaderMap, Method};
use octocrab::Octocrab;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::regex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(60);
const SILENCE: Duration = Duration::from_secs(20);
/// What GitHub asks for when it states no delay.
const RATE_LIMIT_WAIT: Duration = Duration::from_secs(60);

pub struct Api {
    client: Octocrab,
    settings: GitHubSettings,
    /// Empty on github.com, and `/api/v3` on GitHub Enterprise.
    prefix: String,
}

impl Api {
    pub fn new(settings: &GitHubSettings) -> Self {
        let builder = Octocrab::builder()
            .personal_token(settings.token.clone())
            .set_connect_timeout(Some(SILENCE))
            .set_read_timeout(Some(SILENCE));
        let client = builder
            .base_uri(settings.api.origin().ascii_serialization())
            .and_then(|builder| builder.build());
        let prefix = settings.api.path().trim_end_matches('/').to_owned();
        Self {
            client: client.expect("settings hold a valid address and token"),
            settings: settings.clone(),
            prefix,
        }
    }

    pub fn web_url(&self) -> String {
        let GitHubSettings {
            api, owner, name, ..
        } = &self.settings;
        format!(
            "{}/{owner}/{name}",
            api.origin()
                .ascii_serialization()
                .replacen("//api.", "//", 1)
        )
    }

    pub async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T, Failure> {
        self.send(Method::GET, route, None).await
    }

    pub async fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        route: &str,
        body: Option<Value>,
    ) -> Result<T, Failure> {
        self.exchange(
            method,
            format!(
                "{}/repos/{}/{}{route}",
                self.prefix, self.settings.owner, self.settings.name
            ),
            body,
        )
        .await
    }

    /// The repository's GraphQL `fields`.
    pub async fn query(&self, fields: &str) -> Result<Value, Failure> {
        let query = format!(
            "{{ repository(owner: {}, name: {}) {{ {fields} }} }}",
            json!(self.settings.owner),
            json!(self.settings.name)
        );
        let route = format!("{}/graphql", self.prefix.trim_end_matches("/v3"));
        let mut reply: Value = self
            .exchange(Method::POST, route, Some(json!({ "query": query })))
            .await?;
        let Some(error) = reply["errors"].get(0) else {
            return Ok(reply["data"]["repository"].take());
        };
        let cause = match error["type"].as_str() {
            Some("RATE_LIMITED" | "RATE_LIMIT") => Cause::RateLimited(RATE_LIMIT_WAIT),
            Some("NOT_FOUND") => Cause::NotFound,
            Some("FORBIDDEN" | "INSUFFICIENT_SCOPES") => Cause::NoAccess,
            _ => Cause::Unavailable,
        };
        Err(Service::GitHub.failed(cause, error["message"].as_str().unwrap_or_default()))
    }

    async fn exchange<T: DeserializeOwned>(
        &self,
        method: Method,
        path: String,
        body: Option<Value>,
    ) -> Result<T, Failure> {
        let exchange = async {
            let request = self.client.build_request(
                http::Request::builder().method(method).uri(path),
                body.as_ref(),
            )?;
            let response = self.client.execute(request).await?;
            Ok::<_, octocrab::Error>((
                response.status(),
                response.headers().clone(),
                self.client.body_to_string(response).await?,
            ))
        };
        let (status, headers, text) = match tokio::time::timeout(TIMEOUT, exchange).await {
            Ok(Ok(reply)) => reply,
            Ok(Err(error)) => {
                return Err(Service::GitHub.failed(
                    Cause::NoAnswer,
                    error.to_string().lines().next().unwrap_or_default(),
                ));
            }
            Err(elapsed) => return Err(Service::GitHub.failed(Cause::NoAnswer, elapsed)),
        };
        if !status.is_success() {
            return Err(refusal(status.as_u16(), &headers, &text));
        }
        serde_json::from_str(&text)
            .map_err(|_| Service::GitHub.failed(Cause::NoAnswer, "an unreadable reply"))
    }
}

pub fn encode(name: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'_')
        .remove(b'.');
    utf8_percent_encode(name, ESCAPED).to_string()
}

fn refusal(status: u16, headers: &HeaderMap, body: &str) -> Failure {
    let body: Value = serde_json::from_str(body).unwrap_or_default();
    let message = body["message"]
        .as_str()
        .map_or_else(|| format!("HTTP {status}"), str::to_owned);
    let number = |name: &str| headers.get(name)?.to_str().ok()?.parse::<i64>().ok();
    let until_reset =
        number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0));
    let stated = number("retry-after")
        .or(until_reset.map(|reset| reset - jiff::Timestamp::now().as_second()));
    let cause = match status {
        403 | 429 if status == 429 || stated.is_some() || message.contains("rate limit") => {
            Cause::RateLimited(stated.map_or(RATE_LIMIT_WAIT, |seconds| Duration::from_secs(seconds.max(1) as u64)))
        }
        _ if regex!(r"(?i)rule violation|protected (branch|ref)|pull request|status check|must have verified")
            .is_match(&message) =>
        {
            Cause::ProtectedBranch
        }
        409 if message.contains("empty") => Cause::EmptyRepository,
        401 => Cause::BadCredentials,
        403 => Cause::NoAccess,
        404 => Cause::NotFound,
        408 | 409 | 500.. => Cause::Unavailable,
        _ => Cause::Rejected,
    };
    Service::GitHub.failed(cause, message)
}
