//! The one message that shows a job's progress. It is kept up beside the job, which never waits for it.

use crate::bot::context::running_job::RunningJob;
use crate::bot::context::status::StatusUpdate;
use crate::bot::request::action::Action;
use crate::chat::{Outgoing, Recipient, Styled};
use crate::failure::{Cause, Failure};
use std::time::Duration;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::Instant;

struct ProgressMessage<'a> {
    job: &'a RunningJob<'a>,
    id: Option<i64>,
    shown: Outgoing,
    /// `None` where an edit cannot replace what is shown, as in a terminal.
    edit_interval: Option<Duration>,
    quiet_until: Instant,
    has_given_up: bool,
}

/// Runs until the status is closed, and returns the message's id if it is known.
pub async fn show(
    job: &RunningJob<'_>,
    mut updates: UnboundedReceiver<StatusUpdate>,
) -> Option<i64> {
    let mut message = ProgressMessage {
        job,
        id: job.checkpoint().await.status,
        shown: Outgoing::default(),
        edit_interval: job.bot.chat.edit_interval(&job.place),
        quiet_until: Instant::now(),
        has_given_up: false,
    };
    let mut has_partial_text = false;
    loop {
        // `None` when it is time for the partial text.
        let update = tokio::select! {
            biased;
            // The first text is shown at once, so that the result has a message to replace.
            () = std::future::ready(()), if has_partial_text && message.id.is_none() => None,
            update = updates.recv() => Some(update.unwrap_or(StatusUpdate::Closed)),
            () = tokio::time::sleep_until(message.quiet_until), if has_partial_text => None,
        };
        match update {
            Some(StatusUpdate::Closed) => return message.id,
            Some(StatusUpdate::Stage { text, can_cancel }) => {
                message.change_to(text.into(), can_cancel).await
            }
            Some(StatusUpdate::Partial) => has_partial_text = message.edit_interval.is_some(),
            None => {
                has_partial_text = false;
                let text = Styled::from_markdown(&job.status.take_partial());
                message.change_to(text, job.request.policy().is_slow).await;
            }
        }
    }
}

impl ProgressMessage<'_> {
    async fn change_to(&mut self, text: Styled, can_cancel: bool) {
        let job = self.job;
        let mut message = Outgoing::new(text.split().into_iter().next().unwrap_or_default());
        if can_cancel && self.edit_interval.is_some() {
            message = message.row([Action::Cancel(job.id.clone()).button(&job.locale.cancel())]);
        }
        if self.has_given_up || message == self.shown || message.text.text.is_empty() {
            return;
        }
        if let Err(failure) = self.send_or_edit(&message).await {
            // Progress is not worth a second message, or a quarrel with a rate limit.
            self.has_given_up = failure.cause != Cause::Unavailable;
        }
        self.shown = message;
        self.quiet_until = Instant::now() + self.edit_interval.unwrap_or_default();
    }

    async fn send_or_edit(&mut self, message: &Outgoing) -> Result<(), Failure> {
        let job = self.job;
        let to = Recipient::Chat(job.place);
        if let Some(id) = self.id {
            return job.bot.chat.edit(&to, id, message).await;
        }
        let id = job.bot.chat.send(&to, message).await?;
        self.id = Some(id);
        // If this is lost, the id is still stored when the job settles.
        job.save_checkpoint(Vec::new(), |checkpoint| checkpoint.status = Some(id))
            .await
            .ok();
        Ok(())
    }
}
