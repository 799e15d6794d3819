//! `/jobs`, `/cancel`, and the buttons that steer a job or a notice.

use crate::bot::context::control::{self, Control, Controlled};
use crate::bot::context::courier;
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::overview::{self, JobView};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::viewer::Viewer;
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::task::{self, Notice};
use crate::bot::request::action::{Action, Concession};
use crate::bot::request::kinds;
use crate::bot::request::phrases::Locale;
use crate::chat::{Outgoing, Style, Styled};
use crate::jobs::{ARCHIVE_PREFIX, JOB_PREFIX, JobId, JobState, NOTICE_PREFIX, NoticeId};
use crate::store::{Saved, Scope, starting_with};

/// With their notices and buttons, these fit one message.
const JOBS_SHOWN: usize = 12;
const UNSETTLED_NOTICES_SHOWN: usize = 3;
const SETTLED_NOTICES_SHOWN: usize = 2;

pub async fn list(records: ChatRecords<'_>, viewer: Viewer, own: &JobId) -> Result<Outcome, Stop> {
    let stored = |prefix| {
        records
            .store
            .list(records.partition, starting_with(prefix), Scope::All)
    };
    let (jobs, archived, notices) = tokio::try_join!(
        stored(JOB_PREFIX),
        stored(ARCHIVE_PREFIX),
        stored(NOTICE_PREFIX)
    )?;
    let mut views = overview::overview([jobs, archived].concat(), notices)?;
    views.retain(|view| {
        let has_gone_wrong = view.state == JobState::Failed || view.has_unsettled_notice();
        let is_under_way = view.needs_attention() && !kinds::is_routine(&view.label);
        view.id != own.as_str() && (has_gone_wrong || is_under_way)
    });
    if views.is_empty() {
        return Ok(Outcome::say(viewer.locale.no_jobs()));
    }
    let mut message = Outgoing::default();
    for (number, view) in (1..=JOBS_SHOWN).zip(&views) {
        message = with_job(message, &viewer, number, view);
        message = with_notices(message, viewer.locale, number, view);
    }
    Ok(Outcome::reply(message))
}

pub async fn steer(job: &RunningJob<'_>, control: Control, id: &str) -> Result<Outcome, Stop> {
    let locale = job.locale;
    let core = &job.bot.core;
    Ok(
        match control::apply(
            &*core.store,
            &core.clock,
            job.records.partition,
            control,
            id,
        )
        .await?
        {
            // The job's own message shows what comes of it, unless it is waiting its turn.
            Controlled::Job {
                wake,
                was: JobState::Queued,
            } => Outcome {
                wakes: vec![wake],
                ..Outcome::say(locale.will_cancel())
            },
            Controlled::Job { wake, .. } => Outcome {
                wakes: vec![wake],
                ..Outcome::default()
            },
            Controlled::Notice(_) if control == Control::Seen => Outcome::say(locale.marked_seen()),
            Controlled::Notice(key) => {
                if let Some(notice) = core.store.load(&key).await? {
                    courier::deliver(core, &*job.bot.chat, notice).await?;
                }
                let notice: Option<Notice> = core.store.value(&key).await?;
                let state = notice.map(|notice| locale.notice_state(notice.state, notice.attempts));
                Outcome::say(locale.resent(state.unwrap_or_default()))
            }
            Controlled::TooLate => Outcome::say(locale.too_late_to_cancel()),
            Controlled::NotApplicable => Outcome::say(locale.nothing_to_do()),
        },
    )
}

pub async fn retry_with(
    job: &RunningJob<'_>,
    id: &JobId,
    concession: Concession,
) -> Result<Outcome, Stop> {
    Ok(
        match control::retry_with(job.records, &job.bot.core.clock, id, concession).await? {
            Some(wake) => Outcome {
                wakes: vec![wake],
                ..Outcome::default()
            },
            None => Outcome::say(job.locale.nothing_to_do()),
        },
    )
}

pub async fn cancel_running(job: &RunningJob<'_>) -> Result<Outcome, Stop> {
    for Saved { value: other, .. } in task::unfinished_jobs(job.records).await? {
        // One that waits with no attempt behind it is a timer.
        let is_under_way =
            other.state == JobState::Queued || other.state.is_pending() && other.attempts > 0;
        // A message that has not begun has no answer to stop.
        let is_an_answer = other.is_cancellable() && other.attempts > 0;
        if is_under_way && (other.is_slow() || is_an_answer) {
            return steer(job, Control::Cancel, other.id.as_str()).await;
        }
    }
    Ok(Outcome::say(job.locale.nothing_to_do()))
}

fn with_job(mut message: Outgoing, viewer: &Viewer, number: usize, view: &JobView) -> Outgoing {
    let locale = viewer.locale;
    let heading = format!(
        "{number}. {} {}",
        viewer.short_time(view.received),
        locale.job_name(&view.label)
    );
    message.text = message
        .text
        .line(Styled::new(heading, Style::Bold))
        .then(format!(": {}", locale.job_state(view.state)));
    let id = JobId::new(&view.id);
    let mut buttons = Vec::new();
    if view.state.can_retry(view.attempts) {
        buttons.push(Action::Retry(id.clone()).button(&format!("{number}. {}", locale.retry())));
    }
    if !view.state.is_finished() {
        buttons.push(Action::Cancel(id).button(&format!("{number}. {}", locale.cancel())));
    }
    message.row(buttons)
}

fn with_notices(mut message: Outgoing, locale: Locale, number: usize, view: &JobView) -> Outgoing {
    let unsettled = view
        .notices
        .iter()
        .filter(|notice| !notice.state.is_settled());
    let latest_settled = view
        .notices
        .iter()
        .rev()
        .filter(|notice| notice.state.is_settled());
    for notice in unsettled
        .take(UNSETTLED_NOTICES_SHOWN)
        .chain(latest_settled.take(SETTLED_NOTICES_SHOWN))
    {
        let state = locale.notice_state(notice.state, notice.attempts);
        let recipient = if notice.recipient == "chat" {
            locale.this_chat()
        } else {
            notice.recipient.clone()
        };
        message.text = message.text.line(format!("    ↳ {recipient}: {state}"));
        if !notice.state.is_settled() {
            let id = NoticeId::new(&notice.id);
            message = message.row([
                Action::Resend(id.clone()).button(&format!("{number}. {}", locale.resend())),
                Action::MarkSeen(id).button(&format!("{number}. {}", locale.mark_seen())),
            ]);
        }
    }
    message
}
