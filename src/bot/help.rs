//! `/start` and `/help`.

use super::command::menu;
use super::feeds;
use super::outcome::{Outcome, Stop};
use super::snapshot::read_config;
use super::work::Work;
use crate::chat::Styled;
use crate::site::config::Config;
use std::time::Duration;

/// Help must come even when the repository does not answer.
const PATIENCE: Duration = Duration::from_secs(3);

pub async fn start(work: &Work<'_>) -> Result<Outcome, Stop> {
    let config = read_config(&*work.bot.repo, PATIENCE).await;
    feeds::arm(work, &config).await?;
    Ok(explain(work, &config))
}

pub async fn help(work: &Work<'_>) -> Result<Outcome, Stop> {
    Ok(explain(work, &read_config(&*work.bot.repo, PATIENCE).await))
}

fn explain(work: &Work, config: &Config) -> Outcome {
    let locale = work.locale;
    let commands = menu(locale, config);
    let list = commands
        .iter()
        .fold(Styled::default(), |list, (name, purpose)| {
            list.line(format!("/{name} – {purpose}"))
        });
    Outcome::say(Styled::from(locale.introduction()).paragraph(list))
}
