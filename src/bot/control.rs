//! Steering jobs and notices. The chat and the command line share this.

use super::Wake;
use super::courier::Notice;
use super::task::Job;
use crate::clock::Clock;
use crate::failure::Failure;
use crate::jobs::{self, JobState, NOTICE_PREFIX, job_key};
use crate::store::{Key, Scope, Store, starting_with};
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
            Control::Resend | Control::Seen => {
                steer_notice(store, clock, chat, control, id).await?
            }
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
        (Control::Retry, _) if was.can_retry(job.attempts) => job.requeue(),
        (Control::Cancel, JobState::Running) if job.committing => {
            return Ok(Some(Controlled::TooLate));
        }
        (Control::Cancel, JobState::Running) => job.cancel_requested = true,
        (Control::Cancel, JobState::Queued | JobState::Waiting | JobState::Failed) => {
            job.requeue();
            job.cancel_requested = true;
        }
        _ => return Ok(Some(Controlled::NotApplicable)),
    }
    let swapped = jobs::swap(
        store,
        &mut saved,
        job.record(chat, clock.now(), Duration::ZERO),
    )
    .await?;
    Ok(swapped.then(|| Controlled::Job {
        wake: Wake {
            chat: chat.to_owned(),
            lane: job.lane,
        },
        was,
    }))
}

async fn steer_notice(
    store: &(dyn Store + 'static),
    clock: &Clock,
    chat: &str,
    control: Control,
    id: &str,
) -> Result<Option<Controlled>, Failure> {
    let mut matching = store
        .list(
            chat,
            starting_with(&format!("{NOTICE_PREFIX}{id}")),
            Scope::Open,
        )
        .await?;
    let (Some(record), true) = (matching.pop(), matching.is_empty()) else {
        return Ok(Some(Controlled::NotApplicable));
    };
    let mut notice = record.decode::<Notice>()?;
    if control == Control::Resend {
        notice.value.requeue(clock.now());
    } else {
        notice.value.mark_seen();
    }
    Ok(Notice::save(&mut notice, store, clock)
        .await?
        .then_some(Controlled::Notice(notice.key)))
}

/// Cancels every job that has not started, without a word to the chat. Returns how many there were.
pub async fn drop_unstarted(
    store: &(dyn Store + 'static),
    clock: &Clock,
) -> Result<usize, Failure> {
    let mut dropped = 0;
    for record in store.scan(jobs::JOB_PREFIX).await? {
        let mut saved = record.decode::<Job>()?;
        let has_begun =
            saved.value.attempts > 0 || saved.value.notices > 0 || saved.value.committing;
        if saved.value.state == JobState::Queued && !has_begun {
            saved.value.end(JobState::Cancelled);
            let record = saved
                .value
                .record(&saved.key.partition, clock.now(), Duration::ZERO);
            dropped += usize::from(jobs::swap(store, &mut saved, record).await?);
        }
    }
    Ok(dropped)
}
