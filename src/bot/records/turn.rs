//! One turn of the conversation, and how a model reads it.

use super::chat_records::ChatRecords;
use super::turn_set::{TurnSet, Weight};
use crate::bot::request::message_part::MessagePart;
use crate::chat::{Attachment, AttachmentKind, paste};
use crate::failure::Failure;
use crate::jobs::Position;
use crate::model;
use crate::site::content::photos;
use crate::site::paths;
use crate::site::text::markdown;
use crate::store::{Key, Record, Write};
use regex::regex;
use serde::{Deserialize, Serialize};

const PREFIX: &str = "turn#";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    /// Each message's id and text. Kept apart so that one can be edited.
    pub parts: Vec<(i64, String)>,
    pub forwarded_from: Option<String>,
    pub replying_to: Option<String>,
    /// The message that it replies to is someone else's.
    pub quotes_another: bool,
    /// Attachments that have not been read yet. The turn is stored first, so that a later command sees it.
    pub unread: Vec<Attachment>,
    pub photos: Vec<Attachment>,
    pub transcripts: Vec<String>,
    /// Each file's name and text.
    pub files: Vec<(String, String)>,
    /// The address and text of a web page.
    pub fetched: Option<(String, String)>,
    pub answer: Option<String>,
}

impl Turn {
    pub fn new(parts: &[MessagePart]) -> Self {
        let message = MessagePart::merge(parts);
        Self {
            parts: parts
                .iter()
                .map(|part| (part.id, part.text().to_owned()))
                .collect(),
            forwarded_from: message.forwarded_from,
            quotes_another: message
                .reply
                .as_ref()
                .is_some_and(|reply| reply.is_second_hand),
            replying_to: message
                .reply
                .map(|reply| reply.text)
                .filter(|text| !text.is_empty()),
            unread: message.attachments,
            ..Self::default()
        }
    }

    /// For a reply to one of the bot's messages, which it is about and does not quote.
    pub fn without_quote(parts: &[MessagePart]) -> Self {
        Self {
            replying_to: None,
            ..Self::new(parts)
        }
    }

    /// What the owner typed and said.
    pub fn words(&self) -> String {
        let mut texts = vec![rejoined(&self.parts)];
        texts.extend(self.transcripts.clone());
        paragraphs(texts)
    }

    pub fn is_empty(&self) -> bool {
        self.words().is_empty()
            && self.unread.is_empty()
            && self.photos.is_empty()
            && self.files.is_empty()
    }

    /// Whether it holds words that are not the owner's.
    pub fn is_second_hand(&self) -> bool {
        self.forwarded_from.is_some() || self.fetched.is_some() || self.quotes_another
    }

    pub fn bytes(&self) -> usize {
        self.for_model(0).len() + self.answer.as_ref().map_or(0, String::len)
    }

    pub fn weight(&self) -> Weight {
        let unread_photos = self
            .unread
            .iter()
            .filter(|file| file.kind == AttachmentKind::Photo)
            .count();
        Weight(self.bytes(), self.photos.len() + unread_photos)
    }

    pub fn key(records: ChatRecords, position: &Position) -> Key {
        records.key(format!("{PREFIX}{position}"))
    }

    pub fn write(&self, records: ChatRecords, position: &Position) -> Write {
        Record::new(Self::key(records, position), self).put()
    }

    pub async fn load(
        records: ChatRecords<'_>,
        position: &Position,
    ) -> Result<Option<Self>, Failure> {
        records.store.value(&Self::key(records, position)).await
    }

    /// In order.
    pub async fn load_set(
        records: ChatRecords<'_>,
        set: &TurnSet,
    ) -> Result<Vec<(Position, Self)>, Failure> {
        let (Some(first), Some(last)) = (set.keys().next(), set.keys().next_back()) else {
            return Ok(Vec::new());
        };
        let mut turns = records
            .read_between(PREFIX, first.clone()..=last.clone())
            .await?;
        turns.retain(|(position, _)| set.contains_key(position));
        Ok(turns)
    }

