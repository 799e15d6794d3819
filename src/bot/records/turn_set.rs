//! Some turns of a conversation, named but not loaded.

use crate::bot::request::ids::DraftId;
use crate::digest::digest;
use crate::jobs::Position;
use crate::limits;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// By each turn's position among the chat's messages.
pub type TurnSet = BTreeMap<Position, Weight>;

/// A turn's bytes and photos, which count against the limits.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Weight(pub usize, pub usize);

/// A post is known by its first turn.
pub fn draft_id(turns: &TurnSet) -> Option<DraftId> {
    let first = turns.keys().next()?;
    Some(DraftId::new(digest([first])))
}

pub fn are_within_limits<'a>(weights: impl IntoIterator<Item = &'a Weight>) -> bool {
    let mut messages = 0;
    let mut all_bytes = 0;
    let mut all_photos = 0;
    for Weight(bytes, photos) in weights {
        messages += 1;
        all_bytes += bytes;
        all_photos += photos;
    }
    messages <= limits::CONVERSATION_MESSAGES
        && all_bytes <= limits::CONVERSATION_BYTES
        && all_photos <= limits::CONVERSATION_PHOTOS
}
