//! The trees and texts that this process has read or written last. Their ids stand for their content, so none goes stale.

use crate::repo::commits::NewCommit;
use crate::site::ids::{BlobId, TreeId};
use crate::site::tree::{Change, File, Tree};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

/// The head's, and the one before it for Undo.
const TREES_KEPT: usize = 2;
/// Room for the indexes and neighbours that every post reads, and not for a whole large blog.
const TEXT_BYTES_KEPT: usize = 4 * crate::limits::MB;

#[derive(Default)]
pub struct Recent {
    /// The one that was used last comes first.
    trees: VecDeque<(TreeId, Arc<Tree>)>,
    texts: HashMap<BlobId, String>,
    text_bytes: usize,
}

impl Recent {
    pub fn has_a_tree(&self) -> bool {
        !self.trees.is_empty()
    }

    pub fn tree(&mut self, id: &TreeId) -> Option<Arc<Tree>> {
        let (_, tree) = self.trees.iter().find(|(own, _)| own == id)?;
        let tree = tree.clone();
        self.keep_tree(id, tree.clone());
        Some(tree)
    }

    pub fn keep_tree(&mut self, id: &TreeId, tree: Arc<Tree>) {
        self.trees.retain(|(own, _)| own != id);
        self.trees.push_front((id.clone(), tree));
        self.trees.truncate(TREES_KEPT);
    }

    pub fn text(&self, id: &BlobId) -> Option<&String> {
        self.texts.get(id)
    }

    pub fn keep_texts(&mut self, texts: &HashMap<BlobId, String>) {
        let bytes: usize = texts.values().map(String::len).sum();
        if bytes > TEXT_BYTES_KEPT {
            return;
        }
        if self.text_bytes + bytes > TEXT_BYTES_KEPT {
            self.texts.clear();
            self.text_bytes = 0;
        }
        self.texts.extend(texts.clone());
        self.text_bytes += bytes;
    }

    /// The next request usually starts from the commit that was just made.
    pub fn keep_commit(&mut self, parent: &TreeId, made: &TreeId, new: &NewCommit) {
        let mut texts = HashMap::new();
        for change in new.changes.values() {
            if let Change::Text(text) = change {
                texts.insert(BlobId::of(text), text.clone());
            }
        }
        self.keep_texts(&texts);
        if let Some(before) = self.tree(parent)
            && let Some(after) = tree_after(&before, new)
        {
            self.keep_tree(made, Arc::new(after));
        }
    }
}

/// `None` if the commit brings back a file whose size is not known.
fn tree_after(before: &Tree, new: &NewCommit) -> Option<Tree> {
    let mut files = Vec::new();
    for (path, file) in before.files() {
        if !new.changes.contains_key(path) {
            files.push((path.to_owned(), file.clone()));
        }
    }
    for (path, change) in &new.changes {
        let (id, size) = match change {
            Change::Text(text) => (BlobId::of(text), text.len() as u64),
            Change::Bytes(bytes) => (BlobId::of(bytes.as_slice()), bytes.len() as u64),
            Change::Blob(id) => {
                let (_, same) = before.files().find(|(_, file)| file.id == *id)?;
                (id.clone(), same.size)
            }
            Change::Remove => continue,
        };
        let is_executable = new.executable.contains(path);
        files.push((
            path.clone(),
            File {
                id,
                size,
                is_executable,
                is_link: false,
            },
        ));
    }
    Some(files.into_iter().collect())
}
