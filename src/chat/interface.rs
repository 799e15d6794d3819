//! What the bot needs from any chat.

use super::incoming::Place;
use super::outgoing::{Outgoing, Recipient};
use crate::failure::Failure;
use std::time::Duration;

#[async_trait::async_trait]
pub trait Chat: Send + Sync {
    /// Returns the new message's id.
    async fn send(&self, to: &Recipient, message: &Outgoing) -> Result<i64, Failure>;

    /// Fails with `NotFound` when the message is gone or can no longer be edited.
    async fn edit(
        &self,
        to: &Recipient,
        message_id: i64,
        message: &Outgoing,
    ) -> Result<(), Failure>;

    async fn download(&self, file_id: &str) -> Result<Vec<u8>, Failure>;

    /// The name that follows `@` in commands meant for this bot.
    async fn username(&self) -> Result<String, Failure>;

    /// The least time between edits of a growing answer, or `None` where an edit cannot replace what is shown.
    fn edit_interval(&self, place: &Place) -> Option<Duration>;
}
