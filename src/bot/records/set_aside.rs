//! Notes that have left the conversation without becoming a post.

use super::chat_records::ChatRecords;
use super::turn_set::{self, TurnSet};
use crate::bot::request::ids::DraftId;
use crate::failure::Failure;
use crate::store::{Saved, Write};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const PREFIX: &str = "aside#";
pub const SET_ASIDE_DAYS: u64 = 30;

/// Stored under the id that a post from these turns would have.
#[derive(Serialize, Deserialize)]
pub struct SetAside {
    #[serde(rename = "covers")]
    pub turns: TurnSet,
    at: Timestamp,
}

impl SetAside {
    pub async fn load(records: ChatRecords<'_>, id: &DraftId) -> Result<Option<Self>, Failure> {
        records.read(format!("{PREFIX}{id}")).await
    }

    pub async fn load_all(records: ChatRecords<'_>) -> Result<Vec<Saved<Self>>, Failure> {
        records.read_all(PREFIX).await
    }

    /// `None` if there are no notes.
    pub fn write(records: ChatRecords, turns: &TurnSet, now: Timestamp) -> Option<Write> {
        let id = turn_set::draft_id(turns)?;
        Some(records.put(
            format!("{PREFIX}{id}"),
            &Self {
                turns: turns.clone(),
                at: now,
            },
        ))
    }

    pub fn delete(records: ChatRecords, id: &DraftId) -> Write {
        records.delete(format!("{PREFIX}{id}"))
    }

    pub fn has_expired(&self, now: Timestamp) -> bool {
        self.at + Duration::from_hours(SET_ASIDE_DAYS * 24) < now
    }
}
