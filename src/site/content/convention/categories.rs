//! Choosing a new post's categories from those that the blog has.

use crate::site::content::layout::SectionFolder;
use crate::site::content::neighbours;
use crate::site::content::site::Site;
use crate::site::generators::schema::{self, Shape};
use crate::site::text::front_matter::CATEGORY_KEYS;
use crate::site::text::plain;
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub struct Categories {
    /// The commonest first.
    pub in_use: Vec<String>,
    /// Those that every post of the section has, which are the section's own.
    of_the_section: Vec<String>,
}

impl Categories {
    pub fn of(site: &Site, folder: &SectionFolder) -> Self {
        let posts = neighbours::facts_in(site, folder);
        let mut counts = BTreeMap::<String, usize>::new();
        for (_, facts) in &posts {
            for category in facts.categories(site.layout.dialect.syntax) {
                *counts.entry(category).or_default() += 1;
            }
        }
        let mut in_use: Vec<_> = counts.keys().cloned().collect();
        in_use.sort_by_key(|category| Reverse(counts[category]));
        let mut of_the_section = in_use.clone();
        of_the_section.retain(|category| counts[category] >= posts.len() && posts.len() > 1);
        for key in CATEGORY_KEYS {
            if let Shape::OneOf(allowed) = folder.rules.schema.shape(key).item() {
                in_use = allowed.iter().map(schema::as_typed).collect();
            }
        }
        Self {
            in_use,
            of_the_section,
        }
    }

    /// The writer's, where the blog has them. Failing that, a tag may name one. Each is in the blog's own spelling.
    pub fn choose(&self, proposed: &[String], tags: &[String]) -> Vec<String> {
        let mut chosen = self.of_the_section.clone();
        let mut matching = self.matching(proposed);
        if matching.is_empty() {
            matching = self.matching(tags);
            matching.truncate(1);
        }
        for category in matching {
            if !chosen.contains(&category) {
                chosen.push(category);
            }
        }
        chosen
    }

    fn matching(&self, names: &[String]) -> Vec<String> {
        let own_spelling = |name: &String| {
            self.in_use
                .iter()
                .find(|own| plain::folded(own) == plain::folded(name))
        };
        names.iter().filter_map(own_spelling).cloned().collect()
    }
}
