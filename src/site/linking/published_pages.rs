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
        let file = common_spelling(path);
        self.by_name
            .insert(paths::file_name(&file).to_owned(), path.into());
        self.by_file.insert(file, path.into());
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
