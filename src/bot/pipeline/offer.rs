//! Making a stored proposal of a revised text, and showing what it would change.

use super::proposal::{self, Proposal};
use super::{archive, draft_translation, draft_view, post_revision};
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::timing::timed;
use crate::bot::records::draft::{Draft, Purpose};
use crate::bot::request::ids::DraftId;
use crate::bot::request::phrases;
use crate::bot::request::subject::{FileLabel, Subject};
use crate::site::change::{filing_choices, preview};
use crate::site::content::article::Article;
use crate::site::content::filing::Filing;
use crate::site::content::site::Site;
use crate::site::content::{photos, tags};
use crate::site::problem::Problem;
use crate::site::text::diff;
use crate::site::text::front_matter::CATEGORY_KEYS;
use crate::writing::Reviser;

/// Ends the command with the proposal that an earlier attempt of this job stored, so the model is not asked again.
pub async fn stop_if_made(job: &RunningJob<'_>) -> Result<(), Stop> {
    match Draft::load(job.records, &proposal::proposal_id(&job.id)).await? {
        Some(draft) => Err(present(job, draft, None, None).await?.into()),
        None => Ok(()),
    }
}

/// A file in another of the blog's languages corrects that translation alone.
pub async fn file(job: &RunningJob<'_>, label: FileLabel, text: &str) -> Result<Outcome, Stop> {
    stop_if_made(job).await?;
    let mut article = Article::parse_without_comments(text)?;
    FileLabel::take_from(&mut article);
    let mut proposal = Proposal::start(job, &label.subject, label.language.as_ref()).await?;
    let languages = proposal.site.blog.languages.clone();
    let language = article.language(&languages);
    if language != proposal.language() && language != proposal.text().language(&languages) {
        let subject = match &proposal.draft.purpose {
            Purpose::RevisesPost(revision) => Subject::Post(revision.token.clone()),
            Purpose::RevisesDraft(_) | Purpose::NewPost => {
                Subject::Draft(proposal.draft.original_id().clone())
            }
        };
        proposal = Proposal::start(job, &subject, Some(language)).await?;
    }
    let reworded = proposal.text().reworded_as(article.clone());
    with_front_matter(job, proposal, reworded, article).await
}

/// What a model made of [`Proposal::editable`]. With `is_exact`, a key that is gone was meant to go.
pub async fn revised(
    job: &RunningJob<'_>,
    proposal: Proposal,
    mut revised: Article,
    is_exact: bool,
) -> Result<Outcome, Stop> {
    let current = proposal.text();
    let mut article = current.reworded_as(revised.clone());
    if is_exact && revised.description.is_empty() {
        article.description.clear();
    }
    if is_exact && revised.tags.is_empty() {
        article.tags.clear();
    }
    let had_categories = proposal
        .filing()
        .categories
        .is_some_and(|names| !names.is_empty());
    if is_exact && had_categories && Filing::take_from(&mut revised.clone()).categories.is_none() {
        revised
            .extra
            .insert(CATEGORY_KEYS[0].into(), Vec::<String>::new().into());
    }
    if proposal.is_of_the_source() {
        let in_use = archive::tags_in_use(job.bot.sites()).await?;
        // Respelling a tag that the post has is the very change that was asked for.
        for tag in article
            .tags
            .iter_mut()
            .filter(|tag| !current.tags.iter().any(|old| tags::are_one(old, tag)))
        {
            *tag = in_use.spelling_of(tag);
        }
    }
    photos::describe(&mut article);
    with_front_matter(job, proposal, article, revised).await
}

/// Stores `article` as the proposed text, and shows what would change.
pub async fn text(
    job: &RunningJob<'_>,
    mut proposal: Proposal,
    article: Article,
) -> Result<Outcome, Stop> {
    let (draft, original) = (&mut proposal.draft, &proposal.original);
    let corrected = draft.corrected_language().cloned();
    match corrected.and_then(|language| draft.corrections.get_mut(&language)) {
        Some(correction) => correction.text = article,
        None => draft.article = article,
    }
    let is_same_text = match draft.corrected_language() {
        Some(_) => draft.corrections == original.corrections,
        None => draft.article == original.article,
    };
    if is_same_text && proposal.refiled.is_empty() {
        return Ok(Outcome::say(job.locale.no_difference()));
    }
    Box::pin(as_it_is(job, proposal)).await
}

