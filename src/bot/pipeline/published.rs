//! A draft's commit once it has landed: recording it, and answering a request for it that comes again.

use super::results::{self, ResultView};
use super::translating::SavedTranslations;
use super::translation_notes;
use super::{draft_view, landing, timers};
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::Snapshot;
use crate::bot::records::commit_attempts::Landed;
use crate::bot::records::conversation::Conversation;
use crate::bot::records::draft::Draft;
use crate::bot::records::publication::Publication;
use crate::bot::records::set_aside::SetAside;
use crate::bot::records::token_record::TokenRecord;
use crate::bot::records::turn_set::TurnSet;
use crate::bot::request::action::Action;
use crate::bot::request::ids::DraftId;
use crate::chat::{Outgoing, Styled};
use crate::digest::digest;
use crate::site::change::remove::Removal;
use crate::site::config::Config;
use crate::site::content::loading::EveryPage;
use crate::site::content::posts::{self, Post};
use crate::site::content::site::Site;
use crate::site::problem::Problem;

/// How the post stands in the repository if it has happened, or if an attempt at it turns out to have landed.
pub async fn earlier_result(job: &RunningJob<'_>, id: &DraftId) -> Result<Option<Outcome>, Stop> {
    let records = job.records;
    let mut publication = Publication::load(records, id).await?;
    if let Some(landed) = publication.result() {
        if let Some(message) = as_it_stands(job, landed).await? {
            return Ok(Some(Outcome::reply(message)));
        }
        // It was deleted by hand, and can be asked for again.
        publication.withdraw(job.received);
        let mut writes = vec![publication.write(records)];
        writes.extend(SetAside::write(records, &publication.turns, job.now()));
        job.save(writes).await?;
    }
    let Some(landed) =
        landing::recover(records, &*job.bot.repo, &publication.event(records)).await?
    else {
        return Ok(None);
    };
    let draft = Draft::load(records, id).await?;
    let saved = SavedTranslations::load(records, id.as_str()).await?;
    let config = job.bot.sites().head().await?.config;
    record(job, publication, draft.as_ref(), landed, saved, &config)
        .await
        .map(Some)
}

/// Ends the command with the earlier result, if there is one.
pub async fn stop_if_done(job: &RunningJob<'_>, id: &DraftId) -> Result<(), Stop> {
    match earlier_result(job, id).await? {
        Some(outcome) => Err(outcome.into()),
        None => Ok(()),
    }
}

/// Ends the command if the owner has deleted or discarded the post since they asked for it.
pub async fn stop_if_withdrawn(job: &RunningJob<'_>, id: &DraftId) -> Result<(), Stop> {
    if Publication::load(job.records, id)
        .await?
        .was_withdrawn_after(job.received)
    {
        return Err(Stop::saying(job.locale.withdrawn_meanwhile()));
    }
    Ok(())
}

/// Everything that follows from the commit, to be stored in one write.
pub async fn record(
    job: &RunningJob<'_>,
    mut publication: Publication,
    draft: Option<&Draft>,
    landed: Landed,
    saved: SavedTranslations,
    config: &Config,
) -> Result<Outcome, Stop> {
    let records = job.records;
    let mut outcome = match draft {
        Some(draft) if !draft.is_new_post() => {
            results::committed(job, &landed, ResultView::new(job, &landed).revised(), None).await?
        }
        _ => record_new_post(job, &mut publication, draft, &landed, config).await?,
    };
    outcome
        .writes
        .extend(job.bot.sites().remember_left_behind(&landed.report));
    if let (Some(draft), Some(committed)) = (draft, &landed.report.draft_version)
        && committed != draft.version().as_str()
    {
        // A stalled attempt landed late, with the version that had been approved then.
        let id = DraftId::new(digest([draft.id.as_str(), draft.version().as_str()]));
        let later = Draft {
            id,
            turns: TurnSet::new(),
            scheduled: None,
            ..draft.clone()
        };
        outcome
            .reply
            .push(Outgoing::new(job.locale.later_version_is_kept()));
        outcome.writes.push(later.write(records));
    }
    translation_notes::add(job, &mut outcome, &landed.report, &saved);
    translation_notes::keep_for_retry(job, &landed.report, &saved).await?;
    publication.landed = Some(landed);
    publication.is_withdrawn = false;
    outcome.leftovers = saved.keys;
    Ok(outcome.writing([
        publication.write(records),
        Draft::delete(records, &publication.id),
    ]))
}

async fn record_new_post(
    job: &RunningJob<'_>,
    publication: &mut Publication,
    draft: Option<&Draft>,
    landed: &Landed,
    config: &Config,
) -> Result<Outcome, Stop> {
    let mut message = ResultView::new(job, landed).published();
    let mut writes = Vec::new();
    if let Some(draft) = draft {
        message = draft_view::with_photo_offers(job.locale, draft, message);
        publication.turns.clone_from(&draft.turns);
        publication.photos.clone_from(&draft.photos);
        writes.extend(timers::unschedule_draft(job, draft));
    }
    let mut conversation = Conversation::load(job.records).await?;
    conversation.close(&publication.turns);
    // A `/post` right after the tap repeats it, and is not about some other draft.
    if job.request.is_tap() || conversation.last_post.is_none() {
        conversation.last_post = Some(publication.id.clone());
    }
    writes.push(conversation.write(job.records));
    if let Some(token) = &landed.report.token {
        let record = TokenRecord {
            publication: Some(publication.id.clone()),
            made: Some((landed.commit.clone(), job.now())),
            hidden_by: None,
        };
        writes.push(record.write(job.records, token));
    }
    let announcement = config
        .channel
        .as_ref()
        .map(|channel| results::announcement(&channel.to_string(), &landed.report));
    Ok(results::committed(job, landed, message, announcement)
        .await?
        .writing(writes))
}

/// From the repository, which is the truth. `None` if the post has been deleted there.
async fn as_it_stands(job: &RunningJob<'_>, landed: &Landed) -> Result<Option<Outgoing>, Stop> {
    let Snapshot { head, site } = job.bot.sites().snapshot().await?;
    let site = job.bot.sites().load(site, EveryPage).await?.into_site();
    let problem = match posts::find(&site, &landed.report.token.clone().unwrap_or_default()) {
        Ok(post) => return Ok(Some(described(job, &site, &post, landed))),
        Err(problem) => problem,
    };
    // A head that lags behind the post's own commit lacks the post too, and proves nothing.
    if problem == Problem::NoSuchPost
        && !job
            .bot
            .repo
            .commits_between(&landed.commit, &head.commit)
            .await?
            .is_empty()
    {
        return Ok(None);
    }
    Ok(Some(repeated(job, landed)))
}

fn described(job: &RunningJob, site: &Site, post: &Post, landed: &Landed) -> Outgoing {
    let locale = job.locale;
    if post.is_hidden(site) {
        let token = site.layout.token(&post.id);
        return Outgoing::new(locale.exists_unpublished(post.title(site))).row([
            Action::Republish(token.clone()).button(&locale.publish_again()),
            Action::RemovePost {
                removal: Removal::Delete,
                post: token,
                consent: None,
            }
            .button(&locale.delete()),
        ]);
    }
    let mut now = landed.clone();
    now.report.title = post.title(site);
    now.report
        .missing
        .retain(|language| post.file_in(language).is_none());
    now.report.urls = post.urls(site);
    repeated(job, &now)
}

fn repeated(job: &RunningJob, landed: &Landed) -> Outgoing {
    let message = ResultView::new(job, landed).published();
    Outgoing {
        text: Styled::from(job.locale.already_published()).paragraph(message.text),
        ..message
    }
}
