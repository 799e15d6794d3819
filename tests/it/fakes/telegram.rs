//! The Bot API, keeping each chat as its reader would see it and enforcing Telegram's limits.

use super::wire::{Reply, Request};
use serde_json::{Value, json};
use std::collections::HashMap;

pub const TOKEN: &str = "5550001:fake-token_for-the-tests-only";
pub const OWNER: i64 = 77;

#[derive(Default)]
pub struct Telegram {
    /// The bot's messages, the one last sent or edited last.
    pub messages: Vec<Value>,
    /// Every text that was ever shown, in order.
    pub shown: Vec<String>,
    pub files: HashMap<String, Vec<u8>>,
    /// Waiting for `getUpdates`.
    pub pending: Vec<Value>,
    pub repeats_updates: bool,
    pub webhook: Value,
    pub menus: HashMap<String, Value>,
    pub blocked_chats: Vec<Value>,
    /// A group's id, and its id as a supergroup.
    pub upgraded: Option<(i64, i64)>,
    /// How many more times `getFile` reports an outage, which it does as a bad request.
    pub file_outages: u32,
    /// Messages that hold this are refused.
    pub refused_text: Option<&'static str>,
    pub last_id: i64,
}

impl Telegram {
    /// An update from the owner. `fields` add to the message or replace its defaults.
    pub fn message(&mut self, date: i64, fields: Value) -> Value {
        self.last_id += 1;
        let mut message = json!({ "message_id": self.last_id, "date": date, "from": { "id": OWNER, "language_code": "en" }, "chat": { "id": OWNER } });
        for (key, value) in fields.as_object().unwrap() {
            message[key] = value.clone();
        }
        json!({ "update_id": 1000 + self.last_id, "message": message })
    }

    /// A tap on the newest button whose label holds `label`.
    pub fn tap(&mut self, label: &str) -> Option<Value> {
        let has_label = |button: &&Value| button["text"].as_str().unwrap().contains(label);
        let (message, button) = self
            .messages
            .iter()
            .rev()
            .find_map(|message| Some((message, buttons(message).find(has_label)?)))?;
        self.last_id += 1;
        let query = json!({ "id": "q", "from": { "id": OWNER, "language_code": "en" }, "message": message, "data": button["callback_data"] });
        Some(json!({ "update_id": 1000 + self.last_id, "callback_query": query }))
    }

    pub fn upload(&mut self, content: impl Into<Vec<u8>>) -> Value {
        let (id, content) = (format!("file{}", self.files.len()), content.into());
        let file = json!({ "file_id": id, "file_size": content.len(), "width": 1 });
        self.files.insert(id, content);
        file
    }

    pub fn answer(&mut self, request: &Request) -> Reply {
        let name = request.path.rsplit('/').next().unwrap();
        if !request.path.contains(TOKEN) {
            return refusal(401, "Unauthorized");
        }
        if request.path.starts_with("/file/") {
            return Reply::bytes(self.files[name].clone(), "application/octet-stream");
        }
        if let Some((old, new)) = self.upgraded
            && request.json()["chat_id"] == old
        {
            let description = "Bad Request: group chat was upgraded to a supergroup chat";
            return Reply::json(
                400,
                json!({ "ok": false, "description": description, "parameters": { "migrate_to_chat_id": new } }),
            );
        }
        match self.call(&name.to_lowercase(), request.json()) {
            Ok(result) => Reply::ok(json!({ "ok": true, "result": result })),
            Err((status, description)) => refusal(status, description),
        }
    }

    pub fn call(&mut self, method: &str, mut fields: Value) -> Result<Value, (u16, &'static str)> {
        match method {
            "getme" => return Ok(json!({ "username": "Test_Bot" })),
            "getfile" if self.file_outages > 0 => {
                self.file_outages -= 1;
                return Err((
                    400,
                    "Bad Request: wrong file_id or the file is temporarily unavailable",
                ));
            }
            "getfile" => return Ok(json!({ "file_path": fields["file_id"] })),
            "getupdates" if self.webhook["url"].is_string() => {
                return Err((
                    409,
                    "Conflict: can't use getUpdates method while webhook is active",
                ));
            }
            "getupdates" => {
                self.pending.retain(|update| {
                    self.repeats_updates
                        || update["update_id"].as_i64() >= fields["offset"].as_i64()
                });
                return Ok(json!(self.pending));
            }
            "getwebhookinfo" => {
                let url = self.webhook["url"].as_str().unwrap_or_default();
                return Ok(
                    json!({ "url": url, "ip_address": "<unknown>", "has_custom_certificate": false, "pending_update_count": self.pending.len() }),
                );
            }
            "setwebhook" | "deletewebhook" => {
                self.pending
                    .retain(|_| fields["drop_pending_updates"] != true);
                self.webhook = fields;
            }
            "setmycommands" => {
                self.menus.insert(
                    fields["language_code"].as_str().unwrap_or_default().into(),
                    fields["commands"].take(),
                );
            }
            "sendmessage" | "senddocument" | "sendphoto" => {
                self.last_id += 1;
                fields["message_id"] = self.last_id.into();
                return self.show(fields);
            }
            "editmessagetext" => {
                let old = self
                    .messages
                    .iter()
                    .find(|old| old["message_id"] == fields["message_id"])
                    .ok_or((400, "Bad Request: message to edit not found"))?;
                if ["text", "reply_markup"]
                    .iter()
                    .all(|key| old[key] == fields[key])
                {
                    return Err((400, "Bad Request: message is not modified"));
                }
                fields["message_thread_id"] = old["message_thread_id"].clone();
                return self.show(fields);
            }
            _ => {}
        }
        Ok(true.into())
    }

    fn show(&mut self, mut message: Value) -> Result<Value, (u16, &'static str)> {
        let text = message["text"]
            .as_str()
            .or(message["caption"].as_str())
            .unwrap_or_default()
            .to_owned();
        if self
            .refused_text
            .is_some_and(|refused| text.contains(refused))
        {
            return Err((400, "Bad Request: BUTTON_URL_INVALID"));
        }
        if self.blocked_chats.contains(&message["chat_id"]) {
            return Err((403, "Forbidden: bot is not a member of the channel chat"));
        }
        assert!(
            !text.trim().is_empty() && text.encode_utf16().count() <= 4096,
            "an invalid message: {text:?}"
        );
        assert!(
            message["entities"]
                .as_array()
                .is_none_or(|entities| entities.len() <= 100),
            "too many entities"
        );
        assert!(
            buttons(&message).all(|button| button["callback_data"]
                .as_str()
                .is_none_or(|data| data.len() <= 64)),
            "button data is too long"
        );
        (message["chat"], message["from"], message["text"]) = (
            json!({ "id": message["chat_id"] }),
            json!({ "is_bot": true }),
            text.clone().into(),
        );
        message["is_topic_message"] = message["message_thread_id"].is_i64().into();
        self.messages
            .retain(|old| old["message_id"] != message["message_id"]);
        self.messages.push(message.clone());
        self.shown.push(text);
        Ok(message)
    }
}

pub fn buttons(message: &Value) -> impl Iterator<Item = &Value> {
    message["reply_markup"]["inline_keyboard"]
        .as_array()
        .into_iter()
        .flatten()
        .flat_map(|row| row.as_array().unwrap())
}

fn refusal(status: u16, description: &str) -> Reply {
    Reply::json(
        status,
        json!({ "ok": false, "error_code": status, "description": description }),
    )
}
