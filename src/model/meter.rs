//! Counting calls and tokens, and stopping before a budget is exceeded.

use crate::failure::{Cause, Failure, Service};
use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// By model name.
pub type Usage = BTreeMap<String, Tally>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub calls: u64,
    pub input: u64,
    pub output: u64,
}

#[derive(Default)]
pub struct Meter(Mutex<Account>);

#[derive(Default)]
struct Account {
    usage: Usage,
    /// The tokens left, less those set aside for calls in flight. `None` without a budget.
    allowance: Option<i64>,
}

/// One call. It is counted when dropped, however it ended.
pub struct Charge<'a> {
    meter: &'a Meter,
    model: String,
    reserved: i64,
    tally: Tally,
    is_reported: bool,
}

/// A rough count that errs neither way for Korean, Japanese or English.
pub fn estimate_tokens(text: &str) -> usize {
    text.chars()
        .map(|letter| if letter.is_ascii() { 2 } else { 5 })
        .sum::<usize>()
        .div_ceil(7)
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        *self = Self {
            calls: self.calls + other.calls,
            input: self.input + other.input,
            output: self.output + other.output,
        };
    }

    pub fn tokens(&self) -> u64 {
        self.input + self.output
    }
}

impl Meter {
    pub fn allow(&self, tokens: i64) {
        self.account().allowance = Some(tokens);
    }

    pub fn has_allowance(&self) -> bool {
        self.account().allowance.is_some()
    }

    /// What has been used since this was last called.
    pub fn take(&self) -> Usage {
        std::mem::take(&mut self.account().usage)
    }

    pub(super) fn reserve(
        &self,
        model: &str,
        input: usize,
        output: usize,
    ) -> Result<Charge<'_>, Failure> {
        let reserved = (input + output) as i64;
        if let Some(left) = &mut self.account().allowance {
            if *left < reserved {
                return Err(Service::Model.failed(
                    Cause::OverBudget,
                    format!("{} tokens left, about {reserved} needed", (*left).max(0)),
                ));
            }
            *left -= reserved;
        }
        Ok(Charge {
            meter: self,
            model: model.to_owned(),
            reserved,
            tally: Tally {
                input: input as u64,
                ..Tally::default()
            },
            is_reported: false,
        })
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        self.0.lock()
    }
}

impl Charge<'_> {
    pub fn accepted(&mut self) {
        self.tally.calls = 1;
    }

    /// An estimate stands in until the server reports, which a broken stream never does.
    pub fn received(&mut self, text: &str) {
        self.tally.output += if self.is_reported {
            0
        } else {
            estimate_tokens(text) as u64
        };
    }

    pub fn reported(&mut self, input: u64, output: u64) {
        (self.tally.input, self.tally.output, self.is_reported) = (input, output, true);
    }

    pub fn input(&self) -> usize {
        self.tally.input as usize
    }
}

impl Drop for Charge<'_> {
    fn drop(&mut self) {
        let mut account = self.meter.account();
        let spent = (self.tally.tokens() * self.tally.calls) as i64;
        account.allowance = account.allowance.map(|left| left + self.reserved - spent);
        if self.tally.calls > 0 {
            account
                .usage
                .entry(std::mem::take(&mut self.model))
                .or_default()
                .add(self.tally);
        }
    }
}
