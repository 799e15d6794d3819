//! `oncepress jobs`, on either store.

use super::output::say;
use crate::bot::control::{self, Control, Controlled};
use crate::bot::overview::{JobView, overview};
use crate::clock::Clock;
use crate::jobs::{ARCHIVE_PREFIX, JOB_PREFIX, NOTICE_PREFIX};
use crate::store::Store;
use anyhow::bail;

/// About a screenful. Older jobs are listed only if they need attention.
const FINISHED_SHOWN: usize = 20;

pub async fn list(store: &(dyn Store + 'static), as_json: bool) -> anyhow::Result<()> {
    let views = views(store).await?;
    if as_json {
        return say(serde_json::to_string_pretty(&views)?);
    }
    if views.is_empty() {
        return say("No jobs.");
    }
    for (position, job) in views.iter().enumerate() {
        if position >= FINISHED_SHOWN && !job.needs_attention() {
            continue;
        }
        say(format!(
            "{}  {:<18} {:<10} {}, attempts: {}",
            job.received.strftime("%Y-%m-%d %H:%M:%SZ"),
            job.id,
            job.label,
            job.state,
            job.attempts
        ))?;
        for notice in &job.notices {
            say(format!(
                "    notice {}: {}, attempts: {}",
                notice.id, notice.state, notice.attempts
            ))?;
        }
    }
    Ok(())
}

/// Only the store is changed. The running bot does the rest at its next tick.
pub async fn act(store: &(dyn Store + 'static), control: Control, id: &str) -> anyhow::Result<()> {
    let mut views = views(store).await?;
    views.retain(|job| {
        job.id.as_str() == id || job.notices.iter().any(|notice| notice.id.as_str() == id)
    });
    let chat = match &views[..] {
        [only] => &only.chat,
        [] => bail!("no job or notice has the id \"{id}\"; `oncepress jobs` lists them"),
        _ => bail!("several chats have \"{id}\"; use /jobs in the one that you mean"),
    };
    match control::apply(store, &Clock::system(), chat, control, id).await? {
        Controlled::TooLate => bail!("the commit is under way, so it is too late to cancel"),
        Controlled::NotApplicable => bail!("that does not apply to \"{id}\" in its present state"),
        Controlled::Notice(_) if control == Control::Seen => say("Marked as seen."),
        Controlled::Job { .. } | Controlled::Notice(_) => say("Queued for the bot's next tick."),
    }
}

async fn views(store: &dyn Store) -> anyhow::Result<Vec<JobView>> {
    Ok(overview(
        [
            store.scan(JOB_PREFIX).await?,
            store.scan(ARCHIVE_PREFIX).await?,
        ]
        .concat(),
        store.scan(NOTICE_PREFIX).await?,
    )?)
}
