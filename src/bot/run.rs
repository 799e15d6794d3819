//! One job from start to end: attempts, back-off and cancellation.

use super::action::Verb;
use super::outcome::{Next, Outcome, Stop};
use super::settle::settle;
use super::task::{Job, Request};
use super::work::Work;
use super::worker::Shift;
use super::{Wake, dispatch, gather, landing, schedule, status};
use crate::chat::{Button, Outgoing, Styled};
use crate::failure::{Cause, Failure, Service};
use crate::jobs::{JobState, job_key};
use crate::site::Problem;
use crate::store::Saved;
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
    let Some(work) = Work::new(shift, job, updates) else {
        return Ok(Ran::Overtaken { status: None });
    };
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
    tracing::info!(
        ms = started.elapsed().as_millis() as u64,
        settled = settled.is_ok(),
        "job ran"
    );
    match settled {
        Ok(wakes) => Ok(Ran::Settled { wakes, took_others }),
        Err(Stop::Failed(failure)) => Err(failure),
        Err(_) => Ok(Ran::Overtaken { status }),
    }
}

async fn attempts(work: &Work<'_>) -> Result<Outcome, Stop> {
    let locale = work.locale;
    loop {
        let job = work
            .update(Vec::new(), |job| {
                (job.state, job.attempts) = (JobState::Running, job.attempts + 1)
            })
            .await?;

        if job.attempts > MAX_ATTEMPTS && !job.cancel_requested {
            return Ok(stopped(work, locale.keeps_crashing()));
        }
        let failure = match AssertUnwindSafe(perform_or_cancel(work, &job))
            .catch_unwind()
            .await
        {
            Ok(Err(Stop::Failed(failure))) => failure,
            Ok(Err(Stop::Refused(
                problem @ (Problem::UnknownGenerator
                | Problem::BadConfig(_)
                | Problem::RequiredKey(_)),
            ))) => {
                return Ok(stopped(work, locale.problem(&problem)));
            }
            Ok(Err(Stop::Refused(problem))) => return Ok(Outcome::say(locale.problem(&problem))),
            Ok(other) => return other,
            Err(_) => Service::Lambda.failed(Cause::Rejected, "internal error"),
        };
        let attempts = work.job().await.attempts.max(1);
        tracing::warn!(service = %failure.service, cause = %failure.cause, attempts, "attempt failed");
        let (wait, explained) = (
            failure.delay(attempts),
            work.bot.core.secrets.redact(&locale.failure(&failure)),
        );
        if !failure.is_transient() || attempts >= MAX_ATTEMPTS {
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
        let message = Outgoing::new(Styled::from(explained).paragraph(locale.will_retry()))
            .row(retry_or_cancel(work));
        // Without a message to edit, each wait would send another.
        let is_news = work.checkpoint().await.status.is_some() || job.notices == 0;

        let reply = if is_news && !work.request.is_routine() {
            vec![message]
        } else {
            Vec::new()
        };
        return Ok(Outcome {
            next: Next::Retry(work.bot.core.clock.after(wait)),
            reply,
            ..Outcome::default()
        });
    }
}

/// A job that may have committed is cancelled only once the repository has said that it did not.
async fn perform_or_cancel(work: &Work<'_>, job: &Job) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let said = match if job.cancel_requested {
        landing::has_landed(work, job).await
    } else {
        Ok(true)
    } {
        Ok(true) => return dispatch::perform(work).await,
        Ok(false) => locale.cancelled(),
        Err(failure) if failure.is_transient() => return Err(failure.into()),
        Err(_) => locale.cancelled_unchecked(),
    };
    let unscheduled = match &work.request {
        Request::Scheduled { draft, at } => schedule::forget(work, draft, *at).await?,
        _ => None,
    };
    Ok(Outcome {
        next: Next::Cancelled,
        ..Outcome::say(said).writing(unscheduled)
    })
}

fn stopped(work: &Work, why: String) -> Outcome {
    tracing::error!("job failed");
    let message = Outgoing::new(format!("⚠️ {why}\n\n{}", work.locale.work_is_kept()))
        .row(retry_or_cancel(work));
    Outcome {
        next: Next::Failed,
        ..Outcome::reply(message)
    }
}

fn retry_or_cancel(work: &Work) -> [Button; 2] {
    [
        Verb::Retry.button(&work.locale.retry(), &work.id),
        Verb::Cancel.button(&work.locale.cancel(), &work.id),
    ]
}

/// Returns when the owner asks to cancel a job that is running.
async fn cancelled(work: &Work<'_>) {
    let key = job_key(work.chat, &work.id);
    loop {
        tokio::time::sleep(CANCEL_POLL.min(work.bot.core.lease / 3)).await;
        if let Ok(Some(stored)) = work.bot.core.store.value::<Job>(&key).await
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
