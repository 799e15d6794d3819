//! Filing a post anew: its slug, date, section, categories and index table, with every link and row that follows.

use super::moved_rows::MovedRows;
use super::plan::Plan;
use super::{orphans, redirects, rows};
use crate::site::content::convention::{demands, refiling, translation};
use crate::site::content::facts::Facts;
use crate::site::content::filing::Filing;
use crate::site::content::layout::{PostId, SectionFolder};
use crate::site::content::page::Page;
use crate::site::content::posts::{Post, PostFile};
use crate::site::content::site::{self, Site};
use crate::site::content::{addresses, names};
use crate::site::generators::generator::Moving;
use crate::site::ids::BlobId;
use crate::site::linking::repoint::Repointer;
use crate::site::linking::routes::Routes;
use crate::site::linking::unlink;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::live::LiveSyntax;
use crate::site::text::{dates, merge, shield};
use crate::site::tree::Change;
use jiff::ZonedDateTime;
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Refiling<'a> {
    pub site: &'a Site,
    pub post: &'a Post,
    pub changes: &'a Filing,
}

/// One of the post's files, and where it goes.
struct Move<'a> {
    file: &'a PostFile,
    id: PostId,
    folder: &'a SectionFolder,
    path: String,
}

impl Refiling<'_> {
    pub fn files(&self) -> Vec<BlobId> {
        let mut files = self.site.tree.ids(self.linking_pages());
        if let Some(section) = &self.changes.section {
            files.extend(rows::index_files(self.site, section));
        }
        files
    }

    /// Goes on from a plan that holds the post's new words, at its old paths.
    pub fn add_to(&self, plan: &mut Plan, now: &ZonedDateTime) -> Result<(), Problem> {
        let site = self.site;
        let date = self.new_date(now)?;
        let moves = self.moves(date.as_ref(), now)?;
        let reworded = plan.changes.clone();
        let before = Routes::new(site, &reworded);
        let mut moved_rows = MovedRows::new(self.post, self.changes, date.as_ref());
        moved_rows.take_out(&before, plan);
        let new_paths = self.new_paths(&moves, plan)?;
        plan.report.urls.clear();
        plan.report.evidence = None;
        for one in &moves {
            self.write_page(plan, one, &new_paths, date.as_ref(), now)?;
        }
        for (old, new) in new_paths.iter().filter(|(old, _)| !self.post.has_file(old)) {
            let photo = site.tree.id(old).cloned().map(Change::Blob);
            if let Some(content) = plan
                .changes
                .get(old)
                .cloned()
                .or(photo)
                .filter(|content| *content != Change::Remove)
            {
                plan.rename(site, old, new, content);
            }
        }
        self.mend_links(plan, &before, &new_paths)?;
        let listed: Vec<_> = moves
            .iter()
            .filter(|one| !one.file.is_hidden(site))
            .map(|one| (one.folder, &one.id))
            .collect();
        moved_rows.put_in(site, plan, &listed, now);
        plan.keep_stamps_current_since(site, &reworded);
        self.keep_what_is_owed(plan, &moves);
        let token = site.layout.token(&moves[0].id);
        plan.report.moved_from = plan
            .report
            .token
            .replace(token.clone())
            .filter(|old| *old != token);
        Ok(())
    }

    /// The store knows an outdated translation without a stamp by its path and content, and both may have changed.
    fn keep_what_is_owed(&self, plan: &mut Plan, moves: &[Move]) {
        let site = self.site;
        for one in moves {
            let old_path = &one.file.path;
            let Some(Change::Text(text)) = plan.changes.get(&one.path) else {
                continue;
            };
            let old_key = site.file_key(old_path);
            let left_now = plan
                .report
                .left_behind
                .iter()
                .find(|(key, _)| Some(key) == old_key.as_ref());
            let source = left_now
                .map(|(_, source)| source)
                .or(site.translated_from(old_path));
            if let Some(source) = source.cloned()
                && Facts::of(text, None).stamp.is_none()
            {
                let key = site::file_key(&one.path, &BlobId::of(text));
                plan.report.left_behind.push((key, source));
            }
        }
    }

    fn new_date(&self, now: &ZonedDateTime) -> Result<Option<ZonedDateTime>, Problem> {
        let Some(typed) = &self.changes.date else {
            return Ok(None);
        };
        let date = dates::parse(typed, now.time_zone())?;
        if date > *now && self.site.layout.outline.hides_future_posts {
            return Err(Problem::WouldHide(typed.clone()));
        }
        Ok(Some(date))
    }

    fn moves(
        &self,
        new_date: Option<&ZonedDateTime>,
        now: &ZonedDateTime,
    ) -> Result<Vec<Move<'_>>, Problem> {
        let site = self.site;
        let day = new_date
            .or(self.post.date(site).as_ref())
            .unwrap_or(now)
            .date();
        let mut moves = Vec::new();
        for file in &self.post.files {
            let (old, mut folder) = site.layout.post_at(&file.path).ok_or(Problem::NoSuchPost)?;
            if let Some(section) = &self.changes.section {
                folder = site.layout.folder_to_write(section, &file.language)?;
            }
            let id = names::refiled(site, &old, folder, self.changes, day);
            let hiding_suffix = &file.path[paths::shown(&file.path).len()..];
            let path = folder.path_of(&id) + hiding_suffix;
            if path != file.path
                && let Some(other) = names::same_file(site, &path, |own| self.post.has_file(own))
            {
                return Err(Problem::NameTaken(other.to_owned()));
            }
            moves.push(Move {
                file,
                id,
                folder,
                path,
            });
        }
        Ok(moves)
    }

    /// Of the pages, and of the files in their bundles, by the old path.
    fn new_paths(&self, moves: &[Move], plan: &Plan) -> Result<BTreeMap<String, String>, Problem> {
        let mut new_paths = BTreeMap::new();
        for one in moves.iter().filter(|one| one.path != one.file.path) {
            let folder_of = |page| orphans::own_folder(self.site, self.post, page);
            let (Some(from), Some(to)) = (folder_of(&one.file.path), folder_of(&one.path)) else {
                new_paths.insert(one.file.path.clone(), one.path.clone());
                continue;
            };
            if self.site.tree.has_folder(to) {
                return Err(Problem::NameTaken(to.to_owned()));
            }
            let mut bundled = orphans::bundled_with(self.site, self.post, &one.file.path);
            if bundled.is_empty() && !one.id.is_bundle() && self.has_files_in(from) {
                return Err(Problem::HasAssetFolder(one.file.path.clone()));
            }
            for (path, change) in &plan.changes {
                if matches!(change, Change::Bytes(_)) && paths::parent(path) == from {
                    bundled.push(path);
                }
            }
            for file in bundled {
                new_paths.insert(file.to_owned(), paths::join(&[to, &file[from.len()..]]));
            }
            new_paths.insert(one.file.path.clone(), one.path.clone());
        }
        Ok(new_paths)
    }

    fn has_files_in(&self, folder: &str) -> bool {
        let mut files = self.site.tree.under(folder);
        files.any(|path| paths::parent(path) == folder && !paths::is_markdown(path))
    }

    fn write_page(
        &self,
        plan: &mut Plan,
        one: &Move,
        new_paths: &BTreeMap<String, String>,
        date: Option<&ZonedDateTime>,
        now: &ZonedDateTime,
    ) -> Result<(), Problem> {
        let (site, old_path) = (self.site, &one.file.path);
        let layout = &site.layout;
        let text = plan
            .text(site, old_path)
            .ok_or_else(|| Problem::NotEditable(old_path.clone()))?
            .to_owned();
        let mut page = Page::parse(&text, layout.dialect);
        let old_front = page.front.clone();
        let old_route = addresses::route(layout, old_path, site.facts(old_path));
        self.set_keys(&mut page, one, date, now);
        if self.must_state_its_address(&page, one, &old_route) {
            addresses::pin(layout, &mut page.front, &one.id, one.folder);
        }
        let stays_behind = |file: &str| site.tree.has(file) && !new_paths.contains_key(file);
        translation::move_paths(&mut page.front, old_path, &one.path, stays_behind);
        page.body = self.with_live_syntax_moved(&page.body, one)?;
        self.keep_old_address(plan, one, &mut page, &old_route)?;
        if !page.front.differs_only_as_edited() {
            return Err(Problem::TangledFrontMatter(old_path.clone()));
        }
        // In another section, every key must meet that section's schema.
        let unchanged = Some(&old_front).filter(|_| self.changes.section.is_none());
        demands::check(&one.folder.rules.schema, &page.front, unchanged).map_err(Problem::Unfit)?;
        let text = merge::with_line_endings_of(&text, page.render(layout.dialect));
        let url = addresses::url(layout, &one.path, Some(&Facts::of(&text, None)));
        let is_shared =
            |file: &PostFile| file.path != *old_path && site.url(&file.path) == site.url(old_path);
        if plan.report.urls.iter().any(|(_, taken)| *taken == url)
            && let Some(url) = url
            && !self.post.files.iter().any(is_shared)
        {
            return Err(Problem::NameTaken(url));
        }
        plan.report_page(site, &one.file.language, &one.path, &text);
        if one.path == *old_path {
            plan.write(site, old_path, text);
        } else {
            plan.rename(site, old_path, &one.path, Change::Text(text));
        }
        Ok(())
    }

    fn set_keys(
        &self,
        page: &mut Page,
        one: &Move,
        date: Option<&ZonedDateTime>,
        now: &ZonedDateTime,
    ) {
        let site = self.site;
        let is_dated_by_name =
            dates::split_dated_name(paths::file_name(one.id.name_without_index()))
                .0
                .is_some();
        let has_a_date_key = page.front.date_key().is_some();
        let mut date = date.cloned();
        // The old name may have been the only place that held the date.
        if date.is_none() && !has_a_date_key && one.path != one.file.path {
            date = self.post.date(site);
        }
        if let Some(date) = date
            && (has_a_date_key || !is_dated_by_name)
        {
            refiling::set_date(site, one.folder, page, &date, now);
        }
        if let Some(new) = &self.changes.categories {
            let source = site.facts(&self.post.origin(site).path);
            let old = source
                .map(|facts| facts.categories(site.layout.dialect.syntax))
                .unwrap_or_default();
            refiling::set_categories(site, one.folder, &mut page.front, &old, new);
        }
        if let Some(slug) = &self.changes.slug {
            refiling::set_slug(site, one.folder, &mut page.front, &names::slug(slug));
        }
    }

    /// A new slug that no key holds yet needs one, and links could not follow to an address that only the build knows.
    fn must_state_its_address(&self, page: &Page, one: &Move, old_route: &str) -> bool {
        let address_keys = ["slug", "url", "permalink", "abbrlink"];
        if self.changes.slug.is_some() && page.front.key_among(&address_keys).is_none() {
            return true;
        }
        let layout = &self.site.layout;
        let facts = Facts::of(&page.render(layout.dialect), None);
        !addresses::is_known(layout, &one.path, &facts)
            && addresses::route(layout, &one.path, Some(&facts)) != old_route
    }

    /// An include or an import names its file from the page's own folder.
    fn with_live_syntax_moved(&self, body: &str, one: &Move) -> Result<String, Problem> {
        let layout = &self.site.layout;
        let (mut from, mut to) = (paths::parent(&one.file.path), paths::parent(&one.path));
        if one.id.is_bundle() {
            (from, to) = (paths::parent(from), paths::parent(to));
        }
        let mut moved = body.to_owned();
        if from == to {
            return Ok(moved);
        }
        let live = LiveSyntax::of(&[body], layout.dialect_of(&one.path));
        let shielded = live.shield(body);
        for piece in shield::pattern()
            .find_iter(&shielded)
            .filter_map(|word| live.piece(word.as_str()))
        {
            match layout
                .generator
                .move_live_syntax(piece, &one.file.path, &one.path)
            {
                Moving::Relink | Moving::RelinkWithoutTemplates | Moving::RelinkAs(_) => {}
                Moving::Rewrite(new) if new == piece || !one.id.is_bundle() => {
                    moved = moved.replace(piece, &new)
                }
                Moving::Rewrite(_) | Moving::ShowAsText => {
                    return Err(Problem::NotEditable(one.file.path.clone()));
                }
            }
        }
        Ok(moved)
    }

    fn keep_old_address(
        &self,
        plan: &mut Plan,
        one: &Move,
        page: &mut Page,
        old: &str,
    ) -> Result<(), Problem> {
        let (site, layout) = (self.site, &self.site.layout);
        let facts = Facts::of(&page.render(layout.dialect), None);
        let new = addresses::route(layout, &one.path, Some(&facts));
        if old == new {
            return Ok(());
        }
        if names::addresses_in_use(site).contains(&new) {
            return Err(Problem::NameTaken(new));
        }
        if one.file.is_hidden(site) {
            return Ok(());
        }
        let old_url = site.url(&one.file.path);
        let are_known = old_url.is_some() && addresses::is_known(layout, &one.path, &facts);
        if !are_known || !redirects::add(site, plan, one.folder, &mut page.front, [old, &new])? {
            let lost = old_url.unwrap_or(one.file.path.clone());
            plan.report.lost_addresses.push(lost);
        }
        Ok(())
    }

    fn mend_links(
        &self,
        plan: &mut Plan,
        before: &Routes,
        new_paths: &BTreeMap<String, String>,
    ) -> Result<(), Problem> {
        let site = self.site;
        let moved = plan.changes.clone();
        let repointer = Repointer {
            before,
            after: &Routes::new(site, &moved),
            moves: new_paths,
        };
        let linking = self.linking_pages();
        for old_path in linking.iter().map(String::as_str).chain(self.post.paths()) {
            let path = repointer.new_path(old_path);
            let text = plan
                .text(site, path)
                .ok_or_else(|| Problem::NotEditable(path.to_owned()))?;
            let mended = repointer.repoint(old_path, text);
            plan.write(site, path, mended);
        }
        Ok(())
    }

    fn linking_pages(&self) -> Vec<String> {
        let mut own: BTreeSet<_> = self.post.paths().collect();
        for path in self.post.paths() {
            own.extend(orphans::bundled_with(self.site, self.post, path));
        }
        unlink::pages_linking_to(self.site, &own)
    }
}
