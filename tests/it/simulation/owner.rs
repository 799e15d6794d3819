//! An owner who takes notes, posts, drafts, revises, taps old buttons and cancels, and remembers what they approved.

use super::author::DIRECT_TITLE;
use super::unreliable::{Fence, Simulation};
use crate::fakes::telegram::buttons;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep;

const SUBJECTS: usize = 2;
const STEPS_AFTER_A_DRAFT: usize = 4;

pub struct Owner<'a> {
    simulation: &'a Arc<Simulation>,
    chat: i64,
    pub notes: Vec<String>,
    /// Each message that they have had before their eyes, as it read then.
    seen: Vec<Value>,
    /// The previews of the versions that they tapped, and the drafts as they stood when they sent `/techpost`.
    pub approved: Vec<String>,
}

impl<'a> Owner<'a> {
    pub fn new(simulation: &'a Arc<Simulation>, chat: i64) -> Self {
        Self {
            simulation,
            chat,
            notes: Vec::new(),
            seen: Vec::new(),
            approved: Vec::new(),
        }
    }

    pub async fn work(&mut self) {
        for _ in 0..SUBJECTS {
            for _ in 0..fastrand::usize(1..3) {
                self.take_a_note().await;
            }
            if fastrand::bool() {
                self.post_at_once().await;
            } else {
                self.draft_first().await;
            }
        }
    }

    /// Once the services are calm: publishes every open note and every waiting draft.
    pub async fn tidy_up(&mut self) {
        self.say(json!({ "text": "/draft /techpost" })).await;
        sleep(Duration::from_secs(60)).await;
        for draft in self
            .stored_drafts()
            .await
            .iter()
            .filter(|draft| draft["purpose"] == "NewPost")
        {
            self.send_tap(
                &json!({ "chat": { "id": self.chat } }),
                &format!("preview:{}:", text(&draft["id"])),
            )
            .await;
            sleep(Duration::from_secs(60)).await;
            self.tap("Publish", true).await;
            sleep(Duration::from_secs(60)).await;
        }
    }

    async fn post_at_once(&mut self) {
        for _ in 0..fastrand::usize(1..3) {
            self.post().await;
        }
        match fastrand::u8(..6) {
            0 => self.tap("Delete", true).await,
            1 => self.tap("Cancel", true).await,
            2 => self.tap("New post", true).await,
            3 => {
                self.ask_for_a_change("Delete").await;
                self.tap("Apply", true).await;
            }
            _ => {}
        }
    }

    async fn draft_first(&mut self) {
        self.say(json!({ "text": "/draft /techpost" })).await;
        sleep(Duration::from_secs(20)).await;
        for _ in 0..STEPS_AFTER_A_DRAFT {
            match fastrand::u8(..9) {
                0..=2 => {
                    self.ask_for_a_change("Discard").await;
                    self.tap("Apply", fastrand::bool()).await;
                }
                3 | 4 => self.tap("Publish", false).await,
                5 => self.tap("Discard", fastrand::bool()).await,
                6 => self.say(json!({ "text": "/cancel" })).await,
                7 => self.post().await,
                _ => {
                    self.take_a_note().await;
                    self.post().await;
                    self.tap(
                        fastrand::choice(["Publish the draft", "Add the", "New post"]).unwrap(),
                        true,
                    )
                    .await;
                }
            }
        }
    }

    async fn take_a_note(&mut self) {
        let note = format!("메모{}의{}번", self.chat, self.notes.len());
        self.notes.push(note.clone());
        self.say(json!({ "text": note })).await;
    }

    async fn post(&mut self) {
        let update = self.update(json!({ "text": format!("/techpost {DIRECT_TITLE}") }));
        self.deliver(&update).await;
        for draft in self
            .stored_drafts()
            .await
            .iter()
            .filter(|draft| draft["purpose"] == "NewPost")
        {
            self.approved
                .push(text(&draft["article"]["body"]).to_owned());
        }
        pause().await;
    }

