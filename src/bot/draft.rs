//! A finished text that is not in the repository yet. Every post and revision passes through this form.

use super::action::{Action, Verb};
use super::conversation::Covers;
use super::work::Work;
use crate::chat::{Attachment, Message};
use crate::digest::digest;
use crate::failure::Failure;
use crate::site::article::Article;
use crate::site::language::Language;
use crate::site::leaks::Finding;
use crate::site::photos;
use crate::site::revise::Handlings;
use crate::site::tree::BlobId;
use crate::store::{Expect, Scope, Write};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

const PREFIX: &str = "draft#";
const VERSION_DIGITS: usize = 8;

/// Never expires. Only its own commit or Discard removes it.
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
    /// All that were sent. The text names them by position, and need not show each.
    pub photos: Vec<Attachment>,
    pub covers: Covers,
    /// The keys of the leak findings that the owner has chosen to keep in this version.
    pub cleared: Vec<String>,
    /// The keys of findings that the post under revision has already published.
    #[serde(default)]
    pub public: Vec<String>,
    /// Values in the text that only their translation gave away.
    #[serde(default)]
    pub suspects: Vec<Finding>,
    pub scheduled: Option<Timestamp>,
    /// When the text last changed.
    pub saved: Timestamp,
    /// Buttons in format 1 name the text alone, and keep working until the draft changes.
    #[serde(default = "is_format_1")]
    pub has_text_only_version: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Purpose {
    NewPost,
    RevisesPost(PostRevision),
    RevisesDraft(DraftRevision),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PostRevision {
    pub token: String,
    pub based_on: BlobId,
    /// Every file's difference, as the owner is shown it.
    pub changes: String,
    /// Stands for those differences in full. Nothing else may be committed. Empty until they are known.
    pub planned: String,
    pub handlings: Handlings,
    /// The translations that may hold the owner's own words, and so come with a choice.
    pub choices: Vec<Language>,
    /// The translations that failed.
    pub missing: Vec<Language>,
    /// The differences show stand-ins for findings that the owner has yet to rule on.
    pub is_masked: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DraftRevision {
    pub id: String,
    /// That draft's version.
    pub based_on: String,
    pub changes: String,
}

/// A version that a job may commit: the one that was tapped, or that a direct request has written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Approval {
    pub draft: String,
    pub version: String,
}

impl Approval {
    /// The version that the message which was replied to shows.
    pub fn replied_to(message: &Message) -> Option<Self> {
        let mut actions = message
            .reply
            .as_ref()?
            .button_data
            .iter()
            .filter_map(|data| Action::parse(data));
        let discard = actions.find(|action| action.verb == Verb::Discard)?;
        Some(Self {
            draft: discard.subject,
            version: discard.detail,
        })
    }
}

impl Draft {
    pub fn new(
        id: String,
        section: &str,
        language: Language,
        article: Article,
        now: Timestamp,
    ) -> Self {
        Self {
            id,
            purpose: Purpose::NewPost,
            section: section.to_owned(),
            language,
            article,
            heading: None,
            photos: Vec::new(),
            covers: Covers::new(),
            cleared: Vec::new(),
            public: Vec::new(),
            suspects: Vec::new(),
            scheduled: None,
            saved: now,
            has_text_only_version: false,
        }
    }

    /// Stands for everything that a commit is planned from. Buttons carry it, so a tap acts only on what it showed.
    pub fn version(&self) -> String {
        let mut parts = vec![self.article.to_markdown()];
        if !self.has_text_only_version {
            parts.push(
                json!([
                    self.section,
                    self.heading,
                    self.photos,
                    self.cleared,
                    self.purpose
                ])
                .to_string(),
            );
        }
        digest(parts)[..VERSION_DIGITS].to_owned()
    }

    pub fn approval(&self) -> Approval {
        Approval {
            draft: self.id.clone(),
            version: self.version(),
        }
    }

    /// The next version, to which no ruling on this one carries over.
    pub fn reworded(self, article: Article, now: Timestamp) -> Self {
        Self {
            article,
            cleared: Vec::new(),
            saved: now,
            has_text_only_version: false,
            ..self
        }
    }

    pub fn is_new_post(&self) -> bool {
        matches!(self.purpose, Purpose::NewPost)
    }

    /// The positions of the photos that the text does not show.
    pub fn photos_left_out(&self) -> Vec<usize> {
        let shown = photos::shown(&self.article.body);
        (0..self.photos.len())
            .filter(|position| !shown.contains(position))
            .collect()
    }

    pub async fn load(work: &Work<'_>, id: &str) -> Result<Option<Self>, Failure> {
        work.read(format!("{PREFIX}{id}")).await
    }

    /// Newest first.
    pub async fn all(work: &Work<'_>) -> Result<Vec<Self>, Failure> {
        let mut drafts: Vec<Self> = work
            .store()
            .load_all(work.chat, PREFIX, Scope::All)
            .await?
            .into_iter()
            .map(|saved| saved.value)
            .collect();
        drafts.sort_by_key(|draft| std::cmp::Reverse(draft.saved));
        Ok(drafts)
    }

    /// Whether there is another draft that a `/post` could be meant for.
    pub async fn is_any_waiting_besides(work: &Work<'_>, id: &str) -> Result<bool, Failure> {
        let all = Self::all(work).await?;
        Ok(all
            .iter()
            .any(|draft| draft.id != id && draft.is_new_post() && draft.scheduled.is_none()))
    }

    pub fn write(&self, work: &Work) -> Write {
        work.put(format!("{PREFIX}{}", self.id), self)
    }

    pub fn delete(work: &Work, id: &str) -> Write {
        Write::Delete(work.key(format!("{PREFIX}{id}")), Expect::Anything)
    }
}

fn is_format_1() -> bool {
    true
}
