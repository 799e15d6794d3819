//! The files of a commit, and changes to them.

use sha1::{Digest, Sha1};
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

pub type BlobId = String;

#[derive(Debug, Clone, Default)]
pub struct Tree(BTreeMap<String, File>);

#[derive(Debug, Clone)]
pub struct File {
    pub id: BlobId,
    pub size: u64,
    pub is_executable: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    Text(String),
    Bytes(Arc<Vec<u8>>),
    /// Content that the repository already holds.
    Blob(BlobId),
    Remove,
}

pub type Changes = BTreeMap<String, Change>;

impl Tree {
    pub fn id(&self, path: &str) -> Option<&BlobId> {
        self.0.get(path).map(|file| &file.id)
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub fn is_executable(&self, path: &str) -> bool {
        self.0.get(path).is_some_and(|file| file.is_executable)
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &File)> {
        self.0.iter().map(|(path, file)| (path.as_str(), file))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Every path below `folder`, at any depth.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        let from = self
            .0
            .range((Bound::Included(prefix.clone()), Bound::Unbounded));
        from.map(|(path, _)| path.as_str())
            .take_while(move |path| path.starts_with(&prefix))
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.under(folder).next().is_some()
    }

    pub fn ids<S: AsRef<str>>(&self, paths: impl IntoIterator<Item = S>) -> Vec<BlobId> {
        paths
            .into_iter()
            .filter_map(|path| self.id(path.as_ref()).cloned())
            .collect()
    }
}

impl FromIterator<(String, File)> for Tree {
    fn from_iter<I: IntoIterator<Item = (String, File)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

/// The id that Git gives this content.
pub fn blob_id(content: &[u8]) -> BlobId {
    hex::encode(
        Sha1::new()
            .chain_update(format!("blob {}\0", content.len()))
            .chain_update(content)
            .finalize(),
    )
}

/// Joins with `/` and resolves `.` and `..`, never climbing above the root.
pub fn join(parts: &[&str]) -> String {
    let mut names = Vec::new();
    for name in parts.iter().flat_map(|part| part.split('/')) {
        match name {
            "" | "." => {}
            ".." => {
                names.pop();
            }
            name => names.push(name),
        }
    }
    names.join("/")
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The part of `path` inside `folder`.
pub fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() {
        Some(path)
    } else {
        path.strip_prefix(folder)?.strip_prefix('/')
    }
}

/// The way from the folder of the file `from` to `to`, starting with `./` or `../`.
pub fn relative(from: &str, to: &str) -> String {
    let (mut folder, mut ups) = (parent(from), String::new());
    loop {
        match inside(to, folder) {
            Some(rest) if ups.is_empty() => return format!("./{rest}"),
            Some(rest) => return ups + rest,
            None => (folder, ups) = (parent(folder), ups + "../"),
        }
    }
}
