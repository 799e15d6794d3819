//! The files of a commit, and changes to them.

use super::ids::BlobId;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Debug, Clone, Default)]
pub struct Tree(BTreeMap<String, File>);

#[derive(Debug, Clone)]
pub struct File {
    pub id: BlobId,
    pub size: u64,
    pub is_executable: bool,
    /// A symbolic link, whose content is the path that it points to.
    pub is_link: bool,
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

    pub fn size(&self, path: &str) -> Option<u64> {
        self.0.get(path).map(|file| file.size)
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub fn is_executable(&self, path: &str) -> bool {
        self.0.get(path).is_some_and(|file| file.is_executable)
    }

    pub fn is_link(&self, path: &str) -> bool {
        self.0.get(path).is_some_and(|file| file.is_link)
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
        self.0
            .range(prefix.clone()..)
            .map(|(path, _)| path.as_str())
            .take_while(move |path| path.starts_with(&prefix))
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.under(folder).next().is_some()
    }

    /// Of those of `paths` that exist.
    pub fn ids<S: AsRef<str>>(&self, paths: impl IntoIterator<Item = S>) -> Vec<BlobId> {
        let mut ids = Vec::new();
        for path in paths {
            ids.extend(self.id(path.as_ref()).cloned());
        }
        ids
    }
}

impl FromIterator<(String, File)> for Tree {
    fn from_iter<I: IntoIterator<Item = (String, File)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}
