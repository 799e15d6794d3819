//! Photos in an article. The text names them `photo-1`, `photo-2` and so on until they get their files.

use super::article::Article;
use crate::site::text::edits::Edits;
use crate::site::text::fence::Fence;
use crate::site::text::links::{self, Form};
use crate::site::text::markdown;
use regex::regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Image {
    pub bytes: Arc<Vec<u8>>,
    pub extension: &'static str,
}

/// By position among the photos that were sent, from zero.
pub type Images = BTreeMap<usize, Image>;
/// The link to each photo's file, by position.
pub type PhotoTargets = BTreeMap<usize, String>;

pub fn placeholder(position: usize) -> String {
    format!("photo-{}", position + 1)
}

/// The positions of the photos that the text shows. No other photo is ever uploaded.
pub fn shown(body: &str) -> BTreeSet<usize> {
    let images = links::find(body).into_iter().filter(|link| link.is_image);
    images
        .filter_map(|link| position_of(&link.target))
        .collect()
}

/// Gives the title as alt text to each photo that has none. A caption will not do: it was said to the bot.
pub fn describe(article: &mut Article) {
    let mut edits = Edits::default();
    for link in links::find(&article.body) {
        let is_bare = link.is_image && link.text.is_empty() && link.form == Form::Inline;
        if is_bare && position_of(&link.target).is_some() {
            edits.insert(link.text.start, markdown::literal(&article.title));
        }
    }
    article.body = edits.apply(&article.body);
}

/// Shows a photo at the end of the article.
pub fn append(article: &mut Article, position: usize) {
    let image = format!(
        "\n![{}]({})\n",
        markdown::literal(&article.title),
        placeholder(position)
    );
    let is_swallowed = !shown(&format!("{}{image}", article.body)).contains(&position);
    if is_swallowed && let Some(fence) = Fence::left_open_in(&article.body) {
        article.body = format!("{}{}\n", article.body, fence.marker);
    }
    article.body.push_str(&image);
}

pub fn with_targets(body: &str, targets: &PhotoTargets) -> String {
    let mut edits = Edits::default();
    for link in links::find(body) {
        if let Some(target) = position_of(&link.target).and_then(|position| targets.get(&position))
        {
            edits.replace(link.target_span, target);
        }
    }
    edits.apply(body)
}

fn position_of(target: &str) -> Option<usize> {
    let found = regex!(r"^(?:\./)?photo-(\d+)(?:\.\w+)?$").captures(target)?;
    let number: usize = found[1].parse().ok()?;
    number.checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_appended_photo_shows_whatever_precedes_it() {
        for body in ["text\n", "```\nopen\n", "~~~~\nopen\n", "- ```\n  open\n"] {
            let mut article = Article {
                body: body.into(),
                ..Article::default()
            };
            append(&mut article, 1);
            assert_eq!(shown(&article.body), [1].into(), "{body}");
        }
    }
}
