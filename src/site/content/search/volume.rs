//! Some pages' terms, turned round into each term's pages. A volume never changes once it is built.

use super::terms::{self, Term};
use crate::site::content::page::Page;
use crate::site::text::markdown;
use pulldown_cmark::Event;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// A term's weight in a page takes the lowest bits of its entry.
const WEIGHT_BITS: u32 = 3;
const HEAVIEST: u32 = (1 << WEIGHT_BITS) - 1;
/// How many occurrences in the text one in these places counts as.
const IN_TITLE_OR_TAGS: f32 = 4.0;
const IN_DESCRIPTION: f32 = 2.0;
/// BM25's constants: how soon repeats stop counting, and how much a page's length counts against them.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;
/// Stands for the average, which a volume of a few pages cannot know.
const USUAL_PAGE_TERMS: f32 = 1000.0;
/// About 30 KB, where a term's own name takes as much room as five entries.
const ENTRIES_IN_A_SHARD: usize = 10_000;
const ENTRIES_FOR_A_NAME: usize = 5;
/// A term in more than one page in this many says little of any.
const COMMON_ONE_IN: usize = 10;

#[derive(Default)]
pub struct VolumeBuilder {
    pages: u32,
    entries: HashMap<Term, Vec<u32>>,
}

pub struct Volume {
    /// Never empty.
    pub shards: Vec<Shard>,
    /// Not worth reading a shard for.
    pub common: Vec<Term>,
}

/// Each term's pages and weights. A page is given by its distance from the one before, which keeps the numbers short.
#[derive(Default, Serialize, Deserialize)]
pub struct Shard(HashMap<Term, Vec<u32>>);

impl VolumeBuilder {
    /// Pages are numbered in the order that they are added, from zero.
    pub fn add(&mut self, page: &Page, tags: &[String]) {
        let mut counts = HashMap::<Term, f32>::new();
        let places = [
            (
                format!("{}\n{}", page.title, tags.join("\n")),
                IN_TITLE_OR_TAGS,
            ),
            (page.description(), IN_DESCRIPTION),
            (words_and_code(&page.body), 1.0),
        ];
        for (text, worth) in places {
            terms::of_page(&text, |term| *counts.entry(term).or_default() += worth);
        }
        let length = counts.values().sum::<f32>() / USUAL_PAGE_TERMS;
        let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length);
        for (term, count) in counts {
            let weight = (HEAVIEST as f32 * count / (count + damping)).ceil() as u32;
            self.entries
                .entry(term)
                .or_default()
                .push((self.pages << WEIGHT_BITS) | weight.min(HEAVIEST));
        }
        self.pages += 1;
    }

    pub fn finish(self) -> Volume {
        let size: usize = self
            .entries
            .values()
            .map(|entries| entries.len() + ENTRIES_FOR_A_NAME)
            .sum();
        let count = size.div_ceil(ENTRIES_IN_A_SHARD).max(1);
        let mut shards: Vec<_> = (0..count).map(|_| Shard::default()).collect();
        let mut common = Vec::new();
        for (term, mut entries) in self.entries {
            if entries.len() > 1 && entries.len() * COMMON_ONE_IN > self.pages as usize {
                common.push(term);
            }
            let mut previous = 0;
            for entry in &mut entries {
                let page = *entry >> WEIGHT_BITS;
                *entry -= previous << WEIGHT_BITS;
                previous = page;
            }
            shards[shard_of(term, count)].0.insert(term, entries);
        }
        Volume { shards, common }
    }
}

impl Shard {
    /// Each page that has the term, in order, with its weight there.
    pub fn pages_with(&self, term: Term) -> Vec<(u32, u32)> {
        let mut pages = Vec::new();
        let mut page = 0;
        for entry in self.0.get(&term).into_iter().flatten() {
            page += entry >> WEIGHT_BITS;
            pages.push((page, entry & HEAVIEST));
        }
        pages
    }

    /// Takes over what `other` has for these terms.
    pub fn take_from(&mut self, mut other: Self, terms: &[Term]) {
        for term in terms {
            self.0.extend(other.0.remove_entry(term));
        }
    }
}

pub fn shard_of(term: Term, shards: usize) -> usize {
    term as usize % shards
}

/// An error message in a code block is just what a post is looked for by. A link's target is not.
fn words_and_code(body: &str) -> String {
    let mut text = String::new();
    for (event, _) in markdown::events(body) {
        match event {
            Event::Text(words) | Event::Code(words) | Event::Html(words) => text.push_str(&words),
            _ => text.push(' '),
        }
    }
    text
}
