//! `/post` when a draft is waiting: it publishes the draft as it stands, or asks what is meant.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::pipeline::publishing::{self, Prefetched};
use crate::bot::pipeline::{draft_view, published};
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::draft::{Draft, Purpose};
use crate::bot::records::post_request::PostRequest;
use crate::bot::records::task;
use crate::bot::records::turn_set::TurnSet;
use crate::bot::request::action::Action;
use crate::bot::request::ids::DraftId;
use crate::chat::{Outgoing, Styled};
use crate::failure::Failure;
use crate::site::config::Section;
use crate::site::content::article::Article;
use crate::store::Saved;

/// With messages since the draft. `None` where they can only be meant as something new.
pub async fn question(
    job: &RunningJob<'_>,
    id: &DraftId,
    request: &PostRequest,
    new_turns: &TurnSet,
) -> Result<Option<Outcome>, Stop> {
    if request.as_draft || request.answers.is_some() {
        return Ok(None);
    }
    let Some(draft) = Draft::load(job.records, id).await? else {
        return Ok(None);
    };
    if draft.scheduled.is_some() || is_being_published(job.records, &draft).await? {
        return Ok(None);
    }
    let locale = job.locale;
    if let Some(mut found) = published::earlier_result(job, id).await? {
        found
            .reply
            .push(Outgoing::new(locale.later_messages_are_open()));
        return Ok(Some(found));
    }
    let mut text = Styled::from(locale.draft_or_new_post(&draft.article.title, new_turns.len()));
    if has_open_proposal(job.records, &draft).await? {
        text = text.paragraph(locale.has_open_proposal());
    }
    let add_notes = Action::AddNotes {
        draft: id.clone(),
        last_turn: job.position.clone(),
    };
    let message = Outgoing::new(text)
        .row([Action::Publish(draft.at_version()).button(&locale.publish_the_draft())])
        .row([add_notes.button(&locale.add_to_the_draft())])
        .row([Action::NewPost(job.position.clone()).button(&locale.new_post())]);
    Ok(Some(Outcome::reply(message).writing([
        request.write_for_answer(job.records, &job.position, job.now()),
    ])))
}

/// With no message since the draft. A title or a section in the command is all that changes.
pub async fn take_as_it_stands(
    job: &RunningJob<'_>,
    mut draft: Draft,
    request: &PostRequest,
    section: &Section,
) -> Result<Outcome, Stop> {
    // A command that was sent before this version existed cannot have approved it.
    if draft.saved > job.received || request.answers.is_some() || draft.scheduled.is_some() {
        return Ok(draft_view::shown(job, &draft)
            .await
            .led_by(job.locale.messages_are_in_this_draft()));
    }
    if has_open_proposal(job.records, &draft).await? {
        return Ok(draft_view::shown(job, &draft)
            .await
            .led_by(job.locale.has_open_proposal()));
    }
    if let Some(title) = &request.title
        && *title != draft.article.title
    {
        let article = Article {
            title: title.clone(),
            ..draft.article.clone()
        };
        draft = draft.reworded(article, job.received);
    }
    if request.names_a_section() && section.name != draft.section {
        draft.section.clone_from(&section.name);
        draft.heading = None;
        draft.has_text_only_version = false;
    }
    if request.as_draft {
        return Ok(draft_view::shown_and_translated(job, draft, None, true).await);
    }
    job.approve(&draft, vec![draft.write(job.records)]).await?;
    publishing::publish_draft(job, draft, Prefetched::default()).await
}

/// Whether the owner has opened a draft from the list since this one was shown, and so may mean that one.
pub async fn may_mean_another(records: ChatRecords<'_>, draft: &Draft) -> Result<bool, Failure> {
    if !Draft::is_another_waiting(records, &draft.id).await? {
        return Ok(false);
    }
    let label = Action::Preview(draft.id.clone()).label();
    let jobs = task::recent_jobs(records).await?;
    Ok(jobs
        .iter()
        .any(|job| job.label == label && job.received > draft.saved))
}

/// A correction that was asked for and not yet applied may be just what the owner thinks they are publishing.
async fn has_open_proposal(records: ChatRecords<'_>, draft: &Draft) -> Result<bool, Failure> {
    for other in Draft::load_all(records).await? {
        if let Purpose::RevisesDraft(revision) = &other.purpose
            && revision.id == draft.id
            && other.saved >= draft.saved
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Then the owner has already said what is to become of it.
async fn is_being_published(records: ChatRecords<'_>, draft: &Draft) -> Result<bool, Failure> {
    let approved = Some(draft.at_version());
    for Saved { value: job, .. } in task::unfinished_jobs(records).await? {
        if job.state.is_pending()
            && job
                .checkpoint()
                .is_some_and(|checkpoint| checkpoint.approved == approved)
        {
            return Ok(true);
        }
    }
    Ok(false)
}
