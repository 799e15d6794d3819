//! `/start` and `/help`.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_opening;
use crate::bot::pipeline::timers;
use crate::bot::request::menu;
use crate::bot::request::phrases::Locale;
use crate::chat::Styled;
use crate::repo::Repo;
use crate::site::config::Config;
use std::time::Duration;

/// Help must come even when the repository does not answer.
const PATIENCE: Duration = Duration::from_secs(3);

pub async fn start(job: &RunningJob<'_>) -> Result<Outcome, Stop> {
    let config = site_opening::read_config(&*job.bot.repo, PATIENCE).await;
    timers::start_digest(job, &config).await?;
    tokio::time::timeout(PATIENCE, timers::start_token_reminder(job))
        .await
        .unwrap_or(Ok(()))?;
    Ok(timers::start_study(job, explain(job.locale, &config)).await?)
}

pub async fn help(repo: &dyn Repo, locale: Locale) -> Result<Outcome, Stop> {
    Ok(explain(
        locale,
        &site_opening::read_config(repo, PATIENCE).await,
    ))
}

fn explain(locale: Locale, config: &Config) -> Outcome {
    let mut list = Styled::default();
    for (name, purpose) in menu::menu(locale, config) {
        list = list.line(format!("/{name} – {purpose}"));
    }
    Outcome::say(Styled::from(locale.introduction()).paragraph(list))
}
