//! What can go wrong with an outside service, in the terms that decide what to do next.

use std::time::Duration;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{service}: {cause}: {detail}")]
pub struct Failure {
    pub service: Service,
    pub cause: Cause,
    /// The service's own words. They may quote a post, so they go to the owner and never to a log.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Service {
    Store,
    Lambda,
    Telegram,
    GitHub,
    Git,
    Model,
    Web,
    /// Reading a file that the owner sent.
    File,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    /// Refused for now, or never reached: the request had no effect.
    Unavailable,
    /// Sent but not answered: the request may have had its effect.
    NoAnswer,
    RateLimited(Duration),
    BadCredentials,
    NoAccess,
    NotFound,
    /// A repository has been renamed, or a group has become a supergroup. The detail may give the new name.
    Moved,
    ProtectedBranch,
    EmptyRepository,
    UncommittedEdits,
    /// A clone is in a state in which a commit could be lost.
    BusyBranch,
    /// A clone has several branches, and nothing says which is the blog's.
    UnknownBranch,
    DailyQuota,
    OverBudget,
    CutOff,
    Filtered,
    TooLarge,
    NewerFormat,
    Rejected,
}

/// Enough for a service's explanation, and short enough to quote in a message.
const DETAIL_CHARS: usize = 400;
/// Most faults are over by then.
const FIRST_DELAY: Duration = Duration::from_millis(500);
/// Bounds how long a job sleeps on after an outage has ended.
const LONGEST_DELAY: Duration = Duration::from_secs(300);

impl Service {
    pub fn failed(self, cause: Cause, detail: impl ToString) -> Failure {
        Failure {
            service: self,
            cause,
            detail: detail.to_string().chars().take(DETAIL_CHARS).collect(),
        }
    }

    /// The URL is dropped because Telegram's hold the bot token.
    pub fn unreachable(self, error: reqwest::Error) -> Failure {
        let cause = if error.is_connect() {
            Cause::Unavailable
        } else {
            Cause::NoAnswer
        };
        self.failed(
            cause,
            format!("{:#}", anyhow::Error::new(error.without_url())),
        )
    }
}

impl Failure {
    /// Whether trying again later, with nothing changed, can succeed.
    pub fn is_transient(&self) -> bool {
        matches!(
            self.cause,
            Cause::Unavailable | Cause::NoAnswer | Cause::RateLimited(_)
        )
    }

    /// Whether the model may well take another text.
    pub fn may_be_about_the_text(&self) -> bool {
        self.service == Service::Model
            && matches!(
                self.cause,
                Cause::Rejected | Cause::TooLarge | Cause::Filtered
            )
    }

    /// How long to wait after the nth failed attempt: what the service asked for, or half a second, doubling.
    pub fn delay(&self, attempt: u32) -> Duration {
        use backon::BackoffBuilder;
        let doubling = backon::ExponentialBuilder::new()
            .with_min_delay(FIRST_DELAY)
            .with_max_delay(LONGEST_DELAY)
            .without_max_times();
        let backoff = doubling
            .build()
            .nth(attempt.saturating_sub(1) as usize)
            .unwrap_or_default();
        match self.cause {
            Cause::RateLimited(stated) => stated.max(backoff),
            _ => backoff,
        }
    }
}
