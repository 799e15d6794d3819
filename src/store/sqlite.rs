//! The store in one SQLite file, which several processes may share.

use super::{Expect, Key, Record, Scope, Store, Write};
use crate::failure::{Cause, Failure, Service};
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

pub struct Sqlite(Mutex<Connection>);

impl Sqlite {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        use backon::BlockingRetryable;
        let connection = Connection::open(path).map_err(failure)?;
        connection
            .busy_timeout(Duration::from_secs(10))
            .map_err(failure)?;
        // Switching a new file to WAL ignores the busy time-out when two processes start together.
        let soon = backon::ConstantBuilder::new()
            .with_delay(Duration::from_millis(50))
            .with_max_times(40);
        let create = || connection.execute_batch(SCHEMA).map_err(failure);
        create
            .retry(soon)
            .sleep(std::thread::sleep)
            .when(Failure::is_transient)
            .call()?;
        Ok(Self(Mutex::new(connection)))
    }

    fn with<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Failure> {
        work(&mut self.0.lock()).map_err(failure)
    }
}

#[async_trait::async_trait]
impl Store for Sqlite {
    async fn get(&self, key: &Key) -> Result<Option<Record>, Failure> {
        self.with(|db| find(db, key))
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
        self.with(|db| {
            db.prepare_cached(&query)?
                .query_map([partition, sorts.start(), sorts.end()], record)?
                .collect()
        })
    }

    async fn insert(&self, new: Record) -> Result<Option<Record>, Failure> {
        self.with(|db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            put(&transaction, &new, "DO NOTHING")?;
            let stored = find(&transaction, &new.key)?;
            transaction.commit()?;
            Ok(stored.filter(|stored| stored.revision != new.revision))
        })
    }

    async fn write(&self, writes: Vec<Write>) -> Result<bool, Failure> {
        self.with(|db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for write in &writes {
                if !apply(&transaction, write)? {
                    return Ok(false);
                }
            }
            transaction.commit().map(|()| true)
        })
    }

    /// Also does what DynamoDB's time to live does.
    async fn due(&self, now: Timestamp) -> Result<Vec<Key>, Failure> {
        self.with(|db| {
            let now = now.as_millisecond();
            db.prepare_cached("DELETE FROM records WHERE expires <= ?")?
                .execute([now])?;
            db.prepare_cached("SELECT partition, sort FROM records WHERE due <= ? ORDER BY due")?
                .query_map([now], |row| {
                    Ok(Key {
                        partition: row.get(0)?,
                        sort: row.get(1)?,
                    })
                })?
                .collect()
        })
    }

    async fn scan(&self, prefix: &str) -> Result<Vec<Record>, Failure> {
        let query = format!("{SELECT} WHERE instr(sort, ?) = 1");
        self.with(|db| {
            db.prepare_cached(&query)?
                .query_map([prefix], record)?
                .collect()
        })
    }
}

fn apply(db: &Connection, write: &Write) -> rusqlite::Result<bool> {
    let (Write::Put(Record { key, .. }, _) | Write::Delete(key, _) | Write::Check(key, _)) = write;
    let current: Option<String> = db
        .prepare_cached("SELECT revision FROM records WHERE partition = ? AND sort = ?")?
        .query_row([&key.partition, &key.sort], |row| row.get(0))
        .optional()?;
    let meets = |expect: &Expect| match expect {
        Expect::Anything => true,
        Expect::Absent => current.is_none(),
        Expect::Revision(revision) => current.as_ref() == Some(revision),
    };
    match write {
        Write::Put(new, expect) if meets(expect) || current.as_ref() == Some(&new.revision) => {
            put(
                db,
                new,
                "DO UPDATE SET revision = ?3, due = ?4, expires = ?5, body = ?6",
            )?;
        }
        Write::Delete(_, expect) if meets(expect) || current.is_none() => {
            db.prepare_cached("DELETE FROM records WHERE partition = ? AND sort = ?")?
                .execute([&key.partition, &key.sort])?;
        }
        Write::Check(_, revision) if current.as_ref() == Some(revision) => {}
        _ => return Ok(false),
    }
    Ok(true)
}

fn put(db: &Connection, new: &Record, on_conflict: &str) -> rusqlite::Result<usize> {
    let (due, expires) = (
        new.due.map(Timestamp::as_millisecond),
        new.expires.map(Timestamp::as_millisecond),
    );
    db.prepare_cached(&format!(
        "INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT {on_conflict}"
    ))?
    .execute(params![
        new.key.partition,
        new.key.sort,
        new.revision,
        due,
        expires,
        new.body
    ])
}

fn find(db: &Connection, key: &Key) -> rusqlite::Result<Option<Record>> {
    db.prepare_cached(&format!("{SELECT} WHERE partition = ? AND sort = ?"))?
        .query_row([&key.partition, &key.sort], record)
        .optional()
}

fn record(row: &Row) -> rusqlite::Result<Record> {
    let moment = |column| {
        row.get::<_, Option<i64>>(column)
            .map(|at| Timestamp::from_millisecond(at?).ok())
    };
    let key = Key {
        partition: row.get(0)?,
        sort: row.get(1)?,
    };
    Ok(Record {
        key,
        revision: row.get(2)?,
        due: moment(3)?,
        expires: moment(4)?,
        body: row.get(5)?,
    })
}

fn failure(error: rusqlite::Error) -> Failure {
    use rusqlite::ErrorCode::{DatabaseBusy, DatabaseLocked};
    let busy = matches!(
        error.sqlite_error_code(),
        Some(DatabaseBusy | DatabaseLocked)
    );
    Service::Store.failed(
        if busy {
            Cause::Unavailable
        } else {
            Cause::Rejected
        },
        error,
    )
}
