//! Mending the pages that link to something that leaves the site.

use super::links::{self, Link};
use super::markdown::{self, Edits, Span};
use super::routes::Routes;
use super::{Site, tree};
use pulldown_cmark::{Event, Tag};
use regex::regex;
use std::collections::BTreeSet;

/// The pages that link to any of `gone`, found from their facts alone.
pub fn pages_linking_to(site: &Site, gone: &BTreeSet<&str>) -> Vec<String> {
    let routes = Routes::current(site);
    let links_there = |path: &&str| {
        let mut targets = site.facts(path).into_iter().flat_map(|facts| &facts.links);
        targets.any(|target| {
            routes
                .follow_recorded(path, target)
                .path()
                .is_some_and(|path| gone.contains(path))
        })
    };
    site.tree
        .paths()
        .filter(|path| !gone.contains(path))
        .filter(links_there)
        .filter(|path| site.layout.is_page(path))
        .map(str::to_owned)
        .collect()
}

/// A page bundle's `index.md` is a post, and lists nothing.
pub fn is_listing(site: &Site, path: &str) -> bool {
    is_index(path) && site.layout.post_at(path).is_none()
}

pub fn is_index(path: &str) -> bool {
    matches!(
        tree::file_name(path).split('.').next(),
        Some("index" | "_index" | "README")
    )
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
    let targets: Vec<_> = links::find(text)
        .into_iter()
        .filter_map(|link| Some((routes.follow(path, &link).path()?.to_owned(), link)))
        .collect();
    let entries = if is_listing(routes.site, path) {
        entries(text)
    } else {
        Vec::new()
    };
    let mut edits = Edits::default();
    for (_, link) in targets.iter().filter(|(target, _)| is_gone(target)) {
        link.turn_into_text(text, &mut edits);
        let lists_another = |entry: &Span| {
            targets.iter().any(|(target, other)| {
                entry.contains(&other.span.start)
                    && !is_gone(target)
                    && routes.site.layout.is_page(target)
            })
        };
        if let Some(entry) = entries
            .iter()
            .rfind(|entry| is_entry_for(text, entry, link))
            .filter(|entry| !lists_another(entry))
        {
            let mut lines = markdown::whole_lines(text, entry);
            if !text[lines.clone()].ends_with('\n') {
                lines.start = text[..lines.start].trim_end_matches(['\r', '\n']).len();
            }
            edits.replace(lines, "");
        }
    }
    edits.apply(text)
}

/// Table rows and list items, the outer before the inner.
fn entries(text: &str) -> Vec<Span> {
    let entries = markdown::events(text)
        .filter(|(event, _)| matches!(event, Event::Start(Tag::TableRow | Tag::Item)));
    entries.map(|(_, span)| span).collect()
}

/// A line that is about the link, and not a sentence that mentions it in passing.
fn is_entry_for(text: &str, entry: &Span, link: &Link) -> bool {
    if link.is_image
        || !entry.contains(&link.span.start)
        || text[entry.start..link.span.start].contains('\n')
    {
        return false;
    }
    let before = text[entry.start..link.span.start]
        .rsplit('|')
        .next()
        .unwrap_or_default();
    let date_words = regex!(
        r"\d\s*[년월일年月日]|(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
    );
    !date_words
        .replace_all(before, "")
        .chars()
        .any(char::is_alphabetic)
}
