//! `/new`, and bringing back the notes that it or a removal has set aside.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::conversation::Conversation;
use crate::bot::records::set_aside::{SET_ASIDE_DAYS, SetAside};
use crate::bot::records::turn::Turn;
use crate::bot::records::{publication, task, turn_set};
use crate::bot::request::action::Action;
use crate::bot::request::ids::DraftId;
use crate::chat::Outgoing;
use crate::failure::Failure;
use crate::store::Key;
use jiff::Timestamp;

pub async fn start(job: &RunningJob<'_>) -> Result<Outcome, Stop> {
    let RunningJob {
        records, locale, ..
    } = *job;
    let mut conversation = Conversation::load(records).await?;
    let leftovers = expired(records, &conversation, job.received).await?;
    let open = std::mem::take(&mut conversation.open);
    let turns = publication::unclaimed(records, open, job.received)
        .await?
        .turns;
    conversation.last_post = None;
    conversation.removed = None;
    let mut message = Outgoing::new(locale.started_afresh());
    if let Some(id) = turn_set::draft_id(&turns) {
        message.text = message
            .text
            .line(locale.notes_set_aside(turns.len(), SET_ASIDE_DAYS));
        message = message.row([Action::BringBackNotes(id).button(&locale.bring_back())]);
    }
    let outcome = Outcome::reply(message)
        .writing(SetAside::write(records, &turns, job.now()))
        .writing([conversation.write(records)]);
    Ok(Outcome {
        leftovers,
        ..outcome
    })
}

pub async fn bring_back(job: &RunningJob<'_>, id: &DraftId) -> Result<Outcome, Stop> {
    let RunningJob {
        records, locale, ..
    } = *job;
    let Some(aside) = SetAside::load(records, id).await? else {
        return Ok(Outcome::say(locale.notes_are_not_aside()));
    };
    let turns = publication::unclaimed(records, aside.turns, job.received)
        .await?
        .turns;
    if turns.is_empty() {
        return Ok(Outcome::say(locale.notes_are_used()).writing([SetAside::delete(records, id)]));
    }
    let mut conversation = Conversation::load(records).await?;
    conversation.open.extend(turns.clone());
    conversation.removed = None;
    if !turn_set::are_within_limits(conversation.open.values()) {
        return Ok(Outcome::say(locale.notes_do_not_fit()));
    }
    // A post is known by its first turn. Under another first turn, the same notes could be published twice.
    for requested in task::requested_turns(records).await? {
        let overlaps = requested
            .keys()
            .any(|position| conversation.open.contains_key(position));
        if overlaps && turn_set::draft_id(&requested) != turn_set::draft_id(&conversation.open) {
            return Ok(Outcome::say(locale.finish_the_post_first()));
        }
    }
    let said = locale.notes_are_back(turns.len(), conversation.open.len());
    Ok(Outcome::say(said).writing([conversation.write(records), SetAside::delete(records, id)]))
}

/// The records of notes that have been aside for too long, and that nothing else needs.
async fn expired(
    records: ChatRecords<'_>,
    conversation: &Conversation,
    now: Timestamp,
) -> Result<Vec<Key>, Failure> {
    let all = SetAside::load_all(records).await?;
    let (old, recent): (Vec<_>, Vec<_>) = all
        .into_iter()
        .partition(|aside| aside.value.has_expired(now));
    if old.is_empty() {
        return Ok(Vec::new());
    }
    let mut needed = conversation.open.clone();
    needed.extend(task::requested_turns(records).await?.into_iter().flatten());
    needed.extend(recent.into_iter().flat_map(|aside| aside.value.turns));
    let mut keys = Vec::new();
    for aside in old {
        let turns = publication::unclaimed(records, aside.value.turns, now)
            .await?
            .turns;
        let unneeded = turns
            .keys()
            .filter(|position| !needed.contains_key(*position));
        keys.extend(unneeded.map(|position| Turn::key(records, position)));
        // Notes that `/new` sets aside just now can have the same id, and their record must stay.
        let id = turn_set::draft_id(&turns);
        if id.is_none() || id != turn_set::draft_id(&conversation.open) {
            keys.push(aside.key);
        }
    }
    Ok(keys)
}
