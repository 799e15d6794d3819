//! The tick: finds what is due. When nothing is, it is one read.

use super::courier::{self, Notice};
use super::{Bot, Core, Wake};
use crate::failure::Failure;
use crate::jobs::{JOB_PREFIX, Job};
use crate::store::Key;
use futures::{StreamExt, stream};
use serde::de::IgnoredAny;
use std::collections::BTreeSet;

const AT_ONCE: usize = 8;

impl Core {
    /// This bot's records whose time has come.
    pub async fn due(&self) -> Result<Vec<Key>, Failure> {
        let mut due = self.store.due(self.clock.now()).await?;
        due.retain(|key| key.partition.starts_with(&self.shared("")));
        Ok(due)
    }
}

impl Bot {
    /// Delivers the notices among `due`, and returns the lanes that have jobs to run.
    pub async fn tick(&self, due: Vec<Key>) -> Vec<Wake> {
        let logged = |key| async move {
            self.attend(&key)
                .await
                .inspect_err(|failure| tracing::error!(record = key.sort, cause = %failure.cause, "due record skipped"))
        };
        let wakes: Vec<_> = stream::iter(due)
            .map(logged)
            .buffer_unordered(AT_ONCE)
            .collect()
            .await;
        wakes
            .into_iter()
            .flatten()
            .flatten()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// The index may lag, so the record itself has the last word.
    async fn attend(&self, key: &Key) -> Result<Option<Wake>, Failure> {
        let now = self.core.clock.now();
        let Some(record) = self
            .core
            .store
            .get(key)
            .await?
            .filter(|record| record.due.is_some_and(|due| due <= now))
        else {
            return Ok(None);
        };
        if key.sort.starts_with(JOB_PREFIX) {
            return Ok(Some(Wake {
                chat: key.partition.clone(),
                lane: record.decode::<Job<IgnoredAny>>()?.value.lane,
            }));
        }
        courier::deliver(self, record.decode::<Notice>()?)
            .await
            .map(|()| None)
    }
}
