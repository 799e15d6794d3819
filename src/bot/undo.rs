//! Reversing one of the bot's commits in a new one.

use super::landing::{self, EVENT_TRAILER};
use super::outcome::{Outcome, Stop};
use super::publication::Publication;
use super::results;
use super::work::Work;
use crate::site::plan::Plan;
use crate::site::revert::Reversal;
use crate::site::{Problem, Site};

const SHORTEST_COMMIT_ID: usize = 7;

pub async fn undo(work: &Work<'_>, commit: &str) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let landed = match landing::land(
        work,
        &landing::job_event(work, "undo"),
        "Undo",
        None,
        |site| plan(work, site, commit),
    )
    .await
    {
        Ok(Some(landed)) => landed,
        Ok(None) => return Ok(Outcome::say(locale.nothing_to_change()).afresh()),
        Err(Stop::Refused(problem)) => return Ok(Outcome::say(locale.problem(&problem)).afresh()),
        Err(stop) => return Err(stop),
    };
    let mut message = results::summary(work, &landed, locale.undone(&landed.report.title))
        .row([results::undo_button(work, &landed.commit)]);
    let writes = match &landed.report.token {
        Some(token) if landed.report.is_removal => {
            Publication::follow_removal(work, token, &mut message).await?
        }
        Some(token) => Publication::follow_return(work, token).await?,
        None => Vec::new(),
    };
    Ok(results::committed(work, &landed, message, None)
        .await?
        .writing(writes))
}

/// One of the bot's commits with its subject, and the files to reverse it loaded. Works from the repository alone.
pub async fn reversal(
    work: &Work<'_>,
    site: &mut Site,
    commit: &str,
) -> Result<Option<(Reversal, String)>, Stop> {
    let repo = &work.bot.repo;
    let is_id =
        commit.len() >= SHORTEST_COMMIT_ID && commit.bytes().all(|digit| digit.is_ascii_hexdigit());
    let found = if is_id {
        repo.find_commit(commit).await?
    } else {
        None
    };
    let Some(commit) =
        found.filter(|commit| landing::trailer(&commit.message, EVENT_TRAILER).is_some())
    else {
        return Ok(None);
    };
    let Some(parent) = &commit.parent else {
        return Ok(None);
    };
    let Some(parent) = repo.find_commit(parent).await? else {
        return Ok(None);
    };
    let (after, before, ()) = tokio::try_join!(
        repo.tree(&commit.tree),
        repo.tree(&parent.tree),
        work.bot.load_facts(site)
    )?;
    let reversal = Reversal::new(before, after);
    let wanted = reversal.wanted(site);
    work.bot.load(site, wanted).await?;
    Ok(Some((
        reversal,
        commit.message.lines().next().unwrap_or_default().to_owned(),
    )))
}

async fn plan(work: &Work<'_>, mut site: Site, commit: &str) -> Result<Plan, Stop> {
    let (reversal, subject) = reversal(work, &mut site, commit)
        .await?
        .ok_or(Problem::NotOurCommit)?;
    let mut plan = reversal.plan(&site)?;
    plan.report.title = subject;
    Ok(plan)
}
