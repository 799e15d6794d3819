//! The posts that a new one is modelled on.

use super::facts::Facts;
use super::layout::SectionFolder;
use super::site::Site;
use crate::site::paths;
use crate::site::text::dates;
use std::borrow::Cow;
use std::cmp::Reverse;

/// Enough for a majority to mean something, and few enough to come in one request with the indexes.
const SAMPLE_SIZE: usize = 8;

/// The folder that a new post in `folder` follows. An empty one follows the section's other languages, and an empty
/// section the rest of the blog.
pub fn model_for<'a>(site: &'a Site, folder: &'a SectionFolder) -> &'a SectionFolder {
    let layout = &site.layout;
    let mut candidates = [folder]
        .into_iter()
        .chain(layout.folders_of(&folder.section))
        .chain(&layout.folders);
    candidates
        .find(|candidate| posts_in(site, candidate).next().is_some())
        .unwrap_or(folder)
}

/// The newest that are on the site. Without their dates, those whose names come last.
pub fn sample<'a>(site: &'a Site, folder: &SectionFolder) -> Vec<&'a str> {
    let mut posts: Vec<_> = posts_in(site, folder).collect();
    let is_hidden = |path: &&str| {
        site.facts(path)
            .is_some_and(|facts| site.layout.hides(path, facts))
    };
    if !posts.iter().all(is_hidden) {
        posts.retain(|path| !is_hidden(path));
    }
    posts.reverse();
    posts.sort_by_cached_key(|path| {
        let written = site.facts(path).and_then(|facts| facts.date.as_deref());
        let date = written.or(dates::split_dated_name(paths::file_name(path)).0);
        Reverse(
            date.and_then(dates::as_written)
                .map(|date| date.timestamp()),
        )
    });
    posts.truncate(SAMPLE_SIZE);
    posts
}

pub fn posts_in<'a, 'f>(
    site: &'a Site,
    folder: &'f SectionFolder,
) -> impl Iterator<Item = &'a str> + use<'a, 'f> {
    let layout = &site.layout;
    let is_here = move |path: &str| {
        layout
            .post_at(path)
            .is_some_and(|(_, own)| own.is_same_place(folder))
    };
    site.tree
        .under(&folder.path)
        .filter(move |path| paths::is_markdown(path) && is_here(path))
}

/// Of every post where those are known, and otherwise of the posts that have been read.
pub fn facts_in<'a>(site: &'a Site, folder: &SectionFolder) -> Vec<(&'a str, Cow<'a, Facts>)> {
    let mut all = Vec::new();
    for path in posts_in(site, folder) {
        if let Some(known) = site.facts(path) {
            all.push((path, Cow::Borrowed(known)));
        } else if let Some(text) = site.text_if_loaded(path) {
            all.push((
                path,
                Cow::Owned(Facts::of(text, site.layout.origin.as_deref())),
            ));
        }
    }
    all
}

/// Of those that tie, the first.
pub fn most_common<T: PartialEq>(items: &[T]) -> Option<&T> {
    items
        .iter()
        .min_by_key(|item| Reverse(items.iter().filter(|other| other == item).count()))
}
