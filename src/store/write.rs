//! A change to the store, and what must hold for it to apply.

use super::key::Key;
use super::record::{Record, Saved};

/// The most writes that one call may hold: DynamoDB's limit for a transaction.
pub const WRITES_AT_ONCE: usize = 100;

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

impl Record {
    pub fn put(self) -> Write {
        Write::Put(self, Expect::Anything)
    }
}

impl<T> Saved<T> {
    pub fn unchanged(&self) -> Expect {
        Expect::Revision(self.revision.clone())
    }
}
