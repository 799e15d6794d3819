//! Plain messages, and `/notes`.

use super::action::Verb;
use super::attachments::Reading;
use super::conversation::{self, Conversation};
use super::outcome::{Outcome, Stop};
use super::status::PASSING_BYTES;
use super::task::Part;
use super::turn::{self, Turn};
use super::work::{Work, timed};
use super::{link_post, revision, usage};
use crate::chat::{Outgoing, Style, Styled};
use crate::model::{Ending, Model};
use crate::{limits, writing};

pub async fn converse(work: &Work<'_>, parts: &[Part]) -> Result<Outcome, Stop> {
    let mut conversation = Conversation::load(work).await?;
    let model = usage::model(work)
        .await?
        .filter(|_| !conversation.takes_notes);
    let skipped = Part::merge(parts).skipped;
    let mut said = if skipped.is_empty() {
        Styled::default()
    } else {
        work.locale.unsupported(skipped.join(", ")).into()
    };
    let stored = stored_turn(work, &work.order)
        .await?
        .filter(|turn| !turn.is_empty());
    // A retry that comes after the turn was published or cleared must not bring it back.
    if stored.is_some() && !conversation.open.contains_key(&work.order) {
        return Ok(Outcome::say(work.locale.moved_on()));
    }
    let mut turn = stored.clone().unwrap_or_else(|| Turn::new(parts));
    if turn.is_empty() {
        return Ok(Outcome::say(said));
    }
    if stored.is_none() && !conversation.has_room_for(&turn) {
        return Ok(Outcome::say(full(work)));
    }
    if stored.is_none() && (model.is_some() || !turn.unread.is_empty()) {
        work.save(conversation.keep(work, &work.order, &turn))
            .await?;
    }
    let has_attachments = !turn.unread.is_empty();
    let reading = turn.read_attachments(work).await?;
    if let Some((subject, text)) = turn
        .files
        .iter()
        .find_map(|(_, text)| Some((revision::Subject::named_in(text)?, text)))
    {
        work.save(conversation.keep(work, &work.order, &Turn::default()))
            .await?;
        return revision::replace(work, subject, text).await;
    }
    if has_attachments {
        work.save(conversation.keep(work, &work.order, &turn))
            .await?;
    }
    said = reading.complaints.iter().fold(said, Styled::line);
    said = turn.transcripts.iter().fold(said, |said, text| {
        said.paragraph(Styled::new(format!("🎙 {text}"), Style::Quote))
    });
    said = said.paragraph(match model {
        _ if turn.is_empty() => Styled::default(),
        Some(model) => answer(work, model, &conversation, &mut turn, reading).await?,
        None => work
            .locale
            .noted(
                conversation.open.len() + usize::from(!conversation.open.contains_key(&work.order)),
            )
            .into(),
    });
    let has_link = work.bot.model.is_some() && link_post::first_link(&turn.words()).is_some();
    let read_link =
        has_link.then(|| Verb::Read.button(&work.locale.draft_from_link(), &work.order));
    Ok(
        Outcome::reply(Outgoing::new(said).row(read_link)).writing(conversation.keep(
            work,
            &work.order,
            &turn,
        )),
    )
}

async fn answer(
    work: &Work<'_>,
    model: &Model,
    conversation: &Conversation,
    turn: &mut Turn,
    reading: Reading,
) -> Result<Styled, Stop> {
    work.status.passing("…");
    let earlier = conversation
        .open
        .range(..work.order.clone())
        .map(|(order, weight)| (order.clone(), *weight))
        .collect();
    let earlier = conversation::turns(work, &earlier).await?;
    turn.answer = None;
    let mut dialogue = turn::dialogue(earlier.iter().map(|(_, turn)| turn).chain([&*turn]));
    if let Some(last) = dialogue.last_mut() {
        last.images.clone_from(&reading.images);
    }
    let mut show = |text: &str| {
        work.status.passing(&work.bot.core.secrets.redact(&format!(
            "{} …",
            &text[..text.floor_char_boundary(PASSING_BYTES)]
        )));
    };
    let reply = timed(
        "chat",
        model.complete(&writing::chat_prompt(dialogue), &work.meter, &mut show),
    )
    .await?;
    let is_cut = reply.ending == Ending::CutOff && !reply.text.trim().is_empty();
    let mut text = if is_cut { reply.text } else { reply.whole()? };
    let is_cut = is_cut || text.len() > limits::MESSAGE_BYTES;
    text.truncate(text.floor_char_boundary(limits::MESSAGE_BYTES));
    let shown = Some(Styled::from_markdown(&text))
        .filter(|shown| !shown.text.trim().is_empty())
        .unwrap_or_else(|| text.as_str().into());
    turn.answer = Some(text);
    Ok(if is_cut {
        shown.paragraph(work.locale.answer_cut_off())
    } else {
        shown
    })
}

/// Adds the photos, files and speech that came with a command, so that it covers them too.
pub async fn keep_attachments(
    work: &Work<'_>,
    conversation: &mut Conversation,
    parts: &[Part],
) -> Result<(), Stop> {
    let turn = Turn {
        parts: Vec::new(),
        replying_to: None,
        ..Turn::new(parts)
    };
    if turn.is_empty() || conversation.open.contains_key(&work.order) {
        return Ok(());
    }
    work.save(conversation.keep(work, &work.order, &turn)).await
}

/// Text after the command is the first note.
pub async fn switch_notes(
    work: &Work<'_>,
    argument: &str,
    parts: &[Part],
) -> Result<Outcome, Stop> {
    let mut conversation = Conversation::load(work).await?;
    let is_a_note = !matches!(argument, "" | "on" | "off")
        || parts
            .iter()
            .any(|part| !part.message.attachments.is_empty());
    conversation.takes_notes =
        is_a_note || argument == "on" || argument.is_empty() && !conversation.takes_notes;
    if is_a_note {
        work.save(vec![conversation.write(work)]).await?;
        return converse(work, parts).await;
    }
    let said = if conversation.takes_notes {
        work.locale.notes_on()
    } else {
        work.locale.notes_off()
    };
    Ok(Outcome::say(said).writing([conversation.write(work)]))
}

pub async fn stored_turn(work: &Work<'_>, order: &str) -> Result<Option<Turn>, Stop> {
    Ok(work
        .store()
        .value(&conversation::turn_key(work, order))
        .await?)
}

fn full(work: &Work) -> String {
    work.locale.conversation_full(
        limits::CONVERSATION_MESSAGES,
        limits::CONVERSATION_BYTES >> 20,
        limits::CONVERSATION_PHOTOS,
    )
}
