//! `/schedule`: publishing a draft at a set time. The timer is a job that waits.

use super::action::Verb;
use super::conversation::Conversation;
use super::draft::{Draft, Purpose};
use super::leak_guard;
use super::outcome::{Outcome, Stop};
use super::publishing::{self, Ahead};
use super::revision::Subject;
use super::task::{Request, Task};
use super::work::Work;
use crate::chat::{Message, Outgoing};
use crate::jobs::job_key;
use crate::site::{Problem, dates};
use crate::store::{Expect, Write};
use jiff::Timestamp;

/// The draft that the message replies to, or else the newest.
pub async fn schedule(work: &Work<'_>, message: &Message) -> Result<Outcome, Stop> {
    let (locale, now) = (work.locale, work.now());
    let cancels = message.text.trim() == "cancel";
    let is_candidate =
        |draft: &Draft| matches!(draft.purpose, Purpose::NewPost) && (!cancels || draft.scheduled.is_some());
    let draft = match Subject::replied_to(message) {
        Some(Subject::Draft(id)) => Draft::load(work, &id).await?,
        Some(Subject::Post(_)) => None,
        None => Draft::all(work).await?.into_iter().find(is_candidate),
    };
    let Some(mut draft) = draft.filter(is_candidate) else {
        return Ok(Outcome::say(locale.no_such_draft()));
    };
    let at = match dates::parse_upcoming(message.text.trim(), &now) {
        _ if cancels => return unschedule(work, &draft.id).await,
        Ok(at) if at > now => at.timestamp(),
        Ok(at) => return Ok(Outcome::say(locale.time_has_passed(moment(work, at.timestamp())))),
        Err(problem @ Problem::AmbiguousDate(_)) => return Err(problem.into()),
        Err(_) => return Ok(Outcome::say(locale.schedule_usage(work.bot.blog.zone.iana_name().unwrap_or("UTC")))),
    };
    let mut writes = Vec::from_iter(cancel_timer(work, &draft).filter(|_| draft.scheduled != Some(at)));
    (draft.scheduled, draft.article.date) = (Some(at), None);
    let timer = Task::new(work.place, locale, Request::Scheduled { draft: draft.id.clone(), at })
        .into_job(timer_id(&draft.id, at), at);
    // The owner has finished with this conversation, and the next post must not take the draft's place.
    let mut conversation = Conversation::load(work).await?;
    conversation.close(&draft.covers);
    writes.extend([
        timer.starting_at(at).record(work.chat, now.timestamp(), work.bot.gate.lease).put(),
        draft.write(work),
        conversation.write(work),
    ]);
    let confirmation = Outgoing::new(locale.scheduled_for(&draft.article.title, moment(work, at)));
    let mut outcome =
        Outcome::reply(confirmation.row([Verb::Unschedule.button(&locale.unschedule(), &draft.id)])).writing(writes);
    let findings = leak_guard::findings(&leak_guard::scanner(work).await?, &draft);
    if !findings.is_empty() {
        outcome.reply.extend(leak_guard::hold(work, &draft, &findings).reply);
    }
    Ok(outcome)
}

pub async fn unschedule(work: &Work<'_>, id: &str) -> Result<Outcome, Stop> {
    let Some(mut draft) = Draft::load(work, id).await? else { return Ok(Outcome::say(work.locale.draft_gone())) };
    let timer = cancel_timer(work, &draft);
    draft.scheduled = None;
    let message = Outgoing::new(work.locale.unscheduled(&draft.article.title))
        .row([Verb::Preview.button(&work.locale.show_draft(), id)]);
    Ok(Outcome::reply(message).writing(timer.into_iter().chain([draft.write(work)])))
}

/// What is left to store when the timer's own job is cancelled.
pub async fn forget(work: &Work<'_>, id: &str, at: Timestamp) -> Result<Option<Write>, Stop> {
    Ok(still_due(work, id, at).await?.map(|draft| Draft { scheduled: None, ..draft }.write(work)))
}

pub async fn publish_on_time(work: &Work<'_>, id: &str, at: Timestamp) -> Result<Outcome, Stop> {
    let Some(draft) = still_due(work, id, at).await? else {
        return Ok(Outcome::default());
    };
    match publishing::already_published(work, id).await? {
        Some(outcome) => Ok(outcome),
        None => publishing::publish(work, draft, Ahead::default()).await,
    }
}

pub fn cancel_timer(work: &Work, draft: &Draft) -> Option<Write> {
    draft.scheduled.map(|at| Write::Delete(job_key(work.chat, &timer_id(&draft.id, at)), Expect::Anything))
}

/// `None` if the draft has since been published, discarded or given another time.
async fn still_due(work: &Work<'_>, id: &str, at: Timestamp) -> Result<Option<Draft>, Stop> {
    Ok(Draft::load(work, id).await?.filter(|draft| draft.scheduled == Some(at)))
}

fn timer_id(draft: &str, at: Timestamp) -> String {
    format!("at-{}-{}", at.as_second(), &draft[..8])
}

pub fn moment(work: &Work, at: Timestamp) -> String {
    work.local(at).strftime("%Y-%m-%d %H:%M (%Q, UTC%:z)").to_string()
}
