//! The image or download that a link leads to.

use super::{Routes, Target};
use crate::site::paths;

impl Routes<'_> {
    /// An image or a download.
    pub(super) fn file(&self, from: &str, path: &str) -> Option<Target> {
        let layout = &self.site.layout;
        let outline = &layout.outline;
        let mut candidates = Vec::new();
        if path.starts_with('/') {
            let in_folder = |folder: &String| paths::join(&[folder, self.below_base(path)]);
            candidates.extend(outline.served.iter().map(in_folder));
        } else {
            candidates.push(paths::join(&[paths::parent(from), path]));
            let bundles = self.shared_bundles(from);
            candidates.extend(bundles.iter().map(|bundle| paths::join(&[bundle, path])));
            candidates.extend(
                outline
                    .aliases
                    .iter()
                    .filter_map(|alias| alias.expand(path)),
            );
        }
        candidates.extend(self.asset_at(from, path));
        let file = candidates
            .into_iter()
            .find(|file| !paths::is_markdown(file) && self.exists(file))?;
        let repeats_base =
            layout.generator.links_to_source_files() && self.below_base(path) != path;
        Some(if repeats_base {
            Target::Misspelled(file)
        } else {
            Target::Live(file)
        })
    }

    /// The file that a link would name in a post's own folder, on a site that has those.
    fn asset_at(&self, from: &str, path: &str) -> Option<String> {
        if !self.site.layout.outline.has_asset_folders {
            return None;
        }
        if !path.starts_with('/') {
            return Some(paths::join(&[paths::stem(from), path]));
        }
        let address = paths::parent(self.below_base(path));
        let post = self.pages().at_address(address)?;
        Some(paths::join(&[paths::stem(post), paths::file_name(path)]))
    }

    /// The folder of a bundle in each language, where the generator treats them as one.
    pub(super) fn shared_bundles(&self, page: &str) -> Vec<String> {
        let layout = &self.site.layout;
        match layout.post_at(page) {
            Some((post, _)) if post.is_bundle() && layout.generator.shares_bundles() => {
                let folders = layout.folders_of(&post.section);
                folders
                    .map(|folder| paths::join(&[&folder.path, post.name_without_index()]))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// In the folder for photos, or else the only one in a served folder.
    pub(super) fn image_of_the_same_name(&self, path: &str) -> Option<Target> {
        let layout = &self.site.layout;
        let name = paths::file_name(path);
        let usual = paths::join(&[&layout.images, name]);
        if self.exists(&usual) {
            return Some(Target::Misspelled(usual));
        }
        let served = self.site.tree.under(layout.static_folder());
        let mut matching =
            served.filter(|file| paths::file_name(file) == name && self.exists(file));
        match (matching.next(), matching.next()) {
            (Some(only), None) if path == name => Some(Target::Misspelled(only.into())),
            _ => None,
        }
    }
}
