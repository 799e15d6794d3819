//! Waiting for the rest of a long paste or an album, and making one job of its parts.

use super::held_lane::HeldLane;
use crate::bot::records::task::{Job, Task};
use crate::bot::request::command::Command;
use crate::bot::request::kinds::Request;
use crate::bot::request::message_part::MessagePart;
use crate::jobs::{JobState, Lane, WriteError};
use crate::store::{Saved, WRITES_AT_ONCE, Write};
use std::time::Duration;

const USUAL_WAIT: Duration = Duration::from_secs(2);
/// A part that comes too late is missing from a commit, and not merely from an answer.
const WAIT_BEFORE_A_COMMIT: Duration = Duration::from_secs(4);
const WAIT_AFTER_A_FULL_PART: Duration = Duration::from_secs(10);
/// For the next part's own way through the webhook.
const GRACE: Duration = Duration::from_millis(500);
/// A second part of this length that starts with `/word` is a path, not a command.
const LONGEST_COMMAND_UNITS: usize = 200;
/// One write also holds the job itself, and the check of the lease.
const PARTS_AT_ONCE: usize = WRITES_AT_ONCE - 2;

/// Returns whether other jobs were taken into this one.
pub async fn take_in_later_parts(
    held: &HeldLane<'_>,
    job: &mut Saved<Job>,
) -> Result<bool, WriteError> {
    let core = &held.bot.core;
    let mut took_others = false;
    while awaits_more(&job.value) {
        // Until the job starts, `not_before` is when its latest part arrived.
        let wait = wait_for_more(&job.value);
        let left = core.clock.until(job.value.not_before + wait).min(wait);
        tokio::time::sleep(left.min(USUAL_WAIT)).await;
        let ready = held.ready_jobs().await?;
        let later: Vec<_> = ready
            .into_iter()
            .skip_while(|other| other.key != job.key)
            .skip(1)
            .collect();
        if later.is_empty() && left > USUAL_WAIT {
            continue;
        }
        let mut writes = Vec::new();
        for mut next in later.into_iter().take(PARTS_AT_ONCE) {
            if !is_continued_by(&job.value, &next.value) {
                break;
            }
            absorb(&mut job.value, &next.value);
            next.value.end(JobState::Done);
            writes.push(Write::Put(
                core.job_record(held.chat, &next.value),
                next.unchanged(),
            ));
        }
        if writes.is_empty() {
            job.value
                .change_checkpoint(|checkpoint| checkpoint.gathered = true);
            break;
        }
        took_others = true;
        let record = core.job_record(held.chat, &job.value);
        let revision = record.revision.clone();
        writes.push(Write::Put(record, job.unchanged()));
        held.lease.write(writes).await?;
        job.revision = revision;
    }
    Ok(took_others)
}

fn awaits_more(job: &Job) -> bool {
    let is_gathered = job
        .checkpoint()
        .is_none_or(|checkpoint| checkpoint.gathered);
    job.lane == Lane::Main
        && !is_gathered
        && last_part(job).is_some_and(|last| last.message.may_continue())
}

fn wait_for_more(job: &Job) -> Duration {
    if last_part(job).is_some_and(|last| last.message.is_full()) {
        return WAIT_AFTER_A_FULL_PART;
    }
    match job.request().and_then(Request::command) {
        Some(Command::Write) => WAIT_BEFORE_A_COMMIT,
        _ => USUAL_WAIT,
    }
}

fn last_part(job: &Job) -> Option<&MessagePart> {
    match &job.task.as_ref()?.request {
        Request::Message(parts) => parts.last(),
        _ => None,
    }
}

/// Whether `next` is the next part of the same paste or album.
fn is_continued_by(job: &Job, next: &Job) -> bool {
    let (Some(last), Some(part)) = (last_part(job), last_part(next)) else {
        return false;
    };
    if next.attempts > 0 || part.sender != last.sender {
        return false;
    }
    let before = &last.message;
    let after = &part.message;
    if before.album.is_some() {
        return before.album == after.album;
    }
    let wait = wait_for_more(job);
    let arrived_soon = next.received <= job.not_before + wait + GRACE;
    let was_sent_soon = after.sent_at - before.sent_at <= wait.as_secs() as i64;
    let is_text = match part.command() {
        None => true,
        Some(Command::Other(_)) => after.units > LONGEST_COMMAND_UNITS,
        Some(_) => false,
    };
    let is_more_of_the_same =
        is_text && after.attachments.is_empty() && after.forwarded_from == before.forwarded_from;
    before.may_continue() && (arrived_soon || was_sent_soon) && is_more_of_the_same
}

fn absorb(job: &mut Job, next: &Job) {
    let Some(mut part) = last_part(next).cloned() else {
        return;
    };
    let Some(Task {
        request: Request::Message(parts),
        ..
    }) = &mut job.task
    else {
        return;
    };
    // Any item of an album can carry the command. In a paste, only the first part can.
    if part.message.album.is_none() {
        part.invocation = None;
    }
    // Past the limit the whole is refused, so its remaining parts need only be taken off the queue.
    if MessagePart::are_too_large(parts) {
        part.message.text.clear();
        part.invocation = None;
    }
    parts.push(part);
    job.not_before = next.received;
}
