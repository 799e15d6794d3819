//! The tags that the blog uses, so that a new post does not start another spelling of one.

use super::layout::SectionFolder;
use super::neighbours;
use super::site::Site;
use crate::site::text::plain;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

/// They fit one stored record.
const MOST_TAGS: usize = 5_000;
const LONGEST_TAG_BYTES: usize = 60;

/// The commonest first, each in its commonest spelling.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TagsInUse(pub Vec<String>);

impl TagsInUse {
    pub fn of<'a>(site: &Site, folders: impl IntoIterator<Item = &'a SectionFolder>) -> Self {
        let mut counts = BTreeMap::<String, usize>::new();
        for folder in folders {
            for (_, facts) in neighbours::facts_in(site, folder) {
                for tag in facts
                    .tags
                    .iter()
                    .filter(|tag| tag.len() <= LONGEST_TAG_BYTES)
                {
                    *counts.entry(tag.clone()).or_default() += 1;
                }
            }
        }
        let mut tags: Vec<_> = counts.keys().cloned().collect();
        tags.sort_by_key(|tag| Reverse(counts[tag]));
        tags.truncate(MOST_TAGS);
        Self(without_repeats(tags))
    }

    /// Each in the blog's own spelling, where it has one.
    pub fn snap(&self, tags: &[String]) -> Vec<String> {
        without_repeats(tags.iter().map(|tag| self.spelling_of(tag)).collect())
    }

    pub fn spelling_of(&self, tag: &str) -> String {
        let own = self.0.iter().find(|own| are_one(own, tag));
        own.map_or(tag, String::as_str).to_owned()
    }
}

pub fn are_one(tag: &str, other: &str) -> bool {
    essence(tag) == essence(other)
}

/// The first spelling of each stays.
pub fn without_repeats(mut tags: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    tags.retain(|tag| seen.insert(essence(tag)));
    tags
}

/// Case and what parts words do not count. `C`, `C++` and `C#` stay apart, and so do `1.10` and `11.0`.
fn essence(tag: &str) -> String {
    let folded = plain::folded(tag.trim_start_matches('#'));
    let joined = regex::regex!(r"(\p{L})\.(\p{L})").replace_all(&folded, "$1$2");
    joined.replace([' ', '-', '_', '・'], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_takes_the_blogs_spelling_and_never_another_tags_place() {
        let in_use = TagsInUse(
            ["Troubleshooting", "Node.js", "C++", "장애 대응"]
                .map(String::from)
                .into(),
        );
        let proposed = [
            "trouble-shooting",
            "nodejs",
            "C",
            "C#",
            "장애대응",
            "#Troubleshooting",
        ];
        assert_eq!(
            in_use.snap(&proposed.map(String::from)),
            ["Troubleshooting", "Node.js", "C", "C#", "장애 대응"]
        );
    }
}
