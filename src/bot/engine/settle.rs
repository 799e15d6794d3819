//! The one write that ends a run of a job.

use super::setbacks::MAX_ATTEMPTS;
use crate::bot::context::courier;
use crate::bot::context::outcome::{Next, Outcome, Placement, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::pipeline::timers;
use crate::bot::records::task::{Job, Notice, Wake};
use crate::bot::request::watch::{Announcement, Watch};
use crate::chat::{Outgoing, Recipient};
use crate::failure::Failure;
use crate::jobs::{self, JobId, JobState};
use crate::store::{Expect, Saved, Write};
use jiff::Timestamp;

/// Stores the job's new state, its effects and its notices together, and only then tells anyone.
pub async fn settle(
    job: &RunningJob<'_>,
    outcome: Outcome,
    status: Option<i64>,
) -> Result<Vec<Wake>, Stop> {
    let Outcome {
        mut reply,
        placement,
        announcement,
        mut writes,
        leftovers,
        wakes,
        next,
    } = outcome;
    let core = &job.bot.core;
    let now = job.now();
    let number = job.stored().await.notices;
    let event = notice_event(&job.id, number);
    let closes_status = matches!(placement, Placement::AfterStatus) && status.is_some();
    if closes_status {
        reply.insert(0, Outgoing::new(job.locale.stopped_here()));
    }
    let parts: Vec<_> = reply.into_iter().flat_map(Outgoing::split).collect();
    let replaces = message_to_replace(placement, status, &parts);

    let mut notices = Vec::new();
    if !parts.is_empty() {
        notices.push(Notice {
            replaces,
            ..Notice::new(&job.id, Recipient::Chat(job.place), parts, now, core.lease)
        });
    }
    if let Some(Announcement { channel, message }) = announcement {
        notices.push(Notice::new(
            &job.id,
            Recipient::Channel(channel),
            message.split(),
            now,
            core.lease,
        ));
    }
    let mut to_deliver = Vec::new();
    for notice in notices {
        let record = notice.record(
            &jobs::notice_key(job.records.partition, &event, notice.recipient.name()),
            now,
        );
        to_deliver.push(Saved {
            key: record.key.clone(),
            revision: record.revision.clone(),
            value: notice,
        });
        writes.push(record.put());
    }
    if let (Some(previous), Some(message_id)) = (number.checked_sub(1), replaces) {
        writes.extend(withdraw_if_undelivered(job, previous, message_id).await?);
    }
    if let Next::Watch(watch) = &next {
        let watch = Watch {
            shown_in: replaces,
            result_event: event,
            ..*watch.clone()
        };
        writes.push(timers::start_watch(job, watch));
    }
    writes.extend(job.take_usage().await?);

    let advance_job = |stored: &mut Job| {
        if !to_deliver.is_empty() {
            stored.notices += 1;
        }
        stored
            .change_checkpoint(|checkpoint| checkpoint.status = status.filter(|_| !closes_status));
        advance(stored, next, now);
    };
    job.update(writes, advance_job).await?;
    for notice in to_deliver {
        courier::deliver(core, &*job.bot.chat, notice).await?;
    }
    core.store.remove_all(leftovers).await?;
    Ok(wakes)
}

fn notice_event(job: &JobId, number: u32) -> String {
    format!("{job}.{number}")
}

/// Telegram cannot edit a text into a file.
fn message_to_replace(
    placement: Placement,
    status: Option<i64>,
    parts: &[Outgoing],
) -> Option<i64> {
    if parts.first()?.document.is_some() {
        return None;
    }
    match placement {
        Placement::Status | Placement::AfterStatus => status,
        Placement::Replacing(message_id) => Some(message_id),
        Placement::NewMessage => None,
    }
}

/// An earlier notice for the same message that is still being retried would land on top of the new one.
async fn withdraw_if_undelivered(
    job: &RunningJob<'_>,
    number: u32,
    message_id: i64,
) -> Result<Option<Write>, Failure> {
    let recipient = Recipient::Chat(job.place);
    let key = jobs::notice_key(
        job.records.partition,
        &notice_event(&job.id, number),
        recipient.name(),
    );
    let earlier: Option<Notice> = job.records.store.value(&key).await?;
    match earlier {
        Some(earlier) if !earlier.state.is_settled() && earlier.replaces == Some(message_id) => {
            Ok(Some(Write::Delete(key, Expect::Anything)))
        }
        _ => Ok(None),
    }
}

fn advance(job: &mut Job, next: Next, now: Timestamp) {
    match next {
        Next::Done | Next::Watch(_) => job.end(JobState::Done),
        Next::Cancelled => job.end(JobState::Cancelled),
        Next::Failed => job.state = JobState::Failed,
        Next::Retry(at) => {
            job.wait_until(at);
            // Beyond this count a job is taken to be crashing, and one that was put off is not.
            job.attempts = job.attempts.min(MAX_ATTEMPTS - 1);
            job.change_checkpoint(|checkpoint| {
                checkpoint.failing_since.get_or_insert(now);
            });
        }
        Next::Yield => {
            job.wait_until(now);
            job.attempts = job.attempts.saturating_sub(1);
        }
        Next::Again(at, task) => {
            job.wait_until(at);
            job.attempts = 0;
            job.task = Some(*task);
            job.committing = false;
        }
    }
}
