//! Notices: what someone must be told, stored with the event and delivered afterwards.

use super::ids::JobId;
use super::retention::RETENTION;
use super::writes::swap;
use crate::clock::Clock;
use crate::failure::{Cause, Failure};
use crate::store::{Key, Record, Saved, Store};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::time::Duration;

pub const NOTICE_PREFIX: &str = "notice#";

/// How long a passing failure is waited out.
const PATIENCE: Duration = Duration::from_hours(24);
/// A wait up to this long is spent in place, and a longer one is left to the tick.
const SHORT_WAIT: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Notice<R, P> {
    pub job: JobId,
    pub recipient: R,
    /// Sent in order, one message each.
    pub parts: Vec<P>,
    pub parts_sent: usize,
    /// The message that the first part replaces. An edit is safe to repeat; a send is not.
    pub replaces: Option<i64>,
    pub state: NoticeState,
    pub attempts: u32,
    pub created: Timestamp,
    /// When to try again unasked, if ever.
    pub retry_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum NoticeState {
    Queued,
    Delivered,
    /// Certainly did not arrive.
    Failed,
    /// Sent, with no answer.
    Unknown,
    /// The owner has said that it needs no delivery.
    Seen,
}

impl NoticeState {
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Delivered | Self::Seen)
    }
}

/// The chat's partition names the bot, so a notice is unique on bot, event and recipient.
pub fn notice_key(chat: &str, event: &str, recipient: &str) -> Key {
    Key::new(chat, format!("{NOTICE_PREFIX}{event}#{recipient}"))
}

impl<R: Serialize, P: Serialize> Notice<R, P> {
    /// The tick takes it up after `grace` if its author has not delivered it.
    pub fn new(job: &JobId, recipient: R, parts: Vec<P>, now: Timestamp, grace: Duration) -> Self {
        Self {
            job: job.clone(),
            recipient,
            parts,
            parts_sent: 0,
            replaces: None,
            state: NoticeState::Queued,
            attempts: 0,
            created: now,
            retry_at: Some(now + grace),
        }
    }

    /// The message that the next part replaces, if it is an edit.
    pub fn next_edit(&self) -> Option<i64> {
        self.replaces.filter(|_| self.parts_sent == 0)
    }

    pub fn requeue(&mut self, now: Timestamp) {
        if self.parts_sent == self.parts.len() {
            self.parts_sent = 0;
        }
        self.state = NoticeState::Queued;
        self.retry_at = Some(now);
    }

    pub fn mark_seen(&mut self) {
        self.state = NoticeState::Seen;
        self.retry_at = None;
    }

    pub fn record(&self, key: &Key, now: Timestamp) -> Record {
        let expires = self.state.is_settled().then(|| now + RETENTION);
        Record {
            due: self.retry_at,
            expires,
            ..Record::new(key.clone(), self)
        }
    }

    /// Sends what is left of the notice. Of several callers, one sends and the others return.
    ///
    /// `Unknown` is stored before each send, so a crash can never lead to a second copy.
    pub async fn deliver<F: Future<Output = Result<(), Failure>>>(
        mut saved: Saved<Self>,
        store: &dyn Store,
        clock: &Clock,
        grace: Duration,
        send: impl Fn(&Self) -> F,
    ) -> Result<(), Failure> {
        if saved.value.retry_at.is_none() {
            return Ok(());
        }
        saved.value.attempts += 1;
        let mut refused = 0;
        while saved.value.parts_sent < saved.value.parts.len() {
            let notice = &mut saved.value;
            notice.state = NoticeState::Unknown;
            notice.retry_at = notice.next_edit().map(|_| clock.after(grace));
            if !Self::save(&mut saved, store, clock).await? {
                return Ok(());
            }
            let Err(failure) = send(&saved.value).await else {
                saved.value.parts_sent += 1;
                continue;
            };
            tracing::warn!(job = saved.value.job.as_str(), cause = %failure.cause, "notice not delivered");
            // A part that is refused for what it holds goes last, so that it holds back no other.
            let unsent = &mut saved.value.parts[saved.value.parts_sent..];
            if failure.cause == Cause::Rejected && refused + 1 < unsent.len() {
                unsent.rotate_left(1);
                refused += 1;
                continue;
            }
            let wait = saved.value.note_failure(&failure, clock);
            match wait {
                Some(wait) if wait <= SHORT_WAIT => tokio::time::sleep(wait).await,
                _ => return Self::save(&mut saved, store, clock).await.map(drop),
            }
            saved.value.attempts += 1;
        }
        saved.value.state = NoticeState::Delivered;
        saved.value.retry_at = None;
        Self::save(&mut saved, store, clock).await.map(drop)
    }

    /// Returns the wait before the next attempt, if there is to be one.
    fn note_failure(&mut self, failure: &Failure, clock: &Clock) -> Option<Duration> {
        let is_edit = self.next_edit().is_some();
        if is_edit && failure.cause == Cause::NotFound {
            self.replaces = None;
            return Some(Duration::ZERO);
        }
        let unanswered = failure.cause == Cause::NoAnswer;
        let again = failure.is_transient()
            && (is_edit || !unanswered)
            && clock.now() < self.created + PATIENCE;
        let wait = again.then(|| failure.delay(self.attempts));
        self.state = if unanswered {
            NoticeState::Unknown
        } else {
            NoticeState::Failed
        };
        self.retry_at = wait.map(|wait| clock.after(wait));
        wait
    }

    pub async fn save(
        saved: &mut Saved<Self>,
        store: &dyn Store,
        clock: &Clock,
    ) -> Result<bool, Failure> {
        let record = saved.value.record(&saved.key, clock.now());
        swap(store, saved, record).await
    }
}
