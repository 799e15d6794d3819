//! A job while it runs: who asked for what, and the writes that only its worker may make.

use super::budget::Budget;
use super::outcome::Stop;
use super::services::Bot;
use super::status::Status;
use super::viewer::Viewer;
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::draft::Draft;
use crate::bot::records::task::{Checkpoint, Job, Task};
use crate::bot::request::action::Concession;
use crate::bot::request::kinds::Request;
use crate::bot::request::phrases::Locale;
use crate::chat::Place;
use crate::failure::Failure;
use crate::jobs::{JobId, Lane, Lease, Position};
use crate::model::Meter;
use crate::store::{Saved, Write};
use jiff::{Timestamp, ZonedDateTime};

pub struct RunningJob<'a> {
    pub bot: &'a Bot,
    pub records: ChatRecords<'a>,
    pub id: JobId,
    pub label: String,
    /// That of the message which asked for it.
    pub position: Position,
    /// When the owner asked for it.
    pub received: Timestamp,
    pub place: Place,
    pub locale: Locale,
    pub request: Request,
    pub status: Status,
    pub budget: Budget<'a>,
    lane: Lane,
    lease: &'a Lease,
    stored: tokio::sync::Mutex<Saved<Job>>,
}

impl<'a> RunningJob<'a> {
    /// `None` for a job that has ended.
    pub fn new(
        bot: &'a Bot,
        chat: &'a str,
        lease: &'a Lease,
        stored: Saved<Job>,
        status: Status,
    ) -> Option<Self> {
        let Job {
            id,
            lane,
            label,
            position,
            received,
            task,
            ..
        } = stored.value.clone();
        let Task {
            place,
            locale,
            request,
            checkpoint,
        } = task?;
        let budget = Budget {
            core: &bot.core,
            zone: &bot.blog.zone,
            allowance: &bot.allowance,
            model: bot.model.as_ref(),
            meter: Meter::default(),
        };
        if checkpoint.concessions.contains(&Concession::OtherWriter) {
            budget.meter.spare_the_writer();
        }
        let records = bot.core.records(chat);
        Some(Self {
            bot,
            records,
            id,
            label,
            position,
            received,
            place,
            locale,
            request,
            status,
            budget,
            lane,
            lease,
            stored: stored.into(),
        })
    }

    pub fn now(&self) -> Timestamp {
        self.bot.core.clock.now()
    }

    pub fn local_now(&self) -> ZonedDateTime {
        self.now().to_zoned_datetime(self.bot.blog.zone.clone())
    }

    pub fn viewer(&self) -> Viewer {
        Viewer {
            locale: self.locale,
            zone: self.bot.blog.zone.clone(),
            now: self.now(),
            has_model: self.bot.model.is_some(),
        }
    }

    /// Ends the command where there is none.
    pub fn require_model(&self) -> Result<(), Stop> {
        match self.bot.model {
            Some(_) => Ok(()),
            None => Err(Stop::saying(self.locale.needs_model())),
        }
    }

    /// Another request in the same chat and language.
    pub fn task_for(&self, request: Request) -> Task {
        Task::new(self.place, self.locale, request)
    }

    pub async fn stored(&self) -> Job {
        self.stored.lock().await.value.clone()
    }

    pub async fn checkpoint(&self) -> Checkpoint {
        self.stored
            .lock()
            .await
            .value
            .checkpoint()
            .cloned()
            .unwrap_or_default()
    }

    /// What is ready to run after this job, in its lane.
    pub async fn waiting_requests(&self) -> Result<Vec<Request>, Failure> {
        let mut requests = Vec::new();
        for other in self
            .bot
            .core
            .ready_jobs(self.records.partition, self.lane)
            .await?
        {
            if other.value.id != self.id {
                requests.extend(other.value.task.map(|task| task.request));
            }
        }
        Ok(requests)
    }

    pub async fn take_usage(&self) -> Result<Vec<Write>, Failure> {
        self.budget
            .take_usage(self.records.partition, self.lane)
            .await
    }

    /// Makes the writes only if this worker still holds the lease.
    pub async fn save(&self, writes: Vec<Write>) -> Result<(), Stop> {
        Ok(self.lease.write(writes).await?)
    }

    pub async fn save_checkpoint(
        &self,
        writes: Vec<Write>,
        change: impl FnOnce(&mut Checkpoint),
    ) -> Result<(), Stop> {
        self.update(writes, |job| job.change_checkpoint(change))
            .await?;
        Ok(())
    }

    /// Records that this version, and no other, is the one to commit.
    pub async fn approve(&self, draft: &Draft, writes: Vec<Write>) -> Result<(), Stop> {
        self.save_checkpoint(writes, |checkpoint| {
            checkpoint.approved = Some(draft.at_version())
        })
        .await
    }

    /// Changes the job together with `writes`. Any other change to the job, such as a cancel, stops it too.
    pub async fn update(
        &self,
        mut writes: Vec<Write>,
        change: impl FnOnce(&mut Job),
    ) -> Result<Job, Stop> {
        let mut stored = self.stored.lock().await;
        let mut job = stored.value.clone();
        change(&mut job);
        let record = self.bot.core.job_record(self.records.partition, &job);
        let revision = record.revision.clone();
        writes.push(Write::Put(record, stored.unchanged()));
        self.save(writes).await?;
        stored.revision = revision;
        stored.value = job.clone();
        Ok(job)
    }
}
