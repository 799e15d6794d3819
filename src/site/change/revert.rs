//! Reversing one commit on top of everything that came after it.

use super::orphans::Mentions;
use super::plan::Plan;
use super::reverse_lines;
use crate::site::content::image_names;
use crate::site::content::loading::{Loaded, Needs};
use crate::site::content::posts::Post;
use crate::site::content::site::Site;
use crate::site::ids::{BlobId, PostToken};
use crate::site::linking::routes::Routes;
use crate::site::linking::unlink;
use crate::site::paths::{self, HIDDEN_SUFFIX};
use crate::site::problem::Problem;
use crate::site::text::links;
use crate::site::tree::{Change, Tree};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone)]
pub struct Reversal {
    before: Arc<Tree>,
    after: Arc<Tree>,
    touched: BTreeSet<String>,
}

impl Needs for Reversal {
    fn files(&self, site: &Site) -> Vec<BlobId> {
        let pages: Vec<_> = self
            .touched
            .iter()
            .filter(|path| paths::is_markdown(path))
            .collect();
        let mut may_leave = BTreeSet::new();
        for path in &pages {
            if site.tree.has(path) && !unlink::is_listing(site, path) {
                may_leave.insert(path.as_str());
            }
        }
        let linking = site.tree.ids(unlink::pages_linking_to(site, &may_leave));
        [
            self.before.ids(&pages),
            self.after.ids(&pages),
            site.tree.ids(&pages),
            linking,
        ]
        .concat()
    }
}

pub fn plan(loaded: &Loaded<Reversal>) -> Result<Plan, Problem> {
    let site = loaded.site();
    let reversal = loaded.request();
    let mut plan = Plan::default();
    if reversal.is_reversed_already(site) {
        return Ok(plan);
    }
    reversal.reverse_files(site, &mut plan)?;
    reversal.keep_adopted_images(site, &mut plan);
    reversal.mend_links(site, &mut plan)?;
    reversal.report_post(site, &mut plan)?;
    Ok(plan)
}

impl Reversal {
    pub fn new(before: Arc<Tree>, after: Arc<Tree>) -> Self {
        let all = before.paths().chain(after.paths());
        let touched = all
            .filter(|path| before.id(path) != after.id(path))
            .map(str::to_owned)
            .collect();
        Self {
            before,
            after,
            touched,
        }
    }

    /// Adds to `plan`, which shows `post` again, the rows and links that this commit took out of other pages.
    ///
    /// A page that has since changed in the same place is left as it is.
    pub(super) fn restore_links_to(&self, site: &Site, post: &Post, plan: &mut Plan) {
        let shown = plan.changes.clone();
        let afterwards = Routes::new(site, &shown);
        let old_site = site.with_tree(self.before.clone());
        let then = Routes::current(&old_site);
        for path in &self.touched {
            let is_own = site
                .layout
                .post_at(path)
                .is_some_and(|(id, _)| id == post.id);
            if !is_own
                && site.tree.has(path)
                && let Some(Change::Text(text)) = self.reversed(site, path)
            {
                let mended = unlink::without_links(&then, path, &text, |target| {
                    !afterwards.is_published(target)
                });
                plan.write(site, path, mended);
            }
        }
    }

    fn reverse_files(&self, site: &Site, plan: &mut Plan) -> Result<(), Problem> {
        let mut clashes = Vec::new();
        for path in self
            .touched
            .iter()
            .filter(|path| site.tree.id(path) != self.before.id(path))
        {
            match self.reversed(site, path) {
                Some(Change::Text(text)) => plan.write(site, path, text),
                Some(change) => {
                    plan.changes.insert(path.clone(), change);
                }
                None => clashes.push(path.clone()),
            }
            if self.before.is_executable(path) && !site.tree.has(path) {
                plan.executable.insert(path.clone());
            }
        }
        clashes.extend(self.twins_in_the_way(site, plan));
        if clashes.is_empty() {
            Ok(())
        } else {
            Err(Problem::Clash(clashes))
        }
    }

    /// `None` if later work would be lost.
    fn reversed(&self, site: &Site, path: &str) -> Option<Change> {
        let text_in = |tree: &Tree| {
            if paths::is_markdown(path) {
                site.blob_text(tree.id(path)?)
            } else {
                None
            }
        };
        if site.tree.id(path) == self.after.id(path) {
            return Some(match (text_in(&self.before), self.before.id(path)) {
                (Some(text), _) => Change::Text(text.to_owned()),
                (None, Some(blob)) => Change::Blob(blob.clone()),
                (None, None) => Change::Remove,
            });
        }
        let now = text_in(&site.tree)?;
        if unlink::is_listing(site, path) && self.lists_them_again(site, path) {
            return Some(Change::Text(now.to_owned()));
        }
        reverse_lines::reverse(text_in(&self.before)?, text_in(&self.after)?, now).map(Change::Text)
    }

