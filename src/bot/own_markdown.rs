//! `/write`: publishing the owner's own Markdown, without rewriting it.

use super::command::Command;
use super::draft::Draft;
use super::outcome::{Outcome, Stop};
use super::post::Order;
use super::publishing::{self, Ahead};
use super::work::Work;
use super::{attachments, drafts, revision};
use crate::chat::{Attachment, AttachmentKind, Message};
use crate::digest::digest;
use crate::site::article::Article;
use crate::site::language::Language;
use crate::site::{dates, markdown, photos};

/// The text comes from the message or from a file that it carries or replies to.
pub async fn write(work: &Work<'_>, message: &Message) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let replied = message.reply.iter().flat_map(|reply| &reply.attachments).filter(|_| message.text.trim().is_empty());
    let files: Vec<_> =
        message.attachments.iter().chain(replied).filter(|file| file.kind == AttachmentKind::Text).collect();
    if !message.skipped.is_empty() {
        return Ok(Outcome::say(format!(
            "{} {}",
            locale.unsupported(message.skipped.join(", ")),
            locale.nothing_changed()
        )));
    }
    if files.len() > 1 || files.is_empty() && message.text.trim().is_empty() {
        return Ok(Outcome::say(locale.write_usage()));
    }
    let read = async {
        match files.first() {
            Some(file) => attachments::load_text(work, file).await,
            None => Ok(message.text.clone()),
        }
    };
    let (text, glance) = match tokio::join!(read, work.bot.glance(&[])) {
        (Err(failure), _) if attachments::is_hopeless(&failure) => {
            return Ok(Outcome::say(attachments::complaint(work, files[0], &failure)));
        }
        (text, glance) => (text?, glance?),
    };
    if let Some(subject) = revision::Subject::named_in(&text) {
        return revision::replace(work, subject, &text).await;
    }
    let mut article = Article::parse(&text)?;
    if let Some(title) = Order::new(&Command::Write, &message.text).title.filter(|_| !files.is_empty()) {
        article.title = title;
    }
    article.date.iter().try_for_each(|date| dates::parse(date, &work.bot.blog.zone).map(drop))?;
    let waits = article.take_draft_flag() || glance.config.review;
    let sections = glance.config.sections();
    let named =
        article.take_extra("section").map(|name| name.as_str().map_or_else(|| name.to_string(), str::to_lowercase));
    let Some(section) = sections.iter().find(|section| {
        named.as_ref().is_none_or(|name| *name == section.name.to_lowercase() || *name == section.command)
    }) else {
        return Ok(Outcome::say(
            locale.unknown_section(sections.iter().map(|section| section.name.as_str()).collect::<Vec<_>>().join(", ")),
        ));
    };
    let photos: Vec<Attachment> = message.attached(AttachmentKind::Photo).cloned().collect();
    photos::place_all(&mut article, &vec![String::new(); photos.len()]);
    let id = digest(
        [article.to_markdown(), section.name.clone()]
            .into_iter()
            .chain(photos.iter().map(|photo| photo.size.to_string())),
    );
    if let Some(outcome) = publishing::already_published(work, &id).await? {
        return Ok(outcome);
    }
    let language = Language::of(&markdown::prose(&article.body), &work.bot.blog.languages).clone();
    let draft = Draft { photos, ..Draft::new(work, id, &section.name, language, article) };
    work.save(vec![draft.write(work)]).await?;
    if waits { Ok(drafts::shown(work, &draft)) } else { publishing::publish(work, draft, Ahead::from(glance)).await }
}
