//! How a job reports its progress. It never waits for that to be shown.

use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

/// More than one message can show.
pub const PARTIAL_BYTES: usize = 12_000;

pub struct Status {
    updates: UnboundedSender<StatusUpdate>,
    /// The newest partial text that has not been shown.
    partial: Mutex<Option<String>>,
}

pub enum StatusUpdate {
    Stage {
        text: String,
        can_cancel: bool,
    },
    /// There is a new partial text to take.
    Partial,
    Closed,
}

impl Status {
    pub fn channel() -> (Self, UnboundedReceiver<StatusUpdate>) {
        let (updates, receiver) = unbounded_channel();
        (
            Self {
                updates,
                partial: Mutex::default(),
            },
            receiver,
        )
    }

    /// Every stage is shown, in order.
    pub fn stage(&self, text: String) {
        self.send(StatusUpdate::Stage {
            text,
            can_cancel: true,
        });
    }

    pub fn last_stage(&self, text: String) {
        self.send(StatusUpdate::Stage {
            text,
            can_cancel: false,
        });
    }

    /// Markdown that is shown only if the chat's rate limit allows before newer text comes.
    pub fn partial(&self, markdown: &str) {
        let shown = &markdown[..markdown.floor_char_boundary(PARTIAL_BYTES)];
        let unshown = self.partial.lock().replace(shown.to_owned());
        if unshown.is_none() {
            self.send(StatusUpdate::Partial);
        }
    }

    pub fn take_partial(&self) -> String {
        self.partial.lock().take().unwrap_or_default()
    }

    pub fn close(&self) {
        self.send(StatusUpdate::Closed);
    }

    fn send(&self, update: StatusUpdate) {
        self.updates.send(update).ok();
    }
}
