//! Deleting a post, taking it off the site, and putting it back.

use super::facts::image_words;
use super::front_matter::FrontMatter;
use super::generator::{HIDDEN_SUFFIX, Hiding};
use super::page::Page;
use super::plan::Plan;
use super::posts::Post;
use super::publish::{add_row, choose_place, wanted_indexes};
use super::routes::{Routes, decode};
use super::tree::{self, BlobId, Change, Changes};
use super::{Problem, Site, regex, relink, unlink};
use jiff::ZonedDateTime;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashSet};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Removal {
    Delete,
    Unpublish,
}

/// What else a removal touches. Needs the site's facts, but no file's text.
#[derive(Debug, Default)]
pub struct Impact {
    /// Pages whose links become plain text.
    pub linking: Vec<String>,
    pub indexes: Vec<String>,
    /// Files that name the post outside a link, such as the site's configuration. The bot leaves them to the owner.
    pub mentions: Vec<String>,
    /// Images that nothing else uses.
    pub images: Vec<String>,
}

impl Impact {
    pub fn of(site: &Site, post: &Post) -> Self {
        let is_listing = |path: &String| unlink::is_index(path) && site.layout.post_at(path).is_none();
        let (indexes, linking) =
            unlink::pages_linking_to(site, &post.paths().collect()).into_iter().partition(is_listing);
        let name = decode(post.id.name.trim_end_matches("/index"));
        let names_it = |text: &str| {
            let text = decode(text);
            text.match_indices(&name).any(|(at, _)| {
                text[..at].ends_with(['/', '\'', '"'])
                    && regex!(r#"^(\.md|\.html|/)?(['"`#\s]|$)"#).is_match(&text[at + name.len()..])
            })
        };
        let unchanged = Changes::new();
        let routes = Routes::new(site, &unchanged);
        let is_own = |path: &str| post.paths().any(|own| own == path);
        let points_at_it = |path: &&str| {
            let mut targets = site.facts(path).into_iter().flat_map(|facts| &facts.mentions);
            !is_own(path) && targets.any(|target| routes.follow_recorded(path, target).path().is_some_and(is_own))
        };
        let settings = site.settings.iter().filter(|(_, text)| names_it(text)).map(|(path, _)| path.as_str());
        let mentions = settings.chain(site.tree.paths().filter(points_at_it)).map(str::to_owned).collect();
        Self { linking, indexes, mentions, images: own_images(site, post) }
    }

    pub fn wanted(&self, site: &Site, post: &Post) -> Vec<BlobId> {
        site.tree.ids(self.linking.iter().chain(&self.indexes).map(String::as_str).chain(post.paths()))
    }
}

pub fn plan(site: &Site, post: &Post, impact: &Impact, removal: Removal) -> Result<Plan, Problem> {
    let mut plan = about(site, post);
    for version in &post.versions {
        match removal {
            Removal::Delete => drop(plan.changes.insert(version.path.clone(), Change::Remove)),
            Removal::Unpublish if version.is_hidden(site) => {}
            Removal::Unpublish => hide(site, &mut plan, &version.path)?,
        }
    }
    if removal == Removal::Delete {
        plan.changes.extend(impact.images.iter().map(|path| (path.clone(), Change::Remove)));
    }
    let unchanged = Changes::new();
    let routes = Routes::new(site, &unchanged);
    for path in impact.linking.iter().chain(&impact.indexes) {
        let mended = unlink::without_links(&routes, path, site.editable_text(path)?, |target| {
            post.paths().any(|own| own == target)
        });
        plan.write(site, path, mended);
    }
    plan.report.unlinked = impact.linking.iter().cloned().collect();
    plan.keep_stamps_current(site);
    Ok(plan)
}

pub fn wanted_to_republish(site: &Site, post: &Post) -> Vec<BlobId> {
    [site.tree.ids(post.paths()), wanted_indexes(site, &post.id.section)].concat()
}

/// Shows the post again, with a new index row and without the links that have died meanwhile.
pub fn republish(site: &Site, post: &Post, now: &ZonedDateTime) -> Result<Plan, Problem> {
    let (layout, mut plan) = (&site.layout, about(site, post));
    let mut shown = Vec::new();
    for version in post.versions.iter().filter(|version| version.is_hidden(site)) {
        let text = site.editable_text(&version.path)?;
        let (path, text) = match (version.path.strip_suffix(HIDDEN_SUFFIX), layout.generator().hiding()) {
            (Some(path), _) if site.tree.has(path) => return Err(Problem::Clash(vec![path.to_owned()])),
            (None, Hiding::Flag { key, .. }) => (version.path.as_str(), with_front(text, |front| front.remove(key))),
            (path, _) => (path.unwrap_or(&version.path), text.to_owned()),
        };
        plan.changes.insert(version.path.clone(), Change::Remove);
        plan.changes.insert(path.to_owned(), Change::Text(text.clone()));
        shown.push((&version.language, path, text));
    }
    let afterwards = plan.changes.clone();
    let routes = Routes::new(site, &afterwards);
    let date = post.date(site).unwrap_or_else(|| now.clone());
    let mut place = None;
    for (language, path, text) in shown {
        let text = relink::prune(&routes, path, &text, &mut plan.report.dead_links);
        let article = Page::parse(&text, layout.generator()).article(layout.dialect);
        plan.write_page(site, language, path, text);
        place = place.or_else(|| choose_place(&routes, &post.id.section, |index| index.choose(None, &article.tags)));
        if let Some(shelf) = layout.shelf(&post.id.section, language) {
            add_row(&routes, &mut plan, shelf, &post.id, place.as_ref(), &article, &date);
        }
    }
    plan.keep_stamps_current(site);
    Ok(plan)
}

fn about(site: &Site, post: &Post) -> Plan {
    let mut plan = Plan::default();
    (plan.report.title, plan.report.token) = (post.title(site), Some(site.layout.token(&post.id)));
    plan
}

fn hide(site: &Site, plan: &mut Plan, path: &str) -> Result<(), Problem> {
    match site.layout.generator().hiding() {
        Hiding::Flag { key, value } => {
            plan.write(site, path, with_front(site.editable_text(path)?, |front| front.set(key, &value.into())))
        }
        Hiding::Rename => {
            let hidden = format!("{path}{HIDDEN_SUFFIX}");
            let blob = site
                .tree
                .id(path)
                .filter(|_| !site.tree.has(&hidden))
                .ok_or_else(|| Problem::Clash(vec![hidden.clone()]))?;
            plan.changes.extend([(hidden, Change::Blob(blob.clone())), (path.to_owned(), Change::Remove)]);
        }
    }
    Ok(())
}

fn with_front(text: &str, change: impl FnOnce(&mut FrontMatter)) -> String {
    let (front, body) = FrontMatter::split(text).unwrap_or((None, text));
    let mut front = front.unwrap_or_default();
    change(&mut front);
    front.render() + body
}

fn own_images(site: &Site, post: &Post) -> Vec<String> {
    let unchanged = Changes::new();
    let routes = Routes::new(site, &unchanged);
    let mut shown = BTreeSet::new();
    for path in post.paths() {
        let targets = site.facts(path).into_iter().flat_map(|facts| &facts.links);
        shown.extend(targets.filter_map(|target| routes.follow_recorded(path, target).path().map(str::to_owned)));
    }
    unused_images(site, shown, |path| post.paths().any(|own| own == path))
}

/// Those of `candidates` that are images which no file mentions, apart from the files that are leaving.
pub(super) fn unused_images(
    site: &Site,
    candidates: impl IntoIterator<Item = String>,
    is_leaving: impl Fn(&str) -> bool,
) -> Vec<String> {
    let others = site.fact_sources().filter(|(path, _)| !is_leaving(path)).filter_map(|(_, id)| site.facts.get(id));
    let in_use: HashSet<_> = others.flat_map(|facts| &facts.images).collect();
    let is_unused =
        |path: &String| image_words(tree::file_name(path)).pop_last().is_some_and(|word| !in_use.contains(&word));
    candidates.into_iter().filter(is_unused).collect()
}
