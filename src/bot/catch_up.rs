//! `/translate`: filling in the translations that are missing or out of date.

use super::action::Verb;
use super::outcome::{Next, Outcome, Stop};
use super::task::Checkpoint;
use super::translation::{Assignment, Memo};
use super::work::Work;
use super::{landing, leak_guard, results, usage};
use crate::chat::Outgoing;
use crate::site::Site;
use crate::site::catch_up::{self, Owed};
use std::collections::BTreeMap;
use std::sync::Arc;

/// More pages than this take several commits, so that one commit's text fits in memory.
const PAGES_PER_COMMIT: usize = 1000;
/// Shared by every attempt and every `/translate`, so that a stop loses nothing.
const MEMO_SCOPE: &str = "catch-up";
const BYTES_PER_TOKEN: u64 = 4;

/// Says how much work there is, and does none.
pub async fn survey(work: &Work<'_>) -> Result<Outcome, Stop> {
    let (locale, site) = (work.locale, work.bot.survey().await?);
    let owed = catch_up::owed(&site);
    if owed.is_empty() {
        return Ok(Outcome::say(locale.all_translated()));
    }
    let sizes: BTreeMap<_, _> = site.tree.files().map(|(path, file)| (path, file.size)).collect();
    let tokens = owed.iter().map(|page| sizes[page.source.as_str()]).sum::<u64>() / BYTES_PER_TOKEN;
    let stale = owed.iter().filter(|page| page.stale_since.is_some()).count();
    let message =
        Outgoing::new(locale.translations_to_do(owed.len() - stale, stale, owed.len(), tokens.next_multiple_of(100)));
    Ok(Outcome::reply(match work.bot.model {
        Some(_) => {
            message.row([Verb::Translate.button(&locale.translate(), ""), Verb::Dismiss.button(&locale.not_now(), "")])
        }
        None => Outgoing::new(message.text.paragraph(locale.needs_model())),
    }))
}

/// `token` names one post, or is empty for the whole blog.
pub async fn translate(work: &Work<'_>, token: &str) -> Result<Outcome, Stop> {
    let locale = work.locale;
    if work.bot.model.is_none() {
        return Ok(Outcome::say(locale.needs_model()));
    }
    let batch = work.checkpoint().await.batch;
    let event = landing::job_event(work, &format!("translate-{batch}"));
    let mut memo = Memo::load(work, MEMO_SCOPE).await?;
    let mut site = work.bot.snapshot().await?.site;
    let (owed, is_all) = match landing::recover(work, &event).await? {
        Some(_) => (Vec::new(), catch_up::owed(&work.bot.survey().await?).is_empty() || !token.is_empty()),
        None => load_owed(work, &mut site, token).await?,
    };
    translate_each(work, &site, &owed, &mut memo).await?;
    let memories = &Arc::new(leak_guard::without_new_leaks(&leak_guard::scanner(work).await?, &memo.memories));
    let plan = |mut site: Site| async move {
        let (owed, _) = load_owed(work, &mut site, token).await?;
        // A thousand pages take long enough to starve the lease's renewal.
        let (memories, now) = (memories.clone(), work.now());
        let planned = tokio::task::spawn_blocking(move || catch_up::plan(&site, &owed, &memories, &now)).await;
        let mut plan = planned.unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()));
        plan.report.title =
            format!("{} page{}", plan.report.pages_written, if plan.report.pages_written == 1 { "" } else { "s" });
        Ok(plan)
    };
    let retry = Verb::Translate.button(&locale.retry_translation(), token);
    let Some(landed) = landing::land(work, &event, "Translate", None, plan).await? else {
        return Ok(if owed.is_empty() {
            Outcome::say(locale.all_translated())
        } else {
            Outcome::reply(Outgoing::new(locale.nothing_translated()).row([retry]))
        });
    };
    let message = results::summary(work, &landed, locale.translated(landed.report.pages_written));
    let message = message
        .row((!landed.report.missing.is_empty()).then_some(retry))
        .row([results::undo_button(work, &landed.commit)]);
    let mut outcome = results::committed(work, &landed, message, None).await?;
    if let Some(mut task) =
        work.job().await.task.filter(|_| !is_all && landed.report.pages_written * 2 >= PAGES_PER_COMMIT)
    {
        task.checkpoint = Checkpoint { batch: batch + 1, ..Default::default() };
        outcome.next = Next::Again(work.bot.gate.clock.now(), Box::new(task));
    }
    // What is left of an incomplete page is worth keeping for the retry.
    outcome.leftovers =
        if landed.report.missing.is_empty() && token.is_empty() { memo.into_records() } else { Vec::new() };
    Ok(outcome)
}

/// One commit's worth of pages with their files loaded, and whether that is all of them.
async fn load_owed(work: &Work<'_>, site: &mut Site, token: &str) -> Result<(Vec<Owed>, bool), Stop> {
    work.bot.load_facts(site).await?;
    let mut owed = catch_up::owed(site);
    owed.retain(|page| token.is_empty() || page.post.as_ref().is_some_and(|post| site.layout.token(post) == token));
    let is_all = owed.len() <= PAGES_PER_COMMIT;
    owed.truncate(PAGES_PER_COMMIT);
    let wanted = owed.iter().flat_map(|page| page.wanted(site)).collect();
    work.bot.load(site, wanted).await?;
    let linked = catch_up::wanted_for_links(site, &owed);
    work.bot.load(site, linked).await?;
    Ok((owed, is_all))
}

/// A post at a time, its languages together, in as few calls as will do.
async fn translate_each(work: &Work<'_>, site: &Site, owed: &[Owed], memo: &mut Memo) -> Result<(), Stop> {
    let mut done = 0;
    for pages in owed.chunk_by(|a, b| a.source == b.source && a.stale_since == b.stale_since) {
        work.status.passing(&work.locale.translating_pages(done, owed.len()));
        done += pages.len();
        let Some((title, texts)) = pages[0].translatable(site) else { continue };
        let into: Vec<_> = pages.iter().map(|page| page.language.clone()).collect();
        let assignment = Assignment::new(work, &site.config, &pages[0].source_language, &into);
        memo.translate_all(
            work,
            if owed.len() > pages.len() { Assignment { calls_per_minute: 0, ..assignment } } else { assignment },
            &title,
            texts,
        )
        .await?;
        let used = usage::record(work).await?;
        if !used.is_empty() {
            // A job that is getting somewhere has not failed, however often it has been stopped.
            work.update(used, |job| job.attempts = 1).await?;
        }
    }
    Ok(())
}
