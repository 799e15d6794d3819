//! Edited messages. An edit never runs a command, and one that can have no effect is answered.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::pipeline::proposal::Proposal;
use crate::bot::pipeline::{attachments, draft_lookup, offer};
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::conversation::Conversation;
use crate::bot::records::sent_markdown::SentMarkdown;
use crate::bot::records::turn::Turn;
use crate::bot::request::command::Command;
use crate::bot::request::message_part::MessagePart;
use crate::bot::request::phrases::Locale;
use crate::chat::AttachmentKind;
use crate::jobs::Position;
use crate::site::content::article::Article;
use crate::site::text::merge;

pub async fn correct(job: &RunningJob<'_>, edit: &MessagePart) -> Result<Outcome, Stop> {
    if let Some((position, turn)) = Turn::holding(job.records, edit).await? {
        return correct_turn(job.records, job.locale, &position, turn, edit).await;
    }
    if let Some((position, sent)) = SentMarkdown::holding(job.records, edit).await? {
        return correct_markdown(job, &position, sent, edit).await;
    }
    if let Some(invocation) = &edit.invocation
        && !job.bot.is_meant_by(invocation).await?
    {
        return Ok(Outcome::default());
    }
    Ok(Outcome::say(job.locale.edit_changes_nothing()))
}

async fn correct_turn(
    records: ChatRecords<'_>,
    locale: Locale,
    position: &Position,
    mut turn: Turn,
    edit: &MessagePart,
) -> Result<Outcome, Stop> {
    let before = turn.clone();
    let is_a_note = edit.command() == Some(&Command::Notes);
    for (id, text) in &mut turn.parts {
        if *id == edit.id {
            *text = if is_a_note {
                edit.text().to_owned()
            } else {
                edit.message.text.clone()
            };
        }
    }
    let is_one_photo = turn.parts.len() == 1 && turn.photos.len() == 1;
    if is_one_photo
        && edit.message.attached(AttachmentKind::Photo).count() == 1
        && turn.photos != edit.message.attachments
    {
        turn.photos.clear();
        turn.unread.clone_from(&edit.message.attachments);
    }
    // Telegram also reports changes that the bot cannot see.
    if turn == before {
        return Ok(Outcome::default());
    }
    let mut conversation = Conversation::load(records).await?;
    if conversation.open.contains_key(position) {
        return Ok(Outcome::default().writing(conversation.keep(records, position, &turn)));
    }
    // It is stored all the same, since its notes may be brought back.
    Ok(Outcome::say(locale.edit_comes_too_late()).writing([turn.write(records, position)]))
}

/// Proposes the edit's own change, so that revisions and masks since then are not undone.
async fn correct_markdown(
    job: &RunningJob<'_>,
    position: &Position,
    mut sent: SentMarkdown,
    edit: &MessagePart,
) -> Result<Outcome, Stop> {
    let locale = job.locale;
    offer::stop_if_made(job).await?;
    let file = edit.message.attached(AttachmentKind::Text).next();
    let edited = sent.edited(edit, attachments::read_text_file(job, file).await?);
    let after = edited.article()?;
    if sent.last_edit.is_none() && sent.article()? == after {
        return Ok(Outcome::default());
    }
    let Some(subject) = draft_lookup::draft_or_post(job.records, &sent.draft).await? else {
        return Ok(Outcome::say(locale.edited_post_is_gone()));
    };
    let proposal = Proposal::start(job, &subject, None).await?;
    let current = &proposal.draft.article;
    if let Some(last_edit) = sent.last_edit.take() {
        let is_applied =
            with_change(current, &sent.article()?, &last_edit.article()?).as_ref() == Some(current);
        if is_applied {
            sent = *last_edit;
        }
    }
    let before = sent.article()?;
    sent.last_edit = Some(Box::new(edited));
    job.save(vec![sent.write(job.records, position, job.now())])
        .await?;
    let Some(article) = with_change(current, &before, &after) else {
        return Ok(Outcome::say(locale.edit_clashes()));
    };
    let outcome = offer::text(job, proposal, article).await?;
    if before.date != after.date || before.extra != after.extra {
        return Ok(outcome.led_by(locale.only_words_are_revised()));
    }
    Ok(outcome)
}

/// `None` if `current` has since changed the same words.
fn with_change(current: &Article, before: &Article, after: &Article) -> Option<Article> {
    let mut article = current.clone();
    article.title = merge::carry_over(&before.title, &after.title, &current.title)?;
    article.body = merge::carry_over(&before.body, &after.body, &current.body)?;
    if before.description != after.description {
        article.description.clone_from(&after.description);
    }
    article
        .tags
        .retain(|tag| after.tags.contains(tag) || !before.tags.contains(tag));
    for tag in &after.tags {
        if !before.tags.contains(tag) && !article.tags.contains(tag) {
            article.tags.push(tag.clone());
        }
    }
    Some(article)
}
