//! A `/write` message as its draft or post last took it in. Each edit is compared with this.

use super::chat_records::ChatRecords;
use super::{post_request, turn};
use crate::bot::request::ids::DraftId;
use crate::bot::request::message_part::MessagePart;
use crate::failure::Failure;
use crate::jobs::Position;
use crate::site::content::article::Article;
use crate::site::problem::Problem;
use crate::store::Write;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const PREFIX: &str = "write#";
/// How long an edit of the message is still taken as a change to its post.
const KEPT: Duration = Duration::from_hours(30 * 24);

#[derive(Clone, Serialize, Deserialize)]
pub struct SentMarkdown {
    pub draft: DraftId,
    /// Each message's id, and its text without the command.
    parts: Vec<(i64, String)>,
    /// The text of the file, if it came as one. The message is then its title.
    pub file: Option<String>,
    /// The message after its latest edit, whose change may or may not have been applied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_edit: Option<Box<SentMarkdown>>,
}

impl SentMarkdown {
    /// Its draft's id comes from its text, and is set once that is known.
    pub fn new(parts: &[MessagePart], file: Option<String>) -> Self {
        let parts = parts
            .iter()
            .map(|part| (part.id, part.text().to_owned()))
            .collect();
        Self {
            draft: DraftId::default(),
            parts,
            file,
            last_edit: None,
        }
    }

    /// The message as it reads after `edit`, which may bring another file.
    pub fn edited(&self, edit: &MessagePart, file: Option<String>) -> Self {
        let mut edited = self.last_edit.as_deref().unwrap_or(self).clone();
        for (position, (id, text)) in edited.parts.iter_mut().enumerate() {
            if *id == edit.id {
                // Only the first part holds the command. In a later one, a leading slash is text.
                *text = if position == 0 {
                    edit.text().to_owned()
                } else {
                    edit.message.text.clone()
                };
            }
        }
        edited.file = file.or(edited.file);
        edited
    }

    pub fn text(&self) -> String {
        self.file
            .clone()
            .unwrap_or_else(|| turn::rejoined(&self.parts))
    }

    pub fn article(&self) -> Result<Article, Problem> {
        let mut article = Article::parse_note(&self.text())?;
        if self.file.is_some()
            && let Some(title) = post_request::title_in(&turn::rejoined(&self.parts))
        {
            article.title = title;
        }
        Ok(article)
    }

    /// The one that this message is a part of.
    pub async fn holding(
        records: ChatRecords<'_>,
        part: &MessagePart,
    ) -> Result<Option<(Position, Self)>, Failure> {
        let near = records
            .read_between::<Self>(PREFIX, part.possible_starts())
            .await?;
        Ok(near
            .into_iter()
            .find(|(_, sent)| sent.parts.iter().any(|(id, _)| *id == part.id)))
    }

    pub fn write(&self, records: ChatRecords, position: &Position, now: Timestamp) -> Write {
        records.put_until(format!("{PREFIX}{position}"), self, now + KEPT)
    }
}