    fn posts_added_or_removed<'a>(&'a self, site: &Site) -> Vec<&'a String> {
        let added_or_removed = self
            .touched
            .iter()
            .filter(|path| self.before.has(path) != self.after.has(path));
        added_or_removed
            .filter(|path| site.layout.is_post(path))
            .collect()
    }

    /// Whether every page that the commit added is gone, and every one that it removed is back, shown or hidden.
    fn is_reversed_already(&self, site: &Site) -> bool {
        let pages = self.posts_added_or_removed(site);
        for path in &pages {
            let is_there_as_its_twin =
                !self.touched.contains(&twin(path)) && site.tree.has(&twin(path));
            let is_there = site.tree.has(path) || is_there_as_its_twin;
            if is_there != self.before.has(path) {
                return false;
            }
        }
        !pages.is_empty()
    }

    /// A page must not return beside its own hidden or shown form, nor from a form that has since been deleted.
    fn twins_in_the_way(&self, site: &Site, plan: &Plan) -> Vec<String> {
        let afterwards = Routes::new(site, &plan.changes);
        let returning = plan
            .changes
            .keys()
            .filter(|path| !site.tree.has(path) && site.layout.is_post(path));
        let is_in_the_way =
            |twin: &String| afterwards.exists(twin) || self.after.has(twin) && !site.tree.has(twin);
        returning
            .map(|path| twin(path))
            .filter(is_in_the_way)
            .collect()
    }

    /// Whether an index lists again, in whatever words, every post that the commit took out of it.
    fn lists_them_again(&self, site: &Site, path: &str) -> bool {
        let old_site = site.with_tree(self.before.clone()).without_facts();
        let then = Routes::current(&old_site);
        let now = Routes::current(site);
        let listed_in = |tree: &Tree| {
            let text = tree.id(path).and_then(|id| site.blob_text(id));
            let mut pages = BTreeSet::new();
            for link in links::find(text.unwrap_or_default()) {
                let page = now
                    .follow(path, &link)
                    .into_path()
                    .or_else(|| then.follow(path, &link).into_path());
                pages.insert(page.unwrap_or(link.target));
            }
            pages
        };
        let taken_out = &listed_in(&self.before) - &listed_in(&self.after);
        !taken_out.is_empty() && taken_out.is_subset(&listed_in(&site.tree))
    }

    fn keep_adopted_images(&self, site: &Site, plan: &mut Plan) {
        let mentions = Mentions::outside(site, |path| self.touched.contains(path));
        let returning: BTreeSet<_> = self
            .touched
            .iter()
            .filter_map(|path| self.before.id(path))
            .collect();
        let has_only_moved =
            |path: &str| site.tree.id(path).is_some_and(|id| returning.contains(id));
        let is_adopted = |path: &str| {
            image_names::word_of(path).is_some()
                && !mentions.leave_unused(path)
                && !has_only_moved(path)
        };
        plan.changes
            .retain(|path, change| *change != Change::Remove || !is_adopted(path));
    }

    /// Later pages may link to what leaves, and what returns may link to what has left since.
    fn mend_links(&self, site: &Site, plan: &mut Plan) -> Result<(), Problem> {
        let reversed = plan.changes.clone();
        let afterwards = Routes::new(site, &reversed);
        let now = Routes::current(site);
        let changed = reversed.keys().map(String::as_str);
        let leaving = changed
            .filter(|path| now.is_published(path) && !afterwards.is_published(path))
            .collect();
        for path in unlink::pages_linking_to(site, &leaving) {
            mend_page(&now, &afterwards, &path, plan)?;
        }
        let old_site = site.with_tree(self.before.clone());
        let then = Routes::current(&old_site);
        for path in reversed.keys().filter(|path| site.layout.is_page(path)) {
            mend_page(&then, &afterwards, path, plan)?;
        }
        Ok(())
    }

    /// Where the commit moved a post: the token that it gave the post, and the one that the post had before.
    fn move_among(&self, site: &Site, pages: &[&String]) -> Option<[PostToken; 2]> {
        let token_in = |tree: &Tree| {
            let path = pages.iter().find(|path| tree.has(path))?;
            Some(site.layout.token(&site.layout.post_at(path)?.0))
        };
        let tokens = [token_in(&self.after)?, token_in(&self.before)?];
        (tokens[0] != tokens[1]).then_some(tokens)
    }

    /// Says which post leaves or returns, if one does.
    fn report_post(&self, site: &Site, plan: &mut Plan) -> Result<(), Problem> {
        let pages = self.posts_added_or_removed(site);
        let Some((post, _)) = pages.first().and_then(|path| site.layout.post_at(path)) else {
            return Ok(());
        };
        if let Some([from, to]) = self.move_among(site, &pages) {
            plan.report.moved_from = Some(from);
            plan.report.token = Some(to);
            return Ok(());
        }
        let mut possible_paths = Vec::new();
        for folder in site.layout.folders_of(&post.section) {
            let path = folder.path_of(&post);
            possible_paths.extend([twin(&path), path]);
        }
        let made_the_post = !possible_paths.iter().any(|path| self.before.has(path));
        let afterwards = Routes::new(site, &plan.changes);
        let remaining: Vec<_> = possible_paths
            .into_iter()
            .filter(|path| afterwards.exists(path))
            .collect();
        // A translation that was added later would be left on the site without its source.
        if made_the_post && !remaining.is_empty() && !plan.changes.is_empty() {
            return Err(Problem::Clash(remaining));
        }
        plan.report.is_removal = remaining.is_empty();
        plan.report.token = Some(site.layout.token(&post));
        Ok(())
    }
}

/// `resolving` sees a tree in which the page's links still lead somewhere.
fn mend_page(
    resolving: &Routes,
    afterwards: &Routes,
    path: &str,
    plan: &mut Plan,
) -> Result<(), Problem> {
    if !afterwards.is_published(path) {
        return Ok(());
    }
    let site = afterwards.site;
    let text = plan
        .text(site, path)
        .ok_or_else(|| Problem::NotEditable(path.to_owned()))?;
    let mended = unlink::without_links(resolving, path, text, |target| {
        !afterwards.is_published(target)
    });
    if mended != text {
        plan.report.unlinked.insert(path.to_owned());
        plan.write(site, path, mended);
    }
    Ok(())
}

/// The hidden form of a shown page's path, or the other way round.
fn twin(path: &str) -> String {
    match path.strip_suffix(HIDDEN_SUFFIX) {
        Some(shown) => shown.to_owned(),
        None => format!("{path}{HIDDEN_SUFFIX}"),
    }
}
