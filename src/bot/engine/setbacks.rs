//! What follows a failed attempt: how long the job waits, when it stops, and what the owner is offered.

use crate::bot::context::outcome::{Next, Outcome, Placement};
use crate::bot::context::running_job::RunningJob;
use crate::bot::request::action::{Action, Concession};
use crate::bot::request::kinds::{self, Request};
use crate::bot::request::phrases::Locale;
use crate::chat::{Button, Outgoing, Styled};
use crate::failure::{Cause, Failure, Service};
use crate::jobs::JobId;
use crate::model::Role;
use crate::site::content::discovery::inquiry::answer_for;
use crate::site::problem::{Problem, Question};
use std::time::Duration;

/// With a wait that doubles from half a second, these span a few minutes.
pub const MAX_ATTEMPTS: u32 = 9;
/// A failed call can count against the writer's twenty a day, so these are few and far apart.
const WRITER_WAITS_IN_SECONDS: [u64; 4] = [1, 3, 60, 300];
/// How long an unattended job keeps trying, and how often once its usual attempts are spent.
const PATIENCE: Duration = Duration::from_hours(24);
const PATIENT_WAIT: Duration = Duration::from_mins(10);

pub struct Setback<'a> {
    pub job: &'a RunningJob<'a>,
    pub failure: Failure,
    pub attempts: u32,
    pub is_the_writers: bool,
}

impl Setback<'_> {
    /// `None` if the job is to stop.
    pub async fn wait(&self) -> Option<Duration> {
        let failure = &self.failure;
        let mut wait = None;
        if failure.is_transient() && self.attempts < MAX_ATTEMPTS {
            wait = Some(failure.delay(self.attempts));
        }
        if self.is_the_writers && matches!(failure.cause, Cause::Unavailable | Cause::NoAnswer) {
            let seconds = WRITER_WAITS_IN_SECONDS.get(self.attempts as usize - 1);
            wait = seconds.copied().map(Duration::from_secs);
        }
        if wait.is_none() && self.is_worth_waiting_out().await {
            wait = Some(PATIENT_WAIT);
        }
        wait
    }

    pub async fn put_off(&self, wait: Duration) -> Outcome {
        let job = self.job;
        let mut outcome = Outcome::default().then(Next::Retry(job.now() + wait));
        // Without a message to edit, each wait would send another.
        let is_news = job.checkpoint().await.status.is_some() || job.stored().await.notices == 0;
        if is_news && !kinds::is_routine(&job.label) {
            let text = Styled::from(self.explanation()).paragraph(job.locale.will_retry());
            let message = Outgoing::new(text).row(self.way_out().await);
            outcome
                .reply
                .push(message.row(retry_or_cancel(job.locale, &job.id)));
        }
        outcome
    }

    pub async fn give_up(&self) -> Outcome {
        stopped_with(self.job, self.explanation(), self.way_out().await)
    }

    async fn is_worth_waiting_out(&self) -> bool {
        let job = self.job;
        let may_pass = self.failure.is_transient() || self.failure.cause == Cause::DailyQuota;
        let since = job.checkpoint().await.failing_since.unwrap_or(job.now());
        // A digest that stopped would be the last one.
        let has_patience = job.now() < since + PATIENCE || matches!(job.request, Request::Digest);
        may_pass && job.request.policy().is_unattended && has_patience
    }

    async fn way_out(&self) -> Option<Button> {
        let job = self.job;
        let model = job
            .bot
            .model
            .as_ref()
            .filter(|_| self.failure.service == Service::Model)?;
        let offer = |concession, label: String| {
            Some(Action::RetryWith(job.id.clone(), concession).button(&label))
        };
        if self.is_the_writers {
            let other = model.name(Role::Translator);
            let is_out = self.failure.is_transient() || self.failure.cause == Cause::DailyQuota;
            if !is_out || other == model.name(Role::Writer) {
                return None;
            }
            return offer(Concession::OtherWriter, job.locale.write_with(other));
        }
        let has_an_article = job.checkpoint().await.approved.is_some()
            || matches!(job.request, Request::Scheduled { .. });
        if !has_an_article {
            return None;
        }
        offer(Concession::WhatIsReady, job.locale.publish_what_is_ready())
    }

    fn explanation(&self) -> String {
        let job = self.job;
        job.bot
            .core
            .secrets
            .redact(&job.locale.failure(&self.failure))
    }
}

pub fn stopped(job: &RunningJob, why: String) -> Outcome {
    stopped_with(job, why, None)
}

fn stopped_with(job: &RunningJob, why: String, way_out: Option<Button>) -> Outcome {
    tracing::error!("job failed");
    let message = Outgoing::new(format!("⚠️ {why}\n\n{}", job.locale.work_is_kept()));
    Outcome {
        placement: Placement::AfterStatus,
        ..Outcome::reply(
            message
                .row(way_out)
                .row(retry_or_cancel(job.locale, &job.id)),
        )
        .then(Next::Failed)
    }
}

pub fn refused(job: &RunningJob, problem: &Problem) -> Outcome {
    let why = job.locale.problem(problem);
    match problem {
        // The same request will do once the repository is mended, so it is kept for Retry.
        Problem::UnknownGenerator
        | Problem::UnsupportedGenerator(_)
        | Problem::UnreadableSettings { .. }
        | Problem::BadConfig(_)
        | Problem::NotBuilt(_)
        | Problem::LanguageNotBuilt(_)
        | Problem::PhotosNotServed
        | Problem::UnknownOrigin => stopped(job, why),
        Problem::Undecided(question) => asking(job, why, question),
        _ => Outcome::say(why),
    }
}

/// The job waits as a failed one does, and the answer retries it.
fn asking(job: &RunningJob, words: String, question: &Question) -> Outcome {
    let mut message = Outgoing::new(Styled::from(words).paragraph(job.locale.asked_once()));
    for option in &question.options {
        let answer = Action::Answer {
            job: job.id.clone(),
            topic: question.topic,
            answer: answer_for(option),
        };
        message = message.row([answer.button(option)]);
    }
    Outcome::reply(message.row(retry_or_cancel(job.locale, &job.id))).then(Next::Failed)
}

fn retry_or_cancel(locale: Locale, id: &JobId) -> [Button; 2] {
    [
        Action::Retry(id.clone()).button(&locale.retry()),
        Action::Cancel(id.clone()).button(&locale.cancel()),
    ]
}
