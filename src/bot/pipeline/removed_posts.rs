//! What becomes of a post's notes when it is deleted or discarded, and when it returns.

use crate::bot::context::outcome::Stop;
use crate::bot::context::running_job::RunningJob;
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::conversation::{Conversation, Removed};
use crate::bot::records::draft::Draft;
use crate::bot::records::publication::Publication;
use crate::bot::records::set_aside::{SET_ASIDE_DAYS, SetAside};
use crate::bot::records::{task, turn_set};
use crate::bot::request::action::Action;
use crate::bot::request::kinds;
use crate::chat::Outgoing;
use crate::failure::Failure;
use crate::jobs::RETENTION;
use crate::site::ids::PostToken;
use crate::store::Write;
use jiff::Timestamp;

/// What follows when a post leaves the repository. `message` gains what becomes of its notes.
pub async fn follow_removal(
    job: &RunningJob<'_>,
    token: &PostToken,
    message: &mut Outgoing,
) -> Result<Vec<Write>, Failure> {
    match Publication::of_post(job.records, token).await? {
        Some(publication) if !publication.is_withdrawn => withdraw(job, publication, message).await,
        _ => Ok(Vec::new()),
    }
}

/// Sets the post's notes aside, and adds that to `message`.
pub async fn withdraw(
    job: &RunningJob<'_>,
    mut publication: Publication,
    message: &mut Outgoing,
) -> Result<Vec<Write>, Failure> {
    let records = job.records;
    publication.withdraw(job.received);
    let mut conversation = Conversation::load(records).await?;
    conversation.close(&publication.turns);
    conversation
        .last_post
        .take_if(|last| *last == publication.id);
    if let Some(id) = turn_set::draft_id(&publication.turns) {
        let is_unambiguous = conversation.open.is_empty()
            && !Draft::is_another_waiting(records, &publication.id).await?;
        let note = if is_unambiguous {
            job.locale.post_writes_it_again()
        } else {
            job.locale
                .notes_set_aside(publication.turns.len(), SET_ASIDE_DAYS)
        };
        message.text = std::mem::take(&mut message.text).paragraph(note);
        message.buttons.push(vec![
            Action::BringBackNotes(id.clone()).button(&job.locale.bring_back()),
        ]);
        conversation.removed = Some(Removed {
            id,
            at: job.received,
            by: job.label.clone(),
        });
    }
    let mut writes = vec![publication.write(records), conversation.write(records)];
    writes.extend(SetAside::write(records, &publication.turns, job.now()));
    Ok(writes)
}

/// What follows when a deleted post returns.
pub async fn follow_return(
    records: ChatRecords<'_>,
    token: &PostToken,
) -> Result<Vec<Write>, Failure> {
    let Some(mut publication) = Publication::of_post(records, token).await? else {
        return Ok(Vec::new());
    };
    // Where its notes have been written up again, that draft is a post of its own.
    if !publication.is_withdrawn || Draft::load(records, &publication.id).await?.is_some() {
        return Ok(Vec::new());
    }
    publication.is_withdrawn = false;
    let mut conversation = Conversation::load(records).await?;
    conversation.close(&publication.turns);
    conversation.removed = None;
    Ok(vec![
        publication.write(records),
        conversation.write(records),
        SetAside::delete(records, &publication.id),
    ])
}

/// Reopens the notes of the post that was just removed, if this request is the very next thing that the owner did.
pub async fn reopen_if_next(
    job: &RunningJob<'_>,
    conversation: &mut Conversation,
) -> Result<(), Stop> {
    let records = job.records;
    let Some(removed) = conversation.removed.clone() else {
        return Ok(());
    };
    if !conversation.open.is_empty()
        || !is_next_after(records, &removed, job.received).await?
        || Draft::is_another_waiting(records, &removed.id).await?
    {
        return Ok(());
    }
    let Some(aside) = SetAside::load(records, &removed.id).await? else {
        return Ok(());
    };
    conversation.open = aside.turns;
    conversation.removed = None;
    job.save(vec![
        conversation.write(records),
        SetAside::delete(records, &removed.id),
    ])
    .await
}

async fn is_next_after(
    records: ChatRecords<'_>,
    removed: &Removed,
    asked_at: Timestamp,
) -> Result<bool, Failure> {
    // Past that, the jobs in between would have expired.
    if asked_at < removed.at || removed.at + RETENTION < asked_at {
        return Ok(false);
    }
    for job in task::recent_jobs(records).await? {
        let came_between = removed.at < job.received && job.received < asked_at;
        let is_a_second_tap = job.label == removed.by;
        if came_between && kinds::is_from_the_owner(&job.label) && !is_a_second_tap {
            return Ok(false);
        }
    }
    Ok(true)
}
