//! A post as an event: whether it has happened, and how often it has been taken back.

use super::conversation::{Conversation, Covers, post_id};
use super::draft::Draft;
use super::landing::Landed;
use super::set_aside;
use super::work::Work;
use crate::chat::{Attachment, Outgoing};
use crate::digest::digest;
use crate::failure::Failure;
use crate::store::Write;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Publication {
    pub id: String,
    /// Raised each time the post is deleted, undone or discarded, so that asking again is a new event.
    pub generation: u32,
    pub landed: Option<Landed>,
    pub is_withdrawn: bool,
    /// When the owner last asked for that.
    withdrawn_at: Option<Timestamp>,
    pub covers: Covers,
    /// All that were sent for it, so that one which was left out can still be added.
    pub photos: Vec<Attachment>,
}

/// What the store knows about a button's token. Without it, buttons work from the repository alone.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TokenRecord {
    pub publication: Option<String>,
    /// The commit that made the post, and when.
    pub made: Option<(String, Timestamp)>,
    /// The commit that unpublished it, in format 1. Since then that is stored for all chats together.
    pub hidden_by: Option<String>,
}

impl Publication {
    pub async fn load(work: &Work<'_>, id: &str) -> Result<Self, Failure> {
        Ok(work
            .read(format!("post#{id}"))
            .await?
            .unwrap_or_else(|| Self {
                id: id.to_owned(),
                ..Self::default()
            }))
    }

    pub fn write(&self, work: &Work) -> Write {
        work.put(format!("post#{}", self.id), self)
    }

    pub fn event(&self, work: &Work) -> String {
        format!("post-{}-{}", digest([work.chat, &self.id]), self.generation)
    }

    pub fn result(&self) -> Option<&Landed> {
        self.landed.as_ref().filter(|_| !self.is_withdrawn)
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

    /// What follows when a post leaves the repository. `message` gains what becomes of its notes.
    pub async fn follow_removal(
        work: &Work<'_>,
        token: &str,
        message: &mut Outgoing,
    ) -> Result<Vec<Write>, Failure> {
        let Some(mut publication) = Self::behind(work, token)
            .await?
            .filter(|found| !found.is_withdrawn)
        else {
            return Ok(Vec::new());
        };
        publication.withdraw(work.received);
        let mut conversation = Conversation::load(work).await?;
        let mut writes = Vec::from_iter(
            set_aside::after_removal(work, &mut conversation, &publication, message).await?,
        );
        writes.extend([publication.write(work), conversation.write(work)]);
        Ok(writes)
    }

    /// What follows when a deleted post returns.
    pub async fn follow_return(work: &Work<'_>, token: &str) -> Result<Vec<Write>, Failure> {
        let Some(mut publication) = Self::behind(work, token)
            .await?
            .filter(|found| found.is_withdrawn)
        else {
            return Ok(Vec::new());
        };
        // Its notes have been written up again, and that draft is a post of its own.
        if Draft::load(work, &publication.id).await?.is_some() {
            return Ok(Vec::new());
        }
        publication.is_withdrawn = false;
        let mut conversation = Conversation::load(work).await?;
        conversation.close(&publication.covers);
        conversation.removed = None;
        Ok(vec![
            publication.write(work),
            conversation.write(work),
            set_aside::forget(work, &publication.id),
        ])
    }

    async fn behind(work: &Work<'_>, token: &str) -> Result<Option<Self>, Failure> {
        let Some(id) = TokenRecord::load(work, token).await?.publication else {
            return Ok(None);
        };
        let publication = Self::load(work, &id).await?;
        let is_this_post = publication
            .landed
            .as_ref()
            .is_some_and(|landed| landed.report.token.as_deref() == Some(token));
        Ok(is_this_post.then_some(publication))
    }
}

/// The turns that have not become a draft or a post, and the id of the last one that took some.
///
/// Those of a post that was removed after this job was asked for count as taken too.
pub async fn unclaimed(
    work: &Work<'_>,
    mut covers: Covers,
) -> Result<(Covers, Option<String>), Failure> {
    let mut claimed_by = None;
    while let Some(id) = post_id(&covers) {
        let (draft, publication) =
            tokio::try_join!(Draft::load(work, &id), Publication::load(work, &id))?;
        let claimed = match draft {
            Some(draft) => draft.covers,
            None if publication.result().is_some()
                || publication.was_withdrawn_after(work.received) =>
            {
                publication.covers
            }
            None => break,
        };
        covers.pop_first();
        covers.retain(|order, _| !claimed.contains_key(order));
        claimed_by = Some(id);
    }
    Ok((covers, claimed_by))
}

impl TokenRecord {
    pub async fn load(work: &Work<'_>, token: &str) -> Result<Self, Failure> {
        Ok(work
            .read(format!("token#{token}"))
            .await?
            .unwrap_or_default())
    }

    pub fn write(&self, work: &Work, token: &str) -> Write {
        work.put(format!("token#{token}"), self)
    }
}