    /// The turn that this message is a part of, open or not.
    pub async fn holding(
        records: ChatRecords<'_>,
        part: &MessagePart,
    ) -> Result<Option<(Position, Self)>, Failure> {
        let near = records
            .read_between::<Self>(PREFIX, part.possible_starts())
            .await?;
        Ok(near
            .into_iter()
            .find(|(_, turn)| turn.parts.iter().any(|(id, _)| *id == part.id)))
    }

    /// The owner's own text with files and photos in place, for when no model rewrites it.
    fn as_written(&self, first_photo: usize) -> String {
        let mut texts = vec![self.words()];
        for (name, text) in &self.files {
            texts.push(if is_markdown_file(name) {
                text.clone()
            } else {
                markdown::fenced("", text)
            });
        }
        for position in first_photo..first_photo + self.photos.len() {
            texts.push(format!("![]({})", photos::placeholder(position)));
        }
        paragraphs(texts)
    }

    fn for_model(&self, first_photo: usize) -> String {
        let mut texts = Vec::new();
        if let Some(text) = &self.replying_to {
            texts.push(quoted("In reply to:", text));
        }
        if let Some((url, text)) = &self.fetched {
            texts.push(quoted(url, text));
        }
        let own = self.as_written(first_photo);
        texts.push(match &self.forwarded_from {
            Some(author) => quoted(&format!("Forwarded from {author}:"), &own),
            None => own,
        });
        paragraphs(texts)
    }
}

/// The conversation as a model reads it, with photos numbered throughout.
pub fn dialogue<'a>(turns: impl IntoIterator<Item = &'a Turn>) -> Vec<model::Turn> {
    let mut dialogue = Vec::new();
    let mut next_photo = 0;
    for turn in turns {
        dialogue.push(model::Turn {
            text: turn.for_model(next_photo),
            ..Default::default()
        });
        if let Some(text) = turn.answer.clone() {
            dialogue.push(model::Turn {
                is_model: true,
                text,
                ..Default::default()
            });
        }
        next_photo += turn.photos.len();
    }
    dialogue.retain(|turn| !turn.text.is_empty());
    dialogue
}

/// The turns as an article's text, for when no model rewrites them.
pub fn as_written(turns: &[Turn], first_photo: usize) -> String {
    joined(turns, first_photo, Turn::as_written)
}

/// The turns as a model reads them, without its own answers.
pub fn owners_words(turns: &[Turn], first_photo: usize) -> String {
    joined(turns, first_photo, Turn::for_model)
}

pub fn all_photos(turns: &[Turn]) -> Vec<Attachment> {
    turns.iter().flat_map(|turn| turn.photos.clone()).collect()
}

/// The parts of a paste, each with its message's id, as one text.
pub fn rejoined(parts: &[(i64, String)]) -> String {
    let mut text = String::new();
    for (_, part) in parts {
        text = paste::rejoin(&text, part);
    }
    text
}

pub fn is_markdown_file(name: &str) -> bool {
    paths::is_markdown(&name.to_lowercase())
}

fn joined(turns: &[Turn], mut next_photo: usize, text_of: fn(&Turn, usize) -> String) -> String {
    let mut texts = Vec::new();
    for turn in turns {
        texts.push(text_of(turn, next_photo));
        next_photo += turn.photos.len();
    }
    paragraphs(texts)
}

/// The text cannot be allowed to close its own quotation.
fn quoted(source: &str, text: &str) -> String {
    let whole = format!("{source}\n{text}");
    format!(
        "<quoted>\n{}\n</quoted>",
        regex!(r"(?i)<(/?\s*quoted)").replace_all(&whole, "&lt;$1")
    )
}

fn paragraphs(mut texts: Vec<String>) -> String {
    texts.retain(|text| !text.trim().is_empty());
    texts.join("\n\n")
}
