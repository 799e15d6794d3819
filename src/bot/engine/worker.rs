//! The worker: takes a lane's lock, runs the lane's jobs in order, and lets go.

use super::attempts::{self, Ran};
use super::held_lane::HeldLane;
use crate::bot::context::courier;
use crate::bot::context::services::Bot;
use crate::bot::records::task::{Job, Notice, Task, Wake};
use crate::bot::request::kinds::Request;
use crate::chat::{Outgoing, Recipient};
use crate::failure::Failure;
use crate::jobs::{self, JobState, Lane, Lease};
use crate::store::{Saved, Scope, Write, starting_with};
use std::collections::HashMap;
use tokio::time::Instant;
use tracing::Instrument;

#[derive(PartialEq)]
enum Ending {
    Emptied,
    /// Out of time, or the lease was lost.
    GivenUp,
}

impl Bot {
    /// Returns the other lanes that the jobs have left work for.
    pub async fn work(&self, wake: &Wake, deadline: Option<Instant>) -> Result<Vec<Wake>, Failure> {
        let core = &self.core;
        let mut wakes = Vec::new();
        loop {
            let lease = Lease::acquire(
                core.store.clone(),
                core.clock.clone(),
                &wake.chat,
                wake.lane,
                core.lease,
            )
            .await?;
            let Some(lease) = lease else {
                self.tell_those_waiting(wake).await?;
                return Ok(wakes);
            };
            let held = HeldLane {
                bot: self,
                chat: &wake.chat,
                lane: wake.lane,
                lease,
                deadline,
            };
            let ending = held
                .lease
                .keep_during(run_until_empty(&held, &mut wakes))
                .await;
            let released = held.lease.release().await;
            let ending = ending?;
            released?;
            wakes.retain(|other| other != wake);
            // A job that arrived just before the release found the lock taken, and its worker has gone.
            if ending == Ending::GivenUp || self.tidy_up(wake).await? {
                return Ok(wakes);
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
        Ok(self
            .core
            .ready_jobs(&wake.chat, wake.lane)
            .await?
            .is_empty())
    }

    /// Returns whether the lane is idle, which the same read shows.
    async fn tidy_up(&self, wake: &Wake) -> Result<bool, Failure> {
        let store = &*self.core.store;
        let records = store
            .list(&wake.chat, starting_with(jobs::JOB_PREFIX), Scope::All)
            .await?;
        let open = jobs::open_among::<Task>(records.clone());
        let now = self.core.clock.now();
        if open.iter().any(|job| job.value.is_ready_in(wake.lane, now)) {
            return Ok(false);
        }
        jobs::archive_finished(store, records).await?;
        Ok(true)
    }

    /// A command or a tap that has to wait behind a slow job gets a word, once.
    async fn tell_those_waiting(&self, wake: &Wake) -> Result<(), Failure> {
        if wake.lane != Lane::Main {
            return Ok(());
        }
        let core = &self.core;
        let jobs = core.ready_jobs(&wake.chat, wake.lane).await?;
        let Some(first_slow) = jobs.iter().position(|job| job.value.is_slow()) else {
            return Ok(());
        };
        for Saved { value: job, .. } in &jobs[first_slow + 1..] {
            let Some(task) = &job.task else { continue };
            let expects_an_answer = task.request.command().is_some() || task.request.is_tap();
            if job.state != JobState::Queued || !expects_an_answer {
                continue;
            }
            let to = Recipient::Chat(task.place);
            let key = jobs::notice_key(&wake.chat, &format!("{}.queued", job.id), to.name());
            let told = vec![Outgoing::new(task.locale.queued_behind_post())];
            let notice = Notice::new(&job.id, to, told, core.clock.now(), core.lease);
            courier::send_once(core, &*self.chat, key, notice).await?;
        }
        Ok(())
    }
}

async fn run_until_empty(held: &HeldLane<'_>, wakes: &mut Vec<Wake>) -> Result<Ending, Failure> {
    // A status message is remembered here too, in case the write that records it is overtaken.
    let mut statuses = HashMap::new();
    loop {
        let jobs = held.ready_jobs().await?;
        if jobs.is_empty() {
            return Ok(Ending::Emptied);
        }
        for job in jobs {
            if held.is_out_of_time() {
                return Ok(Ending::GivenUp);
            }
            let Some(mut job) = checked_against_archive(held, job).await? else {
                continue;
            };
            let id = job.value.id.clone();
            let remembered = statuses.get(&id).copied();
            job.value.change_checkpoint(|checkpoint| {
                checkpoint.status = checkpoint.status.or(remembered)
            });
            let span = tracing::info_span!("job", job = %id, label = job.value.label);
            match attempts::run(held, job).instrument(span).await? {
                Ran::Settled {
                    wakes: more,
                    took_others,
                } => {
                    wakes.extend(more);
                    if took_others {
                        break;
                    }
                }
                // The job was changed, as by a cancel, and is read again.
                Ran::Overtaken { status } if held.lease.is_held().await? => {
                    statuses.extend(status.map(|status| (id, status)));
                    break;
                }
                Ran::Overtaken { status } => {
                    tracing::warn!(job = %id, "lease lost");
                    if let Some(status) = status {
                        courier::restore_result(&held.bot.core, &*held.bot.chat, held.chat, status)
                            .await?;
                    }
                    return Ok(Ending::GivenUp);
                }
            }
        }
    }
}

/// An update whose first job has been archived is dropped if it is a repeat, and is a conflict if it is not.
async fn checked_against_archive(
    held: &HeldLane<'_>,
    mut job: Saved<Job>,
) -> Result<Option<Saved<Job>>, Failure> {
    let store = &*held.bot.core.store;
    if job.value.fingerprint.is_empty() || job.value.attempts > 0 {
        return Ok(Some(job));
    }
    let Some(first) = jobs::archived(store, held.chat, &job.value.id).await? else {
        return Ok(Some(job));
    };
    if first.fingerprint == job.value.fingerprint {
        store
            .write(vec![Write::Delete(job.key.clone(), job.unchanged())])
            .await?;
        return Ok(None);
    }
    job.value.notices = first.notices;
    if let Some(task) = &mut job.value.task {
        let update_id = job.value.id.as_str().parse().unwrap_or_default();
        *task = Task::new(task.place, task.locale, Request::Conflict { update_id });
    }
    Ok(Some(job))
}
