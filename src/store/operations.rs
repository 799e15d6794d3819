//! What every store can do.

use super::key::{Key, starting_with};
use super::record::{Record, Saved};
use super::write::{Expect, WRITES_AT_ONCE, Write};
use crate::failure::Failure;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use std::ops::RangeInclusive;

/// Every operation may be repeated after a lost reply without changing its outcome.
#[async_trait::async_trait]
pub trait Store: Send + Sync {
    async fn get(&self, key: &Key) -> Result<Option<Record>, Failure>;

    /// A consistent read of part of one partition, in key order.
    async fn list(
        &self,
        partition: &str,
        sorts: RangeInclusive<String>,
        scope: Scope,
    ) -> Result<Vec<Record>, Failure>;

    /// Stores the record unless its key is taken, and returns the record that was there.
    async fn insert(&self, record: Record) -> Result<Option<Record>, Failure>;

    /// Applies all the writes, or none and returns `false` when an expectation is not met.
    async fn write(&self, writes: Vec<Write>) -> Result<bool, Failure>;

    /// The keys whose `due` time has come, across partitions. May lag behind writes.
    async fn due(&self, now: Timestamp) -> Result<Vec<Key>, Failure>;

    /// Every record whose sort key starts with `prefix`. Reads the whole store, so only the command line uses it.
    async fn scan(&self, prefix: &str) -> Result<Vec<Record>, Failure>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    All,
    /// Only records with no expiry.
    Open,
}

impl dyn Store {
    pub async fn load<T: DeserializeOwned>(&self, key: &Key) -> Result<Option<Saved<T>>, Failure> {
        match self.get(key).await? {
            Some(record) => Ok(Some(record.decode()?)),
            None => Ok(None),
        }
    }

    pub async fn value<T: DeserializeOwned>(&self, key: &Key) -> Result<Option<T>, Failure> {
        Ok(self.load(key).await?.map(|saved| saved.value))
    }

    pub async fn load_all<T: DeserializeOwned>(
        &self,
        partition: &str,
        prefix: &str,
        scope: Scope,
    ) -> Result<Vec<Saved<T>>, Failure> {
        let records = self.list(partition, starting_with(prefix), scope).await?;
        records.into_iter().map(Record::decode).collect()
    }

    /// Not atomic: for clean-up that may be repeated or left half done.
    pub async fn remove_all(&self, keys: Vec<Key>) -> Result<(), Failure> {
        for batch in keys.chunks(WRITES_AT_ONCE) {
            let mut deletes = Vec::new();
            for key in batch {
                deletes.push(Write::Delete(key.clone(), Expect::Anything));
            }
            self.write(deletes).await?;
        }
        Ok(())
    }
}
