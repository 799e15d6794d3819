//! Which folders hold posts, and which of them each command writes to.

use super::folders::{OTHER_PAGES, Search, SectionRoot, Wanted};
use super::inquiry::Inquiry;
use super::marks;
use crate::site::config::{BLOG_SECTION, Section, TECH_SECTION};
use crate::site::content::layout::SectionFolder;
use crate::site::generators::place::{Marking, Standing};
use crate::site::paths;
use crate::site::problem::{Problem, Topic};
use crate::site::text::front_matter::FrontMatter;
use regex::regex;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// What a blog's main section is called, the likeliest first. Jekyll's has no name.
const MAIN_NAMES: [&str; 6] = ["blog", "posts", "post", "", "articles", "blogs"];
/// What its other sections of posts are called.
const OTHER_NAMES: [&str; 14] = [
    "article", "notes", "note", "news", "writing", "writings", "essays", "journal", "diary", "til",
    "tech", "weekly", "log", "thoughts",
];
/// The fullest folders are looked into, and offered to the owner.
const FOLDERS_TRIED: usize = 8;
/// One post may lack its date by chance.
const PAGES_READ: usize = 2;

pub struct Arrangement {
    pub folders: Vec<SectionFolder>,
    /// Each section that has no folder of its own, and the one that takes its posts.
    pub borrowed: BTreeMap<String, String>,
}

struct Found<'a> {
    root: SectionRoot,
    /// Without the section's index.
    pages: BTreeSet<&'a str>,
}

pub fn arrange(search: &Search, inquiry: &mut Inquiry) -> Result<Arrangement, Problem> {
    let found = sections_of_posts(search);
    let sections = search.config.sections();
    let main = match &sections[0].folder {
        Some(given) => root_named(search, given),
        None => main_root(search, &found, inquiry),
    };
    let mut arrangement = Arrangement {
        folders: Vec::new(),
        borrowed: BTreeMap::new(),
    };
    let mut taken = Vec::new();
    for section in &sections {
        let root = if section.name == BLOG_SECTION {
            main.clone()
        } else {
            root_named(search, section.folder.as_ref().unwrap_or(&section.name))
        };
        let folders = search.folders(&Wanted {
            name: &section.name,
            root: &root,
            url: section.url.as_deref(),
            model: &main,
        });
        if needs_the_main_section(search, section, &root, &main, &folders[0]) {
            inquiry.note(format!(
                "/{} writes where /post does, since the site would not list a new section",
                section.command
            ));
            arrangement
                .borrowed
                .insert(section.name.clone(), BLOG_SECTION.into());
            continue;
        }
        if section.name == BLOG_SECTION && folders[0].rules.standing == Standing::Unconfirmed {
            inquiry.ask(Topic::Address, vec![assumed_address(&folders[0])]);
        }
        arrangement.add(folders)?;
        taken.push(root);
    }
    // These have no command. Their posts are listed, revised, translated and removed like any other.
    for Found { root, .. } in found.iter().filter(|found| !taken.contains(&found.root)) {
        let folders = search.folders(&Wanted {
            name: &format!("{}/", root.path()),
            root,
            url: None,
            model: &main,
        });
        if folders[0].rules.standing != Standing::NotBuilt && arrangement.clash(&folders).is_none()
        {
            arrangement.folders.extend(folders);
        }
    }
    Ok(arrangement)
}

/// Such as `src/content/blog/NAME.md → /blog/NAME`.
fn assumed_address(folder: &SectionFolder) -> String {
    let address = regex!(r":[a-z_]+(\{\})?").replace_all(&folder.rules.address_pattern, "NAME");
    format!("{}/NAME.md → /{}", folder.path, paths::join(&[&address]))
}

impl Arrangement {
    fn add(&mut self, folders: Vec<SectionFolder>) -> Result<(), Problem> {
        if let Some(shared) = self.clash(&folders) {
            let mistake = format!("two sections or languages share the folder \"{shared}\"");
            return Err(Problem::BadConfig(mistake));
        }
        self.folders.extend(folders);
        Ok(())
    }

