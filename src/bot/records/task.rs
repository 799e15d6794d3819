//! What a job is to do, and how far it has come.

use super::chat_records::ChatRecords;
use super::turn_set::TurnSet;
use crate::bot::request::action::Concession;
use crate::bot::request::ids::{DraftAtVersion, EventId};
use crate::bot::request::kinds::Request;
use crate::bot::request::phrases::Locale;
use crate::chat::{Outgoing, Place, Recipient};
use crate::failure::Failure;
use crate::jobs::{self, JobId, Lane};
use crate::store::Saved;
use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

pub type Job = jobs::Job<Task>;
/// A job whose task is not needed, or is gone.
pub type JobSummary = jobs::Job<IgnoredAny>;
pub type Notice = jobs::Notice<Recipient, Outgoing>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Task {
    pub place: Place,
    pub locale: Locale,
    pub request: Request,
    #[serde(default)]
    pub checkpoint: Checkpoint,
}

/// What a job has settled so far, for its next attempt.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkpoint {
    /// No further part of the message is to be waited for.
    pub gathered: bool,
    /// The message that shows progress, and then the result.
    pub status: Option<i64>,
    /// Those that the post is written from.
    #[serde(rename = "covers")]
    pub turns: TurnSet,
    /// The one version that this job may commit: the one that was tapped, or that a direct request has written.
    pub approved: Option<DraftAtVersion>,
    /// The event that a commit was attempted for.
    pub event: Option<EventId>,
    /// How many commits a job that needs several has made.
    pub batch: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub concessions: Vec<Concession>,
    /// When the job was first put off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failing_since: Option<Timestamp>,
}

/// Asks for a worker. It carries no work of its own, so it may be repeated or lost.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Wake {
    /// The chat's partition in the store.
    pub chat: String,
    pub lane: Lane,
}

impl Task {
    pub fn new(place: Place, locale: Locale, request: Request) -> Self {
        Self {
            place,
            locale,
            request,
            checkpoint: Checkpoint::default(),
        }
    }

    pub fn into_job(self, id: JobId, now: Timestamp) -> Job {
        Job::new(
            id,
            &self.request.label(),
            self.request.policy().lane,
            now,
            self,
        )
    }
}

impl Job {
    /// `None` once it has ended.
    pub fn request(&self) -> Option<&Request> {
        self.task.as_ref().map(|task| &task.request)
    }

    pub fn checkpoint(&self) -> Option<&Checkpoint> {
        self.task.as_ref().map(|task| &task.checkpoint)
    }

    pub fn is_slow(&self) -> bool {
        self.request()
            .is_some_and(|request| request.policy().is_slow)
    }

    pub fn is_cancellable(&self) -> bool {
        self.request()
            .is_some_and(|request| request.policy().is_cancellable)
    }

    /// Does nothing to a job that has ended.
    pub fn change_checkpoint(&mut self, change: impl FnOnce(&mut Checkpoint)) {
        if let Some(task) = &mut self.task {
            change(&mut task.checkpoint);
        }
    }
}

/// In running order.
pub async fn unfinished_jobs(records: ChatRecords<'_>) -> Result<Vec<Saved<Job>>, Failure> {
    jobs::open_jobs(records.store, records.partition).await
}

/// Every request leaves a job behind for some days, in whichever lane it ran.
pub async fn recent_jobs(records: ChatRecords<'_>) -> Result<Vec<JobSummary>, Failure> {
    // In this order, so that a job that is being archived is seen twice rather than never.
    let mut jobs = records.read_all(jobs::JOB_PREFIX).await?;
    jobs.extend(records.read_all(jobs::ARCHIVE_PREFIX).await?);
    Ok(jobs.into_iter().map(|job| job.value).collect())
}

/// The turns of each unfinished request for a post that has no draft yet.
pub async fn requested_turns(records: ChatRecords<'_>) -> Result<Vec<TurnSet>, Failure> {
    let mut requested = Vec::new();
    for job in unfinished_jobs(records).await? {
        if let Some(task) = job.value.task
            && task.checkpoint.approved.is_none()
        {
            requested.push(task.checkpoint.turns);
        }
    }
    Ok(requested)
}
