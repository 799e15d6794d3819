//! `/post` and `/draft`: from a conversation to a draft, and on to its commit.

use super::{after_draft, draft_list};
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::HeadAndConfig;
use crate::bot::pipeline::authoring::{self, Material};
use crate::bot::pipeline::{
    attachments, draft_lookup, draft_view, published, publishing, removed_posts,
};
use crate::bot::records::conversation::Conversation;
use crate::bot::records::draft::Draft;
use crate::bot::records::post_request::PostRequest;
use crate::bot::records::publication::{self, Unclaimed};
use crate::bot::records::set_aside::SetAside;
use crate::bot::records::turn::Turn;
use crate::bot::records::turn_set::{self, TurnSet};
use crate::bot::request::action::Action;
use crate::bot::request::ids::DraftId;
use crate::bot::request::message_part::MessagePart;
use crate::bot::request::subject;
use crate::chat::{Button, Outgoing};
use crate::failure::Failure;
use crate::jobs::Position;
use crate::site::config::Section;

/// A longer one is a message that was typed after the command by mistake.
const TITLE_CHARS: usize = 200;

/// `head` saves a read.
pub async fn from_conversation(
    job: &RunningJob<'_>,
    request: PostRequest,
    parts: &[MessagePart],
    head: Option<HeadAndConfig>,
) -> Result<Outcome, Stop> {
    if let Some(outcome) = publishing::resume(job).await? {
        return Ok(outcome);
    }
    let reading_head = async {
        match head {
            Some(head) => Ok(head),
            None => authoring::read_head(job, request.likely_folder()).await,
        }
    };
    let (head, conversation) = tokio::join!(reading_head, Conversation::load(job.records));
    let mut conversation = conversation?;
    let section_at = |head: &HeadAndConfig| {
        request
            .section(&head.config)
            .ok_or_else(|| Stop::saying(job.locale.unknown_command(&request.command)))
    };
    // The turns are fixed even if the repository is down, but not for a command that is known to be a mistake.
    if let Ok(head) = &head {
        section_at(head)?;
    }
    if request
        .title
        .as_ref()
        .is_some_and(|title| title.chars().count() > TITLE_CHARS)
    {
        return Ok(Outcome::say(job.locale.title_too_long(TITLE_CHARS)));
    }
    let replied = draft_replied_to(job, parts).await?;
    let requested = requested_turns(job, &mut conversation, &request, parts).await?;
    let head = head?;
    let section = section_at(&head)?;

    // Another request can come between two attempts of this one, and make something of the first turns.
    let Unclaimed {
        turns: turn_set,
        claimed_by,
    } = publication::unclaimed(job.records, requested, job.received).await?;
    let previous = replied
        .as_ref()
        .map(|draft| draft.id.clone())
        .or(claimed_by)
        .or(conversation.last_post.clone());
    let Some(id) = turn_set::draft_id(&turn_set) else {
        return match (replied, previous) {
            (Some(draft), _) => {
                after_draft::take_as_it_stands(job, draft, &request, &section).await
            }
            (None, Some(previous)) => with_no_new_turns(job, &previous, &request, &section).await,
            (None, None) => with_nothing_before(job, &conversation).await,
        };
    };
    if let Some(previous) = previous
        && let Some(question) = after_draft::question(job, &previous, &request, &turn_set).await?
    {
        return Ok(question);
    }
    let (turns, complaints) = attachments::read_turns(job, &turn_set).await?;
    let material = Material {
        id,
        turn_set,
        turns,
        credit: None,
    };
    Ok(
        authoring::write_post(job, material, &section, &request, head)
            .await?
            .led_by(complaints),
    )
}

/// The answer to a question that `/post` asked.
pub async fn as_new_post(job: &RunningJob<'_>, question: &Position) -> Result<Outcome, Stop> {
    match PostRequest::load(job.records, question).await? {
        Some(request) => from_conversation(job, request, &[], None).await,
        None => Ok(Outcome::say(job.locale.stale_button())),
    }
}

