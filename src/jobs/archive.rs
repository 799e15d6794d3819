//! Moving finished jobs out of the way, since DynamoDB reads, and bills, every job under a prefix to find the open ones.
//!
//! The newest stay, so a claim alone turns away nearly every repeat. A later repeat is claimed anew, and the worker
//! finds it here before it runs.

use super::ids::JobId;
use super::job::Job;
use crate::failure::Failure;
use crate::store::{Expect, Key, Record, Store, WRITES_AT_ONCE, Write};
use serde::de::IgnoredAny;

pub const ARCHIVE_PREFIX: &str = "done#";
const FINISHED_KEPT: usize = 16;

/// `jobs` are all of one chat's. They move in batches, so that most calls write nothing.
pub async fn archive_finished(store: &dyn Store, mut jobs: Vec<Record>) -> Result<(), Failure> {
    jobs.retain(|job| job.expires.is_some());
    if jobs.len() < 2 * FINISHED_KEPT {
        return Ok(());
    }
    jobs.sort_by_key(|job| job.expires);
    jobs.truncate(jobs.len() - FINISHED_KEPT);
    for batch in jobs.chunks(WRITES_AT_ONCE / 2) {
        let mut writes = Vec::new();
        for job in batch {
            let id = &job.key.sort[super::job::JOB_PREFIX.len()..];
            let key = archive_key(&job.key.partition, &JobId::new(id));
            writes.push(Write::Delete(
                job.key.clone(),
                Expect::Revision(job.revision.clone()),
            ));
            writes.push(Record { key, ..job.clone() }.put());
        }
        store.write(writes).await?;
    }
    Ok(())
}

pub async fn archived(
    store: &(dyn Store + 'static),
    chat: &str,
    id: &JobId,
) -> Result<Option<Job<IgnoredAny>>, Failure> {
    store.value(&archive_key(chat, id)).await
}

fn archive_key(chat: &str, id: &JobId) -> Key {
    Key::new(chat, format!("{ARCHIVE_PREFIX}{id}"))
}
