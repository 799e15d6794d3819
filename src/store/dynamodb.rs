//! The store in one DynamoDB table, as `template.yaml` declares it.

use super::{Expect, Key, Record, Scope, Store, Write};
use crate::failure::{Cause, Failure, Service};
use aws_sdk_dynamodb::error::{ProvideErrorMetadata, SdkError};
use aws_sdk_dynamodb::operation::put_item::PutItemError;
use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsError;
use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue::{B, N, S};
use aws_sdk_dynamodb::types::{
    AttributeValue, ConditionCheck, Delete, Put, ReturnValuesOnConditionCheckFailure,
    TransactWriteItem,
};
use backon::Retryable;
use jiff::Timestamp;
use std::collections::HashMap;
use std::io::Read;
use std::ops::RangeInclusive;
use std::time::Duration;

type Item = HashMap<String, AttributeValue>;

/// Larger bodies are deflated: an item stops at 400 KB, and each KB written is billed.
const PLAIN_BODY_BYTES: usize = 4096;
const ITEM_BODY_BYTES: usize = 395 * 1024;
/// The one partition of the sparse `due` index.
const QUEUE: &str = "due";

pub struct DynamoDb {
    client: aws_sdk_dynamodb::Client,
    table: String,
}

#[derive(Default)]
struct Condition {
    expression: Option<String>,
    values: Option<Item>,
}

impl DynamoDb {
    pub fn new(client: aws_sdk_dynamodb::Client, table: String) -> Self {
        Self { client, table }
    }

    fn action(&self, write: &Write) -> Result<TransactWriteItem, Failure> {
        let action = TransactWriteItem::builder();
        let Condition { expression, values } = condition(write);
        let built = match write {
            Write::Put(record, _) => Put::builder()
                .table_name(&self.table)
                .set_item(Some(encode(record)?))
                .set_condition_expression(expression)
                .set_expression_attribute_values(values)
                .build()
                .map(|put| action.put(put)),
            Write::Delete(key, _) => Delete::builder()
                .table_name(&self.table)
                .set_key(Some(key_item(key)))
                .set_condition_expression(expression)
                .set_expression_attribute_values(values)
                .build()
                .map(|delete| action.delete(delete)),
            Write::Check(key, _) => ConditionCheck::builder()
                .table_name(&self.table)
                .set_key(Some(key_item(key)))
                .set_condition_expression(expression)
                .set_expression_attribute_values(values)
                .build()
                .map(|check| action.condition_check(check)),
        };
        Ok(built
            .map_err(|error| Service::Store.failed(Cause::Rejected, error))?
            .build())
    }

    /// `Err` inside holds the item that stood in the way, if there was one.
    async fn put(
        &self,
        record: &Record,
        expect: &Expect,
    ) -> Result<Result<(), Option<Item>>, Failure> {
        let Condition { expression, values } = put_condition(record, expect);
        let request = (self
            .client
            .put_item()
            .table_name(&self.table)
            .set_item(Some(encode(record)?)))
        .set_condition_expression(expression)
        .set_expression_attribute_values(values)
        .return_values_on_condition_check_failure(ReturnValuesOnConditionCheckFailure::AllOld);
        match request.send().await {
            Ok(_) => Ok(Ok(())),
            Err(error) => match error.as_service_error() {
                Some(PutItemError::ConditionalCheckFailedException(refusal)) => {
                    Ok(Err(refusal.item.clone()))
                }
                _ => Err(failure(error)),
            },
        }
    }

    async fn write_once(&self, writes: &[Write]) -> Result<bool, Failure> {
        // A transaction costs twice as much, so one put goes alone.
        match writes {
            [] => return Ok(true),
            [Write::Put(record, expect)] => return Ok(self.put(record, expect).await?.is_ok()),
            _ => {}
        }
        let actions = writes
            .iter()
            .map(|write| self.action(write))
            .collect::<Result<_, _>>()?;
        let Err(error) = self
            .client
            .transact_write_items()
            .set_transact_items(Some(actions))
            .send()
            .await
        else {
            return Ok(true);
        };
        if let Some(TransactWriteItemsError::TransactionCanceledException(cancelled)) =
            error.as_service_error()
            && cancelled
                .cancellation_reasons()
                .iter()
                .any(|reason| reason.code() == Some("ConditionalCheckFailed"))
        {
            return Ok(false);
        }
        Err(failure(error))
    }
}

