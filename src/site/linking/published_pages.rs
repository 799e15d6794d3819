//! Each page's path, under what all spellings of its file, its address and its name have in common.

use crate::site::content::addresses;
use crate::site::content::facts::Facts;
use crate::site::content::layout::Layout;
use crate::site::paths;
use crate::site::text::{dates, plain};
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct PublishedPages {
    pub by_file: HashMap<String, String>,
    pub by_address: HashMap<String, String>,
    pub by_name: HashMap<String, String>,
    /// Posts alone, under the words of their names and of their titles.
    pub by_words: HashMap<String, BTreeSet<String>>,
    /// Posts, exactly as a tag calls them.
    pub by_tag_name: HashMap<String, String>,
    pub by_title: HashMap<String, String>,
    /// Some post is missing from `by_address`.
    pub has_unknown_addresses: bool,
}

impl PublishedPages {
    pub fn add(&mut self, layout: &Layout, path: &str, facts: Option<&Facts>) {
        if let Some((post, _)) = layout.post_at(path) {
            let (_, name) = dates::split_dated_name(paths::file_name(post.name_without_index()));
            let title = facts.map_or("", |facts| &facts.title);
            for words in [words_of(name), words_of(title)] {
                self.by_words.entry(words).or_default().insert(path.into());
            }
        }
        if let Some(name) = addresses::tag_name(layout, path, facts) {
            self.by_tag_name.entry(name).or_insert(path.into());
            if let Some(facts) = facts {
                self.by_title
                    .entry(facts.title.clone())
                    .or_insert(path.into());
            }
        }
        let file = common_spelling(path);
        self.by_name
            .insert(paths::file_name(&file).to_owned(), path.into());
        self.by_file.insert(file, path.into());
        if facts.is_some_and(|facts| !addresses::is_known(layout, path, facts)) {
            self.has_unknown_addresses = true;
            return;
        }
        let address = addresses::route(layout, path, facts);
        self.by_address
            .insert(common_spelling(&address), path.into());
    }
}

pub fn common_spelling(path: &str) -> String {
    let mut stem = path.strip_suffix(".html").unwrap_or(paths::stem(path));
    if matches!(paths::file_name(stem), "index" | "_index") {
        stem = paths::parent(stem);
    }
    plain::folded(stem.trim_matches('/'))
}

pub fn words_of(name: &str) -> String {
    plain::folded(name)
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .collect()
}
