//! Getting an article from the model, and passing on its blocks as they are finished.

use super::document::{document, parse_article};
use super::follower::Follower;
use super::source::Source;
use crate::failure::Failure;
use crate::model::{Meter, Model, Prompt};
use crate::site::content::article::{Article, leading_heading};
use crate::site::content::filing;
use crate::site::text::front_matter::CATEGORY_KEYS;

pub struct Written {
    pub article: Article,
    /// Of the section's index.
    pub heading: Option<String>,
    /// Code keeps only those that the blog has.
    pub categories: Vec<String>,
}

/// `title` overrides the writer's.
///
/// The model proposes text only: its other front-matter keys and its date are dropped.
pub async fn write(
    model: &Model,
    prompt: &Prompt,
    meter: &Meter,
    title: Option<&str>,
    mut finished: impl FnMut(Source) + Send,
) -> Result<Written, Failure> {
    let mut follower = Follower::new(title);
    let mut listener = |text: &str| {
        if let Some(source) = follower.newly_finished(text) {
            finished(source);
        }
    };
    let reply = model.complete(prompt, meter, &mut listener).await?;
    let mut article = parse_article(&document(&reply.whole()?))?;
    let heading = take_index_heading(&mut article);
    let categories = take_categories(&mut article);
    if let Some(title) = title {
        replace_title(&mut article, title);
    }
    article.date = None;
    article.extra = Default::default();
    Ok(Written {
        article,
        heading,
        categories,
    })
}

fn take_categories(article: &mut Article) -> Vec<String> {
    let value = CATEGORY_KEYS.iter().find_map(|key| article.take_extra(key));
    filing::names_in(&value.unwrap_or_default())
}

fn take_index_heading(article: &mut Article) -> Option<String> {
    let heading = article.take_extra("heading")?;
    Some(heading.as_str()?.to_owned())
}

/// A heading that opens the body is the writer's title again, and goes too.
fn replace_title(article: &mut Article, title: &str) {
    article.title = title.to_owned();
    if let Some((_, rest)) = leading_heading(&article.body)
        && !rest.trim().is_empty()
    {
        article.body = rest.trim_start_matches('\n').to_owned();
    }
}
