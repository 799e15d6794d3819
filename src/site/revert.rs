//! Reversing one commit on top of everything that came after it.

use super::diff::compare;
use super::generator::HIDDEN_SUFFIX;
use super::layout::split_extension;
use super::orphans::Mentions;
use super::plan::Plan;
use super::posts::Post;
use super::routes::Routes;
use super::tree::{BlobId, Change, Tree};
use super::{Problem, Site, image_names, links, unlink};
use similar::DiffTag;
use std::collections::BTreeSet;
use std::sync::Arc;

pub struct Reversal {
    before: Arc<Tree>,
    after: Arc<Tree>,
    touched: BTreeSet<String>,
}

impl Reversal {
    pub fn new(before: Arc<Tree>, after: Arc<Tree>) -> Self {
        let touched = before
            .paths()
            .chain(after.paths())
            .filter(|path| before.id(path) != after.id(path))
            .map(str::to_owned)
            .collect();
        Self {
            before,
            after,
            touched,
        }
    }

    /// Needs the site's facts.
    pub fn wanted(&self, site: &Site) -> Vec<BlobId> {
        let pages = || {
            self.touched
                .iter()
                .filter(|path| split_extension(path).is_some())
        };
        let may_leave = pages()
            .filter(|path| site.tree.has(path) && !unlink::is_index(path))
            .map(String::as_str)
            .collect();
        let linking = site.tree.ids(unlink::pages_linking_to(site, &may_leave));
        [
            self.before.ids(pages()),
            self.after.ids(pages()),
            site.tree.ids(pages()),
            linking,
        ]
        .concat()
    }

    pub fn plan(&self, site: &Site) -> Result<Plan, Problem> {
        let mut plan = Plan::default();
        if self.is_reversed_already(site) {
            return Ok(plan);
        }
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
        clashes.extend(self.twins_in_the_way(site, &plan));
        if !clashes.is_empty() {
            return Err(Problem::Clash(clashes));
        }
        self.keep_adopted_images(site, &mut plan);
        self.mend_links(site, &mut plan)?;
        let post = self
            .touched
            .iter()
            .filter(|path| self.before.has(path) != self.after.has(path))
            .find_map(|path| site.layout.post_at(path));
        if let Some((post, _)) = post {
            let afterwards = Routes::new(site, &plan.changes);
            let paths = || {
                site.layout
                    .shelves_of(&post.section)
                    .map(|shelf| shelf.path(&post))
                    .flat_map(|path| [path.clone() + HIDDEN_SUFFIX, path])
            };
            let remaining: Vec<_> = paths().filter(|path| afterwards.exists(path)).collect();
            let made_the_post = !paths().any(|path| self.before.has(&path));
            // A translation that was added later would be left on the site without its source.
            if made_the_post && !remaining.is_empty() && !plan.changes.is_empty() {
                return Err(Problem::Clash(remaining));
            }
            plan.report.is_removal = remaining.is_empty();
            plan.report.token = Some(site.layout.token(&post));
        }
        Ok(plan)
    }

