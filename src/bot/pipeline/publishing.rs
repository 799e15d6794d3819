//! From a new post's draft to its commit: the leak guard, the translations and the plan.

use super::leak_guard::{LeakGuard, Screened};
use super::translating::SavedTranslations;
use super::{
    attachments, draft_lookup, draft_translation, draft_view, fitting, hold, landing, published,
};
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::{HeadAndConfig, Snapshot};
use crate::bot::records::conversation::Conversation;
use crate::bot::records::draft::Draft;
use crate::bot::records::publication::Publication;
use crate::failure::{Cause, Service};
use crate::site::change::plan::Plan;
use crate::site::change::publish::{self, NewPost};
use crate::site::content::photos::Images;
use crate::site::content::site::Site;
use crate::site::problem::Problem;
use crate::site::text::units::Translations;

/// Work that was done while the article was being written.
#[derive(Default)]
pub struct Prefetched {
    pub head: Option<HeadAndConfig>,
    pub snapshot: Option<Snapshot>,
    pub translated: Option<SavedTranslations>,
    pub images: Option<Images>,
}

impl From<HeadAndConfig> for Prefetched {
    fn from(head: HeadAndConfig) -> Self {
        Self {
            head: Some(head),
            ..Self::default()
        }
    }
}

/// Stores a new draft, which ends its conversation. If the job is to publish it, this version is what it may commit.
pub async fn store_draft(job: &RunningJob<'_>, draft: &Draft, publishes: bool) -> Result<(), Stop> {
    let mut conversation = Conversation::load(job.records).await?;
    conversation.follow(draft);
    // A draft in format 1 left its turns open. Being earlier, they would count as part of the next conversation.
    conversation.close(&job.checkpoint().await.turns);
    let mut writes = job.take_usage().await?;
    writes.extend([draft.write(job.records), conversation.write(job.records)]);
    let approved = if publishes {
        Some(draft.at_version())
    } else {
        None
    };
    job.save_checkpoint(writes, |checkpoint| checkpoint.approved = approved)
        .await
}

/// Goes on with the version that an earlier attempt of this job wrote or chose, and with no other.
pub async fn resume(job: &RunningJob<'_>) -> Result<Option<Outcome>, Stop> {
    let Some(approved) = job.checkpoint().await.approved else {
        return Ok(None);
    };
    published::stop_if_withdrawn(job, &approved.draft).await?;
    let draft = draft_lookup::at_version(job, &approved).await?;
    if draft.scheduled.is_some() {
        return Ok(Some(draft_view::shown(job, &draft).await));
    }
    publish_draft(job, draft, Prefetched::default())
        .await
        .map(Some)
}

/// Commits this version of the draft and no other. It must be stored, and its post must not have happened.
pub async fn publish_draft(
    job: &RunningJob<'_>,
    mut draft: Draft,
    prefetched: Prefetched,
) -> Result<Outcome, Stop> {
    let guard = LeakGuard::load(&job.bot.core).await?;
    if !guard.open_findings(&draft).is_empty() {
        return Ok(hold_back(job, &guard, draft));
    }
    let head = match prefetched.head {
        Some(head) => head,
        None => job.bot.sites().head_before_site().await?,
    };
    let (mut saved, snapshot) = match prefetched.translated {
        Some(saved) => (saved, prefetched.snapshot),
        None => translate(job, &draft, &head).await?,
    };
    if let Some(Snapshot { site, .. }) = &snapshot {
        let lines = [draft.article.title.as_str(), &draft.article.description];
        fitting::fit_translations(job, &mut saved, site, &draft.section, lines).await?;
    }
    let suspects = guard.suspects(&draft, &saved.by_language);
    if !suspects.is_empty() {
        draft.suspects.extend(suspects);
        return Ok(hold_back(job, &guard, draft));
    }
    let images = match prefetched.images {
        Some(images) => images,
        None => attachments::load_shown(&*job.bot.chat, &draft).await?,
    };
    job.status.last_stage(job.locale.stage_committing());
    let in_use = saved.of_texts(&draft.texts_in_use());
    saved.recall_doubts(&draft);
    let screened = guard.screen(&in_use, &draft.cleared, &draft.whole_text());
    let publication = Publication::load(job.records, &draft.id).await?;
    let planned = |site| plan(job, site, &draft, &screened, &images);
    let event = publication.event(job.records);
    match landing::land(job, &event, "Publish", snapshot, planned).await {
        Ok(Some(landed)) => {
            published::record(job, publication, Some(&draft), landed, saved, &head.config).await
        }
        Ok(None) => Ok(Outcome::say(job.locale.nothing_to_change())),
        Err(Stop::Refused(Problem::Unfit(unfit))) => Ok(fitting::ask_owner(job, draft, unfit)),
        Err(stop) => Err(stop),
    }
}

