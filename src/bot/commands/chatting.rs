//! Plain messages, and `/notes`.

use super::read;
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::status::PARTIAL_BYTES;
use crate::bot::context::timing::timed;
use crate::bot::pipeline::offer;
use crate::bot::pipeline::{archive, attachments, timers};
use crate::bot::records::conversation::Conversation;
use crate::bot::records::turn::{self, Turn};
use crate::bot::request::action::Action;
use crate::bot::request::menu;
use crate::bot::request::message_part::MessagePart;
use crate::bot::request::phrases::Locale;
use crate::bot::request::subject::FileLabel;
use crate::chat::{Outgoing, Style, Styled};
use crate::failure::Cause;
use crate::limits;
use crate::model::Model;
use crate::site::config::Config;
use crate::site::content::photos::Image;
use crate::writing::{self, ChatBrief, RelatedPost};
use parking_lot::Mutex;
use std::time::Duration;
use tokio::time::Instant;

/// Several times what a chat model takes to its first word.
const STALL: Duration = Duration::from_secs(6);
const STALL_POLL: Duration = Duration::from_secs(1);

pub async fn converse(job: &RunningJob<'_>, parts: &[MessagePart]) -> Result<Outcome, Stop> {
    let RunningJob {
        records,
        position,
        locale,
        ..
    } = job;
    let mut conversation = Conversation::load(*records).await?;
    let model = if conversation.takes_notes {
        None
    } else {
        job.budget.metered_model().await?
    };
    let mut said = Styled::default();
    let skipped = MessagePart::merge(parts).skipped;
    if !skipped.is_empty() {
        said = locale.unsupported(skipped.join(", ")).into();
    }
    let mut turn = this_turn(job, &mut conversation, parts, model.is_some()).await?;
    if turn.is_empty() {
        return Ok(Outcome::say(said));
    }

    let has_attachments = !turn.unread.is_empty();
    let reading = attachments::read(job, &mut turn).await?;
    for (_, text) in &turn.files {
        // A fetched post that comes back is a revision, and no part of the conversation.
        if let Some(label) = FileLabel::of(text) {
            job.save(conversation.keep(*records, position, &Turn::default()))
                .await?;
            return offer::file(job, label, text).await;
        }
    }
    if has_attachments {
        job.save(conversation.keep(*records, position, &turn))
            .await?;
    }
    said = said.line(reading.complaints);
    for transcript in &turn.transcripts {
        said = said.paragraph(Styled::new(format!("🎙 {transcript}"), Style::Quote));
    }

    // Notes make no call of their own, so the blog is learnt beside the first.
    let mut needs_study = model.is_none() && conversation.open.len() <= 1;
    if let Some(model) = model
        && !turn.is_empty()
    {
        job.status.partial("…");
        let known = archive::for_chat(job, &turn.words()).await;
        needs_study = known.needs_study;
        let answered = answer(
            job,
            model,
            &conversation,
            &mut turn,
            reading.images,
            &known.related,
        );
        said = said.paragraph(answered.await?);
    }
    let writes = conversation.keep(*records, position, &turn);
    if model.is_none() && !turn.is_empty() {
        said = said.paragraph(locale.noted(conversation.open.len()));
    }
    let mut message = Outgoing::new(said);
    if job.bot.model.is_some()
        && read::first_link(&turn.words()).is_some_and(|link| job.bot.web.may_be_public(&link))
    {
        message =
            message.row([Action::ReadLink(position.clone()).button(&locale.draft_from_link())]);
    }
    let outcome = Outcome::reply(message).writing(writes);
    if needs_study {
        return Ok(timers::start_study(job, outcome).await?);
    }
    Ok(outcome)
}

/// For a message whose answer is cancelled, which may be before its turn was stored.
pub async fn keep_unanswered(job: &RunningJob<'_>, parts: &[MessagePart]) -> Result<(), Stop> {
    let mut conversation = Conversation::load(job.records).await?;
    match this_turn(job, &mut conversation, parts, true).await {
        Ok(_) | Err(Stop::Answered(_)) => Ok(()),
        Err(stop) => Err(stop),
    }
}

/// Text after the command is the first note.
pub async fn switch_notes(
    job: &RunningJob<'_>,
    argument: &str,
    parts: &[MessagePart],
) -> Result<Outcome, Stop> {
    let mut conversation = Conversation::load(job.records).await?;
    let has_attachments = parts
        .iter()
        .any(|part| !part.message.attachments.is_empty());
    conversation.takes_notes = match argument {
        "" if !has_attachments => !conversation.takes_notes,
        "on" if !has_attachments => true,
        "off" if !has_attachments => false,
        _ => {
            conversation.takes_notes = true;
            job.save(vec![conversation.write(job.records)]).await?;
            return converse(job, parts).await;
        }
    };
    let said = if conversation.takes_notes {
        job.locale.notes_on()
    } else {
        job.locale.notes_off()
    };
    Ok(Outcome::say(said).writing([conversation.write(job.records)]))
}

