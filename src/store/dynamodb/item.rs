//! A record as a DynamoDB item.

use crate::failure::{Cause, Failure, Service};
use crate::store::key::Key;
use crate::store::record::Record;
use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue::{self, B, N, S};
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use jiff::Timestamp;
use std::collections::HashMap;
use std::io::Read;

pub type Item = HashMap<String, AttributeValue>;

/// The one partition of the sparse `due` index.
pub const DUE_QUEUE: &str = "due";
/// Larger bodies are deflated, since each KB written is billed.
const PLAIN_BODY_BYTES: usize = 4096;
/// An item stops at 400 KB, and its key and other attributes need some of that.
const DEFLATED_BODY_BYTES: usize = 395 * 1024;

pub fn encode_key(key: &Key) -> Item {
    Item::from([
        ("pk".into(), S(key.partition.clone())),
        ("sk".into(), S(key.sort.clone())),
    ])
}

pub fn encode(record: &Record) -> Result<Item, Failure> {
    let mut item = encode_key(&record.key);
    item.insert("rev".into(), S(record.revision.clone()));
    item.insert("body".into(), encode_body(&record.body)?);
    if let Some(due) = record.due {
        item.insert("due_queue".into(), S(DUE_QUEUE.into()));
        item.insert("due_at".into(), N(due.as_millisecond().to_string()));
    }
    if let Some(expires) = record.expires {
        item.insert("expires_at".into(), N(expires.as_second().to_string()));
    }
    Ok(item)
}

pub fn decode_key(item: &Item) -> Option<Key> {
    Some(Key::new(text(item, "pk")?, text(item, "sk")?))
}

pub fn decode(item: &Item) -> Result<Record, Failure> {
    read_record(item).ok_or_else(|| {
        Service::Store.failed(Cause::Rejected, "an item that this program did not write")
    })
}

fn encode_body(body: &str) -> Result<AttributeValue, Failure> {
    if body.len() <= PLAIN_BODY_BYTES {
        return Ok(S(body.to_owned()));
    }
    let mut deflated = Vec::new();
    let mut encoder = DeflateEncoder::new(body.as_bytes(), Compression::fast());
    match encoder.read_to_end(&mut deflated) {
        Ok(size) if size <= DEFLATED_BODY_BYTES => Ok(B(Blob::new(deflated))),
        _ => {
            let detail = format!("a record of {} bytes", body.len());
            Err(Service::Store.failed(Cause::TooLarge, detail))
        }
    }
}

fn read_record(item: &Item) -> Option<Record> {
    Some(Record {
        key: decode_key(item)?,
        revision: text(item, "rev")?.clone(),
        body: read_body(item.get("body")?)?,
        due: number(item, "due_at").and_then(|at| Timestamp::from_millisecond(at).ok()),
        expires: number(item, "expires_at").and_then(|at| Timestamp::from_second(at).ok()),
    })
}

fn read_body(body: &AttributeValue) -> Option<String> {
    match body {
        S(plain) => Some(plain.clone()),
        B(deflated) => std::io::read_to_string(DeflateDecoder::new(deflated.as_ref())).ok(),
        _ => None,
    }
}

fn text<'a>(item: &'a Item, name: &str) -> Option<&'a String> {
    item.get(name)?.as_s().ok()
}

fn number(item: &Item, name: &str) -> Option<i64> {
    item.get(name)?.as_n().ok()?.parse().ok()
}
