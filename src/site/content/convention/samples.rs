//! The front matter of a new post's neighbours, and what they agree on.

use super::keys::{self, Kind};
use super::translation;
use crate::site::content::layout::SectionFolder;
use crate::site::content::neighbours::{self, most_common};
use crate::site::content::page::Page;
use crate::site::content::site::Site;
use crate::site::text::dates;
use regex::regex;
use serde_json::Value;

/// Two posts may share a value by chance. This many, with none against, share it because it is the blog's.
const POSTS_FOR_A_HABIT: usize = 3;

pub struct Samples {
    /// The newest first, with their paths as a page at the new post's place would write them.
    pub pages: Vec<Page>,
}

impl Samples {
    pub fn of(site: &Site, folder: &SectionFolder, new_path: &str) -> Self {
        let model = neighbours::model_for(site, folder);
        let mut pages = Vec::new();
        for path in neighbours::sample(site, model) {
            if let Some(text) = site.text(path) {
                let mut page = Page::parse(text, site.layout.dialect);
                translation::move_paths(&mut page.front, path, new_path, |file| {
                    site.tree.has(file)
                });
                pages.push(page);
            }
        }
        Self { pages }
    }

    /// The one of `names` that is used most.
    pub fn key_among(&self, names: &[&str]) -> Option<&str> {
        let used: Vec<_> = self
            .pages
            .iter()
            .filter_map(|page| page.front.key_among(names))
            .collect();
        most_common(&used).copied()
    }

    /// Those that more than half of them have, in the order of the newest.
    pub fn usual_keys(&self) -> Vec<&str> {
        let mut keys: Vec<&str> = Vec::new();
        for key in self.pages.iter().flat_map(|page| page.front.keys()) {
            let is_new = keys.iter().all(|own| !own.eq_ignore_ascii_case(key));
            if is_new && self.values(key).len() * 2 > self.pages.len() {
                keys.push(key);
            }
        }
        keys
    }

    pub fn values(&self, key: &str) -> Vec<Value> {
        self.pages
            .iter()
            .filter_map(|page| page.front.value(key))
            .collect()
    }

    /// Whether every one of them has a date under this key.
    pub fn are_all_dated_by(&self, key: &str) -> bool {
        let is_dated = |page: &Page| {
            page.front
                .text(key)
                .is_some_and(|text| dates::as_written(&text).is_some())
        };
        !self.pages.is_empty() && self.pages.iter().all(is_dated)
    }

    /// The value of a usual key, if that describes the blog and not some of its posts.
    pub fn value_of_the_blog(&self, key: &str) -> Option<Value> {
        let values = self.values(key);
        let value = most_common(&values)?;
        let all_agree = values.len() == self.pages.len() && values.iter().all(|own| own == value);
        let is_a_habit = all_agree && values.len() >= POSTS_FOR_A_HABIT;
        let describes_the_blog = match keys::kind_of(key) {
            Kind::Template => true,
            Kind::Byline | Kind::Habit => all_agree,
            // Each bundle's `cover.jpg` is another picture.
            Kind::Image => {
                is_a_habit
                    && value
                        .as_str()
                        .is_some_and(|path| regex!(r"^(/|\.\./|https?:)").is_match(path))
            }
            Kind::Unknown => is_a_habit && !has_a_key_of_one_post(value),
            _ => false,
        };
        if describes_the_blog && !value.is_null() {
            Some(value.clone())
        } else {
            None
        }
    }
}

fn has_a_key_of_one_post(value: &Value) -> bool {
    let Value::Object(table) = value else {
        return false;
    };
    table.iter().any(|(key, inner)| {
        let is_the_blogs = matches!(
            keys::kind_of(key),
            Kind::Template | Kind::Byline | Kind::Habit | Kind::Unknown
        );
        !is_the_blogs || has_a_key_of_one_post(inner)
    })
}
