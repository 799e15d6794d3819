//! Telling Telegram where the bot lives and what its commands are.

use super::assemble;
use super::settings::Settings;
use crate::bot::{self, Locale};
use crate::chat::Telegram;
use crate::failure::Failure;
use crate::site::config::Config;
use backon::Retryable;
use std::time::Duration;
use strum::IntoEnumIterator;
use url::Url;

/// The menu is not worth holding up a start for.
const REPOSITORY_PATIENCE: Duration = Duration::from_secs(5);

pub async fn webhook(settings: &Settings, url: &Url) -> anyhow::Result<()> {
    let telegram = assemble::telegram(settings)?;
    let secret = settings.telegram()?.webhook_secret;
    patiently(|| telegram.set_webhook(url, &secret, false)).await?;
    Ok(menu(settings, &telegram).await?)
}

/// Without the blog's settings it lists only the built-in commands. The others work all the same.
pub async fn menu(settings: &Settings, telegram: &Telegram) -> Result<(), Failure> {
    let config = match settings.repo() {
        Ok(repo) => bot::read_config(&*assemble::repo(&repo), REPOSITORY_PATIENCE).await,
        Err(_) => Config::default(),
    };
    for locale in Locale::iter() {
        patiently(|| telegram.set_menu(locale.menu_language(), bot::menu(locale, &config))).await?;
    }
    Ok(())
}

/// Telegram refuses a second `setWebhook` within a second.
pub async fn patiently<T, F: Future<Output = Result<T, Failure>>>(
    call: impl FnMut() -> F,
) -> Result<T, Failure> {
    call.retry(backon::ExponentialBuilder::new().with_max_times(2))
        .when(Failure::is_transient)
        .await
}
