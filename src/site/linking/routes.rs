//! What a link leads to, in the tree as it will be after a change.

mod files;
mod spelling;
mod tags;
mod unanswered;

use super::published_pages::{PublishedPages, common_spelling, words_of};
use crate::site::content::addresses;
use crate::site::content::facts::{Facts, POST_NAME_MARK, TEMPLATE_MARK};
use crate::site::content::site::Site;
use crate::site::paths;
use crate::site::text::links::{Form, Link};
use crate::site::text::{percent, shield};
use crate::site::tree::{Change, Changes};
use regex::regex;
use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashSet;

pub struct Routes<'a> {
    pub site: &'a Site,
    changes: &'a Changes,
    /// Built on first need: most posts link to nothing on their own site.
    pages: OnceCell<PublishedPages>,
    linked_addresses: OnceCell<HashSet<String>>,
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
    pub fn into_path(self) -> Option<String> {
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
            linked_addresses: OnceCell::new(),
        }
    }

    /// In the tree as it stands.
    pub fn current(site: &'a Site) -> Self {
        static UNCHANGED: Changes = Changes::new();
        Self::new(site, &UNCHANGED)
    }

    pub fn exists(&self, path: &str) -> bool {
        match self.changes.get(path) {
            Some(change) => *change != Change::Remove,
            None => self.site.tree.has(path),
        }
    }

    /// As it will be. `None` for a file that has not been loaded.
    pub fn text(&self, path: &str) -> Option<&str> {
        match self.changes.get(path) {
            Some(Change::Text(text)) => Some(text),
            _ => self.site.text_if_loaded(path),
        }
    }

    pub fn is_published(&self, path: &str) -> bool {
        self.exists(path)
            && !self
                .facts(path)
                .is_some_and(|facts| self.site.layout.hides(path, &facts))
    }

    pub fn follow(&self, from: &str, link: &Link) -> Target {
        match link.form {
            Form::Template => self.follow_template(from, &link.target),
            Form::PostName => self.follow_post_name(&link.target),
            _ => self.follow_address(from, &link.target, link.is_image),
        }
    }

    /// The file that a target leads to, as [`Facts`] records targets.
    pub fn follow_recorded(&self, from: &str, target: &str) -> Option<String> {
        if let Some(name) = target.strip_prefix(POST_NAME_MARK) {
            return self.follow_post_name(name).into_path();
        }
        match target.strip_prefix(TEMPLATE_MARK) {
            Some(argument) => self.follow_template(from, argument).into_path(),
            None => self.follow_address(from, target, false).into_path(),
        }
    }

    pub fn url(&self, path: &str) -> Option<String> {
        addresses::url(&self.site.layout, path, self.facts(path).as_deref())
    }

    fn follow_address(&self, from: &str, target: &str, is_image: bool) -> Target {
        let on_own_origin = self.below_origin(target);
        let written = on_own_origin
            .unwrap_or(target)
            .split(['?', '#'])
            .next()
            .unwrap_or_default();
        let is_this_page = written.is_empty() && !is_image;
        let is_another_site = regex!(r"^([A-Za-z][A-Za-z0-9+.-]*:|//)").is_match(written);
        let is_computed =
            regex!(r"\{[{%]").is_match(written) || shield::pattern().is_match(written);
        if is_this_page || is_another_site || is_computed && self.has_template_tags() {
            return Target::Elsewhere;
        }
        let path = percent_encoding::percent_decode_str(written).decode_utf8_lossy();
        let mut found = self.file(from, &path);
        if found.is_none() {
            found = if is_image {
                self.image_of_the_same_name(&path)
            } else {
                self.page(from, &path)
            };
        }
        match found {
            // The generator passes a full address on as it is.
            Some(Target::Misspelled(path)) if on_own_origin.is_some() => Target::Live(path),
            Some(target) => target,
            None if on_own_origin.is_none() && (is_image || self.is_dead(&path)) => Target::Dead,
            None => Target::Elsewhere,
        }
    }

    /// The one post that has this name or title, as a wiki link gives it.
    fn post_called(&self, from: &str, path: &str) -> Option<&str> {
        let name = path
            .strip_suffix(".md")
            .filter(|name| !name.contains('/'))?;
        let layout = &self.site.layout;
        let language = layout.post_at(from).map(|(_, folder)| &folder.language);
        let candidates = self.pages().by_words.get(&words_of(name))?;
        let in_language =
            |page: &&String| layout.post_at(page).map(|(_, folder)| &folder.language) == language;
        let own: Vec<_> = candidates.iter().filter(in_language).collect();
        match (&own[..], &Vec::from_iter(candidates)[..]) {
            ([only], _) => Some(only),
            ([], [only]) => Some(only),
            _ => None,
        }
    }

    fn page(&self, from: &str, path: &str) -> Option<Target> {
        let layout = &self.site.layout;
        let links_to_files = layout.generator.links_to_source_files();
        let is_absolute = path.starts_with('/');
        let folder = if is_absolute {
            layout.outline.content.as_str()
        } else {
            paths::parent(from)
        };
        if links_to_files && let Some(exact) = self.source_file(folder, path) {
            return Some(Target::Live(exact));
        }
        let written = path;
        let path = self.below_base(path);
        let own_address = if is_absolute {
            String::new()
        } else {
            self.route(from)
        };
        let address = paths::join(&[paths::parent(&own_address), path]);
        if let Some(page) = self.pages().at_address(&address).cloned() {
            let is_exact = || {
                percent::decode(&self.spell(from, &page)).trim_end_matches('/')
                    == written.trim_end_matches('/')
            };
            let resolves = !links_to_files
                && !paths::is_markdown(path)
                && (!layout.generator.checks_addresses() || is_exact());
            return Some(if resolves {
                Target::Live(page)
            } else {
                Target::Misspelled(page)
            });
        }
        let mut files = vec![
            paths::join(&[folder, path]),
            paths::join(&[&layout.outline.content, path]),
        ];
        if paths::is_markdown(path) {
            let aliases = &layout.outline.aliases;
            files.extend(aliases.iter().filter_map(|alias| alias.expand(path)));
            if let Some((post, _)) = layout.post_at(from) {
                let folders = layout.folders_of(&post.section);
                files.extend(folders.map(|folder| paths::join(&[&folder.path, path])));
            }
        }
        let page = files
            .iter()
            .find_map(|file| self.in_own_language(from, file))
            .or_else(|| self.post_called(from, path))?;
        Some(Target::Misspelled(page.into()))
    }

    fn source_file(&self, folder: &str, path: &str) -> Option<String> {
        let stem = path
            .strip_suffix(".md")
            .or(path.strip_suffix(".html"))
            .unwrap_or(path);
        let index = if stem.ends_with('/') { "index" } else { "" };
        let file = paths::join(&[folder, &format!("{stem}{index}.md")]);
        if self.exists(&file) && self.site.layout.is_page(&file) {
            Some(file)
        } else {
            None
        }
    }

    /// Where languages differ by suffix, a link without one means the reader's language.
    fn in_own_language(&self, from: &str, file: &str) -> Option<&str> {
        let suffixes = self
            .site
            .layout
            .folders
            .iter()
            .map(|folder| folder.suffix.as_str());
        let suffix = suffixes
            .filter(|suffix| paths::stem(from).ends_with(suffix))
            .max()
            .unwrap_or_default();
        let file = common_spelling(file);
        let spellings = [
            format!("{file}{suffix}"),
            format!("{file}/index{suffix}"),
            file,
        ];
        let page = spellings
            .iter()
            .find_map(|spelling| self.pages().by_file.get(spelling))?;
        Some(page)
    }

    fn has_template_tags(&self) -> bool {
        self.site.layout.dialect.syntax.template_tags().is_some()
    }

    /// The path of a full address on the site's own host, under any scheme.
    fn below_origin<'t>(&self, target: &'t str) -> Option<&'t str> {
        let (_, host) = self.site.layout.origin.as_ref()?.split_once(':')?;
        let (_, after_scheme) = target.split_once(':')?;
        after_scheme
            .strip_prefix(host)
            .filter(|path| path.starts_with('/'))
    }

    fn below_base<'p>(&self, path: &'p str) -> &'p str {
        match path.strip_prefix(&self.site.layout.base) {
            Some(rest) if rest.starts_with('/') => rest,
            _ => path,
        }
    }

    fn route(&self, path: &str) -> String {
        addresses::route(&self.site.layout, path, self.facts(path).as_deref())
    }

    fn facts(&self, path: &str) -> Option<Cow<'a, Facts>> {
        match self.changes.get(path) {
            Some(Change::Text(text)) => Some(Cow::Owned(Facts::of(text, None))),
            _ => self.site.facts(path).map(Cow::Borrowed),
        }
    }

    fn pages(&self) -> &PublishedPages {
        self.pages.get_or_init(|| {
            let mut pages = PublishedPages::default();
            for path in self
                .site
                .tree
                .paths()
                .chain(self.changes.keys().map(String::as_str))
            {
                if self.site.layout.is_page(path) && self.is_published(path) {
                    let facts = self.facts(path);
                    pages.add(&self.site.layout, path, facts.as_deref());
                }
            }
            pages
        })
    }
}
