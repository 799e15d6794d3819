//! Images that nothing would use once some files are gone.

use super::facts::image_words;
use super::posts::Post;
use super::routes::Routes;
use super::{Site, tree};
use std::collections::{BTreeSet, HashSet};

pub(super) fn own_images(site: &Site, post: &Post) -> Vec<String> {
    let routes = Routes::current(site);
    let mut shown = BTreeSet::new();
    for path in post.paths() {
        let targets = site.facts(path).into_iter().flat_map(|facts| &facts.links);
        shown.extend(targets.filter_map(|target| routes.follow_recorded(path, target).path().map(str::to_owned)));
    }
    unused_images(site, shown, |path| post.has_file(path))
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
