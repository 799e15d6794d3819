//! The files that photos become. Each is named by its content, so it replaces nothing and says nothing about the post.

use crate::site::content::photos::{Image, Images, PhotoTargets};
use crate::site::content::site::Site;
use crate::site::ids::BlobId;
use crate::site::linking::photo_place::PhotoPlace;
use crate::site::linking::routes::Routes;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::tree::{Change, Changes, Tree};
use jiff::civil::Date;
use regex::regex;
use std::collections::BTreeMap;

/// Of the content's blob id, in a photo's file name.
const NAME_DIGITS: usize = 12;

pub struct Uploads {
    /// `None` where there are no photos.
    place: Option<PhotoPlace>,
    /// Each photo with its path, by its position.
    files: BTreeMap<usize, (String, Image)>,
}

impl Uploads {
    /// For the post at `page`.
    pub fn new(site: &Site, page: &str, images: &Images, date: Date) -> Result<Self, Problem> {
        let mut files = BTreeMap::new();
        if images.is_empty() {
            return Ok(Self { place: None, files });
        }
        let place = PhotoPlace::of(site, page)?;
        if site.layout.outline.serves_no_photos && site.config.images.is_none() {
            return Err(Problem::PhotosNotServed);
        }
        for (position, image) in images {
            let name = format!(
                "{date}-{}.{}",
                BlobId::of(&*image.bytes).prefix(NAME_DIGITS),
                image.extension
            );
            files.insert(
                *position,
                (paths::join(&[&place.folder, &name]), image.clone()),
            );
        }
        Ok(Self {
            place: Some(place),
            files,
        })
    }

    pub fn changes(&self) -> Changes {
        self.files
            .values()
            .map(|(path, image)| (path.clone(), Change::Bytes(image.bytes.clone())))
            .collect()
    }

    pub fn targets(&self, routes: &Routes, page: &str) -> PhotoTargets {
        let mut targets = PhotoTargets::new();
        if let Some(place) = &self.place {
            for (position, (path, _)) in &self.files {
                targets.insert(*position, place.link(routes, page, path));
            }
        }
        targets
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
