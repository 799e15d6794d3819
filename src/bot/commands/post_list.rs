//! `/posts`, `/delete` and `/unpublish`: the repository's posts as pages of buttons, and each by itself.

use super::paging;
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::searcher;
use crate::bot::context::site_reader::SiteReader;
use crate::bot::pipeline::{article_view, results};
use crate::bot::request::action::{Action, ListPurpose};
use crate::bot::request::action_wire::SEARCH_BYTES;
use crate::bot::request::phrases::Locale;
use crate::chat::{Button, Outgoing, Style, Styled};
use crate::site::change::remove::Removal;
use crate::site::content::loading::Catalogue;
use crate::site::content::posts::{self, Post};
use crate::site::content::site::Site;
use crate::site::ids::PostToken;
use jiff::ZonedDateTime;

/// More would only be a pasted paragraph, which its first words find as well.
const WORDS_SEARCHED: usize = 20;

pub async fn list(
    sites: SiteReader<'_>,
    locale: Locale,
    purpose: ListPurpose,
    words: &str,
    page: usize,
) -> Result<Outcome, Stop> {
    // A first listing reads every post anyway, and indexing them then saves the first search from reading them again.
    let catalogue = sites.indexed(sites.snapshot().await?.site).await?;
    let mut found = search(sites, &catalogue, words).await?;
    // Later pages can only search for the words that their buttons carry.
    let carried = &words[..words.floor_char_boundary(SEARCH_BYTES)];
    if found.len() > paging::PAGE_SIZE && carried != words {
        found = search(sites, &catalogue, carried).await?;
    }
    if found.is_empty() {
        return Ok(Outcome::say(if words.is_empty() {
            locale.blog_is_empty()
        } else {
            locale.no_posts()
        }));
    }
    let heading = match purpose {
        ListPurpose::Browse => locale.posts_heading(found.len()),
        ListPurpose::Delete => locale.pick_to_delete(found.len()),
        ListPurpose::Unpublish => locale.pick_to_unpublish(found.len()),
    };
    let turn_to = |page| Action::PostsPage {
        purpose,
        page,
        words: carried.to_owned(),
    };
    Ok(Outcome::reply(paging::paged(
        heading,
        &found,
        page,
        |post| entry(catalogue.site(), post, purpose),
        turn_to,
    )))
}

/// One post, with everything that can be done to it.
pub async fn open(
    sites: SiteReader<'_>,
    locale: Locale,
    token: &PostToken,
) -> Result<Outcome, Stop> {
    let site = sites.catalogue().await?.into_site();
    let post = posts::find(&site, token)?;
    let mut text = Styled::new(post.title(&site), Style::Bold);
    let is_held_back = |date: &ZonedDateTime| {
        site.layout.outline.hides_future_posts && date.timestamp() > site.layout.read_at
    };
    let comes_out = post.date(&site).filter(is_held_back);
    for file in &post.files {
        let address = if file.is_hidden(&site) {
            locale.hidden().into()
        } else if let Some(date) = &comes_out {
            locale.not_on_the_site_until(date.date()).into()
        } else {
            results::address(locale, site.url(&file.path).as_deref())
        };
        text = text.line(Styled::from(format!("{}: ", file.language)).then(address));
    }
    let visibility = if post.is_hidden(&site) {
        Action::Republish(token.clone()).button(&locale.publish_again())
    } else {
        ask_to(Removal::Unpublish, token).button(&locale.unpublish())
    };
    let message = Outgoing::new(text.paragraph(locale.reply_to_revise()));
    let languages = post.files.iter().map(|file| &file.language);
    let message = article_view::with_languages(message, languages, |language| {
        Action::ReadPost(token.clone(), language)
    })
    .row([Action::FetchPost(token.clone(), None).button(&locale.get_file())])
    .row([
        visibility,
        ask_to(Removal::Delete, token).button(&locale.delete()),
    ]);
    Ok(Outcome::reply(message))
}

async fn search(
    sites: SiteReader<'_>,
    catalogue: &Catalogue,
    typed: &str,
) -> Result<Vec<Post>, Stop> {
    let words: Vec<_> = typed.split_whitespace().take(WORDS_SEARCHED).collect();
    let mut in_text = Vec::new();
    if !words.is_empty() {
        in_text = searcher::files_with(sites.search(), catalogue.site(), &words).await?;
    }
    Ok(posts::search(catalogue, &words, &in_text))
}

fn entry(site: &Site, post: &Post, purpose: ListPurpose) -> Button {
    let token = site.layout.token(&post.id);
    let is_hidden = post.is_hidden(site);
    let action = match purpose {
        ListPurpose::Delete => ask_to(Removal::Delete, &token),
        ListPurpose::Unpublish if !is_hidden => ask_to(Removal::Unpublish, &token),
        ListPurpose::Unpublish | ListPurpose::Browse => Action::OpenPost(token),
    };
    let mark = if is_hidden { "🙈 " } else { "" };
    let date = post
        .date(site)
        .map(|date| format!("{} ", date.date()))
        .unwrap_or_default();
    action.button(&format!("{mark}{date}{}", post.title(site)))
}

fn ask_to(removal: Removal, post: &PostToken) -> Action {
    Action::RemovePost {
        removal,
        post: post.clone(),
        consent: None,
    }
}