/// Asks now whatever its commit would ask, for a draft that is to be published with nobody there.
pub async fn rehearse(job: &RunningJob<'_>, draft: &Draft) -> Result<(), Stop> {
    let planning = async {
        let sites = job.bot.sites();
        let (snapshot, images) = tokio::try_join!(sites.snapshot(), async {
            Ok(attachments::load_shown(&*job.bot.chat, draft).await?)
        })?;
        plan(job, snapshot.site, draft, &Screened::default(), &images).await
    };
    match planning.await {
        Err(Stop::Refused(Problem::Unfit(unfit))) => {
            Err(fitting::ask_owner(job, draft.clone(), unfit)
                .led_by(job.locale.not_scheduled())
                .into())
        }
        // An outage now says nothing about then.
        Ok(_) | Err(Stop::Failed(_)) => Ok(()),
        Err(stop) => Err(stop),
    }
}

/// A timer that has gone off is spent, so the draft must not claim to be scheduled.
fn hold_back(job: &RunningJob, guard: &LeakGuard, mut draft: Draft) -> Outcome {
    draft.scheduled = draft.scheduled_after(job.now());
    hold::message(&job.viewer(), guard, &draft).writing([draft.write(job.records)])
}

async fn translate(
    job: &RunningJob<'_>,
    draft: &Draft,
    head: &HeadAndConfig,
) -> Result<(SavedTranslations, Option<Snapshot>), Stop> {
    let languages = draft_translation::lacking_languages(job, draft, head).await?;
    if job.bot.model.is_some() && !languages.is_empty() {
        job.status.stage(job.locale.stage_translating());
    }
    draft_translation::translate(job, draft, head, &languages).await
}

async fn plan(
    job: &RunningJob<'_>,
    site: Site,
    draft: &Draft,
    screened: &Screened,
    images: &Images,
) -> Result<Plan, Stop> {
    let none = Translations::new();
    let mut articles = vec![(draft.language.clone(), draft.article.clone())];
    for language in site.blog.languages_other_than(&draft.language) {
        let translations = screened.translations.get(&language).unwrap_or(&none);
        match draft.text_in(&language, translations) {
            Some(text) => articles.push((language, text)),
            // Going on without this language would lose the owner's wording of it.
            None if draft.corrections.contains_key(&language) => {
                return Err(Service::Model
                    .failed(Cause::Rejected, job.locale.no_translation_yet(&language))
                    .into());
            }
            None => {}
        }
    }
    let new = NewPost {
        section: &draft.section,
        articles: &articles,
        corrected: &Vec::from_iter(draft.corrections.keys().cloned()),
        heading: draft.heading.as_deref(),
        categories: &draft.categories,
        images,
        now: job.local_now(),
    };
    let mut plan = publish::plan(&job.bot.sites().load(site, new).await?)?;
    plan.report.masked.clone_from(&screened.masked);
    plan.report.draft_version = Some(draft.version().to_string());
    Ok(plan)
}
