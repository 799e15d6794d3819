//! Whether an address that no Markdown file answers is dead. Tags, feeds and the like have no such file.

use super::Routes;
use crate::site::paths;
use crate::site::text::percent;
use regex::regex;
use std::collections::HashSet;

impl Routes<'_> {
    pub(super) fn is_dead(&self, path: &str) -> bool {
        let generator = self.site.layout.generator;
        // There a dead link fails the build, so it takes proof to keep one.
        if generator.checks_addresses() {
            return !self.is_shown_to_exist(path);
        }
        let path = self.below_base(path);
        if regex!(r"^/.*\.(xml|json|txt)$").is_match(path) {
            return false;
        }
        if generator.links_to_source_files() || paths::is_markdown(path) || !path.starts_with('/') {
            return true;
        }
        !self.pages().has_unknown_addresses() && self.is_where_posts_are(path)
    }

    /// Whether a link that once built could have lost its target to one of the bot's commits.
    pub fn may_have_named_a_post(&self, target: &str) -> bool {
        let path = target.split(['?', '#']).next().unwrap_or_default();
        if !path.starts_with('/') || paths::is_markdown(path) || self.is_where_posts_are(path) {
            return true;
        }
        let layout = &self.site.layout;
        let has_posts_at_the_root = layout
            .folders
            .iter()
            .any(|folder| fixed_start(&folder.rules.address_pattern).is_empty());
        let first_name = path.split('/').nth(1).unwrap_or_default();
        let own_folder = paths::join(&[&layout.outline.content, first_name]);
        has_posts_at_the_root && !self.site.tree.has_folder(&own_folder)
    }

    /// By a page that is written as a program, or by a link to it that the site already builds with.
    fn is_shown_to_exist(&self, path: &str) -> bool {
        if !path.starts_with('/') || paths::is_markdown(path) {
            return false;
        }
        if let Some(folder) = &self.site.layout.outline.pages {
            let page = paths::join(&[folder, path]);
            for extension in ["js", "jsx", "ts", "tsx"] {
                if self.exists(&format!("{page}.{extension}"))
                    || self.exists(&format!("{page}/index.{extension}"))
                {
                    return true;
                }
            }
        }
        self.linked_addresses
            .get_or_init(|| self.find_linked_addresses())
            .contains(path)
    }

    fn find_linked_addresses(&self) -> HashSet<String> {
        let site = self.site;
        let as_it_stands = Routes::current(site);
        let mut addresses = HashSet::new();
        for page in site.tree.paths() {
            if !site.layout.is_page(page) || !as_it_stands.is_published(page) {
                continue;
            }
            for target in site.facts(page).iter().flat_map(|facts| &facts.links) {
                let path = percent::decode(target.split(['?', '#']).next().unwrap_or_default());
                // One that leads to a Markdown page says nothing once that page has moved or gone.
                if path.starts_with('/') && as_it_stands.page(page, &path).is_none() {
                    addresses.insert(path.to_string());
                }
            }
        }
        addresses
    }

    fn is_where_posts_are(&self, address: &str) -> bool {
        let address = paths::join(&[address]);
        for folder in &self.site.layout.folders {
            let start = fixed_start(&folder.rules.address_pattern);
            if !start.is_empty()
                && let Some(rest) = paths::inside(&address, &start)
                && !regex!(r"^(page/|tags?/|\d+$)").is_match(rest)
            {
                return true;
            }
        }
        false
    }
}

fn fixed_start(pattern: &str) -> String {
    paths::join(&[pattern.split(':').next().unwrap_or_default()])
}
