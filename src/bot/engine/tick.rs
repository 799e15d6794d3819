//! The tick: finds what is due. When nothing is, it is one read.

use crate::bot::context::core::Core;
use crate::bot::context::courier;
use crate::bot::context::services::Bot;
use crate::bot::records::task::{JobSummary, Wake};
use crate::failure::Failure;
use crate::jobs::JOB_PREFIX;
use crate::store::Key;
use futures::{StreamExt, stream};
use std::collections::BTreeSet;

/// Each may be a message, and Telegram limits their rate.
const RECORDS_AT_ONCE: usize = 8;

impl Core {
    /// This bot's records whose time has come.
    pub async fn due(&self) -> Result<Vec<Key>, Failure> {
        let own = self.shared_partition("");
        let mut due = self.store.due(self.clock.now()).await?;
        due.retain(|key| key.partition.starts_with(&own));
        Ok(due)
    }
}

impl Bot {
    /// Delivers the notices among `due`, and returns the lanes that have jobs to run.
    pub async fn tick(&self, due: Vec<Key>) -> Vec<Wake> {
        let attend = |key| async move { (self.attend(&key).await, key) };
        let mut results = stream::iter(due)
            .map(attend)
            .buffer_unordered(RECORDS_AT_ONCE);
        let mut wakes = BTreeSet::new();
        while let Some((result, key)) = results.next().await {
            match result {
                Ok(wake) => wakes.extend(wake),
                Err(failure) => {
                    tracing::error!(record = key.sort, cause = %failure.cause, "due record skipped")
                }
            }
        }
        wakes.into_iter().collect()
    }

    /// The index may lag, so the record itself has the last word.
    async fn attend(&self, key: &Key) -> Result<Option<Wake>, Failure> {
        let now = self.core.clock.now();
        let Some(record) = self.core.store.get(key).await? else {
            return Ok(None);
        };
        if record.due.is_none_or(|due| due > now) {
            return Ok(None);
        }
        if key.sort.starts_with(JOB_PREFIX) {
            let lane = record.decode::<JobSummary>()?.value.lane;
            return Ok(Some(Wake {
                chat: key.partition.clone(),
                lane,
            }));
        }
        courier::deliver(&self.core, &*self.chat, record.decode()?).await?;
        Ok(None)
    }
}
