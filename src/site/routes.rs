//! What a link leads to, in the tree as it will be after a change.

use super::facts::{Facts, TEMPLATE};
use super::generator::Generator::{Astro, Hugo, Jekyll, VitePress};
use super::layout::split_extension;
use super::links::{Form, Link};
use super::percent::encode;
use super::tree::{self, Change, Changes, join};
use super::{Site, stand_in};
use regex::regex;
use std::cell::OnceCell;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

pub struct Routes<'a> {
    pub site: &'a Site,
    changes: &'a Changes,
    /// Built on first need: most posts link to nothing on their own site.
    pages: OnceCell<Pages>,
}

#[derive(Default)]
struct Pages {
    by_file: HashMap<String, String>,
    by_address: HashMap<String, String>,
    by_name: HashMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// Another site, this page, or an address that only a build could check.
    Elsewhere,
    Live(String),
    /// Clearly means this file, in a spelling that the generator does not resolve.
    Misspelled(String),
    Dead,
}

impl Target {
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Live(path) | Self::Misspelled(path) => Some(path),
            Self::Elsewhere | Self::Dead => None,
        }
    }
}

impl<'a> Routes<'a> {
    pub fn new(site: &'a Site, changes: &'a Changes) -> Self {
        Self {
            site,
            changes,
            pages: OnceCell::new(),
        }
    }

    /// In the tree as it stands.
    pub fn current(site: &'a Site) -> Self {
        static UNCHANGED: Changes = Changes::new();
        Self::new(site, &UNCHANGED)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.changes.get(path).map_or_else(
            || self.site.tree.has(path),
            |change| *change != Change::Remove,
        )
    }

    pub fn is_published(&self, path: &str) -> bool {
        let generator = self.site.layout.generator();
        self.exists(path)
            && !self.with_facts(path, |facts| {
                facts.is_some_and(|facts| facts.is_hidden_on(generator))
            })
    }

    pub fn follow(&self, from: &str, link: &Link) -> Target {
        match link.form {
            Form::Template => self.follow_template(from, &link.target),
            _ => self.follow_address(from, &link.target, link.is_image),
        }
    }

    /// Whether the build fails if this link is dead. Other links may well lead to what only the theme makes.
    pub fn is_checked_by_the_build(&self, link: &Link) -> bool {
        match self.site.layout.generator() {
            VitePress => true,
            Astro => link.is_image && !link.target.starts_with('/'),
            Hugo | Jekyll => link.form == Form::Template,
        }
    }

    /// For a target as [`Facts`] records it.
    pub fn follow_recorded(&self, from: &str, target: &str) -> Target {
        match target.strip_prefix(TEMPLATE) {
            Some(argument) => self.follow_template(from, argument),
            None => self.follow_address(from, target, false),
        }
    }

    /// The link from one file to another that this generator resolves.
    pub fn spell(&self, from: &str, to: &str) -> String {
        let layout = &self.site.layout;
        // VitePress adds its base itself.
        let base = if layout.generator() == VitePress {
            ""
        } else {
            &layout.base
        };
        match (split_extension(to), tree::inside(to, &layout.static_files)) {
            (Some(_), _) if layout.generator() != VitePress => {
                format!("{base}{}", encode(&self.route(to)))
            }
            (None, Some(served)) => format!("{base}/{}", encode(served)),
            _ => encode(&tree::relative(from, to)),
        }
    }

