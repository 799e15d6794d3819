//! Turning one of Telegram's updates into what the owner sent.

use super::incoming::{Content, Incoming, Message, Place, Reply};
use super::wire::update::{
    self as wire, Body, ForwardOrigin, Location, RepliedMessage, Update, User,
};
use super::{entities, rich};

/// The sender that Telegram gives for every admin, of any group, who remains anonymous.
pub const ANONYMOUS_ADMIN: i64 = 1_087_968_824;
/// Enough to tell which message a reply is about.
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
    let update: Update = serde_json::from_str(body).ok()?;
    let id = update.update_id;
    if let Some(query) = update.callback_query {
        let tap = Content::Tap {
            query_id: query.id,
            data: query.data,
        };
        return Some(incoming(id, query.from, query.message, tap));
    }
    if let Some(edited) = update.edited_message {
        let edit = Content::Edit {
            edited_at: edited.edit_date.unwrap_or(edited.date),
            message: read_message(&edited)?,
        };
        return Some(incoming(id, edited.from, edited.location, edit));
    }
    let sent = update.message?;
    let content = Content::Message(read_message(&sent)?);
    Some(incoming(id, sent.from, sent.location, content))
}

/// A group's id, and the one that it has as a supergroup.
pub struct Upgrade {
    pub from: i64,
    pub to: i64,
}

/// Telegram tells of it twice, once in each chat.
pub fn upgrade(body: &str) -> Option<Upgrade> {
    let message = serde_json::from_str::<Update>(body).ok()?.message?;
    let chat = message.location.chat?.id;
    match (message.migrate_from_chat_id, message.migrate_to_chat_id) {
        (Some(from), _) => Some(Upgrade { from, to: chat }),
        (None, to) => Some(Upgrade {
            from: chat,
            to: to?,
        }),
    }
}

/// The first name of whoever sent a new message.
pub fn sender_name(body: &str) -> Option<String> {
    let update: Update = serde_json::from_str(body).ok()?;
    update.message?.from.first_name
}

/// A tap that comes without its message is answered in the sender's own chat.
fn incoming(update_id: i64, sender: User, location: Location, content: Content) -> Incoming {
    let chat = location.chat.map_or(sender.id, |chat| chat.id);
    // Plain reply threads have a thread id too.
    let topic = if location.is_topic_message {
        location.message_thread_id
    } else {
        None
    };
    Incoming {
        update_id,
        place: Place { chat, topic },
        sender: sender.id,
        language: sender.language_code,
        message_id: location.message_id.unwrap_or_default(),
        content,
    }
}

/// `None` for a service message, which says nothing.
fn read_message(sent: &wire::Message) -> Option<Message> {
    let mut message = read_body(&sent.body);
    if message.text.is_empty() && message.attachments.is_empty() && message.skipped.is_empty() {
        return None;
    }
    message.sent_at = sent.date;
    message.album = sent.media_group_id.clone();
    if let Some(origin) = &sent.forward_origin {
        // A forward from a kind of origin that has no name is a forward all the same.
        message.forwarded_from = Some(origin_name(origin).unwrap_or_default());
    }
    // In a topic, every message counts as a reply to the topic's creation.
    if let Some(replied) = &sent.reply_to_message
        && replied.forum_topic_created.is_none()
    {
        message.reply = Some(read_reply(replied, sent));
    }
    Some(message)
}

fn origin_name(origin: &ForwardOrigin) -> Option<String> {
    if let Some(user) = &origin.sender_user {
        return user.first_name.clone();
    }
    if let Some(name) = &origin.sender_user_name {
        return Some(name.clone());
    }
    let chat = origin.chat.as_ref().or(origin.sender_chat.as_ref())?;
    chat.title.clone()
}

fn read_body(body: &Body) -> Message {
    let mut message = Message::default();
    if let Some(text) = &body.text {
        message.text = entities::to_markdown(text, &body.entities);
        message.units = text.encode_utf16().count();
    } else if let Some(caption) = &body.caption {
        message.text = entities::to_markdown(caption, &body.caption_entities);
        message.units = caption.encode_utf16().count();
    }
    if let Some(rich) = &body.rich_message {
        message.text = rich::to_markdown(&rich.blocks, &mut message);
    }
    // An animation comes with a copy of itself as a document, which is a picture only if it is a GIF.
    let is_a_video = body.other_fields.contains_key("animation") && !body.media.is_a_gif();
    let unsupported = UNSUPPORTED
        .into_iter()
        .find(|kind| body.other_fields.contains_key(*kind));
    if let Some(kind) = unsupported.filter(|_| !body.media.is_a_gif()) {
        message.skipped.push(kind.to_owned());
    }
    if !is_a_video {
        body.media.attach_to(&mut message);
    }
    message
}

