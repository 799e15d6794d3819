//! Images that nothing would use once some files are gone or changed. In doubt, an image of the owner's stays.

use super::facts::Facts;
use super::image_names::{self, ANY_NAME};
use super::plan::Plan;
use super::posts::Post;
use super::routes::Routes;
use super::tree::{self, Change};
use super::{Site, photos};
use regex::{Regex, regex};
use std::collections::{BTreeSet, HashSet};

/// Themes and browsers ask for these by convention, so no file here need mention them.
fn conventional_name_pattern() -> &'static Regex {
    regex!(
        r"(?xi) (^|[_-])
    (logo|favicon|icon|avatar|profile|author|banner|header|hero|background|bg|og|social|default|cover|featured?|thumb(nail)?)
    ([_.-]|[0-9])"
    )
}

/// What the files that stay say about images.
pub(super) struct Mentions<'a> {
    site: &'a Site,
    names: HashSet<String>,
}

impl<'a> Mentions<'a> {
    pub fn outside(site: &'a Site, is_leaving: impl Fn(&str) -> bool) -> Self {
        let mut names = HashSet::new();
        for (path, id) in site.fact_sources() {
            if let Some(facts) = site.facts.get(id)
                && !is_leaving(path)
            {
                names.extend(facts.images.iter().cloned());
            }
        }
        Self { site, names }
    }

    pub fn leave_unused(&self, image: &str) -> bool {
        let Some(word) = image_names::word_of(image) else {
            return false;
        };
        if self.names.contains(&word) {
            return false;
        }
        if photos::is_upload(self.site, image) {
            return true;
        }
        let is_in_a_listed_folder = tree::parent(image)
            .split('/')
            .any(|folder| self.name_in_folder(folder, ANY_NAME));
        !is_in_a_listed_folder && !conventional_name_pattern().is_match(tree::file_name(image))
    }

    fn name_in_folder(&self, folder: &str, word: &str) -> bool {
        self.names.contains(&image_names::in_folder(folder, word))
    }
}

/// Those that go when the post is deleted.
pub(super) fn own_images(site: &Site, post: &Post) -> Vec<String> {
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
            let folder = tree::file_name(tree::parent(image));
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
pub(super) fn release_images(site: &Site, plan: &mut Plan, may_remove: impl Fn(&str) -> bool) {
    let routes = Routes::current(site);
    let mut mentions = Mentions::outside(site, |path| plan.changes.contains_key(path));
    let mut shown_before = BTreeSet::new();
    for (path, change) in &plan.changes {
        if let Change::Text(text) = change {
            mentions.names.extend(Facts::of(text, None).images);
            shown_before.extend(shown_by(&routes, path));
        }
    }
    for image in shown_before {
        if mentions.leave_unused(&image) && may_remove(&image) {
            plan.changes.insert(image, Change::Remove);
        }
    }
}

/// The files that a page links to or names as its cover.
fn shown_by(routes: &Routes, page: &str) -> Vec<String> {
    let Some(facts) = routes.site.facts(page) else {
        return Vec::new();
    };
    let targets = facts.links.iter().chain(&facts.covers);
    targets
        .filter_map(|target| {
            routes
                .follow_recorded(page, target)
                .path()
                .map(str::to_owned)
        })
        .collect()
}

/// The files in a page bundle's folder, unless another page lives there too.
fn bundled_with<'a>(site: &'a Site, post: &Post, page: &str) -> Vec<&'a str> {
    if !post.id.name.ends_with("/index") {
        return Vec::new();
    }
    let files: Vec<_> = site
        .tree
        .under(tree::parent(page))
        .filter(|path| !post.has_file(path))
        .collect();
    if files.iter().any(|path| site.layout.is_page(path)) {
        Vec::new()
    } else {
        files
    }
}
