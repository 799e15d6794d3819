//! `oncepress serve`: the bot by long polling.

use super::settings::Settings;
use super::{assemble, register};
use crate::bot::{Bot, Wake};
use crate::chat::{Chat, Telegram};
use crate::failure::{Cause, Failure};
use crate::store::Store;
use anyhow::bail;
use std::sync::Arc;
use std::time::Duration;

/// Under the minute after which proxies drop a silent connection.
const POLL: Duration = Duration::from_secs(50);
/// How late a retry or a scheduled post can be.
const TICK: Duration = Duration::from_secs(5);
/// Holds the wait between failed polls to sixteen seconds.
const MOST_COUNTED_FAILURES: u32 = 6;

/// It may be stopped at any moment: whatever was claimed is taken up at the next start.
pub async fn run(settings: &Settings, store: Arc<dyn Store>) -> anyhow::Result<()> {
    let bot = Arc::new(assemble::bot(settings, assemble::core(settings, store)?)?);
    let telegram = Arc::new(assemble::telegram(settings)?);
    let name = register::patiently(|| telegram.username()).await?;
    if let Err(failure) = register::menu(settings, &telegram).await {
        tracing::warn!(cause = %failure.cause, "command menu not set");
    }
    tracing::info!(bot = name, owners = bot.core.owners.len(), "polling");
    tokio::select! {
        stopped = poll(&bot, &telegram) => stopped,
        () = tick(&bot) => Ok(()),
        interrupted = tokio::signal::ctrl_c() => Ok(interrupted?),
    }
}

async fn poll(bot: &Arc<Bot>, telegram: &Arc<Telegram>) -> anyhow::Result<()> {
    let mut offset = None;
    let mut failures = 0;
    loop {
        match poll_once(bot, telegram, &mut offset).await {
            Ok(()) => failures = 0,
            Err(failure) if failure.detail.contains("webhook is active") => {
                bail!("this bot has a webhook; remove it with `oncepress webhook delete`")
            }
            Err(failure) if matches!(failure.cause, Cause::BadCredentials | Cause::NewerFormat) => {
                return Err(failure.into());
            }
            Err(failure) => {
                failures = (failures + 1).min(MOST_COUNTED_FAILURES);
                tracing::warn!(service = %failure.service, cause = %failure.cause, "polling failed");
                tokio::time::sleep(failure.delay(failures)).await;
            }
        }
    }
}

/// The offset passes an update only once its claim is durable.
async fn poll_once(
    bot: &Arc<Bot>,
    telegram: &Arc<Telegram>,
    offset: &mut Option<i64>,
) -> Result<(), Failure> {
    let updates = telegram.updates(*offset, POLL).await?;
    // All before it is confirmed by now, and after an idle week the next id may be a lower one.
    *offset = None;
    for update in updates {
        let accepted = bot.core.accept_update(&update.body).await?;
        *offset = Some(update.id + 1);
        if let Some(wake) = accepted.wake {
            start_worker(bot, wake);
        }
        if let Some(reply) = accepted.reply {
            tokio::spawn(send_reply(telegram.clone(), reply));
        }
    }
    Ok(())
}

/// Makes the call that a webhook would have put in its response, whose result is lost there too.
async fn send_reply(telegram: Arc<Telegram>, reply: serde_json::Value) {
    if let Some(method) = reply["method"].as_str() {
        telegram.call_method(method, &reply).await.ok();
    }
}

async fn tick(bot: &Arc<Bot>) {
    loop {
        match bot.core.due().await {
            Ok(due) => {
                for wake in bot.tick(due).await {
                    start_worker(bot, wake);
                }
            }
            Err(failure) => tracing::error!(cause = %failure.cause, "tick failed"),
        }
        tokio::time::sleep(TICK.min(bot.core.lease / 2)).await;
    }
}

fn start_worker(bot: &Arc<Bot>, wake: Wake) {
    let bot = bot.clone();
    tokio::spawn(async move {
        if let Err(failure) = bot.work_through(wake, None).await {
            tracing::error!(service = %failure.service, cause = %failure.cause, "worker stopped");
        }
    });
}
