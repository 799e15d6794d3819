//! Waiting for the rest of a long paste or an album, and making one job of its parts.

use super::Wake;
use super::command::Command;
use super::outcome::Stop;
use super::task::{Job, Part, Request};
use super::worker::Shift;
use crate::jobs::{JobState, Lane};
use crate::limits;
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

/// Also returns whether other jobs were taken into this one.
pub async fn gather(shift: &Shift<'_>, mut job: Saved<Job>) -> Result<(Saved<Job>, bool), Stop> {
    let core = &shift.bot.core;
    let is_open = |job: &Job| {
        job.task
            .as_ref()
            .is_some_and(|task| !task.checkpoint.gathered)
            && last_part(job).is_some_and(|last| last.message.may_continue())
    };
    let mut took_others = false;
    while job.value.lane == Lane::Main && is_open(&job.value) {
        // Until the job starts, `not_before` is when its latest part arrived.
        let left = core
            .clock
            .until(job.value.not_before + wait_for_more(&job.value))
            .min(wait_for_more(&job.value));
        tokio::time::sleep(left.min(USUAL_WAIT)).await;
        let later = shift
            .bot
            .ready_jobs(&Wake {
                chat: shift.chat.to_owned(),
                lane: Lane::Main,
            })
            .await?;
        let (now, mut writes) = (core.clock.now(), Vec::new());
        let later: Vec<_> = later
            .into_iter()
            .skip_while(|other| other.key != job.key)
            .skip(1)
            .collect();
        if later.is_empty() && left > USUAL_WAIT {
            continue;
        }
        for mut next in later.into_iter().take(WRITES_AT_ONCE - 2) {
            if !absorb(&mut job.value, &next.value) {
                break;
            }
            next.value.end(JobState::Done);
            writes.push(Write::Put(
                next.value.record(shift.chat, now, core.lease),
                next.unchanged(),
            ));
        }
        if writes.is_empty() {
            job.value
                .checkpoint(|checkpoint| checkpoint.gathered = true);
            break;
        }
        took_others = true;
        let record = job.value.record(shift.chat, now, core.lease);
        let revision = record.revision.clone();
        writes.push(Write::Put(record, job.unchanged()));
        shift.lease.write(writes).await?;
        job.revision = revision;
    }
    Ok((job, took_others))
}

fn wait_for_more(job: &Job) -> Duration {
    if last_part(job).is_some_and(|last| last.message.is_full()) {
        return WAIT_AFTER_A_FULL_PART;
    }
    match job.task.as_ref().and_then(|task| task.request.command()) {
        Some(Command::Write) => WAIT_BEFORE_A_COMMIT,
        _ => USUAL_WAIT,
    }
}

fn last_part(job: &Job) -> Option<&Part> {
    match &job.task.as_ref()?.request {
        Request::Message(parts) => parts.last(),
        _ => None,
    }
}

/// Adds `next` to `job` if it is the next part of the same paste or album.
fn absorb(job: &mut Job, next: &Job) -> bool {
    let (Some(last), Some(part)) = (
        last_part(job),
        last_part(next).filter(|_| next.attempts == 0),
    ) else {
        return false;
    };
    let (before, after) = (&last.message, &part.message);
    let wait = wait_for_more(job);
    let is_soon = next.received <= job.not_before + wait + GRACE
        || after.sent_at - before.sent_at <= wait.as_secs() as i64;
    let is_text = part.invocation.as_ref().is_none_or(|typed| {
        matches!(typed.command, Command::Other(_)) && after.units > LONGEST_COMMAND_UNITS
    });
    let continues = match &before.album {
        Some(_) => before.album == after.album,
        None => {
            before.may_continue()
                && is_soon
                && is_text
                && after.attachments.is_empty()
                && after.forwarded_from == before.forwarded_from
        }
    };
    if !continues || part.sender != last.sender {
        return false;
    }
    let mut part = Part {
        invocation: part.invocation.clone().filter(|_| before.album.is_some()),
        ..part.clone()
    };
    if let Some(Request::Message(parts)) = job.task.as_mut().map(|task| &mut task.request) {
        // Past the limit the whole is refused, so its remaining parts need only be taken off the queue.
        if parts
            .iter()
            .map(|part| part.message.text.len())
            .sum::<usize>()
            > limits::MESSAGE_BYTES
        {
            (part.message.text, part.invocation) = (String::new(), None);
        }
        parts.push(part);
    }
    job.not_before = next.received;
    true
}
