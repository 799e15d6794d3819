//! Each page's path, under what all spellings of its file, its address and its name have in common.

use crate::site::content::addresses;
use crate::site::content::facts::Facts;
use crate::site::content::layout::Layout;
use crate::site::paths;
use crate::site::text::{dates, plain};
use regex::regex;
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct PublishedPages {
    pub by_file: HashMap<String, String>,
    by_address: HashMap<String, String>,
    /// Posts whose address only the build knows, under a guess without its date. Only for recognising a link.
    by_guessed_address: HashMap<String, BTreeSet<String>>,
    pub by_name: HashMap<String, String>,
    /// Posts alone, under the words of their names and of their titles.
    pub by_words: HashMap<String, BTreeSet<String>>,
    /// Posts, exactly as a tag calls them.
    pub by_tag_name: HashMap<String, String>,
    pub by_title: HashMap<String, String>,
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
        let address = common_spelling(&addresses::route(layout, path, facts));
        if facts.is_none_or(|facts| addresses::is_known(layout, path, facts)) {
            self.by_address.insert(address, path.into());
        } else {
            let guess = self.by_guessed_address.entry(without_date(&address));
            guess.or_default().insert(path.into());
        }
    }

    pub fn has_unknown_addresses(&self) -> bool {
        !self.by_guessed_address.is_empty()
    }

    pub fn at_address(&self, address: &str) -> Option<&String> {
        let address = common_spelling(address);
        if let Some(page) = self.by_address.get(&address) {
            return Some(page);
        }
        if !self.has_unknown_addresses() {
            return None;
        }
        let guessed = self.by_guessed_address.get(&without_date(&address))?;
        guessed.first().filter(|_| guessed.len() == 1)
    }
}

fn without_date(address: &str) -> String {
    regex!(r"(^|/)(\d+/)+")
        .replace_all(address, "$1")
        .into_owned()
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
