//! What the owner sent, in the form that is stored with its job.

use super::paste::{FULL_PART_UNITS, PASTE_PART_UNITS};
use serde::{Deserialize, Serialize};

const PHOTO_EXTENSIONS: [&str; 5] = ["jpg", "jpeg", "png", "webp", "gif"];
const PHOTO_TYPES: [&str; 4] = ["image/jpeg", "image/png", "image/webp", "image/gif"];
const TEXT_EXTENSIONS: [&str; 10] = [
    "md", "markdown", "mdown", "txt", "log", "eml", "json", "yaml", "yml", "toml",
];
const VOICE_EXTENSIONS: [&str; 5] = ["ogg", "oga", "mp3", "m4a", "wav"];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Incoming {
    pub update_id: i64,
    pub place: Place,
    pub sender: i64,
    pub language: Option<String>,
    /// For a tap, the message that holds the button.
    pub message_id: i64,
    pub content: Content,
}

/// A forum topic is a conversation of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub chat: i64,
    pub topic: Option<i32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Content {
    Message(Message),
    Edit { edited_at: i64, message: Message },
    Tap { query_id: String, data: String },
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Message {
    pub sent_at: i64,
    /// Markdown.
    pub text: String,
    /// The length as sent, in UTF-16 units.
    pub units: usize,
    pub album: Option<String>,
    pub attachments: Vec<Attachment>,
    pub forwarded_from: Option<String>,
    pub reply: Option<Reply>,
    /// Kinds of content that could not be taken in.
    pub skipped: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub kind: AttachmentKind,
    pub file_id: String,
    pub name: String,
    pub media_type: String,
    pub size: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum AttachmentKind {
    Photo,
    Voice,
    Text,
}

/// The message that was replied to. Its buttons say what it was about.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    pub button_data: Vec<String>,
    pub button_url: Option<String>,
    /// Files of a message that the bot did not send.
    pub attachments: Vec<Attachment>,
    /// Its words are neither the sender's nor the bot's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_second_hand: bool,
}

impl AttachmentKind {
    fn of_file(name: &str, media_type: &str) -> Option<Self> {
        let extension = match name.rsplit_once('.') {
            Some((_, extension)) => extension.to_lowercase(),
            None => String::new(),
        };
        let extension = extension.as_str();
        if PHOTO_EXTENSIONS.contains(&extension) || PHOTO_TYPES.contains(&media_type) {
            Some(Self::Photo)
        } else if TEXT_EXTENSIONS.contains(&extension) || media_type.starts_with("text/") {
            Some(Self::Text)
        } else if VOICE_EXTENSIONS.contains(&extension) || media_type.starts_with("audio/") {
            Some(Self::Voice)
        } else {
            None
        }
    }
}

impl Attachment {
    /// `None` for a kind of file that the bot cannot read.
    pub fn file(file_id: String, name: String, media_type: String, size: usize) -> Option<Self> {
        let kind = AttachmentKind::of_file(&name, &media_type)?;
        Some(Self {
            kind,
            file_id,
            name,
            media_type,
            size,
        })
    }
}

impl Message {
    /// Whether this may be only part of what was sent.
    pub fn may_continue(&self) -> bool {
        self.album.is_some() || self.units >= PASTE_PART_UNITS
    }

    /// Whether it is as long as a message can be, which is a sign that more was sent.
    pub fn is_full(&self) -> bool {
        self.units >= FULL_PART_UNITS
    }

    /// Everything in it that a person can have typed.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        let mut texts = vec![&mut self.text];
        texts.extend(&mut self.forwarded_from);
        texts.extend(&mut self.skipped);
        texts.extend(self.attachments.iter_mut().map(|file| &mut file.name));
        if let Some(reply) = &mut self.reply {
            texts.push(&mut reply.text);
            texts.extend(reply.attachments.iter_mut().map(|file| &mut file.name));
        }
        texts
    }

    pub fn attached(&self, kind: AttachmentKind) -> impl Iterator<Item = &Attachment> {
        self.attachments
            .iter()
            .filter(move |attachment| attachment.kind == kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_known_by_its_extension_or_its_media_type() {
        let cases = [
            ("a.PNG", "", Some(AttachmentKind::Photo)),
            ("a", "image/webp", Some(AttachmentKind::Photo)),
            (
                "a.md",
                "application/octet-stream",
                Some(AttachmentKind::Text),
            ),
            ("a.rs", "text/x-rust", Some(AttachmentKind::Text)),
            ("a.m4a", "", Some(AttachmentKind::Voice)),
            ("a.heic", "image/heic", None),
            ("md", "", None),
        ];
        for (name, media_type, expected) in cases {
            assert_eq!(
                AttachmentKind::of_file(name, media_type),
                expected,
                "{name}"
            );
        }
    }
}