/// With the text unchanged, this proposes what a post's outdated translations lack.
pub async fn as_it_is(job: &RunningJob<'_>, mut proposal: Proposal) -> Result<Outcome, Stop> {
    if matches!(proposal.draft.purpose, Purpose::RevisesDraft(_)) && proposal.is_of_the_source() {
        let model = job.budget.metered_model().await?;
        let reviser = model.map(|model| Reviser {
            model,
            meter: &job.budget.meter,
            config: &proposal.site.config,
        });
        draft_translation::carry_corrections(job, &mut proposal.draft, reviser.as_ref()).await?;
    }
    let changes = draft_changes(&proposal);
    let Proposal {
        mut draft,
        refiled,
        supersedes,
        site,
        ..
    } = proposal;
    match &mut draft.purpose {
        Purpose::RevisesDraft(revision) => {
            revision.changes = changes;
            revision.refiled = refiled;
        }
        Purpose::RevisesPost(revision) => revision.refiled = refiled,
        Purpose::NewPost => {}
    }
    job.save(vec![draft.write(job.records)]).await?;
    present(job, draft, Some(site), supersedes).await
}

/// Takes the filing from `given`'s front matter, and names each other key there, which no revision changes.
async fn with_front_matter(
    job: &RunningJob<'_>,
    mut proposal: Proposal,
    article: Article,
    mut given: Article,
) -> Result<Outcome, Stop> {
    let mut unchanged = Vec::new();
    if let Some(filed) = &proposal.filed {
        let asked = Filing::take_from(&mut given).without(&proposal.filing());
        let refiled = asked.over(proposal.refiled.clone());
        proposal.refiled = filing_choices::settle(&proposal.site, filed, refiled)?;
    } else if given.date.is_some() {
        unchanged.push("date".to_owned());
    }
    unchanged.extend(given.extra.keys().cloned());
    if unchanged.is_empty() {
        return text(job, proposal, article).await;
    }
    let keys = phrases::some_of(&unchanged);
    let note = if proposal.is_of_the_source() {
        job.locale.keys_not_revised(keys)
    } else {
        job.locale.keys_follow_the_source(keys)
    };
    Ok(text(job, proposal, article).await?.led_by(note))
}

/// Empty for a post, whose changes are those of its files.
fn draft_changes(proposal: &Proposal) -> String {
    let Proposal {
        draft, original, ..
    } = proposal;
    if !matches!(draft.purpose, Purpose::RevisesDraft(_)) {
        return String::new();
    }
    let mut differences = Vec::new();
    if let Some(filed) = &proposal.filed {
        differences.push(diff::changed_lines(
            &filed.shown_with(&original.article).to_markdown(),
            &proposal.editable().to_markdown(),
        ));
    }
    for (language, correction) in &draft.corrections {
        if let Some(old) = original
            .corrections
            .get(language)
            .filter(|old| old.text != correction.text)
        {
            let lines =
                diff::changed_lines(&old.text.to_markdown(), &correction.text.to_markdown());
            differences.push(format!("@@ {language}\n{lines}"));
        }
    }
    preview::abridged(&differences)
}

/// The proposal that it `supersedes` goes only once this one can be shown.
async fn present(
    job: &RunningJob<'_>,
    draft: Draft,
    site: Option<Site>,
    supersedes: Option<DraftId>,
) -> Result<Outcome, Stop> {
    let earlier_goes = supersedes.map(|id| Draft::delete(job.records, &id));
    if !matches!(draft.purpose, Purpose::RevisesPost(_)) {
        return Ok(draft_view::shown(job, &draft).await.writing(earlier_goes));
    }
    let id = draft.id.clone();
    match timed("propose", post_revision::present(job, draft, site)).await {
        // It was never shown and can never be applied, so it is no draft to keep.
        Err(Stop::Refused(
            problem @ (Problem::NotEditable(_)
            | Problem::TangledFrontMatter(_)
            | Problem::NameTaken(_)
            | Problem::HasAssetFolder(_)
            | Problem::WouldHide(_)
            | Problem::Unfit(_)),
        )) => Ok(Outcome::say(job.locale.problem(&problem))
            .led_by(job.locale.change_not_applied())
            .writing([Draft::delete(job.records, &id)])),
        presented => Ok(presented?.writing(earlier_goes)),
    }
}
