//! Getting an article from the model, and passing on its blocks as they are finished.

use super::document::{document, parse_article};
use super::follower::Follower;
use super::source::Source;
use crate::failure::Failure;
use crate::model::{Meter, Model, Prompt};
use crate::site::content::article::{Article, leading_heading};

/// Returns the article, and the index heading that the writer chose. `title` overrides the writer's.
///
/// The model proposes text only: its other front-matter keys and its date are dropped.
pub async fn write(
    model: &Model,
    prompt: &Prompt,
    meter: &Meter,
    title: Option<&str>,
    mut finished: impl FnMut(Source) + Send,
) -> Result<(Article, Option<String>), Failure> {
    let mut follower = Follower::new(title);
    let mut listener = |text: &str| {
        if let Some(source) = follower.newly_finished(text) {
            finished(source);
        }
    };
    let reply = model.complete(prompt, meter, &mut listener).await?;
    let mut article = parse_article(&document(&reply.whole()?))?;
    let heading = take_index_heading(&mut article);
    if let Some(title) = title {
        replace_title(&mut article, title);
    }
    article.date = None;
    article.extra = Default::default();
    Ok((article, heading))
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