    fn follow_address(&self, from: &str, target: &str, is_image: bool) -> Target {
        let layout = &self.site.layout;
        let host = layout
            .origin
            .as_deref()
            .and_then(|origin| origin.split_once(':'))
            .map(|(_, host)| host);
        let own = host
            .and_then(|host| target.split_once(':')?.1.strip_prefix(host))
            .filter(|rest| rest.starts_with('/'));
        let written = own
            .unwrap_or(target)
            .split(['?', '#'])
            .next()
            .unwrap_or_default();
        if written.is_empty() && !is_image
            || regex!(r"^([A-Za-z][A-Za-z0-9+.-]*:|//)").is_match(written)
        {
            return Target::Elsewhere;
        }
        let is_computed =
            regex!(r"\{[{%]").is_match(written) || stand_in::pattern().is_match(written);
        if is_computed && matches!(layout.generator(), Hugo | Jekyll) {
            return Target::Elsewhere;
        }
        let path = percent_encoding::percent_decode_str(written).decode_utf8_lossy();
        let found = self.file(from, &path).or_else(|| {
            if is_image {
                self.namesake(&path)
            } else {
                self.page(from, &path)
            }
        });
        match (found, own) {
            (Some(Target::Misspelled(path)), Some(_)) => Target::Live(path),
            (Some(target), _) => target,
            (None, None) if is_image || self.is_checkable(&path) => Target::Dead,
            (None, _) => Target::Elsewhere,
        }
    }

    /// An image or a download.
    fn file(&self, from: &str, path: &str) -> Option<Target> {
        let layout = &self.site.layout;
        let candidates = if !path.starts_with('/') {
            vec![join(&[tree::parent(from), path])]
        } else {
            let path = self.below_base(path);
            let assets = if layout.generator() == Hugo {
                join(&[&layout.root, "assets"])
            } else {
                layout.static_files.clone()
            };
            let content = if layout.generator() == Astro {
                &layout.static_files
            } else {
                &layout.content
            };
            vec![
                join(&[&layout.static_files, path]),
                join(&[content, path]),
                join(&[&assets, path]),
            ]
        };
        let file = candidates
            .into_iter()
            .find(|file| split_extension(file).is_none() && self.exists(file))?;
        let repeats_base = layout.generator() == VitePress && self.below_base(path) != path;
        Some(if repeats_base {
            Target::Misspelled(file)
        } else {
            Target::Live(file)
        })
    }

    /// An image of the same name in the image folder.
    fn namesake(&self, path: &str) -> Option<Target> {
        let file = join(&[&self.site.layout.images, tree::file_name(path)]);
        self.exists(&file).then_some(Target::Misspelled(file))
    }

    fn page(&self, from: &str, path: &str) -> Option<Target> {
        let layout = &self.site.layout;
        let is_absolute = path.starts_with('/');
        let folder = if is_absolute {
            layout.content.as_str()
        } else {
            tree::parent(from)
        };
        if layout.generator() == VitePress {
            let stem = path
                .strip_suffix(".md")
                .or(path.strip_suffix(".html"))
                .unwrap_or(path);
            let exact = join(&[
                folder,
                &format!(
                    "{stem}{}.md",
                    if stem.ends_with('/') { "index" } else { "" }
                ),
            ]);
            if self.exists(&exact) && layout.is_page(&exact) {
                return Some(Target::Live(exact));
            }
        }
        let path = self.below_base(path);
        let here = if is_absolute {
            String::new()
        } else {
            self.route(from)
        };
        let pages = self.pages();
        if let Some(page) = pages
            .by_address
            .get(&key(&join(&[tree::parent(&here), path])))
        {
            let resolves = layout.generator() != VitePress && split_extension(path).is_none();
            return Some(if resolves {
                Target::Live(page.into())
            } else {
                Target::Misspelled(page.into())
            });
        }
        let (as_file, from_root) = (join(&[folder, path]), join(&[&layout.content, path]));
        let page = self
            .in_own_language(from, &as_file)
            .or_else(|| self.in_own_language(from, &from_root))?;
        Some(Target::Misspelled(page.into()))
    }

