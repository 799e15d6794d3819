//! `/read`: drafting a post from a web page and the owner's comment on it.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::pipeline::authoring::{self, Material};
use crate::bot::pipeline::{archive, attachments, draft_view, published};
use crate::bot::records::draft::Draft;
use crate::bot::records::post_request::PostRequest;
use crate::bot::records::turn::Turn;
use crate::bot::records::turn_set::TurnSet;
use crate::bot::request::command::Command;
use crate::bot::request::ids::DraftId;
use crate::bot::request::message_part::MessagePart;
use crate::bot::request::phrases::Locale;
use crate::digest::digest;
use crate::jobs::Position;
use crate::site::config::BLOG_SECTION;
use crate::site::text::language::Language;
use crate::site::text::markdown;
use pulldown_cmark::Tag;
use regex::regex;

pub async fn from_command(job: &RunningJob<'_>, parts: &[MessagePart]) -> Result<Outcome, Stop> {
    draft_from(job, Turn::new(parts), None).await
}

/// The button under the answer to a message that holds a link.
pub async fn from_turn(job: &RunningJob<'_>, position: &Position) -> Result<Outcome, Stop> {
    match Turn::load(job.records, position).await? {
        Some(turn) => {
            draft_from(
                job,
                Turn {
                    answer: None,
                    ..turn
                },
                None,
            )
            .await
        }
        None => Ok(Outcome::say(job.locale.stale_button())),
    }
}

/// A reply to a digest's item.
pub async fn comment_on(
    job: &RunningJob<'_>,
    url: &str,
    parts: &[MessagePart],
) -> Result<Outcome, Stop> {
    draft_from(job, Turn::without_quote(parts), Some(url)).await
}

pub fn first_link(text: &str) -> Option<String> {
    let address = regex!(r"https?://(?:[^\s<>`()]|\([^\s()]*\))+");
    for span in markdown::elements(text, |tag| matches!(tag, Tag::Paragraph | Tag::Item)) {
        // An address in code is an example, not something to read.
        let without_code = regex!("`[^`]*`").replace_all(&text[span], " ");
        if let Some(found) = address.find(&without_code) {
            return Some(
                found
                    .as_str()
                    .trim_end_matches(['.', ',', '!', '?'])
                    .to_owned(),
            );
        }
    }
    None
}

/// The post covers the page and the comment, and leaves the open conversation alone.
async fn draft_from(
    job: &RunningJob<'_>,
    mut turn: Turn,
    url: Option<&str>,
) -> Result<Outcome, Stop> {
    let Some(url) = url.map(str::to_owned).or_else(|| first_link(&turn.words())) else {
        return Ok(Outcome::say(job.locale.read_usage()));
    };
    job.require_model()?;
    attachments::read_every_one(job, &mut turn).await?;
    let id = DraftId::new(digest([&url, &turn.words()]));
    published::stop_if_done(job, &id).await?;
    if let Some(draft) = Draft::load(job.records, &id).await? {
        return Ok(draft_view::shown(job, &draft).await);
    }
    job.status.stage(job.locale.drafting());
    let fetching = async { Ok(job.bot.web.article(&url).await?) };
    let (page, head) = tokio::try_join!(fetching, authoring::read_head(job, BLOG_SECTION))?;
    let languages = archive::languages(job.bot.sites(), &head).await?;
    let credit = credit_line(&languages[0], &page.title, &url);
    turn.fetched = Some((url.clone(), format!("{}\n\n{}", page.title, page.text)));
    let material = Material {
        id,
        turn_set: TurnSet::new(),
        turns: vec![turn],
        credit: Some((url, credit)),
    };
    let section = head.config.sections().swap_remove(0);
    authoring::write_post(
        job,
        material,
        &section,
        &PostRequest::new(&Command::Post, ""),
        head,
    )
    .await
}

fn credit_line(language: &Language, title: &str, url: &str) -> String {
    let label = markdown::literal(if title.is_empty() { url } else { title });
    format!(
        "{}: {}",
        Locale::from_tag(Some(language.tag())).source(),
        markdown::link(&label, url)
    )
}
