//! Reversing one of the bot's commits in a new one.

use super::landing::{self, EVENT_TRAILER};
use super::outcome::{Outcome, Stop};
use super::publication::Publication;
use super::results;
use super::work::Work;
use crate::site::plan::Plan;
use crate::site::revert::Reversal;
use crate::site::{Problem, Site};

pub async fn undo(work: &Work<'_>, commit: &str) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let landed =
        match landing::land(work, &landing::job_event(work, "undo"), "Undo", None, |site| plan(work, site, commit))
            .await
        {
            Ok(Some(landed)) => landed,
            Ok(None) => return Ok(Outcome::say(locale.nothing_to_change()).afresh()),
            Err(Stop::Refused(problem)) => return Ok(Outcome::say(locale.problem(&problem)).afresh()),
            Err(stop) => return Err(stop),
        };
    let (writes, handed_back) = match &landed.report.token {
        Some(token) => Publication::follow(work, token, !landed.report.is_removal).await?,
        None => Default::default(),
    };
    let mut message = results::summary(work, &landed, locale.undone(&landed.report.title))
        .row([results::undo_button(work, &landed.commit)]);
    message.text = message.text.paragraph(if handed_back { locale.conversation_is_back() } else { String::new() });
    Ok(results::committed(work, &landed, message, None).await?.writing(writes))
}

/// Works from the repository alone.
pub async fn plan(work: &Work<'_>, mut site: Site, commit: &str) -> Result<Plan, Stop> {
    let repo = &work.bot.repo;
    let is_id = commit.len() >= 7 && commit.bytes().all(|digit| digit.is_ascii_hexdigit());
    let found = if is_id { repo.find_commit(commit).await? } else { None };
    let commit = found
        .filter(|commit| landing::trailer(&commit.message, EVENT_TRAILER).is_some())
        .ok_or(Problem::NotOurCommit)?;
    let parent =
        repo.find_commit(commit.parent.as_deref().ok_or(Problem::NotOurCommit)?).await?.ok_or(Problem::NotOurCommit)?;
    let (after, before, ()) =
        tokio::try_join!(repo.tree(&commit.tree), repo.tree(&parent.tree), work.bot.load_facts(&mut site))?;
    let reversal = Reversal::new(before, after);
    let wanted = reversal.wanted(&site);
    work.bot.load(&mut site, wanted).await?;
    let mut plan = reversal.plan(&site)?;
    plan.report.title = commit.message.lines().next().unwrap_or_default().to_owned();
    Ok(plan)
}
