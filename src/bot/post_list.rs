//! `/posts`, `/delete` and `/unpublish`: the repository's posts as pages of buttons.

use super::action::Verb;
use super::outcome::{Outcome, Stop};
use super::paging::{PAGE_SIZE, paged};
use super::work::Work;
use crate::chat::{Outgoing, Style, Styled};
use crate::site::posts::{Post, Version};

/// What fits a button's data beside the page number.
const SEARCH_BYTES: usize = 51;

#[derive(Clone, Copy, strum::EnumString, strum::Display)]
pub enum Purpose {
    #[strum(serialize = "b")]
    Browse,
    #[strum(serialize = "d")]
    Delete,
    #[strum(serialize = "u")]
    Unpublish,
}

pub async fn list(
    work: &Work<'_>,
    purpose: Purpose,
    words: &str,
    page: usize,
) -> Result<Outcome, Stop> {
    let (locale, site) = (work.locale, work.bot.survey().await?);
    let mut posts = site.search(words);
    let carried = &words[..words.floor_char_boundary(SEARCH_BYTES)];
    // Later pages can only search for the words that their buttons carry.
    if posts.len() > PAGE_SIZE && carried != words {
        posts = site.search(carried);
    }
    if posts.is_empty() {
        return Ok(Outcome::say(locale.no_posts()));
    }
    let entry = |post: &Post| {
        let is_hidden = post.is_hidden(&site);
        let verb = match purpose {
            Purpose::Delete => Verb::Delete,
            Purpose::Unpublish if !is_hidden => Verb::Unpublish,
            Purpose::Unpublish | Purpose::Browse => Verb::Open,
        };
        let date = post
            .date(&site)
            .map(|date| format!("{} ", date.date()))
            .unwrap_or_default();
        verb.button(
            &format!(
                "{}{date}{}",
                if is_hidden { "🙈 " } else { "" },
                post.title(&site)
            ),
            &site.layout.token(&post.id),
        )
    };
    let heading = match purpose {
        Purpose::Browse => locale.posts_heading(posts.len()),
        Purpose::Delete => locale.pick_to_delete(posts.len()),
        Purpose::Unpublish => locale.pick_to_unpublish(posts.len()),
    };
    let turn = |label: &str, page: usize| {
        Verb::PostsPage.button_with(label, &format!("{purpose}{page}"), carried)
    };
    Ok(Outcome::reply(paged(heading, &posts, page, entry, turn)))
}

pub async fn turn_page(work: &Work<'_>, subject: &str, words: &str) -> Result<Outcome, Stop> {
    match subject
        .split_at_checked(1)
        .map(|(purpose, page)| (purpose.parse(), page.parse()))
    {
        Some((Ok(purpose), Ok(page))) => list(work, purpose, words, page).await,
        _ => Ok(Outcome::say(work.locale.stale_button())),
    }
}

/// One post, with everything that can be done to it.
pub async fn open(work: &Work<'_>, token: &str) -> Result<Outcome, Stop> {
    let (locale, site) = (work.locale, work.bot.survey().await?);
    let post = site.post(token)?;
    let link = |text: Styled, version: &Version| {
        let url = site.url(&version.path, site.facts(&version.path));
        text.line(Styled::from(format!("{}: ", version.language)).then(
            if version.is_hidden(&site) {
                locale.hidden().into()
            } else {
                Styled::link(&url, &url)
            },
        ))
    };
    let text = post
        .versions
        .iter()
        .fold(Styled::new(post.title(&site), Style::Bold), link)
        .paragraph(locale.reply_to_revise());
    let visibility = if post.is_hidden(&site) {
        Verb::Republish.button(&locale.publish_again(), token)
    } else {
        Verb::Unpublish.button(&locale.unpublish(), token)
    };
    Ok(Outcome::reply(
        Outgoing::new(text)
            .row([Verb::Fetch.button(&locale.get_file(), token)])
            .row([visibility, Verb::Delete.button(&locale.delete(), token)]),
    ))
}
