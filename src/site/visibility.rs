//! Taking a post off the site without deleting it, and putting it back.

use super::front_matter::FrontMatter;
use super::generator::{HIDDEN_SUFFIX, Hiding};
use super::page::Page;
use super::plan::Plan;
use super::posts::Post;
use super::routes::Routes;
use super::rows::{add_row, choose_place, wanted_indexes};
use super::tree::{BlobId, Change};
use super::{Problem, Site, relink};
use jiff::ZonedDateTime;

pub fn wanted_to_republish(site: &Site, post: &Post) -> Vec<BlobId> {
    [site.tree.ids(post.paths()), wanted_indexes(site, &post.id.section)].concat()
}

/// Shows the post again, with a new index row and without the links that have died meanwhile.
pub fn republish(site: &Site, post: &Post, now: &ZonedDateTime) -> Result<Plan, Problem> {
    let (layout, mut plan) = (&site.layout, Plan::about(site, post));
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

pub(super) fn hide(site: &Site, plan: &mut Plan, path: &str) -> Result<(), Problem> {
    match site.layout.generator().hiding() {
        Hiding::Flag { key, value } => {
            plan.write(site, path, with_front(site.editable_text(path)?, |front| front.set(key, &value.into())));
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
