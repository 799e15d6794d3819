//! A scheduled draft's timer, which is a job that waits.

use super::draft::Draft;
use super::task::{Request, Task};
use super::work::Work;
use crate::jobs::job_key;
use crate::store::{Expect, Write};
use jiff::Timestamp;

const DRAFT_DIGITS_IN_ID: usize = 8;

pub fn set(work: &Work, draft: &Draft, at: Timestamp) -> Write {
    let request = Request::Scheduled {
        draft: draft.id.clone(),
        at,
    };
    let timer = Task::new(work.place, work.locale, request).into_job(timer_id(draft, at), at);
    timer
        .starting_at(at)
        .record(work.chat, work.bot.core.clock.now(), work.bot.core.lease)
        .put()
}

/// `None` if there is no timer, or it is the job that is running.
pub fn cancel(work: &Work, draft: &Draft) -> Option<Write> {
    let id = timer_id(draft, draft.scheduled?);
    (id != work.id).then(|| Write::Delete(job_key(work.chat, &id), Expect::Anything))
}

fn timer_id(draft: &Draft, at: Timestamp) -> String {
    format!("at-{}-{}", at.as_second(), &draft.id[..DRAFT_DIGITS_IN_ID])
}
