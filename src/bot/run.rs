//! One job from start to end: attempts, back-off, cancellation, and the single write that settles it.

use super::action::Verb;
use super::courier::{self, Notice};
use super::task::{Job, Request};
use super::work::{Next, Outcome, Placement, Stop, Work};
use super::worker::Shift;
use super::{Wake, dispatch, gather, landing, schedule, status, usage};
use crate::chat::{Outgoing, Recipient};
use crate::failure::{Cause, Failure, Service};
use crate::jobs::{JobState, job_key, notice_key};
use crate::site::Problem;
use crate::store::{Expect, Saved, Write};
use futures::FutureExt;
use std::panic::AssertUnwindSafe;
use std::time::Duration;
use tokio::time::Instant;

const MAX_ATTEMPTS: u32 = 9;
/// A wait up to this long is spent in place. A longer one frees the lane, and the tick ends it.
const SHORT_WAIT: Duration = Duration::from_secs(4);
const CANCEL_POLL: Duration = Duration::from_secs(3);

pub enum Ran {
    Settled {
        wakes: Vec<Wake>,
        took_others: bool,
    },
    /// The lease or the job passed to someone else. `status` is the message that this worker had been editing.
    Overtaken {
        status: Option<i64>,
    },
}

/// Fails only when the store does, and then the tick brings the job back.
pub async fn run(shift: &Shift<'_>, job: Saved<Job>) -> Result<Ran, Failure> {
    let started = Instant::now();
    let (updates, shown) = status::channel();
    let (job, took_others) = match gather::gather(shift, job).await {
        Ok(gathered) => gathered,
        Err(Stop::Failed(failure)) => return Err(failure),
        Err(_) => return Ok(Ran::Overtaken { status: None }),
    };
    let Some(work) = Work::new(shift, job, updates) else { return Ok(Ran::Overtaken { status: None }) };
    let attempted = async {
        let result = tokio::select! {
            biased;
            () = shift.lease.lost() => Err(Stop::Overtaken),
            () = cancelled(&work), if work.request.is_slow() => Err(Stop::Overtaken),
            () = sleep_until(shift.deadline) => Ok(Outcome { next: Next::Yield, ..Outcome::default() }),
            outcome = attempts(&work) => outcome,
        };
        work.status.close();
        result
    };
    // An edit that is in flight is always seen through, so that it cannot land on top of the result.
    let (result, status) = tokio::join!(attempted, status::show(&work, shown));
    let settled = match result {
        Ok(outcome) => settle(&work, outcome, status).await,
        Err(stop) => Err(stop),
    };
    tracing::info!(ms = started.elapsed().as_millis() as u64, settled = settled.is_ok(), "job ran");
    match settled {
        Ok(wakes) => Ok(Ran::Settled { wakes, took_others }),
        Err(Stop::Failed(failure)) => Err(failure),
        Err(_) => Ok(Ran::Overtaken { status }),
    }
}

async fn attempts(work: &Work<'_>) -> Result<Outcome, Stop> {
    let locale = work.locale;
    loop {
        let job =
            work.update(Vec::new(), |job| (job.state, job.attempts) = (JobState::Running, job.attempts + 1)).await?;

        if job.attempts > MAX_ATTEMPTS && !job.cancel_requested {
            return Ok(stopped(work, locale.keeps_crashing()));
        }
        let failure = match AssertUnwindSafe(perform_or_cancel(work, &job)).catch_unwind().await {
            Ok(Err(Stop::Failed(failure))) => failure,
            Ok(Err(Stop::Refused(
                problem @ (Problem::UnknownGenerator | Problem::BadConfig(_) | Problem::RequiredKey(_)),
            ))) => {
                return Ok(stopped(work, locale.problem(&problem)));
            }
            Ok(Err(Stop::Refused(problem))) => return Ok(Outcome::say(locale.problem(&problem))),
            Ok(other) => return other,
            Err(_) => Service::Lambda.failed(Cause::Rejected, "internal error"),
        };
        let attempts = work.job().await.attempts.max(1);
        tracing::warn!(service = %failure.service, cause = %failure.cause, attempts, "attempt failed");
        let (wait, explained) = (failure.delay(attempts), work.bot.gate.secrets.redact(&locale.failure(&failure)));
        if !failure.is_passing() || attempts >= MAX_ATTEMPTS {
            return Ok(stopped(work, explained));
        }
        if wait <= SHORT_WAIT {
            tokio::time::sleep(wait).await;
            continue;
        }
        // Putting the job off would let later ones overtake a message that is not stored yet.
        if failure.service == Service::Store {
            return Err(failure.into());
        }
        let message = Outgoing::new(explained)
            .row([Verb::Retry.button(&locale.retry(), &work.id), Verb::Cancel.button(&locale.cancel(), &work.id)]);
        let message = Outgoing { text: message.text.paragraph(locale.will_retry()), ..message };
        // Without a message to edit, each wait would send another.
        let is_news = work.job().await.task.is_some_and(|task| task.checkpoint.status.is_some()) || job.notices == 0;
        let is_background = matches!(work.request, Request::Watch(_) | Request::Digest);
        let reply = if is_news && !is_background { vec![message] } else { Vec::new() };
        return Ok(Outcome { next: Next::Retry(work.bot.gate.clock.after(wait)), reply, ..Outcome::default() });
    }
}