/// As an earlier attempt stored it, or else new. A turn with slow work ahead is stored first, so that a later command sees it.
async fn this_turn(
    job: &RunningJob<'_>,
    conversation: &mut Conversation,
    parts: &[MessagePart],
    will_be_answered: bool,
) -> Result<Turn, Stop> {
    if let Some(stored) = Turn::load(job.records, &job.position).await?
        && !stored.is_empty()
    {
        // A retry that comes after the turn was published or cleared must not bring it back.
        if !conversation.open.contains_key(&job.position) {
            return Err(Stop::saying(job.locale.moved_on()));
        }
        return Ok(stored);
    }
    let turn = Turn::new(parts);
    if turn.is_empty() {
        return Ok(turn);
    }
    if !conversation.has_room_for(&turn) {
        let megabytes = limits::CONVERSATION_BYTES / limits::MB;
        return Err(Stop::saying(job.locale.conversation_full(
            limits::CONVERSATION_MESSAGES,
            megabytes,
            limits::CONVERSATION_PHOTOS,
        )));
    }
    if will_be_answered || !turn.unread.is_empty() {
        job.save(conversation.keep(job.records, &job.position, &turn))
            .await?;
    }
    Ok(turn)
}

async fn answer(
    job: &RunningJob<'_>,
    model: &Model,
    conversation: &Conversation,
    turn: &mut Turn,
    images: Vec<Image>,
    related: &[RelatedPost],
) -> Result<Styled, Stop> {
    let mut earlier = conversation.open_until(&job.position);
    earlier.remove(&job.position);
    let earlier = Turn::load_set(job.records, &earlier).await?;
    turn.answer = None;
    let mut dialogue = turn::dialogue(earlier.iter().map(|(_, turn)| turn).chain([&*turn]));
    if let Some(last) = dialogue.last_mut() {
        last.images = images;
    }
    let last_heard = Mutex::new(Instant::now());
    let mut show = |so_far: &str| {
        *last_heard.lock() = Instant::now();
        let start = &so_far[..so_far.floor_char_boundary(PARTIAL_BYTES)];
        job.status
            .partial(&job.bot.core.secrets.redact(&format!("{start} …")));
    };
    let mut brief = ChatBrief {
        commands: &menu::menu(Locale::English, &Config::default()),
        related,
        today: job.local_now().date(),
    };
    let meter = &job.budget.meter;
    let asking = async {
        let prompt = writing::chat_prompt(&brief, dialogue.clone());
        match timed("chat", model.complete(&prompt, meter, &mut show)).await {
            Err(failure) if failure.cause == Cause::TooLarge && !related.is_empty() => {
                brief.related = &[];
                let prompt = writing::chat_prompt(&brief, dialogue);
                model.complete(&prompt, meter, &mut show).await
            }
            reply => reply,
        }
    };
    let reply = tokio::select! {
        reply = asking => reply?,
        () = stall_in_the_way(job, &last_heard) => return Ok(job.locale.answer_abandoned().into()),
    };
    let was_cut_off = reply.ending == crate::model::Ending::CutOff && !reply.text.trim().is_empty();
    let mut text = if was_cut_off {
        reply.text
    } else {
        reply.whole()?
    };
    let is_incomplete = was_cut_off || text.len() > limits::MESSAGE_BYTES;
    text.truncate(text.floor_char_boundary(limits::MESSAGE_BYTES));
    let mut shown = Styled::from_markdown(&text);
    if shown.text.trim().is_empty() {
        shown = text.as_str().into();
    }
    if is_incomplete {
        shown = shown.paragraph(job.locale.answer_cut_off());
    }
    turn.answer = Some(text);
    Ok(shown)
}

/// Returns once the model has gone silent and another request is waiting for it.
async fn stall_in_the_way(job: &RunningJob<'_>, last_heard: &Mutex<Instant>) {
    loop {
        tokio::time::sleep(STALL_POLL).await;
        let is_stalled = last_heard.lock().elapsed() >= STALL;
        if is_stalled
            && job
                .waiting_requests()
                .await
                .is_ok_and(|waiting| !waiting.is_empty())
        {
            return;
        }
    }
}
