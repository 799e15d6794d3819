//! A proposed revision of a published post: working out every file's change, showing it, and committing just that.

use super::leak_guard::{LeakGuard, Screened};
use super::translating::{Assignment, SavedTranslations};
use super::{attachments, draft_view, hold, landing, published};
use crate::bot::context::budget::Budget;
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::{SiteReader, Snapshot};
use crate::bot::context::timing::timed;
use crate::bot::records::draft::{Draft, NewAddress, PostRevision, Purpose};
use crate::bot::records::publication::Publication;
use crate::bot::request::ids::DraftId;
use crate::bot::request::phrases;
use crate::chat::Styled;
use crate::digest::digest;
use crate::failure::{Cause, Service};
use crate::site::change::plan::Plan;
use crate::site::change::revise::{
    AffectedTranslation, Handling, Revision, RevisionParts, WholePost,
};
use crate::site::change::{preview, remove};
use crate::site::content::loading::Loaded;
use crate::site::content::photos::Images;
use crate::site::content::site::Site;
use crate::site::problem::Problem;
use crate::site::text::language::Language;
use crate::writing::Reviser;
use futures::future::try_join_all;
use jiff::ZonedDateTime;
use std::collections::{BTreeMap, BTreeSet};

/// All that the plan needs besides the repository. Nothing in it costs a model call twice.
struct Prepared {
    /// With its open findings masked.
    masked: Draft,
    dead_links: BTreeSet<String>,
    revision: PostRevision,
    saved: SavedTranslations,
    screened: Screened,
    images: Images,
    /// Every file's difference, in full.
    differences: Vec<String>,
}

/// Stores the proposal with its preview, and shows it. `site` saves a read.
pub async fn present(
    job: &RunningJob<'_>,
    draft: Draft,
    site: Option<Site>,
) -> Result<Outcome, Stop> {
    let site = match site {
        Some(site) => site,
        None => job.bot.sites().snapshot().await?.site,
    };
    let guard = LeakGuard::load(&job.bot.core).await?;
    let (prepared, _) = prepare(job, &guard, &draft, site).await?;
    Ok(show(job, draft, prepared).await)
}

/// Commits only if the plan still is what the preview showed. Otherwise the owner sees the new one.
pub async fn apply(job: &RunningJob<'_>, draft: Draft) -> Result<Outcome, Stop> {
    let guard = LeakGuard::load(&job.bot.core).await?;
    if let Some(held) = hold::held(&job.viewer(), &guard, &draft) {
        return Ok(held);
    }
    let Snapshot { head, site } = job.bot.sites().snapshot().await?;
    let (prepared, site) = prepare(job, &guard, &draft, site).await?;
    if prepared.differences.is_empty() || !is_as_shown(&guard, &draft, &prepared)? {
        return Ok(show(job, draft, prepared)
            .await
            .led_by(job.locale.preview_has_changed()));
    }
    job.status.last_stage(job.locale.stage_committing());
    let config = site.config.clone();
    let publication = Publication::load(job.records, &draft.id).await?;
    let planned = |site| plan_as_shown(job, site, &draft, &prepared);
    match landing::land(
        job,
        &publication.event(job.records),
        "Revise",
        Some(Snapshot { head, site }),
        planned,
    )
    .await?
    {
        Some(landed) => {
            published::record(
                job,
                publication,
                Some(&draft),
                landed,
                prepared.saved,
                &config,
            )
            .await
        }
        None => Ok(Outcome::say(job.locale.changes_no_file())),
    }
}

async fn plan_as_shown(
    job: &RunningJob<'_>,
    site: Site,
    draft: &Draft,
    prepared: &Prepared,
) -> Result<Plan, Stop> {
    let change = load(job.bot.sites(), site, &prepared.masked).await?;
    let mut plan = plan(&change, prepared, job.local_now())?;
    if preview::differences(change.site(), &plan) != prepared.differences {
        // The next attempt starts from the new head, and shows what has become of the change.
        return Err(Service::GitHub
            .failed(Cause::Unavailable, "the post changed during the commit")
            .into());
    }
    plan.report.draft_version = Some(draft.version().to_string());
    Ok(plan)
}

