//! What the providers' errors mean.

use super::lenient;
use crate::failure::{Cause, Failure, Service};
use regex::regex;
use serde::Deserialize;
use serde_json::Value;
use std::time::Duration;

/// For a rate limit that states no delay. Back-off lengthens it.
const SHORT_PAUSE: Duration = Duration::from_secs(1);
/// An error in the middle of a stream that has no code of its own is the server's.
const DEFAULT_STATUS: u16 = 500;

/// The fields that providers agree on. Quotas and delays are anywhere, so the whole text is searched for those.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ErrorFields {
    #[serde(deserialize_with = "lenient::field")]
    code: Option<u16>,
    #[serde(deserialize_with = "lenient::field")]
    message: Option<String>,
}

pub async fn from_response(response: reqwest::Response) -> Failure {
    let status = response.status().as_u16();
    let retry_after = retry_after(response.headers());
    let body: Value = response.json().await.unwrap_or_default();
    let error = error_in(&body).unwrap_or(&body);
    classify(Some(status), error, retry_after)
}

/// The failure that a chunk of a successful response reports, if any.
pub fn in_chunk(chunk: &Value) -> Option<Failure> {
    Some(classify(None, error_in(chunk)?, None))
}

pub fn is_about_images(failure: &Failure) -> bool {
    matches!(failure.cause, Cause::Rejected | Cause::Unavailable)
        && regex!(r"(?i)image|vision|multimodal").is_match(&failure.detail)
}

fn error_in(body: &Value) -> Option<&Value> {
    // Gemini wraps its error in an array.
    let unwrapped = body.get(0).unwrap_or(body);
    match unwrapped.get("error")? {
        Value::Null => None,
        error => Some(error),
    }
}

fn classify(status: Option<u16>, error: &Value, retry_after: Option<Duration>) -> Failure {
    let fields = match error {
        Value::String(message) => ErrorFields {
            code: None,
            message: Some(message.clone()),
        },
        Value::Object(_) => lenient::read(error),
        _ => ErrorFields::default(),
    };
    let status = status.or(fields.code).unwrap_or(DEFAULT_STATUS);
    let message = fields.message.unwrap_or_else(|| format!("HTTP {status}"));
    let whole_text = error.to_string();
    let cause = match status {
        // A daily quota states a short delay too, which would only burn the retries.
        429 if is_daily_quota(&whole_text) => Cause::DailyQuota,
        429 => {
            let stated = retry_after.or_else(|| delay_in(&whole_text));
            Cause::RateLimited(stated.unwrap_or(SHORT_PAUSE))
        }
        402 => Cause::DailyQuota,
        401 | 403 => Cause::BadCredentials,
        400 if regex!(r"(?i)api.key").is_match(&message) => Cause::BadCredentials,
        400 if regex!(r"(?i)content.?(filter|policy|management)|prohibited.content")
            .is_match(&whole_text) =>
        {
            Cause::Filtered
        }
        413 => Cause::TooLarge,
        400 | 500 if is_about_length(&whole_text) => Cause::TooLarge,
        404 => Cause::NotFound,
        408 | 409 | 500 | 502.. => Cause::Unavailable,
        _ => Cause::Rejected,
    };
    Service::Model.failed(cause, message)
}

fn is_daily_quota(error: &str) -> bool {
    regex!(r"(?i)PerDay|per day|insufficient_quota").is_match(error)
}

fn is_about_length(error: &str) -> bool {
    regex!(r"(?i)context.(length|size|window)|too long|token count").is_match(error)
}

fn retry_after(headers: &http::HeaderMap) -> Option<Duration> {
    seconds(headers.get("retry-after")?.to_str().ok()?)
}

fn delay_in(error: &str) -> Option<Duration> {
    let delay = regex!(r#"(?i)(?:"retryDelay":"|(?:retry|try again) in )([0-9.]+)s"#);
    seconds(&delay.captures(error)?[1])
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_status_and_the_wording_give_the_cause() {
        let cases = [
            (400, "API key not valid", Cause::BadCredentials),
            (400, "maximum context length is 8192", Cause::TooLarge),
            (400, "unknown field", Cause::Rejected),
            (401, "", Cause::BadCredentials),
            (402, "", Cause::DailyQuota),
            (403, "", Cause::BadCredentials),
            (404, "", Cause::NotFound),
            (408, "", Cause::Unavailable),
            (413, "", Cause::TooLarge),
            (429, "50 per day, retry in 3s", Cause::DailyQuota),
            (429, "insufficient_quota", Cause::DailyQuota),
            (500, "the prompt is too long", Cause::TooLarge),
            (500, "", Cause::Unavailable),
            (501, "", Cause::Rejected),
            (503, "the queue is too long", Cause::Unavailable),
            (529, "Overloaded", Cause::Unavailable),
        ];
        for (status, message, expected) in cases {
            let failure = classify(Some(status), &json!({ "message": message }), None);
            assert_eq!(failure.cause, expected, "{status} {message}");
            assert_eq!(failure.detail, message);
        }
    }

    #[test]
    fn a_rate_limit_waits_as_the_header_or_else_the_body_says() {
        let cases = [
            (json!({}), None, 1000),
            (json!("Try again in 2.5s"), None, 2500),
            (
                json!({ "details": [{ "retryDelay": "34s" }] }),
                None,
                34_000,
            ),
            (json!("retry in 2s"), Some(Duration::from_secs(7)), 7000),
        ];
        for (error, header, milliseconds) in cases {
            let expected = Cause::RateLimited(Duration::from_millis(milliseconds));
            assert_eq!(classify(Some(429), &error, header).cause, expected);
        }
    }

    #[test]
    fn an_error_in_a_stream_may_carry_its_own_status() {
        let cases = [
            (json!({ "choices": [] }), None),
            (json!({ "error": null }), None),
            (json!({ "error": "gone" }), Some(Cause::Unavailable)),
            (
                json!({ "error": { "code": "x" } }),
                Some(Cause::Unavailable),
            ),
            (json!([{ "error": { "code": 404 } }]), Some(Cause::NotFound)),
        ];
        for (chunk, expected) in cases {
            let cause = in_chunk(&chunk).map(|failure| failure.cause);
            assert_eq!(cause, expected, "{chunk}");
        }
    }

    #[test]
    fn only_a_refusal_that_names_images_is_about_them() {
        let cases = [
            (Cause::Rejected, "image_url is not supported", true),
            (Cause::Unavailable, "not a multimodal model", true),
            (Cause::Rejected, "unknown field", false),
            (Cause::DailyQuota, "images per day", false),
        ];
        for (cause, detail, expected) in cases {
            let failure = Service::Model.failed(cause, detail);
            assert_eq!(is_about_images(&failure), expected, "{detail}");
        }
    }
}
