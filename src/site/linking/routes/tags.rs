//! The page that a template tag names.

use super::{Routes, Target};
use crate::site::content::addresses;
use crate::site::linking::published_pages::common_spelling;
use crate::site::paths;
use regex::regex;

impl Routes<'_> {
    pub(super) fn follow_template(&self, from: &str, argument: &str) -> Target {
        let path = argument.split('#').next().unwrap_or_default();
        if path.is_empty() || path.contains("://") || !self.has_template_tags() {
            return Target::Elsewhere;
        }
        if let Some(page) = self.page_for_template(from, path) {
            return Target::Live(page.into());
        }
        if let Some(file) = self.file(from, &format!("/{path}")) {
            return file;
        }
        let names_a_file = paths::is_markdown(path) || regex!(r"\d{4}-\d\d-\d\d-").is_match(path);
        if names_a_file {
            Target::Dead
        } else {
            Target::Elsewhere
        }
    }

    /// A tag can name a page by a path from any of several folders, by its address, or by its file's name alone.
    fn page_for_template(&self, from: &str, path: &str) -> Option<&str> {
        let layout = &self.site.layout;
        let language_root = layout
            .post_at(from)
            .map_or("", |(_, folder)| paths::parent(&folder.path));
        let posts = paths::join(&[
            &layout.outline.content,
            paths::parent(path),
            layout.generator.posts_folder(),
        ]);
        let candidates = [
            paths::join(&[paths::parent(from), path]),
            paths::join(&[&layout.outline.content, path]),
            paths::join(&[language_root, path]),
            paths::join(&[&posts, paths::file_name(path)]),
        ];
        if let Some(page) = candidates
            .iter()
            .find_map(|file| self.in_own_language(from, file))
        {
            return Some(page);
        }
        if let Some(page) = self.pages().at_address(path) {
            return Some(page);
        }
        let page = self.pages().by_name.get(&common_spelling(path))?;
        Some(self.in_own_language(from, page).unwrap_or(page))
    }

    /// As the generator does, it takes a post's own name before another's title.
    pub(super) fn follow_post_name(&self, argument: &str) -> Target {
        if !self.site.layout.generator.has_post_tags() {
            return Target::Elsewhere;
        }
        let name = argument.split('#').next().unwrap_or_default();
        let pages = self.pages();
        match pages.by_tag_name.get(name).or(pages.by_title.get(name)) {
            Some(post) => Target::Live(post.clone()),
            None => Target::Dead,
        }
    }

    pub fn tag_name(&self, post: &str) -> Option<String> {
        addresses::tag_name(&self.site.layout, post, self.facts(post).as_deref())
    }
}
