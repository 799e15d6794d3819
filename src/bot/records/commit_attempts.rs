//! The attempts to make one event's commit, and the one that succeeded.

use super::chat_records::ChatRecords;
use crate::bot::request::ids::EventId;
use crate::failure::Failure;
use crate::site::change::plan::Report;
use crate::site::ids::CommitId;
use crate::store::Write;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct CommitAttempts {
    /// The head at the first attempt.
    pub base: CommitId,
    /// By attempt number, since a later plan can differ from the one that landed.
    pub reports: Vec<Report>,
}

/// A commit that is on the branch.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Landed {
    pub event: EventId,
    pub commit: CommitId,
    pub report: Report,
}

impl CommitAttempts {
    pub async fn load(records: ChatRecords<'_>, event: &EventId) -> Result<Option<Self>, Failure> {
        records.read(sort_key(event)).await
    }

    pub fn write(&self, records: ChatRecords, event: &EventId) -> Write {
        records.put(sort_key(event), self)
    }

    /// To be stored with the record that says the event has happened.
    pub fn delete(records: ChatRecords, event: &EventId) -> Write {
        records.delete(sort_key(event))
    }
}

fn sort_key(event: &EventId) -> String {
    format!("attempt#{event}")
}
