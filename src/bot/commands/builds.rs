//! Following a commit's build, and saying no more than is known.

use crate::bot::context::outcome::{Next, Outcome, Placement, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::pipeline::timers;
use crate::bot::records::task::Notice;
use crate::bot::request::action::Action;
use crate::bot::request::kinds::Request;
use crate::bot::request::phrases::Locale;
use crate::bot::request::watch::Watch;
use crate::chat::{Outgoing, Recipient, Style, Styled};
use crate::jobs;
use crate::repo::Build;
use std::time::Duration;

/// A run that takes longer is stuck, and the owner is told that it has not finished.
const LONGEST_BUILD: Duration = Duration::from_hours(2);
/// How long a run may take to appear before there is taken to be none.
const LEASES_TO_START: u32 = 5;

pub async fn look(job: &RunningJob<'_>, watch: &Watch) -> Result<Outcome, Stop> {
    let locale = job.locale;
    // The result comes first, or its late delivery would replace the news.
    let key = jobs::notice_key(
        job.records.partition,
        &watch.result_event,
        Recipient::Chat(job.place).name(),
    );
    let result: Option<Notice> = job.records.store.value(&key).await?;
    if result
        .as_ref()
        .is_some_and(|notice| notice.retry_at.is_some())
    {
        return Ok(look_again(job, watch.clone()));
    }
    let may_yet_start = job.now() < watch.since + job.bot.core.lease * LEASES_TO_START;
    let may_yet_finish = job.now() < watch.since + LONGEST_BUILD;
    let unfinished = Outcome::say(locale.build_unfinished(watch.commit.short()));
    let announced = Outcome {
        announcement: watch.announcement.clone(),
        ..Outcome::default()
    };
    Ok(match job.bot.repo.build(&watch.following).await {
        Ok(Build::Deployed) => with_live_news(announced, locale, watch, result.as_ref()),
        Ok(Build::Failed { url }) => failed(locale, watch, &url),
        Ok(Build::Cancelled) => {
            let head = job.bot.repo.head(&[]).await?.commit;
            if head != watch.following {
                look_again(
                    job,
                    Watch {
                        following: head,
                        since: job.now(),
                        ..watch.clone()
                    },
                )
            } else if may_yet_start {
                look_again(job, watch.clone())
            } else {
                unfinished
            }
        }
        Ok(Build::NotStarted) if may_yet_start => look_again(job, watch.clone()),
        Ok(Build::Running) | Err(_) if may_yet_finish => look_again(job, watch.clone()),
        Ok(Build::Running) => unfinished,
        Ok(Build::NotStarted | Build::Unknowable) | Err(_) => announced,
    })
}

fn look_again(job: &RunningJob, watch: Watch) -> Outcome {
    let task = job.task_for(Request::Watch(Box::new(watch)));
    Outcome::default().then(Next::Again(
        timers::next_look(&job.bot.core),
        Box::new(task),
    ))
}

/// The result itself gains the news, if it is one message whose id is known.
fn with_live_news(
    outcome: Outcome,
    locale: Locale,
    watch: &Watch,
    result: Option<&Notice>,
) -> Outcome {
    let text = watch.result.text.clone().paragraph(locale.live());
    let was_an_edit = result.is_none_or(|notice| notice.replaces.is_some());
    let is_one_message = watch.result.clone().split().len() == 1;
    match watch.shown_in {
        Some(message_id) if was_an_edit && is_one_message => Outcome {
            reply: vec![Outgoing {
                text,
                ..watch.result.clone()
            }],
            placement: Placement::Replacing(message_id),
            ..outcome
        },
        _ => Outcome {
            reply: vec![Outgoing::new(text)],
            placement: Placement::NewMessage,
            ..outcome
        },
    }
}

fn failed(locale: Locale, watch: &Watch, url: &str) -> Outcome {
    let commit = watch.commit.short();
    let why = if watch.following == watch.commit {
        locale.build_failed(commit)
    } else {
        locale.later_build_failed(commit)
    };
    let undo = Action::Undo(watch.commit.clone()).button(&locale.undo());
    Outcome::reply(
        Outgoing::new(
            Styled::new(&watch.title, Style::Bold)
                .line(why)
                .line(Styled::link(url, url)),
        )
        .row([undo]),
    )
}
