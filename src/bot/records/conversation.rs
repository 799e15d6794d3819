//! Which turns a chat's next post will be written from. Only the main lane changes this.

use super::chat_records::ChatRecords;
use super::draft::Draft;
use super::turn::Turn;
use super::turn_set::{self, TurnSet};
use crate::bot::request::ids::DraftId;
use crate::failure::Failure;
use crate::jobs::Position;
use crate::store::Write;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const SORT_KEY: &str = "conversation";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    pub open: TurnSet,
    /// Messages are collected without a model call for each.
    pub takes_notes: bool,
    /// The draft or post that the owner last had before them, unless `/new` came after it.
    pub last_post: Option<DraftId>,
    pub removed: Option<Removed>,
}

/// The last post or draft whose notes were set aside when it was deleted or discarded.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Removed {
    pub id: DraftId,
    /// When the job that removed it was asked for.
    pub at: Timestamp,
    /// That job's label.
    pub by: String,
}

impl Conversation {
    pub async fn load(records: ChatRecords<'_>) -> Result<Self, Failure> {
        Ok(records.read(SORT_KEY).await?.unwrap_or_default())
    }

    pub async fn exists(records: ChatRecords<'_>) -> Result<bool, Failure> {
        Ok(records.store.get(&records.key(SORT_KEY)).await?.is_some())
    }

    pub fn write(&self, records: ChatRecords) -> Write {
        records.put(SORT_KEY, self)
    }

    pub fn has_room_for(&self, turn: &Turn) -> bool {
        turn_set::are_within_limits(self.open.values().chain([&turn.weight()]))
    }

    pub fn open_until(&self, last: &Position) -> TurnSet {
        self.open
            .range(..=last.clone())
            .map(|(position, weight)| (position.clone(), *weight))
            .collect()
    }

    /// Adds or replaces a turn. One with nothing in it is taken out.
    pub fn keep(&mut self, records: ChatRecords, position: &Position, turn: &Turn) -> Vec<Write> {
        if turn.is_empty() {
            self.open.remove(position);
        } else {
            self.open.insert(position.clone(), turn.weight());
        }
        vec![turn.write(records, position), self.write(records)]
    }

    pub fn close(&mut self, turns: &TurnSet) {
        self.open
            .retain(|position, _| !turns.contains_key(position));
    }

    /// Makes `draft` what a `/post` that follows is about.
    pub fn follow(&mut self, draft: &Draft) {
        self.close(&draft.turns);
        self.last_post = Some(draft.id.clone());
        self.removed = None;
    }
}
