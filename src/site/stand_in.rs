//! The word that holds the place of a hand-written page's live syntax.

use super::tree::blob_id;
use regex::Regex;
use regex::regex;

/// Shaped like an address, so that it is left alone as a link's target too. The zero keeps it from naming an emoji.
pub fn of(piece: &str) -> String {
    format!("keep:0{}", &blob_id(piece.as_bytes())[..10])
}

pub fn pattern() -> &'static Regex {
    regex!("keep:0[0-9a-f]{10}")
}
