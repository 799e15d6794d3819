//! `/translate`: filling in the translations that are missing or out of date.

use super::action::Verb;
use super::leak_guard::LeakGuard;
use super::outcome::{Next, Outcome, Stop};
use super::phrases::some_of;
use super::task::Checkpoint;
use super::translation::{Assignment, Memo};
use super::work::Work;
use super::{landing, results, usage};
use crate::chat::{Outgoing, Style, Styled};
use crate::site::Site;
use crate::site::backlog::Backlog;
use crate::site::catch_up::{self, Owed};
use crate::site::language::Language;
use crate::site::posts::Post;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// More pages than this take several commits, so that one commit's text fits in memory.
const PAGES_PER_COMMIT: usize = 1000;
/// Shared by every attempt and every `/translate`, so that a stop loses nothing.
const MEMO_SCOPE: &str = "catch-up";
const BYTES_PER_TOKEN: u64 = 4;
const REVIEW_BUTTONS: usize = 8;

/// Says how much work there is and what it would replace, and does none.
pub async fn survey(work: &Work<'_>) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let mut site = work.bot.snapshot().await?.site;
    let backlog = load_backlog(work, &mut site, "").await?;
    if backlog.is_empty() {
        return Ok(Outcome::say(locale.all_translated()));
    }
    let consent = backlog.consent();
    let ready = backlog.ready(&consent);
    let mut message = Outgoing::default();
    if !ready.is_empty() {
        message.text = estimate(work, &site, &ready);
    }
    for (page, replaced) in &backlog.replacing {
        let words = Styled::new(
            work.bot.core.secrets.redact(&replaced.join("\n\n")),
            Style::Quote,
        );
        message.text = message
            .text
            .paragraph(locale.would_replace(&page.path))
            .line(words);
    }
    if !backlog.for_review.is_empty() {
        let paths: Vec<_> = backlog
            .for_review
            .iter()
            .map(|page| page.path.clone())
            .collect();
        message.text = message.text.paragraph(locale.need_review(some_of(&paths)));
    }
    if work.bot.model.is_none() {
        return Ok(Outcome::say(message.text.paragraph(locale.needs_model())));
    }
    if !ready.is_empty() {
        let translate = Verb::Translate.button_with(&locale.translate(), "", &consent);
        message = message.row([translate, Verb::Dismiss.button(&locale.not_now(), "")]);
    }
    for post in reviewable(&site, &backlog) {
        message = message.row([Verb::Review.button(
            &locale.review(post.title(&site)),
            &site.layout.token(&post.id),
        )]);
    }
    Ok(Outcome::reply(message))
}

fn estimate(work: &Work, site: &Site, pages: &[Owed]) -> Styled {
    let sizes: BTreeMap<_, _> = site
        .tree
        .files()
        .map(|(path, file)| (path, file.size))
        .collect();
    let tokens = pages
        .iter()
        .map(|page| sizes[page.source.as_str()])
        .sum::<u64>()
        / BYTES_PER_TOKEN;
    let outdated: Vec<_> = pages
        .iter()
        .filter(|page| page.stale_since.is_some())
        .map(|page| page.path.clone())
        .collect();
    let missing = pages.len() - outdated.len();
    let text = Styled::from(work.locale.translations_to_do(
        missing,
        outdated.len(),
        pages.len(),
        tokens.next_multiple_of(100),
    ));
    if outdated.is_empty() {
        text
    } else {
        text.line(work.locale.would_update(some_of(&outdated)))
    }
}

fn reviewable(site: &Site, backlog: &Backlog) -> Vec<Post> {
    let pages = backlog
        .for_review
        .iter()
        .chain(backlog.replacing.iter().map(|(page, _)| page));
    let ids: BTreeSet<_> = pages.filter_map(|page| page.post.as_ref()).collect();
    site.posts()
        .into_iter()
        .filter(|post| ids.contains(&post.id))
        .take(REVIEW_BUTTONS)
        .collect()
}

