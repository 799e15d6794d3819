//! The little that the webhook needs, so that a cold start builds nothing else.

use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::private_words::PrivateWordStore;
use crate::bot::records::task::{self, Job};
use crate::chat::Place;
use crate::clock::Clock;
use crate::failure::Failure;
use crate::jobs::Lane;
use crate::secrets::Secrets;
use crate::store::{Record, Saved, Store};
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

impl Core {
    pub fn partition(&self, place: &Place) -> String {
        match place.topic {
            Some(topic) => format!("{}#{}#{topic}", self.bot_id, place.chat),
            None => format!("{}#{}", self.bot_id, place.chat),
        }
    }

    /// The partition for `purpose` that all chats share.
    pub(in crate::bot) fn shared_partition(&self, purpose: &str) -> String {
        format!("{}#{purpose}", self.bot_id)
    }

    pub(in crate::bot) fn records<'a>(&'a self, partition: &'a str) -> ChatRecords<'a> {
        ChatRecords {
            store: &*self.store,
            partition,
        }
    }

    pub(in crate::bot) fn private_words(&self) -> PrivateWordStore<'_> {
        PrivateWordStore {
            store: &*self.store,
            partition: self.shared_partition("masks"),
        }
    }

    pub(in crate::bot) fn job_record(&self, chat: &str, job: &Job) -> Record {
        job.record(chat, self.clock.now(), self.lease)
    }

    /// In running order.
    pub(in crate::bot) async fn ready_jobs(
        &self,
        chat: &str,
        lane: Lane,
    ) -> Result<Vec<Saved<Job>>, Failure> {
        let mut jobs = task::unfinished_jobs(self.records(chat)).await?;
        let now = self.clock.now();
        jobs.retain(|job| job.value.is_ready_in(lane, now));
        Ok(jobs)
    }
}
