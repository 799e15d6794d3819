//! What the bot sends.

use super::incoming::Place;
use super::styled::{Styled, is_web_address};
use crate::site::text::plain;
use serde::{Deserialize, Serialize};

/// A longer label does not fit across a phone.
const LABEL_CHARS: usize = 56;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Recipient {
    Chat(Place),
    /// `@name` or a numeric id.
    Channel(String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outgoing {
    /// With a document or a photo, its caption.
    pub text: Styled,
    pub buttons: Vec<Vec<Button>>,
    pub document: Option<Document>,
    /// The id of one that the owner sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub photo: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Button {
    Tap { label: String, data: String },
    Open { label: String, url: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub name: String,
    pub content: String,
}

impl Outgoing {
    pub fn new(text: impl Into<Styled>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn row(mut self, buttons: impl IntoIterator<Item = Button>) -> Self {
        let row = Vec::from_iter(buttons);
        if !row.is_empty() {
            self.buttons.push(row);
        }
        self
    }

    /// Messages within Telegram's limit, with the buttons on the last.
    pub fn split(self) -> Vec<Self> {
        let mut parts: Vec<_> = self.text.split().into_iter().map(Self::new).collect();
        if let Some(last) = parts.last_mut() {
            last.buttons = self.buttons;
            last.document = self.document;
            last.photo = self.photo;
        }
        parts
    }
}

impl Button {
    pub fn tap(label: &str, data: String) -> Self {
        let label = plain::shortened(label, LABEL_CHARS);
        Self::Tap { label, data }
    }

    /// `None` for an address that Telegram would refuse.
    pub fn open(label: String, url: &str) -> Option<Self> {
        if !is_web_address(url) {
            return None;
        }
        Some(Self::Open {
            label,
            url: url.to_owned(),
        })
    }
}

impl Recipient {
    pub fn name(&self) -> &str {
        match self {
            Self::Chat(_) => "chat",
            Self::Channel(name) => name,
        }
    }
}
