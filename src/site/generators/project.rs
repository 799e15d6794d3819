//! What a generator is shown of the repository when it is asked how a site is laid out.

use super::place::SiteLanguage;
use crate::site::ids::BlobId;
use crate::site::paths;
use crate::site::text::language::Language;
use crate::site::tree::Tree;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

/// A larger file is generated, and is no configuration.
const FILE_BYTES: u64 = 300_000;

/// A site is at most two folders deep, and its configuration two more.
const CONFIGURATION_DEPTH: usize = 4;
/// Other people's sites, and build output.
const FOREIGN_FOLDERS: [&str; 6] = [
    "node_modules",
    "themes",
    "vendor",
    "_site",
    "dist",
    ".github",
];

/// Notes each file that is asked for. The caller loads those that were lacking, and asks again.
pub struct Files<'a> {
    pub tree: &'a Tree,
    texts: &'a HashMap<BlobId, String>,
    asked: RefCell<BTreeSet<String>>,
}

#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub files: &'a Files<'a>,
    /// The folder that holds the generator's configuration.
    pub root: &'a str,
    /// `content` in `oncepress.toml`.
    pub given_content: Option<&'a str>,
}

/// A short way to write a path, such as `@/` for `src/`.
#[derive(Debug, Clone)]
pub struct Alias {
    pub lead: String,
    pub target: String,
}

impl<'a> Files<'a> {
    pub fn new(tree: &'a Tree, texts: &'a HashMap<BlobId, String>) -> Self {
        Self {
            tree,
            texts,
            asked: RefCell::default(),
        }
    }

    /// `None` for a file that is absent, or not loaded yet.
    pub fn text(&self, path: &str) -> Option<&'a str> {
        if self.tree.size(path)? > FILE_BYTES {
            return None;
        }
        self.asked.borrow_mut().insert(path.to_owned());
        self.texts.get(self.tree.id(path)?).map(String::as_str)
    }

    pub fn asked_for(&self) -> Vec<BlobId> {
        self.tree.ids(self.asked.borrow().iter())
    }

    pub fn lacking(&self) -> Vec<BlobId> {
        let mut ids = self.asked_for();
        ids.retain(|id| !self.texts.contains_key(id));
        ids
    }
}

impl<'a> Project<'a> {
    pub fn tree(&self) -> &'a Tree {
        self.files.tree
    }

    /// From a path inside the site's folder.
    pub fn path(&self, inside: &str) -> String {
        paths::join(&[self.root, inside])
    }

    pub fn has(&self, inside: &str) -> bool {
        let path = self.path(inside);
        self.tree().has(&path) || self.tree().has_folder(&path)
    }

    pub fn first_of(&self, names: &[&str]) -> Option<String> {
        let mut paths = names.iter().map(|name| self.path(name));
        paths.find(|path| self.tree().has(path))
    }

    /// The owner's choice, or else this folder of the site's.
    pub fn content_or(&self, usual: &str) -> String {
        match self.given_content {
            Some(given) => given.to_owned(),
            None => self.path(usual),
        }
    }

    /// Hidden ones too.
    pub fn pages_under(&self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tree()
            .under(folder)
            .filter(|path| paths::is_markdown(paths::shown(path)))
    }

    /// The folders with pages in `parent`. One that is named like a language stands for those inside it.
    pub fn section_folders(&self, parent: &str, declared: &[SiteLanguage]) -> Vec<String> {
        let mut folders = Vec::new();
        for folder in self.folders_with_pages(parent) {
            let name = paths::file_name(&folder);
            let is_declared = declared.iter().any(|own| own.name == name);
            let inner = self.folders_with_pages(&folder);
            if is_declared || Language::from_site_name(name).is_some() && !inner.is_empty() {
                folders.extend(inner);
            } else {
                folders.push(folder);
            }
        }
        folders
    }

    /// The folders directly in `parent` that hold a page, at any depth.
    pub fn folders_with_pages(&self, parent: &str) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for page in self.pages_under(parent) {
            if let Some((name, _)) =
                paths::inside(page, parent).and_then(|rest| rest.split_once('/'))
                && !name.starts_with('.')
                && name != "node_modules"
            {
                names.insert(name);
            }
        }
        names
            .into_iter()
            .map(|name| paths::join(&[parent, name]))
            .collect()
    }
}

impl Alias {
    pub fn expand(&self, written: &str) -> Option<String> {
        let rest = written.strip_prefix(&self.lead)?;
        Some(paths::join(&[&self.target, rest]))
    }
}

/// Spares most of a blog's files the generators' patterns.
pub fn may_configure(path: &str) -> bool {
    !paths::is_markdown(path)
        && path.matches('/').count() <= CONFIGURATION_DEPTH
        && !paths::passes_through(path, &FOREIGN_FOLDERS)
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::site::tree::File;

    /// A tree of these files, and their texts.
    pub fn repository(files: &[(&str, &str)]) -> (Tree, HashMap<BlobId, String>) {
        let mut entries = Vec::new();
        let mut texts = HashMap::new();
        for (path, text) in files {
            let file = File {
                id: BlobId::of(text),
                size: text.len() as u64,
                is_executable: false,
                is_link: false,
            };
            texts.insert(file.id.clone(), text.to_string());
            entries.push((path.to_string(), file));
        }
        (entries.into_iter().collect(), texts)
    }

    pub fn with_project<T>(files: &[(&str, &str)], read: impl FnOnce(Project) -> T) -> T {
        let (tree, texts) = repository(files);
        read(Project {
            files: &Files::new(&tree, &texts),
            root: "",
            given_content: None,
        })
    }
}
