//! A post as an event: whether it has happened, and how often it has been taken back.

use super::conversation::{Conversation, Covers};
use super::landing::Landed;
use super::work::Work;
use crate::digest::digest;
use crate::failure::Failure;
use crate::store::Write;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Publication {
    pub id: String,
    /// Raised each time the post is deleted, undone or discarded, so that asking again is a new event.
    pub generation: u32,
    pub landed: Option<Landed>,
    pub is_withdrawn: bool,
    pub covers: Covers,
}

/// What the store knows about a button's token. Without it, buttons work from the repository alone.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TokenRecord {
    pub publication: Option<String>,
    /// The commit that made the post, and when.
    pub made: Option<(String, Timestamp)>,
    /// The commit that unpublished it.
    pub hidden_by: Option<String>,
}

impl Publication {
    pub async fn load(work: &Work<'_>, id: &str) -> Result<Self, Failure> {
        Ok(work.read(format!("post#{id}")).await?.unwrap_or_else(|| Self { id: id.to_owned(), ..Self::default() }))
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

    pub fn withdraw(&mut self) {
        (self.generation, self.is_withdrawn) = (self.generation + 1, true);
    }

    /// Follows a post's removal from the repository, or its return. Also says whether its conversation was handed back.
    pub async fn follow(work: &Work<'_>, token: &str, exists: bool) -> Result<(Vec<Write>, bool), Failure> {
        let Some(id) = TokenRecord::load(work, token).await?.publication else { return Ok((Vec::new(), false)) };
        let mut publication = Self::load(work, &id).await?;
        let is_this_post =
            publication.landed.as_ref().is_some_and(|landed| landed.report.token.as_deref() == Some(token));
        if !is_this_post || publication.is_withdrawn != exists {
            return Ok((Vec::new(), false));
        }
        let mut conversation = Conversation::load(work).await?;
        let handed_back = !exists && conversation.hand_back(work, &id, &publication.covers).await?;
        if exists {
            publication.is_withdrawn = false;
            conversation.close(&publication.covers);
        } else {
            publication.withdraw();
        }
        Ok((vec![publication.write(work), conversation.write(work)], handed_back))
    }
}

impl TokenRecord {
    pub async fn load(work: &Work<'_>, token: &str) -> Result<Self, Failure> {
        Ok(work.read(format!("token#{token}")).await?.unwrap_or_default())
    }

    pub fn write(&self, work: &Work, token: &str) -> Write {
        work.put(format!("token#{token}"), self)
    }
}
