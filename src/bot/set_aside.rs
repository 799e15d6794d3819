//! Notes that have left the conversation without becoming a post, and bringing them back.

use super::action::Verb;
use super::conversation::{self, Conversation, Covers, Removed, post_id};
use super::draft::Draft;
use super::outcome::{Outcome, Stop};
use super::publication::{self, Publication};
use super::task::{ROUTINE_LABELS, SCHEDULED_LABEL};
use super::work::Work;
use crate::chat::{Button, Outgoing};
use crate::failure::Failure;
use crate::jobs::{JOB_PREFIX, Job, RETENTION};
use crate::store::{Expect, Key, Scope, Write};
use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const PREFIX: &str = "aside#";
const KEPT_DAYS: u64 = 30;
const KEPT: Duration = Duration::from_secs(KEPT_DAYS * 24 * 3600);

/// Stored under the id that a post from these turns would have.
#[derive(Serialize, Deserialize)]
struct SetAside {
    covers: Covers,
    at: Timestamp,
}

/// `/new`.
pub async fn start_afresh(work: &Work<'_>) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let mut conversation = Conversation::load(work).await?;
    let leftovers = expired(work, &conversation).await?;
    let (covers, _) = publication::unclaimed(work, std::mem::take(&mut conversation.open)).await?;
    conversation.last_post = None;
    conversation.removed = None;
    let mut message = Outgoing::new(locale.started_afresh());
    if let Some(id) = post_id(&covers) {
        message.text = message
            .text
            .line(locale.notes_set_aside(covers.len(), KEPT_DAYS));
        message = message.row([offer(work, &id)]);
    }
    let outcome = Outcome::reply(message)
        .writing(put(work, &covers))
        .writing([conversation.write(work)]);
    Ok(Outcome {
        leftovers,
        ..outcome
    })
}

/// The button's job.
pub async fn bring_back(work: &Work<'_>, id: &str) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let Some(aside) = load(work, id).await? else {
        return Ok(Outcome::say(locale.notes_are_not_aside()));
    };
    let (covers, _) = publication::unclaimed(work, aside.covers).await?;
    if covers.is_empty() {
        return Ok(Outcome::say(locale.notes_are_used()).writing([forget(work, id)]));
    }
    let mut conversation = Conversation::load(work).await?;
    conversation.open.extend(covers.clone());
    conversation.removed = None;
    if !conversation.is_within_limits() {
        return Ok(Outcome::say(locale.notes_do_not_fit()));
    }
    // A post is known by its first turn. Under another first turn, the same notes could be published twice.
    for requested in conversation::requested(work).await? {
        let overlaps = requested
            .keys()
            .any(|order| conversation.open.contains_key(order));
        if overlaps && post_id(&requested) != post_id(&conversation.open) {
            return Ok(Outcome::say(locale.finish_the_post_first()));
        }
    }
    let said = locale.notes_are_back(covers.len(), conversation.open.len());
    Ok(Outcome::say(said).writing([conversation.write(work), forget(work, id)]))
}

/// Sets aside the notes of a post that has just been deleted or discarded, and adds that to `message`.
pub async fn after_removal(
    work: &Work<'_>,
    conversation: &mut Conversation,
    publication: &Publication,
    message: &mut Outgoing,
) -> Result<Option<Write>, Failure> {
    conversation.close(&publication.covers);
    conversation
        .last_post
        .take_if(|last| *last == publication.id);
    let Some(id) = post_id(&publication.covers) else {
        return Ok(None);
    };
    let note = if conversation.open.is_empty()
        && !Draft::is_any_waiting_besides(work, &publication.id).await?
    {
        work.locale.post_writes_it_again()
    } else {
        work.locale
            .notes_set_aside(publication.covers.len(), KEPT_DAYS)
    };
    message.text = std::mem::take(&mut message.text).paragraph(note);
    message.buttons.push(vec![offer(work, &id)]);
    conversation.removed = Some(Removed {
        id,
        at: work.received,
        by: work.label.clone(),
    });
    Ok(put(work, &publication.covers))
}

