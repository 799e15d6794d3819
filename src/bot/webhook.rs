//! Accepting an update: check who sent it, claim it, and name the worker to wake. Nothing else happens before the 200.

use super::action::Action;
use super::command::{Command, Invocation};
use super::task::{self, Job, Part, Request, Task};
use super::{Locale, Wake};
use crate::chat::{Content, Incoming, Message, Place, update};
use crate::clock::Clock;
use crate::digest::digest;
use crate::failure::Failure;
use crate::jobs::{self, Claim, JobState};
use crate::limits;
use crate::secrets::Secrets;
use crate::store::Store;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone)]
pub struct Core {
    /// The number before the colon in the bot's token.
    pub bot_id: String,
    pub owners: Vec<i64>,
    pub store: Arc<dyn Store>,
    pub clock: Clock,
    pub lease: Duration,
    pub secrets: Secrets,
}

#[derive(Debug, Default)]
pub struct Accepted {
    /// A Bot API call, with its `method`, that a webhook can make in its response.
    pub reply: Option<Value>,
    pub wake: Option<Wake>,
}

impl Core {
    /// Fails only when the claim is not known to be stored, and then the update must be sent again.
    pub async fn accept_update(&self, body: &str) -> Result<Accepted, Failure> {
        match update::parse(body) {
            Some(incoming) => self.accept(incoming).await,
            None => Ok(Accepted::default()),
        }
    }

    pub async fn accept(&self, incoming: Incoming) -> Result<Accepted, Failure> {
        let locale = Locale::from_tag(incoming.language.as_deref());
        let reply = match &incoming.content {
            Content::Tap { query_id, .. } => {
                Some(json!({ "method": "answerCallbackQuery", "callback_query_id": query_id }))
            }
            _ => None,
        };
        if !self.owners.contains(&incoming.sender) {
            return Ok(Accepted {
                reply: reply.or_else(|| stranger_reply(&incoming, locale)),
                wake: None,
            });
        }
        let (chat, place, update_id) = (
            self.partition(&incoming.place),
            incoming.place,
            incoming.update_id,
        );
        let mut job = self.job(incoming, locale);
        let mut claim = jobs::claim(&*self.store, &chat, &job, self.lease).await?;
        if let Claim::Conflict = claim {
            tracing::warn!(job = job.id, "conflict: a known id with other content");
            let id = format!("{}-{}", job.id, &job.fingerprint[..8]);
            job = Task::new(place, locale, Request::Conflict { update_id })
                .into_job(id, job.received);
            claim = jobs::claim(&*self.store, &chat, &job, self.lease).await?;
        }
        tracing::info!(
            job = job.id,
            label = job.label,
            repeat = !matches!(claim, Claim::New),
            "claimed"
        );
        let needs_worker = matches!(claim, Claim::New | Claim::Repeat(JobState::Queued));
        Ok(Accepted {
            reply,
            wake: needs_worker.then_some(Wake {
                chat,
                lane: job.lane,
            }),
        })
    }

    pub fn partition(&self, place: &Place) -> String {
        let topic = place
            .topic
            .map(|topic| format!("#{topic}"))
            .unwrap_or_default();
        format!("{}#{}{topic}", self.bot_id, place.chat)
    }

    /// The partition for `purpose` that all chats share.
    pub(super) fn shared(&self, purpose: &str) -> String {
        format!("{}#{purpose}", self.bot_id)
    }

    fn job(&self, incoming: Incoming, locale: Locale) -> Job {
        let now = self.clock.now();
        let fingerprint =
            digest([json!([incoming.sender, incoming.message_id, incoming.content]).to_string()]);
        let part = |mut message: Message| {
            for text in message.texts_mut() {
                *text = self.secrets.redact(text);
            }
            // Someone else's words are never a command.
            let invocation =
                Invocation::parse(&message.text).filter(|_| message.forwarded_from.is_none());
            Part {
                id: incoming.message_id,
                sender: incoming.sender,
                invocation,
                message,
            }
        };
        let mut status = None;
        let (second, request) = match incoming.content {
            Content::Message(message) | Content::Edit { message, .. }
                if message.text.len() > limits::MESSAGE_BYTES =>
            {
                (message.sent_at, Request::Oversized)
            }
            Content::Message(message) => (message.sent_at, Request::Message(vec![part(message)])),
            Content::Edit { edited_at, message } => {
                (edited_at, Request::Edit(Box::new(part(message))))
            }
            Content::Tap { data, .. } => {
                let action = Action::parse(&data);
                status = action
                    .as_ref()
                    .filter(|action| action.replaces_its_message())
                    .map(|_| incoming.message_id)
                    .filter(|id| *id != 0);
                (
                    now.as_second(),
                    action.map_or(Request::StaleTap, Request::Tap),
                )
            }
        };
        let mut task = Task::new(incoming.place, locale, request);
        task.checkpoint.status = status;
        Job {
            order: task::order(second, incoming.message_id),
            fingerprint,
            ..task.into_job(format!("{:010}", incoming.update_id), now)
        }
    }
}

/// `/start` tells a stranger their id and nothing more. That is how a new owner finds theirs.
fn stranger_reply(incoming: &Incoming, locale: Locale) -> Option<Value> {
    let Content::Message(message) = &incoming.content else {
        return None;
    };
    let is_start = Invocation::parse(&message.text)?.command == Command::Start
        && incoming.place.chat == incoming.sender;
    is_start.then(
        || json!({ "method": "sendMessage", "chat_id": incoming.place.chat, "text": locale.your_id(incoming.sender) }),
    )
}
