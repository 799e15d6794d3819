//! A job: the claim on a request, the request itself, and how far it has come.

use super::ids::{JobId, Position};
use super::retention::RETENTION;
use crate::failure::{Cause, Failure, Service};
use crate::store::{Key, Record, Saved, Scope, Store, starting_with};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::time::Duration;

pub const JOB_PREFIX: &str = "job#";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job<T> {
    pub id: JobId,
    /// What kind of job this is, for lists and logs. Never the owner's text.
    pub label: String,
    pub lane: Lane,
    /// Jobs of a lane run in this order.
    #[serde(rename = "order")]
    pub position: Position,
    /// Tells a repeat of the request from another request under the same id.
    pub fingerprint: String,
    pub received: Timestamp,
    pub not_before: Timestamp,
    pub state: JobState,
    /// Starts since the last success or manual retry. Counted at the start, so that crashes count too.
    pub attempts: u32,
    /// How many notices the job has stored; numbers the next one.
    pub notices: u32,
    pub cancel_requested: bool,
    /// A commit may be on its way to the repository, so it is too late to cancel.
    pub committing: bool,
    /// The request with its checkpoints. Dropped when the job ends.
    pub task: Option<T>,
}

/// Each lane of a chat has its own lock, so that no lane waits behind another.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Lane {
    /// The conversation and everything that must follow it in order.
    Main,
    /// Help, lists, status and cancel.
    Quick,
    /// Long work that does not depend on the conversation.
    Bulk,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum JobState {
    Queued,
    Running,
    /// Put off until `not_before`.
    Waiting,
    /// Stopped until the owner retries or cancels it.
    Failed,
    Done,
    Cancelled,
}

pub enum Claim {
    New,
    Repeat(JobState),
    /// The id is taken by a different request, which stays.
    Conflict,
}

impl JobState {
    pub fn is_pending(self) -> bool {
        matches!(self, Self::Queued | Self::Running | Self::Waiting)
    }

    /// A job that waits with no attempt behind it is a timer.
    pub fn can_retry(self, attempts: u32) -> bool {
        self == Self::Failed || self == Self::Waiting && attempts > 0
    }

    pub fn is_finished(self) -> bool {
        matches!(self, Self::Done | Self::Cancelled)
    }
}

impl<T: Serialize> Job<T> {
    pub fn new(id: JobId, label: &str, lane: Lane, now: Timestamp, task: T) -> Self {
        Self {
            id,
            label: label.to_owned(),
            lane,
            position: Position::at(now),
            fingerprint: String::new(),
            received: now,
            not_before: now,
            state: JobState::Queued,
            attempts: 0,
            notices: 0,
            cancel_requested: false,
            committing: false,
            task: Some(task),
        }
    }

    pub fn starting_at(self, not_before: Timestamp) -> Self {
        Self {
            not_before,
            state: JobState::Waiting,
            ..self
        }
    }

    pub fn is_ready_in(&self, lane: Lane, now: Timestamp) -> bool {
        self.lane == lane && self.is_ready(now)
    }

    pub fn is_ready(&self, now: Timestamp) -> bool {
        // Only a job that was put off reads the clock: the webhook's clock may be ahead of this one.
        self.state.is_pending() && (self.state != JobState::Waiting || self.not_before <= now)
    }

    pub fn start_attempt(&mut self) {
        self.state = JobState::Running;
        self.attempts += 1;
    }

    pub fn wait_until(&mut self, at: Timestamp) {
        self.state = JobState::Waiting;
        self.not_before = at;
    }

    pub fn end(&mut self, state: JobState) {
        self.state = state;
        self.task = None;
        self.committing = false;
    }

    pub fn requeue(&mut self) {
        self.state = JobState::Queued;
        self.attempts = 0;
    }

    /// A pending job is always due at some time, so the tick finds whatever a worker drops.
    pub fn record(&self, chat: &str, now: Timestamp, lease: Duration) -> Record {
        let due = match self.state {
            JobState::Queued | JobState::Running => Some(now + lease),
            JobState::Waiting => Some(self.not_before),
            JobState::Failed | JobState::Done | JobState::Cancelled => None,
        };
        let expires = self.state.is_finished().then(|| now + RETENTION);
        Record {
            due,
            expires,
            ..Record::new(job_key(chat, &self.id), self)
        }
    }
}

pub fn job_key(chat: &str, id: &JobId) -> Key {
    Key::new(chat, format!("{JOB_PREFIX}{id}"))
}

/// One conditional put. Once it returns, the job will run whatever happens to the caller.
pub async fn claim<T: Serialize>(
    store: &dyn Store,
    chat: &str,
    job: &Job<T>,
    lease: Duration,
) -> Result<Claim, Failure> {
    if job.id.as_str().trim().is_empty() {
        return Err(Service::Store.failed(Cause::Rejected, "a request needs an id"));
    }
    let Some(existing) = store.insert(job.record(chat, job.received, lease)).await? else {
        return Ok(Claim::New);
    };
    let existing = existing.decode::<Job<serde::de::IgnoredAny>>()?.value;
    Ok(if existing.fingerprint == job.fingerprint {
        Claim::Repeat(existing.state)
    } else {
        Claim::Conflict
    })
}

/// The chat's unfinished jobs in running order. One that cannot be read is left alone and blocks no other.
pub async fn open_jobs<T: DeserializeOwned>(
    store: &dyn Store,
    chat: &str,
) -> Result<Vec<Saved<Job<T>>>, Failure> {
    let records = store
        .list(chat, starting_with(JOB_PREFIX), Scope::Open)
        .await?;
    Ok(open_among(records))
}

pub fn open_among<T: DeserializeOwned>(mut records: Vec<Record>) -> Vec<Saved<Job<T>>> {
    records.retain(|record| record.expires.is_none());
    let readable = |record: Record| {
        record
            .decode::<Job<T>>()
            .inspect_err(|failure| tracing::error!(%failure, "job skipped"))
            .ok()
    };
    let mut jobs: Vec<_> = records.into_iter().filter_map(readable).collect();
    jobs.sort_by(|a, b| {
        (&a.value.position, a.value.received).cmp(&(&b.value.position, b.value.received))
    });
    jobs
}
