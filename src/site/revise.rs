//! Revising a post in every language, at the same paths.

use super::article::Article;
use super::page::{Page, Stamp};
use super::patch::{Destination, Patch};
use super::plan::Plan;
use super::posts::Post;
use super::routes::Routes;
use super::rows::{update_row, wanted_indexes};
use super::tree::{self, BlobId, Change};
use super::units::{Memories, Memory};
use super::{Problem, Site};

pub fn wanted(site: &Site, post: &Post) -> Vec<BlobId> {
    let translated_from =
        post.paths().filter_map(|path| Some(site.facts(path)?.stamp.as_ref()?.blob.clone())).collect();
    [site.tree.ids(post.paths()), translated_from, wanted_indexes(site, &post.id.section)].concat()
}

/// The page that a revision starts from.
pub fn source(site: &Site, post: &Post) -> Result<Page, Problem> {
    let path = &post.origin(site).path;
    if post.id.extension == ".mdx" {
        return Err(Problem::NotEditable(path.clone()));
    }
    Ok(Page::parse(site.editable_text(path)?, site.layout.generator()))
}

/// The title, description and blocks that have changed since the translations were made.
pub fn translatable(site: &Site, post: &Post, new: &Article) -> Result<Vec<String>, Problem> {
    let (current, mut texts) = (source(site, post)?, Vec::new());
    for path in post.paths() {
        texts.extend(patch_for(site, path, &current, new)?.translatable());
    }
    Ok(texts)
}

/// It starts from the source as this page last matched it, which is older than `current` if that was edited by hand.
fn patch_for(site: &Site, path: &str, current: &Page, new: &Article) -> Result<Patch, Problem> {
    let stamped = site.facts(path).and_then(|facts| site.texts.get(&facts.stamp.as_ref()?.blob));
    let made_from = stamped.map(|text| Page::parse(text, site.layout.generator()));
    Patch::revising(made_from.as_ref().unwrap_or(current), current, new, site.layout.dialect)
        .ok_or_else(|| Problem::NotEditable(path.to_owned()))
}

/// `based_on` is the source that the owner saw the revision against.
pub fn plan(site: &Site, post: &Post, based_on: &BlobId, new: &Article, memories: &Memories) -> Result<Plan, Problem> {
    let (layout, origin) = (&site.layout, post.origin(site));
    if site.tree.id(&origin.path) != Some(based_on) {
        return Err(Problem::Clash(vec![origin.path.clone()]));
    }
    let current = source(site, post)?;
    let nothing = Memory::new();
    let routes = Routes::current(site);
    let mut plan = Plan::default();
    let mut revised_source = None;
    for version in [origin].into_iter().chain(post.versions.iter().filter(|version| version.path != origin.path)) {
        let memory = revised_source.is_some().then(|| memories.get(&version.language).unwrap_or(&nothing));
        let to = Destination {
            routes: &routes,
            origin: &origin.path,
            path: &version.path,
            language: &version.language,
            memory,
        };
        let page = Page::parse(site.editable_text(&version.path)?, layout.generator());
        let patch = patch_for(site, &version.path, &current, new)?;
        let Some(mut page) = patch.apply(&page, &to, &mut plan.report.dead_links) else {
            if memory.is_none() {
                return Err(Problem::NotEditable(version.path.clone()));
            }
            plan.report.missing.push(version.language.clone());
            continue;
        };
        if let Some(blob) = &revised_source {
            Stamp { language: origin.language.clone(), blob: Clone::clone(blob) }.write(&mut page.front);
        }
        let text = page.render(layout.dialect);
        revised_source.get_or_insert_with(|| tree::blob_id(text.as_bytes()));
        plan.write_page(site, &version.language, &version.path, text);
        update_row(site, &mut plan, &post.id, &to, &page, &patch);
    }
    if !matches!(plan.changes.get(&origin.path), Some(Change::Text(_))) {
        plan.changes.clear();
    }
    (plan.report.title, plan.report.token) = (new.title.clone(), Some(layout.token(&post.id)));
    Ok(plan)
}
