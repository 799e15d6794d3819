//! `/jobs`, `/cancel`, and the buttons that steer a job or a notice.

use super::action::Verb;
use super::control::{self, Control, Controlled};
use super::courier;
use super::outcome::{Outcome, Stop};
use super::overview::{JobView, overview};
use super::task::{ROUTINE_LABELS, Task};
use super::work::Work;
use crate::chat::{Outgoing, Style, Styled};
use crate::jobs::{self, JOB_PREFIX, JobState, NOTICE_PREFIX};
use crate::store::{Scope, starting_with};

const SHOWN: usize = 12;
/// What fits a button's data.
const NOTICE_ID_BYTES: usize = 54;

pub async fn list(work: &Work<'_>) -> Result<Outcome, Stop> {
    let (locale, store) = (work.locale, work.store());
    let records = |prefix| store.list(work.chat, starting_with(prefix), Scope::All);
    let (jobs, notices) = tokio::try_join!(records(JOB_PREFIX), records(NOTICE_PREFIX))?;
    let mut views = overview(jobs, notices)?;
    let is_routine = |view: &JobView| {
        ROUTINE_LABELS.contains(&view.label.as_str())
            && view.state != JobState::Failed
            && view.notices.iter().all(|notice| notice.state.is_settled())
    };
    views.retain(|view| view.id != work.id && !is_routine(view));
    views.sort_by_key(|view| !view.needs_attention());
    if views.is_empty() {
        return Ok(Outcome::say(locale.no_jobs()));
    }
    let mut message = Outgoing::default();
    for (position, view) in views.iter().take(SHOWN).enumerate() {
        let (number, when) = (position + 1, work.short_time(view.received));
        let label = |action: String| format!("{number}. {action}");
        message.text = message
            .text
            .line(Styled::new(
                format!("{number}. {when} {}", view.label),
                Style::Bold,
            ))
            .then(format!(": {}", locale.job_state(view.state)));

        let retry = view
            .state
            .can_retry(view.attempts)
            .then(|| Verb::Retry.button(&label(locale.retry()), &view.id));
        message = message.row(
            retry.into_iter().chain(
                (!view.state.is_finished())
                    .then(|| Verb::Cancel.button(&label(locale.cancel()), &view.id)),
            ),
        );
        let unsettled = view
            .notices
            .iter()
            .filter(|notice| !notice.state.is_settled());
        for notice in unsettled.take(3).chain(
            view.notices
                .iter()
                .rev()
                .filter(|notice| notice.state.is_settled())
                .take(2),
        ) {
            message.text = message.text.line(format!(
                "    ↳ {}: {}",
                notice.recipient,
                locale.notice_state(notice.state, notice.attempts)
            ));
            let id = &notice.id[..notice.id.floor_char_boundary(NOTICE_ID_BYTES)];
            if !notice.state.is_settled() {
                message = message.row([
                    Verb::Resend.button(&label(locale.resend()), id),
                    Verb::Seen.button(&label(locale.mark_seen()), id),
                ]);
            }
        }
    }
    Ok(Outcome::reply(message))
}

pub async fn control(work: &Work<'_>, control: Control, id: &str) -> Result<Outcome, Stop> {
    let locale = work.locale;
    Ok(
        match control::apply(work.store(), &work.bot.core.clock, work.chat, control, id).await? {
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
                if let Some(notice) = work.store().load(&key).await? {
                    courier::deliver(work.bot, notice).await?;
                }
                let state = work
                    .store()
                    .value::<courier::Notice>(&key)
                    .await?
                    .map(|notice| locale.notice_state(notice.state, notice.attempts));
                Outcome::say(locale.resent(state.unwrap_or_default()))
            }
            Controlled::TooLate => Outcome::say(locale.too_late_to_cancel()),
            Controlled::NotApplicable => Outcome::say(locale.nothing_to_do()),
        },
    )
}

pub async fn cancel_running(work: &Work<'_>) -> Result<Outcome, Stop> {
    let jobs = jobs::open_jobs::<Task>(work.store(), work.chat).await?;
    let is_under_way = |job: &jobs::Job<Task>| {
        job.state == JobState::Queued || job.state.is_pending() && job.attempts > 0
    };
    match jobs.iter().map(|job| &job.value).find(|job| {
        is_under_way(job) && job.task.as_ref().is_some_and(|task| task.request.is_slow())
    }) {
        Some(job) => control(work, Control::Cancel, &job.id).await,
        None => Ok(Outcome::say(work.locale.nothing_to_do())),
    }
}
