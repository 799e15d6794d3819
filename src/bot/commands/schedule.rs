//! `/schedule`: publishing a draft at a set time.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::viewer::Viewer;
use crate::bot::pipeline::leak_guard::LeakGuard;
use crate::bot::pipeline::publishing::{self, Prefetched};
use crate::bot::pipeline::{draft_lookup, hold, published, timers};
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::conversation::Conversation;
use crate::bot::records::draft::Draft;
use crate::bot::request::action::Action;
use crate::bot::request::ids::DraftId;
use crate::bot::request::subject::{self, Subject};
use crate::chat::{Message, Outgoing};
use crate::failure::Failure;
use crate::site::problem::Problem;
use crate::site::text::{dates, upcoming};
use crate::store::Write;
use jiff::Timestamp;

/// The draft that the message replies to, or else the newest.
pub async fn schedule(job: &RunningJob<'_>, message: &Message) -> Result<Outcome, Stop> {
    let argument = message.text.trim();
    let cancels = ["cancel", "취소", "キャンセル", "取り消し"].contains(&argument);
    let is_candidate =
        |draft: &Draft| draft.is_new_post() && (!cancels || draft.scheduled.is_some());
    let named = match Subject::replied_to(message) {
        Some(Subject::Draft(id)) => Draft::load(job.records, &id).await?.filter(is_candidate),
        Some(Subject::Post(_)) => None,
        None => Draft::load_all(job.records)
            .await?
            .into_iter()
            .find(is_candidate),
    };
    let Some(named) = named else {
        return Ok(Outcome::say(job.locale.no_such_draft()));
    };
    if cancels {
        return unschedule(job, &named.id).await;
    }
    let at = upcoming_time(&job.viewer(), argument)?;
    // An old preview must not schedule text that it does not show.
    let shown = subject::version_replied_to(message).unwrap_or_else(|| named.at_version());
    let not_scheduled = |answer: Outcome| answer.led_by(job.locale.not_scheduled());
    let draft = draft_lookup::at_version(job, &shown)
        .await
        .map_err(|stop| stop.map_answer(not_scheduled))?;
    set(job, draft, at).await
}

pub async fn unschedule(job: &RunningJob<'_>, id: &DraftId) -> Result<Outcome, Stop> {
    let mut draft = draft_lookup::waiting(job, id).await?;
    let timer = timers::unschedule_draft(job, &draft);
    draft.scheduled = None;
    let message = Outgoing::new(job.locale.unscheduled(&draft.article.title))
        .row([Action::Preview(id.clone()).button(&job.locale.show_draft())]);
    Ok(Outcome::reply(message)
        .writing(timer)
        .writing([draft.write(job.records)]))
}

/// What is left to store when the timer's own job is cancelled.
pub async fn forget(
    records: ChatRecords<'_>,
    id: &DraftId,
    at: Timestamp,
) -> Result<Option<Write>, Failure> {
    let Some(mut draft) = still_due(records, id, at).await? else {
        return Ok(None);
    };
    draft.scheduled = None;
    Ok(Some(draft.write(records)))
}

pub async fn publish_on_time(
    job: &RunningJob<'_>,
    id: &DraftId,
    at: Timestamp,
) -> Result<Outcome, Stop> {
    let Some(draft) = still_due(job.records, id, at).await? else {
        return Ok(Outcome::default());
    };
    published::stop_if_done(job, id).await?;
    publishing::publish_draft(job, draft, Prefetched::default()).await
}

fn upcoming_time(viewer: &Viewer, typed: &str) -> Result<Timestamp, Stop> {
    let now = viewer.now.to_zoned_datetime(viewer.zone.clone());
    match upcoming::parse(typed, &now) {
        Ok(at) if at > now => Ok(at.timestamp()),
        Ok(at) => Err(Stop::saying(
            viewer
                .locale
                .time_has_passed(viewer.full_time(at.timestamp())),
        )),
        Err(Problem::UnreadableDate(_)) => Err(Stop::saying(
            viewer
                .locale
                .schedule_usage(viewer.zone.iana_name().unwrap_or("UTC")),
        )),
        Err(problem) => Err(problem.into()),
    }
}

async fn set(job: &RunningJob<'_>, mut draft: Draft, at: Timestamp) -> Result<Outcome, Stop> {
    let viewer = job.viewer();
    let mut writes = vec![timers::schedule_draft(job, &draft, at)];
    if draft
        .scheduled
        .is_some_and(|earlier| earlier.as_second() != at.as_second())
    {
        writes.extend(timers::unschedule_draft(job, &draft));
    }
    // The schedule takes the place of a date that is still to come. An earlier one is the owner's choice.
    let today = job.local_now().date();
    let is_past =
        |date: &str| dates::parse(date, &viewer.zone).is_ok_and(|date| date.date() < today);
    draft.article.date.take_if(|date| !is_past(date));
    publishing::rehearse(job, &draft).await?;
    draft.scheduled = Some(at);
    // A draft in format 1 left its conversation open.
    let mut conversation = Conversation::load(job.records).await?;
    conversation.close(&draft.turns);
    writes.extend([draft.write(job.records), conversation.write(job.records)]);
    let guard = LeakGuard::load(&job.bot.core).await?;
    if let Some(held) = hold::held(&viewer, &guard, &draft) {
        return Ok(held.writing(writes));
    }
    let confirmation = Outgoing::new(
        job.locale
            .scheduled_for(&draft.article.title, viewer.full_time(at)),
    )
    .row([Action::Unschedule(draft.id).button(&job.locale.unschedule())]);
    Ok(Outcome::reply(confirmation).writing(writes))
}

/// `None` if the draft has since been published, discarded or given another time.
async fn still_due(
    records: ChatRecords<'_>,
    id: &DraftId,
    at: Timestamp,
) -> Result<Option<Draft>, Failure> {
    Ok(Draft::load(records, id)
        .await?
        .filter(|draft| draft.scheduled == Some(at)))
}
