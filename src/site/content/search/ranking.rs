//! Which pages have some words, and which are closest to a text.

use super::terms::{self, Term};
use super::volume::Shard;
use crate::site::text::{markdown, plain};
use std::collections::{HashMap, HashSet};

/// A page that scores under this share of the best has only everyday words in common with the text.
const LEAST_SHARE_OF_THE_BEST: f32 = 0.3;
const PASSAGE_CHARS: usize = 300;
/// How much of a long paragraph is shown before the words that were asked about.
const LEAD_IN_CHARS: usize = 100;

/// A volume's position, and a page's number in it.
pub type PageAt = (usize, u32);

/// `volumes` has what each volume holds for the terms.
pub fn pages_with_all(volumes: &[Shard], terms: &[Term]) -> Vec<PageAt> {
    let mut counts = HashMap::<PageAt, usize>::new();
    for term in terms {
        for (page, _) in pages_with(volumes, *term) {
            *counts.entry(page).or_default() += 1;
        }
    }
    counts.retain(|_, count| *count == terms.len());
    counts.into_keys().collect()
}

/// The closest first, by BM25. `total` counts the pages of all volumes.
pub fn best_pages(
    volumes: &[Shard],
    terms: &[Term],
    total: usize,
    is_current: impl Fn(PageAt) -> bool,
) -> Vec<PageAt> {
    let mut scores = HashMap::<PageAt, f32>::new();
    for term in terms {
        let pages = pages_with(volumes, *term);
        let others = total.saturating_sub(pages.len());
        let rarity = (1.0 + (others as f32 + 0.5) / (pages.len() as f32 + 0.5)).ln();
        for (page, weight) in pages {
            *scores.entry(page).or_default() += rarity * weight as f32;
        }
    }
    scores.retain(|page, _| is_current(*page));
    let best = scores.values().copied().fold(0.0, f32::max);
    scores.retain(|_, score| *score >= best * LEAST_SHARE_OF_THE_BEST);
    let mut pages: Vec<_> = scores.keys().copied().collect();
    pages.sort_by(|a, b| scores[b].total_cmp(&scores[a]).then(a.cmp(b)));
    pages
}

/// The part of a body that has most of the terms. `None` if no block has any.
pub fn best_passage(body: &str, terms: &[Term]) -> Option<String> {
    let wanted: HashSet<_> = terms.iter().copied().collect();
    let matches_in = |text: &str| {
        let mut found = HashSet::<Term>::new();
        terms::of_page(text, |term| found.extend(wanted.get(&term)));
        found.len()
    };
    let mut best: Option<(usize, String)> = None;
    for block in markdown::block_texts(body) {
        let letters: Vec<_> = plain::one_line(block).chars().collect();
        for start in (0..letters.len()).step_by(PASSAGE_CHARS - LEAD_IN_CHARS) {
            let passage: String = letters[start..].iter().take(PASSAGE_CHARS).collect();
            let count = matches_in(&passage);
            if count > best.as_ref().map_or(0, |(most, _)| *most) {
                best = Some((count, passage));
            }
        }
    }
    best.map(|(_, passage)| passage)
}

fn pages_with(volumes: &[Shard], term: Term) -> Vec<(PageAt, u32)> {
    let mut pages = Vec::new();
    for (volume, shard) in volumes.iter().enumerate() {
        for (page, weight) in shard.pages_with(term) {
            pages.push(((volume, page), weight));
        }
    }
    pages
}
