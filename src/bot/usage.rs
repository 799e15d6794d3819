//! `/usage`, and the monthly budget.

use super::outcome::{Outcome, Stop};
use super::work::Work;
use crate::chat::{Style, Styled};
use crate::failure::Failure;
use crate::model::{Model, Usage};
use crate::store::{Key, Record, Scope, Write};
use std::time::Duration;

const KEPT: Duration = Duration::from_secs(62 * 24 * 3600);
const DAY: &str = "%Y-%m-%d";
const MONTH: &str = "%Y-%m";

/// Dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

/// The model, if there is one, with the job's meter set to what is left of the budget.
pub async fn model<'a>(work: &Work<'a>) -> Result<Option<&'a Model>, Failure> {
    if let Some(budget) = work
        .bot
        .allowance
        .monthly_tokens
        .filter(|_| !work.meter.has_allowance())
    {
        work.meter
            .allow(budget as i64 - tokens(&total(work, MONTH).await?) as i64);
    }
    Ok(work.bot.model.as_ref())
}

/// Adds what the job has used to its lane's record of the day. The lane's lock makes that safe.
pub async fn record(work: &Work<'_>) -> Result<Vec<Write>, Failure> {
    let used = work.meter.take();
    if used.is_empty() {
        return Ok(Vec::new());
    }
    let key = Key::new(
        work.bot.core.shared("usage"),
        format!("{}#{}#{}", work.now().strftime(DAY), work.chat, work.lane),
    );
    let sum = add(work.store().value(&key).await?.unwrap_or_default(), used);
    Ok(vec![
        Record::new(key, &sum)
            .expiring(work.bot.core.clock.after(KEPT))
            .put(),
    ])
}

pub async fn report(work: &Work<'_>) -> Result<Outcome, Stop> {
    let (locale, allowance) = (work.locale, &work.bot.allowance);
    let (today, month) = tokio::try_join!(total(work, DAY), total(work, MONTH))?;
    let period = |name: String, usage: &Usage| {
        let heading = Styled::new(name, Style::Bold).line(if usage.is_empty() {
            locale.no_usage()
        } else {
            String::new()
        });
        usage.iter().fold(heading, |text, (model, tally)| {
            let cost = allowance.prices.get(model).map(|price| {
                (tally.input as f64 * price.input + tally.output as f64 * price.output) / 1e6
            });
            text.line(locale.model_usage(model, tally.calls, tally.input, tally.output))
                .then(cost.map(|cost| format!(", ${cost:.4}")).unwrap_or_default())
        })
    };
    let budget = allowance
        .monthly_tokens
        .map(|budget| locale.budget_used(tokens(&month), budget));
    Ok(Outcome::say(
        period(locale.today(), &today)
            .paragraph(period(locale.this_month(), &month))
            .paragraph(budget.unwrap_or_default()),
    ))
}

async fn total(work: &Work<'_>, period: &str) -> Result<Usage, Failure> {
    let prefix = work.now().strftime(period).to_string();
    let records = work
        .store()
        .load_all(&work.bot.core.shared("usage"), &prefix, Scope::All)
        .await?;
    Ok(records
        .into_iter()
        .map(|record| record.value)
        .fold(Usage::new(), add))
}

fn add(mut sum: Usage, more: Usage) -> Usage {
    for (model, tally) in more {
        sum.entry(model).or_default().add(tally);
    }
    sum
}

fn tokens(usage: &Usage) -> u64 {
    usage.values().map(|tally| tally.tokens()).sum()
}
