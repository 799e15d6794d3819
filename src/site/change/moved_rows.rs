//! A post's index rows when it is filed anew. What the owner wrote in a row goes with it.

use super::plan::Plan;
use super::rows::{self, Listing};
use crate::site::content::filing::Filing;
use crate::site::content::layout::{PostId, SectionFolder};
use crate::site::content::page::Page;
use crate::site::content::posts::Post;
use crate::site::content::site::Site;
use crate::site::linking::index::{IndexPage, OldRow};
use crate::site::linking::routes::Routes;
use crate::site::text::language::Language;
use jiff::ZonedDateTime;
use std::collections::BTreeMap;

pub struct MovedRows<'a> {
    post: &'a Post,
    changes: &'a Filing,
    new_date: Option<&'a ZonedDateTime>,
    taken_out: BTreeMap<Language, OldRow>,
}

impl<'a> MovedRows<'a> {
    pub fn new(post: &'a Post, changes: &'a Filing, new_date: Option<&'a ZonedDateTime>) -> Self {
        Self {
            post,
            changes,
            new_date,
            taken_out: BTreeMap::new(),
        }
    }

    /// While the rows still lead to the post. One that stays in its table only gets the new date.
    pub fn take_out(&mut self, routes: &Routes, plan: &mut Plan) {
        let site = routes.site;
        for (id, folder) in self
            .post
            .paths()
            .filter_map(|path| site.layout.post_at(path))
        {
            let path = site.layout.index_path(folder);
            let Some(text) = plan.text(site, &path) else {
                continue;
            };
            let index = IndexPage::read(routes, &path, text);
            if self.changes_table() {
                if let Some((text, row)) = index.without_row(&id) {
                    self.taken_out.insert(folder.language.clone(), row);
                    plan.write(site, &path, text);
                }
            } else if let Some(date) = self.new_date {
                let text = index.with_row_dated(&id, date.date());
                plan.write(site, &path, text);
            }
        }
    }

    /// Once the pages are in their new places, the source first.
    pub fn put_in(
        &self,
        site: &Site,
        plan: &mut Plan,
        pages: &[(&SectionFolder, &PostId)],
        now: &ZonedDateTime,
    ) {
        if !self.changes_table() {
            return;
        }
        let moved = plan.changes.clone();
        let routes = Routes::new(site, &moved);
        let date = self
            .new_date
            .or(self.post.date(site).as_ref())
            .unwrap_or(now)
            .date();
        let dialect = site.layout.dialect;
        let mut table = None;
        for &(folder, post) in pages {
            let text = routes.text(&folder.path_of(post)).unwrap_or_default();
            let article = Page::parse(text, dialect).article(dialect);
            if table.is_none() {
                table = rows::choose_table(&routes, &post.section, |index| {
                    index.choose(self.changes.table.as_deref(), &article.tags)
                });
            }
            if let Some(table) = &table {
                let listing = Listing {
                    folder,
                    post,
                    article: &article,
                    date,
                    old_row: self.taken_out.get(&folder.language),
                };
                rows::add(&routes, plan, table, &listing);
            }
        }
    }

    fn changes_table(&self) -> bool {
        self.changes.section.is_some() || self.changes.table.is_some()
    }
}