    fn clash(&self, new: &[SectionFolder]) -> Option<String> {
        for (position, folder) in new.iter().enumerate() {
            let mut earlier = self.folders.iter().chain(&new[..position]);
            if earlier.any(|other| other.is_same_place(folder)) {
                return Some(folder.path.clone());
            }
        }
        None
    }
}

/// `/techpost` exists without the owner's asking, so it must not start a section that no reader would find.
fn needs_the_main_section(
    search: &Search,
    section: &Section,
    root: &SectionRoot,
    main: &SectionRoot,
    source: &SectionFolder,
) -> bool {
    if section.name != TECH_SECTION || section.folder.is_some() {
        return false;
    }
    match source.rules.standing {
        _ if root == main => true,
        Standing::Listed => false,
        Standing::Unlisted => search.pages(root).is_empty() && !search.pages(main).is_empty(),
        Standing::Unconfirmed | Standing::NotBuilt => true,
    }
}

/// The folder of that name where the site has one, and otherwise a new one in the content folder.
fn root_named(search: &Search, name: &str) -> SectionRoot {
    let new = SectionRoot {
        parent: search.reading.outline().content.clone(),
        name: name.to_owned(),
        inner: search.generator.posts_folder(),
    };
    let mut existing = roots(search);
    existing.retain(|root| root.name == name && !root.is_flat());
    if existing.contains(&new) || search.project.given_content.is_some() {
        return new;
    }
    existing.pop_first().unwrap_or(new)
}

fn main_root(search: &Search, found: &[Found], inquiry: &mut Inquiry) -> SectionRoot {
    let named = |name: &str| found.iter().find(|own| own.root.name == name);
    let declared = &search.reading.outline().main_sections;
    if let Some(main) = declared.iter().find_map(|name| named(name)) {
        inquiry.note(format!(
            "/post writes to {}/, the site's main section",
            main.root.path()
        ));
        return main.root.clone();
    }
    let mut options: Vec<_> = MAIN_NAMES
        .iter()
        .filter_map(|name| named(name))
        .map(|own| own.root.clone())
        .collect();
    if options.is_empty() {
        let others = found.iter().filter(|own| own.root.name != TECH_SECTION);
        options.extend(others.take(FOLDERS_TRIED).map(|own| own.root.clone()));
        if options.is_empty() {
            return first_section(search, inquiry);
        }
        options.extend(ready_root(search));
    }
    let mut chosen = 0;
    if options.len() > 1 {
        chosen = inquiry.ask(
            Topic::Section,
            options
                .iter()
                .map(|root| format!("{}/", root.path()))
                .collect(),
        );
    }
    let main = &options[chosen];
    inquiry.note(format!(
        "/post writes to {}/, where the posts are",
        main.path()
    ));
    main.clone()
}

/// A folder with a main section's name, whether or not it has posts yet.
fn ready_root(search: &Search) -> Option<SectionRoot> {
    let mut roots = roots(search);
    roots.retain(|root| !root.is_flat());
    MAIN_NAMES
        .iter()
        .find_map(|name| roots.iter().find(|root| root.name == *name))
        .cloned()
}

/// For a blog without posts: a folder that the site is ready for, or else `blog`.
fn first_section(search: &Search, inquiry: &mut Inquiry) -> SectionRoot {
    let roots = roots(search);
    // A site's only empty folder for posts is there to be filled.
    let only = roots
        .first()
        .filter(|root| roots.len() == 1 && !root.is_flat() && search.pages(root).is_empty());
    let declared = search.reading.outline().main_sections.first();
    let main = declared
        .map(|name| root_named(search, name))
        .or_else(|| ready_root(search))
        .or(only.cloned())
        .unwrap_or_else(|| root_named(search, BLOG_SECTION));
    inquiry.assume(format!(
        "no posts were found, so /post starts {}/",
        main.path()
    ));
    main
}

