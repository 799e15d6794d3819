//! An update, and the message or the tap that it holds.

use super::blocks::RichMessage;
use super::lenient::{each_or_default, or_default};
use super::media::Media;
use crate::chat::entities::Entity;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct Update {
    pub update_id: i64,
    pub message: Option<Message>,
    pub edited_message: Option<Message>,
    pub callback_query: Option<CallbackQuery>,
}

#[derive(Deserialize)]
pub struct CallbackQuery {
    pub id: String,
    pub from: User,
    pub data: String,
    /// Telegram may leave out the message that holds the button.
    #[serde(default, deserialize_with = "or_default")]
    pub message: Location,
}

#[derive(Deserialize)]
pub struct Message {
    #[serde(flatten)]
    pub location: Location,
    pub from: User,
    pub date: i64,
    pub edit_date: Option<i64>,
    pub media_group_id: Option<String>,
    pub forward_origin: Option<ForwardOrigin>,
    #[serde(default, deserialize_with = "or_default")]
    pub reply_to_message: Option<RepliedMessage>,
    pub quote: Option<Quote>,
    pub migrate_to_chat_id: Option<i64>,
    pub migrate_from_chat_id: Option<i64>,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Deserialize)]
pub struct RepliedMessage {
    /// Absent for a channel's post.
    #[serde(default)]
    pub from: Author,
    pub forward_origin: Option<IgnoredAny>,
    pub forum_topic_created: Option<IgnoredAny>,
    #[serde(default)]
    pub reply_markup: Keyboard,
    #[serde(flatten)]
    pub body: Body,
}

/// Where a message stands.
#[derive(Default, Deserialize)]
pub struct Location {
    pub message_id: Option<i64>,
    #[serde(default, deserialize_with = "or_default")]
    pub chat: Option<Chat>,
    #[serde(default, deserialize_with = "or_default")]
    pub message_thread_id: Option<i32>,
    #[serde(default)]
    pub is_topic_message: bool,
}

/// What a message says.
#[derive(Deserialize)]
pub struct Body {
    pub text: Option<String>,
    #[serde(default, deserialize_with = "each_or_default")]
    pub entities: Vec<Entity>,
    pub caption: Option<String>,
    #[serde(default, deserialize_with = "each_or_default")]
    pub caption_entities: Vec<Entity>,
    pub rich_message: Option<RichMessage>,
    #[serde(flatten)]
    pub media: Media,
    /// Their names tell of content that the bot cannot take in.
    #[serde(flatten)]
    pub other_fields: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
pub struct User {
    pub id: i64,
    pub first_name: Option<String>,
    pub language_code: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Author {
    pub id: Option<i64>,
    pub is_bot: bool,
}

#[derive(Deserialize)]
pub struct Chat {
    pub id: i64,
}

/// One of these is set: a user, a user who hides the account, a channel, or a group.
#[derive(Deserialize)]
pub struct ForwardOrigin {
    pub sender_user: Option<Named>,
    pub sender_user_name: Option<String>,
    pub chat: Option<Named>,
    pub sender_chat: Option<Named>,
}

/// A user has a first name, and a chat has a title.
#[derive(Deserialize)]
pub struct Named {
    pub first_name: Option<String>,
    pub title: Option<String>,
}

#[derive(Deserialize)]
pub struct Quote {
    pub text: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Keyboard {
    pub inline_keyboard: Vec<Vec<Button>>,
}

#[derive(Deserialize)]
pub struct Button {
    pub callback_data: Option<String>,
    pub url: Option<String>,
}
