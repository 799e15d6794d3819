//! Deleting or unpublishing a post, with every link to it.

use super::plan::Plan;
use super::{orphans, redirects, uploads, visibility};
use crate::site::content::addresses;
use crate::site::content::loading::{Catalogue, Loaded, Needs};
use crate::site::content::posts::Post;
use crate::site::content::site::Site;
use crate::site::ids::BlobId;
use crate::site::linking::routes::Routes;
use crate::site::linking::unlink;
use crate::site::problem::Problem;
use crate::site::text::percent;
use crate::site::tree::Tree;
use regex::regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Removal {
    Delete,
    Unpublish,
}

/// A post, and what else its removal touches.
#[derive(Debug)]
pub struct Impact {
    pub post: Post,
    /// Pages whose links become plain text.
    pub linking: Vec<String>,
    pub indexes: Vec<String>,
    /// Files that name the post outside a link, such as the site's configuration. The bot leaves them to the owner.
    pub mentions: Vec<String>,
    /// Images that nothing else uses.
    pub images: Vec<String>,
}

impl Impact {
    pub fn of(catalogue: &Catalogue, post: Post) -> Self {
        let site = catalogue.site();
        let pages = unlink::pages_linking_to(site, &post.paths().collect());
        let (indexes, linking) = pages
            .into_iter()
            .partition(|path| unlink::is_listing(site, path));
        let mentions = mentions_of(site, &post);
        Self {
            linking,
            indexes,
            mentions,
            images: orphans::own_images(site, &post),
            post,
        }
    }

    /// Whether it takes anything with it that the bot did not make together with the post.
    pub fn reaches_the_owners_work(&self, tree: &Tree) -> bool {
        let has_owners_images = self
            .images
            .iter()
            .any(|image| !uploads::is_upload(tree, image));
        !self.linking.is_empty() || !self.mentions.is_empty() || has_owners_images
    }

    fn pages_to_mend(&self) -> impl Iterator<Item = &str> {
        self.linking.iter().chain(&self.indexes).map(String::as_str)
    }
}

impl Needs for Impact {
    fn files(&self, site: &Site) -> Vec<BlobId> {
        site.tree.ids(self.pages_to_mend().chain(self.post.paths()))
    }
}

pub fn plan(loaded: &Loaded<Impact>, removal: Removal) -> Result<Plan, Problem> {
    let site = loaded.site();
    let impact = loaded.request();
    let post = &impact.post;
    let mut plan = Plan::about(site, post);
    match removal {
        Removal::Delete => {
            for path in post.paths().chain(impact.images.iter().map(String::as_str)) {
                plan.remove(path);
            }
            for path in post.paths() {
                let route = addresses::route(&site.layout, path, site.facts(path));
                for redirect in redirects::pages_leading_to(site, &route) {
                    plan.remove(&redirect);
                }
            }
        }
        Removal::Unpublish => {
            for file in post.files.iter().filter(|file| !file.is_hidden(site)) {
                visibility::hide(site, &mut plan, &file.path)?;
            }
        }
    }
    let routes = Routes::current(site);
    for path in impact.pages_to_mend() {
        let mended = unlink::without_links(&routes, path, site.editable_text(path)?, |target| {
            post.has_file(target)
        });
        plan.write(site, path, mended);
    }
    plan.report.unlinked = impact.linking.iter().cloned().collect();
    plan.keep_stamps_current(site);
    Ok(plan)
}

/// The files that name the post outside a link.
pub fn mentions_of(site: &Site, post: &Post) -> Vec<String> {
    [
        settings_that_name(site, post),
        pages_that_mention(site, post),
    ]
    .concat()
}

fn settings_that_name(site: &Site, post: &Post) -> Vec<String> {
    let name = percent::decode(post.id.name_without_index());
    let mut paths = Vec::new();
    for (path, text) in &site.setting_files {
        if has_path_ending_in(&percent::decode(text), &name) {
            paths.push(path.clone());
        }
    }
    paths
}

fn has_path_ending_in(text: &str, name: &str) -> bool {
    let end_of_path = regex!(r#"^(\.md|\.html|/)?(['"`#\s]|$)"#);
    text.match_indices(name).any(|(at, _)| {
        text[..at].ends_with(['/', '\'', '"']) && end_of_path.is_match(&text[at + name.len()..])
    })
}

fn pages_that_mention(site: &Site, post: &Post) -> Vec<String> {
    let routes = Routes::current(site);
    let mut paths = Vec::new();
    for path in site.tree.paths().filter(|path| !post.has_file(path)) {
        let Some(facts) = site.facts(path) else {
            continue;
        };
        let mut mentioned = facts
            .mentions
            .iter()
            .filter_map(|target| routes.follow_recorded(path, target));
        if mentioned.any(|file| post.has_file(&file)) {
            paths.push(path.to_owned());
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_names_a_post_only_as_the_end_of_a_path() {
        let cases = [
            ("link: '/tech/tea'", true),
            ("\"tea.md#x\"", true),
            ("'/tech/team'", false),
            ("green tea", false),
        ];
        for (text, expected) in cases {
            assert_eq!(has_path_ending_in(text, "tea"), expected, "{text}");
        }
    }
}
