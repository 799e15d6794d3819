//! Photos in an article. The text names them `photo-1`, `photo-2` and so on until they get their files.

use super::article::Article;
use super::links;
use super::markdown::{self, Edits};
use crate::pattern::regex;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Image {
    pub bytes: Arc<Vec<u8>>,
    pub extension: &'static str,
}

pub fn placeholder(position: usize) -> String {
    format!("photo-{}", position + 1)
}

/// Adds, at the end, each photo that the text does not show, and gives alt text to those that lack it.
pub fn place_all(article: &mut Article, captions: &[String]) {
    let alt = |position: usize| {
        let caption = captions.get(position).and_then(|caption| caption.lines().next()).map(markdown::plain);
        markdown::literal(
            &caption.filter(|line| !line.is_empty() && line.len() <= 300).unwrap_or_else(|| article.title.clone()),
        )
    };
    let (mut edits, mut shown) = (Edits::default(), Vec::new());
    for link in links::find(&article.body).into_iter().filter(|link| link.is_image) {
        if let Some(position) = position_of(&link.target) {
            shown.push(position);
            if link.text.is_empty() && link.form == links::Form::Inline {
                edits.insert(link.text.start, alt(position));
            }
        }
    }
    // A fence that was left open would swallow the photos.
    let is_open = links::find(&format!("{}\n![](end)", article.body)).last().is_none_or(|link| link.target != "end");
    let mut closing = if is_open { "```\n" } else { "" };
    for position in (0..captions.len()).filter(|position| !shown.contains(position)) {
        edits.insert(
            article.body.len(),
            format!("{}\n![{}]({})\n", std::mem::take(&mut closing), alt(position), placeholder(position)),
        );
    }
    article.body = edits.apply(&article.body);
}

pub(super) fn with_targets(body: &str, targets: &[String]) -> String {
    let mut edits = Edits::default();
    for link in links::find(body) {
        if let Some(target) = position_of(&link.target).and_then(|position| targets.get(position)) {
            edits.replace(link.target_span, target);
        }
    }
    edits.apply(body)
}

fn position_of(target: &str) -> Option<usize> {
    regex!(r"^(?:\./)?photo-(\d+)(?:\.\w+)?$").captures(target)?[1].parse::<usize>().ok()?.checked_sub(1)
}
