//! The store's operations as DynamoDB requests.

use super::condition::Condition;
use super::errors::{collision_backoff, failure, is_collision, is_unmet_condition};
use super::item::{DUE_QUEUE, Item, decode, decode_key, encode, encode_key};
use crate::failure::{Cause, Failure, Service};
use crate::store::key::Key;
use crate::store::operations::{Scope, Store};
use crate::store::record::Record;
use crate::store::write::{Expect, Write};
use aws_sdk_dynamodb::error::BuildError;
use aws_sdk_dynamodb::operation::put_item::PutItemError;
use aws_sdk_dynamodb::types::AttributeValue::{N, S};
use aws_sdk_dynamodb::types::{
    ConditionCheck, Delete, Put, ReturnValuesOnConditionCheckFailure, TransactWriteItem,
};
use backon::Retryable;
use jiff::Timestamp;
use std::ops::RangeInclusive;

pub struct DynamoDb {
    client: aws_sdk_dynamodb::Client,
    table: String,
}

enum PutOutcome {
    Stored,
    /// With the item that stood in the way, which is empty if there was none.
    Refused(Item),
}

impl DynamoDb {
    pub fn new(client: aws_sdk_dynamodb::Client, table: String) -> Self {
        Self { client, table }
    }

    async fn write_once(&self, writes: &[Write]) -> Result<bool, Failure> {
        match writes {
            [] => Ok(true),
            // A transaction costs twice as much, so one put goes alone.
            [Write::Put(record, expect)] => {
                let outcome = self.put(record, expect).await?;
                Ok(matches!(outcome, PutOutcome::Stored))
            }
            _ => self.transact(writes).await,
        }
    }

    async fn put(&self, record: &Record, expect: &Expect) -> Result<PutOutcome, Failure> {
        let condition = Condition::of_put(record, expect);
        let request = self
            .client
            .put_item()
            .table_name(&self.table)
            .set_item(Some(encode(record)?))
            .set_condition_expression(condition.expression)
            .set_expression_attribute_values(condition.values)
            .return_values_on_condition_check_failure(ReturnValuesOnConditionCheckFailure::AllOld);
        let Err(error) = request.send().await else {
            return Ok(PutOutcome::Stored);
        };
        match error.as_service_error() {
            Some(PutItemError::ConditionalCheckFailedException(refusal)) => {
                let existing = refusal.item.clone().unwrap_or_default();
                Ok(PutOutcome::Refused(existing))
            }
            _ => Err(failure(error)),
        }
    }

    async fn transact(&self, writes: &[Write]) -> Result<bool, Failure> {
        let mut request = self.client.transact_write_items();
        for write in writes {
            request = request.transact_items(self.action(write)?);
        }
        match request.send().await {
            Ok(_) => Ok(true),
            Err(error) if error.as_service_error().is_some_and(is_unmet_condition) => Ok(false),
            Err(error) => Err(failure(error)),
        }
    }

    fn action(&self, write: &Write) -> Result<TransactWriteItem, Failure> {
        let condition = Condition::of(write);
        let action = TransactWriteItem::builder();
        let action = match write {
            Write::Put(record, _) => {
                let put = Put::builder()
                    .table_name(&self.table)
                    .set_item(Some(encode(record)?))
                    .set_condition_expression(condition.expression)
                    .set_expression_attribute_values(condition.values);
                action.put(put.build().map_err(malformed)?)
            }
            Write::Delete(key, _) => {
                let delete = Delete::builder()
                    .table_name(&self.table)
                    .set_key(Some(encode_key(key)))
                    .set_condition_expression(condition.expression)
                    .set_expression_attribute_values(condition.values);
                action.delete(delete.build().map_err(malformed)?)
            }
            Write::Check(key, _) => {
                let check = ConditionCheck::builder()
                    .table_name(&self.table)
                    .set_key(Some(encode_key(key)))
                    .set_condition_expression(condition.expression)
                    .set_expression_attribute_values(condition.values);
                action.condition_check(check.build().map_err(malformed)?)
            }
        };
        Ok(action.build())
    }
}

#[async_trait::async_trait]
impl Store for DynamoDb {
    async fn get(&self, key: &Key) -> Result<Option<Record>, Failure> {
        let request = self
            .client
            .get_item()
            .table_name(&self.table)
            .set_key(Some(encode_key(key)))
            .consistent_read(true);
        let response = request.send().await.map_err(failure)?;
        match response.item {
            Some(item) => Ok(Some(decode(&item)?)),
            None => Ok(None),
        }
    }

    async fn list(
        &self,
        partition: &str,
        sorts: RangeInclusive<String>,
        scope: Scope,
    ) -> Result<Vec<Record>, Failure> {
        let (first, last) = sorts.into_inner();
        let mut query = self
            .client
            .query()
            .table_name(&self.table)
            .consistent_read(true)
            .key_condition_expression("pk = :partition AND sk BETWEEN :first AND :last")
            .expression_attribute_values(":partition", S(partition.into()))
            .expression_attribute_values(":first", S(first))
            .expression_attribute_values(":last", S(last));
        if scope == Scope::Open {
            query = query.filter_expression("attribute_not_exists(expires_at)");
        }
        let pages = query.into_paginator().items().send();
        let items = pages.try_collect().await.map_err(failure)?;
        items.iter().map(decode).collect()
    }

    async fn insert(&self, record: Record) -> Result<Option<Record>, Failure> {
        let put = || self.put(&record, &Expect::Absent);
        match put.retry(collision_backoff()).when(is_collision).await? {
            PutOutcome::Stored => Ok(None),
            PutOutcome::Refused(existing) => Ok(Some(decode(&existing)?)),
        }
    }

    async fn write(&self, writes: Vec<Write>) -> Result<bool, Failure> {
        let write = || self.write_once(&writes);
        write.retry(collision_backoff()).when(is_collision).await
    }

    async fn due(&self, now: Timestamp) -> Result<Vec<Key>, Failure> {
        let query = self
            .client
            .query()
            .table_name(&self.table)
            .index_name("due")
            .key_condition_expression("due_queue = :queue AND due_at <= :now")
            .expression_attribute_values(":queue", S(DUE_QUEUE.into()))
            .expression_attribute_values(":now", N(now.as_millisecond().to_string()));
        let pages = query.into_paginator().items().send();
        let items = pages.try_collect().await.map_err(failure)?;
        Ok(items.iter().filter_map(decode_key).collect())
    }

    async fn scan(&self, prefix: &str) -> Result<Vec<Record>, Failure> {
        let scan = self
            .client
            .scan()
            .table_name(&self.table)
            .consistent_read(true)
            .filter_expression("begins_with(sk, :prefix)")
            .expression_attribute_values(":prefix", S(prefix.into()));
        let pages = scan.into_paginator().items().send();
        let items = pages.try_collect().await.map_err(failure)?;
        items.iter().map(decode).collect()
    }
}

fn malformed(error: BuildError) -> Failure {
    Service::Store.failed(Cause::Rejected, error)
}