async fn show(job: &RunningJob<'_>, mut draft: Draft, prepared: Prepared) -> Outcome {
    let has_a_question =
        !prepared.revision.choices.is_empty() || !prepared.revision.missing.is_empty();
    if prepared.differences.is_empty() && !has_a_question {
        let mut text = Styled::from(job.locale.changes_no_file());
        if !prepared.dead_links.is_empty() {
            text = text.paragraph(
                job.locale
                    .dead_links(phrases::some_of(&prepared.dead_links)),
            );
        }
        return Outcome::say(text).writing([Draft::delete(job.records, &draft.id)]);
    }
    draft.purpose = Purpose::RevisesPost(prepared.revision);
    draft.has_text_only_version = false;
    draft_view::shown(job, &draft)
        .await
        .writing([draft.write(job.records)])
}

/// Keeping a value that the preview showed masked is no news to the owner, who has just ruled on it.
fn is_as_shown(guard: &LeakGuard, draft: &Draft, prepared: &Prepared) -> Result<bool, Stop> {
    let shown = revision_of(draft)?;
    if shown.planned == prepared.revision.planned {
        return Ok(true);
    }
    let masker = guard.masker(draft, &guard.findings(draft));
    Ok(shown.is_masked
        && shown.planned == digest(prepared.differences.iter().map(|file| masker.mask(file))))
}

/// Open findings are masked here, since a translator would respell a private name beyond finding.
///
/// Also returns the site, with what was loaded.
async fn prepare(
    job: &RunningJob<'_>,
    guard: &LeakGuard,
    draft: &Draft,
    site: Site,
) -> Result<(Prepared, Site), Stop> {
    let masked = guard.masked(draft);
    let change = load(job.bot.sites(), site, &masked).await?;
    let allowed = [&draft.cleared[..], &draft.public[..]].concat();
    let file = masked.whole_text();

    let mut revision = revision_of(draft)?.clone();
    decide_all(&job.budget, &change, &mut revision).await?;
    for handling in revision.handlings.values_mut() {
        if let Handling::InOwnWords { replacements, .. } = handling {
            let mut pairs: Vec<_> = replacements
                .iter_mut()
                .map(|one| (&one.find, &mut one.with))
                .collect();
            guard.screen_pairs(&mut pairs, &allowed, &file);
        }
    }
    let (saved, texts) = translate(job, &draft.id, &change, &revision).await?;
    let screened = guard.screen(&saved.of_texts(&texts), &allowed, &file);
    let images = attachments::load_shown(&*job.bot.chat, draft).await?;
    revision.is_masked = file != draft.whole_text();

    let mut prepared = Prepared {
        masked: masked.clone(),
        dead_links: BTreeSet::new(),
        revision,
        saved,
        screened,
        images,
        differences: Vec::new(),
    };
    let plan = plan(&change, &prepared, job.local_now())?;
    prepared.differences = preview::differences(change.site(), &plan);
    prepared.revision.planned = digest(&prepared.differences);
    prepared.revision.changes = job
        .bot
        .core
        .secrets
        .redact(&preview::abridged(&prepared.differences));
    prepared.revision.new_address = new_address(&change, &plan);
    prepared.revision.missing = plan.report.missing;
    prepared.dead_links = plan.report.dead_links;
    Ok((prepared, change.into_site()))
}

async fn decide_all(
    budget: &Budget<'_>,
    change: &Loaded<Revision<'_>>,
    revision: &mut PostRevision,
) -> Result<(), Stop> {
    let affected = change.affected()?;
    let mut deciding = Vec::new();
    for translation in &affected {
        deciding.push(decide(
            budget,
            change,
            translation,
            revision.handlings.get(&translation.language),
        ));
    }
    let handlings = try_join_all(deciding).await?;
    revision.choices.clear();
    revision.handlings.clear();
    for (translation, handling) in affected.iter().zip(handlings) {
        if translation.needs_care() {
            revision.choices.push(translation.language.clone());
        }
        revision
            .handlings
            .insert(translation.language.clone(), handling);
    }
    Ok(())
}

