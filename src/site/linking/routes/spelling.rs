//! The link from one file to another that the generator resolves.

use super::Routes;
use crate::site::generators::outline::ImageAddresses;
use crate::site::paths;
use crate::site::text::percent;

impl Routes<'_> {
    /// A link to a page, or to a file in its own folder, needs the page's address on most generators.
    pub fn can_spell(&self, to: &str) -> bool {
        let page = self.post_with_asset(to).unwrap_or(to.to_owned());
        !paths::is_markdown(&page) || self.url(&page).is_some()
    }

    pub fn spell(&self, from: &str, to: &str) -> String {
        if paths::is_markdown(to) {
            self.link_to_page(from, to)
        } else {
            self.link_to_file(from, to)
        }
    }

    fn link_to_page(&self, from: &str, to: &str) -> String {
        let layout = &self.site.layout;
        if layout.generator.links_to_source_files() {
            return percent::encode(&paths::relative(from, to));
        }
        let route = self.route(to);
        if !layout.outline.completes_links {
            return format!("{}{}", layout.base, percent::encode(&route));
        }
        if let Some((_, folder)) = layout.post_at(to)
            && folder.rules.adds_prefix
            && let Some(inside) = route.strip_prefix(&format!("/{}/", folder.rules.prefix))
        {
            return percent::encode(&format!("/{inside}"));
        }
        percent::encode(&route)
    }

    fn link_to_file(&self, from: &str, to: &str) -> String {
        let layout = &self.site.layout;
        if let Some(post) = self.post_with_asset(to) {
            let route = self.route(&post);
            let folder = route.trim_end_matches(".html").trim_end_matches('/');
            return percent::encode(&format!("{folder}/{}", paths::file_name(to)));
        }
        if let Some(served) = paths::inside(to, layout.static_folder()) {
            let lead = match layout.outline.image_addresses {
                ImageAddresses::WithBase => layout.base.clone(),
                ImageAddresses::WithoutBase => String::new(),
                ImageAddresses::Full => layout.origin.clone().unwrap_or_default() + &layout.base,
            };
            return format!("{lead}/{}", percent::encode(served));
        }
        for bundle in self.shared_bundles(from) {
            if let Some(name) = paths::inside(to, &bundle) {
                return percent::encode(name);
            }
        }
        percent::encode(&paths::relative(from, to))
    }

    /// The post whose own folder holds this file, on a site that has those.
    fn post_with_asset(&self, file: &str) -> Option<String> {
        let layout = &self.site.layout;
        if !layout.outline.has_asset_folders || paths::is_markdown(file) {
            return None;
        }
        let post = format!("{}.md", paths::parent(file));
        (self.exists(&post) && layout.is_post(&post)).then_some(post)
    }
}
