//! Telling Telegram where the bot lives and what its commands are.

use super::assemble;
use super::settings::Settings;
use crate::bot::{self, Locale};
use crate::chat::Telegram;
use crate::failure::Failure;
use backon::Retryable;
use strum::IntoEnumIterator;
use url::Url;

pub async fn webhook(settings: &Settings, url: &Url) -> anyhow::Result<()> {
    let (telegram, secret) = (assemble::telegram(settings)?, settings.telegram()?.webhook_secret);
    patiently(|| telegram.set_webhook(url, &secret, false)).await?;
    Ok(menu(&telegram).await?)
}

pub async fn menu(telegram: &Telegram) -> Result<(), Failure> {
    for locale in Locale::iter() {
        patiently(|| telegram.set_menu(locale.menu_language(), bot::menu(locale))).await?;
    }
    Ok(())
}

/// Telegram refuses a second `setWebhook` within a second.
pub async fn patiently<T, F: Future<Output = Result<T, Failure>>>(call: impl FnMut() -> F) -> Result<T, Failure> {
    call.retry(backon::ExponentialBuilder::new().with_max_times(2)).when(Failure::is_passing).await
}