fn read_reply(replied: &RepliedMessage, answer: &wire::Message) -> Reply {
    let body = read_body(&replied.body);
    let text = match &answer.quote {
        Some(quote) => quote.text.clone(),
        None => body.text.chars().take(QUOTED_CHARS).collect(),
    };
    let mut reply = Reply {
        text,
        ..Reply::default()
    };
    let is_forwarded = replied.forward_origin.is_some();
    let is_bots_own = replied.from.is_bot && !is_forwarded;
    if !is_bots_own {
        reply.attachments = body.attachments;
        reply.is_second_hand = is_forwarded || replied.from.id != Some(answer.from.id);
        return reply;
    }
    for button in replied.reply_markup.inline_keyboard.iter().flatten() {
        if let Some(data) = &button.callback_data {
            reply.button_data.push(data.clone());
        }
        if reply.button_url.is_none() {
            reply.button_url = button.url.clone();
        }
    }
    reply
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn parse_with(mut fields: Value) -> Option<Incoming> {
        fields["message_id"] = json!(3);
        fields["date"] = json!(4);
        fields["from"] = json!({ "id": 7 });
        fields["chat"] = json!({ "id": -8 });
        parse(&json!({ "update_id": 1, "message": fields }).to_string())
    }

    fn message_with(fields: Value) -> Message {
        match parse_with(fields).unwrap().content {
            Content::Message(message) => message,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn an_update_that_lacks_what_it_needs_is_ignored() {
        let cases = [
            "[]",
            r#"{"update_id":1,"invented":{}}"#,
            r#"{"message":{"date":1,"from":{"id":7},"text":"a"}}"#,
            r#"{"update_id":1,"message":{"date":1,"text":"a"}}"#,
            r#"{"update_id":1,"message":{"from":{"id":7},"text":"a"}}"#,
            r#"{"update_id":1,"message":{"date":1,"from":{"id":7},"pinned_message":{}}}"#,
            r#"{"update_id":1,"message":{"date":1,"from":{"id":7},"document":{}}}"#,
            r#"{"update_id":1,"callback_query":{"id":"q","from":{"id":7}}}"#,
        ];
        for body in cases {
            assert!(parse(body).is_none(), "{body}");
        }
    }

    #[test]
    fn what_is_unknown_costs_only_itself() {
        let new_block = json!({ "type": "chart", "size": "large", "text": "a" });
        let cases = [
            (json!({ "text": "a", "invented": [1] }), ""),
            (json!({ "text": "a", "entities": [{ "type": "bold" }] }), ""),
            (json!({ "caption": "a", "video": {} }), "video"),
            (
                json!({ "caption": "a", "document": { "file_id": "f" } }),
                "file",
            ),
            (
                json!({ "rich_message": { "blocks": [new_block, 5] } }),
                "chart block",
            ),
        ];
        for (fields, skipped) in cases {
            let message = message_with(fields);
            assert_eq!(message.text, "a");
            assert_eq!(message.skipped.join(" "), skipped);
        }
    }

    #[test]
    fn only_a_forum_topic_is_a_place_of_its_own() {
        for (is_topic, topic) in [(true, Some(5)), (false, None)] {
            let fields =
                json!({ "text": "a", "message_thread_id": 5, "is_topic_message": is_topic });
            assert_eq!(parse_with(fields).unwrap().place, Place { chat: -8, topic });
        }
    }

    #[test]
    fn a_reply_is_second_hand_unless_the_sender_or_the_bot_wrote_it() {
        let cases = [
            (json!({ "from": { "id": 7 } }), false),
            (json!({ "from": { "id": 9, "is_bot": true } }), false),
            (json!({ "from": { "id": 9 } }), true),
            (json!({ "from": { "id": 7 }, "forward_origin": {} }), true),
            (json!({}), true),
        ];
        for (replied, expected) in cases {
            let message = message_with(json!({ "text": "a", "reply_to_message": replied }));
            assert_eq!(message.reply.unwrap().is_second_hand, expected, "{replied}");
        }
    }
}
