//! `/write`: publishing the owner's own Markdown, without rewriting it.

use super::command::Command;
use super::conversation;
use super::draft::Draft;
use super::draft_view::shown;
use super::order::Order;
use super::outcome::{Outcome, Stop};
use super::publication::Publication;
use super::publishing::{self, Ahead};
use super::snapshot::Glance;
use super::task::{self, Part};
use super::work::Work;
use super::{attachments, landed_posts, post, revision};
use crate::chat::{Attachment, AttachmentKind, Message, paste};
use crate::digest::digest;
use crate::site::article::Article;
use crate::site::config::{Config, Section};
use crate::site::language::Language;
use crate::site::{Problem, dates, markdown, photos};
use crate::store::{Record, Scope, Write};
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

const PREFIX: &str = "write#";
/// How long an edit of the message is still taken as a change to its post.
const KEPT: Duration = Duration::from_secs(30 * 24 * 3600);

/// A `/write` message as its draft or post last took it in. Each edit is compared with this.
#[derive(Clone, Serialize, Deserialize)]
pub struct SentMarkdown {
    /// The id of its draft, and then of its publication.
    pub draft: String,
    /// Each message's id, and its text without the command.
    parts: Vec<(i64, String)>,
    /// The text of the file, if it came as one. The message is then its title.
    file: Option<String>,
    /// The message after its latest edit, whose change may or may not have been applied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_edit: Option<Box<SentMarkdown>>,
}

/// The text comes from the message or from a file that it carries or replies to.
pub async fn write(work: &Work<'_>, parts: &[Part], message: &Message) -> Result<Outcome, Stop> {
    let locale = work.locale;
    if let Some(outcome) = post::resume(work).await? {
        return Ok(outcome);
    }
    if !message.skipped.is_empty() {
        let left_out = locale.unsupported(message.skipped.join(", "));
        return Ok(Outcome::say(format!(
            "{left_out} {}",
            locale.nothing_changed()
        )));
    }
    let replied = message
        .reply
        .as_ref()
        .filter(|_| message.text.trim().is_empty());
    let attached = message
        .attachments
        .iter()
        .chain(replied.iter().flat_map(|reply| &reply.attachments));
    let files: Vec<_> = attached
        .filter(|file| file.kind == AttachmentKind::Text)
        .collect();
    if files.len() > 1 || files.is_empty() && message.text.trim().is_empty() {
        return Ok(Outcome::say(locale.write_usage()));
    }
    let (file, glance) = tokio::join!(
        read_file(work, files.first().copied()),
        work.bot.glance(&[])
    );
    let file = match file? {
        Continue(file) => file,
        Break(outcome) => return Ok(outcome),
    };
    let glance = glance?;
    let parts_sent = parts
        .iter()
        .map(|part| (part.id, part.text().to_owned()))
        .collect();
    let mut sent = SentMarkdown {
        draft: String::new(),
        parts: parts_sent,
        file,
        last_edit: None,
    };
    if let Some(subject) = revision::Subject::named_in(&sent.text()) {
        return revision::replace(work, subject, &sent.text()).await;
    }
    let mut article = sent.article()?;
    if let Some(date) = &article.date {
        dates::parse(date, &work.bot.blog.zone)?;
    }
    let is_marked_as_draft = article.take_draft_flag();
    let Some(section) = take_section(&mut article, &glance.config) else {
        let names: Vec<_> = glance
            .config
            .sections()
            .into_iter()
            .map(|section| section.name)
            .collect();
        return Ok(Outcome::say(locale.unknown_section(names.join(", "))));
    };
    let draft = draft_of(work, article, &section, message);
    sent.draft.clone_from(&draft.id);
    work.save(vec![sent.write(work, &work.order)]).await?;

    let may_be_cut_off =
        sent.file.is_none() && parts.last().is_some_and(|last| last.message.is_full());
    let is_second_hand = replied.is_some_and(|reply| reply.is_second_hand);
    let waits = is_marked_as_draft || glance.config.review || is_second_hand || may_be_cut_off;
    let outcome = keep_or_publish(work, draft, waits, glance).await?;
    Ok(if may_be_cut_off {
        outcome.after(locale.may_be_cut_off())
    } else {
        outcome
    })
}

