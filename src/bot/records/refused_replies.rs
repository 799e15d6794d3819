//! Translations that failed the checks and were shown to the owner, who may use them anyway.

use super::chat_records::ChatRecords;
use crate::bot::request::ids::Consent;
use crate::digest::digest;
use crate::failure::Failure;
use crate::site::text::language::Language;
use crate::store::Write;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

const PREFIX: &str = "refused#";
const KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);
/// Leaves room for a post's token in a button's data.
const CONSENT_DIGITS: usize = 12;

/// Each is a language, a block and the reply for it.
#[derive(Serialize, Deserialize)]
pub struct RefusedReplies(pub Vec<(Language, String, String)>);

impl RefusedReplies {
    /// Stands for exactly these.
    pub fn consent(&self) -> Consent {
        let texts = self
            .0
            .iter()
            .flat_map(|(language, source, reply)| [language.tag(), source, reply]);
        Consent::new(&digest(texts)[..CONSENT_DIGITS])
    }

    pub async fn load(
        records: ChatRecords<'_>,
        consent: &Consent,
    ) -> Result<Option<Self>, Failure> {
        records.read(format!("{PREFIX}{consent}")).await
    }

    pub fn write(&self, records: ChatRecords, now: Timestamp) -> Write {
        records.put_until(format!("{PREFIX}{}", self.consent()), self, now + KEPT)
    }
}
