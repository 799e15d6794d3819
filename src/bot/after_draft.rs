//! `/post` when a draft is waiting: it publishes the draft as it stands, or asks what is meant.

use super::action::Verb;
use super::conversation::Covers;
use super::draft::{Draft, Purpose};
use super::draft_view::{button, shown};
use super::landed_posts;
use super::order::Order;
use super::outcome::{Outcome, Stop};
use super::publishing::{self, Ahead};
use super::task::Task;
use super::work::Work;
use crate::chat::{Outgoing, Styled};
use crate::jobs;
use crate::site::config::Section;
use crate::store::Scope;
use serde::de::IgnoredAny;

/// With messages since the draft. `None` where they can only be meant as something new.
pub async fn question(
    work: &Work<'_>,
    id: &str,
    order: &Order,
    new_turns: &Covers,
) -> Result<Option<Outcome>, Stop> {
    if order.as_draft || order.answers.is_some() {
        return Ok(None);
    }
    let Some(draft) = Draft::load(work, id).await? else {
        return Ok(None);
    };
    if draft.scheduled.is_some() || is_being_published(work, &draft).await? {
        return Ok(None);
    }
    let locale = work.locale;
    if let Some(mut found) = landed_posts::already_published(work, id).await? {
        found
            .reply
            .push(Outgoing::new(locale.later_messages_are_open()));
        return Ok(Some(found));
    }
    let mut text = Styled::from(locale.draft_or_new_post(&draft.article.title, new_turns.len()));
    if has_open_proposal(&Draft::all(work).await?, &draft) {
        text = text.paragraph(locale.has_open_proposal());
    }
    let message = Outgoing::new(text)
        .row([button(&draft, Verb::Publish, &locale.publish_the_draft())])
        .row([Verb::AddNotes.button_with(&locale.add_to_the_draft(), &draft.id, &work.order)])
        .row([Verb::NewPost.button(&locale.new_post(), &work.order)]);
    Ok(Some(
        Outcome::reply(message).writing([order.write_for_answer(work)]),
    ))
}

/// With no message since the draft. A title or a section in the command is all that changes.
pub async fn take_as_it_stands(
    work: &Work<'_>,
    mut draft: Draft,
    order: &Order,
    section: &Section,
) -> Result<Outcome, Stop> {
    let locale = work.locale;
    // A command that was sent before this version existed cannot have approved it.
    if draft.saved > work.received || order.answers.is_some() || draft.scheduled.is_some() {
        return Ok(shown(work, &draft).after(locale.messages_are_in_this_draft()));
    }
    let all = Draft::all(work).await?;
    if has_open_proposal(&all, &draft) {
        return Ok(shown(work, &draft).after(locale.has_open_proposal()));
    }
    if let Some(title) = order
        .title
        .clone()
        .filter(|title| *title != draft.article.title)
    {
        let mut article = draft.article.clone();
        article.title = title;
        draft = draft.reworded(article, work.received);
    }
    if order.names_a_section() && section.name != draft.section {
        draft.section.clone_from(&section.name);
        draft.heading = None;
        draft.has_text_only_version = false;
    }
    if order.as_draft {
        return Ok(shown(work, &draft).writing([draft.write(work)]));
    }
    let approval = draft.approval();
    work.update(vec![draft.write(work)], |job| {
        job.checkpoint(|checkpoint| checkpoint.approved = Some(approval))
    })
    .await?;
    publishing::publish(work, draft, Ahead::default()).await
}

/// Whether the owner has opened a draft from the list since this one was shown, and so may mean that one.
pub async fn may_mean_another(work: &Work<'_>, draft: &Draft) -> Result<bool, Stop> {
    if !Draft::is_any_waiting_besides(work, &draft.id).await? {
        return Ok(false);
    }
    let jobs = work
        .store()
        .load_all::<jobs::Job<IgnoredAny>>(work.chat, jobs::JOB_PREFIX, Scope::All)
        .await?;
    let label = Verb::Preview.to_string();
    Ok(jobs
        .iter()
        .any(|job| job.value.label == label && job.value.received > draft.saved))
}

/// A correction that was asked for and not yet applied may be just what the owner thinks they are publishing.
fn has_open_proposal(all: &[Draft], draft: &Draft) -> bool {
    all.iter().any(|other| match &other.purpose {
        Purpose::RevisesDraft(revision) => revision.id == draft.id && other.saved >= draft.saved,
        Purpose::NewPost | Purpose::RevisesPost(_) => false,
    })
}

/// Then the owner has already said what is to become of it.
async fn is_being_published(work: &Work<'_>, draft: &Draft) -> Result<bool, Stop> {
    let approval = Some(draft.approval());
    let jobs = jobs::open_jobs::<Task>(work.store(), work.chat).await?;
    Ok(jobs.iter().map(|job| &job.value).any(|job| {
        job.state.is_pending()
            && job
                .task
                .as_ref()
                .is_some_and(|task| task.checkpoint.approved == approval)
    }))
}
