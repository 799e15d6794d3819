//! File names for new posts.

use super::facts::Facts;
use super::filing::Filing;
use super::layout::{MDX_EXTENSION, PostId, SectionFolder};
use super::site::Site;
use super::{addresses, neighbours};
use crate::site::paths;
use crate::site::text::{dates, plain};
use jiff::ZonedDateTime;
use jiff::civil::Date;
use regex::{Regex, regex};
use std::collections::HashSet;
use unicode_normalization::UnicodeNormalization;

/// Far below the 228 bytes at which a generator's own file names can overflow.
const STEM_BYTES: usize = 120;

/// How most of a section's posts are filed.
struct Habits {
    are_bundles: bool,
    are_mdx: bool,
    have_dated_names: bool,
    /// Such as `%Y/%m`, where posts are in a folder for each year or month.
    dated_folders: &'static str,
}

impl Habits {
    fn of(site: &Site, folder: &SectionFolder) -> Self {
        let model = neighbours::model_for(site, folder);
        let paths = neighbours::posts_in(site, model);
        let posts: Vec<_> = paths
            .filter_map(|path| site.layout.post_at(path))
            .map(|(post, _)| post)
            .collect();
        let most_match = |pattern: &Regex| {
            posts
                .iter()
                .filter(|post| pattern.is_match(post.name_without_index()))
                .count()
                * 2
                > posts.len()
        };
        let dated_folders = if most_match(regex!(r"^\d{4}/\d\d/\d\d/")) {
            "%Y/%m/%d"
        } else if most_match(regex!(r"^\d{4}/\d\d/")) {
            "%Y/%m"
        } else if most_match(regex!(r"^\d{4}/")) {
            "%Y"
        } else {
            ""
        };
        Self {
            are_bundles: posts.iter().filter(|post| post.is_bundle()).count() * 2 > posts.len(),
            are_mdx: folder.rules.needs_mdx
                || site.layout.generator.builds_mdx()
                    && posts.iter().filter(|post| post.is_mdx()).count() * 2 > posts.len(),
            have_dated_names: folder.rules.has_dated_names
                || most_match(regex!(r"(^|/)\d{4}-\d\d-\d\d-")),
            dated_folders,
        }
    }

    fn stem(&self, slug: &str, date: Date) -> String {
        let folders = date.strftime(self.dated_folders).to_string();
        if self.have_dated_names {
            return paths::join(&[&folders, &format!("{date}-{slug}")]);
        }
        paths::join(&[&folders, slug])
    }
}

/// A name and an address that no language of any post has, ignoring case, whether published or hidden.
pub fn unused(site: &Site, folder: &SectionFolder, title: &str, date: &ZonedDateTime) -> PostId {
    let layout = &site.layout;
    let section = &folder.section;
    let habits = Habits::of(site, folder);
    let stem = habits.stem(&slug(title), date.date());
    let ending = if habits.are_bundles { "/index" } else { "" };
    let taken_files: HashSet<_> = site.tree.paths().map(identity).collect();
    let taken_addresses = addresses_in_use(site);
    let mut post = PostId {
        section: section.to_owned(),
        name: format!("{stem}{ending}"),
        extension: if habits.are_mdx { MDX_EXTENSION } else { ".md" }.into(),
    };
    let mut number = 1;
    loop {
        let name = paths::file_name(post.name_without_index());
        let facts = Facts {
            title: name.to_owned(),
            date: Some(dates::written(date)),
            ..Facts::default()
        };
        let last_word = name.rsplit('-').next().unwrap_or_default();
        let is_taken = |folder: &SectionFolder| {
            let path = folder.path_of(&post);
            let address = addresses::route(layout, &path, Some(&facts));
            // A pattern without the name in it gives every candidate the same address, and must not be waited on.
            taken_files.contains(&identity(&path))
                || site.tree.has(&addresses::served_file(layout, &address))
                    && address.contains(last_word)
                || post.is_bundle() && site.tree.has_folder(paths::parent(&path))
                || taken_addresses.contains(&address) && address.contains(last_word)
        };
        if !layout.folders_of(section).any(is_taken) {
            return post;
        }
        number += 1;
        post.name = format!("{stem}-{number}{ending}");
    }
}

