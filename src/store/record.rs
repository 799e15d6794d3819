//! A stored value, and its encoding.

use super::key::Key;
use crate::digest::random_id;
use crate::failure::{Cause, Failure, Service};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// Carried by every stored record and worker event.
pub const FORMAT_VERSION: u32 = 2;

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

impl Record {
    pub fn new(key: Key, value: &impl Serialize) -> Self {
        let envelope = Envelope {
            v: FORMAT_VERSION,
            data: value,
        };
        Self {
            key,
            revision: random_id(),
            body: serde_json::to_string(&envelope).expect("stored types have only string keys"),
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

    pub fn decode<T: DeserializeOwned>(self) -> Result<Saved<T>, Failure> {
        // The version is read first, since a newer format's data may not parse.
        let envelope: Envelope<&RawValue> = self.parse(&self.body)?;
        if envelope.v > FORMAT_VERSION {
            return Err(Service::Store.failed(Cause::NewerFormat, format!("format {}", envelope.v)));
        }
        let value = self.parse(envelope.data.get())?;
        Ok(Saved {
            key: self.key,
            revision: self.revision,
            value,
        })
    }

    fn parse<'a, T: Deserialize<'a>>(&self, json: &'a str) -> Result<T, Failure> {
        serde_json::from_str(json).map_err(|_| {
            let detail = format!("unreadable record {}", self.key.sort);
            Service::Store.failed(Cause::Rejected, detail)
        })
    }
}
