//! One Telegram message. A long paste or an album comes as several.

use super::command::{Command, Invocation};
use crate::chat::{Message, paste};
use crate::jobs::Position;
use crate::limits;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// A paste at the size limit comes in over a hundred parts, a few seconds apart at worst.
const LONGEST_PASTE_SECONDS: i64 = 600;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MessagePart {
    pub id: i64,
    pub sender: i64,
    pub invocation: Option<Invocation>,
    pub message: Message,
}

impl MessagePart {
    /// The text without its command.
    pub fn text(&self) -> &str {
        match &self.invocation {
            Some(invocation) => self.message.text[invocation.argument_at..].trim_start(),
            None => &self.message.text,
        }
    }

    /// The parts as the one message that they were sent as.
    pub fn merge(parts: &[Self]) -> Message {
        let mut whole = Message {
            text: parts[0].text().to_owned(),
            ..parts[0].message.clone()
        };
        for part in &parts[1..] {
            whole.text = paste::rejoin(&whole.text, part.text());
            whole
                .attachments
                .extend(part.message.attachments.iter().cloned());
            whole.skipped.extend(part.message.skipped.iter().cloned());
        }
        whole
    }

    pub fn command(&self) -> Option<&Command> {
        self.invocation
            .as_ref()
            .map(|invocation| &invocation.command)
    }

    /// The positions at which a paste can start that has this part in it.
    pub fn possible_starts(&self) -> RangeInclusive<Position> {
        let sent_at = self.message.sent_at.max(0);
        let earliest = (sent_at - LONGEST_PASTE_SECONDS).max(0);
        Position::of_message(earliest, 0)..=Position::of_message(sent_at, self.id)
    }

    pub fn are_too_large(parts: &[Self]) -> bool {
        let bytes: usize = parts.iter().map(|part| part.message.text.len()).sum();
        bytes > limits::MESSAGE_BYTES
    }
}
