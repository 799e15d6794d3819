//! Making a commit exactly once, whatever the store and the lease have let through.
//!
//! An attempt is stored before it is made, and its commit carries the event's id. Before any further attempt, every
//! commit since the first attempt's base is searched for that id. The branch is never forced, so of two attempts on
//! one parent only one can land.

use crate::bot::context::outcome::Stop;
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::Snapshot;
use crate::bot::context::timing::timed;
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::commit_attempts::{CommitAttempts, Landed};
use crate::bot::records::task::Job;
use crate::bot::request::ids::EventId;
use crate::digest::digest;
use crate::failure::{Cause, Failure, Service};
use crate::repo::{Commit, NewCommit, Repo};
use crate::secrets::Secrets;
use crate::site::change::plan::Plan;
use crate::site::content::site::Site;
use crate::site::ids::CommitId;
use crate::site::problem::Problem;
use crate::site::tree::Change;
use regex::regex;
use std::time::Duration;

const EVENT_TRAILER: &str = "Oncepress-Event: ";
const ATTEMPT_TRAILER: &str = "Oncepress-Attempt: ";
/// After this many the job's own back-off takes over.
const RACES: u32 = 8;
/// GitHub may serve the old head for a moment after a push.
const RACE_PAUSE: Duration = Duration::from_millis(250);
/// Keeps a commit's subject to one line of a log.
const TITLE_CHARS: usize = 100;

/// The event of a job that is its own reason to commit.
pub fn job_event(job: &RunningJob, kind: &str) -> EventId {
    EventId::new(format!(
        "{kind}-{}",
        digest([job.records.partition, job.id.as_str()])
    ))
}

/// Plans from the head and commits, again if the branch moves. `None` when the plan changes nothing.
///
/// A snapshot that was read meanwhile saves the first read.
pub async fn land<F: Future<Output = Result<Plan, Stop>>>(
    job: &RunningJob<'_>,
    event: &EventId,
    verb: &str,
    mut prefetched: Option<Snapshot>,
    plan: impl Fn(Site) -> F,
) -> Result<Option<Landed>, Stop> {
    let repo = &*job.bot.repo;
    for race in 0..RACES {
        let earlier = CommitAttempts::load(job.records, event).await?;
        let Snapshot { head, site } = match prefetched.take() {
            Some(snapshot) if earlier.is_none() => snapshot,
            _ => timed("read", job.bot.sites().snapshot()).await?,
        };
        let mut attempts = earlier.unwrap_or_else(|| CommitAttempts {
            base: head.commit.clone(),
            reports: Vec::new(),
        });
        if let Some(landed) = search(repo, event, &attempts, &head.commit).await? {
            return Ok(Some(landed));
        }
        let tree = site.tree.clone();
        let Plan {
            changes,
            mut executable,
            renamed,
            report,
            ..
        } = timed("plan", plan(site)).await?;
        if changes.is_empty() {
            return Ok(None);
        }
        let replaces_a_link = |path: &&String| {
            let old_path = renamed.get(*path).unwrap_or(path);
            tree.is_link(old_path) && changes[*path] != Change::Remove
        };
        if let Some(link) = changes.keys().find(replaces_a_link) {
            return Err(Problem::SymbolicLink(link.clone()).into());
        }
        executable.extend(
            changes
                .keys()
                .filter(|path| tree.is_executable(path))
                .cloned(),
        );
        let message = commit_message(verb, &report.title, event, attempts.reports.len());
        let new = NewCommit {
            changes,
            executable,
            message,
        };
        if holds_a_secret(&new, &job.bot.core.secrets) {
            return Err(Service::Git
                .failed(Cause::Rejected, job.locale.holds_own_secret())
                .into());
        }
        attempts.reports.push(report.clone());
        record_attempt(job, event, &attempts).await?;
        if let Some(commit) = timed("commit", repo.commit(&head, &new)).await? {
            tracing::info!(%event, %commit, files = new.changes.len(), "committed");
            return Ok(Some(Landed {
                event: event.clone(),
                commit,
                report,
            }));
        }
        // Two workers that pause alike would collide again.
        let jitter = 0.5 + fastrand::f32();
        tokio::time::sleep((RACE_PAUSE * race).mul_f32(jitter)).await;
    }
    Err(Service::GitHub
        .failed(Cause::Unavailable, "the branch keeps moving")
        .into())
}

/// The commit of an earlier attempt, if one landed. Costs one read of the store when there was none.
pub async fn recover(
    records: ChatRecords<'_>,
    repo: &dyn Repo,
    event: &EventId,
) -> Result<Option<Landed>, Failure> {
    let Some(attempts) = CommitAttempts::load(records, event).await? else {
        return Ok(None);
    };
    search(repo, event, &attempts, &repo.head(&[]).await?.commit).await
}

pub fn is_the_bots(commit: &Commit) -> bool {
    trailer(&commit.message, EVENT_TRAILER).is_some()
}

async fn record_attempt(
    job: &RunningJob<'_>,
    event: &EventId,
    attempts: &CommitAttempts,
) -> Result<(), Stop> {
    let mark_under_way = |stored: &mut Job| {
        stored.committing = true;
        stored.change_checkpoint(|checkpoint| checkpoint.event = Some(event.clone()));
    };
    job.update(vec![attempts.write(job.records, event)], mark_under_way)
        .await?;
    Ok(())
}

async fn search(
    repo: &dyn Repo,
    event: &EventId,
    attempts: &CommitAttempts,
    head: &CommitId,
) -> Result<Option<Landed>, Failure> {
    if attempts.base == *head {
        return Ok(None);
    }
    let commits = repo.commits_between(&attempts.base, head).await?;
    let is_for_the_event =
        |commit: &Commit| trailer(&commit.message, EVENT_TRAILER) == Some(event.as_str());
    let Some(commit) = commits.into_iter().find(is_for_the_event) else {
        return Ok(None);
    };
    tracing::info!(%event, commit = %commit.id, "found an earlier attempt's commit");
    let number =
        trailer(&commit.message, ATTEMPT_TRAILER).and_then(|number| number.parse::<usize>().ok());
    let report = number
        .and_then(|number| attempts.reports.get(number))
        .or(attempts.reports.last());
    Ok(Some(Landed {
        event: event.clone(),
        commit: commit.id,
        report: report.cloned().unwrap_or_default(),
    }))
}

fn holds_a_secret(commit: &NewCommit, secrets: &Secrets) -> bool {
    for (path, change) in &commit.changes {
        if secrets.appear_in(path)
            || matches!(change, Change::Text(text) if secrets.appear_in(text))
        {
            return true;
        }
    }
    secrets.appear_in(&commit.message)
}

fn trailer<'a>(message: &'a str, name: &str) -> Option<&'a str> {
    message
        .lines()
        .skip(1)
        .find_map(|line| line.strip_prefix(name))
        .map(str::trim)
}

/// A title stays text: `[skip ci]` would stop the deploy, and `fixes #3` would close an issue.
fn commit_message(verb: &str, title: &str, event: &EventId, attempt: usize) -> String {
    let title: String = title
        .replace('[', "(")
        .replace(']', ")")
        .chars()
        .take(TITLE_CHARS)
        .collect();
    let title = regex!(r"(?i)(#|gh-|issues/)([0-9])").replace_all(&title, "$1 $2");
    let colon = if title.is_empty() { "" } else { ": " };
    format!("{verb}{colon}{title}\n\n{EVENT_TRAILER}{event}\n{ATTEMPT_TRAILER}{attempt}\n")
}
