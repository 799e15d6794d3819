//! The store in one SQLite file, which several processes may share.

use super::key::Key;
use super::operations::{Scope, Store};
use super::record::Record;
use super::write::{Expect, Write};
use crate::failure::{Cause, Failure, Service};
use backon::BlockingRetryable;
use jiff::Timestamp;
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    CREATE TABLE IF NOT EXISTS records (
        partition TEXT NOT NULL,
        sort TEXT NOT NULL,
        revision TEXT NOT NULL,
        due INTEGER,
        expires INTEGER,
        body TEXT NOT NULL,
        PRIMARY KEY (partition, sort)
    );
    CREATE INDEX IF NOT EXISTS records_due ON records (due) WHERE due IS NOT NULL;
    CREATE INDEX IF NOT EXISTS records_expires ON records (expires) WHERE expires IS NOT NULL;
    CREATE INDEX IF NOT EXISTS records_open ON records (partition, sort) WHERE expires IS NULL;
";
const SELECT: &str = "SELECT partition, sort, revision, due, expires, body FROM records";
const KEEP_EXISTING: &str = "DO NOTHING";
const REPLACE_EXISTING: &str = "DO UPDATE SET revision = ?3, due = ?4, expires = ?5, body = ?6";

/// How long another process may hold the file. Its writes take milliseconds.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
/// Together two seconds, which is ample for another process to create the schema.
const SCHEMA_RETRIES: usize = 40;
const SCHEMA_RETRY_DELAY: Duration = Duration::from_millis(50);

pub struct Sqlite(Mutex<Connection>);

impl Sqlite {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let connection = Connection::open(path).map_err(failure)?;
        connection.busy_timeout(BUSY_TIMEOUT).map_err(failure)?;
        create_schema(&connection)?;
        Ok(Self(Mutex::new(connection)))
    }

    fn with_connection<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Failure> {
        work(&mut self.0.lock()).map_err(failure)
    }
}

#[async_trait::async_trait]
impl Store for Sqlite {
    async fn get(&self, key: &Key) -> Result<Option<Record>, Failure> {
        self.with_connection(|db| find(db, key))
    }

    async fn list(
        &self,
        partition: &str,
        sorts: RangeInclusive<String>,
        scope: Scope,
    ) -> Result<Vec<Record>, Failure> {
        let (index, filter) = match scope {
            Scope::All => ("", ""),
            Scope::Open => ("INDEXED BY records_open", "AND expires IS NULL"),
        };
        let query = format!(
            "{SELECT} {index} WHERE partition = ? AND sort BETWEEN ? AND ? {filter} ORDER BY sort"
        );
        self.with_connection(|db| {
            db.prepare_cached(&query)?
                .query_map([partition, sorts.start(), sorts.end()], read_record)?
                .collect()
        })
    }

    async fn insert(&self, new: Record) -> Result<Option<Record>, Failure> {
        self.with_connection(|db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            put(&transaction, &new, KEEP_EXISTING)?;
            let stored = find(&transaction, &new.key)?;
            transaction.commit()?;
            Ok(stored.filter(|stored| stored.revision != new.revision))
        })
    }

    async fn write(&self, writes: Vec<Write>) -> Result<bool, Failure> {
        self.with_connection(|db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for write in &writes {
                if !apply(&transaction, write)? {
                    return Ok(false);
                }
            }
            transaction.commit()?;
            Ok(true)
        })
    }

    /// Also does what DynamoDB's time to live does.
    async fn due(&self, now: Timestamp) -> Result<Vec<Key>, Failure> {
        self.with_connection(|db| {
            let now = now.as_millisecond();
            db.prepare_cached("DELETE FROM records WHERE expires <= ?")?
                .execute([now])?;
            db.prepare_cached("SELECT partition, sort FROM records WHERE due <= ? ORDER BY due")?
                .query_map([now], read_key)?
                .collect()
        })
    }

    async fn scan(&self, prefix: &str) -> Result<Vec<Record>, Failure> {
        let query = format!("{SELECT} WHERE instr(sort, ?) = 1");
        self.with_connection(|db| {
            db.prepare_cached(&query)?
                .query_map([prefix], read_record)?
                .collect()
        })
    }
}

