//! Accepting an update: check who sent it, claim it, and name the worker to wake. Nothing else happens before the 200.

use crate::bot::context::core::Core;
use crate::bot::records::task::{Job, Task, Wake};
use crate::bot::request::action::Action;
use crate::bot::request::command::{Command, Invocation};
use crate::bot::request::kinds::Request;
use crate::bot::request::message_part::MessagePart;
use crate::bot::request::phrases::Locale;
use crate::chat::{Content, Incoming, Message, update};
use crate::digest::digest;
use crate::failure::Failure;
use crate::jobs::{self, Claim, JobId, JobState, Position};
use crate::limits;
use serde_json::{Value, json};

/// Of the content's fingerprint, which keeps a conflict's id apart from that of the job it conflicts with.
const CONFLICT_DIGITS: usize = 8;

#[derive(Debug, Default)]
pub struct Accepted {
    /// A Bot API call, with its `method`, that a webhook can make in its response.
    pub reply: Option<Value>,
    pub wake: Option<Wake>,
}

impl Core {
    /// Fails only when the claim is not known to be stored, and then the update must be sent again.
    pub async fn accept_update(&self, body: &str) -> Result<Accepted, Failure> {
        if let Some(incoming) = update::parse(body) {
            return self.accept(incoming).await;
        }
        if let Some(upgrade) = update::upgrade(body) {
            self.follow_upgrade(upgrade).await?;
        }
        Ok(Accepted::default())
    }

    pub async fn accept(&self, incoming: Incoming) -> Result<Accepted, Failure> {
        let locale = Locale::from_tag(incoming.language.as_deref());
        let reply = acknowledgement(&incoming);
        if !self.owners.contains(&incoming.sender) {
            return Ok(Accepted {
                reply: reply.or_else(|| stranger_reply(&incoming, locale)),
                wake: None,
            });
        }
        let chat = self.partition_since_upgrade(&incoming.place).await?;
        let conflict = Task::new(
            incoming.place,
            locale,
            Request::Conflict {
                update_id: incoming.update_id,
            },
        );
        let mut job = self.job_for(incoming, locale);
        let mut claim = jobs::claim(&*self.store, &chat, &job, self.lease).await?;
        if let Claim::Conflict = claim {
            tracing::warn!(job = %job.id, "conflict: a known id with other content");
            let id = JobId::new(format!(
                "{}-{}",
                job.id,
                &job.fingerprint[..CONFLICT_DIGITS]
            ));
            job = conflict.into_job(id, job.received);
            claim = jobs::claim(&*self.store, &chat, &job, self.lease).await?;
        }
        let repeat = !matches!(claim, Claim::New);
        tracing::info!(job = %job.id, label = job.label, repeat, "claimed");
        let wake = match claim {
            Claim::New | Claim::Repeat(JobState::Queued) => Some(Wake {
                chat,
                lane: job.lane,
            }),
            Claim::Repeat(_) | Claim::Conflict => None,
        };
        Ok(Accepted { reply, wake })
    }

    fn job_for(&self, incoming: Incoming, locale: Locale) -> Job {
        let Incoming {
            update_id,
            message_id,
            sender,
            place,
            content,
            ..
        } = incoming;
        let now = self.clock.now();
        let fingerprint = digest([json!([sender, message_id, content]).to_string()]);
        let part = |message| self.message_part(message_id, sender, message);
        let (second, request) = match content {
            Content::Message(message) | Content::Edit { message, .. }
                if message.text.len() > limits::MESSAGE_BYTES =>
            {
                (message.sent_at, Request::Oversized)
            }
            Content::Message(message) => (message.sent_at, Request::Message(vec![part(message)])),
            Content::Edit { edited_at, message } => {
                (edited_at, Request::Edit(Box::new(part(message))))
            }
            Content::Tap { data, .. } => (
                now.as_second(),
                Action::parse(&data).map_or(Request::StaleTap, Request::Tap),
            ),
        };
        let mut task = Task::new(place, locale, request);
        // The id is zero where Telegram no longer gives the tapped message.
        if task.request.policy().replaces_tapped_message && message_id != 0 {
            task.checkpoint.status = Some(message_id);
        }
        let job = task.into_job(JobId::new(format!("{update_id:010}")), now);
        Job {
            position: Position::of_message(second, message_id),
            fingerprint,
            ..job
        }
    }

    fn message_part(&self, id: i64, sender: i64, mut message: Message) -> MessagePart {
        for text in message.texts_mut() {
            *text = self.secrets.redact(text);
        }
        // Someone else's words are never a command.
        let invocation = if message.forwarded_from.is_some() {
            None
        } else {
            Invocation::parse(&message.text)
        };
        MessagePart {
            id,
            sender,
            invocation,
            message,
        }
    }
}

/// Stops a tapped button's spinner.
fn acknowledgement(incoming: &Incoming) -> Option<Value> {
    let Content::Tap { query_id, .. } = &incoming.content else {
        return None;
    };
    Some(json!({ "method": "answerCallbackQuery", "callback_query_id": query_id }))
}

/// `/start` tells a stranger their id and nothing more. That is how a new owner finds theirs.
fn stranger_reply(incoming: &Incoming, locale: Locale) -> Option<Value> {
    let Content::Message(message) = &incoming.content else {
        return None;
    };
    let command = Invocation::parse(&message.text)?.command;
    let text =
        if incoming.sender == update::ANONYMOUS_ADMIN && !matches!(command, Command::Other(_)) {
            locale.sender_is_anonymous()
        } else if incoming.place.chat == incoming.sender && command == Command::Start {
            locale.your_id(incoming.sender)
        } else {
            return None;
        };
    Some(json!({ "method": "sendMessage", "chat_id": incoming.place.chat, "text": text }))
}
