//! A write's expectation as a condition expression.

use super::item::Item;
use crate::store::record::Record;
use crate::store::write::{Expect, Write};
use aws_sdk_dynamodb::types::AttributeValue::S;

/// DynamoDB refuses an empty expression or an empty map, so each is left out instead.
#[derive(Default)]
pub struct Condition {
    pub expression: Option<String>,
    pub values: Option<Item>,
}

impl Condition {
    pub fn of(write: &Write) -> Self {
        match write {
            Write::Put(record, expect) => Self::of_put(record, expect),
            Write::Delete(_, Expect::Anything) => Self::default(),
            Write::Delete(_, Expect::Absent) => Self::new("attribute_not_exists(pk)"),
            Write::Delete(_, Expect::Revision(old)) => {
                Self::new("attribute_not_exists(pk) OR rev = :old").with(":old", old)
            }
            Write::Check(_, old) => Self::new("rev = :old").with(":old", old),
        }
    }

    /// The SDK resends a request whose reply was lost, so a put also accepts its own revision.
    pub fn of_put(record: &Record, expect: &Expect) -> Self {
        let own = &record.revision;
        match expect {
            Expect::Anything => Self::default(),
            Expect::Absent => Self::new("attribute_not_exists(pk) OR rev = :own").with(":own", own),
            Expect::Revision(old) => Self::new("rev = :old OR rev = :own")
                .with(":old", old)
                .with(":own", own),
        }
    }

    fn new(expression: &str) -> Self {
        Self {
            expression: Some(expression.into()),
            values: None,
        }
    }

    fn with(mut self, name: &str, value: &str) -> Self {
        let values = self.values.get_or_insert_default();
        values.insert(name.into(), S(value.into()));
        self
    }
}