/// Switching a new file to WAL ignores the busy time-out when two processes start together.
fn create_schema(db: &Connection) -> Result<(), Failure> {
    let backoff = backon::ConstantBuilder::new()
        .with_delay(SCHEMA_RETRY_DELAY)
        .with_max_times(SCHEMA_RETRIES);
    let create = || db.execute_batch(SCHEMA).map_err(failure);
    create
        .retry(backoff)
        .sleep(std::thread::sleep)
        .when(Failure::is_transient)
        .call()
}

/// Returns `false`, having changed nothing, if the write's expectation is not met.
fn apply(db: &Connection, write: &Write) -> rusqlite::Result<bool> {
    match write {
        Write::Put(new, expect) => {
            let current = revision_of(db, &new.key)?;
            let is_repeat = current.as_ref() == Some(&new.revision);
            if !is_repeat && !is_met(expect, current.as_ref()) {
                return Ok(false);
            }
            put(db, new, REPLACE_EXISTING)?;
            Ok(true)
        }
        Write::Delete(key, expect) => {
            let current = revision_of(db, key)?;
            if current.is_some() && !is_met(expect, current.as_ref()) {
                return Ok(false);
            }
            db.prepare_cached("DELETE FROM records WHERE partition = ? AND sort = ?")?
                .execute([&key.partition, &key.sort])?;
            Ok(true)
        }
        Write::Check(key, revision) => Ok(revision_of(db, key)?.as_ref() == Some(revision)),
    }
}

fn is_met(expect: &Expect, current_revision: Option<&String>) -> bool {
    match expect {
        Expect::Anything => true,
        Expect::Absent => current_revision.is_none(),
        Expect::Revision(revision) => current_revision == Some(revision),
    }
}

fn revision_of(db: &Connection, key: &Key) -> rusqlite::Result<Option<String>> {
    db.prepare_cached("SELECT revision FROM records WHERE partition = ? AND sort = ?")?
        .query_row([&key.partition, &key.sort], |row| row.get(0))
        .optional()
}

fn put(db: &Connection, new: &Record, on_conflict: &str) -> rusqlite::Result<usize> {
    let due = new.due.map(Timestamp::as_millisecond);
    let expires = new.expires.map(Timestamp::as_millisecond);
    let statement =
        format!("INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT {on_conflict}");
    let values = params![
        new.key.partition,
        new.key.sort,
        new.revision,
        due,
        expires,
        new.body
    ];
    db.prepare_cached(&statement)?.execute(values)
}

fn find(db: &Connection, key: &Key) -> rusqlite::Result<Option<Record>> {
    db.prepare_cached(&format!("{SELECT} WHERE partition = ? AND sort = ?"))?
        .query_row([&key.partition, &key.sort], read_record)
        .optional()
}

fn read_key(row: &Row) -> rusqlite::Result<Key> {
    Ok(Key {
        partition: row.get(0)?,
        sort: row.get(1)?,
    })
}

fn read_record(row: &Row) -> rusqlite::Result<Record> {
    Ok(Record {
        key: read_key(row)?,
        revision: row.get(2)?,
        due: timestamp(row.get(3)?),
        expires: timestamp(row.get(4)?),
        body: row.get(5)?,
    })
}

fn timestamp(milliseconds: Option<i64>) -> Option<Timestamp> {
    Timestamp::from_millisecond(milliseconds?).ok()
}

fn failure(error: rusqlite::Error) -> Failure {
    use rusqlite::ErrorCode::{DatabaseBusy, DatabaseLocked};
    let cause = match error.sqlite_error_code() {
        Some(DatabaseBusy | DatabaseLocked) => Cause::Unavailable,
        _ => Cause::Rejected,
    };
    Service::Store.failed(cause, error)
}
