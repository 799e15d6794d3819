//! `/post` and `/draft`: from a conversation to a draft, and on to its commit.

use super::conversation::{self, Conversation, Covers, post_id};
use super::draft::{Approval, Draft};
use super::draft_view::{self, shown};
use super::order::Order;
use super::outcome::{Outcome, Stop};
use super::publication::{self, Publication};
use super::publishing::{self, Ahead};
use super::snapshot::Glance;
use super::task::Part;
use super::turn::Turn;
use super::work::Work;
use super::{after_draft, authoring, chatting, drafts, landed_posts, set_aside};
use crate::chat::Outgoing;
use crate::site::config::Section;
use std::ops::ControlFlow::{Break, Continue};

const TITLE_CHARS: usize = 200;

/// What an article is written from.
pub struct Material {
    pub id: String,
    pub covers: Covers,
    pub turns: Vec<Turn>,
    /// The address and Markdown line of a source that the article must name.
    pub credit: Option<(String, String)>,
}

pub async fn from_conversation(
    work: &Work<'_>,
    order: Order,
    parts: &[Part],
) -> Result<Outcome, Stop> {
    if let Some(outcome) = resume(work).await? {
        return Ok(outcome);
    }
    let (glance, conversation) = tokio::join!(
        authoring::glance(work, order.likely_folder()),
        Conversation::load(work)
    );
    let mut conversation = conversation?;
    let unknown_command = || Ok(Outcome::say(work.locale.unknown_command(&order.command)));
    if glance
        .as_ref()
        .is_ok_and(|glance| order.section(&glance.config).is_none())
    {
        return unknown_command();
    }
    if order
        .title
        .as_ref()
        .is_some_and(|title| title.chars().count() > TITLE_CHARS)
    {
        return Ok(Outcome::say(work.locale.title_too_long(TITLE_CHARS)));
    }
    let mut replied = None;
    if let Some(shown) = parts
        .first()
        .and_then(|part| Approval::replied_to(&part.message))
    {
        match drafts::at_version(work, &shown.draft, &shown.version).await? {
            Continue(draft) if draft.is_new_post() => replied = Some(draft),
            Continue(proposal) => return Ok(draft_view::shown(work, &proposal)),
            Break(outcome) => return Ok(outcome),
        }
    }
    let requested = requested_turns(work, &mut conversation, &order, parts).await?;
    let glance = glance?;
    let Some(section) = order.section(&glance.config) else {
        return unknown_command();
    };

    // Another request can come between two attempts of this one, and make something of the first turns.
    let (covers, claimed_by) = publication::unclaimed(work, requested).await?;
    let previous = replied
        .as_ref()
        .map(|draft| draft.id.clone())
        .or(claimed_by)
        .or(conversation.last_post.clone());
    let Some(id) = post_id(&covers) else {
        if let Some(draft) = replied {
            return after_draft::take_as_it_stands(work, draft, &order, &section).await;
        }
        return with_no_new_turns(work, &conversation, previous, &order, &section).await;
    };
    if let Some(previous) = previous
        && let Some(question) = after_draft::question(work, &previous, &order, &covers).await?
    {
        return Ok(question);
    }
    let (turns, complaints) = conversation::read_turns(work, &covers).await?;
    let outcome = from_turns(
        work,
        Material {
            id,
            covers,
            turns,
            credit: None,
        },
        &section,
        &order,
        glance,
    )
    .await?;
    Ok(outcome.after(complaints))
}

/// The answer to a question that `/post` asked.
pub async fn as_new_post(work: &Work<'_>, question: &str) -> Result<Outcome, Stop> {
    match Order::load(work, question).await? {
        Some(order) => from_conversation(work, order, &[]).await,
        None => Ok(Outcome::say(work.locale.stale_button())),
    }
}

/// Nothing may exist under the material's id yet.
pub async fn from_turns(
    work: &Work<'_>,
    material: Material,
    section: &Section,
    order: &Order,
    glance: Glance,
) -> Result<Outcome, Stop> {
    if material.turns.iter().all(Turn::is_empty) && material.credit.is_none() {
        return Ok(Outcome::say(work.locale.empty_conversation()));
    }
    let waits =
        order.as_draft || glance.config.review || material.turns.iter().any(Turn::is_second_hand);
    let commission = authoring::Commission {
        material,
        section,
        title: order.title.as_deref(),
        publishes: !waits,
    };
    let (draft, ahead) = authoring::write(work, commission, glance).await?;
    if waits {
        Ok(shown(work, &draft))
    } else {
        publishing::publish(work, draft, ahead).await
    }
}

/// Goes on with the version that an earlier attempt of this job wrote or chose, and with no other.
pub async fn resume(work: &Work<'_>) -> Result<Option<Outcome>, Stop> {
    let Some(approval) = work.checkpoint().await.approved else {
        return Ok(None);
    };
    if Publication::load(work, &approval.draft)
        .await?
        .was_withdrawn_after(work.received)
    {
        return Ok(Some(Outcome::say(work.locale.withdrawn_meanwhile())));
    }
    match drafts::at_version(work, &approval.draft, &approval.version).await? {
        Continue(draft) if draft.scheduled.is_some() => Ok(Some(shown(work, &draft))),
        Continue(draft) => publishing::publish(work, draft, Ahead::default())
            .await
            .map(Some),
        Break(outcome) => Ok(Some(outcome)),
    }
}

/// Fixed at the first attempt, so that nothing said or set aside later changes what was asked for.
async fn requested_turns(
    work: &Work<'_>,
    conversation: &mut Conversation,
    order: &Order,
    parts: &[Part],
) -> Result<Covers, Stop> {
    let fixed = work.checkpoint().await.covers;
    if !fixed.is_empty() {
        return Ok(fixed);
    }
    if order.answers.is_none() {
        chatting::keep_attachments(work, conversation, parts).await?;
    }
    set_aside::reopen_if_next(work, conversation).await?;
    let covers = conversation.open_until(order.answers.as_ref().unwrap_or(&work.order));
    if !covers.is_empty() {
        work.save_checkpoint(|checkpoint| checkpoint.covers.clone_from(&covers))
            .await?;
    }
    Ok(covers)
}

/// `previous` is the draft or post that the last turns became.
async fn with_no_new_turns(
    work: &Work<'_>,
    conversation: &Conversation,
    previous: Option<String>,
    order: &Order,
    section: &Section,
) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let Some(id) = previous else {
        if Draft::is_any_waiting_besides(work, "").await? {
            return Ok(drafts::list(work, 0).await?.after(locale.which_draft()));
        }
        let mut offer = None;
        if let Some(removed) = &conversation.removed {
            offer = set_aside::offer_if_kept(work, &removed.id).await?;
        }
        return Ok(Outcome::reply(
            Outgoing::new(locale.empty_conversation()).row(offer),
        ));
    };
    if let Some(outcome) = landed_posts::already_published(work, &id).await? {
        return Ok(outcome);
    }
    if let Some(draft) = Draft::load(work, &id).await? {
        if after_draft::may_mean_another(work, &draft).await? {
            return Ok(drafts::list(work, 0).await?.after(locale.which_draft()));
        }
        return after_draft::take_as_it_stands(work, draft, order, section).await;
    }
    if Publication::load(work, &id)
        .await?
        .was_withdrawn_after(work.received)
    {
        return Ok(Outcome::say(locale.withdrawn_meanwhile()));
    }
    let offer = set_aside::offer_if_kept(work, &id).await?;
    Ok(Outcome::reply(
        Outgoing::new(locale.last_post_is_gone()).row(offer),
    ))
}
