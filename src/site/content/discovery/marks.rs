//! Languages that show in the paths of a blog's posts.

use crate::site::generators::outline::Outline;
use crate::site::generators::place::SiteLanguage;
use crate::site::generators::project::Project;
use crate::site::paths;
use crate::site::text::language::Language;
use regex::regex;
use std::collections::{BTreeMap, BTreeSet};

/// A name in some posts' paths that may be a language's. `it`, `ml` and `os` are also topics.
pub struct Mark<'a> {
    pub language: SiteLanguage,
    pub pages: Vec<&'a str>,
    /// One of its pages is there under another mark too, or every page is in such a folder.
    pub fits_the_layout: bool,
    /// It is more than the last word of a file's name.
    pub stands_alone: bool,
}

pub struct Marks<'a> {
    /// The one with most pages first.
    pub marks: Vec<Mark<'a>>,
    pub pages: BTreeSet<&'a str>,
}

struct Split<'a> {
    name: &'a str,
    unmarked: String,
    is_a_folder: bool,
    stands_alone: bool,
}

impl<'a> Marks<'a> {
    pub fn of(project: Project<'a>, outline: &Outline) -> Self {
        let mut pages = BTreeSet::new();
        let mut splits = BTreeMap::new();
        // Posts that are in no section lie in the content folder itself.
        let has_pages = |folder: &String| project.pages_under(folder).next().is_some();
        let folders = if outline.post_folders.iter().any(has_pages) {
            &outline.post_folders[..]
        } else {
            std::slice::from_ref(&outline.content)
        };
        for folder in folders {
            for page in project
                .pages_under(folder)
                .filter(|page| outline.built.admit(page) && paths::base_name(page) != "README")
            {
                pages.insert(page);
                splits.extend(split(page, project.root, folder).map(|split| (page, split)));
            }
        }
        let mut versions = BTreeMap::<&str, usize>::new();
        for split in splits.values() {
            *versions.entry(&split.unmarked).or_default() += 1;
        }
        let in_folders = splits.values().filter(|split| split.is_a_folder).count();

        let mut by_name = BTreeMap::<&str, Mark>::new();
        for (page, split) in &splits {
            let Some(language) = SiteLanguage::named(split.name, None) else {
                continue;
            };
            let mark = by_name.entry(split.name).or_insert(Mark {
                language,
                pages: Vec::new(),
                fits_the_layout: in_folders == pages.len(),
                stands_alone: false,
            });
            mark.pages.push(page);
            mark.stands_alone |= split.stands_alone;
            // Any folder may have an index.
            let is_an_index = outline.post_folders.iter().any(|folder| {
                paths::parent(&split.unmarked) == folder && is_index(&split.unmarked)
            });
            let is_paired =
                versions[split.unmarked.as_str()] > 1 || pages.contains(split.unmarked.as_str());
            mark.fits_the_layout |= is_paired && !is_an_index;
        }
        let mut marks: Vec<_> = by_name.into_values().collect();
        marks.sort_by_key(|mark| std::cmp::Reverse(mark.pages.len()));
        Self { marks, pages }
    }
}

pub fn is_index(page: &str) -> bool {
    matches!(paths::base_name(page), "index" | "_index" | "README")
}

/// A language's folder is at most one level below the posts' own.
fn split<'p>(page: &'p str, root: &str, post_folder: &str) -> Option<Split<'p>> {
    let depth = post_folder.matches('/').count() + 1;
    for folder in paths::ancestors(paths::parent(page)) {
        let name = paths::file_name(folder);
        let is_near = folder.len() > root.len() && folder.matches('/').count() <= depth;
        if is_near && Language::from_site_name(name).is_some() {
            return Some(Split {
                name,
                unmarked: paths::join(&[paths::parent(folder), &page[folder.len()..]]),
                is_a_folder: true,
                stands_alone: true,
            });
        }
    }
    if let Some((unmarked, name)) = post_folder.rsplit_once(['-', '_'])
        && Language::from_site_name(name).is_some()
    {
        return Some(Split {
            name: &page[unmarked.len() + 1..post_folder.len()],
            unmarked: format!("{unmarked}{}", &page[post_folder.len()..]),
            is_a_folder: false,
            stands_alone: true,
        });
    }
    let suffix = regex!(
        r"(?<sign>[._/-])(?<name>[a-z]{2}([-_]([A-Z]{2}|[Hh]an[st]|cn|tw|hk|br))?)(?<end>\.(md|markdown|mdx))$"
    );
    let found = suffix.captures(page)?;
    Some(Split {
        name: found.name("name")?.as_str(),
        unmarked: format!("{}{}", &page[..found.get_match().start()], &found["end"]),
        is_a_folder: false,
        stands_alone: &found["sign"] == ".",
    })
}
