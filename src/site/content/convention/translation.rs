//! A translation's front matter: its source's values, with its own language, identity and paths.

use super::keys::{self, Kind};
use crate::site::content::layout::{PostId, SectionFolder};
use crate::site::content::site::Site;
use crate::site::content::stamp::Stamp;
use crate::site::content::{addresses, article, neighbours};
use crate::site::ids::BlobId;
use crate::site::paths;
use crate::site::text::front_matter::{FrontMatter, LANGUAGE_KEYS};
use crate::site::text::language::Language;

/// A page that is to be made from another.
pub struct Translating<'a> {
    pub site: &'a Site,
    pub source_path: &'a str,
    pub path: &'a str,
    pub folder: &'a SectionFolder,
    /// `None` for a section's index.
    pub post: Option<&'a PostId>,
}

/// One post of the language shows whether, and how, its posts state it.
pub fn files(site: &Site, folder: &SectionFolder) -> Vec<BlobId> {
    site.tree.ids(neighbours::posts_in(site, folder).next())
}

impl Translating<'_> {
    /// `exists` tells of the files as they will be after the commit.
    pub fn front_matter(&self, source: &FrontMatter, exists: impl Fn(&str) -> bool) -> FrontMatter {
        let layout = &self.site.layout;
        let mut front = source.able_to_hold_comments();
        Stamp::remove(&mut front);
        for key in source.keys() {
            // There the address is what pairs a translation with its source.
            let is_shared = self.folder.rules.adds_prefix && key == "permalink";
            if keys::kind_of(key) == Kind::Address
                && !is_shared
                && !self.folder.rules.schema.requires(key)
            {
                front.remove(key);
            }
        }
        self.state_language(&mut front);
        self.move_slug(&mut front);
        let shares_files =
            layout.generator.shares_bundles() && self.post.is_some_and(PostId::is_bundle);
        if !shares_files {
            move_paths(&mut front, self.source_path, self.path, exists);
        }
        if let Some(post) = self.post {
            addresses::pin(layout, &mut front, post, self.folder);
        }
        front
    }

    fn state_language(&self, front: &mut FrontMatter) {
        let folder = self.folder;
        let neighbour = neighbours::posts_in(self.site, folder).next();
        let text = neighbour
            .and_then(|path| self.site.text(path))
            .unwrap_or_default();
        let (theirs, _) = FrontMatter::split_leniently(text);
        let mut keys = Vec::from_iter(folder.rules.language_key);
        for name in LANGUAGE_KEYS {
            let is_stated = front
                .text(name)
                .or(theirs.text(name))
                .is_some_and(|text| Language::parse(&text).is_some());
            if is_stated {
                keys.push(name);
            }
        }
        for key in keys {
            let is_this_language = |text: &String| {
                Language::parse(text).is_some_and(|own| own.is_like(&folder.language))
            };
            let spelling = theirs.text(key).filter(is_this_language);
            front.set(
                key,
                &spelling.unwrap_or(folder.language_name.clone()).into(),
            );
        }
    }

    /// Where a slug is the post's id, a translation with the same one would take its source's place.
    fn move_slug(&self, front: &mut FrontMatter) {
        let (Some(slug), Some(own_folder)) = (front.text("slug"), &self.folder.rules.slug_folder)
        else {
            return;
        };
        let source = self.site.layout.post_at(self.source_path);
        let source_folder = source.and_then(|(_, folder)| folder.rules.slug_folder.as_deref());
        let name = source_folder
            .and_then(|folder| paths::inside(&slug, folder))
            .unwrap_or(&slug);
        let own = paths::join(&[own_folder, name]) + &self.folder.suffix.replace('.', "");
        front.set("slug", &own.into());
    }
}

/// Rewrites each relative path that names a file, so that it still does from the page at `to`.
pub fn move_paths(front: &mut FrontMatter, from: &str, to: &str, exists: impl Fn(&str) -> bool) {
    if paths::parent(from) == paths::parent(to) {
        return;
    }
    let mut moved = |written: &str| {
        let file = paths::join(&[paths::parent(from), written]);
        if !written.starts_with('/') && written.contains('.') && exists(&file) {
            paths::relative(to, &file)
        } else {
            written.to_owned()
        }
    };
    let keys: Vec<_> = front.keys().map(str::to_owned).collect();
    for key in keys {
        let value = front.value(&key).unwrap_or_default();
        let new = article::map_strings(&value, &mut moved);
        if new != value {
            front.set(&key, &new);
        }
    }
}
