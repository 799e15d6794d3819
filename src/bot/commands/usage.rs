//! `/usage`.

use crate::bot::context::budget::{self, Allowance, Budget};
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::request::phrases::Locale;
use crate::chat::{Style, Styled};
use crate::model::Usage;

const TOKENS_IN_A_PRICE: f64 = 1_000_000.0;

pub async fn report(budget: &Budget<'_>, locale: Locale) -> Result<Outcome, Stop> {
    let allowance = budget.allowance;
    let (today, month) = tokio::try_join!(budget.used_today(), budget.used_this_month())?;
    let mut text = period(locale, locale.today(), &today, allowance).paragraph(period(
        locale,
        locale.this_month(),
        &month,
        allowance,
    ));
    if let Some(limit) = allowance.monthly_tokens {
        text = text.paragraph(locale.budget_used(budget::tokens(&month), limit));
    }
    Ok(Outcome::say(text))
}

fn period(locale: Locale, name: String, usage: &Usage, allowance: &Allowance) -> Styled {
    let mut text = Styled::new(name, Style::Bold);
    if usage.is_empty() {
        return text.line(locale.no_usage());
    }
    for (model, tally) in usage {
        text = text.line(locale.model_usage(model, tally.calls, tally.input, tally.output));
        if let Some(price) = allowance.prices.get(model) {
            let cost = (tally.input as f64 * price.input + tally.output as f64 * price.output)
                / TOKENS_IN_A_PRICE;
            text = text.then(format!(", ${cost:.4}"));
        }
    }
    text
}