    fn follow_template(&self, from: &str, argument: &str) -> Target {
        let layout = &self.site.layout;
        let path = argument.split('#').next().unwrap_or_default();
        if path.is_empty() || matches!(layout.generator(), VitePress | Astro) {
            return Target::Elsewhere;
        }
        let language_root = layout
            .post_at(from)
            .map(|(_, shelf)| tree::parent(&shelf.folder))
            .unwrap_or_default();
        let in_posts = join(&[
            &layout.content,
            tree::parent(path),
            "_posts",
            tree::file_name(path),
        ]);
        let candidates = [
            join(&[tree::parent(from), path]),
            join(&[&layout.content, path]),
            join(&[language_root, path]),
            in_posts,
        ];
        let page = (candidates
            .iter()
            .find_map(|file| self.in_own_language(from, file)))
        .or_else(|| self.pages().by_address.get(&key(path)).map(String::as_str))
        .or_else(|| {
            self.pages()
                .by_name
                .get(&key(path))
                .map(|page| self.in_own_language(from, page).unwrap_or(page))
        });
        let names_a_file =
            split_extension(path).is_some() || regex!(r"\d{4}-\d\d-\d\d-").is_match(path);
        let missing = if names_a_file {
            Target::Dead
        } else {
            Target::Elsewhere
        };
        page.map(|page| Target::Live(page.into()))
            .or_else(|| self.file(from, &format!("/{path}")))
            .unwrap_or(missing)
    }

    /// Where languages differ by suffix, a link without one means the reader's language.
    fn in_own_language(&self, from: &str, file: &str) -> Option<&str> {
        let stem = split_extension(from).map_or(from, |(stem, _)| stem);
        let suffix = self
            .site
            .layout
            .shelves
            .iter()
            .map(|shelf| &shelf.suffix)
            .filter(|suffix| stem.ends_with(*suffix))
            .max();
        let (file, suffix) = (key(file), suffix.map_or("", String::as_str));
        let spellings = [
            format!("{file}{suffix}"),
            format!("{file}/index{suffix}"),
            file,
        ];
        spellings
            .iter()
            .find_map(|spelling| self.pages().by_file.get(spelling).map(String::as_str))
    }

    /// Tags, feeds and the like have no file, so only VitePress's pages and the sections can be checked.
    fn is_checkable(&self, path: &str) -> bool {
        let layout = &self.site.layout;
        let path = self.below_base(path);
        let in_a_section = layout.shelves.iter().any(|shelf| {
            let prefix = join(&[shelf.url.split(':').next().unwrap_or_default()]);
            !prefix.is_empty()
                && tree::inside(&join(&[path]), &prefix)
                    .is_some_and(|rest| !regex!(r"^(page/|tags?/|\d+$)").is_match(rest))
        });
        let is_generated = regex!(r"^/.*\.(xml|json|txt)$").is_match(path);
        !is_generated
            && (layout.generator() == VitePress
                || !path.starts_with('/')
                || split_extension(path).is_some()
                || in_a_section)
    }

    fn below_base<'p>(&self, path: &'p str) -> &'p str {
        path.strip_prefix(&self.site.layout.base)
            .filter(|rest| rest.starts_with('/'))
            .unwrap_or(path)
    }

    fn route(&self, path: &str) -> String {
        self.with_facts(path, |facts| self.site.route(path, facts))
    }

    fn with_facts<T>(&self, path: &str, read: impl FnOnce(Option<&Facts>) -> T) -> T {
        match self.changes.get(path) {
            Some(Change::Text(text)) => read(Some(&Facts::of(text, None))),
            _ => read(self.site.facts(path)),
        }
    }

    fn pages(&self) -> &Pages {
        self.pages.get_or_init(|| {
            let mut pages = Pages::default();
            for path in self
                .site
                .tree
                .paths()
                .chain(self.changes.keys().map(String::as_str))
            {
                if self.site.layout.is_page(path) && self.is_published(path) {
                    let file = key(path);
                    pages
                        .by_name
                        .insert(tree::file_name(&file).to_owned(), path.into());
                    pages.by_file.insert(file, path.into());
                    pages.by_address.insert(key(&self.route(path)), path.into());
                }
            }
            pages
        })
    }
}

/// What all spellings of one page have in common.
fn key(path: &str) -> String {
    let stem = split_extension(path)
        .map(|(stem, _)| stem)
        .or(path.strip_suffix(".html"))
        .unwrap_or(path);
    let stem = if matches!(tree::file_name(stem), "index" | "_index") {
        tree::parent(stem)
    } else {
        stem
    };
    stem.trim_matches('/')
        .nfc()
        .collect::<String>()
        .to_lowercase()
}
