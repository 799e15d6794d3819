//! Getting an article from the model, and passing on its blocks as they are finished.

use super::Source;
use super::stream::{Follower, document};
use crate::failure::{Cause, Failure, Service};
use crate::model::{Meter, Model, Prompt};
use crate::site::Problem;
use crate::site::article::{Article, leading_heading};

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
        follower
            .newly_finished(text)
            .into_iter()
            .for_each(&mut finished)
    };
    let reply = model
        .complete(prompt, meter, &mut listener)
        .await?
        .whole()?;
    let mut article = parse(&document(&reply))?;
    let heading = article
        .take_extra("heading")
        .and_then(|heading| heading.as_str().map(str::to_owned));
    if let Some(title) = title {
        article.title = title.to_owned();
        if let Some((_, rest)) =
            leading_heading(&article.body).filter(|(_, rest)| !rest.trim().is_empty())
        {
            article.body = rest.trim_start_matches('\n').to_owned();
        }
    }
    Ok((
        Article {
            date: None,
            extra: Default::default(),
            ..article
        },
        heading,
    ))
}

pub(super) fn parse(text: &str) -> Result<Article, Failure> {
    Article::parse(text).map_err(|problem| match problem {
        Problem::PostTooLarge => {
            Service::Model.failed(Cause::CutOff, "the article is over the size limit")
        }
        _ => Service::Model.failed(Cause::Rejected, "the reply is not an article"),
    })
}
