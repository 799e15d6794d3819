//! Seeing and steering jobs and notices. The chat and the command line share this.

use super::Wake;
use super::courier::Notice;
use super::task::Job;
use crate::clock::Clock;
use crate::failure::Failure;
use crate::jobs::{self, JobState, NOTICE_PREFIX, NoticeState, job_key};
use crate::store::{Key, Record, Saved, Store, starting_with};
use jiff::Timestamp;
use serde::Serialize;
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Control {
    /// Run a failed or waiting job again, from its last checkpoint
    Retry,
    /// End a job that has not begun to commit
    Cancel,
    /// Send a notice again; its job is not repeated
    Resend,
    /// Mark a notice as needing no delivery
    Seen,
}

#[derive(Debug, PartialEq)]
pub enum Controlled {
    /// The job now needs a worker.
    Job {
        wake: Wake,
        was: JobState,
    },
    Notice(Key),
    /// The commit is under way.
    TooLate,
    NotApplicable,
}

#[derive(Debug, Serialize)]
pub struct JobView {
    pub chat: String,
    pub id: String,
    pub label: String,
    pub state: JobState,
    pub attempts: u32,
    pub received: Timestamp,
    pub notices: Vec<NoticeView>,
}

#[derive(Debug, Serialize)]
pub struct NoticeView {
    pub id: String,
    pub recipient: String,
    pub state: NoticeState,
    pub attempts: u32,
}

impl JobView {
    /// Whether it is unfinished, or someone may not have heard of it.
    pub fn needs_attention(&self) -> bool {
        !self.state.is_finished() || self.notices.iter().any(|notice| !notice.state.is_settled())
    }
}

/// Newest first.
pub fn overview(jobs: Vec<Record>, notices: Vec<Record>) -> Result<Vec<JobView>, Failure> {
    let mut views = BTreeMap::new();
    for record in jobs {
        let Saved { key, value: job, .. } = record.decode::<jobs::Job<serde::de::IgnoredAny>>()?;
        let jobs::Job { id, label, state, attempts, received, .. } = job;
        views.insert(
            (key.partition.clone(), id.clone()),
            JobView { chat: key.partition, id, label, state, attempts, received, notices: Vec::new() },
        );
    }
    for record in notices {
        let Saved { key, value: notice, .. } = record.decode::<Notice>()?;
        let (chat, id) = (key.partition, notice.job);
        // An unsettled notice outlives its job.
        let expired = || JobView {
            chat: chat.clone(),
            id: id.clone(),
            label: String::new(),
            state: JobState::Done,
            attempts: 0,
            received: notice.created,
            notices: Vec::new(),
        };
        let view = views.entry((chat.clone(), id.clone())).or_insert_with(expired);
        let id = key.sort[NOTICE_PREFIX.len()..].to_owned();
        view.notices.push(NoticeView {
            id,
            recipient: notice.recipient.name().to_owned(),
            state: notice.state,
            attempts: notice.attempts,
        });
    }
    let mut views: Vec<_> = views.into_values().collect();
    views.sort_by_key(|view| std::cmp::Reverse(view.received));
    Ok(views)
}

/// A notice's `id` may be cut short, as a button's data must be.
pub async fn apply(
    store: &(dyn Store + 'static),
    clock: &Clock,
    chat: &str,
    control: Control,
    id: &str,
) -> Result<Controlled, Failure> {
    loop {
        let applied = match control {
            Control::Retry | Control::Cancel => steer_job(store, clock, chat, control, id).await?,
            Control::Resend | Control::Seen => steer_notice(store, clock, chat, control, id).await?,
        };
        if let Some(controlled) = applied {
            return Ok(controlled);
        }
    }
}

/// `None` if a worker wrote the job meanwhile.
async fn steer_job(
    store: &(dyn Store + 'static),
    clock: &Clock,
    chat: &str,
    control: Control,
    id: &str,
) -> Result<Option<Controlled>, Failure> {
    let Some(mut saved) = store.load::<Job>(&job_key(chat, id)).await? else {
        return Ok(Some(Controlled::NotApplicable));
    };
    let (job, was) = (&mut saved.value.clone(), saved.value.state);
    match (control, was) {
        (Control::Retry, JobState::Failed) => job.requeue(),
        (Control::Retry, JobState::Waiting) if job.attempts > 0 => job.requeue(),
        (Control::Cancel, JobState::Running) if job.committing => return Ok(Some(Controlled::TooLate)),
        (Control::Cancel, JobState::Running) => job.cancel_requested = true,
        (Control::Cancel, JobState::Queued | JobState::Waiting | JobState::Failed) => {
            job.requeue();
            job.cancel_requested = true;
        }
        _ => return Ok(Some(Controlled::NotApplicable)),
    }
    let swapped = jobs::swap(store, &mut saved, job.record(chat, clock.now(), Duration::ZERO)).await?;
    Ok(swapped.then(|| Controlled::Job { wake: Wake { chat: chat.to_owned(), lane: job.lane }, was }))
}

async fn steer_notice(
    store: &(dyn Store + 'static),
    clock: &Clock,
    chat: &str,
    control: Control,
    id: &str,
) -> Result<Option<Controlled>, Failure> {
    let mut matching =
        store.list(chat, starting_with(&format!("{NOTICE_PREFIX}{id}")), crate::store::Scope::Open).await?;
    let (Some(record), true) = (matching.pop(), matching.is_empty()) else {
        return Ok(Some(Controlled::NotApplicable));
    };
    let mut notice = record.decode::<Notice>()?;
    if control == Control::Resend {
        notice.value.requeue(clock.now())
    } else {
        notice.value.mark_seen()
    }
    Ok(Notice::save(&mut notice, store, clock).await?.then_some(Controlled::Notice(notice.key)))
}

/// Cancels every job that has not started, without a word to the chat. Returns how many there were.
pub async fn drop_unstarted(store: &(dyn Store + 'static), clock: &Clock) -> Result<usize, Failure> {
    let mut dropped = 0;
    for record in store.scan(jobs::JOB_PREFIX).await? {
        let mut saved = record.decode::<Job>()?;
        let has_begun = saved.value.attempts > 0 || saved.value.notices > 0 || saved.value.committing;
        if saved.value.state == JobState::Queued && !has_begun {
            saved.value.end(JobState::Cancelled);
            let record = saved.value.record(&saved.key.partition, clock.now(), Duration::ZERO);
            dropped += usize::from(jobs::swap(store, &mut saved, record).await?);
        }
    }
    Ok(dropped)
}
