//! What a command has at hand while it runs, and what it hands back.

use super::builds::Watch;
use super::status::Status;
use super::task::{Checkpoint, Job, Request, Task};
use super::worker::Shift;
use super::{Bot, Locale, Wake};
use crate::chat::{Outgoing, Place, Styled};
use crate::failure::Failure;
use crate::jobs::{Lane, Lease, WriteError};
use crate::model::Meter;
use crate::site::Problem;
use crate::store::{Key, Record, Saved, Store, Write};
use jiff::{Timestamp, ZonedDateTime};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub struct Work<'a> {
    pub bot: &'a Bot,
    /// The chat's partition.
    pub chat: &'a str,
    pub id: String,
    pub lane: Lane,
    pub order: String,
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

/// Why a command ended early.
#[derive(Debug)]
pub enum Stop {
    Failed(Failure),
    Refused(Problem),
    Overtaken,
}

/// Stored in one write with the job's new state.
#[derive(Default)]
pub struct Outcome {
    pub reply: Vec<Outgoing>,
    pub placement: Placement,
    pub announcement: Option<Announcement>,
    pub writes: Vec<Write>,
    /// Records to remove afterwards, if there is time.
    pub leftovers: Vec<Key>,
    pub wakes: Vec<Wake>,
    pub next: Next,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Announcement {
    pub channel: String,
    pub message: Outgoing,
}

/// Where the reply's first part goes.
#[derive(Default)]
pub enum Placement {
    #[default]
    Status,
    Replacing(i64),
    NewMessage,
}

#[derive(Default)]
pub enum Next {
    #[default]
    Done,
    /// Done, and the commit's build is to be followed.
    Watch(Box<Watch>),
    Cancelled,
    Failed,
    Retry(Timestamp),
    /// Out of time, through no fault of its own.
    Yield,
    /// A recurring job's next round.
    Again(Timestamp, Box<Task>),
}

impl<'a> Work<'a> {
    /// `None` for a job that has ended.
    pub(super) fn new(shift: &'a Shift<'a>, job: Saved<Job>, status: Status) -> Option<Self> {
        let Job { id, lane, order, cancel_requested, task, .. } = job.value.clone();
        let Task { place, locale, request, .. } = task?;
        Some(Self {
            bot: shift.bot,
            chat: shift.chat,
            id,
            lane,
            order,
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
        &*self.bot.gate.store
    }

    pub fn key(&self, sort: impl Into<String>) -> Key {
        Key::new(self.chat, sort)
    }

    pub async fn read<T: DeserializeOwned>(&self, sort: impl Into<String>) -> Result<Option<T>, Failure> {
        self.store().value(&self.key(sort)).await
    }

    pub fn put(&self, sort: impl Into<String>, value: &impl Serialize) -> Write {
        Record::new(self.key(sort), value).put()
    }

    pub fn now(&self) -> ZonedDateTime {
        self.bot.gate.clock.now().to_zoned_datetime(self.bot.blog.zone.clone())
    }

    pub async fn job(&self) -> Job {
        self.job.lock().await.value.clone()
    }

    pub async fn checkpoint(&self) -> Checkpoint {
        self.job().await.task.map(|task| task.checkpoint).unwrap_or_default()
    }

    pub async fn save_checkpoint(&self, change: impl FnOnce(&mut Checkpoint)) -> Result<(), Stop> {
        self.update(Vec::new(), |job| job.task.as_mut().map(|task| &mut task.checkpoint).map_or((), change))
            .await
            .map(drop)
    }

    /// Fenced by the lease.
    pub async fn save(&self, writes: Vec<Write>) -> Result<(), Stop> {
        Ok(self.lease.write(writes).await?)
    }

    /// Changes the job together with `writes`. Fenced by the lease, and by any change to the job such as a cancel.
    pub async fn update(&self, mut writes: Vec<Write>, change: impl FnOnce(&mut Job)) -> Result<Job, Stop> {
        let mut saved = self.job.lock().await;
        let mut job = saved.value.clone();
        change(&mut job);
        let record = job.record(self.chat, self.bot.gate.clock.now(), self.bot.gate.lease);
        let revision = record.revision.clone();
        writes.push(Write::Put(record, saved.unchanged()));
        self.save(writes).await?;
        (saved.revision, saved.value) = (revision, job.clone());
        Ok(job)
    }
}

impl Outcome {
    pub fn say(text: impl Into<Styled>) -> Self {
        Self::reply(Outgoing::new(text))
    }

    pub fn reply(message: Outgoing) -> Self {
        Self { reply: vec![message], ..Self::default() }
    }

    /// Leaves the tapped message as it is, since a second tap must not wipe out the result of the first.
    pub fn afresh(self) -> Self {
        Self { placement: Placement::NewMessage, ..self }
    }

    pub fn writing(mut self, writes: impl IntoIterator<Item = Write>) -> Self {
        self.writes.extend(writes);
        self
    }
}

/// Logs how long a step took.
pub async fn timed<T>(step: &'static str, future: impl Future<Output = T>) -> T {
    let started = tokio::time::Instant::now();
    let output = future.await;
    tracing::info!(step, ms = started.elapsed().as_millis() as u64, "step");
    output
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}

impl From<WriteError> for Stop {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Overtaken => Self::Overtaken,
            WriteError::Failed(failure) => Self::Failed(failure),
        }
    }
}
