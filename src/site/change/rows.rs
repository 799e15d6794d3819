//! Keeping a section's index pages in step with its posts.

use super::patch::Destination;
use super::plan::Plan;
use crate::site::content::article::Article;
use crate::site::content::layout::{PostId, SectionFolder};
use crate::site::content::page::Page;
use crate::site::content::site::Site;
use crate::site::ids::BlobId;
use crate::site::linking::index::{IndexPage, NewRow, OldRow, TableChoice};
use crate::site::linking::routes::Routes;
use jiff::civil::Date;

/// A post in one language, as its index lists it.
pub struct Listing<'a> {
    pub folder: &'a SectionFolder,
    pub post: &'a PostId,
    pub article: &'a Article,
    pub date: Date,
    /// Where it was listed before a move.
    pub old_row: Option<&'a OldRow>,
}

/// With one of each other section, whose tables a revision may name.
pub fn index_files(site: &Site, section: &str) -> Vec<BlobId> {
    let layout = &site.layout;
    let mut paths = layout.index_paths(section);
    for folder in layout
        .folders
        .iter()
        .filter(|folder| folder.language == site.blog.languages[0])
    {
        paths.push(layout.index_path(folder));
    }
    site.tree.ids(paths)
}

/// Asks the section's indexes in turn, the source language's first.
pub fn choose_table(
    routes: &Routes,
    section: &str,
    choose: impl Fn(&IndexPage) -> Option<TableChoice>,
) -> Option<TableChoice> {
    for path in routes.site.layout.index_paths(section) {
        if let Some(text) = routes.site.text(&path)
            && let Some(choice) = choose(&IndexPage::read(routes, &path, text))
        {
            return Some(choice);
        }
    }
    None
}

/// As this language's index calls the table.
pub fn heading_in(routes: &Routes, folder: &SectionFolder, table: &TableChoice) -> Option<String> {
    let path = routes.site.layout.index_path(folder);
    IndexPage::read(routes, &path, routes.site.text(&path)?).heading_for(table)
}

/// Does nothing where the index has no table of links, or lists the post already.
pub fn add(routes: &Routes, plan: &mut Plan, table: &TableChoice, listing: &Listing) {
    let site = routes.site;
    let index_path = site.layout.index_path(listing.folder);
    let Some(text) = plan.text(site, &index_path) else {
        return;
    };
    let index = IndexPage::read(routes, &index_path, text);
    let page = listing.folder.path_of(listing.post);
    if index.table_of(listing.post).is_some() || !routes.can_spell(&page) {
        return;
    }
    let target = routes.spell(&index_path, &page);
    if let Some(text) = index.with_row(
        table,
        &NewRow {
            article: listing.article,
            date: listing.date,
            target,
            old: listing.old_row,
        },
    ) {
        plan.write(site, &index_path, text);
    }
}

/// Follows a change of the page's title or description.
pub fn update(plan: &mut Plan, post: &PostId, to: &Destination, old: &Page, new: &Page) {
    if old.title == new.title && old.description() == new.description() {
        return;
    }
    let site = to.routes.site;
    let Some(folder) = site.layout.folder(&post.section, to.language) else {
        return;
    };
    let index_path = site.layout.index_path(folder);
    let Some(text) = plan.text(site, &index_path) else {
        return;
    };
    let dialect = site.layout.dialect;
    let index = IndexPage::read(to.routes, &index_path, text);
    let updated = index.with_row_updated(post, &old.article(dialect), &new.article(dialect));
    plan.write(site, &index_path, updated);
}
