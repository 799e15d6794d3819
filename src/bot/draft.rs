//! A finished text that is not in the repository yet. Every post and revision passes through this form.

use super::conversation::Covers;
use super::work::Work;
use crate::chat::Attachment;
use crate::digest::digest;
use crate::failure::Failure;
use crate::site::article::Article;
use crate::site::language::Language;
use crate::site::tree::BlobId;
use crate::store::{Expect, Scope, Write};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const PREFIX: &str = "draft#";

/// Never expires.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Draft {
    /// Shared with the publication that it becomes.
    pub id: String,
    pub purpose: Purpose,
    pub section: String,
    pub language: Language,
    pub article: Article,
    /// The index heading that the writer chose.
    pub heading: Option<String>,
    pub photos: Vec<Attachment>,
    pub covers: Covers,
    /// Stands for what the text was written from. While that is unchanged, it is not written again.
    pub written_from: String,
    /// The values that the leak guard is to let through: accepted by the owner, or public already.
    pub cleared: Vec<String>,
    pub scheduled: Option<Timestamp>,
    pub saved: Timestamp,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Purpose {
    NewPost,
    /// `changes` is the difference, as the owner is shown it.
    RevisesPost {
        token: String,
        based_on: BlobId,
        changes: String,
    },
    RevisesDraft {
        id: String,
        based_on: String,
        changes: String,
    },
}

impl Draft {
    pub fn new(work: &Work, id: String, section: &str, language: Language, article: Article) -> Self {
        Self {
            id,
            purpose: Purpose::NewPost,
            section: section.to_owned(),
            language,
            article,
            heading: None,
            photos: Vec::new(),
            covers: Covers::new(),
            written_from: String::new(),
            cleared: Vec::new(),
            scheduled: None,
            saved: work.bot.gate.clock.now(),
        }
    }

    pub async fn load(work: &Work<'_>, id: &str) -> Result<Option<Self>, Failure> {
        work.read(format!("{PREFIX}{id}")).await
    }

    /// Newest first.
    pub async fn all(work: &Work<'_>) -> Result<Vec<Self>, Failure> {
        let mut drafts: Vec<Self> =
            work.store().load_all(work.chat, PREFIX, Scope::All).await?.into_iter().map(|saved| saved.value).collect();
        drafts.sort_by_key(|draft| std::cmp::Reverse(draft.saved));
        Ok(drafts)
    }

    pub fn write(&self, work: &Work) -> Write {
        work.put(format!("{PREFIX}{}", self.id), self)
    }

    pub fn delete(work: &Work, id: &str) -> Write {
        Write::Delete(work.key(format!("{PREFIX}{id}")), Expect::Anything)
    }

    /// Buttons carry this, so that a tap acts only on the text that was shown with it.
    pub fn version(&self) -> String {
        digest([self.article.to_markdown()])[..8].to_owned()
    }
}
