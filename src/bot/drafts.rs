//! `/drafts`, and a draft's buttons.

use super::action::Verb;
use super::conversation::Conversation;
use super::draft::{Draft, DraftRevision, Purpose};
use super::draft_view::shown;
use super::leak_guard::LeakGuard;
use super::outcome::{Outcome, Stop};
use super::paging::paged;
use super::publication::Publication;
use super::publishing::{self, Ahead};
use super::translation::Memo;
use super::work::Work;
use super::{hold, landed_posts, post_revision, set_aside, timers};
use crate::chat::Outgoing;
use crate::site::language::Language;
use crate::site::revise::Handling;
use std::ops::ControlFlow::{self, Break, Continue};

/// The owner's answer to the leak guard.
#[derive(Clone, Copy, PartialEq)]
pub enum Ruling {
    /// Every finding that is not kept.
    Mask,
    /// Every finding that was shown.
    KeepAll,
    /// One finding, or no longer that one.
    KeepOne,
}

pub async fn list(work: &Work<'_>, page: usize) -> Result<Outcome, Stop> {
    let drafts = Draft::all(work).await?;
    if drafts.is_empty() {
        return Ok(Outcome::say(work.locale.no_drafts()));
    }
    let entry = |draft: &Draft| {
        let mark = match draft.scheduled {
            Some(at) if at > work.bot.core.clock.now() => format!("⏰ {} ", work.short_time(at)),
            _ if draft.is_new_post() => String::new(),
            _ => "✏️ ".into(),
        };
        Verb::Preview.button(&format!("{mark}{}", draft.article.title), &draft.id)
    };
    let turn = |label: &str, page: usize| Verb::DraftsPage.button(label, &page.to_string());
    Ok(Outcome::reply(paged(
        work.locale.drafts_heading(drafts.len()),
        &drafts,
        page,
        entry,
        turn,
    )))
}

pub async fn preview(work: &Work<'_>, id: &str) -> Result<Outcome, Stop> {
    Ok(match Draft::load(work, id).await? {
        Some(draft) => shown(work, &draft),
        None => Outcome::say(work.locale.draft_gone()),
    })
}

/// Publish, and Apply.
pub async fn publish(work: &Work<'_>, id: &str, version: &str) -> Result<Outcome, Stop> {
    let draft = match at_version(work, id, version).await? {
        Continue(draft) => draft,
        Break(outcome) => return Ok(outcome),
    };
    work.save_checkpoint(|checkpoint| checkpoint.approved = Some(draft.approval()))
        .await?;
    accept(work, draft).await
}

/// `detail` is the version, what stands for the findings that were shown, and for one finding its position.
pub async fn rule(
    work: &Work<'_>,
    id: &str,
    detail: &str,
    ruling: Ruling,
) -> Result<Outcome, Stop> {
    let (version, about) = detail.split_once('.').unwrap_or((detail, ""));
    // An earlier attempt of this job has stored the ruling, and with it a new version.
    let ruled_version = work
        .checkpoint()
        .await
        .approved
        .map(|approval| approval.version);
    let mut draft = match at_version(work, id, ruled_version.as_deref().unwrap_or(version)).await? {
        Continue(draft) => draft,
        Break(outcome) => return Ok(outcome),
    };
    let guard = LeakGuard::load(work).await?;
    if ruled_version.is_none() {
        if !hold::apply_ruling(&guard, &mut draft, ruling, about) {
            return Ok(hold::held(work, &guard, &draft).unwrap_or_else(|| shown(work, &draft)));
        }
        let approval = draft.approval();
        work.update(vec![draft.write(work)], |job| {
            job.checkpoint(|checkpoint| checkpoint.approved = Some(approval))
        })
        .await?;
    }
    if ruling == Ruling::KeepOne {
        return Ok(hold::message(work, &guard, &draft));
    }
    if draft
        .scheduled
        .is_some_and(|at| at > work.bot.core.clock.now())
    {
        return Ok(hold::held(work, &guard, &draft).unwrap_or_else(|| shown(work, &draft)));
    }
    accept(work, draft).await
}

