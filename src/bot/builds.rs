//! Following a commit's build, and saying no more than is known.

use super::courier::Notice;
use super::landing::Landed;
use super::outcome::{Announcement, Next, Outcome, Placement, Stop};
use super::results;
use super::task::{Request, Task};
use super::work::Work;
use crate::chat::{Outgoing, Styled};
use crate::failure::Failure;
use crate::jobs::{self, notice_key};
use crate::repo::Build;
use crate::store::{Expect, Write};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const LONGEST_BUILD: Duration = Duration::from_secs(2 * 3600);
/// A look is repeated after this share of a lease: by the next tick, but not by the worker that made it.
const LOOKS_PER_LEASE: u32 = 3;
/// In leases: how long a run may take to appear before there is taken to be none.
const LEASES_TO_START: u32 = 5;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Watch {
    commit: String,
    /// The commit whose run decides: a later one, once this one's has been cancelled.
    following: String,
    since: Timestamp,
    token: Option<String>,
    result: Outgoing,
    /// The message that shows the result, and the event of the notice that put it there.
    shown_in: Option<i64>,
    result_event: String,
    announcement: Option<Announcement>,
}

impl Watch {
    pub fn new(
        work: &Work,
        landed: &Landed,
        result: Outgoing,
        announcement: Option<Announcement>,
    ) -> Self {
        let (commit, token, since) = (
            landed.commit.clone(),
            landed.report.token.clone(),
            work.bot.core.clock.now(),
        );
        Self {
            following: commit.clone(),
            commit,
            since,
            token,
            result,
            shown_in: None,
            result_event: String::new(),
            announcement,
        }
    }

    pub fn into_write(
        self: Box<Self>,
        work: &Work,
        shown_in: Option<i64>,
        result_event: &str,
    ) -> Write {
        let (core, id) = (
            &work.bot.core,
            format!("build-{}", &self.commit[..self.commit.len().min(12)]),
        );
        let watch = Box::new(Self {
            shown_in,
            result_event: result_event.to_owned(),
            ..*self
        });
        let job = Task::new(work.place, work.locale, Request::Watch(watch))
            .into_job(id, core.clock.now());
        job.starting_at(core.clock.after(core.lease / LOOKS_PER_LEASE))
            .record(work.chat, core.clock.now(), core.lease)
            .put()
    }
}

/// Ends the watches that a new commit makes untrue: of a post that it removes, or in the message that it takes over.
pub async fn outdated_watches(work: &Work<'_>, landed: &Landed) -> Result<Vec<Write>, Failure> {
    let Request::Tap(_) = work.request else {
        return Ok(Vec::new());
    };
    let status = work.checkpoint().await.status;
    let is_outdated = |watch: &Watch| {
        let is_removed = landed.report.urls.is_empty()
            && watch.token.is_some()
            && watch.token == landed.report.token;
        watch.commit != landed.commit
            && (is_removed || status.is_some() && watch.shown_in == status)
    };
    let jobs = jobs::open_jobs::<Task>(work.store(), work.chat)
        .await?
        .into_iter();
    let outdated = jobs.filter(
        |job| matches!(&job.value.task, Some(Task { request: Request::Watch(watch), .. }) if is_outdated(watch)),
    );
    Ok(outdated
        .take(20)
        .map(|job| Write::Delete(job.key, Expect::Anything))
        .collect())
}

pub async fn look(work: &Work<'_>, watch: &Watch) -> Result<Outcome, Stop> {
    let (core, locale) = (&work.bot.core, work.locale);
    let has_waited = |wait: Duration| watch.since + wait <= core.clock.now();
    let again = |watch: Watch| {
        let task = Task::new(work.place, locale, Request::Watch(Box::new(watch)));
        Ok(Outcome {
            next: Next::Again(
                core.clock.after(core.lease / LOOKS_PER_LEASE),
                Box::new(task),
            ),
            ..Outcome::default()
        })
    };
    // The result comes first, or its late delivery would replace the news.
    let result: Option<Notice> = work
        .store()
        .value(&notice_key(work.chat, &watch.result_event, "chat"))
        .await?;
    if result
        .as_ref()
        .is_some_and(|notice| notice.retry_at.is_some())
    {
        return again(watch.clone());
    }
    let unknown = Outcome {
        announcement: watch.announcement.clone(),
        ..Outcome::default()
    };
    match work.bot.repo.build(&watch.following).await {
        Ok(Build::Deployed) => {
            let shown_in = watch.shown_in.filter(|_| {
                result.is_none_or(|notice| notice.replaces.is_some())
                    && watch.result.clone().split().len() == 1
            });
            let live = Outgoing {
                text: watch.result.text.clone().paragraph(locale.live()),
                ..watch.result.clone()
            };
            let live = if shown_in.is_some() {
                live
            } else {
                Outgoing::new(live.text)
            };
            Ok(Outcome {
                reply: vec![live],
                placement: shown_in.map_or(Placement::NewMessage, Placement::Replacing),
                ..unknown
            })
        }
        Ok(Build::Failed { url }) => {
            let commit = results::short(&watch.commit);
            let why = if watch.following == watch.commit {
                locale.build_failed(commit)
            } else {
                locale.later_build_failed(commit)
            };
            Ok(Outcome::reply(
                Outgoing::new(Styled::from(why).line(Styled::link(&url, &url)))
                    .row([results::undo_button(work, &watch.commit)]),
            ))
        }
        Ok(Build::Cancelled) => match work.bot.repo.head(&[]).await?.commit {
            head if head != watch.following => again(Watch {
                following: head,
                since: core.clock.now(),
                ..watch.clone()
            }),
            _ if !has_waited(core.lease * LEASES_TO_START) => again(watch.clone()),
            _ => Ok(Outcome::say(
                locale.build_unfinished(results::short(&watch.commit)),
            )),
        },
        Ok(Build::NotStarted) if !has_waited(core.lease * LEASES_TO_START) => again(watch.clone()),
        Ok(Build::Running) if has_waited(LONGEST_BUILD) => Ok(Outcome::say(
            locale.build_unfinished(results::short(&watch.commit)),
        )),
        Ok(Build::Running) | Err(_) if !has_waited(LONGEST_BUILD) => again(watch.clone()),
        _ => Ok(unknown),
    }
}