/// Reopens the notes of the post that was just removed, if this request is the very next thing that the owner did.
pub async fn reopen_if_next(work: &Work<'_>, conversation: &mut Conversation) -> Result<(), Stop> {
    let Some(removed) = conversation.removed.clone() else {
        return Ok(());
    };
    if !conversation.open.is_empty() || !is_next_after(work, &removed).await? {
        return Ok(());
    }
    if Draft::is_any_waiting_besides(work, &removed.id).await? {
        return Ok(());
    }
    let Some(aside) = load(work, &removed.id).await? else {
        return Ok(());
    };
    conversation.open = aside.covers;
    conversation.removed = None;
    work.save(vec![conversation.write(work), forget(work, &removed.id)])
        .await
}

/// The button for these notes, if they are still set aside.
pub async fn offer_if_kept(work: &Work<'_>, id: &str) -> Result<Option<Button>, Stop> {
    Ok(load(work, id).await?.map(|_| offer(work, id)))
}

/// `None` if there are no notes.
pub fn put(work: &Work, covers: &Covers) -> Option<Write> {
    let aside = SetAside {
        covers: covers.clone(),
        at: work.bot.core.clock.now(),
    };
    Some(work.put(format!("{PREFIX}{}", post_id(covers)?), &aside))
}

pub fn forget(work: &Work, id: &str) -> Write {
    Write::Delete(work.key(format!("{PREFIX}{id}")), Expect::Anything)
}

fn offer(work: &Work, id: &str) -> Button {
    Verb::BringBack.button(&work.locale.bring_back(), id)
}

async fn load(work: &Work<'_>, id: &str) -> Result<Option<SetAside>, Stop> {
    Ok(work.read(format!("{PREFIX}{id}")).await?)
}

/// Every request leaves a job behind for some days, in whichever lane it ran.
async fn is_next_after(work: &Work<'_>, removed: &Removed) -> Result<bool, Stop> {
    if work.received < removed.at || removed.at + RETENTION < work.received {
        return Ok(false);
    }
    let jobs = work
        .store()
        .load_all::<Job<IgnoredAny>>(work.chat, JOB_PREFIX, Scope::All)
        .await?;
    let came_between = |job: &Job<IgnoredAny>| {
        let is_the_bots_own =
            ROUTINE_LABELS.contains(&job.label.as_str()) || job.label == SCHEDULED_LABEL;
        let is_a_second_tap = job.label == removed.by;
        removed.at < job.received
            && job.received < work.received
            && !is_the_bots_own
            && !is_a_second_tap
    };
    Ok(!jobs.iter().any(|job| came_between(&job.value)))
}

/// The records of notes that have been aside for too long, and that nothing else needs.
async fn expired(work: &Work<'_>, conversation: &Conversation) -> Result<Vec<Key>, Stop> {
    let now = work.bot.core.clock.now();
    let all = work
        .store()
        .load_all::<SetAside>(work.chat, PREFIX, Scope::All)
        .await?;
    let (old, recent): (Vec<_>, Vec<_>) = all
        .into_iter()
        .partition(|aside| aside.value.at + KEPT < now);
    if old.is_empty() {
        return Ok(Vec::new());
    }
    let mut needed = conversation.open.clone();
    needed.extend(conversation::requested(work).await?.into_iter().flatten());
    needed.extend(recent.into_iter().flat_map(|aside| aside.value.covers));
    let mut keys = Vec::new();
    for aside in old {
        let (covers, _) = publication::unclaimed(work, aside.value.covers).await?;
        let unneeded = covers.keys().filter(|order| !needed.contains_key(*order));
        keys.extend(unneeded.map(|order| conversation::turn_key(work, order)));
        // Notes that `/new` sets aside just now can have the same id, and their record must stay.
        if post_id(&covers).is_none() || post_id(&covers) != post_id(&conversation.open) {
            keys.push(aside.key);
        }
    }
    Ok(keys)
}
