//! Mending the pages that link to something that leaves the site.

use super::routes::Routes;
use crate::site::content::facts::TEMPLATE_MARK;
use crate::site::content::site::Site;
use crate::site::paths;
use crate::site::text::edits::Edits;
use crate::site::text::links::{self, Link};
use crate::site::text::markdown;
use crate::site::text::spans::{self, Span};
use pulldown_cmark::Tag;
use regex::regex;
use std::collections::BTreeSet;

/// The pages that link to any of `gone`, found from their facts alone.
pub fn pages_linking_to(site: &Site, gone: &BTreeSet<&str>) -> Vec<String> {
    let routes = Routes::current(site);
    let mut pages = Vec::new();
    for path in site.tree.paths().filter(|path| !gone.contains(path)) {
        let Some(facts) = site.facts(path) else {
            continue;
        };
        // In a layout or an HTML page, only a tag such as `post_url` would fail the build.
        let mut linked = facts
            .links
            .iter()
            .filter(|target| site.layout.is_page(path) || is_built_tag(site, path, target))
            .filter_map(|target| routes.follow_recorded(path, target));
        if linked.any(|file| gone.contains(file.as_str())) {
            pages.push(path.to_owned());
        }
    }
    pages
}

fn is_built_tag(site: &Site, path: &str, target: &str) -> bool {
    target.starts_with(TEMPLATE_MARK)
        && path.ends_with(".html")
        && site.layout.outline.built.admit(path)
}

/// A page bundle's `index.md` is a post, and lists nothing.
pub fn is_listing(site: &Site, path: &str) -> bool {
    let is_an_index = matches!(paths::base_name(path), "index" | "_index" | "README");
    is_an_index && !site.layout.is_post(path)
}

/// Removes an index's entries for what is gone, and turns every other link to it into its text.
///
/// `routes` must see a tree in which the links still resolve.
pub fn without_links(
    routes: &Routes,
    path: &str,
    text: &str,
    is_gone: impl Fn(&str) -> bool,
) -> String {
    let mut leaving = Vec::new();
    let mut starts_of_staying = Vec::new();
    for link in links::find(text) {
        match routes.follow(path, &link).into_path() {
            Some(target) if is_gone(&target) => leaving.push(link),
            Some(target) if routes.site.layout.is_page(&target) => {
                starts_of_staying.push(link.span.start)
            }
            _ => {}
        }
    }
    let mut entries = Vec::new();
    if is_listing(routes.site, path) {
        entries = markdown::elements(text, |tag| matches!(tag, Tag::TableRow | Tag::Item));
    }
    let mut edits = Edits::default();
    for link in leaving {
        link.turn_into_text(text, &mut edits);
        let Some(entry) = entries
            .iter()
            .rfind(|entry| is_entry_for(text, entry, &link))
        else {
            continue;
        };
        let lists_another = starts_of_staying.iter().any(|start| entry.contains(start));
        if !lists_another {
            edits.remove(lines_of(text, entry));
        }
    }
    edits.apply(text)
}

/// With one line break: its own, or at the end of the file the one before it.
fn lines_of(text: &str, entry: &Span) -> Span {
    let mut lines = spans::whole_lines(text, entry);
    if !text[lines.clone()].ends_with('\n') {
        lines.start = text[..lines.start].trim_end_matches(['\r', '\n']).len();
    }
    lines
}

/// A line that is about the link, and not a sentence that mentions it in passing.
fn is_entry_for(text: &str, entry: &Span, link: &Link) -> bool {
    if link.is_image || !entry.contains(&link.span.start) {
        return false;
    }
    let before = &text[entry.start..link.span.start];
    let in_its_cell = before.rsplit('|').next().unwrap_or_default();
    let date_words = regex!(
        r"\d\s*[년월일年月日]|(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
    );
    let follows_words = date_words
        .replace_all(in_its_cell, "")
        .chars()
        .any(char::is_alphabetic);
    !before.contains('\n') && !follows_words
}
