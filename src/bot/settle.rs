//! The one write that ends a run of a job.

use super::courier::{self, Notice};
use super::outcome::{Next, Outcome, Placement, Stop};
use super::task::Job;
use super::work::Work;
use super::{Wake, usage};
use crate::chat::{Outgoing, Recipient};
use crate::jobs::{JobState, notice_key};
use crate::store::{Expect, Saved, Write};

/// Stores the job's new state, its effects and its notices together, and only then tells anyone.
pub async fn settle(
    work: &Work<'_>,
    outcome: Outcome,
    status: Option<i64>,
) -> Result<Vec<Wake>, Stop> {
    let Outcome {
        reply,
        placement,
        announcement,
        mut writes,
        leftovers,
        wakes,
        next,
    } = outcome;
    let core = &work.bot.core;
    let (now, event) = (
        core.clock.now(),
        format!("{}.{}", work.id, work.job().await.notices),
    );
    let parts: Vec<_> = reply.into_iter().flat_map(Outgoing::split).collect();
    let replaces = match placement {
        Placement::Status => status,
        Placement::Replacing(message_id) => Some(message_id),
        Placement::NewMessage => None,
    };
    let replaces = replaces.filter(|_| parts.first().is_some_and(|first| first.document.is_none()));
    let to_chat = (!parts.is_empty()).then(|| Notice {
        replaces,
        ..Notice::new(
            &work.id,
            Recipient::Chat(work.place),
            parts,
            now,
            core.lease,
        )
    });
    let to_channel = announcement.map(|news| {
        Notice::new(
            &work.id,
            Recipient::Channel(news.channel),
            news.message.split(),
            now,
            core.lease,
        )
    });
    let mut notices = Vec::new();
    for notice in to_chat.into_iter().chain(to_channel) {
        let record = notice.record(&notice_key(work.chat, &event, notice.recipient.name()), now);
        notices.push(Saved {
            key: record.key.clone(),
            revision: record.revision.clone(),
            value: notice,
        });
        writes.push(record.put());
    }
    // An earlier notice that is still being retried would land on top of this one.
    if let Some(earlier) = work
        .job()
        .await
        .notices
        .checked_sub(1)
        .filter(|_| replaces.is_some())
    {
        let earlier = work
            .store()
            .load::<Notice>(&notice_key(
                work.chat,
                &format!("{}.{earlier}", work.id),
                "chat",
            ))
            .await?;
        let outdated = earlier.filter(|earlier| {
            !earlier.value.state.is_settled() && earlier.value.replaces == replaces
        });
        writes.extend(outdated.map(|earlier| Write::Delete(earlier.key, Expect::Anything)));
    }
    if let Next::Watch(watch) = &next {
        writes.push(watch.clone().into_write(work, replaces, &event));
    }
    writes.extend(usage::record(work).await?);
    let told = !notices.is_empty();
    work.update(writes, |job| {
        job.notices += u32::from(told);
        job.checkpoint(|checkpoint| checkpoint.status = status);
        advance(job, next, now);
    })
    .await?;
    for notice in notices {
        courier::deliver(work.bot, notice).await?;
    }
    core.store.remove_all(leftovers).await?;
    Ok(wakes)
}

fn advance(job: &mut Job, next: Next, now: jiff::Timestamp) {
    match next {
        Next::Done | Next::Watch(_) => job.end(JobState::Done),
        Next::Cancelled => job.end(JobState::Cancelled),
        Next::Failed => job.state = JobState::Failed,
        Next::Retry(at) => (job.state, job.not_before) = (JobState::Waiting, at),
        Next::Yield => {
            (job.state, job.not_before, job.attempts) =
                (JobState::Waiting, now, job.attempts.saturating_sub(1));
        }
        Next::Again(at, task) => {
            (job.state, job.not_before, job.attempts) = (JobState::Waiting, at, 0);
            (job.task, job.committing) = (Some(*task), false);
        }
    }
}