    /// Adds to `plan`, which shows `post` again, the rows and links that this commit took out of other pages.
    ///
    /// A page that has since changed in the same place is left as it is.
    pub(super) fn restore_links_to(&self, site: &Site, post: &Post, plan: &mut Plan) {
        let shown = plan.changes.clone();
        let afterwards = Routes::new(site, &shown);
        let old_site = Site {
            tree: self.before.clone(),
            ..site.clone()
        };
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

    /// Whether every page that the commit added is gone, and every one that it removed is back, shown or hidden.
    fn is_reversed_already(&self, site: &Site) -> bool {
        let added_or_removed = self
            .touched
            .iter()
            .filter(|path| self.before.has(path) != self.after.has(path));
        let is_a_post = |path: &&String| site.layout.post_at(path).is_some();
        let pages: Vec<_> = added_or_removed.filter(is_a_post).collect();
        let is_as_before = |path: &&String| {
            let is_hidden_since = !self.touched.contains(&twin(path)) && site.tree.has(&twin(path));
            (site.tree.has(path) || is_hidden_since) == self.before.has(path)
        };
        !pages.is_empty() && pages.iter().all(is_as_before)
    }

    /// A page must not return beside its own hidden or shown form, nor from a form that has since been deleted.
    fn twins_in_the_way(&self, site: &Site, plan: &Plan) -> Vec<String> {
        let afterwards = Routes::new(site, &plan.changes);
        let returning = plan
            .changes
            .keys()
            .filter(|path| !site.tree.has(path) && site.layout.post_at(path).is_some());
        let is_in_the_way =
            |twin: &String| afterwards.exists(twin) || self.after.has(twin) && !site.tree.has(twin);
        returning
            .map(|path| twin(path))
            .filter(is_in_the_way)
            .collect()
    }

    /// Whether an index lists again, in whatever words, every post that the commit took out of it.
    fn lists_them_again(&self, site: &Site, path: &str) -> bool {
        let old_site = Site {
            tree: self.before.clone(),
            facts: Default::default(),
            ..site.clone()
        };
        let (then, now) = (Routes::current(&old_site), Routes::current(site));
        let listed = |tree: &Tree| {
            let text = tree.id(path).and_then(|id| site.texts.get(id));
            let mut pages = BTreeSet::new();
            for link in links::find(text.map_or("", String::as_str)) {
                let resolved = [&now, &then]
                    .into_iter()
                    .find_map(|routes| routes.follow(path, &link).path().map(str::to_owned));
                pages.insert(resolved.unwrap_or(link.target));
            }
            pages
        };
        let taken_out = &listed(&self.before) - &listed(&self.after);
        !taken_out.is_empty() && taken_out.is_subset(&listed(&site.tree))
    }

    /// `None` if later work would be lost.
    fn reversed(&self, site: &Site, path: &str) -> Option<Change> {
        let text = |tree: &Tree| site.texts.get(tree.id(path)?);
        if site.tree.id(path) != self.after.id(path) {
            if unlink::is_listing(site, path) && self.lists_them_again(site, path) {
                return text(&site.tree).cloned().map(Change::Text);
            }
            return reverse_lines(text(&self.before)?, text(&self.after)?, text(&site.tree)?)
                .map(Change::Text);
        }
        Some(match (text(&self.before), self.before.id(path)) {
            (Some(text), _) => Change::Text(text.clone()),
            (None, Some(blob)) => Change::Blob(blob.clone()),
            (None, None) => Change::Remove,
        })
    }

    fn keep_adopted_images(&self, site: &Site, plan: &mut Plan) {
        let mentions = Mentions::outside(site, |path| self.touched.contains(path));
        let is_adopted =
            |path: &str| image_names::word_of(path).is_some() && !mentions.leave_unused(path);
        plan.changes
            .retain(|path, change| *change != Change::Remove || !is_adopted(path));
    }

    /// Later pages may link to what leaves, and what returns may link to what has left since.
    fn mend_links(&self, site: &Site, plan: &mut Plan) -> Result<(), Problem> {
        let reversed = plan.changes.clone();
        let (afterwards, now) = (Routes::new(site, &reversed), Routes::current(site));
        let is_gone = |path: &str| !afterwards.is_published(path);
        let leaving = reversed
            .keys()
            .map(String::as_str)
            .filter(|path| now.is_published(path) && is_gone(path))
            .collect();
        let old_site = Site {
            tree: self.before.clone(),
            ..site.clone()
        };
        let then = Routes::current(&old_site);
        let linking = unlink::pages_linking_to(site, &leaving);
        let returning = reversed.keys().filter(|path| site.layout.is_page(path));
        for (path, routes) in linking
            .iter()
            .map(|path| (path, &now))
            .chain(returning.map(|path| (path, &then)))
        {
            if afterwards.is_published(path) {
                let text = plan
                    .text(site, path)
                    .ok_or_else(|| Problem::NotEditable(path.clone()))?;
                let mended = unlink::without_links(routes, path, text, is_gone);
                if mended != text {
                    plan.report.unlinked.insert(path.clone());
                    plan.write(site, path, mended);
                }
            }
        }
        Ok(())
    }
}

/// The hidden form of a shown page's path, or the other way round.
fn twin(path: &str) -> String {
    match path.strip_suffix(HIDDEN_SUFFIX) {
        Some(shown) => shown.to_owned(),
        None => format!("{path}{HIDDEN_SUFFIX}"),
    }
}

/// Takes the change from `before` to `after` out of `now`.
///
/// Unlike a three-way merge, a later change to the neighbouring line is no clash: index rows are always neighbours.
fn reverse_lines(before: &str, after: &str, now: &str) -> Option<String> {
    let [before, after, now] =
        [before, after, now].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut position_now = vec![None; after.len()];
    for (tag, old, new) in compare(&after, &now) {
        if tag == DiffTag::Equal {
            old.zip(new)
                .for_each(|(old, new)| position_now[old] = Some(new));
        }
    }
    let mut lines: Vec<String> = now
        .iter()
        .map(|line| line.to_string())
        .chain([String::new()])
        .collect();
    for (tag, added, removed) in compare(&after, &before) {
        let is_back_already = added.is_empty()
            && now
                .windows(removed.len().max(1))
                .any(|window| *window == before[removed.clone()]);
        if tag == DiffTag::Equal
            || is_back_already && before[removed.clone()].iter().any(|line| line.len() > 8)
        {
            continue;
        }
        let positions: Vec<_> = position_now[added.clone()]
            .iter()
            .copied()
            .collect::<Option<_>>()?;
        for &position in &positions {
            lines[position].clear();
        }
        let after_previous = || {
            position_now[..added.start]
                .iter()
                .rev()
                .find_map(|position| Some((*position)? + 1))
        };
        let at = positions
            .first()
            .copied()
            .or_else(|| position_now.get(added.start).copied().flatten())
            .or_else(after_previous);
        lines[at.unwrap_or_default()].insert_str(0, &before[removed].concat());
    }
    Some(lines.concat())
}
