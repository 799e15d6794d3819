//! What the store knows about a button's token. Without it, buttons work from the repository alone.

use super::chat_records::ChatRecords;
use crate::bot::request::ids::DraftId;
use crate::failure::Failure;
use crate::site::ids::{CommitId, PostToken};
use crate::store::Write;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TokenRecord {
    pub publication: Option<DraftId>,
    /// The commit that made the post, and when.
    pub made: Option<(CommitId, Timestamp)>,
    /// The commit that unpublished it, in format 1. Later formats store that for all chats together.
    pub hidden_by: Option<CommitId>,
}

impl TokenRecord {
    pub async fn load(records: ChatRecords<'_>, token: &PostToken) -> Result<Self, Failure> {
        Ok(records
            .read(format!("token#{token}"))
            .await?
            .unwrap_or_default())
    }

    pub fn write(&self, records: ChatRecords, token: &PostToken) -> Write {
        records.put(format!("token#{token}"), self)
    }
}
