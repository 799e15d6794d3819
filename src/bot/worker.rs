//! The worker: takes a lane's lock, runs the lane's jobs in order, and lets go.

use super::courier::{self, Notice};
use super::run::{self, Ran};
use super::task::{Job, Request};
use super::{Bot, Wake};
use crate::chat::{Outgoing, Recipient};
use crate::failure::Failure;
use crate::jobs::{self, JobState, Lane, Lease, notice_key};
use crate::store::Saved;
use std::collections::HashMap;
use tokio::time::Instant;
use tracing::Instrument;

/// One worker's turn at a lane.
pub(super) struct Shift<'a> {
    pub bot: &'a Bot,
    pub chat: &'a str,
    pub lease: Lease,
    /// When to stop and leave the rest to the tick.
    pub deadline: Option<Instant>,
}

impl Bot {
    /// Returns the other lanes that the jobs have left work for.
    pub async fn work(&self, wake: &Wake, deadline: Option<Instant>) -> Result<Vec<Wake>, Failure> {
        let core = &self.core;
        let mut wakes = Vec::new();
        loop {
            let Some(lease) = Lease::acquire(
                core.store.clone(),
                core.clock.clone(),
                &wake.chat,
                wake.lane,
                core.lease,
            )
            .await?
            else {
                self.tell_those_waiting(wake).await?;
                return Ok(wakes);
            };
            let shift = Shift {
                bot: self,
                chat: &wake.chat,
                lease,
                deadline,
            };
            let drained = shift.lease.keep_during(shift.drain(wake, &mut wakes)).await;
            let released = shift.lease.release().await;
            // A job that arrived just before the release found the lock taken, and its worker has gone.
            if !drained? || released.is_err() || self.ready_jobs(wake).await?.is_empty() {
                return released.map(|()| wakes);
            }
        }
    }

    /// Works the lane, and then the lanes that its jobs leave work for, in this process.
    pub async fn work_through(&self, wake: Wake, deadline: Option<Instant>) -> Result<(), Failure> {
        let mut wakes = vec![wake];
        while let Some(wake) = wakes.pop() {
            wakes.extend(self.work(&wake, deadline).await?);
        }
        Ok(())
    }

    pub async fn is_idle(&self, wake: &Wake) -> Result<bool, Failure> {
        Ok(self.ready_jobs(wake).await?.is_empty())
    }

    pub(super) async fn ready_jobs(&self, wake: &Wake) -> Result<Vec<Saved<Job>>, Failure> {
        let mut jobs = jobs::open_jobs(&*self.core.store, &wake.chat).await?;
        let now = self.core.clock.now();
        jobs.retain(|job: &Saved<Job>| job.value.lane == wake.lane && job.value.is_ready(now));
        Ok(jobs)
    }

    async fn tell_those_waiting(&self, wake: &Wake) -> Result<(), Failure> {
        if wake.lane != Lane::Main {
            return Ok(());
        }
        let jobs = self.ready_jobs(wake).await?;
        let tasks = jobs
            .iter()
            .filter_map(|job| Some((&job.value, job.value.task.as_ref()?)));
        for (job, task) in tasks
            .skip_while(|(_, task)| !task.request.is_slow())
            .skip(1)
        {
            if job.state == JobState::Queued
                && (task.request.command().is_some() || matches!(task.request, Request::Tap(_)))
            {
                let told = vec![Outgoing::new(task.locale.queued_behind_post())];
                let notice = Notice::new(
                    &job.id,
                    Recipient::Chat(task.place),
                    told,
                    self.core.clock.now(),
                    self.core.lease,
                );
                courier::send_once(
                    self,
                    notice_key(&wake.chat, &format!("{}.queued", job.id), "chat"),
                    notice,
                )
                .await?;
            }
        }
        Ok(())
    }
}

impl Shift<'_> {
    /// Returns whether the lane was emptied, as opposed to given up.
    async fn drain(&self, wake: &Wake, wakes: &mut Vec<Wake>) -> Result<bool, Failure> {
        // A status message is remembered here too, in case the write that records it is overtaken.
        let mut statuses = HashMap::new();
        loop {
            let jobs = self.bot.ready_jobs(wake).await?;
            if jobs.is_empty() {
                return Ok(true);
            }
            for mut job in jobs {
                if self
                    .deadline
                    .is_some_and(|deadline| Instant::now() >= deadline)
                {
                    return Ok(false);
                }
                let id = job.value.id.clone();
                job.value.checkpoint(|checkpoint| {
                    checkpoint.status = checkpoint.status.or(statuses.get(&id).copied())
                });
                let span = tracing::info_span!("job", job = id, label = job.value.label);
                match run::run(self, job).instrument(span).await? {
                    Ran::Settled {
                        wakes: more,
                        took_others,
                    } => {
                        wakes.extend(more.into_iter().filter(|other| other != wake));
                        if took_others {
                            break;
                        }
                    }
                    Ran::Overtaken { status } if self.lease.is_held().await? => {
                        statuses.extend(status.map(|status| (id, status)));
                        break;
                    }
                    Ran::Overtaken { status } => {
                        tracing::warn!(job = id, "lease lost");
                        courier::repair(self.bot, self.chat, status).await?;
                        return Ok(false);
                    }
                }
            }
        }
    }
}
