//! Reversing one of the bot's commits in a new one.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::{SiteReader, Snapshot};
use crate::bot::pipeline::results::{self, ResultView};
use crate::bot::pipeline::{landing, removed_posts};
use crate::bot::records::commit_attempts::Landed;
use crate::failure::Failure;
use crate::repo::Repo;
use crate::site::change::plan::Plan;
use crate::site::change::revert::{self, Reversal};
use crate::site::content::site::Site;
use crate::site::ids::CommitId;
use crate::site::problem::Problem;

pub async fn undo(job: &RunningJob<'_>, commit: &CommitId) -> Result<Outcome, Stop> {
    let sites = job.bot.sites();
    let (snapshot, found) = tokio::try_join!(sites.snapshot(), async {
        Ok(reversal(sites.repo, commit).await?)
    })?;
    let landed = land_from_a_tap(job, "Undo", Some(snapshot), |site| {
        plan(sites, site, found.clone())
    })
    .await?;
    let view = ResultView::new(job, &landed);
    let mut message = view
        .summary(job.locale.undone_commit(&landed.report.title))
        .row([view.undo_button()]);
    let writes = match &landed.report.token {
        Some(token) if landed.report.is_removal => {
            removed_posts::follow_removal(job, token, &mut message).await?
        }
        Some(token) => removed_posts::follow_return(job.records, token).await?,
        None => Vec::new(),
    };
    Ok(results::committed(job, &landed, message, None)
        .await?
        .writing(writes))
}

/// Where there is nothing to commit, the command ends with a new message, since the tapped one may hold a result.
pub async fn land_from_a_tap<F: Future<Output = Result<Plan, Stop>>>(
    job: &RunningJob<'_>,
    verb: &str,
    prefetched: Option<Snapshot>,
    plan: impl Fn(Site) -> F,
) -> Result<Landed, Stop> {
    let event = landing::job_event(job, &verb.to_lowercase());
    let why_not = match landing::land(job, &event, verb, prefetched, plan).await {
        Ok(Some(landed)) => return Ok(landed),
        Ok(None) => job.locale.nothing_to_change(),
        Err(Stop::Refused(problem)) => job.locale.problem(&problem),
        Err(stop) => return Err(stop),
    };
    Err(Outcome::say(why_not).in_a_new_message().into())
}

/// With the commit's subject. `None` unless it is one of the bot's. Works from the repository alone.
pub async fn reversal(
    repo: &dyn Repo,
    id: &CommitId,
) -> Result<Option<(Reversal, String)>, Failure> {
    if !id.is_well_formed() {
        return Ok(None);
    }
    let Some(commit) = repo.find_commit(id).await?.filter(landing::is_the_bots) else {
        return Ok(None);
    };
    let Some(parent) = &commit.parent else {
        return Ok(None);
    };
    let Some(parent) = repo.find_commit(parent).await? else {
        return Ok(None);
    };
    let (after, before) = tokio::try_join!(repo.tree(&commit.tree), repo.tree(&parent.tree))?;
    let subject = commit.message.lines().next().unwrap_or_default();
    Ok(Some((Reversal::new(before, after), subject.to_owned())))
}

async fn plan(
    sites: SiteReader<'_>,
    site: Site,
    found: Option<(Reversal, String)>,
) -> Result<Plan, Stop> {
    let (reversal, subject) = found.ok_or(Problem::NotOurCommit)?;
    let mut plan = revert::plan(&sites.load(site, reversal).await?)?;
    plan.report.title = subject;
    Ok(plan)
}