/// The message as it reads after `edit`.
pub async fn edited(
    work: &Work<'_>,
    sent: &SentMarkdown,
    edit: &Part,
) -> Result<ControlFlow<Outcome, SentMarkdown>, Stop> {
    let mut edited = sent.last_edit.as_deref().unwrap_or(sent).clone();
    for (position, (id, text)) in edited.parts.iter_mut().enumerate() {
        if *id == edit.id {
            *text = if position == 0 {
                edit.text().to_owned()
            } else {
                edit.message.text.clone()
            };
        }
    }
    match read_file(work, edit.message.attached(AttachmentKind::Text).next()).await? {
        Continue(file) => edited.file = file.or(edited.file),
        Break(outcome) => return Ok(Break(outcome)),
    }
    Ok(Continue(edited))
}

impl SentMarkdown {
    /// The one that the edited message is a part of.
    pub async fn holding(work: &Work<'_>, edit: &Part) -> Result<Option<(String, Self)>, Stop> {
        for record in work
            .store()
            .list(work.chat, task::orders_near(PREFIX, edit), Scope::All)
            .await?
        {
            let order = record.key.sort[PREFIX.len()..].to_owned();
            let sent = record.decode::<Self>()?.value;
            if sent.parts.iter().any(|(id, _)| *id == edit.id) {
                return Ok(Some((order, sent)));
            }
        }
        Ok(None)
    }

    pub fn article(&self) -> Result<Article, Problem> {
        let mut article = Article::parse(&self.text())?;
        if self.file.is_some()
            && let Some(title) = Order::new(&Command::Write, &self.typed()).title
        {
            article.title = title;
        }
        Ok(article)
    }

    fn text(&self) -> String {
        self.file.clone().unwrap_or_else(|| self.typed())
    }

    fn typed(&self) -> String {
        self.parts
            .iter()
            .fold(String::new(), |text, (_, part)| paste::rejoin(&text, part))
    }

    pub fn write(&self, work: &Work, order: &str) -> Write {
        Record::new(work.key(format!("{PREFIX}{order}")), self)
            .expiring(work.bot.core.clock.after(KEPT))
            .put()
    }
}

/// Breaks with a complaint if the file can never be read.
async fn read_file(
    work: &Work<'_>,
    file: Option<&Attachment>,
) -> Result<ControlFlow<Outcome, Option<String>>, Stop> {
    let Some(file) = file else {
        return Ok(Continue(None));
    };
    match attachments::load_text(work, file).await {
        Ok(text) => Ok(Continue(Some(text))),
        Err(failure) if attachments::is_hopeless(&failure) => Ok(Break(Outcome::say(
            attachments::complaint(work, file, &failure),
        ))),
        Err(failure) => Err(failure.into()),
    }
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
fn draft_of(work: &Work, mut article: Article, section: &Section, message: &Message) -> Draft {
    let attached: Vec<_> = message.attached(AttachmentKind::Photo).cloned().collect();
    // Text that places none of the photos sent with it is meant to have them all.
    if photos::shown(&article.body).is_empty() {
        for position in 0..attached.len() {
            photos::append(&mut article, position);
        }
    }
    photos::describe(&mut article);
    let sizes = attached.iter().map(|photo| photo.size.to_string());
    let id = digest(
        [article.to_markdown(), section.name.clone()]
            .into_iter()
            .chain(sizes),
    );
    let language = Language::of(&markdown::prose(&article.body), &work.bot.blog.languages).clone();
    Draft {
        photos: attached,
        ..Draft::new(
            id,
            &section.name,
            language,
            article,
            work.bot.core.clock.now(),
        )
    }
}

async fn keep_or_publish(
    work: &Work<'_>,
    draft: Draft,
    waits: bool,
    glance: Glance,
) -> Result<Outcome, Stop> {
    let locale = work.locale;
    if let Some(outcome) = landed_posts::already_published(work, &draft.id).await? {
        return Ok(outcome);
    }
    if Publication::load(work, &draft.id)
        .await?
        .was_withdrawn_after(work.received)
    {
        return Ok(Outcome::say(locale.withdrawn_meanwhile()));
    }
    // The same text may have been sent before, and its draft corrected or scheduled since.
    if let Some(earlier) = Draft::load(work, &draft.id).await?
        && (earlier.scheduled.is_some() || earlier.article != draft.article)
    {
        return Ok(shown(work, &earlier).after(locale.is_a_draft_already()));
    }
    conversation::end_with(work, &draft, !waits, Vec::new()).await?;
    if waits {
        Ok(shown(work, &draft))
    } else {
        publishing::publish(work, draft, Ahead::from(glance)).await
    }
}