/// The post's name in `folder` once these changes are made. `day` is its date by then.
pub fn refiled(
    site: &Site,
    old: &PostId,
    folder: &SectionFolder,
    changes: &Filing,
    day: Date,
) -> PostId {
    let name = old.name_without_index();
    let (day_in_name, old_slug) = dates::split_dated_name(paths::file_name(name));
    let slug = changes.slug.as_deref().map_or(old_slug.to_owned(), slug);
    let stem = if changes.section.is_some() {
        Habits::of(site, folder).stem(&slug, day)
    } else if changes.date.is_some() {
        let dated = regex!(r"^\d{4}(/\d\d){0,2}(/|$)")
            .find(paths::parent(name))
            .map_or("", |found| found.as_str());
        let folders = &day.strftime("%Y/%m/%d").to_string()[..dated.trim_end_matches('/').len()];
        let prefix = day_in_name.map(|_| format!("{day}-")).unwrap_or_default();
        paths::join(&[
            folders,
            &paths::parent(name)[dated.len()..],
            &(prefix + &slug),
        ])
    } else {
        format!("{}{slug}", &name[..name.len() - old_slug.len()])
    };
    PostId {
        section: folder.section.clone(),
        name: if old.is_bundle() {
            format!("{stem}/index")
        } else {
            stem
        },
        extension: old.extension.clone(),
    }
}

/// Another page that some generator or file system would take for the one at `path`.
pub fn same_file<'a>(site: &'a Site, path: &str, is_own: impl Fn(&str) -> bool) -> Option<&'a str> {
    let wanted = identity(path);
    site.tree
        .paths()
        .find(|other| !is_own(other) && identity(other) == wanted)
}

/// Lower-case letters and digits of any script, joined by hyphens.
pub fn slug(title: &str) -> String {
    let title: String = title.to_lowercase().nfkc().collect();
    let words: Vec<_> = regex!(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
        .find_iter(&title)
        .map(|word| word.as_str())
        .collect();
    let joined = words.join("-").to_lowercase();
    let stem = joined[..joined.floor_char_boundary(STEM_BYTES)].trim_end_matches('-');
    // Section pages, and the device names that Windows cannot check out.
    let is_reserved = regex!(r"^(index|readme|con|prn|aux|nul|com\d|lpt\d)$").is_match(stem);
    match stem {
        "" => "post".into(),
        _ if is_reserved => format!("{stem}-post"),
        _ => stem.into(),
    }
}

/// Empty where an address follows from the path, since a free path then has a free address.
pub fn addresses_in_use(site: &Site) -> HashSet<String> {
    let layout = &site.layout;
    if layout.generator.links_to_source_files() {
        return HashSet::new();
    }
    let pages = site.tree.paths().filter(|path| layout.is_page(path));
    pages
        .map(|path| addresses::route(layout, path, site.facts(path)))
        .collect()
}

/// Equal for files that some generator or file system would take for one page.
fn identity(path: &str) -> String {
    let stem = paths::stem(paths::shown(path)).replace("/index", "");
    plain::folded(&stem)
        .replace(['(', ')', ',', '!', '\''], "")
        .replace(['/', '_', ' '], "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_title_gives_a_name_that_every_system_can_hold() {
        let cases = [
            ("Ｃ++ & Rust: 왜?", "c-rust-왜"),
            ("../../etc", "etc"),
            ("🎉", "post"),
            ("NUL", "nul-post"),
        ];
        for (title, expected) in cases {
            assert_eq!(slug(title), expected);
        }
        assert!(slug(&"가 ".repeat(100)).len() <= STEM_BYTES);
    }
}
