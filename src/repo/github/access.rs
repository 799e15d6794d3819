//! What the token may do, and for how long.

use super::api::{Api, call, encode};
use crate::failure::{Cause, Failure, Service};
use jiff::Timestamp;
use serde::Deserialize;

const EXPIRY_HEADER: &str = "github-authentication-token-expiration";

#[derive(Deserialize)]
struct Repository {
    full_name: Option<String>,
}

/// Read raw, since only the kind's name is needed and GitHub keeps adding kinds.
#[derive(Deserialize)]
struct Rule {
    r#type: String,
}

/// Returns the kinds of rule that are active on the branch.
pub async fn check(api: &Api, branch: &str) -> Result<Vec<String>, Failure> {
    // A read follows a renamed repository, but a write does not.
    let repository: Repository = api.get("").await?;
    let given = format!("{}/{}", api.settings.owner, api.settings.name);
    if let Some(name) = repository
        .full_name
        .filter(|name| !name.eq_ignore_ascii_case(&given))
    {
        return Err(Service::GitHub.failed(Cause::Moved, name));
    }
    // A repository's `permissions` are its user's, not the token's. An empty blob tests those, and changes nothing.
    call(api.git().create_blob("").encoding("base64").send()).await?;
    let path = format!("/rules/branches/{}", encode(branch));
    let rules: Vec<Rule> = api.get(&path).await.unwrap_or_default();
    Ok(rules.into_iter().map(|rule| rule.r#type).collect())
}

pub async fn token_expiry(api: &Api) -> Result<Option<Timestamp>, Failure> {
    let reply = call(api.rest._get(api.route(""))).await?;
    let header = reply.headers().get(EXPIRY_HEADER);
    let Some(written) = header.and_then(|value| value.to_str().ok()) else {
        return Ok(None);
    };
    // The zone is either an offset or `UTC`.
    Ok(Timestamp::strptime("%Y-%m-%d %H:%M:%S %z", written.replace("UTC", "+0000")).ok())
}
