//! Drafting a post from a web page and the owner's comment on it.

use super::command::Command;
use super::draft::Draft;
use super::draft_view::shown;
use super::order::Order;
use super::outcome::{Outcome, Stop};
use super::post::{self, Material};
use super::task::Part;
use super::turn::Turn;
use super::work::Work;
use super::{Locale, authoring, chatting, landed_posts};
use crate::digest::digest;
use crate::site::config::BLOG_SECTION;
use crate::site::markdown;
use pulldown_cmark::{Event, Tag};
use regex::regex;

/// `/read ADDRESS comment`.
pub async fn read(work: &Work<'_>, parts: &[Part]) -> Result<Outcome, Stop> {
    draft_from(work, Turn::new(parts), None).await
}

/// The button under the answer to a message that holds a link.
pub async fn read_turn(work: &Work<'_>, order: &str) -> Result<Outcome, Stop> {
    match chatting::stored_turn(work, order).await? {
        Some(turn) => {
            draft_from(
                work,
                Turn {
                    answer: None,
                    ..turn
                },
                None,
            )
            .await
        }
        None => Ok(Outcome::say(work.locale.stale_button())),
    }
}

/// A reply to a digest's item.
pub async fn comment_on(work: &Work<'_>, url: &str, parts: &[Part]) -> Result<Outcome, Stop> {
    draft_from(
        work,
        Turn {
            replying_to: None,
            ..Turn::new(parts)
        },
        Some(url),
    )
    .await
}

pub fn first_link(text: &str) -> Option<String> {
    let address = regex!(r"https?://(?:[^\s<>`()]|\([^\s()]*\))+");
    // An address in code is an example, not something to read.
    markdown::events(text).find_map(|(event, span)| match event {
        Event::Start(Tag::Paragraph | Tag::Item) => address
            .find(&regex!("`[^`]*`").replace_all(&text[span], " "))
            .map(|found| {
                found
                    .as_str()
                    .trim_end_matches(['.', ',', '!', '?'])
                    .to_owned()
            }),
        _ => None,
    })
}

/// The post covers the page and the comment, and leaves the open conversation alone.
async fn draft_from(work: &Work<'_>, mut turn: Turn, url: Option<&str>) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let Some(url) = url.map(str::to_owned).or_else(|| first_link(&turn.words())) else {
        return Ok(Outcome::say(locale.read_usage()));
    };
    if work.bot.model.is_none() {
        return Ok(Outcome::say(locale.needs_model()));
    }
    let complaints = turn.read_attachments(work).await?.complaints;
    if !complaints.is_empty() {
        return Ok(Outcome::say(complaints.join("\n")));
    }
    let id = digest([&url, &turn.words()]);
    if let Some(outcome) = landed_posts::already_published(work, &id).await? {
        return Ok(outcome);
    }
    if let Some(draft) = Draft::load(work, &id).await? {
        return Ok(shown(work, &draft));
    }
    work.status.stage(locale.drafting());
    let (page, glance) = tokio::try_join!(
        async { Ok(work.bot.web.article(&url).await?) },
        authoring::glance(work, BLOG_SECTION)
    )?;
    let label = markdown::literal(if page.title.is_empty() {
        &url
    } else {
        &page.title
    });
    let credit = format!(
        "{}: {}",
        Locale::from_tag(Some(work.bot.blog.languages[0].tag())).source(),
        markdown::link(&label, &url)
    );
    turn.fetched = Some((url.clone(), format!("{}\n\n{}", page.title, page.text)));
    let material = Material {
        id,
        covers: Default::default(),
        turns: vec![turn],
        credit: Some((url, credit)),
    };
    post::from_turns(
        work,
        material,
        &glance.config.sections()[0],
        &Order::new(&Command::Post, ""),
        glance.clone(),
    )
    .await
}
