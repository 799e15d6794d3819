//! Making a commit exactly once. Git is the last fence.
//!
//! An attempt is stored before it is made, and its commit carries the event's id. Before any further attempt, every
//! commit since the first attempt's base is searched for that id. The branch is never forced, so of two attempts on
//! one parent only one can land.

use super::outcome::Stop;
use super::snapshot::Snapshot;
use super::task::Job;
use super::work::{Work, timed};
use crate::digest::digest;
use crate::failure::{Cause, Failure, Service};
use crate::repo::NewCommit;
use crate::site::Site;
use crate::site::plan::{Plan, Report};
use crate::site::tree::Change;
use crate::store::{Expect, Write};
use regex::regex;
use serde::{Deserialize, Serialize};
use std::time::Duration;

pub const EVENT_TRAILER: &str = "Oncepress-Event: ";
const ATTEMPT_TRAILER: &str = "Oncepress-Attempt: ";
const RACES: u32 = 8;
/// GitHub may serve the old head for a moment after a push.
const RACE_PAUSE: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Landed {
    pub event: String,
    pub commit: String,
    pub report: Report,
}

#[derive(Serialize, Deserialize)]
struct Attempts {
    base: String,
    /// By attempt number, since a later plan can differ from the one that landed.
    reports: Vec<Report>,
}

/// The event of a job that is its own reason to commit.
pub fn job_event(work: &Work, kind: &str) -> String {
    format!("{kind}-{}", digest([work.chat, &work.id]))
}

/// Plans from the head and commits, again if the branch moves. `None` when the plan changes nothing.
///
/// `ahead` is a snapshot that was read meanwhile, which saves the first read.
pub async fn land<F: Future<Output = Result<Plan, Stop>>>(
    work: &Work<'_>,
    event: &str,
    verb: &str,
    mut ahead: Option<Snapshot>,
    plan: impl Fn(Site) -> F,
) -> Result<Option<Landed>, Stop> {
    for race in 0..RACES {
        let attempts = load(work, event).await?;
        let Snapshot { head, site } = match ahead.take().filter(|_| attempts.is_none()) {
            Some(snapshot) => snapshot,
            None => timed("read", work.bot.snapshot()).await?,
        };
        if let Some(landed) = search(work, event, attempts.as_ref(), &head.commit).await? {
            return Ok(Some(landed));
        }
        let tree = site.tree.clone();
        let Plan {
            changes,
            mut executable,
            report,
        } = timed("plan", plan(site)).await?;
        if changes.is_empty() {
            return Ok(None);
        }
        let mut attempts = attempts.unwrap_or_else(|| Attempts {
            base: head.commit.clone(),
            reports: Vec::new(),
        });
        let message = format!(
            "{}\n\n{EVENT_TRAILER}{event}\n{ATTEMPT_TRAILER}{}\n",
            subject(verb, &report),
            attempts.reports.len()
        );
        let texts = changes.values().filter_map(|change| {
            if let Change::Text(text) = change {
                Some(text)
            } else {
                None
            }
        });
        if texts
            .chain(changes.keys())
            .chain([&message])
            .any(|text| work.bot.core.secrets.appear_in(text))
        {
            return Err(Service::Git
                .failed(Cause::Rejected, work.locale.holds_own_secret())
                .into());
        }
        attempts.reports.push(report.clone());
        let under_way = |job: &mut Job| {
            job.committing = true;
            job.checkpoint(|checkpoint| checkpoint.event = Some(event.to_owned()));
        };
        work.update(vec![work.put(sort_key(event), &attempts)], under_way)
            .await?;
        executable.extend(
            changes
                .keys()
                .filter(|path| tree.is_executable(path))
                .cloned(),
        );
        let new = NewCommit {
            changes,
            executable,
            message,
        };
        if let Some(commit) = timed("commit", work.bot.repo.commit(&head, &new)).await? {
            tracing::info!(event, commit, files = new.changes.len(), "committed");
            return Ok(Some(Landed {
                event: event.to_owned(),
                commit,
                report,
            }));
        }
        tokio::time::sleep((RACE_PAUSE * race).mul_f32(0.5 + fastrand::f32())).await;
    }
    Err(Service::GitHub
        .failed(Cause::Unavailable, "the branch keeps moving")
        .into())
}

/// The commit of an earlier attempt, if one landed. Costs one read of the store when there was none.
pub async fn recover(work: &Work<'_>, event: &str) -> Result<Option<Landed>, Failure> {
    let Some(attempts) = load(work, event).await? else {
        return Ok(None);
    };
    search(
        work,
        event,
        Some(&attempts),
        &work.bot.repo.head(&[]).await?.commit,
    )
    .await
}

/// Whether a job that is being cancelled has committed after all, and so has a result to report.
pub async fn has_landed(work: &Work<'_>, job: &Job) -> Result<bool, Failure> {
    match job
        .task
        .as_ref()
        .and_then(|task| task.checkpoint.event.as_ref())
    {
        Some(event) => Ok(recover(work, event).await?.is_some()),
        None => Ok(false),
    }
}

impl Landed {
    /// To be stored with the record that says the event has happened.
    pub fn forget_attempts(&self, work: &Work) -> Write {
        Write::Delete(work.key(sort_key(&self.event)), Expect::Anything)
    }
}

async fn load(work: &Work<'_>, event: &str) -> Result<Option<Attempts>, Failure> {
    work.read(sort_key(event)).await
}

async fn search(
    work: &Work<'_>,
    event: &str,
    attempts: Option<&Attempts>,
    head: &str,
) -> Result<Option<Landed>, Failure> {
    let Some(attempts) = attempts.filter(|attempts| attempts.base != head) else {
        return Ok(None);
    };
    let commits = work.bot.repo.commits_between(&attempts.base, head).await?;
    let Some(commit) = commits
        .into_iter()
        .find(|commit| trailer(&commit.message, EVENT_TRAILER) == Some(event))
    else {
        return Ok(None);
    };
    let attempt = trailer(&commit.message, ATTEMPT_TRAILER)
        .and_then(|number| attempts.reports.get(number.parse::<usize>().ok()?));
    tracing::info!(
        event,
        commit = commit.id,
        "found an earlier attempt's commit"
    );
    Ok(Some(Landed {
        event: event.to_owned(),
        report: attempt
            .or(attempts.reports.last())
            .cloned()
            .unwrap_or_default(),
        commit: commit.id,
    }))
}

pub fn trailer<'a>(message: &'a str, name: &str) -> Option<&'a str> {
    message
        .lines()
        .skip(1)
        .find_map(|line| line.strip_prefix(name))
        .map(str::trim)
}

/// A title stays text: `[skip ci]` would stop the deploy, and `fixes #3` would close an issue.
fn subject(verb: &str, report: &Report) -> String {
    let title: String = report
        .title
        .replace('[', "(")
        .replace(']', ")")
        .chars()
        .take(100)
        .collect();
    let title = regex!(r"(?i)(#|gh-|issues/)([0-9])").replace_all(&title, "$1 $2");
    if title.is_empty() {
        verb.to_owned()
    } else {
        format!("{verb}: {title}")
    }
}

fn sort_key(event: &str) -> String {
    format!("attempt#{event}")
}
