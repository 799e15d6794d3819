//! File names for new posts.

use super::facts::Facts;
use super::generator::{Generator, HIDDEN_SUFFIX};
use super::layout::{PostId, split_extension};
use super::{Site, dates};
use jiff::ZonedDateTime;
use regex::regex;
use std::collections::HashSet;
use unicode_normalization::UnicodeNormalization;

/// Far below the 228 bytes at which VitePress's own file names overflow.
const STEM_BYTES: usize = 120;

/// A name and an address that no language of any post has, ignoring case, whether published or hidden.
pub fn unused(site: &Site, section: &str, title: &str, date: &ZonedDateTime) -> PostId {
    let layout = &site.layout;
    let stem = match layout.generator() {
        Generator::Jekyll => format!("{}-{}", date.date(), slug(title)),
        _ => slug(title),
    };
    let taken: HashSet<_> = site.tree.paths().map(identity).collect();
    let candidate = |number| {
        let name = if number == 1 {
            stem.clone()
        } else {
            format!("{stem}-{number}")
        };
        PostId {
            section: section.to_owned(),
            name,
            extension: ".md".into(),
        }
    };
    let pages = site
        .tree
        .paths()
        .filter(|path| layout.generator() != Generator::VitePress && layout.is_page(path));
    let addresses: HashSet<_> = pages
        .map(|path| site.route(path, site.facts(path)))
        .collect();
    let is_free = |post: &PostId| {
        let facts = Facts {
            title: post.name.clone(),
            date: Some(dates::written(date)),
            ..Facts::default()
        };
        let mut paths = layout.shelves_of(section).map(|shelf| shelf.path(post));
        // A pattern without the name in it gives every candidate the same address, and must not be waited on.
        let address_is_free = |path: &String| {
            let address = site.route(path, Some(&facts));
            !addresses.contains(&address)
                || !address.contains(post.name.rsplit('-').next().unwrap_or_default())
        };
        paths.all(|path| !taken.contains(&identity(&path)) && address_is_free(&path))
    };
    (1..)
        .map(candidate)
        .find(is_free)
        .expect("a tree is finite")
}

/// Lower-case letters and digits of any script, joined by hyphens.
pub fn slug(title: &str) -> String {
    let title: String = title.to_lowercase().nfkc().collect();
    let words = regex!(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
        .find_iter(&title)
        .map(|word| word.as_str());
    let joined = words.collect::<Vec<_>>().join("-").to_lowercase();
    let stem = joined[..joined.floor_char_boundary(STEM_BYTES)].trim_end_matches('-');
    match stem {
        "" => "post".into(),
        // Section pages, and the device names that Windows cannot check out.
        _ if regex!(r"^(index|readme|con|prn|aux|nul|com\d|lpt\d)$").is_match(stem) => {
            format!("{stem}-post")
        }
        _ => stem.into(),
    }
}

/// Equal for files that some generator or file system would take for one page.
fn identity(path: &str) -> String {
    let path = path.strip_suffix(HIDDEN_SUFFIX).unwrap_or(path);
    let stem = split_extension(path)
        .map_or(path, |(stem, _)| stem)
        .replace("/index", "");
    let folded = stem.nfc().flat_map(char::to_lowercase);
    folded
        .filter(|letter| !"(),!'".contains(*letter))
        .map(|letter| if "/_ ".contains(letter) { '-' } else { letter })
        .collect()
}
