//! What GitHub's refusals mean.

use crate::failure::{Cause, Failure, Service};
use http::HeaderMap;
use regex::regex;
use std::time::Duration;

/// What GitHub asks for when it states no delay.
pub const RATE_LIMIT_WAIT: Duration = Duration::from_secs(60);

pub fn failure_of(error: octocrab::Error) -> Failure {
    match error {
        octocrab::Error::GitHub { source, .. } => {
            let status = source.status_code.as_u16();
            let headers = source.headers.unwrap_or_default();
            // octocrab takes a whole error page for the message, and its words could pass for GitHub's.
            let is_json =
                header(&headers, "content-type").is_some_and(|kind| kind.contains("json"));
            let message = if is_json {
                source.message
            } else {
                format!("HTTP {status}")
            };
            let cause = cause_of(status, &message, stated_wait(&headers));
            Service::GitHub.failed(cause, message)
        }
        octocrab::Error::Json { .. } => unreadable_reply(),
        other => {
            let description = other.to_string();
            let first_line = description.lines().next().unwrap_or_default();
            Service::GitHub.failed(Cause::NoAnswer, first_line)
        }
    }
}

pub fn unreadable_reply() -> Failure {
    Service::GitHub.failed(Cause::NoAnswer, "an unreadable reply")
}

fn cause_of(status: u16, message: &str, stated_wait: Option<Duration>) -> Cause {
    let names_a_limit = stated_wait.is_some() || message.contains("rate limit");
    if status == 429 || (status == 403 && names_a_limit) {
        return Cause::RateLimited(stated_wait.unwrap_or(RATE_LIMIT_WAIT));
    }
    let branch_rule = regex!(
        r"(?i)rule violation|protected (branch|ref)|pull request|status check|must have verified"
    );
    if branch_rule.is_match(message) {
        return Cause::ProtectedBranch;
    }
    match status {
        409 if message.contains("empty") => Cause::EmptyRepository,
        301 | 307 | 308 => Cause::Moved,
        401 => Cause::BadCredentials,
        403 => Cause::NoAccess,
        404 => Cause::NotFound,
        408 | 409 | 500.. => Cause::Unavailable,
        _ => Cause::Rejected,
    }
}

fn stated_wait(headers: &HeaderMap) -> Option<Duration> {
    let seconds = match number(headers, "retry-after") {
        Some(seconds) => seconds,
        None => seconds_until_reset(headers)?,
    };
    Some(Duration::from_secs(seconds.max(1) as u64))
}

/// Every reply names the reset, which matters only once the quota is spent.
fn seconds_until_reset(headers: &HeaderMap) -> Option<i64> {
    if number(headers, "x-ratelimit-remaining")? != 0 {
        return None;
    }
    Some(number(headers, "x-ratelimit-reset")? - jiff::Timestamp::now().as_second())
}

fn number(headers: &HeaderMap, name: &str) -> Option<i64> {
    header(headers, name)?.parse().ok()
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}
