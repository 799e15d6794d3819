//! Deleting or unpublishing a post, with every link to it.

use super::orphans::own_images;
use super::percent::decode;
use super::plan::Plan;
use super::posts::Post;
use super::routes::Routes;
use super::tree::{BlobId, Change};
use super::visibility::hide;
use super::{Problem, Site, photos, unlink};
use regex::regex;
use serde::{Deserialize, Serialize};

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
        let (indexes, linking) = unlink::pages_linking_to(site, &post.paths().collect())
            .into_iter()
            .partition(|path| unlink::is_listing(site, path));
        let name = decode(post.id.name.trim_end_matches("/index"));
        let names_it = |text: &str| {
            let text = decode(text);
            text.match_indices(&name).any(|(at, _)| {
                text[..at].ends_with(['/', '\'', '"'])
                    && regex!(r#"^(\.md|\.html|/)?(['"`#\s]|$)"#).is_match(&text[at + name.len()..])
            })
        };
        let routes = Routes::current(site);
        let is_own = |path: &str| post.has_file(path);
        let points_at_it = |path: &&str| {
            let mut targets = site
                .facts(path)
                .into_iter()
                .flat_map(|facts| &facts.mentions);
            !is_own(path)
                && targets.any(|target| {
                    routes
                        .follow_recorded(path, target)
                        .path()
                        .is_some_and(is_own)
                })
        };
        let settings = site
            .settings
            .iter()
            .filter(|(_, text)| names_it(text))
            .map(|(path, _)| path.as_str());
        let mentions = settings
            .chain(site.tree.paths().filter(points_at_it))
            .map(str::to_owned)
            .collect();
        Self {
            linking,
            indexes,
            mentions,
            images: own_images(site, post),
        }
    }

    /// Whether it takes anything with it that the bot did not make together with the post.
    pub fn reaches_the_owners_work(&self, site: &Site) -> bool {
        let has_owners_images = self
            .images
            .iter()
            .any(|image| !photos::is_upload(site, image));
        !self.linking.is_empty() || !self.mentions.is_empty() || has_owners_images
    }

    pub fn wanted(&self, site: &Site, post: &Post) -> Vec<BlobId> {
        site.tree.ids(
            self.linking
                .iter()
                .chain(&self.indexes)
                .map(String::as_str)
                .chain(post.paths()),
        )
    }
}

pub fn plan(site: &Site, post: &Post, impact: &Impact, removal: Removal) -> Result<Plan, Problem> {
    let mut plan = Plan::about(site, post);
    for version in &post.versions {
        match removal {
            Removal::Delete => {
                plan.changes.insert(version.path.clone(), Change::Remove);
            }
            Removal::Unpublish if version.is_hidden(site) => {}
            Removal::Unpublish => hide(site, &mut plan, &version.path)?,
        }
    }
    if removal == Removal::Delete {
        plan.changes.extend(
            impact
                .images
                .iter()
                .map(|path| (path.clone(), Change::Remove)),
        );
    }
    let routes = Routes::current(site);
    for path in impact.linking.iter().chain(&impact.indexes) {
        let mended = unlink::without_links(&routes, path, site.editable_text(path)?, |target| {
            post.has_file(target)
        });
        plan.write(site, path, mended);
    }
    plan.report.unlinked = impact.linking.iter().cloned().collect();
    plan.keep_stamps_current(site);
    Ok(plan)
}
