//! A post as an event: whether it has happened, and how often it has been taken back.

use super::chat_records::ChatRecords;
use super::commit_attempts::Landed;
use super::draft::Draft;
use super::token_record::TokenRecord;
use super::turn_set::{self, TurnSet};
use crate::bot::request::ids::{DraftId, EventId};
use crate::chat::Attachment;
use crate::digest::digest;
use crate::failure::Failure;
use crate::site::ids::PostToken;
use crate::store::Write;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Publication {
    pub id: DraftId,
    /// Raised each time the post is deleted, undone or discarded, so that asking again is a new event.
    pub generation: u32,
    pub landed: Option<Landed>,
    pub is_withdrawn: bool,
    /// When the owner last asked for that.
    withdrawn_at: Option<Timestamp>,
    /// Those that it was written from.
    #[serde(rename = "covers")]
    pub turns: TurnSet,
    /// All that were sent for it, so that one which was left out can still be added.
    pub photos: Vec<Attachment>,
}

/// Some turns, without those at their start that have become a draft or a post.
pub struct Unclaimed {
    pub turns: TurnSet,
    /// The last draft or post that took some.
    pub claimed_by: Option<DraftId>,
}

impl Publication {
    /// One that has not happened is not stored.
    pub async fn load(records: ChatRecords<'_>, id: &DraftId) -> Result<Self, Failure> {
        let stored = records.read(format!("post#{id}")).await?;
        Ok(stored.unwrap_or_else(|| Self {
            id: id.clone(),
            ..Self::default()
        }))
    }

    /// `None` for a post that this chat did not make.
    pub async fn of_post(
        records: ChatRecords<'_>,
        token: &PostToken,
    ) -> Result<Option<Self>, Failure> {
        let Some(id) = TokenRecord::load(records, token).await?.publication else {
            return Ok(None);
        };
        let publication = Self::load(records, &id).await?;
        let made = publication
            .landed
            .as_ref()
            .and_then(|landed| landed.report.token.as_ref());
        Ok(if made == Some(token) {
            Some(publication)
        } else {
            None
        })
    }

    pub fn write(&self, records: ChatRecords) -> Write {
        records.put(format!("post#{}", self.id), self)
    }

    pub fn event(&self, records: ChatRecords) -> EventId {
        let post = digest([records.partition, self.id.as_str()]);
        EventId::new(format!("post-{post}-{}", self.generation))
    }

    /// `None` unless the post has happened and still stands.
    pub fn result(&self) -> Option<&Landed> {
        if self.is_withdrawn {
            None
        } else {
            self.landed.as_ref()
        }
    }

    pub fn withdraw(&mut self, asked_at: Timestamp) {
        self.generation += 1;
        self.is_withdrawn = true;
        self.withdrawn_at = Some(asked_at);
    }

    /// A request that was kept waiting must not bring back what the owner has since deleted or discarded.
    pub fn was_withdrawn_after(&self, request: Timestamp) -> bool {
        self.is_withdrawn && self.withdrawn_at.is_some_and(|at| at > request)
    }
}

/// The turns of a post that was removed after `asked_at` count as taken too.
pub async fn unclaimed(
    records: ChatRecords<'_>,
    mut turns: TurnSet,
    asked_at: Timestamp,
) -> Result<Unclaimed, Failure> {
    let mut claimed_by = None;
    while let Some(id) = turn_set::draft_id(&turns) {
        let (draft, publication) =
            tokio::try_join!(Draft::load(records, &id), Publication::load(records, &id))?;
        let claimed = match draft {
            Some(draft) => draft.turns,
            None if publication.result().is_some() || publication.was_withdrawn_after(asked_at) => {
                publication.turns
            }
            None => break,
        };
        turns.pop_first();
        turns.retain(|position, _| !claimed.contains_key(position));
        claimed_by = Some(id);
    }
    Ok(Unclaimed { turns, claimed_by })
}
