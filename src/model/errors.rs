//! What the providers' errors mean.

use crate::failure::{Cause, Failure, Service};
use regex::regex;
use serde_json::Value;
use std::time::Duration;

/// For a rate limit that states no delay. Back-off lengthens it.
const SHORT_PAUSE: Duration = Duration::from_secs(1);

pub async fn from_response(response: reqwest::Response) -> Failure {
    let status = response.status().as_u16();
    let stated = response
        .headers()
        .get("retry-after")
        .and_then(|value| seconds(value.to_str().ok()?));
    let body: Value = response.json().await.unwrap_or_default();
    from_error(Some(status), within(&body).unwrap_or(&body), stated)
}

/// Gemini wraps its error in an array.
pub fn within(body: &Value) -> Option<&Value> {
    body.get(0)
        .unwrap_or(body)
        .get("error")
        .filter(|error| !error.is_null())
}

/// `status` is `None` for an error in the middle of a stream.
pub fn from_error(status: Option<u16>, error: &Value, stated: Option<Duration>) -> Failure {
    let status = status
        .or_else(|| error["code"].as_u64()?.try_into().ok())
        .unwrap_or(500);
    let message = error["message"]
        .as_str()
        .or(error.as_str())
        .map_or_else(|| format!("HTTP {status}"), str::to_owned);
    let everything = error.to_string();
    let cause = match status {
        // A daily quota states a short delay too, which would only burn the retries.
        429 if regex!(r"(?i)PerDay|per day|insufficient_quota").is_match(&everything) => {
            Cause::DailyQuota
        }
        429 => {
            let in_body = regex!(r#"(?i)(?:"retryDelay":"|(?:retry|try again) in )([0-9.]+)s"#)
                .captures(&everything);
            Cause::RateLimited(
                stated
                    .or_else(|| seconds(&in_body?[1]))
                    .unwrap_or(SHORT_PAUSE),
            )
        }
        402 => Cause::DailyQuota,
        401 | 403 => Cause::BadCredentials,
        400 if regex!(r"(?i)api.key").is_match(&message) => Cause::BadCredentials,
        400 | 413 | 500
            if status == 413
                || regex!(r"(?i)context.(length|size|window)|too long|token count")
                    .is_match(&everything) =>
        {
            Cause::TooLarge
        }
        404 => Cause::NotFound,
        408 | 409 | 500 | 502.. => Cause::Unavailable,
        _ => Cause::Rejected,
    };
    Service::Model.failed(cause, message)
}

pub fn is_about_images(failure: &Failure) -> bool {
    matches!(failure.cause, Cause::Rejected | Cause::Unavailable)
        && regex!(r"(?i)image|vision|multimodal").is_match(&failure.detail)
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}
