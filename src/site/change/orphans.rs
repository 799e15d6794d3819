//! Images that nothing would use once some files are gone or changed. In doubt, an image of the owner's stays.

use super::plan::Plan;
use super::uploads;
use crate::site::content::facts;
use crate::site::content::image_names::{self, ANY_NAME};
use crate::site::content::posts::Post;
use crate::site::content::site::Site;
use crate::site::linking::routes::Routes;
use crate::site::paths;
use crate::site::tree::{Change, Tree};
use regex::regex;
use std::collections::{BTreeSet, HashSet};

/// What the files that stay say about images.
pub struct Mentions<'a> {
    tree: &'a Tree,
    names: HashSet<String>,
}

impl<'a> Mentions<'a> {
    pub fn outside(site: &'a Site, is_leaving: impl Fn(&str) -> bool) -> Self {
        let mut names = HashSet::new();
        for (path, _) in facts::sources(&site.tree) {
            if let Some(facts) = site.facts(path)
                && !is_leaving(path)
            {
                names.extend(facts.images.iter().cloned());
            }
        }
        Self {
            tree: &site.tree,
            names,
        }
    }

    pub fn leave_unused(&self, image: &str) -> bool {
        let Some(word) = image_names::word_of(image) else {
            return false;
        };
        if self.names.contains(&word) {
            return false;
        }
        if uploads::is_upload(self.tree, image) {
            return true;
        }
        let is_in_a_listed_folder = paths::parent(image)
            .split('/')
            .any(|folder| self.name_in_folder(folder, ANY_NAME));
        !is_in_a_listed_folder && !has_conventional_name(image)
    }

    fn name_in_folder(&self, folder: &str, word: &str) -> bool {
        self.names.contains(&image_names::in_folder(folder, word))
    }
}

/// Those that go when the post is deleted.
pub fn own_images(site: &Site, post: &Post) -> Vec<String> {
    let mentions = Mentions::outside(site, |path| post.has_file(path));
    let routes = Routes::current(site);
    let mut own = BTreeSet::new();
    for path in post.paths() {
        own.extend(
            shown_by(&routes, path)
                .into_iter()
                .filter(|image| mentions.leave_unused(image)),
        );
        // Every bundle may have a `cover.png`, so only a mention together with this folder counts.
        for image in bundled_with(site, post, path) {
            let folder = paths::file_name(paths::parent(image));
            match image_names::word_of(image) {
                Some(word) if !mentions.name_in_folder(folder, &word) => {
                    own.insert(image.to_owned())
                }
                _ => own.remove(image),
            };
        }
    }
    own.into_iter().collect()
}

/// Removes the images that the plan's pages stop showing, unless something else mentions them.
pub fn release_images(site: &Site, plan: &mut Plan, may_remove: impl Fn(&str) -> bool) {
    let routes = Routes::current(site);
    let mut mentions = Mentions::outside(site, |path| plan.changes.contains_key(path));
    let mut shown_before = BTreeSet::new();
    for (path, change) in &plan.changes {
        if let Change::Text(text) = change {
            mentions.names.extend(image_names::mentioned_in(text));
            shown_before.extend(shown_by(&routes, path));
        }
    }
    for image in shown_before {
        if mentions.leave_unused(&image) && may_remove(&image) {
            plan.remove(&image);
        }
    }
}

/// Themes and browsers ask for these by convention, so no file here need mention them.
fn has_conventional_name(image: &str) -> bool {
    let conventional = regex!(
        r"(?xi) (^|[_-])
          (logo|favicon|icon|avatar|profile|author|banner|header|hero|background|bg|og|social|default|cover|featured?|thumb(nail)?)
          ([_.-]|[0-9])"
    );
    conventional.is_match(paths::file_name(image))
}

/// The files that a page links to or names as its cover.
fn shown_by(routes: &Routes, page: &str) -> Vec<String> {
    let Some(facts) = routes.site.facts(page) else {
        return Vec::new();
    };
    let targets = facts.links.iter().chain(&facts.covers);
    targets
        .filter_map(|target| routes.follow_recorded(page, target))
        .collect()
}

/// The folder that holds the files of one of the post's pages: its bundle, or its asset folder.
pub fn own_folder<'p>(site: &Site, post: &Post, page: &'p str) -> Option<&'p str> {
    if post.id.is_bundle() {
        return Some(paths::parent(page));
    }
    let has_asset_folders = site.layout.outline.has_asset_folders;
    has_asset_folders.then(|| paths::stem(paths::shown(page)))
}

/// The files in that folder, unless another page lives there too.
pub fn bundled_with<'a>(site: &'a Site, post: &Post, page: &str) -> Vec<&'a str> {
    let Some(folder) = own_folder(site, post, page) else {
        return Vec::new();
    };
    let files: Vec<_> = site
        .tree
        .under(folder)
        .filter(|path| !post.has_file(path))
        .collect();
    if files.iter().any(|path| site.layout.is_page(path)) {
        Vec::new()
    } else {
        files
    }
}
