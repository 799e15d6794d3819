//! One chat's part of the store.

use crate::failure::Failure;
use crate::jobs::Position;
use crate::store::{Expect, Key, Record, Saved, Scope, Store, Write};
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
pub struct ChatRecords<'a> {
    pub store: &'a (dyn Store + 'static),
    pub partition: &'a str,
}

impl ChatRecords<'_> {
    pub fn key(self, sort: impl Into<String>) -> Key {
        Key::new(self.partition, sort)
    }

    pub async fn read<T: DeserializeOwned>(
        self,
        sort: impl Into<String>,
    ) -> Result<Option<T>, Failure> {
        self.store.value(&self.key(sort)).await
    }

    pub async fn read_all<T: DeserializeOwned>(
        self,
        prefix: &str,
    ) -> Result<Vec<Saved<T>>, Failure> {
        self.store
            .load_all(self.partition, prefix, Scope::All)
            .await
    }

    /// The records that are stored under `prefix` and a position, in order and with one query.
    pub async fn read_between<T: DeserializeOwned>(
        self,
        prefix: &str,
        positions: RangeInclusive<Position>,
    ) -> Result<Vec<(Position, T)>, Failure> {
        let sorts =
            format!("{prefix}{}", positions.start())..=format!("{prefix}{}", positions.end());
        let mut values = Vec::new();
        for record in self.store.list(self.partition, sorts, Scope::All).await? {
            let position = Position::new(&record.key.sort[prefix.len()..]);
            values.push((position, record.decode()?.value));
        }
        Ok(values)
    }

    pub fn put(self, sort: impl Into<String>, value: &impl Serialize) -> Write {
        Record::new(self.key(sort), value).put()
    }

    pub fn put_until(
        self,
        sort: impl Into<String>,
        value: &impl Serialize,
        expires: Timestamp,
    ) -> Write {
        Record::new(self.key(sort), value).expiring(expires).put()
    }

    pub fn delete(self, sort: impl Into<String>) -> Write {
        Write::Delete(self.key(sort), Expect::Anything)
    }
}
