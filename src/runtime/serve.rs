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

const POLL: Duration = Duration::from_secs(50);
const TICK: Duration = Duration::from_secs(5);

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
    let (mut offset, mut failures) = (None, 0);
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
                failures = (failures + 1).min(6);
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
        let accepted = bot.core.accept_update(&update.to_string()).await?;
        *offset = update["update_id"].as_i64().map(|id| id + 1).or(*offset);
        if let Some(wake) = accepted.wake {
            start_worker(bot, wake);
        }
        if let Some(reply) = accepted.reply {
            let telegram = telegram.clone();
            tokio::spawn(async move {
                telegram
                    .call_method(reply["method"].as_str().unwrap_or_default(), &reply)
                    .await
            });
        }
    }
    Ok(())
}

async fn tick(bot: &Arc<Bot>) {
    loop {
        match bot.core.due().await {
            Ok(due) => bot
                .tick(due)
                .await
                .into_iter()
                .for_each(|wake| start_worker(bot, wake)),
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
