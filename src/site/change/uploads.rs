//! The files that photos become. Each is named by its content, so it replaces nothing and says nothing about the post.

use crate::site::content::layout::Layout;
use crate::site::content::photos::{Image, Images, PhotoTargets};
use crate::site::ids::BlobId;
use crate::site::linking::routes::Routes;
use crate::site::paths;
use crate::site::tree::{Change, Changes, Tree};
use jiff::civil::Date;
use regex::regex;
use std::collections::BTreeMap;

/// Of the content's blob id, in a photo's file name.
const NAME_DIGITS: usize = 12;

/// Each photo with its path, by its position.
pub struct Uploads(BTreeMap<usize, (String, Image)>);

impl Uploads {
    pub fn new(layout: &Layout, images: &Images, date: Date) -> Self {
        let mut files = BTreeMap::new();
        for (position, image) in images {
            let name = format!(
                "{date}-{}.{}",
                BlobId::of(&*image.bytes).prefix(NAME_DIGITS),
                image.extension
            );
            files.insert(
                *position,
                (paths::join(&[&layout.images, &name]), image.clone()),
            );
        }
        Self(files)
    }

    pub fn changes(&self) -> Changes {
        self.0
            .values()
            .map(|(path, image)| (path.clone(), Change::Bytes(image.bytes.clone())))
            .collect()
    }

    pub fn targets(&self, routes: &Routes, page: &str) -> PhotoTargets {
        self.0
            .iter()
            .map(|(position, (path, _))| (*position, routes.spell(page, path)))
            .collect()
    }

    /// Adds the files that a page among `changes` names, as it will be committed.
    pub fn add_those_shown(&self, changes: &mut Changes) {
        for (path, upload) in self.changes() {
            let name = paths::file_name(&path);
            if changes
                .values()
                .any(|change| matches!(change, Change::Text(text) if text.contains(name)))
            {
                changes.insert(path, upload);
            }
        }
    }
}

/// Whether the file's name proves that the bot added it.
pub fn is_upload(tree: &Tree, path: &str) -> bool {
    let name = regex!(r"^\d{4}-\d\d-\d\d-([0-9a-f]+)\.\w+$").captures(paths::file_name(path));
    match (name, tree.id(path)) {
        (Some(name), Some(blob)) => blob.prefix(NAME_DIGITS) == &name[1],
        _ => false,
    }
}
