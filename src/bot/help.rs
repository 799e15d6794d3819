//! `/start` and `/help`.

use super::command::menu;
use super::feeds;
use super::outcome::{Outcome, Stop};
use super::work::Work;
use crate::chat::Styled;
use crate::site::config::Config;
use std::time::Duration;

/// Help must come even when the repository does not answer.
const PATIENCE: Duration = Duration::from_secs(3);

pub async fn start(work: &Work<'_>) -> Result<Outcome, Stop> {
    let config = config(work).await;
    feeds::arm(work, &config).await?;
    Ok(explain(work, &config))
}

pub async fn help(work: &Work<'_>) -> Result<Outcome, Stop> {
    Ok(explain(work, &config(work).await))
}

async fn config(work: &Work<'_>) -> Config {
    let glance = tokio::time::timeout(PATIENCE, work.bot.glance(&[])).await;
    glance.ok().and_then(Result::ok).map(|glance| glance.config).unwrap_or_default()
}

fn explain(work: &Work, config: &Config) -> Outcome {
    let locale = work.locale;
    let commands = menu(locale, config);
    let list =
        commands.iter().fold(Styled::default(), |list, (name, purpose)| list.line(format!("/{name} – {purpose}")));
    Outcome::say(Styled::from(locale.introduction()).paragraph(list))
}
