//! Finding posts by their words: an inverted index in volumes, each cut into shards so that a query reads little.

mod card;
mod ranking;
pub mod terms;
mod volume;

pub use card::Card;
pub use ranking::{PageAt, best_pages, best_passage, pages_with_all};
pub use volume::{Shard, Volume, VolumeBuilder, shard_of};

/// Raised whenever terms, weights or cards change, so that every page is indexed again.
pub const EDITION: u32 = 1;
