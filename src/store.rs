//! Durable records behind a few operations, on DynamoDB or SQLite.

mod dynamodb;
mod sqlite;

pub use dynamodb::DynamoDb;
pub use sqlite::Sqlite;

use crate::digest::random_id;
use crate::failure::{Cause, Failure, Service};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::ops::RangeInclusive;

/// Carried by every stored record and worker event.
pub const FORMAT_VERSION: u32 = 2;

/// The most writes that one call may hold: DynamoDB's limit for a transaction.
pub const WRITES_AT_ONCE: usize = 100;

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

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub partition: String,
    pub sort: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub key: Key,
    /// Random for each write, so that a repeated request recognises its own first attempt.
    pub revision: String,
    pub body: String,
    pub due: Option<Timestamp>,
    /// When the store may remove the record. It can stay readable for days afterwards.
    pub expires: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    All,
    /// Only records with no expiry.
    Open,
}

#[derive(Debug, Clone)]
pub enum Write {
    Put(Record, Expect),
    Delete(Key, Expect),
    /// Changes nothing, but fails the batch unless the record has this revision.
    Check(Key, String),
}

#[derive(Debug, Clone)]
pub enum Expect {
    Anything,
    Absent,
    /// A delete is also satisfied by a record that is already gone.
    Revision(String),
}

/// A decoded record, with what is needed to write it back safely.
#[derive(Debug, Clone)]
pub struct Saved<T> {
    pub key: Key,
    pub revision: String,
    pub value: T,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    v: u32,
    data: T,
}

impl Key {
    pub fn new(partition: impl Into<String>, sort: impl Into<String>) -> Self {
        Self {
            partition: partition.into(),
            sort: sort.into(),
        }
    }
}

impl Record {
    pub fn new(key: Key, value: &impl Serialize) -> Self {
        let body = serde_json::to_string(&Envelope {
            v: FORMAT_VERSION,
            data: value,
        })
        .expect("stored types have only string keys");
        Self {
            key,
            revision: random_id(),
            body,
            due: None,
            expires: None,
        }
    }

    pub fn expiring(self, at: Timestamp) -> Self {
        Self {
            expires: Some(at),
            ..self
        }
    }

    pub fn put(self) -> Write {
        Write::Put(self, Expect::Anything)
    }

    pub fn decode<T: DeserializeOwned>(self) -> Result<Saved<T>, Failure> {
        let unreadable = |_| {
            Service::Store.failed(
                Cause::Rejected,
                format!("unreadable record {}", self.key.sort),
            )
        };
        let envelope: Envelope<&RawValue> = serde_json::from_str(&self.body).map_err(unreadable)?;
        if envelope.v > FORMAT_VERSION {
            return Err(Service::Store.failed(Cause::NewerFormat, format!("format {}", envelope.v)));
        }
        let value = serde_json::from_str(envelope.data.get()).map_err(unreadable)?;
        Ok(Saved {
            key: self.key,
            revision: self.revision,
            value,
        })
    }
}

impl<T> Saved<T> {
    pub fn unchanged(&self) -> Expect {
        Expect::Revision(self.revision.clone())
    }
}

pub fn starting_with(prefix: &str) -> RangeInclusive<String> {
    prefix.to_owned()..=format!("{prefix}{}", char::MAX)
}

impl dyn Store {
    pub async fn load<T: DeserializeOwned>(&self, key: &Key) -> Result<Option<Saved<T>>, Failure> {
        self.get(key).await?.map(Record::decode).transpose()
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
        self.list(partition, starting_with(prefix), scope)
            .await?
            .into_iter()
            .map(Record::decode)
            .collect()
    }

    /// Not atomic: for clean-up that may be repeated or left half done.
    pub async fn remove_all(&self, keys: Vec<Key>) -> Result<(), Failure> {
        for batch in keys.chunks(WRITES_AT_ONCE) {
            self.write(
                batch
                    .iter()
                    .map(|key| Write::Delete(key.clone(), Expect::Anything))
                    .collect(),
            )
            .await?;
        }
        Ok(())
    }
}