    async fn ask_for_a_change(&mut self, label: &str) {
        if let Some((message, _)) = self.find(label, true) {
            self.say(json!({ "text": "고쳐 줘", "reply_to_message": message }))
                .await;
            sleep(Duration::from_secs(20)).await;
        }
    }

    async fn tap(&mut self, label: &str, is_newest: bool) {
        let Some((message, mut data)) = self.find(label, is_newest) else {
            return;
        };
        let is_for_a_version = data.starts_with("publish:");
        if is_for_a_version {
            // A question's button stands for the version that an earlier message showed.
            let showing = self
                .seen
                .iter()
                .filter(|seen| buttons(seen).any(|button| button["callback_data"] == data));
            self.approved
                .extend(showing.map(|seen| text(&seen["text"]).to_owned()));
        }
        if label == "Publish the draft" {
            let drafts = self.stored_drafts().await;
            let named = drafts
                .iter()
                .filter(|draft| data.contains(text(&draft["id"])));
            self.approved
                .extend(named.map(|draft| text(&draft["article"]["body"]).to_owned()));
        }
        if is_for_a_version && self.simulation.removed == Some(Fence::Version) {
            let (draft, _) = data.rsplit_once(':').unwrap();
            let all = self
                .seen
                .iter()
                .flat_map(buttons)
                .map(|button| text(&button["callback_data"]));
            data = all
                .filter(|other| other.starts_with(draft))
                .last()
                .unwrap()
                .to_owned();
        }
        self.send_tap(&message, &data).await;
    }

    /// The newest such button, or any that the owner has ever seen.
    fn find(&mut self, label: &str, is_newest: bool) -> Option<(Value, String)> {
        for message in &self.simulation.telegram().messages {
            if message["chat"]["id"] == self.chat && !self.seen.contains(message) {
                self.seen.push(message.clone());
            }
        }
        let mut found = Vec::new();
        for message in &self.seen {
            let labelled = buttons(message).filter(|button| {
                text(&button["text"])
                    .trim_start_matches("🗑 ")
                    .starts_with(label)
            });
            let exact = labelled.filter(|button| label != "Publish" || button["text"] == label);
            found.extend(
                exact.map(|button| (message.clone(), text(&button["callback_data"]).to_owned())),
            );
        }
        if is_newest {
            found.pop()
        } else {
            fastrand::choice(found)
        }
    }

    async fn send_tap(&self, message: &Value, data: &str) {
        let id = self.update(json!({}))["update_id"].clone();
        let query =
            json!({ "id": "q", "from": { "id": self.chat }, "message": message, "data": data });
        self.deliver(&json!({ "update_id": id, "callback_query": query }))
            .await;
        pause().await;
    }

    async fn say(&self, fields: Value) {
        self.deliver(&self.update(fields)).await;
        pause().await;
    }

    fn update(&self, mut fields: Value) -> Value {
        fields["from"] = json!({ "id": self.chat });
        fields["chat"] = json!({ "id": self.chat });
        self.simulation
            .telegram()
            .message(self.simulation.clock.now().as_second(), fields)
    }

    /// As Telegram does: until it is acknowledged, and sometimes again after that.
    async fn deliver(&self, update: &Value) {
        while !self.simulation.webhook(update.to_string()).await.unwrap() {}
        if fastrand::bool() {
            self.simulation.webhook(update.to_string());
        }
    }

    async fn stored_drafts(&self) -> Vec<Value> {
        let mut records = self.simulation.store.scan("draft#").await.unwrap();
        records.retain(|record| record.key.partition == format!("1#{}", self.chat));
        records
            .into_iter()
            .map(|record| record.decode().unwrap().value)
            .collect()
    }
}

async fn pause() {
    sleep(Duration::from_millis(
        fastrand::choice([0, 50, 400, 30_000]).unwrap(),
    ))
    .await;
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
