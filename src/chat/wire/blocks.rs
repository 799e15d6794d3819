//! The blocks of a rich message. Telegram adds kinds often, and one that is new must not hide the others.

use super::lenient::{each_or_default, or_default};
use super::media::Media;
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
pub struct RichMessage {
    #[serde(default, deserialize_with = "each_or_default")]
    pub blocks: Vec<Block>,
}

/// One shape for every kind, so that the text and the inner blocks of an unknown kind can still be read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block {
    /// `None` for a block that could not be read.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub text: Option<Text>,
    #[serde(deserialize_with = "each_or_default")]
    pub blocks: Vec<Block>,
    pub caption: Option<Text>,
    pub credit: Option<Text>,
    /// A heading's level.
    #[serde(deserialize_with = "or_default")]
    pub size: Option<usize>,
    #[serde(deserialize_with = "or_default")]
    pub language: Option<String>,
    pub expression: Option<Text>,
    pub summary: Option<Text>,
    #[serde(deserialize_with = "each_or_default")]
    pub items: Vec<ListItem>,
    #[serde(deserialize_with = "each_or_default")]
    pub cells: Vec<Vec<Cell>>,
    #[serde(flatten)]
    pub media: Media,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ListItem {
    #[serde(deserialize_with = "each_or_default")]
    pub blocks: Vec<Block>,
    /// The item's number.
    #[serde(deserialize_with = "or_default")]
    pub value: Option<i64>,
    #[serde(deserialize_with = "or_default")]
    pub label: Option<String>,
    pub has_checkbox: bool,
    pub is_checked: bool,
}

#[derive(Deserialize)]
pub struct Cell {
    pub text: Option<Text>,
    pub colspan: Option<usize>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Text {
    Plain(String),
    Parts(Vec<Text>),
    Node(Box<Node>),
    Unknown(IgnoredAny),
}

/// Formatted text, a link, an emoji, a formula, a button or a caption.
#[derive(Deserialize)]
pub struct Node {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub text: Option<Text>,
    #[serde(default, deserialize_with = "or_default")]
    pub url: Option<String>,
    pub alternative_text: Option<Text>,
    pub expression: Option<Text>,
    pub button: Option<Text>,
    pub credit: Option<Text>,
}
