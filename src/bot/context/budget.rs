//! A job's use of the model, and the monthly limit on it.

use super::core::Core;
use crate::digest::random_id;
use crate::failure::Failure;
use crate::jobs::Lane;
use crate::model::{Meter, Model, Role, Usage};
use crate::store::{Key, Record, Scope, Write};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use std::collections::BTreeMap;
use std::time::Duration;

/// This month's records and last month's.
const USAGE_KEPT: Duration = Duration::from_hours(62 * 24);
/// Providers count calls by the minute.
const QUOTA_WINDOW: Duration = Duration::from_secs(60);
const DAY: &str = "%Y-%m-%d";
const MONTH: &str = "%Y-%m";

/// How much of the model the bot may use.
#[derive(Debug, Clone)]
pub struct Allowance {
    pub translator_calls: usize,
    pub monthly_tokens: Option<u64>,
    /// By model name.
    pub prices: BTreeMap<String, Price>,
}

/// Dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

pub struct Budget<'a> {
    pub core: &'a Core,
    pub zone: &'a TimeZone,
    pub allowance: &'a Allowance,
    pub model: Option<&'a Model>,
    pub meter: Meter,
}

impl<'a> Budget<'a> {
    /// The model, if there is one, with the meter set to what is left of the month's tokens.
    pub async fn metered_model(&self) -> Result<Option<&'a Model>, Failure> {
        if let Some(limit) = self.allowance.monthly_tokens
            && !self.meter.has_allowance()
        {
            let used = tokens(&self.used_this_month().await?);
            self.meter.allow(limit as i64 - used as i64);
        }
        Ok(self.model)
    }

    /// Adds what has been used to the lane's record of the day. The lane's lock makes that safe.
    pub async fn take_usage(&self, chat: &str, lane: Lane) -> Result<Vec<Write>, Failure> {
        let used = self.meter.take();
        if used.is_empty() {
            return Ok(Vec::new());
        }
        let key = Key::new(
            self.partition(),
            format!("{}#{chat}#{lane}", self.period(DAY)),
        );
        let clock = &self.core.clock;
        let mut writes = Vec::new();
        if let Some(tally) = self
            .model
            .and_then(|model| used.get(model.name(Role::Translator)))
        {
            let key = Key::new(
                self.partition(),
                format!("{}#{}", recent_key(clock.now()), random_id()),
            );
            writes.push(
                Record::new(key, &tally.calls)
                    .expiring(clock.after(QUOTA_WINDOW))
                    .put(),
            );
        }
        let mut sum = self.core.store.value(&key).await?.unwrap_or_default();
        add(&mut sum, used);
        writes.push(
            Record::new(key, &sum)
                .expiring(clock.after(USAGE_KEPT))
                .put(),
        );
        Ok(writes)
    }

    /// Of the last minute, by every chat and in every role that the translator's model plays.
    pub async fn recent_translator_calls(&self, model: &Model) -> Result<usize, Failure> {
        let now = self.core.clock.now();
        let window = recent_key(now - QUOTA_WINDOW)..=recent_key(now + QUOTA_WINDOW);
        let mut calls = self.meter.calls_to(model.name(Role::Translator));
        for record in self
            .core
            .store
            .list(&self.partition(), window, Scope::All)
            .await?
        {
            calls += record.decode::<u64>()?.value;
        }
        Ok(calls as usize)
    }

    pub async fn used_today(&self) -> Result<Usage, Failure> {
        self.used_in(&self.period(DAY)).await
    }

    pub async fn used_this_month(&self) -> Result<Usage, Failure> {
        self.used_in(&self.period(MONTH)).await
    }

    async fn used_in(&self, period: &str) -> Result<Usage, Failure> {
        let mut sum = Usage::new();
        for record in self
            .core
            .store
            .load_all(&self.partition(), period, Scope::All)
            .await?
        {
            add(&mut sum, record.value);
        }
        Ok(sum)
    }

    fn period(&self, format: &str) -> String {
        self.core
            .clock
            .now()
            .to_zoned_datetime(self.zone.clone())
            .strftime(format)
            .to_string()
    }

    fn partition(&self) -> String {
        self.core.shared_partition("usage")
    }
}

pub fn tokens(usage: &Usage) -> u64 {
    usage.values().map(|tally| tally.tokens()).sum()
}

fn recent_key(at: Timestamp) -> String {
    format!("calls#{:011}", at.as_second())
}

fn add(sum: &mut Usage, more: Usage) {
    for (model, tally) in more {
        sum.entry(model).or_default().add(tally);
    }
}
