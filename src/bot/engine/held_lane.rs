//! One chat's lane, while a worker holds its lock.

use crate::bot::context::services::Bot;
use crate::bot::records::task::Job;
use crate::failure::Failure;
use crate::jobs::{Lane, Lease};
use crate::store::Saved;
use tokio::time::Instant;

pub struct HeldLane<'a> {
    pub bot: &'a Bot,
    pub chat: &'a str,
    pub lane: Lane,
    pub lease: Lease,
    /// When to stop and leave the rest to the tick.
    pub deadline: Option<Instant>,
}

impl HeldLane<'_> {
    pub async fn ready_jobs(&self) -> Result<Vec<Saved<Job>>, Failure> {
        self.bot.core.ready_jobs(self.chat, self.lane).await
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub async fn wait_for_deadline(&self) {
        match self.deadline {
            Some(deadline) => tokio::time::sleep_until(deadline).await,
            None => std::future::pending().await,
        }
    }
}