/// The fullest first. A folder's name may tell whether it holds posts, and otherwise its pages' dates do.
fn sections_of_posts<'s>(search: &'s Search) -> Vec<Found<'s>> {
    let outline = search.reading.outline();
    let mut all = Vec::new();
    for root in roots(search).into_iter().filter(|root| !root.is_flat()) {
        all.extend(Found::in_root(search, root));
    }
    all.sort_by_key(|found| Reverse(found.pages.len()));
    let is_declared = |found: &Found| outline.main_sections.contains(&found.root.name);
    all.retain(|found| is_declared(found) || !OTHER_PAGES.contains(&found.name()));

    let has_declared = all.iter().any(is_declared);
    // A documentation site has folders that are no blog, whatever else it has.
    let is_all_there_is =
        all.len() == 1 && ready_root(search).is_none() && !search.generator.links_to_source_files();
    let mut sections = Vec::new();
    for (position, found) in all.into_iter().enumerate() {
        let is_named_for_posts = is_declared(&found)
            || !found.root.inner.is_empty()
            || MAIN_NAMES.contains(&found.name())
            || OTHER_NAMES.contains(&found.name());
        let may_be_read = !has_declared && position < FOLDERS_TRIED;
        if is_named_for_posts || is_all_there_is || may_be_read && found.has_dates(search) {
            sections.push(found);
        }
    }
    if sections.is_empty()
        && ready_root(search).is_none()
        && search.generator.posts_folder().is_empty()
    {
        let flat = SectionRoot {
            parent: outline.content.clone(),
            name: String::new(),
            inner: "",
        };
        sections.extend(Found::in_root(search, flat).filter(|found| found.has_dates(search)));
    }
    sections
}

impl<'a> Found<'a> {
    fn in_root(search: &'a Search, root: SectionRoot) -> Option<Self> {
        let mut pages = search.pages(&root);
        let path = root.path();
        pages.retain(|page| {
            let folder = paths::file_name(paths::parent(page));
            let is_at_the_top =
                folder == paths::file_name(&path) || search.languages.has_name(folder);
            let is_a_list =
                paths::base_name(page) == "_index" || is_at_the_top && marks::is_index(page);
            !is_a_list
        });
        if pages.is_empty() {
            None
        } else {
            Some(Self { root, pages })
        }
    }

    fn name(&self) -> &str {
        paths::file_name(&self.root.name).trim_start_matches('_')
    }

    fn has_dates(&self, search: &Search) -> bool {
        let mut has_dates = false;
        for page in self.pages.iter().take(PAGES_READ) {
            let text = search.project.files.text(page).unwrap_or_default();
            has_dates |= FrontMatter::split_leniently(text).0.date_key().is_some();
        }
        has_dates
    }
}

/// The generator's folders of posts, with the languages taken out of their paths.
fn roots(search: &Search) -> BTreeSet<SectionRoot> {
    let outline = search.reading.outline();
    let posts_folder = search.generator.posts_folder();
    let mut roots = BTreeSet::new();
    for folder in &outline.post_folders {
        let is_a_language = |path: &&str| {
            path.len() > search.project.root.len()
                && search.languages.has_name(paths::file_name(path))
        };
        let (parent, rest) = match paths::ancestors(folder).find(is_a_language) {
            Some(marked) if marked == folder && paths::parent(marked) == outline.content => {
                (outline.content.as_str(), "")
            }
            Some(marked) if marked == folder => {
                let unmarked = paths::parent(marked);
                (paths::parent(unmarked), paths::file_name(unmarked))
            }
            Some(marked) => (paths::parent(marked), &folder[marked.len() + 1..]),
            None => match paths::inside(folder, &outline.content) {
                Some(inside) => (outline.content.as_str(), inside),
                None => (paths::parent(folder), paths::file_name(folder)),
            },
        };
        let rest = without_language_ending(search, rest);
        let has_posts_folder = paths::file_name(rest) == posts_folder;
        roots.insert(SectionRoot {
            parent: parent.to_owned(),
            name: if has_posts_folder {
                paths::parent(rest)
            } else {
                rest
            }
            .to_owned(),
            inner: if has_posts_folder { posts_folder } else { "" },
        });
    }
    if let Some(content) = search.project.given_content {
        roots.retain(|root| paths::inside(&root.path(), content).is_some());
    }
    roots
}

/// `blog-en` is `blog` in English.
fn without_language_ending<'n>(search: &Search, name: &'n str) -> &'n str {
    for (at, sign) in name.char_indices() {
        if search
            .reading
            .markings()
            .contains(&Marking::FolderEnding(sign))
            && search.languages.has_name(&name[at + 1..])
        {
            return &name[..at];
        }
    }
    name
}
