//! `/schedule`: publishing a draft at a set time.

use super::action::Verb;
use super::conversation::Conversation;
use super::draft::{Approval, Draft};
use super::draft_view::moment;
use super::leak_guard::LeakGuard;
use super::outcome::{Outcome, Stop};
use super::publishing::{self, Ahead};
use super::revision::Subject;
use super::work::Work;
use super::{drafts, hold, landed_posts, timers};
use crate::chat::{Message, Outgoing};
use crate::site::{Problem, dates};
use crate::store::Write;
use jiff::Timestamp;
use std::ops::ControlFlow::{Break, Continue};

/// The draft that the message replies to, or else the newest.
pub async fn schedule(work: &Work<'_>, message: &Message) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let argument = message.text.trim();
    let cancels = argument == "cancel";
    let is_candidate =
        |draft: &Draft| draft.is_new_post() && (!cancels || draft.scheduled.is_some());
    let named = match Subject::replied_to(message) {
        Some(Subject::Draft(id)) => Draft::load(work, &id).await?,
        Some(Subject::Post(_)) => None,
        None => Draft::all(work).await?.into_iter().find(is_candidate),
    };
    let Some(named) = named.filter(is_candidate) else {
        return Ok(Outcome::say(locale.no_such_draft()));
    };
    if cancels {
        return unschedule(work, &named.id).await;
    }
    let now = work.now();
    let at = match dates::parse_upcoming(argument, &now) {
        Ok(at) if at > now => at.timestamp(),
        Ok(at) => {
            return Ok(Outcome::say(
                locale.time_has_passed(moment(work, at.timestamp())),
            ));
        }
        Err(problem @ Problem::AmbiguousDate(_)) => return Err(problem.into()),
        Err(_) => {
            return Ok(Outcome::say(
                locale.schedule_usage(work.bot.blog.zone.iana_name().unwrap_or("UTC")),
            ));
        }
    };
    // An old preview must not schedule text that it does not show.
    let version = Approval::replied_to(message)
        .unwrap_or_else(|| named.approval())
        .version;
    match drafts::at_version(work, &named.id, &version).await? {
        Continue(draft) => set(work, draft, at).await,
        Break(outcome) => Ok(outcome.after(locale.not_scheduled())),
    }
}

pub async fn unschedule(work: &Work<'_>, id: &str) -> Result<Outcome, Stop> {
    let mut draft = match drafts::waiting(work, id).await? {
        Continue(draft) => draft,
        Break(outcome) => return Ok(outcome),
    };
    let timer = timers::cancel(work, &draft);
    draft.scheduled = None;
    let message = Outgoing::new(work.locale.unscheduled(&draft.article.title))
        .row([Verb::Preview.button(&work.locale.show_draft(), id)]);
    Ok(Outcome::reply(message)
        .writing(timer)
        .writing([draft.write(work)]))
}

/// What is left to store when the timer's own job is cancelled.
pub async fn forget(work: &Work<'_>, id: &str, at: Timestamp) -> Result<Option<Write>, Stop> {
    Ok(still_due(work, id, at).await?.map(|draft| {
        Draft {
            scheduled: None,
            ..draft
        }
        .write(work)
    }))
}

pub async fn publish_on_time(work: &Work<'_>, id: &str, at: Timestamp) -> Result<Outcome, Stop> {
    let Some(draft) = still_due(work, id, at).await? else {
        return Ok(Outcome::default());
    };
    match landed_posts::already_published(work, id).await? {
        Some(outcome) => Ok(outcome),
        None => publishing::publish(work, draft, Ahead::default()).await,
    }
}

async fn set(work: &Work<'_>, mut draft: Draft, at: Timestamp) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let mut writes = vec![timers::set(work, &draft, at)];
    if draft
        .scheduled
        .is_some_and(|earlier| earlier.as_second() != at.as_second())
    {
        writes.extend(timers::cancel(work, &draft));
    }
    draft.scheduled = Some(at);
    draft.article.date = None;
    // A draft in format 1 left its conversation open.
    let mut conversation = Conversation::load(work).await?;
    conversation.close(&draft.covers);
    writes.extend([draft.write(work), conversation.write(work)]);
    if let Some(held) = hold::held(work, &LeakGuard::load(work).await?, &draft) {
        return Ok(held.writing(writes));
    }
    let confirmation = Outgoing::new(locale.scheduled_for(&draft.article.title, moment(work, at)))
        .row([Verb::Unschedule.button(&locale.unschedule(), &draft.id)]);
    Ok(Outcome::reply(confirmation).writing(writes))
}

/// `None` if the draft has since been published, discarded or given another time.
async fn still_due(work: &Work<'_>, id: &str, at: Timestamp) -> Result<Option<Draft>, Stop> {
    Ok(Draft::load(work, id)
        .await?
        .filter(|draft| draft.scheduled == Some(at)))
}
