//! Photos in an article. The text names them `photo-1`, `photo-2` and so on until they get their files.

use super::article::Article;
use super::markdown::{self, Edits};
use super::routes::Routes;
use super::tree::{self, Change, Changes};
use super::{Site, links};
use jiff::civil::Date;
use regex::regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Of the content's blob id, in a photo's file name.
const NAME_DIGITS: usize = 12;

#[derive(Debug, Clone)]
pub struct Image {
    pub bytes: Arc<Vec<u8>>,
    pub extension: &'static str,
}

/// By position among the photos that were sent, from zero.
pub type Images = BTreeMap<usize, Image>;
/// The link to each photo's file, by position.
pub(super) type Targets = BTreeMap<usize, String>;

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
        let is_bare = link.is_image && link.text.is_empty() && link.form == links::Form::Inline;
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
    // A fence that was left open would swallow it.
    if !shown(&format!("{}{image}", article.body)).contains(&position) {
        article.body.push_str("```\n");
    }
    article.body.push_str(&image);
}

/// The photos' files, each named by its content, so that it replaces nothing and says nothing about the post.
pub(super) struct Uploads(BTreeMap<usize, (String, Image)>);

impl Uploads {
    pub fn new(site: &Site, images: &Images, date: Date) -> Self {
        let mut files = BTreeMap::new();
        for (position, image) in images {
            let name = format!(
                "{date}-{}.{}",
                &tree::blob_id(&image.bytes)[..NAME_DIGITS],
                image.extension
            );
            files.insert(
                *position,
                (tree::join(&[&site.layout.images, &name]), image.clone()),
            );
        }
        Self(files)
    }

    pub fn changes(&self) -> Changes {
        self.0
            .values()
            .map(|(path, image)| (path.clone(), Change::Bytes(image.bytes.clone())))
            .collect()
    }

    pub fn targets(&self, routes: &Routes, page: &str) -> Targets {
        self.0
            .iter()
            .map(|(position, (path, _))| (*position, routes.spell(page, path)))
            .collect()
    }

    /// Adds the files that a page among `changes` names, as it will be committed.
    pub fn add_those_shown(&self, changes: &mut Changes) {
        for (path, upload) in self.changes() {
            let name = tree::file_name(&path);
            if changes
                .values()
                .any(|change| matches!(change, Change::Text(text) if text.contains(name)))
            {
                changes.insert(path, upload);
            }
        }
    }
}

/// Whether the file's name proves that the bot added it.
pub fn is_upload(site: &Site, path: &str) -> bool {
    let name = regex!(r"^\d{4}-\d\d-\d\d-([0-9a-f]+)\.\w+$").captures(tree::file_name(path));
    match (name, site.tree.id(path)) {
        (Some(name), Some(blob)) => name[1].len() == NAME_DIGITS && blob.starts_with(&name[1]),
        _ => false,
    }
}

pub(super) fn with_targets(body: &str, targets: &Targets) -> String {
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
    regex!(r"^(?:\./)?photo-(\d+)(?:\.\w+)?$").captures(target)?[1]
        .parse::<usize>()
        .ok()?
        .checked_sub(1)
}
