//! Keeping a section's index pages in step with its posts.

use super::Site;
use super::article::Article;
use super::index::{Entry, Index, Place};
use super::layout::{PostId, Shelf};
use super::page::Page;
use super::patch::Destination;
use super::plan::Plan;
use super::routes::Routes;
use super::tree::BlobId;
use jiff::ZonedDateTime;

pub(super) fn wanted_indexes(site: &Site, section: &str) -> Vec<BlobId> {
    site.tree.ids(
        site.layout
            .shelves_of(section)
            .map(|shelf| site.layout.index_path(shelf)),
    )
}

/// Asks the section's indexes in turn, the source language's first.
pub(super) fn choose_place(
    routes: &Routes,
    section: &str,
    choose: impl Fn(&Index) -> Option<Place>,
) -> Option<Place> {
    let site = routes.site;
    site.layout.shelves_of(section).find_map(|shelf| {
        let path = site.layout.index_path(shelf);
        choose(&Index::read(routes, &path, site.text(&path)?))
    })
}

/// Does nothing where the index has no table of links, or lists the post already.
pub(super) fn add_row(
    routes: &Routes,
    plan: &mut Plan,
    shelf: &Shelf,
    post: &PostId,
    place: Option<&Place>,
    article: &Article,
    date: &ZonedDateTime,
) {
    let site = routes.site;
    let index_path = site.layout.index_path(shelf);
    let (Some(place), Some(text)) = (place, plan.text(site, &index_path)) else {
        return;
    };
    let index = Index::read(routes, &index_path, text);
    let entry = Entry {
        path: &shelf.path(post),
        article,
        date: date.date(),
    };
    if let Some(text) = index
        .with_row(place, &entry)
        .filter(|_| index.place_of(post).is_none())
    {
        plan.write(site, &index_path, text);
    }
}

/// Follows a change of the page's title or description.
pub(super) fn update_row(
    site: &Site,
    plan: &mut Plan,
    post: &PostId,
    to: &Destination,
    old: &Page,
    new: &Page,
) {
    if old.title == new.title && old.description() == new.description() {
        return;
    }
    let Some(shelf) = site.layout.shelf(&post.section, to.language) else {
        return;
    };
    let index_path = site.layout.index_path(shelf);
    let Some(text) = plan.text(site, &index_path) else {
        return;
    };
    let dialect = site.layout.dialect;
    let updated = Index::read(to.routes, &index_path, text).with_row_updated(
        post,
        &old.article(dialect),
        &new.article(dialect),
    );
    plan.write(site, &index_path, updated);
}
