//! `oncepress pause` and `oncepress resume`.

use super::output::say;
use super::settings::Settings;
use super::{assemble, aws};
use crate::bot::control;
use crate::clock::Clock;
use crate::store::{Key, Record, Store};
use anyhow::Context;

pub async fn pause(function: &str, store: &(dyn Store + 'static)) -> anyhow::Result<()> {
    let lambda = aws::lambda().await;
    let before = lambda
        .get_function_concurrency()
        .function_name(function)
        .send()
        .await
        .ok()
        .and_then(|reply| reply.reserved_concurrent_executions);
    lambda
        .put_function_concurrency()
        .function_name(function)
        .reserved_concurrent_executions(0)
        .send()
        .await
        .context("cannot pause the function")?;
    say(
        "Paused. No new invocation starts; one that is running goes on to its end. Telegram keeps updates for 24 hours.",
    )?;
    // Pausing twice must not replace the number that `resume` puts back.
    if before != Some(0) {
        store
            .write(vec![Record::new(reservation(), &before).put()])
            .await?;
    }
    Ok(())
}

pub async fn resume(
    function: &str,
    settings: &Settings,
    store: &(dyn Store + 'static),
    drop_pending: bool,
) -> anyhow::Result<()> {
    if drop_pending {
        discard_waiting_work(settings, store).await?;
    }
    let lambda = aws::lambda().await;
    if let Some(reserved) = store.value::<Option<i32>>(&reservation()).await?.flatten() {
        lambda
            .put_function_concurrency()
            .function_name(function)
            .reserved_concurrent_executions(reserved)
            .send()
            .await?;
    } else {
        lambda
            .delete_function_concurrency()
            .function_name(function)
            .send()
            .await?;
    }
    say("Resumed.")
}

async fn discard_waiting_work(
    settings: &Settings,
    store: &(dyn Store + 'static),
) -> anyhow::Result<()> {
    let telegram = assemble::telegram(settings)?;
    let webhook = telegram.webhook_info().await?;
    // Telegram drops pending updates only as part of setting or deleting the webhook.
    if let Some(url) = &webhook.url {
        let secret = settings.telegram()?.webhook_secret;
        telegram.set_webhook(url, &secret, true).await?;
    } else {
        telegram.delete_webhook(true).await?;
    }
    let updates = webhook.pending_update_count;
    let jobs = control::drop_unstarted(store, &Clock::system()).await?;
    say(format!(
        "Discarded {updates} pending updates and {jobs} unstarted jobs."
    ))
}

/// Where the function's own reserved concurrency waits while it is paused.
fn reservation() -> Key {
    Key::new("operations", "reserved-concurrency")
}
