//! Requests to the Bot API, and what its refusals mean.
//!
//! They are posted from here because teloxide's own transport sleeps ten seconds after a 5xx and drops the status
//! code, which is what tells a refusal from a lost reply.

use crate::failure::{Cause, Failure, Service};
use reqwest::RequestBuilder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::time::Duration;
use teloxide::requests::Payload;
use url::Url;

/// An ordinary call takes well under a second.
pub const TIMEOUT: Duration = Duration::from_secs(15);
/// Shorter than the whole, so that a server that was never reached is known to have had no request.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Time for the largest file on a slow line.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(90);
/// For a rate limit that states no delay.
const RATE_LIMIT_WAIT: Duration = Duration::from_secs(5);

pub struct Transport {
    http: reqwest::Client,
    api: String,
    token: String,
}

/// The default stands for a body that is not Telegram's, such as a gateway's error page.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    ok: bool,
    result: Value,
    description: Option<String>,
    parameters: RefusalParameters,
}

#[derive(Default, Deserialize)]
struct RefusalParameters {
    retry_after: Option<u64>,
    migrate_to_chat_id: Option<i64>,
}

impl Transport {
    pub fn new(api: &Url, token: &str) -> Self {
        let http = reqwest::Client::builder()
            .connect_timeout(CONNECT_TIMEOUT)
            .build()
            .expect("built-in TLS roots");
        Self {
            http,
            api: api.as_str().trim_end_matches('/').to_owned(),
            token: token.to_owned(),
        }
    }

    /// The result is left for [`read`], since most callers need nothing from it.
    pub async fn call<P: Payload + Serialize>(&self, payload: &P) -> Result<Value, Failure> {
        self.send(self.request(P::NAME).json(payload)).await
    }

    pub fn request(&self, method: &str) -> RequestBuilder {
        let url = format!("{}/bot{}/{method}", self.api, self.token);
        self.http.post(url).timeout(TIMEOUT)
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Value, Failure> {
        let response = request.send().await.map_err(unreachable)?;
        let status = response.status().as_u16();
        let body = response.bytes().await.map_err(unreachable)?;
        let envelope: Envelope = serde_json::from_slice(&body).unwrap_or_default();
        if !envelope.ok {
            return Err(refusal(status, envelope));
        }
        Ok(envelope.result)
    }

    pub async fn download(&self, file_path: &str) -> Result<Vec<u8>, Failure> {
        let url = format!("{}/file/bot{}/{file_path}", self.api, self.token);
        let request = self.http.get(url).timeout(DOWNLOAD_TIMEOUT);
        let response = request.send().await.map_err(unreachable)?;
        if !response.status().is_success() {
            return Err(refusal(response.status().as_u16(), Envelope::default()));
        }
        let bytes = response.bytes().await.map_err(unreachable)?;
        Ok(bytes.into())
    }
}

/// A result that cannot be read is like a lost one: the request may have had its effect.
pub fn read<T: DeserializeOwned>(result: Value) -> Result<T, Failure> {
    serde_json::from_value(result).map_err(|error| Service::Telegram.failed(Cause::NoAnswer, error))
}

fn unreachable(error: reqwest::Error) -> Failure {
    Service::Telegram.unreachable(error)
}

fn refusal(status: u16, envelope: Envelope) -> Failure {
    if let Some(supergroup) = envelope.parameters.migrate_to_chat_id {
        return Service::Telegram.failed(Cause::Moved, supergroup);
    }
    let description = envelope
        .description
        .unwrap_or_else(|| format!("HTTP {status}"));
    let stated_wait = envelope.parameters.retry_after.map(Duration::from_secs);
    let cause = match status {
        429 => Cause::RateLimited(stated_wait.unwrap_or(RATE_LIMIT_WAIT)),
        // A gateway that gave up does not know what the server behind it did.
        200..300 | 504 => Cause::NoAnswer,
        500.. => Cause::Unavailable,
        401 => Cause::BadCredentials,
        403 => Cause::NoAccess,
        404 => Cause::NotFound,
        // `getFile` says this for Telegram's own outages and rate limits too.
        _ if description.contains("temporarily unavailable") => Cause::Unavailable,
        _ if description.contains("too big") => Cause::TooLarge,
        _ => Cause::Rejected,
    };
    Service::Telegram.failed(cause, description)
}
