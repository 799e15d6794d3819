//! Reading Telegram's raw updates. teloxide's types stop at an older Bot API and drop what they do not know.

use super::entities::{self, Entity};
use super::{Attachment, AttachmentKind, Content, Incoming, Message, Place, Reply, rich};
use serde::Deserialize;
use serde_json::Value;

const QUOTED_CHARS: usize = 1000;
const UNSUPPORTED: [&str; 13] = [
    "sticker",
    "animation",
    "video",
    "video_note",
    "poll",
    "location",
    "venue",
    "contact",
    "dice",
    "game",
    "story",
    "checklist",
    "paid_media",
];

/// `None` for anything that needs no answer: junk, a missing id, a service message, an unknown kind of update.
pub fn parse(body: &str) -> Option<Incoming> {
    let update: Value = serde_json::from_str(body).ok()?;
    let (sent, holder, content) = if let Some(query) = update.get("callback_query") {
        (
            query,
            &query["message"],
            Content::Tap {
                query_id: text(&query["id"])?,
                data: text(&query["data"])?,
            },
        )
    } else if let Some(edited) = update.get("edited_message") {
        let message = message(edited)?;
        (
            edited,
            edited,
            Content::Edit {
                edited_at: edited["edit_date"].as_i64().unwrap_or(message.sent_at),
                message,
            },
        )
    } else {
        (
            &update["message"],
            &update["message"],
            Content::Message(message(&update["message"])?),
        )
    };
    let sender = sent["from"]["id"].as_i64()?;
    // Plain reply threads have a thread id too.
    let topic = i32::deserialize(&holder["message_thread_id"])
        .ok()
        .filter(|_| holder["is_topic_message"] == true);
    Some(Incoming {
        update_id: update["update_id"].as_i64()?,
        place: Place {
            chat: holder["chat"]["id"].as_i64().unwrap_or(sender),
            topic,
        },
        sender,
        language: text(&sent["from"]["language_code"]),
        message_id: holder["message_id"].as_i64().unwrap_or_default(),
        content,
    })
}

fn message(raw: &Value) -> Option<Message> {
    let mut message = body(raw);
    message.sent_at = raw["date"].as_i64()?;
    message.album = text(&raw["media_group_id"]);
    message.forwarded_from = raw.get("forward_origin").map(|origin| {
        let names = [
            &origin["sender_user"]["first_name"],
            &origin["sender_user_name"],
            &origin["chat"]["title"],
            &origin["sender_chat"]["title"],
        ];
        names.into_iter().find_map(text).unwrap_or_default()
    });
    // In a topic, every message counts as a reply to the topic's creation.
    let replied = raw
        .get("reply_to_message")
        .filter(|replied| replied.get("forum_topic_created").is_none());
    message.reply = replied.map(|replied| reply(replied, raw));
    (!message.text.is_empty() || !message.attachments.is_empty() || !message.skipped.is_empty())
        .then_some(message)
}

fn body(raw: &Value) -> Message {
    let (plain, marks) = if raw["text"].is_string() {
        (&raw["text"], &raw["entities"])
    } else {
        (&raw["caption"], &raw["caption_entities"])
    };
    let plain = plain.as_str().unwrap_or_default();
    let marks: Vec<_> = items(marks)
        .filter_map(|entity| Entity::deserialize(entity).ok())
        .collect();
    let mut message = Message {
        text: entities::to_markdown(plain, &marks),
        units: plain.encode_utf16().count(),
        ..Message::default()
    };
    if let Some(rich) = raw.get("rich_message") {
        message.text = rich::to_markdown(&rich["blocks"], &mut message);
    }
    message.skipped.extend(
        UNSUPPORTED
            .into_iter()
            .find(|kind| raw.get(kind).is_some())
            .map(str::to_owned),
    );
    if message.skipped.is_empty() || raw.get("animation").is_none() {
        attach_media(raw, &mut message);
    }
    message
}

/// From a message or a rich block.
pub(super) fn attach_media(holder: &Value, message: &mut Message) {
    let size = |file: &Value| file["file_size"].as_u64().unwrap_or_default() as usize;
    let largest = items(&holder["photo"]).max_by_key(|photo| photo["width"].as_u64());
    let media = [
        (largest, AttachmentKind::Photo, "photo.jpg", "image/jpeg"),
        (
            holder.get("voice").or(holder.get("voice_note")),
            AttachmentKind::Voice,
            "voice.ogg",
            "audio/ogg",
        ),
        (
            holder.get("audio"),
            AttachmentKind::Voice,
            "audio.mp3",
            "audio/mpeg",
        ),
    ];
    for (file, kind, name, media_type) in media {
        if let Some((file, file_id)) = file.and_then(|file| Some((file, text(&file["file_id"])?))) {
            let (name, media_type) = (
                text(&file["file_name"]).unwrap_or(name.into()),
                text(&file["mime_type"]).unwrap_or(media_type.into()),
            );
            message.attachments.push(Attachment {
                kind,
                file_id,
                name,
                media_type,
                size: size(file),
            });
        }
    }
    if let Some(file) = holder.get("document") {
        let [id, name, media_type] =
            ["file_id", "file_name", "mime_type"].map(|key| text(&file[key]).unwrap_or_default());
        match Attachment::file(id, name.clone(), media_type, size(file)) {
            Some(attachment) => message.attachments.push(attachment),
            None => message
                .skipped
                .push(if name.is_empty() { "file".into() } else { name }),
        }
    }
}

fn reply(replied: &Value, answer: &Value) -> Reply {
    let body = body(replied);
    let is_forwarded = replied.get("forward_origin").is_some();
    let is_bots_own = replied["from"]["is_bot"] == true && !is_forwarded;
    let is_senders_own = replied["from"]["id"] == answer["from"]["id"] && !is_forwarded;
    let buttons = || {
        items(&replied["reply_markup"]["inline_keyboard"])
            .flat_map(items)
            .filter(|_| is_bots_own)
    };
    Reply {
        text: text(&answer["quote"]["text"])
            .unwrap_or_else(|| body.text.chars().take(QUOTED_CHARS).collect()),
        button_data: buttons()
            .filter_map(|button| text(&button["callback_data"]))
            .collect(),
        button_url: buttons().find_map(|button| text(&button["url"])),
        attachments: if is_bots_own {
            Vec::new()
        } else {
            body.attachments
        },
        is_second_hand: !is_bots_own && !is_senders_own,
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
