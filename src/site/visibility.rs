//! Taking a post off the site without deleting it, and putting it back.

use super::front_matter::FrontMatter;
use super::generator::{HIDDEN_SUFFIX, Hiding};
use super::page::Page;
use super::plan::Plan;
use super::posts::Post;
use super::relink::Pruner;
use super::revert::Reversal;
use super::routes::Routes;
use super::rows::{add_row, choose_place, wanted_indexes};
use super::tree::{BlobId, Change};
use super::{Problem, Site, links, merge};
use jiff::ZonedDateTime;
use std::collections::BTreeSet;

pub fn wanted_to_republish(site: &Site, post: &Post) -> Vec<BlobId> {
    [
        site.tree.ids(post.paths()),
        wanted_indexes(site, &post.id.section),
    ]
    .concat()
}

/// Shows the post again. `hiding` is the commit that hid it, from which its rows and the links to it come back.
pub fn republish(
    site: &Site,
    post: &Post,
    hiding: Option<&Reversal>,
    now: &ZonedDateTime,
) -> Result<Plan, Problem> {
    let layout = &site.layout;
    let mut plan = Plan::about(site, post);
    let mut shown = Vec::new();
    for version in post
        .versions
        .iter()
        .filter(|version| version.is_hidden(site))
    {
        let (path, text) = show(site, &mut plan, &version.path)?;
        shown.push((&version.language, path, text));
    }
    if shown.is_empty() {
        return Ok(plan);
    }
    if let Some(hiding) = hiding {
        hiding.restore_links_to(site, post, &mut plan);
    }
    let afterwards = plan.changes.clone();
    let routes = Routes::new(site, &afterwards);
    let date = post.date(site).unwrap_or_else(|| now.clone());
    let mut place = None;
    for (language, path, text) in shown {
        let text = without_fatal_links(&routes, path, &text, &mut plan.report.dead_links);
        let article = Page::parse(&text, layout.generator()).article(layout.dialect);
        plan.write_page(site, language, path, text);
        place = place.or_else(|| {
            choose_place(&routes, &post.id.section, |index| {
                index.choose(None, &article.tags)
            })
        });
        if let Some(shelf) = layout.shelf(&post.id.section, language) {
            add_row(
                &routes,
                &mut plan,
                shelf,
                &post.id,
                place.as_ref(),
                &article,
                &date,
            );
        }
    }
    plan.keep_stamps_current(site);
    Ok(plan)
}

pub(super) fn hide(site: &Site, plan: &mut Plan, path: &str) -> Result<(), Problem> {
    match site.layout.generator().hiding() {
        Hiding::Flag { key, value } => {
            plan.write(
                site,
                path,
                with_front_matter(site, path, |front| front.set(key, &value.into()))?,
            );
        }
        Hiding::Rename => {
            let hidden = format!("{path}{HIDDEN_SUFFIX}");
            let Some(blob) = site.tree.id(path).filter(|_| !site.tree.has(&hidden)) else {
                return Err(Problem::Clash(vec![hidden]));
            };
            rename(site, plan, path, &hidden, Change::Blob(blob.clone()));
        }
    }
    Ok(())
}

/// Returns the page's path and text once it is shown.
fn show<'a>(site: &Site, plan: &mut Plan, hidden: &'a str) -> Result<(&'a str, String), Problem> {
    if let Some(path) = hidden.strip_suffix(HIDDEN_SUFFIX) {
        if site.tree.has(path) {
            return Err(Problem::Clash(vec![path.to_owned()]));
        }
        let text = site.editable_text(hidden)?.to_owned();
        rename(site, plan, hidden, path, Change::Text(text.clone()));
        return Ok((path, text));
    }
    let text = match site.layout.generator().hiding() {
        Hiding::Flag { key, .. } => with_front_matter(site, hidden, |front| front.remove(key))?,
        Hiding::Rename => site.editable_text(hidden)?.to_owned(),
    };
    plan.write(site, hidden, text.clone());
    Ok((hidden, text))
}

fn rename(site: &Site, plan: &mut Plan, from: &str, to: &str, content: Change) {
    plan.changes.insert(from.to_owned(), Change::Remove);
    plan.changes.insert(to.to_owned(), content);
    if site.tree.is_executable(from) {
        plan.executable.insert(to.to_owned());
    }
}

/// Only a dead link that would fail the build is touched, since nothing previews this change.
fn without_fatal_links(
    routes: &Routes,
    path: &str,
    text: &str,
    dead: &mut BTreeSet<String>,
) -> String {
    let unchecked = links::find(text)
        .into_iter()
        .filter(|link| !routes.is_checked_by_the_build(link));
    let spared = unchecked.map(|link| link.target).collect();
    Pruner {
        routes,
        path,
        spared: &spared,
    }
    .prune(text, dead)
}

fn with_front_matter(
    site: &Site,
    path: &str,
    change: impl FnOnce(&mut FrontMatter),
) -> Result<String, Problem> {
    let original = site.editable_text(path)?;
    let text = original.replace("\r\n", "\n");
    let (front, body) = FrontMatter::split(&text).unwrap_or((None, &text));
    let mut front = front.unwrap_or_default();
    change(&mut front);
    if !front.differs_only_as_edited() {
        return Err(Problem::TangledFrontMatter(path.to_owned()));
    }
    Ok(merge::with_line_endings_of(original, front.render() + body))
}
