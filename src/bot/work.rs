//! What a command has at hand while it runs.

use super::outcome::Stop;
use super::status::Status;
use super::task::{Checkpoint, Job, Request, Task};
use super::worker::Shift;
use super::{Bot, Locale};
use crate::chat::Place;
use crate::failure::Failure;
use crate::jobs::{Lane, Lease};
use crate::model::Meter;
use crate::store::{Key, Record, Saved, Store, Write};
use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct Work<'a> {
    pub bot: &'a Bot,
    /// The chat's partition.
    pub chat: &'a str,
    pub id: String,
    pub lane: Lane,
    pub label: String,
    pub order: String,
    /// When the owner asked for it.
    pub received: Timestamp,
    pub place: Place,
    pub locale: Locale,
    pub request: Request,
    pub status: Status,
    pub meter: Meter,
    /// Cancellation had been asked for before this run began.
    pub was_cancelled: bool,
    lease: &'a Lease,
    job: tokio::sync::Mutex<Saved<Job>>,
}

impl<'a> Work<'a> {
    /// `None` for a job that has ended.
    pub(super) fn new(shift: &'a Shift<'a>, job: Saved<Job>, status: Status) -> Option<Self> {
        let Job {
            id,
            lane,
            label,
            order,
            received,
            cancel_requested,
            task,
            ..
        } = job.value.clone();
        let Task {
            place,
            locale,
            request,
            ..
        } = task?;
        Some(Self {
            bot: shift.bot,
            chat: shift.chat,
            id,
            lane,
            label,
            order,
            received,
            place,
            locale,
            request,
            status,
            meter: Meter::default(),
            was_cancelled: cancel_requested,
            lease: &shift.lease,
            job: job.into(),
        })
    }

    pub fn store(&self) -> &(dyn Store + 'static) {
        &*self.bot.core.store
    }

    pub fn key(&self, sort: impl Into<String>) -> Key {
        Key::new(self.chat, sort)
    }

    pub async fn read<T: DeserializeOwned>(
        &self,
        sort: impl Into<String>,
    ) -> Result<Option<T>, Failure> {
        self.store().value(&self.key(sort)).await
    }

    pub fn put(&self, sort: impl Into<String>, value: &impl Serialize) -> Write {
        Record::new(self.key(sort), value).put()
    }

    pub fn now(&self) -> ZonedDateTime {
        self.local(self.bot.core.clock.now())
    }

    pub fn local(&self, moment: Timestamp) -> ZonedDateTime {
        moment.to_zoned_datetime(self.bot.blog.zone.clone())
    }

    /// For lists.
    pub fn short_time(&self, moment: Timestamp) -> String {
        self.local(moment).strftime("%m-%d %H:%M").to_string()
    }

    pub async fn job(&self) -> Job {
        self.job.lock().await.value.clone()
    }

    pub async fn checkpoint(&self) -> Checkpoint {
        self.job()
            .await
            .task
            .map(|task| task.checkpoint)
            .unwrap_or_default()
    }

    pub async fn save_checkpoint(&self, change: impl FnOnce(&mut Checkpoint)) -> Result<(), Stop> {
        self.update(Vec::new(), |job| job.checkpoint(change))
            .await
            .map(drop)
    }

    /// Fenced by the lease.
    pub async fn save(&self, writes: Vec<Write>) -> Result<(), Stop> {
        Ok(self.lease.write(writes).await?)
    }

    /// Changes the job together with `writes`. Fenced by the lease, and by any change to the job such as a cancel.
    pub async fn update(
        &self,
        mut writes: Vec<Write>,
        change: impl FnOnce(&mut Job),
    ) -> Result<Job, Stop> {
        let mut saved = self.job.lock().await;
        let mut job = saved.value.clone();
        change(&mut job);
        let record = job.record(self.chat, self.bot.core.clock.now(), self.bot.core.lease);
        let revision = record.revision.clone();
        writes.push(Write::Put(record, saved.unchanged()));
        self.save(writes).await?;
        (saved.revision, saved.value) = (revision, job.clone());
        Ok(job)
    }
}

/// Logs how long a step took.
pub async fn timed<T>(step: &'static str, future: impl Future<Output = T>) -> T {
    let started = tokio::time::Instant::now();
    let output = future.await;
    tracing::info!(step, ms = started.elapsed().as_millis() as u64, "step");
    output
}
