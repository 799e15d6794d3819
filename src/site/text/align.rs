//! Whether a translation that may have been edited by hand still matches its source block for block.
//!
//! Lengths and landmarks can only cast doubt on a match. They never choose where a change goes.

use super::markdown;
use pulldown_cmark::{Event, TagEnd};
use regex::regex;
use std::collections::HashSet;

/// Added to each length, since a short heading can easily double in translation.
const SLACK_BYTES: f32 = 20.0;
/// A block whose share of the text is more than this many times its counterpart's says something else.
const WIDEST_RATIO: f32 = 2.0;

pub fn match_block_for_block(source: &[&str], translation: &[&str]) -> bool {
    if source.len() != translation.len() {
        return false;
    }
    let anywhere: HashSet<_> = translation
        .iter()
        .flat_map(|block| landmarks(block))
        .collect();
    let (source_shares, translation_shares) = (shares(source), shares(translation));
    for position in 0..source.len() {
        let (ours, theirs) = (source[position], translation[position]);
        let here = landmarks(theirs);
        let has_moved = landmarks(ours)
            .iter()
            .any(|landmark| !here.contains(landmark) && anywhere.contains(landmark));
        let ratio = source_shares[position] / translation_shares[position];
        let is_out_of_proportion = ratio.max(1.0 / ratio) > WIDEST_RATIO;
        if kind(ours) != kind(theirs) || has_moved || is_out_of_proportion {
            return false;
        }
    }
    true
}

fn kind(block: &str) -> Option<TagEnd> {
    match markdown::events(block).next()? {
        (Event::Start(tag), _) => Some(tag.to_end()),
        _ => None,
    }
}

/// What translation leaves alone: code, addresses, and numbers too long to be spelled out.
fn landmarks(block: &str) -> HashSet<&str> {
    regex!(r"`[^`]+`|https?://[!-(*-~]+|[0-9]{2,}")
        .find_iter(block)
        .map(|found| found.as_str())
        .collect()
}

/// Each block's length, as a multiple of the average.
fn shares(blocks: &[&str]) -> Vec<f32> {
    let lengths: Vec<_> = blocks
        .iter()
        .map(|block| block.len() as f32 + SLACK_BYTES)
        .collect();
    let average = lengths.iter().sum::<f32>() / lengths.len() as f32;
    lengths.iter().map(|length| length / average).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_sign_of_a_shift_breaks_the_match() {
        let source = ["## 단서", "`flock` 을 썼다.", "그래서 기다렸다."];
        let long_note = "A long note for readers abroad. ".repeat(9);
        let cases: [(&[&str], bool); 5] = [
            (&["## A clue", "I used `flock`.", "And so I waited."], true),
            (
                &[
                    "## A clue",
                    "A note.",
                    "I used `flock`.",
                    "And so I waited.",
                ],
                false,
            ),
            (&["## A clue", "A note on this.", "I used `flock`."], false),
            (&["A note.", "I used `flock`.", "And so I waited."], false),
            (&["## A clue", "I used `flock`.", &long_note], false),
        ];
        for (translation, expected) in cases {
            assert_eq!(
                match_block_for_block(&source, translation),
                expected,
                "{translation:?}"
            );
        }
    }
}
