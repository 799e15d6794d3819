//! Matching the blocks of a source with those of its translation, which may have been edited by hand.

use super::markdown;
use crate::pattern::regex;
use pulldown_cmark::Event;
use std::mem::discriminant;

/// How far a block can have drifted, beyond the difference in length.
const DRIFT: usize = 40;

/// A likeness at which blocks in the same position need no further search.
const CONVINCING: f32 = 0.2;
/// Added to each length, since a short heading can easily double in translation.
const SLACK_BYTES: f32 = 20.0;

struct Profile<'a> {
    kind: Option<std::mem::Discriminant<pulldown_cmark::TagEnd>>,
    /// What translation leaves alone: code, addresses and numbers.
    landmarks: Vec<&'a str>,
    share: f32,
}

/// For each source block, the position of its translation, if it has one.
pub fn align(source: &[&str], translation: &[&str]) -> Vec<Option<usize>> {
    let (ours, theirs) = (profiles(source), profiles(translation));
    if ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(a, b)| likeness(a, b) > CONVINCING) {
        return (0..ours.len()).map(Some).collect();
    }
    let reach = ours.len().abs_diff(theirs.len()) + DRIFT;
    let band = |row: usize| row.saturating_sub(reach)..=(row + reach).min(theirs.len());
    let mut best: Vec<Vec<f32>> = Vec::new();
    let at = |best: &[Vec<f32>], row: usize, column: usize| {
        column.checked_sub(*band(row).start()).and_then(|offset| best[row].get(offset).copied()).unwrap_or(f32::MIN)
    };
    for row in 0..=ours.len() {
        best.push(Vec::new());
        for column in band(row) {
            let score = match (row, column) {
                (0, _) | (_, 0) => 0.0,
                _ => (at(&best, row - 1, column - 1) + likeness(&ours[row - 1], &theirs[column - 1]))
                    .max(at(&best, row - 1, column))
                    .max(at(&best, row, column - 1)),
            };
            best[row].push(score);
        }
    }
    let (mut pairs, mut row, mut column) = (vec![None; ours.len()], ours.len(), theirs.len());
    while row > 0 && column > 0 {
        if at(&best, row, column) == at(&best, row, column - 1) {
            column -= 1;
        } else if at(&best, row, column) == at(&best, row - 1, column) {
            row -= 1;
        } else {
            (row, column) = (row - 1, column - 1);
            pairs[row] = Some(column);
        }
    }
    pair_the_gaps(&mut pairs, &ours, &theirs);
    pairs
}

/// Between two matches, as many blocks on each side, of the same kinds, are each other's translations however unlike.
fn pair_the_gaps(pairs: &mut [Option<usize>], ours: &[Profile], theirs: &[Profile]) {
    let matches: Vec<_> = pairs.iter().enumerate().filter_map(|(row, column)| Some((row, (*column)?))).collect();
    let mut start = (0, 0);
    for end in matches.into_iter().chain([(ours.len(), theirs.len())]) {
        let (rows, columns) = (start.0..end.0, start.1..end.1);
        if ours[rows.clone()].iter().map(|block| block.kind).eq(theirs[columns.clone()].iter().map(|block| block.kind))
        {
            rows.zip(columns).for_each(|(row, column)| pairs[row] = Some(column));
        }
        start = (end.0 + 1, end.1 + 1);
    }
}

fn profiles<'a>(blocks: &[&'a str]) -> Vec<Profile<'a>> {
    let average = blocks.iter().map(|block| block.len()).sum::<usize>() as f32 / blocks.len().max(1) as f32;
    let profile = |block: &&'a str| Profile {
        kind: markdown::events(block).find_map(|(event, _)| {
            if let Event::Start(tag) = event { Some(discriminant(&tag.to_end())) } else { None }
        }),
        landmarks: regex!(r"`[^`]+`|https?://[!-(*-~]+|[0-9]+")
            .find_iter(block)
            .map(|found| found.as_str())
            .take(20)
            .collect(),
        share: (block.len() as f32 + SLACK_BYTES) / (average + SLACK_BYTES),
    };
    blocks.iter().map(profile).collect()
}

/// Above zero where pairing the two is better than leaving both alone.
fn likeness(a: &Profile, b: &Profile) -> f32 {
    if a.kind != b.kind {
        return -1.0;
    }
    let shared = a.landmarks.iter().filter(|landmark| b.landmarks.contains(landmark)).count() as f32;
    let most = a.landmarks.len().max(b.landmarks.len());
    let landmarks = if most == 0 { 0.0 } else { shared / most as f32 - 0.3 };
    a.share.min(b.share) / a.share.max(b.share) - 0.5 + landmarks
}