/// Translate afresh, and Leave. `detail` is the version and the language.
pub async fn choose(
    work: &Work<'_>,
    id: &str,
    detail: &str,
    handling: Handling,
) -> Result<Outcome, Stop> {
    let (version, tag) = detail.split_once('.').unwrap_or((detail, ""));
    let mut draft = match at_version(work, id, version).await? {
        Continue(draft) => draft,
        Break(outcome) => return Ok(outcome),
    };
    let (Purpose::RevisesPost(revision), Some(language)) =
        (&mut draft.purpose, Language::parse(tag))
    else {
        return Ok(Outcome::say(work.locale.stale_button()));
    };
    revision.handlings.insert(language, handling);
    post_revision::present(work, draft, None).await
}

pub async fn discard(work: &Work<'_>, id: &str, version: &str) -> Result<Outcome, Stop> {
    let draft = match at_version(work, id, version).await? {
        Continue(draft) => draft,
        Break(outcome) => return Ok(outcome),
    };
    let mut message = Outgoing::new(work.locale.discarded(&draft.article.title));
    let mut writes = vec![Draft::delete(work, id)];
    if draft.is_new_post() {
        let mut publication = Publication::load(work, id).await?;
        publication.withdraw(work.received);
        publication.covers.clone_from(&draft.covers);
        let mut conversation = Conversation::load(work).await?;
        writes.extend(
            set_aside::after_removal(work, &mut conversation, &publication, &mut message).await?,
        );
        writes.extend([publication.write(work), conversation.write(work)]);
        writes.extend(timers::cancel(work, &draft));
    }
    Ok(Outcome {
        leftovers: Memo::load(work, id).await?.into_records(),
        ..Outcome::reply(message).writing(writes)
    })
}

/// The draft if it is still that version, or else what to say instead.
pub async fn at_version(
    work: &Work<'_>,
    id: &str,
    version: &str,
) -> Result<ControlFlow<Outcome, Draft>, Stop> {
    Ok(match waiting(work, id).await? {
        Continue(draft) if draft.version() != version => {
            Break(shown(work, &draft).after(work.locale.draft_has_changed()))
        }
        found => found,
    })
}

/// The draft if it is still one, or else what has become of it.
pub async fn waiting(work: &Work<'_>, id: &str) -> Result<ControlFlow<Outcome, Draft>, Stop> {
    if let Some(outcome) = landed_posts::already_published(work, id).await? {
        return Ok(Break(outcome));
    }
    Ok(match Draft::load(work, id).await? {
        Some(draft) => Continue(draft),
        None => Break(Outcome::say(work.locale.draft_gone()).afresh()),
    })
}

async fn accept(work: &Work<'_>, draft: Draft) -> Result<Outcome, Stop> {
    match &draft.purpose {
        Purpose::NewPost => publishing::publish(work, draft, Ahead::default()).await,
        Purpose::RevisesPost(_) => post_revision::apply(work, draft).await,
        Purpose::RevisesDraft(revision) => apply_to_draft(work, &draft, revision).await,
    }
}

async fn apply_to_draft(
    work: &Work<'_>,
    proposal: &Draft,
    revision: &DraftRevision,
) -> Result<Outcome, Stop> {
    let original = match at_version(work, &revision.id, &revision.based_on).await? {
        Continue(original) => original,
        Break(outcome) => return Ok(outcome.after(work.locale.change_not_applied()).afresh()),
    };
    let mut revised = original.reworded(proposal.article.clone(), work.bot.core.clock.now());
    // A proposal in format 1 has no photos of its own.
    if !proposal.photos.is_empty() {
        revised.photos.clone_from(&proposal.photos);
    }
    let mut conversation = Conversation::load(work).await?;
    for (order, weight) in &proposal.covers {
        if conversation.open.remove(order).is_some() {
            revised.covers.insert(order.clone(), *weight);
        }
    }
    conversation.follow(&revised);
    let mut outcome = shown(work, &revised);
    // Nobody will be there to ask when its time comes.
    if revised.scheduled.is_some() {
        let held = hold::held(work, &LeakGuard::load(work).await?, &revised);
        outcome
            .reply
            .extend(held.into_iter().flat_map(|held| held.reply));
    }
    Ok(outcome.writing([
        revised.write(work),
        Draft::delete(work, &proposal.id),
        conversation.write(work),
    ]))
}
