//! The buttons under a draft, a proposed revision or a hold. Each acts on one version.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::pipeline::leak_guard::LeakGuard;
use crate::bot::pipeline::publishing::{self, Prefetched};
use crate::bot::pipeline::translating::SavedTranslations;
use crate::bot::pipeline::{draft_lookup, draft_view, hold, post_revision, removed_posts, timers};
use crate::bot::records::conversation::Conversation;
use crate::bot::records::draft::{Draft, DraftRevision, Purpose};
use crate::bot::records::publication::Publication;
use crate::bot::request::action::Ruling;
use crate::bot::request::ids::DraftAtVersion;
use crate::chat::Outgoing;
use crate::site::change::revise::Handling;
use crate::site::text::language::Language;

/// Publish, and Apply.
pub async fn publish(job: &RunningJob<'_>, shown: &DraftAtVersion) -> Result<Outcome, Stop> {
    let draft = draft_lookup::at_version(job, shown).await?;
    job.approve(&draft, Vec::new()).await?;
    accept(job, draft).await
}

pub async fn rule(
    job: &RunningJob<'_>,
    shown: &DraftAtVersion,
    ruling: &Ruling,
) -> Result<Outcome, Stop> {
    // An earlier attempt of this job may have stored the ruling, and with it a new version.
    let ruled = job.checkpoint().await.approved;
    let mut draft = draft_lookup::at_version(job, ruled.as_ref().unwrap_or(shown)).await?;
    let guard = LeakGuard::load(&job.bot.core).await?;
    let viewer = job.viewer();
    let held_or_shown = async |draft: &Draft| match hold::held(&viewer, &guard, draft) {
        Some(held) => held,
        None => draft_view::shown(job, draft).await,
    };
    if ruled.is_none() {
        if !hold::apply_ruling(&guard, &mut draft, ruling) {
            return Ok(held_or_shown(&draft).await);
        }
        job.approve(&draft, vec![draft.write(job.records)]).await?;
    }
    if let Ruling::KeepOne(..) = ruling {
        return Ok(hold::message(&viewer, &guard, &draft));
    }
    if draft.scheduled_after(job.now()).is_some() {
        return Ok(held_or_shown(&draft).await);
    }
    accept(job, draft).await
}

/// Translate afresh, and Leave.
pub async fn choose(
    job: &RunningJob<'_>,
    shown: &DraftAtVersion,
    language: &Language,
    handling: Handling,
) -> Result<Outcome, Stop> {
    let mut draft = draft_lookup::at_version(job, shown).await?;
    let Purpose::RevisesPost(revision) = &mut draft.purpose else {
        return Ok(Outcome::say(job.locale.stale_button()));
    };
    revision.handlings.insert(language.clone(), handling);
    post_revision::present(job, draft, None).await
}

pub async fn discard(job: &RunningJob<'_>, shown: &DraftAtVersion) -> Result<Outcome, Stop> {
    let draft = draft_lookup::at_version(job, shown).await?;
    let mut message = Outgoing::new(job.locale.discarded(&draft.article.title));
    let mut writes = vec![Draft::delete(job.records, &draft.id)];
    if draft.is_new_post() {
        let mut publication = Publication::load(job.records, &draft.id).await?;
        publication.turns.clone_from(&draft.turns);
        writes.extend(removed_posts::withdraw(job, publication, &mut message).await?);
        writes.extend(timers::unschedule_draft(job, &draft));
    }
    let leftovers = SavedTranslations::load(job.records, draft.id.as_str())
        .await?
        .keys;
    Ok(Outcome {
        leftovers,
        ..Outcome::reply(message).writing(writes)
    })
}

async fn accept(job: &RunningJob<'_>, draft: Draft) -> Result<Outcome, Stop> {
    match &draft.purpose {
        Purpose::NewPost => publishing::publish_draft(job, draft, Prefetched::default()).await,
        Purpose::RevisesPost(_) => post_revision::apply(job, draft).await,
        Purpose::RevisesDraft(revision) => apply_to_draft(job, &draft, revision).await,
    }
}

async fn apply_to_draft(
    job: &RunningJob<'_>,
    proposal: &Draft,
    revision: &DraftRevision,
) -> Result<Outcome, Stop> {
    let records = job.records;
    let not_applied = |answer: Outcome| {
        answer
            .led_by(job.locale.change_not_applied())
            .in_a_new_message()
    };
    let original = draft_lookup::at_version(job, &revision.original())
        .await
        .map_err(|stop| stop.map_answer(not_applied))?;
    let had_photos = original.photos_shown();
    let mut revised = original.reworded(proposal.article.clone(), job.now());
    revised.corrections.clone_from(&proposal.corrections);
    revised.refile(revision.refiled.clone());
    // A proposal in format 1 has no photos of its own.
    if !proposal.photos.is_empty() {
        revised.photos.clone_from(&proposal.photos);
    }
    let mut conversation = Conversation::load(records).await?;
    for (position, weight) in &proposal.turns {
        if conversation.open.remove(position).is_some() {
            revised.turns.insert(position.clone(), *weight);
        }
    }
    conversation.follow(&revised);
    let has_new_photos = !revised.photos_shown().is_subset(&had_photos);
    let mut outcome =
        draft_view::shown_and_translated(job, revised.clone(), None, has_new_photos).await;
    // Nobody will be there to ask when its time comes.
    if revised.scheduled.is_some() {
        let guard = LeakGuard::load(&job.bot.core).await?;
        if let Some(held) = hold::held(&job.viewer(), &guard, &revised) {
            outcome.reply.extend(held.reply);
        }
    }
    Ok(outcome.writing([
        Draft::delete(records, &proposal.id),
        conversation.write(records),
    ]))
}