/// `token` names one post, or is empty for the whole blog. `consent` stands for the replacements that were shown.
pub async fn translate(work: &Work<'_>, token: &str, consent: &str) -> Result<Outcome, Stop> {
    let locale = work.locale;
    if work.bot.model.is_none() {
        return Ok(Outcome::say(locale.needs_model()));
    }
    let batch = work.checkpoint().await.batch;
    let event = landing::job_event(work, &format!("translate-{batch}"));
    let mut memo = Memo::load(work, MEMO_SCOPE).await?;
    let mut site = work.bot.snapshot().await?.site;
    let mut owed = Vec::new();
    if landing::recover(work, &event).await?.is_none() {
        owed = load_batch(work, &mut site, token, consent).await?.pages;
    }
    translate_each(work, &site, &owed, &mut memo).await?;
    let screened = LeakGuard::load(work).await?.screen(&memo.memories, &[], "");
    let memories = &Arc::new(screened.memories);
    let masked = &screened.masked;
    let plan = |mut site: Site| async move {
        let Batch {
            pages: owed,
            has_more,
            left,
        } = load_batch(work, &mut site, token, consent).await?;
        // A thousand pages take long enough to starve the lease's renewal.
        let (memories, now) = (memories.clone(), work.now());
        let planned =
            tokio::task::spawn_blocking(move || catch_up::plan(&site, &owed, &memories, &now))
                .await;
        let mut plan =
            planned.unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()));
        plan.report.title = format!(
            "{} page{}",
            plan.report.pages_written,
            if plan.report.pages_written == 1 {
                ""
            } else {
                "s"
            }
        );
        plan.report.masked.clone_from(masked);
        plan.report.has_more = has_more;
        plan.report.left = left;
        Ok(plan)
    };
    let retry = Verb::Translate.button_with(&locale.retry_translation(), token, consent);
    let Some(landed) = landing::land(work, &event, "Translate", None, plan).await? else {
        if owed.is_empty() {
            return survey(work).await;
        }
        return Ok(Outcome::reply(
            Outgoing::new(locale.nothing_translated()).row([retry]),
        ));
    };
    let message = results::summary(
        work,
        &landed,
        locale.translated(landed.report.pages_written),
    );
    let message = message
        .row((!landed.report.missing.is_empty()).then_some(retry))
        .row([results::undo_button(work, &landed.commit)]);
    let mut outcome = results::committed(work, &landed, message, None).await?;
    // A full commit most of whose pages failed would only fail again.
    if landed.report.has_more
        && landed.report.pages_written * 2 >= PAGES_PER_COMMIT
        && let Some(mut task) = work.job().await.task
    {
        task.checkpoint = Checkpoint {
            batch: batch + 1,
            ..Default::default()
        };
        outcome.next = Next::Again(work.bot.core.clock.now(), Box::new(task));
    }
    // What is left of an incomplete page is worth keeping for the retry.
    outcome.leftovers = if landed.report.missing.is_empty() && token.is_empty() {
        memo.into_records()
    } else {
        Vec::new()
    };
    Ok(outcome)
}

/// One commit's worth of work.
#[derive(Default)]
struct Batch {
    pages: Vec<Owed>,
    has_more: bool,
    /// The languages of the outdated pages that this tap may not change.
    left: Vec<Language>,
}

/// With the files of every outdated page loaded.
async fn load_backlog(work: &Work<'_>, site: &mut Site, token: &str) -> Result<Backlog, Stop> {
    work.bot.load_facts(site).await?;
    work.bot.load_left_behind(site).await?;
    let mut owed = catch_up::owed(site);
    owed.retain(|page| {
        token.is_empty()
            || page
                .post
                .as_ref()
                .is_some_and(|post| site.layout.token(post) == token)
    });
    let outdated = owed.iter().filter(|page| page.stale_since.is_some());
    let wanted = outdated.flat_map(|page| page.wanted(site)).collect();
    work.bot.load(site, wanted).await?;
    Ok(Backlog::sort(site, owed))
}

/// With every file that it needs loaded.
async fn load_batch(
    work: &Work<'_>,
    site: &mut Site,
    token: &str,
    consent: &str,
) -> Result<Batch, Stop> {
    let backlog = load_backlog(work, site, token).await?;
    let mut pages = backlog.ready(consent);
    let has_more = pages.len() > PAGES_PER_COMMIT;
    pages.truncate(PAGES_PER_COMMIT);
    let wanted = pages.iter().flat_map(|page| page.wanted(site)).collect();
    work.bot.load(site, wanted).await?;
    let linked = catch_up::wanted_for_links(site, &pages);
    work.bot.load(site, linked).await?;
    Ok(Batch {
        pages,
        has_more,
        left: backlog.languages_left(consent),
    })
}

/// A post at a time, its languages together, in as few calls as will do.
async fn translate_each(
    work: &Work<'_>,
    site: &Site,
    owed: &[Owed],
    memo: &mut Memo,
) -> Result<(), Stop> {
    let mut done = 0;
    for pages in owed.chunk_by(|a, b| a.source == b.source && a.stale_since == b.stale_since) {
        work.status
            .passing(&work.locale.translating_pages(done, owed.len()));
        done += pages.len();
        let Some((title, texts)) = pages[0].translatable(site) else {
            continue;
        };
        let into: Vec<_> = pages.iter().map(|page| page.language.clone()).collect();
        let assignment = Assignment::new(work, &site.config, &pages[0].source_language, &into);
        memo.translate_all(
            work,
            if owed.len() > pages.len() {
                Assignment {
                    calls_per_minute: 0,
                    ..assignment
                }
            } else {
                assignment
            },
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