/// An earlier decision stands while it still applies.
async fn decide(
    budget: &Budget<'_>,
    change: &Loaded<Revision<'_>>,
    translation: &AffectedTranslation,
    earlier: Option<&Handling>,
) -> Result<Handling, Stop> {
    match earlier {
        Some(Handling::InOwnWords { based_on, .. }) if *based_on != translation.blob => {}
        Some(Handling::ByBlocks) if !translation.matches_block_for_block => {}
        Some(handling) => return Ok(handling.clone()),
        None => {}
    }
    if translation.needs_care()
        && !translation.difference.is_empty()
        && let Some(model) = budget.metered_model().await?
    {
        let reviser = Reviser {
            model,
            meter: &budget.meter,
            config: &change.site().config,
        };
        let asking = reviser.repeat_change(
            &translation.words,
            &translation.difference,
            change.request().language,
            &translation.language,
        );
        match timed("repeat", asking).await {
            Ok(Some(replacements)) => {
                return Ok(Handling::InOwnWords {
                    based_on: translation.blob.clone(),
                    replacements,
                });
            }
            Err(failure) if failure.is_transient() => return Err(failure.into()),
            Ok(None) | Err(_) => {}
        }
    }
    Ok(if translation.matches_block_for_block {
        Handling::ByBlocks
    } else {
        Handling::Undecided
    })
}

/// Also returns every text that was needed.
async fn translate(
    job: &RunningJob<'_>,
    id: &DraftId,
    change: &Loaded<Revision<'_>>,
    revision: &PostRevision,
) -> Result<(SavedTranslations, Vec<String>), Stop> {
    let mut languages_by_texts = BTreeMap::<Vec<String>, Vec<Language>>::new();
    for (language, handling) in &revision.handlings {
        languages_by_texts
            .entry(change.translatable(language, handling)?)
            .or_default()
            .push(language.clone());
    }
    let request = change.request();
    let mut saved = SavedTranslations::load(job.records, id.as_str()).await?;
    let expected = job
        .bot
        .sites()
        .expectations(&request.post.0.id.section)
        .await?;
    let voices = expected.unwrap_or_default().voices;
    for (texts, languages) in &languages_by_texts {
        let assignment = Assignment::new(
            &job.bot.allowance,
            &change.site().config,
            &voices,
            request.language,
            languages,
        );
        saved
            .translate_all(job, assignment, &request.article.title, texts.clone())
            .await?;
    }
    Ok((saved, languages_by_texts.into_keys().flatten().collect()))
}

async fn load<'a>(
    sites: SiteReader<'_>,
    site: Site,
    draft: &'a Draft,
) -> Result<Loaded<Revision<'a>>, Stop> {
    let revision = revision_of(draft)?;
    let (site, post) = sites.find_post(site, &revision.token).await?;
    let change = Revision {
        post: WholePost(post),
        language: &draft.language,
        based_on: &revision.based_on,
        article: &draft.article,
        refiled: &revision.refiled,
    };
    Ok(sites.load(site, change).await?)
}

fn plan(
    change: &Loaded<Revision>,
    prepared: &Prepared,
    now: ZonedDateTime,
) -> Result<Plan, Problem> {
    let mut plan = change.plan(&RevisionParts {
        handlings: &prepared.revision.handlings,
        translations: &prepared.screened.translations,
        images: &prepared.images,
        date: prepared
            .masked
            .saved
            .to_zoned_datetime(now.time_zone().clone())
            .date(),
        now,
    })?;
    plan.report.masked.clone_from(&prepared.screened.masked);
    Ok(plan)
}

fn new_address(change: &Loaded<Revision>, plan: &Plan) -> Option<NewAddress> {
    let (site, request) = (change.site(), change.request());
    let post = &request.post.0;
    let (_, url) = plan
        .report
        .urls
        .iter()
        .find(|(language, _)| language == request.language)?;
    let mentions = remove::mentions_of(site, post);
    let breaks_a_mention = !plan.renamed.is_empty() && !mentions.is_empty();
    let path = &post.file_in(request.language)?.path;
    if *url == site.url(path) && !breaks_a_mention {
        return None;
    }
    let mut lost = plan.report.lost_addresses.clone();
    // Such as a new title, where the theme makes addresses of titles.
    if request.refiled.is_empty() {
        lost.push(site.url(path).unwrap_or(path.clone()));
    }
    Some(NewAddress {
        url: url.clone(),
        lost,
        mentions,
    })
}

fn revision_of(draft: &Draft) -> Result<&PostRevision, Problem> {
    match &draft.purpose {
        Purpose::RevisesPost(revision) => Ok(revision),
        Purpose::NewPost | Purpose::RevisesDraft(_) => Err(Problem::NoSuchPost),
    }
}
