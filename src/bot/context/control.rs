//! Steering jobs and notices. The chat and the command line share this.

use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::task::Notice;
use crate::bot::records::task::{Job, Wake};
use crate::bot::request::action::Concession;
use crate::clock::Clock;
use crate::failure::Failure;
use crate::jobs::{self, JOB_PREFIX, JobId, JobState, NOTICE_PREFIX, NoticeId};
use crate::store::{Key, Scope, Store};
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Control {
    /// Run a failed or waiting job again, from its last checkpoint
    Retry,
    /// End a job that has not begun to commit
    Cancel,
    /// Send a message again; its job is not repeated
    Resend,
    /// Mark a message as needing no delivery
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

/// `id` is a job's or a notice's, as the owner typed or tapped it. A notice's may be cut short.
pub async fn apply(
    store: &(dyn Store + 'static),
    clock: &Clock,
    chat: &str,
    control: Control,
    id: &str,
) -> Result<Controlled, Failure> {
    let records = ChatRecords {
        store,
        partition: chat,
    };
    loop {
        let applied = match control {
            Control::Retry | Control::Cancel => {
                steer_job(records, clock, control, &JobId::new(id)).await?
            }
            Control::Resend | Control::Seen => {
                steer_notice(records, clock, control, &NoticeId::new(id)).await?
            }
        };
        if let Some(controlled) = applied {
            return Ok(controlled);
        }
    }
}

/// A job that has just begun an attempt starts again. `None` if it has ended or is committing.
pub(in crate::bot) async fn retry_with(
    records: ChatRecords<'_>,
    clock: &Clock,
    id: &JobId,
    concession: Concession,
) -> Result<Option<Wake>, Failure> {
    let chat = records.partition;
    while let Some(mut saved) = records.store.load::<Job>(&jobs::job_key(chat, id)).await? {
        let mut job = saved.value.clone();
        if job.state.is_finished() || job.state == JobState::Running && job.committing {
            break;
        }
        job.requeue();
        job.change_checkpoint(|checkpoint| checkpoint.concessions.push(concession));
        if jobs::swap(
            records.store,
            &mut saved,
            job.record(chat, clock.now(), Duration::ZERO),
        )
        .await?
        {
            return Ok(Some(Wake {
                chat: chat.to_owned(),
                lane: job.lane,
            }));
        }
    }
    Ok(None)
}

/// Cancels every job that has not started, without a word to the chat. Returns how many there were.
pub async fn drop_unstarted(
    store: &(dyn Store + 'static),
    clock: &Clock,
) -> Result<usize, Failure> {
    let mut dropped = 0;
    for record in store.scan(JOB_PREFIX).await? {
        let mut saved = record.decode::<Job>()?;
        let job = &mut saved.value;
        let has_begun = job.attempts > 0 || job.notices > 0 || job.committing;
        if job.state != JobState::Queued || has_begun {
            continue;
        }
        job.end(JobState::Cancelled);
        let record = job.record(&saved.key.partition, clock.now(), Duration::ZERO);
        if jobs::swap(store, &mut saved, record).await? {
            dropped += 1;
        }
    }
    Ok(dropped)
}

/// `None` if a worker wrote the job meanwhile.
async fn steer_job(
    records: ChatRecords<'_>,
    clock: &Clock,
    control: Control,
    id: &JobId,
) -> Result<Option<Controlled>, Failure> {
    let chat = records.partition;
    let Some(mut saved) = records.store.load::<Job>(&jobs::job_key(chat, id)).await? else {
        return Ok(Some(Controlled::NotApplicable));
    };
    let mut job = saved.value.clone();
    let was = job.state;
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
    if !jobs::swap(
        records.store,
        &mut saved,
        job.record(chat, clock.now(), Duration::ZERO),
    )
    .await?
    {
        return Ok(None);
    }
    Ok(Some(Controlled::Job {
        wake: Wake {
            chat: chat.to_owned(),
            lane: job.lane,
        },
        was,
    }))
}

/// `None` if a worker wrote the notice meanwhile.
async fn steer_notice(
    records: ChatRecords<'_>,
    clock: &Clock,
    control: Control,
    id: &NoticeId,
) -> Result<Option<Controlled>, Failure> {
    let prefix = format!("{NOTICE_PREFIX}{id}");
    let matching = records
        .store
        .load_all::<Notice>(records.partition, &prefix, Scope::Open)
        .await?;
    let Ok([mut notice]) = <[_; 1]>::try_from(matching) else {
        return Ok(Some(Controlled::NotApplicable));
    };
    if control == Control::Resend {
        notice.value.requeue(clock.now());
    } else {
        notice.value.mark_seen();
    }
    if !Notice::save(&mut notice, records.store, clock).await? {
        return Ok(None);
    }
    Ok(Some(Controlled::Notice(notice.key)))
}
