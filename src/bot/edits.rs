//! Edited messages. An edit never runs a command, and one that can have no effect is answered.

use super::command::Command;
use super::conversation::{self, Conversation};
use super::outcome::{Outcome, Stop};
use super::own_markdown::{self, SentMarkdown};
use super::proposal::Proposal;
use super::revision::Subject;
use super::task::Part;
use super::turn::Turn;
use super::work::Work;
use crate::chat::AttachmentKind;
use crate::site::article::Article;
use crate::site::merge;
use std::ops::ControlFlow::{Break, Continue};

pub async fn correct(work: &Work<'_>, edit: &Part) -> Result<Outcome, Stop> {
    if let Some((order, turn)) = conversation::turn_with(work, edit).await? {
        return correct_turn(work, &order, turn, edit).await;
    }
    if let Some((order, sent)) = SentMarkdown::holding(work, edit).await? {
        return correct_markdown(work, &order, sent, edit).await;
    }
    if let Some(name) = edit
        .invocation
        .as_ref()
        .and_then(|typed| typed.addressee.as_ref())
        && !name.eq_ignore_ascii_case(&work.bot.chat.username().await?)
    {
        return Ok(Outcome::default());
    }
    Ok(Outcome::say(work.locale.edit_changes_nothing()))
}

async fn correct_turn(
    work: &Work<'_>,
    order: &str,
    mut turn: Turn,
    edit: &Part,
) -> Result<Outcome, Stop> {
    let before = turn.clone();
    let is_a_note = edit
        .invocation
        .as_ref()
        .is_some_and(|typed| typed.command == Command::Notes);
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
    let mut conversation = Conversation::load(work).await?;
    if conversation.open.contains_key(order) {
        return Ok(Outcome::default().writing(conversation.keep(work, order, &turn)));
    }
    // It is stored all the same, since its notes may be brought back.
    Ok(Outcome::say(work.locale.edit_comes_too_late())
        .writing([conversation::write_turn(work, order, &turn)]))
}

/// Proposes the edit's own change, so that revisions and masks since then are not undone.
async fn correct_markdown(
    work: &Work<'_>,
    order: &str,
    mut sent: SentMarkdown,
    edit: &Part,
) -> Result<Outcome, Stop> {
    let locale = work.locale;
    if let Some(outcome) = Proposal::resume(work).await? {
        return Ok(outcome);
    }
    let edited = match own_markdown::edited(work, &sent, edit).await? {
        Continue(edited) => edited,
        Break(outcome) => return Ok(outcome),
    };
    let after = edited.article()?;
    if sent.last_edit.is_none() && sent.article()? == after {
        return Ok(Outcome::default());
    }
    let Some(subject) = Subject::behind(work, &sent.draft).await? else {
        return Ok(Outcome::say(locale.edited_post_is_gone()));
    };
    let proposal = match Proposal::start(work, &subject).await? {
        Continue(proposal) => proposal,
        Break(outcome) => return Ok(outcome),
    };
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
    work.save(vec![sent.write(work, order)]).await?;
    let Some(article) = with_change(current, &before, &after) else {
        return Ok(Outcome::say(locale.edit_clashes()));
    };
    let changes_other_keys = before.date != after.date || before.extra != after.extra;
    let note = if changes_other_keys {
        locale.only_words_are_revised()
    } else {
        String::new()
    };
    Ok(proposal.offer(work, article).await?.after(note))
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
