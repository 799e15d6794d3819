//! Counting calls and tokens, and stopping before a budget is exceeded.

use super::tokens::estimate_tokens;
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
    spares_the_writer: bool,
    has_writer_failed: bool,
}

/// One call. It is counted when dropped, however it ended.
pub struct Charge<'a> {
    meter: &'a Meter,
    model: String,
    reserved: i64,
    tally: Tally,
    is_reported: bool,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.calls += other.calls;
        self.input += other.input;
        self.output += other.output;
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

    /// From now on, the translator's model does the writer's work.
    pub fn spare_the_writer(&self) {
        self.account().spares_the_writer = true;
    }

    pub fn spares_the_writer(&self) -> bool {
        self.account().spares_the_writer
    }

    /// Whether a call to the writer has failed since this was last called.
    pub fn take_writer_failure(&self) -> bool {
        std::mem::take(&mut self.account().has_writer_failed)
    }

    pub(super) fn note_writer_failure(&self) {
        self.account().has_writer_failed = true;
    }

    /// Those that [`Meter::take`] has yet to give.
    pub fn calls_to(&self, model: &str) -> u64 {
        self.account()
            .usage
            .get(model)
            .map_or(0, |tally| tally.calls)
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
                let detail = format!("{} tokens left, about {reserved} needed", (*left).max(0));
                return Err(Service::Model.failed(Cause::OverBudget, detail));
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
    /// A call that the server never accepted costs nothing.
    pub fn accepted(&mut self) {
        self.tally.calls = 1;
    }

    /// An estimate stands in until the server reports, which a broken stream never does.
    pub fn received(&mut self, text: &str) {
        if !self.is_reported {
            self.tally.output += estimate_tokens(text) as u64;
        }
    }

    pub fn reported(&mut self, input: u64, output: u64) {
        self.tally.input = input;
        self.tally.output = output;
        self.is_reported = true;
    }

    pub fn input(&self) -> usize {
        self.tally.input as usize
    }
}

impl Drop for Charge<'_> {
    fn drop(&mut self) {
        let mut account = self.meter.account();
        let mut spent = 0;
        if self.tally.calls > 0 {
            spent = self.tally.tokens() as i64;
            let model = std::mem::take(&mut self.model);
            account.usage.entry(model).or_default().add(self.tally);
        }
        if let Some(left) = &mut account.allowance {
            *left += self.reserved - spent;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two tokens by the estimate.
    const TEXT: &str = "seven77";

    #[test]
    fn a_call_costs_what_was_reported_or_else_what_was_estimated() {
        type Call = fn(&mut Charge);
        let refused: Call = |_| {};
        let broken_off: Call = |charge| {
            charge.accepted();
            charge.received(TEXT);
        };
        let reported: Call = |charge| {
            charge.accepted();
            charge.received(TEXT);
            charge.reported(30, 5);
            charge.received(TEXT);
        };
        let cases = [
            (refused, 0, 0, 0),
            (broken_off, 1, 10, 2),
            (reported, 1, 30, 5),
        ];
        for (call, calls, input, output) in cases {
            let meter = Meter::default();
            meter.allow(100);
            call(&mut meter.reserve("model", 10, 50).unwrap());

            let tally = meter.take().remove("model").unwrap_or_default();
            assert_eq!(
                tally,
                Tally {
                    calls,
                    input,
                    output
                }
            );
            assert_eq!(meter.account().allowance, Some(100 - tally.tokens() as i64));
            assert!(meter.take().is_empty());
        }
    }

    #[test]
    fn a_call_in_flight_holds_its_share_of_the_budget() {
        let cases = [
            (None, None),
            (Some(120), None),
            (Some(119), Some(Cause::OverBudget)),
        ];
        for (allowance, expected) in cases {
            let meter = Meter::default();
            if let Some(tokens) = allowance {
                meter.allow(tokens);
            }
            let _in_flight = meter.reserve("model", 10, 50).unwrap();
            let refusal = meter.reserve("model", 10, 50).err();
            assert_eq!(refusal.map(|failure| failure.cause), expected);
        }
    }
}
