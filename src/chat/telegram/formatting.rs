//! An outgoing message as one of Telegram's requests.

use crate::chat::outgoing::{Button, Document, Outgoing, Recipient};
use crate::chat::styled::{Style, Styled};
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};
use std::ops::Range;
use teloxide::payloads::{EditMessageText, SendMessage};
use teloxide::types::{
    self, ChatId, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, MessageEntity,
    MessageEntityKind, MessageId, ThreadId,
};

const NO_PREVIEW: LinkPreviewOptions = LinkPreviewOptions {
    is_disabled: true,
    url: None,
    prefer_small_media: false,
    prefer_large_media: false,
    show_above_text: false,
};

/// Only an announcement in a channel gets a preview of its link.
pub fn send_request(to: &Recipient, message: &Outgoing) -> SendMessage {
    let mut request = SendMessage::new(recipient(to), &message.text.text);
    request.entities = Some(entities(&message.text));
    request.reply_markup = keyboard(message).map(Into::into);
    if let Recipient::Chat(place) = to {
        request.message_thread_id = place.topic.map(|topic| ThreadId(MessageId(topic)));
        request.link_preview_options = Some(NO_PREVIEW);
    }
    request
}

pub fn edit_request(to: &Recipient, message_id: i64, message: &Outgoing) -> EditMessageText {
    let message_id = MessageId(message_id as i32);
    let mut request = EditMessageText::new(recipient(to), message_id, &message.text.text);
    request.entities = Some(entities(&message.text));
    request.reply_markup = keyboard(message);
    request.link_preview_options = Some(NO_PREVIEW);
    request
}

/// For a file that Telegram holds already, with `caption`'s text, chat and buttons.
pub fn stored_file_request(caption: &SendMessage, field: &str, file_id: &str) -> Value {
    let mut request =
        json!({ "chat_id": caption.chat_id, "caption": caption.text, field: file_id });
    if let Some(topic) = caption.message_thread_id {
        request["message_thread_id"] = json!(topic);
    }
    if let Some(keyboard) = &caption.reply_markup {
        request["reply_markup"] = json!(keyboard);
    }
    request
}

pub fn document_form(to: &Recipient, message: &Outgoing, document: &Document) -> Form {
    let file = Part::text(document.content.clone()).file_name(document.name.clone());
    let chat_id = match to {
        Recipient::Chat(place) => place.chat.to_string(),
        Recipient::Channel(name) => name.clone(),
    };
    let mut form = Form::new().part("document", file).text("chat_id", chat_id);
    if let Recipient::Chat(place) = to
        && let Some(topic) = place.topic
    {
        form = form.text("message_thread_id", topic.to_string());
    }
    form = form.text("caption", message.text.text.clone());
    if let Some(keyboard) = keyboard(message) {
        form = form.text("reply_markup", json!(keyboard).to_string());
    }
    form
}

fn recipient(to: &Recipient) -> types::Recipient {
    match to {
        Recipient::Chat(place) => ChatId(place.chat).into(),
        Recipient::Channel(name) => match name.parse() {
            Ok(id) => ChatId(id).into(),
            Err(_) => name.clone().into(),
        },
    }
}

fn entities(styled: &Styled) -> Vec<MessageEntity> {
    styled
        .spans
        .iter()
        .filter_map(|(span, style)| entity(&styled.text, span, style))
        .collect()
}

fn entity(text: &str, span: &Range<usize>, style: &Style) -> Option<MessageEntity> {
    let kind = match style {
        Style::Bold => MessageEntityKind::Bold,
        Style::Italic => MessageEntityKind::Italic,
        Style::Struck => MessageEntityKind::Strikethrough,
        Style::Code => MessageEntityKind::Code,
        Style::Block(language) if language.is_empty() => MessageEntityKind::Pre { language: None },
        Style::Block(language) => MessageEntityKind::Pre {
            language: Some(language.clone()),
        },
        Style::Quote => MessageEntityKind::Blockquote,
        Style::Link(url) => MessageEntityKind::TextLink {
            url: url.parse().ok()?,
        },
    };
    let offset = text.get(..span.start)?.encode_utf16().count();
    let length = text.get(span.clone())?.encode_utf16().count();
    Some(MessageEntity::new(kind, offset, length))
}

fn keyboard(message: &Outgoing) -> Option<InlineKeyboardMarkup> {
    if message.buttons.is_empty() {
        return None;
    }
    let rows = message
        .buttons
        .iter()
        .map(|row| row.iter().filter_map(keyboard_button));
    Some(InlineKeyboardMarkup::new(rows))
}

fn keyboard_button(button: &Button) -> Option<InlineKeyboardButton> {
    match button {
        Button::Tap { label, data } => Some(InlineKeyboardButton::callback(label, data)),
        Button::Open { label, url } => Some(InlineKeyboardButton::url(label, url.parse().ok()?)),
    }
}
