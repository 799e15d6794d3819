//! Writes that yield to whoever wrote first.

use crate::failure::Failure;
use crate::store::{Record, Saved, Store, Write};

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
