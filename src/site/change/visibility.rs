//! Taking a post off the site without deleting it, and putting it back.

use super::plan::Plan;
use super::revert::Reversal;
use super::rows::{self, Listing};
use crate::site::content::loading::{Loaded, Needs};
use crate::site::content::page::Page;
use crate::site::content::posts::Post;
use crate::site::content::site::Site;
use crate::site::generators::place::{EXPIRY_KEY, Hiding};
use crate::site::ids::BlobId;
use crate::site::linking::prune::Pruner;
use crate::site::linking::routes::Routes;
use crate::site::paths::{self, HIDDEN_SUFFIX};
use crate::site::problem::Problem;
use crate::site::text::front_matter::FrontMatter;
use crate::site::text::{links, merge};
use crate::site::tree::Change;
use jiff::ZonedDateTime;
use std::collections::BTreeSet;

pub struct Republication {
    pub post: Post,
    /// Of the commit that hid it, from which its rows and the links to it come back.
    pub hiding: Option<Reversal>,
    pub now: ZonedDateTime,
}

impl Needs for Republication {
    fn files(&self, site: &Site) -> Vec<BlobId> {
        let mut files = site.tree.ids(self.post.paths());
        files.extend(rows::index_files(site, &self.post.id.section));
        if let Some(hiding) = &self.hiding {
            files.extend(hiding.files(site));
        }
        files
    }
}

pub fn republish(loaded: &Loaded<Republication>) -> Result<Plan, Problem> {
    let site = loaded.site();
    let Republication { post, hiding, now } = loaded.request();
    let layout = &site.layout;
    let mut plan = Plan::about(site, post);
    let mut shown = Vec::new();
    for file in post.files.iter().filter(|file| file.is_hidden(site)) {
        shown.push((file, show(site, &mut plan, &file.path)?));
    }
    if shown.is_empty() {
        return Ok(plan);
    }
    if let Some(hiding) = hiding {
        hiding.restore_links_to(site, post, &mut plan);
    }
    let afterwards = plan.changes.clone();
    let routes = Routes::new(site, &afterwards);
    let date = post.date(site).as_ref().unwrap_or(now).date();
    let mut table = None;
    for (file, text) in shown {
        let path = paths::shown(&file.path);
        let text = without_fatal_links(&routes, path, &text, &mut plan.report.dead_links);
        let article = Page::parse(&text, layout.dialect).article(layout.dialect);
        plan.write_page(site, &file.language, path, text);
        if table.is_none() {
            table = rows::choose_table(&routes, &post.id.section, |index| {
                index.choose(None, &article.tags)
            });
        }
        if let (Some(table), Some(folder)) =
            (&table, layout.folder(&post.id.section, &file.language))
        {
            rows::add(
                &routes,
                &mut plan,
                table,
                &Listing {
                    old_row: None,
                    folder,
                    post: &post.id,
                    article: &article,
                    date,
                },
            );
        }
    }
    plan.keep_stamps_current(site);
    Ok(plan)
}

pub(super) fn hide(site: &Site, plan: &mut Plan, path: &str) -> Result<(), Problem> {
    match site.layout.hiding(path) {
        Hiding::Flag(flag) => {
            let text =
                with_front_matter(site, path, |front| front.set(flag.key, &flag.hides.into()))?;
            plan.write(site, path, text);
            Ok(())
        }
        Hiding::Rename | Hiding::RenameDespite(_) => {
            let blob = site.tree.id(path).ok_or(Problem::NoSuchPost)?;
            rename(
                site,
                plan,
                path,
                &format!("{path}{HIDDEN_SUFFIX}"),
                Change::Blob(blob.clone()),
            )
        }
    }
}

/// Returns the page's text once it is shown.
fn show(site: &Site, plan: &mut Plan, hidden: &str) -> Result<String, Problem> {
    if let Some(path) = hidden.strip_suffix(HIDDEN_SUFFIX) {
        let text = site.editable_text(hidden)?.to_owned();
        rename(site, plan, hidden, path, Change::Text(text.clone()))?;
        return Ok(text);
    }
    let layout = &site.layout;
    let has_expired = site
        .facts(hidden)
        .is_some_and(|facts| layout.has_expired(hidden, facts));
    let post = layout.post_at(hidden);
    let is_required = |key| {
        post.as_ref()
            .is_some_and(|(_, folder)| folder.rules.schema.requires(key))
    };
    let text = with_front_matter(site, hidden, |front| {
        match layout.hiding(hidden).flag() {
            Some(flag) if is_required(flag.key) => front.set(flag.key, &(!flag.hides).into()),
            Some(flag) => front.remove(flag.key),
            None => {}
        }
        if has_expired {
            front.remove(EXPIRY_KEY);
        }
    })?;
    plan.write(site, hidden, text.clone());
    Ok(text)
}

fn rename(
    site: &Site,
    plan: &mut Plan,
    from: &str,
    to: &str,
    content: Change,
) -> Result<(), Problem> {
    if site.tree.has(to) {
        return Err(Problem::Clash(vec![to.to_owned()]));
    }
    plan.rename(site, from, to, content);
    Ok(())
}

/// Only a dead link that would fail the build is touched, since nothing previews this change.
fn without_fatal_links(
    routes: &Routes,
    path: &str,
    text: &str,
    dead: &mut BTreeSet<String>,
) -> String {
    let generator = routes.site.layout.generator;
    let mut spared = BTreeSet::new();
    for link in links::find(text) {
        let is_beyond_the_posts =
            generator.checks_addresses() && !routes.may_have_named_a_post(&link.target);
        if !generator.build_checks(&link) || is_beyond_the_posts {
            spared.insert(link.target);
        }
    }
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
    let (mut front, body) = FrontMatter::split_leniently(&text);
    change(&mut front);
    if !front.differs_only_as_edited() {
        return Err(Problem::TangledFrontMatter(path.to_owned()));
    }
    Ok(merge::with_line_endings_of(original, front.render() + body))
}
