//! The word that holds the place of a hand-written page's live syntax, so that no model sees or alters it.

use crate::site::ids::BlobId;
use regex::{Regex, regex};

const DIGITS: usize = 10;

/// Shaped like an address, so that it is left alone as a link's target too. The zero keeps it from naming an emoji.
pub fn word_for(piece: &str) -> String {
    format!("keep:0{}", BlobId::of(piece).prefix(DIGITS))
}

pub fn pattern() -> &'static Regex {
    regex!("keep:0[0-9a-f]{10}")
}
