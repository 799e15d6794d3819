//! Durable records behind a few operations, on DynamoDB or SQLite.

mod dynamodb;
mod key;
mod operations;
mod record;
mod sqlite;
mod write;

pub use dynamodb::DynamoDb;
pub use key::{Key, starting_with};
pub use operations::{Scope, Store};
pub use record::{FORMAT_VERSION, Record, Saved};
pub use sqlite::Sqlite;
pub use write::{Expect, WRITES_AT_ONCE, Write};
