//! Claims, locks, checkpoints and the outbox, written once on the store's operations.

mod job;
mod lease;
mod outbox;

pub use job::{Claim, JOB_PREFIX, Job, JobState, Lane, claim, job_key, open_jobs};
pub use lease::Lease;
pub use outbox::{NOTICE_PREFIX, Notice, NoticeState, notice_key};

use crate::failure::Failure;
use crate::store::{Record, Saved, Store, Write};
use std::time::Duration;

/// How long a finished job or a delivered notice is kept: well past the 24 hours in which Telegram repeats an update.
pub const RETENTION: Duration = Duration::from_secs(72 * 3600);

/// Why a fenced write did not happen.
#[derive(Debug)]
pub enum WriteError {
    /// The lease has passed to another worker, or a record changed underneath: stop, and read again.
    Overtaken,
    Failed(Failure),
}

impl From<Failure> for WriteError {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

/// Replaces `saved` with `record` unless someone else has written it since. Needs no lease.
pub async fn swap<T>(
    store: &dyn Store,
    saved: &mut Saved<T>,
    record: Record,
) -> Result<bool, Failure> {
    let revision = record.revision.clone();
    let swapped = store
        .write(vec![Write::Put(record, saved.unchanged())])
        .await?;
    if swapped {
        saved.revision = revision;
    }
    Ok(swapped)
}
