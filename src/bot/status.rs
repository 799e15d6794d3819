//! The one message that shows a job's progress. It runs beside the job, which never waits for it.

use super::action::Verb;
use super::work::Work;
use crate::chat::{Outgoing, Recipient, Styled};
use crate::failure::Cause;
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::Instant;

/// More than one message can show.
pub const PASSING_BYTES: usize = 12_000;

pub struct Status {
    updates: UnboundedSender<Update>,
    /// The newest passing text that has not been shown.
    latest: Mutex<Option<String>>,
}

pub enum Update {
    Stage { text: String, can_cancel: bool },
    Passing,
    Closed,
}

pub fn channel() -> (Status, UnboundedReceiver<Update>) {
    let (updates, shown) = unbounded_channel();
    (
        Status {
            updates,
            latest: Mutex::default(),
        },
        shown,
    )
}

impl Status {
    /// Every stage is shown, in order.
    pub fn stage(&self, text: String) {
        self.updates
            .send(Update::Stage {
                text,
                can_cancel: true,
            })
            .ok();
    }

    pub fn last_stage(&self, text: String) {
        self.updates
            .send(Update::Stage {
                text,
                can_cancel: false,
            })
            .ok();
    }

    /// Markdown that is shown only if the chat's rate limit allows before newer text comes.
    pub fn passing(&self, markdown: &str) {
        let shown = &markdown[..markdown.floor_char_boundary(PASSING_BYTES)];
        if self.latest.lock().replace(shown.to_owned()).is_none() {
            self.updates.send(Update::Passing).ok();
        }
    }

    pub fn close(&self) {
        self.updates.send(Update::Closed).ok();
    }
}

/// Runs until the status is closed, and returns the message's id if it is known.
pub async fn show(work: &Work<'_>, mut updates: UnboundedReceiver<Update>) -> Option<i64> {
    let (chat, to) = (&work.bot.chat, Recipient::Chat(work.place));
    let interval = chat.edit_interval(&work.place);
    let mut id = work.checkpoint().await.status;
    let (mut shown, mut passing_due, mut quiet_until, mut is_mute) =
        (Outgoing::default(), false, Instant::now(), false);
    loop {
        let update = tokio::select! {
            biased;
            // The first text is shown at once, so that the result has a message to replace.
            () = std::future::ready(()), if passing_due && id.is_none() => None,
            update = updates.recv() => Some(update.unwrap_or(Update::Closed)),
            () = tokio::time::sleep_until(quiet_until), if passing_due => None,
        };
        let (text, can_cancel) = match update {
            Some(Update::Closed) => return id,
            Some(Update::Stage { text, can_cancel }) => (Styled::from(text), can_cancel),
            Some(Update::Passing) => {
                passing_due = interval.is_some();
                continue;
            }
            None => {
                passing_due = false;
                let latest = work.status.latest.lock().take();
                (
                    Styled::from_markdown(&latest.unwrap_or_default()),
                    work.request.is_slow(),
                )
            }
        };
        let cancel = (can_cancel && interval.is_some())
            .then(|| Verb::Cancel.button(&work.locale.cancel(), &work.id));
        let message =
            Outgoing::new(text.split().into_iter().next().unwrap_or_default()).row(cancel);
        if is_mute || message == shown || message.text.text.is_empty() {
            continue;
        }
        let result = match id {
            Some(id) => chat.edit(&to, id, &message).await.map(|()| id),
            None => chat.send(&to, &message).await,
        };
        match result {
            Ok(sent) if id.replace(sent).is_none() => {
                work.save_checkpoint(|checkpoint| checkpoint.status = Some(sent))
                    .await
                    .ok();
            }
            Ok(_) => {}
            // Progress is not worth a second message, or a quarrel with a rate limit.
            Err(failure) => is_mute = failure.cause != Cause::Unavailable,
        }
        (shown, quiet_until) = (message, Instant::now() + interval.unwrap_or_default());
    }
}