async fn draft_replied_to(
    job: &RunningJob<'_>,
    parts: &[MessagePart],
) -> Result<Option<Draft>, Stop> {
    let Some(shown) = parts
        .first()
        .and_then(|part| subject::version_replied_to(&part.message))
    else {
        return Ok(None);
    };
    let draft = draft_lookup::at_version(job, &shown).await?;
    if !draft.is_new_post() {
        return Err(draft_view::shown(job, &draft).await.into());
    }
    Ok(Some(draft))
}

/// Fixed at the first attempt, so that nothing said or set aside later changes what was asked for.
async fn requested_turns(
    job: &RunningJob<'_>,
    conversation: &mut Conversation,
    request: &PostRequest,
    parts: &[MessagePart],
) -> Result<TurnSet, Stop> {
    let fixed = job.checkpoint().await.turns;
    if !fixed.is_empty() {
        return Ok(fixed);
    }
    if request.answers.is_none() {
        keep_attachments(job, conversation, parts).await?;
    }
    removed_posts::reopen_if_next(job, conversation).await?;
    let turns = conversation.open_until(request.answers.as_ref().unwrap_or(&job.position));
    if !turns.is_empty() {
        job.save_checkpoint(Vec::new(), |checkpoint| checkpoint.turns.clone_from(&turns))
            .await?;
    }
    Ok(turns)
}

/// Adds the photos, files and speech that came with the command, so that it covers them too.
async fn keep_attachments(
    job: &RunningJob<'_>,
    conversation: &mut Conversation,
    parts: &[MessagePart],
) -> Result<(), Stop> {
    let turn = Turn {
        parts: Vec::new(),
        ..Turn::without_quote(parts)
    };
    if turn.is_empty() || conversation.open.contains_key(&job.position) {
        return Ok(());
    }
    job.save(conversation.keep(job.records, &job.position, &turn))
        .await
}

/// `previous` is the draft or post that the last turns became.
async fn with_no_new_turns(
    job: &RunningJob<'_>,
    previous: &DraftId,
    request: &PostRequest,
    section: &Section,
) -> Result<Outcome, Stop> {
    published::stop_if_done(job, previous).await?;
    if let Some(draft) = Draft::load(job.records, previous).await? {
        if after_draft::may_mean_another(job.records, &draft).await? {
            return which_draft(job).await;
        }
        return after_draft::take_as_it_stands(job, draft, request, section).await;
    }
    published::stop_if_withdrawn(job, previous).await?;
    let offer = offer_of_notes(job, previous).await?;
    Ok(Outcome::reply(
        Outgoing::new(job.locale.last_post_is_gone()).row(offer),
    ))
}

async fn with_nothing_before(
    job: &RunningJob<'_>,
    conversation: &Conversation,
) -> Result<Outcome, Stop> {
    if Draft::load_all(job.records)
        .await?
        .iter()
        .any(Draft::awaits_publishing)
    {
        return which_draft(job).await;
    }
    let mut message = Outgoing::new(job.locale.empty_conversation());
    if let Some(removed) = &conversation.removed {
        message = message.row(offer_of_notes(job, &removed.id).await?);
    }
    Ok(Outcome::reply(message))
}

async fn which_draft(job: &RunningJob<'_>) -> Result<Outcome, Stop> {
    Ok(draft_list::list(job.records, job.viewer(), 0)
        .await?
        .led_by(job.locale.which_draft()))
}

/// `None` unless they are still set aside.
async fn offer_of_notes(job: &RunningJob<'_>, id: &DraftId) -> Result<Option<Button>, Failure> {
    if SetAside::load(job.records, id).await?.is_none() {
        return Ok(None);
    }
    Ok(Some(
        Action::BringBackNotes(id.clone()).button(&job.locale.bring_back()),
    ))
}
