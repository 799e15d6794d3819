//! The jobs that the bot gives itself: a scheduled draft, a look at a build, the digest, and work done ahead.

use crate::bot::context::core::Core;
use crate::bot::context::outcome::Outcome;
use crate::bot::context::running_job::RunningJob;
use crate::bot::records::draft::Draft;
use crate::bot::records::task::{Job, JobSummary, Wake};
use crate::bot::request::kinds::Request;
use crate::bot::request::watch::Watch;
use crate::failure::Failure;
use crate::jobs::{self, JobId};
use crate::site::config::Config;
use crate::site::text::dates;
use crate::store::{Expect, Record, Write};
use jiff::{Timestamp, ZonedDateTime};
use std::time::Duration;

/// Enough of another id to tell timers apart, and to fit in a button's data.
const DRAFT_DIGITS: usize = 8;
const COMMIT_DIGITS: usize = 12;
/// A look is repeated after this share of a lease: by the next tick, but not by the worker that made it.
const LOOKS_PER_LEASE: u32 = 3;
const TOKEN_WARNING: Duration = Duration::from_hours(7 * 24);
const STUDY_JOB: &str = "study";
const DIGEST_JOB: &str = "digest";
const DEFAULT_DIGEST_TIME: jiff::civil::Time = jiff::civil::time(8, 0, 0, 0);

pub fn schedule_draft(job: &RunningJob, draft: &Draft, at: Timestamp) -> Write {
    let task = job.task_for(Request::Scheduled {
        draft: draft.id.clone(),
        at,
    });
    waiting(job, task.into_job(draft_timer_id(draft, at), at), at).put()
}

/// `None` if there is no timer, or it is the job that is running.
pub fn unschedule_draft(job: &RunningJob, draft: &Draft) -> Option<Write> {
    let id = draft_timer_id(draft, draft.scheduled?);
    if id == job.id {
        return None;
    }
    Some(Write::Delete(
        jobs::job_key(job.records.partition, &id),
        Expect::Anything,
    ))
}

pub fn start_watch(job: &RunningJob, watch: Watch) -> Write {
    let id = JobId::new(format!("build-{}", watch.commit.prefix(COMMIT_DIGITS)));
    let task = job.task_for(Request::Watch(Box::new(watch)));
    waiting(job, task.into_job(id, job.now()), next_look(&job.bot.core)).put()
}

pub fn next_look(core: &Core) -> Timestamp {
    core.clock.after(core.lease / LOOKS_PER_LEASE)
}

/// Starts the recurring job, once, in an owner's private chat. It reads the settings anew each day.
pub async fn start_digest(job: &RunningJob<'_>, config: &Config) -> Result<(), Failure> {
    let core = &job.bot.core;
    if !core.owners.contains(&job.place.chat) || job.place.topic.is_some() {
        return Ok(());
    }
    let timer = job
        .task_for(Request::Digest)
        .into_job(JobId::new(DIGEST_JOB), job.now());
    core.store
        .insert(waiting(job, timer, next_digest(config, &job.local_now())))
        .await?;
    Ok(())
}

/// Once for each token. A failure to ask is left to the next commit.
pub async fn start_token_reminder(job: &RunningJob<'_>) -> Result<(), Failure> {
    let Ok(Some(expiry)) = job.bot.repo.token_expiry().await else {
        return Ok(());
    };
    let id = JobId::new(format!("token-{}", expiry.as_second()));
    if jobs::archived(job.records.store, job.records.partition, &id)
        .await?
        .is_some()
    {
        return Ok(());
    }
    let timer = job
        .task_for(Request::TokenReminder(expiry))
        .into_job(id, job.now());
    job.bot
        .core
        .store
        .insert(waiting(job, timer, expiry - TOKEN_WARNING))
        .await?;
    Ok(())
}

pub async fn is_studying(job: &RunningJob<'_>) -> Result<bool, Failure> {
    let key = jobs::job_key(job.records.partition, &JobId::new(STUDY_JOB));
    let stored: Option<JobSummary> = job.records.store.value(&key).await?;
    Ok(stored.is_some_and(|stored| stored.state.is_pending()))
}

/// Adds the job that learns the blog, unless it is under way or no model would use it.
pub async fn start_study(job: &RunningJob<'_>, mut outcome: Outcome) -> Result<Outcome, Failure> {
    if job.bot.model.is_none() || is_studying(job).await? {
        return Ok(outcome);
    }
    let study = job
        .task_for(Request::Study)
        .into_job(JobId::new(STUDY_JOB), job.now());
    outcome.wakes.push(Wake {
        chat: job.records.partition.to_owned(),
        lane: study.lane,
    });
    Ok(outcome.writing([job.bot.core.job_record(job.records.partition, &study).put()]))
}

/// It takes this job's place in the lane, so it never stands between the parts of a later paste.
pub fn translate_ahead(job: &RunningJob, draft: &Draft) -> Write {
    let id = JobId::new(format!("{}-ahead", job.id));
    let mut ahead = job
        .task_for(Request::TranslateAhead(draft.id.clone()))
        .into_job(id, job.now());
    ahead.position = job.position.clone();
    job.bot.core.job_record(job.records.partition, &ahead).put()
}

pub fn next_digest(config: &Config, now: &ZonedDateTime) -> Timestamp {
    let time = config.digest_time.unwrap_or(DEFAULT_DIGEST_TIME);
    dates::next_time_of_day(time, now).map_or(Timestamp::MAX, |next| next.timestamp())
}

fn waiting(job: &RunningJob, mut timer: Job, until: Timestamp) -> Record {
    timer.wait_until(until);
    job.bot.core.job_record(job.records.partition, &timer)
}

fn draft_timer_id(draft: &Draft, at: Timestamp) -> JobId {
    JobId::new(format!(
        "at-{}-{}",
        at.as_second(),
        draft.id.prefix(DRAFT_DIGITS)
    ))
}