#[async_trait::async_trait]
impl Store for DynamoDb {
    async fn get(&self, key: &Key) -> Result<Option<Record>, Failure> {
        let request = self
            .client
            .get_item()
            .table_name(&self.table)
            .set_key(Some(key_item(key)))
            .consistent_read(true);
        request
            .send()
            .await
            .map_err(failure)?
            .item
            .map(decode)
            .transpose()
    }

    async fn list(
        &self,
        partition: &str,
        sorts: RangeInclusive<String>,
        scope: Scope,
    ) -> Result<Vec<Record>, Failure> {
        let (first, last) = sorts.into_inner();
        let query = (self
            .client
            .query()
            .table_name(&self.table)
            .consistent_read(true))
        .key_condition_expression("pk = :partition AND sk BETWEEN :first AND :last")
        .set_filter_expression(
            (scope == Scope::Open).then(|| "attribute_not_exists(expires_at)".into()),
        )
        .expression_attribute_values(":partition", S(partition.into()))
        .expression_attribute_values(":first", S(first))
        .expression_attribute_values(":last", S(last));
        let items = query
            .into_paginator()
            .items()
            .send()
            .try_collect()
            .await
            .map_err(failure)?;
        items.into_iter().map(decode).collect()
    }

    async fn insert(&self, record: Record) -> Result<Option<Record>, Failure> {
        match (|| self.put(&record, &Expect::Absent))
            .retry(briefly())
            .when(collided)
            .await?
        {
            Ok(()) => Ok(None),
            Err(existing) => decode(existing.unwrap_or_default()).map(Some),
        }
    }

    async fn write(&self, writes: Vec<Write>) -> Result<bool, Failure> {
        (|| self.write_once(&writes))
            .retry(briefly())
            .when(collided)
            .await
    }

    async fn due(&self, now: Timestamp) -> Result<Vec<Key>, Failure> {
        let query = (self
            .client
            .query()
            .table_name(&self.table)
            .index_name("due"))
        .key_condition_expression("due_queue = :queue AND due_at <= :now")
        .expression_attribute_values(":queue", S(QUEUE.into()))
        .expression_attribute_values(":now", N(now.as_millisecond().to_string()));
        let items = query
            .into_paginator()
            .items()
            .send()
            .try_collect()
            .await
            .map_err(failure)?;
        Ok(items
            .iter()
            .filter_map(|item| Some(Key::new(text(item, "pk")?, text(item, "sk")?)))
            .collect())
    }

    async fn scan(&self, prefix: &str) -> Result<Vec<Record>, Failure> {
        let scan = (self
            .client
            .scan()
            .table_name(&self.table)
            .consistent_read(true))
        .filter_expression("begins_with(sk, :prefix)")
        .expression_attribute_values(":prefix", S(prefix.into()));
        let items = scan
            .into_paginator()
            .items()
            .send()
            .try_collect()
            .await
            .map_err(failure)?;
        items.into_iter().map(decode).collect()
    }
}

fn condition(write: &Write) -> Condition {
    match write {
        Write::Put(record, expect) => put_condition(record, expect),
        Write::Delete(_, Expect::Anything) => Condition::default(),
        Write::Delete(_, Expect::Absent) => Condition::new("attribute_not_exists(pk)", &[]),
        Write::Delete(_, Expect::Revision(old)) => {
            Condition::new("attribute_not_exists(pk) OR rev = :old", &[(":old", old)])
        }
        Write::Check(_, old) => Condition::new("rev = :old", &[(":old", old)]),
    }
}

