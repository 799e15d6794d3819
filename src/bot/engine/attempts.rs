//! One job from start to end: attempts, back-off and cancellation.

use super::held_lane::HeldLane;
use super::setbacks::{MAX_ATTEMPTS, Setback, refused, stopped};
use super::{dispatch, gather, progress, settle};
use crate::bot::commands::{chatting, schedule};
use crate::bot::context::outcome::{Next, Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::status::Status;
use crate::bot::pipeline::landing;
use crate::bot::records::task::Job;
use crate::bot::records::task::{JobSummary, Wake};
use crate::bot::request::kinds::Request;
use crate::failure::{Cause, Failure, Service};
use crate::jobs::{self, WriteError};
use crate::store::Saved;
use futures::FutureExt;
use std::panic::AssertUnwindSafe;
use std::time::Duration;
use tokio::time::Instant;

/// A wait up to this long is spent in place. A longer one frees the lane, and the tick ends it.
const SHORT_WAIT: Duration = Duration::from_secs(4);
const CANCEL_POLL: Duration = Duration::from_secs(3);
/// Where a lease is short, a cancel is still noticed within it.
const CANCEL_POLLS_PER_LEASE: u32 = 3;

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
pub async fn run(held: &HeldLane<'_>, mut stored: Saved<Job>) -> Result<Ran, Failure> {
    let started = Instant::now();
    let took_others = match gather::take_in_later_parts(held, &mut stored).await {
        Ok(took_others) => took_others,
        Err(WriteError::Failed(failure)) => return Err(failure),
        Err(WriteError::Overtaken) => return Ok(Ran::Overtaken { status: None }),
    };
    let can_be_cancelled = stored.value.is_cancellable() && !stored.value.cancel_requested;
    let (status, updates) = Status::channel();
    let Some(job) = RunningJob::new(held.bot, held.chat, &held.lease, stored, status) else {
        return Ok(Ran::Overtaken { status: None });
    };
    let attempting = async {
        let result = tokio::select! {
            biased;
            () = held.lease.lost() => Err(Stop::Overtaken),
            () = wait_for_cancel(&job), if can_be_cancelled => Err(Stop::Overtaken),
            () = held.wait_for_deadline() => Ok(Outcome::default().then(Next::Yield)),
            outcome = attempt_until_decided(&job) => outcome,
        };
        job.status.close();
        result
    };
    // An edit that is in flight is always seen through, so that it cannot land on top of the result.
    let (result, status) = tokio::join!(attempting, progress::show(&job, updates));
    let settled = match result {
        Ok(outcome) => settle::settle(&job, outcome, status).await,
        Err(stop) => {
            count_abandoned_calls(&job).await.ok();
            Err(stop)
        }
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

async fn attempt_until_decided(job: &RunningJob<'_>) -> Result<Outcome, Stop> {
    loop {
        let stored = job.update(Vec::new(), Job::start_attempt).await?;
        // An unattended job is at the limit for as long as it waits out an outage, and must survive a crash then too.
        let starts_allowed = if job.request.policy().is_unattended {
            2 * MAX_ATTEMPTS
        } else {
            MAX_ATTEMPTS
        };
        if stored.attempts > starts_allowed && !stored.cancel_requested {
            return Ok(stopped(job, job.locale.keeps_crashing()));
        }
        let failure = match AssertUnwindSafe(perform_or_cancel(job, &stored))
            .catch_unwind()
            .await
        {
            Ok(Ok(outcome)) => return Ok(outcome),
            Ok(Err(Stop::Answered(outcome))) => return Ok(*outcome),
            Ok(Err(Stop::Refused(problem))) => return Ok(refused(job, &problem)),
            Ok(Err(Stop::Overtaken)) => return Err(Stop::Overtaken),
            Ok(Err(Stop::Failed(failure))) => failure,
            Err(_panic) => Service::Lambda.failed(Cause::Rejected, "internal error"),
        };
        // A job that got somewhere has reset its count meanwhile.
        let attempts = job.stored().await.attempts.max(1);
        tracing::warn!(service = %failure.service, cause = %failure.cause, attempts, "attempt failed");
        let setback = Setback {
            job,
            is_the_writers: job.budget.meter.take_writer_failure()
                && failure.service == Service::Model,
            failure,
            attempts,
        };
        let Some(wait) = setback.wait().await else {
            return Ok(setback.give_up().await);
        };
        if wait <= SHORT_WAIT {
            tokio::time::sleep(wait).await;
            continue;
        }
        // Putting the job off would let later ones overtake a message that is not stored yet.
        if setback.failure.service == Service::Store {
            return Err(setback.failure.into());
        }
        return Ok(setback.put_off(wait).await);
    }
}

/// A job that may have committed is cancelled only once the repository has said that it did not.
async fn perform_or_cancel(job: &RunningJob<'_>, stored: &Job) -> Result<Outcome, Stop> {
    if !stored.cancel_requested {
        return dispatch::perform(job).await;
    }
    if let Request::Message(parts) = &job.request
        && job.request.command().is_none()
        && !stored.is_slow()
    {
        chatting::keep_unanswered(job, parts).await?;
    }
    let mut earlier = Ok(None);
    if let Some(event) = job.checkpoint().await.event {
        earlier = landing::recover(job.records, &*job.bot.repo, &event).await;
    }
    let said = match earlier {
        Ok(Some(_)) => return dispatch::perform(job).await,
        Ok(None) => job.locale.cancelled(),
        Err(failure) if failure.is_transient() => return Err(failure.into()),
        Err(_) => job.locale.cancelled_unchecked(),
    };
    let mut outcome = Outcome::say(said).then(Next::Cancelled);
    if let Request::Scheduled { draft, at } = &job.request {
        outcome
            .writes
            .extend(schedule::forget(job.records, draft, *at).await?);
    }
    Ok(outcome)
}

async fn count_abandoned_calls(job: &RunningJob<'_>) -> Result<(), Stop> {
    let usage = job.take_usage().await?;
    if usage.is_empty() {
        return Ok(());
    }
    job.save(usage).await
}

async fn wait_for_cancel(job: &RunningJob<'_>) {
    let key = jobs::job_key(job.records.partition, &job.id);
    let interval = CANCEL_POLL.min(job.bot.core.lease / CANCEL_POLLS_PER_LEASE);
    loop {
        tokio::time::sleep(interval).await;
        if let Ok(Some(stored)) = job.records.store.value::<JobSummary>(&key).await
            && stored.cancel_requested
        {
            return;
        }
    }
}
