//! Everything that a job can be asked to do. It is stored, so a change here is a change of format.

use super::action::Action;
use super::command::Command;
use super::ids::DraftId;
use super::message_part::MessagePart;
use super::policy::Policy;
use super::watch::Watch;
use crate::chat::Message;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const WATCH_LABEL: &str = "build";
const DIGEST_LABEL: &str = "digest";
const PREPARING_LABEL: &str = "preparing";
const SCHEDULED_LABEL: &str = "scheduled";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Request {
    /// One message, or the parts of one paste or album.
    Message(Vec<MessagePart>),
    Edit(Box<MessagePart>),
    Tap(Action),
    /// A button that this version does not know.
    StaleTap,
    /// The owner's message was over the size limit, and is not stored.
    Oversized,
    Conflict {
        update_id: i64,
    },
    Scheduled {
        draft: DraftId,
        at: Timestamp,
    },
    Watch(Box<Watch>),
    Digest,
    /// Learning a blog that is too large to learn while the owner waits.
    Study,
    /// Translating a draft while the owner reads it.
    TranslateAhead(DraftId),
    /// For the GitHub token that expires then.
    TokenReminder(Timestamp),
}

impl Request {
    pub fn policy(&self) -> Policy {
        match self {
            Self::Message(parts) => match self.command() {
                Some(command) => command.policy(),
                // A revision, or a comment on a feed's item.
                None if replies_to_buttons(&parts[0].message) => Policy::MAIN.slow(),
                None => Policy::MAIN.cancellable(),
            },
            Self::Tap(action) => action.policy(),
            Self::Edit(_) => Policy::MAIN,
            Self::Scheduled { .. } => Policy::MAIN.slow().unattended(),
            Self::StaleTap | Self::Oversized | Self::Conflict { .. } => Policy::QUICK,
            // A slow site must not hold up the lists and Cancel.
            Self::Watch(_) | Self::Digest | Self::TokenReminder(_) => Policy::BULK.unattended(),
            Self::Study => Policy::BULK,
            // Publish then finds the work done, and does not pay for it again.
            Self::TranslateAhead(_) => Policy::MAIN,
        }
    }

    /// It outlasts the request, which is dropped when its job ends.
    pub fn label(&self) -> String {
        match self {
            Self::Message(_) => match self.command() {
                Some(command) => format!("/{command}"),
                None => "message".into(),
            },
            Self::Tap(action) => action.label(),
            Self::Edit(_) => "edit".into(),
            Self::StaleTap | Self::Oversized => "refusal".into(),
            Self::Conflict { .. } => "conflict".into(),
            Self::Scheduled { .. } => SCHEDULED_LABEL.into(),
            Self::Watch(_) => WATCH_LABEL.into(),
            Self::Digest => DIGEST_LABEL.into(),
            Self::Study | Self::TranslateAhead(_) | Self::TokenReminder(_) => {
                PREPARING_LABEL.into()
            }
        }
    }

    pub fn command(&self) -> Option<&Command> {
        let Self::Message(parts) = self else {
            return None;
        };
        parts.iter().find_map(MessagePart::command)
    }

    pub fn is_tap(&self) -> bool {
        matches!(self, Self::Tap(_))
    }
}

/// The bot's own errands, which the owner did not ask for and hears of only when there is news.
pub fn is_routine(label: &str) -> bool {
    [WATCH_LABEL, DIGEST_LABEL, PREPARING_LABEL].contains(&label)
}

/// Whether a job with this label comes from something that the owner did at that moment.
pub fn is_from_the_owner(label: &str) -> bool {
    !is_routine(label) && label != SCHEDULED_LABEL
}

fn replies_to_buttons(message: &Message) -> bool {
    message
        .reply
        .as_ref()
        .is_some_and(|reply| !reply.button_data.is_empty() || reply.button_url.is_some())
}