/// The SDK resends a request whose reply was lost, so a put also accepts its own revision.
fn put_condition(record: &Record, expect: &Expect) -> Condition {
    let own = (":own", &record.revision);
    match expect {
        Expect::Anything => Condition::default(),
        Expect::Absent => Condition::new("attribute_not_exists(pk) OR rev = :own", &[own]),
        Expect::Revision(old) => Condition::new("rev = :old OR rev = :own", &[(":old", old), own]),
    }
}

impl Condition {
    fn new(expression: &str, values: &[(&str, &String)]) -> Self {
        let values: Item = values
            .iter()
            .map(|&(name, value)| (name.into(), S(value.clone())))
            .collect();
        Self {
            expression: Some(expression.into()),
            values: (!values.is_empty()).then_some(values),
        }
    }
}

fn key_item(key: &Key) -> Item {
    Item::from([
        ("pk".into(), S(key.partition.clone())),
        ("sk".into(), S(key.sort.clone())),
    ])
}

fn encode(record: &Record) -> Result<Item, Failure> {
    let mut item = key_item(&record.key);
    item.insert("rev".into(), S(record.revision.clone()));
    if record.body.len() <= PLAIN_BODY_BYTES {
        item.insert("body".into(), S(record.body.clone()));
    } else {
        let mut packed = Vec::new();
        let deflated =
            flate2::read::DeflateEncoder::new(record.body.as_bytes(), flate2::Compression::fast())
                .read_to_end(&mut packed);
        if !deflated.is_ok_and(|size| size <= ITEM_BODY_BYTES) {
            return Err(Service::Store.failed(
                Cause::TooLarge,
                format!("a record of {} bytes", record.body.len()),
            ));
        }
        item.insert("body".into(), B(Blob::new(packed)));
    }
    if let Some(due) = record.due {
        item.insert("due_queue".into(), S(QUEUE.into()));
        item.insert("due_at".into(), N(due.as_millisecond().to_string()));
    }
    if let Some(expires) = record.expires {
        item.insert("expires_at".into(), N(expires.as_second().to_string()));
    }
    Ok(item)
}

fn decode(item: Item) -> Result<Record, Failure> {
    let number = |name: &str| item.get(name)?.as_n().ok()?.parse::<i64>().ok();
    let record = || {
        let body = match item.get("body")? {
            B(packed) => {
                std::io::read_to_string(flate2::read::DeflateDecoder::new(packed.as_ref())).ok()?
            }
            plain => plain.as_s().ok()?.clone(),
        };
        Some(Record {
            key: Key::new(text(&item, "pk")?, text(&item, "sk")?),
            revision: text(&item, "rev")?.clone(),
            body,
            due: number("due_at").and_then(|at| Timestamp::from_millisecond(at).ok()),
            expires: number("expires_at").and_then(|at| Timestamp::from_second(at).ok()),
        })
    };
    record().ok_or_else(|| {
        Service::Store.failed(Cause::Rejected, "an item that this program did not write")
    })
}

fn text<'a>(item: &'a Item, name: &str) -> Option<&'a String> {
    item.get(name)?.as_s().ok()
}

/// DynamoDB turns away a write while a transaction holds one of its items, and the SDK does not retry that.
fn collided(failure: &Failure) -> bool {
    failure.detail.starts_with("Transaction")
}

fn briefly() -> backon::ExponentialBuilder {
    backon::ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(20))
        .with_jitter()
        .with_max_times(5)
}

fn failure<E: ProvideErrorMetadata, R>(error: SdkError<E, R>) -> Failure {
    let cause = match error.code() {
        Some("AccessDeniedException") => Cause::NoAccess,
        Some("UnrecognizedClientException" | "InvalidSignatureException") => Cause::BadCredentials,
        Some("ResourceNotFoundException") => Cause::NotFound,
        Some("ValidationException") => Cause::Rejected,
        _ => Cause::Unavailable,
    };
    match error.code() {
        Some(code) => Service::Store.failed(
            cause,
            format!("{code}: {}", error.message().unwrap_or_default()),
        ),
        None => Service::Store.failed(cause, error),
    }
}