/// A job that may have committed is cancelled only once the repository has said that it did not.
async fn perform_or_cancel(work: &Work<'_>, job: &Job) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let said = match if job.cancel_requested { landing::has_landed(work, job).await } else { Ok(true) } {
        Ok(true) => return dispatch::perform(work).await,
        Ok(false) => locale.cancelled(),
        Err(failure) if failure.is_passing() => return Err(failure.into()),
        Err(_) => locale.cancelled_unchecked(),
    };
    let unscheduled = match &work.request {
        Request::Scheduled { draft, at } => schedule::forget(work, draft, *at).await?,
        _ => None,
    };
    Ok(Outcome { next: Next::Cancelled, ..Outcome::say(said).writing(unscheduled) })
}

fn stopped(work: &Work, why: String) -> Outcome {
    tracing::error!("job failed");
    let locale = work.locale;
    let buttons = [Verb::Retry.button(&locale.retry(), &work.id), Verb::Cancel.button(&locale.cancel(), &work.id)];
    Outcome {
        next: Next::Failed,
        ..Outcome::reply(Outgoing::new(format!("⚠️ {why}\n\n{}", locale.work_is_kept())).row(buttons))
    }
}

/// Stores the job's new state, its effects and its notices together, and only then tells anyone.
async fn settle(work: &Work<'_>, outcome: Outcome, status: Option<i64>) -> Result<Vec<Wake>, Stop> {
    let Outcome { reply, placement, announcement, mut writes, leftovers, wakes, next } = outcome;
    let gate = &work.bot.gate;
    let (now, event) = (gate.clock.now(), format!("{}.{}", work.id, work.job().await.notices));
    let parts: Vec<_> = reply.into_iter().flat_map(Outgoing::split).collect();
    let replaces = match placement {
        Placement::Status => status,
        Placement::Replacing(message_id) => Some(message_id),
        Placement::NewMessage => None,
    };
    let replaces = replaces.filter(|_| parts.first().is_some_and(|first| first.document.is_none()));
    let to_chat = (!parts.is_empty())
        .then(|| Notice { replaces, ..Notice::new(&work.id, Recipient::Chat(work.place), parts, now, gate.lease) });
    let to_channel = announcement
        .map(|news| Notice::new(&work.id, Recipient::Channel(news.channel), news.message.split(), now, gate.lease));
    let mut notices = Vec::new();
    for notice in to_chat.into_iter().chain(to_channel) {
        let record = notice.record(&notice_key(work.chat, &event, notice.recipient.name()), now);
        notices.push(Saved { key: record.key.clone(), revision: record.revision.clone(), value: notice });
        writes.push(record.put());
    }
    // An earlier notice that is still being retried would land on top of this one.
    if let Some(earlier) = work.job().await.notices.checked_sub(1).filter(|_| replaces.is_some()) {
        let earlier =
            work.store().load::<Notice>(&notice_key(work.chat, &format!("{}.{earlier}", work.id), "chat")).await?;
        let outdated =
            earlier.filter(|earlier| !earlier.value.state.is_settled() && earlier.value.replaces == replaces);
        writes.extend(outdated.map(|earlier| Write::Delete(earlier.key, Expect::Anything)));
    }
    if let Next::Watch(watch) = &next {
        writes.push(watch.clone().into_write(work, replaces, &event));
    }
    writes.extend(usage::record(work).await?);
    let told = !notices.is_empty();
    work.update(writes, |job| {
        job.notices += u32::from(told);
        job.task.iter_mut().for_each(|task| task.checkpoint.status = status);
        advance(job, next, now);
    })
    .await?;
    for notice in notices {
        courier::deliver(work.bot, notice).await?;
    }
    gate.store.remove_all(leftovers).await?;
    Ok(wakes)
}

fn advance(job: &mut Job, next: Next, now: jiff::Timestamp) {
    match next {
        Next::Done | Next::Watch(_) => job.end(JobState::Done),
        Next::Cancelled => job.end(JobState::Cancelled),
        Next::Failed => job.state = JobState::Failed,
        Next::Retry(at) => (job.state, job.not_before) = (JobState::Waiting, at),
        Next::Yield => {
            (job.state, job.not_before, job.attempts) = (JobState::Waiting, now, job.attempts.saturating_sub(1))
        }
        Next::Again(at, task) => {
            (job.state, job.not_before, job.attempts) = (JobState::Waiting, at, 0);
            (job.task, job.committing) = (Some(*task), false);
        }
    }
}

/// Returns when the owner asks to cancel a job that is running.
async fn cancelled(work: &Work<'_>) {
    let key = job_key(work.chat, &work.id);
    loop {
        tokio::time::sleep(CANCEL_POLL.min(work.bot.gate.lease / 3)).await;
        if let Ok(Some(stored)) = work.bot.gate.store.value::<Job>(&key).await
            && stored.cancel_requested
            && !work.was_cancelled
        {
            return;
        }
    }
}

async fn sleep_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => std::future::pending().await,
    }
}
