//! One turn of the conversation, and how a model reads it.

use super::task::Part;
use crate::chat::{Attachment, AttachmentKind, paste};
use crate::model;
use crate::site::{markdown, photos};
use regex::regex;
use serde::{Deserialize, Serialize};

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
    pub fn new(parts: &[Part]) -> Self {
        let message = Part::merge(parts);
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

    /// What the owner typed and said.
    pub fn words(&self) -> String {
        let typed = self
            .parts
            .iter()
            .fold(String::new(), |text, (_, part)| paste::rejoin(&text, part));
        paragraphs([typed].into_iter().chain(self.transcripts.clone()))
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

    pub fn photo_count(&self) -> usize {
        self.photos.len()
            + self
                .unread
                .iter()
                .filter(|file| file.kind == AttachmentKind::Photo)
                .count()
    }

    /// The owner's own text with files and photos in place, for when no model rewrites it.
    fn as_written(&self, first_photo: usize) -> String {
        let file = |(name, text): &(String, String)| {
            if name.to_lowercase().ends_with(".md") {
                text.clone()
            } else {
                markdown::fenced("", text)
            }
        };
        let photos = (first_photo..first_photo + self.photos.len())
            .map(|position| format!("![]({})", photos::placeholder(position)));
        paragraphs(
            [self.words()]
                .into_iter()
                .chain(self.files.iter().map(file))
                .chain(photos),
        )
    }

    fn for_model(&self, first_photo: usize) -> String {
        // The text cannot be allowed to close its own quotation.
        let quoted = |source: &str, text: &str| {
            format!(
                "<quoted>\n{}\n</quoted>",
                regex!(r"(?i)<(/?\s*quoted)").replace_all(&format!("{source}\n{text}"), "&lt;$1")
            )
        };
        let own = match &self.forwarded_from {
            Some(author) => quoted(
                &format!("Forwarded from {author}:"),
                &self.as_written(first_photo),
            ),
            None => self.as_written(first_photo),
        };
        let replying_to = self
            .replying_to
            .iter()
            .map(|text| quoted("In reply to:", text));
        paragraphs(
            replying_to
                .chain(self.fetched.iter().map(|(url, text)| quoted(url, text)))
                .chain([own]),
        )
    }
}

/// The conversation as a model reads it, with photos numbered throughout.
pub fn dialogue<'a>(turns: impl IntoIterator<Item = &'a Turn>) -> Vec<model::Turn> {
    let (mut dialogue, mut photos) = (Vec::new(), 0);
    for turn in turns {
        dialogue.push(model::Turn {
            text: turn.for_model(photos),
            ..Default::default()
        });
        dialogue.extend(turn.answer.clone().map(|text| model::Turn {
            is_model: true,
            text,
            ..Default::default()
        }));
        photos += turn.photos.len();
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

fn joined(turns: &[Turn], mut next_photo: usize, text_of: fn(&Turn, usize) -> String) -> String {
    let mut texts = Vec::new();
    for turn in turns {
        texts.push(text_of(turn, next_photo));
        next_photo += turn.photos.len();
    }
    paragraphs(texts.into_iter())
}

fn paragraphs(texts: impl Iterator<Item = String>) -> String {
    texts
        .filter(|text| !text.trim().is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
}
