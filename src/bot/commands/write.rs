//! `/write`: publishing the owner's own Markdown, without rewriting it.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::HeadAndConfig;
use crate::bot::pipeline::offer;
use crate::bot::pipeline::{archive, attachments, draft_view, published, publishing};
use crate::bot::records::draft::Draft;
use crate::bot::records::sent_markdown::SentMarkdown;
use crate::bot::request::ids::DraftId;
use crate::bot::request::message_part::MessagePart;
use crate::bot::request::subject::FileLabel;
use crate::chat::{AttachmentKind, Message};
use crate::digest::digest;
use crate::site::config::{Config, Section};
use crate::site::content::article::Article;
use crate::site::content::photos;
use crate::site::text::language::Language;
use crate::site::text::{dates, obsidian};
use jiff::Timestamp;

/// The text comes from the message or from a file that it carries or replies to.
pub async fn publish_as_written(
    job: &RunningJob<'_>,
    parts: &[MessagePart],
    message: &Message,
) -> Result<Outcome, Stop> {
    let locale = job.locale;
    if let Some(outcome) = publishing::resume(job).await? {
        return Ok(outcome);
    }
    if !message.skipped.is_empty() {
        let left_out = locale.unsupported(message.skipped.join(", "));
        return Ok(Outcome::say(format!(
            "{left_out} {}",
            locale.nothing_changed()
        )));
    }
    let is_bare = message.text.trim().is_empty();
    let replied = if is_bare {
        message.reply.as_ref()
    } else {
        None
    };
    let attached = message
        .attachments
        .iter()
        .chain(replied.iter().flat_map(|reply| &reply.attachments));
    let files: Vec<_> = attached
        .filter(|file| file.kind == AttachmentKind::Text)
        .collect();
    if files.len() > 1 || files.is_empty() && is_bare {
        return Ok(Outcome::say(locale.write_usage()));
    }
    let (file, head) = tokio::join!(
        attachments::read_text_file(job, files.first().copied()),
        job.bot.sites().head_before_translating()
    );
    let mut sent = SentMarkdown::new(parts, file?);
    let head = head?;
    if let Some(label) = FileLabel::of(&sent.text()) {
        return offer::file(job, label, &sent.text()).await;
    }

    let mut article = sent.article()?;
    if let Some(date) = &article.date {
        dates::parse(date, &job.bot.blog.zone)?;
    }
    let is_marked_as_draft = article.take_draft_flag();
    let Some(section) = take_section(&mut article, &head.config) else {
        let names: Vec<_> = head
            .config
            .sections()
            .into_iter()
            .map(|section| section.name)
            .collect();
        return Ok(Outcome::say(locale.unknown_section(names.join(", "))));
    };
    let languages = archive::languages(job.bot.sites(), &head).await?;
    let draft = draft_of(article, &section, message, &languages, job.now());
    sent.draft.clone_from(&draft.id);
    job.save(vec![sent.write(job.records, &job.position, job.now())])
        .await?;

    let may_be_cut_off =
        sent.file.is_none() && parts.last().is_some_and(|last| last.message.is_full());
    let is_second_hand = replied.is_some_and(|reply| reply.is_second_hand);
    let waits = is_marked_as_draft || head.config.review || is_second_hand || may_be_cut_off;
    let mut outcome = keep_or_publish(job, draft, waits, head).await?;
    let comments = obsidian::without_comments(&sent.text()).removed;
    if comments > 0 {
        outcome = outcome.led_by(locale.comments_left_out(comments));
    }
    Ok(if may_be_cut_off {
        outcome.led_by(locale.may_be_cut_off())
    } else {
        outcome
    })
}

/// `None` if the front matter names a section that the blog does not have.
fn take_section(article: &mut Article, config: &Config) -> Option<Section> {
    let mut sections = config.sections().into_iter();
    let Some(named) = article.take_extra("section") else {
        return sections.next();
    };
    let name = named
        .as_str()
        .map_or_else(|| named.to_string(), str::to_lowercase);
    sections.find(|section| name == section.name.to_lowercase() || name == section.command)
}

/// Known by its content, so that sending it again is the same post.
fn draft_of(
    mut article: Article,
    section: &Section,
    message: &Message,
    languages: &[Language],
    now: Timestamp,
) -> Draft {
    let attached: Vec<_> = message.attached(AttachmentKind::Photo).cloned().collect();
    // Text that places none of the photos sent with it is meant to have them all.
    if photos::shown(&article.body).is_empty() {
        for position in 0..attached.len() {
            photos::append(&mut article, position);
        }
    }
    photos::describe(&mut article);
    let mut content = vec![article.to_markdown(), section.name.clone()];
    content.extend(attached.iter().map(|photo| photo.size.to_string()));
    let language = article.language(languages).clone();
    Draft {
        photos: attached,
        ..Draft::new(
            DraftId::new(digest(content)),
            &section.name,
            language,
            article,
            now,
        )
    }
}

async fn keep_or_publish(
    job: &RunningJob<'_>,
    draft: Draft,
    waits: bool,
    head: HeadAndConfig,
) -> Result<Outcome, Stop> {
    published::stop_if_done(job, &draft.id).await?;
    published::stop_if_withdrawn(job, &draft.id).await?;
    // The same text may have been sent before, and its draft corrected or scheduled since.
    if let Some(earlier) = Draft::load(job.records, &draft.id).await?
        && (earlier.scheduled.is_some() || earlier.article != draft.article)
    {
        return Ok(draft_view::shown(job, &earlier)
            .await
            .led_by(job.locale.is_a_draft_already()));
    }
    publishing::store_draft(job, &draft, !waits).await?;
    if waits {
        return Ok(draft_view::shown_and_translated(job, draft, None, true).await);
    }
    publishing::publish_draft(job, draft, head.into()).await
}
