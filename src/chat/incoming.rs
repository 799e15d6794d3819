//! What the owner sent, in the form that is stored with its job.

use crate::site::regex;
use serde::{Deserialize, Serialize};

/// Apps cut a long paste anywhere past half of Telegram's limit.
const PASTE_PART_UNITS: usize = 2000;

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
}

impl Attachment {
    /// `None` for a kind of file that the bot cannot read.
    pub fn file(file_id: String, name: String, media_type: String, size: usize) -> Option<Self> {
        let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default();
        let kind = match (extension.as_str(), media_type.split_once('/').unwrap_or_default()) {
            ("jpg" | "jpeg" | "png" | "webp" | "gif", _) | (_, ("image", "jpeg" | "png" | "webp" | "gif")) => {
                AttachmentKind::Photo
            }
            ("md" | "markdown" | "mdown" | "txt" | "log" | "eml" | "json" | "yaml" | "yml" | "toml", _)
            | (_, ("text", _)) => AttachmentKind::Text,
            ("ogg" | "oga" | "mp3" | "m4a" | "wav", _) | (_, ("audio", _)) => AttachmentKind::Voice,
            _ => return None,
        };
        Some(Self { kind, file_id, name, media_type, size })
    }
}

impl Message {
    /// Whether this may be only part of what was sent.
    pub fn may_continue(&self) -> bool {
        self.album.is_some() || self.units >= PASTE_PART_UNITS
    }

    pub fn attached(&self, kind: AttachmentKind) -> impl Iterator<Item = &Attachment> {
        self.attachments.iter().filter(move |attachment| attachment.kind == kind)
    }

    /// Puts a cut paste together again. The app trimmed the white space at the cut, so it is inferred.
    pub fn rejoin(first: &str, second: &str) -> String {
        if first.is_empty() || second.is_empty() {
            return format!("{first}{second}");
        }
        let (last_line, next_line) =
            (first.lines().next_back().unwrap_or_default(), second.lines().next().unwrap_or_default());
        let mut open_fence: Option<&str> = None;
        let mut last_opening = "";
        for line in first.lines().map(str::trim).filter(|line| line.starts_with("```") || line.starts_with("~~~")) {
            let marker = &line[..line.len() - line.trim_start_matches(['`', '~']).len()];
            match open_fence {
                Some(open) if line == marker && marker.starts_with(open) => open_fence = None,
                Some(_) => {}
                None => (open_fence, last_opening) = (Some(marker), line),
            }
        }
        // A code block that was cut arrives as two, in the same language.
        if open_fence.is_none() && last_line.starts_with("```") && next_line == last_opening {
            return format!(
                "{}{}",
                first.trim_end().trim_end_matches('`').trim_end_matches('\n'),
                &second[next_line.len()..]
            );
        }
        let row = regex!(r"^\s*(\||>|[-*+] |\d+[.)] )");
        let gap = if open_fence.is_some() || row.is_match(last_line) && row.is_match(next_line) {
            "\n"
        } else if last_line.chars().count() >= PASTE_PART_UNITS / 2 && !regex!(r"^(#|```)").is_match(next_line) {
            " "
        } else {
            "\n\n"
        };
        format!("{first}{gap}{second}")
    }
}
