//! `/translate`: filling in the translations that are missing or out of date.

use crate::bot::context::outcome::{Next, Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::SiteReader;
use crate::bot::context::viewer::Viewer;
use crate::bot::pipeline::leak_guard::{LeakGuard, Screened};
use crate::bot::pipeline::results::{self, ResultView};
use crate::bot::pipeline::translating::{Assignment, CATCHING_UP, SavedTranslations};
use crate::bot::pipeline::translation_notes;
use crate::bot::pipeline::{fitting, landing};
use crate::bot::records::refused_replies::RefusedReplies;
use crate::bot::request::action::Action;
use crate::bot::request::ids::Consent;
use crate::bot::request::phrases::{self, Locale};
use crate::chat::{Outgoing, Style, Styled};
use crate::failure::Failure;
use crate::site::change::backlog::{Backlog, Survey};
use crate::site::change::catch_up::{self, CatchUp, OwedTexts};
use crate::site::change::inbound_links;
use crate::site::change::owed::OwedPage;
use crate::site::change::plan::Plan;
use crate::site::change::plan::Report;
use crate::site::content::loading::Loaded;
use crate::site::content::posts::{self, Post};
use crate::site::content::site::Site;
use crate::site::content::voice;
use crate::site::ids::PostToken;
use crate::site::text::language::Language;
use crate::site::tree::Tree;
use jiff::ZonedDateTime;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// More pages than this take several commits, so that one commit's text fits in memory.
const PAGES_PER_COMMIT: usize = 1000;
/// A full commit most of whose pages failed would only fail again.
const PAGES_TO_GO_ON: usize = PAGES_PER_COMMIT / 2;
const BYTES_PER_TOKEN: u64 = 4;
/// The estimate is rough, and is rounded to look it.
const TOKENS_ROUNDED_TO: u64 = 100;
/// When this many posts are refused before any passes, the fault is in the settings and not in the posts.
const REFUSALS_OF_EVERYTHING: usize = 5;
const REVIEW_BUTTONS: usize = 8;

/// One commit's worth of work.
struct Batch {
    pages: Loaded<CatchUp>,
    has_more: bool,
    /// The languages of the outdated pages that this tap may not change.
    left: Vec<Language>,
}

/// Says how much work there is and what it would replace, and does none.
pub async fn survey(sites: SiteReader<'_>, viewer: Viewer) -> Result<Outcome, Stop> {
    let locale = viewer.locale;
    let loaded = sites
        .load(sites.snapshot().await?.site, Survey(None))
        .await?;
    let site = loaded.site();
    let backlog = Backlog::of(&loaded);
    if backlog.is_empty() {
        return Ok(Outcome::say(locale.all_translated()));
    }
    let ready = backlog.ready(true);
    let mut text = if ready.is_empty() {
        Styled::default()
    } else {
        estimate(locale, &site.tree, &ready)
    };
    let relinked = inbound_links::naming_source_files(site, &ready);
    if !relinked.is_empty() {
        text = text.paragraph(locale.may_relink(phrases::some_of(&relinked)));
    }
    for (page, replaced) in &backlog.replacing {
        let words = Styled::new(
            sites.core.secrets.redact(&replaced.join("\n\n")),
            Style::Quote,
        );
        text = text.paragraph(locale.would_replace(&page.path)).line(words);
    }
    if !backlog.for_review.is_empty() {
        text = text.paragraph(locale.need_review(phrases::some_of(
            backlog.for_review.iter().map(|page| &page.path),
        )));
    }
    if !viewer.has_model {
        return Ok(Outcome::say(text.paragraph(locale.needs_model())));
    }
    let mut message = Outgoing::new(text);
    if !ready.is_empty() {
        let translate = Action::Translate {
            post: None,
            consent: Some(Consent::new(backlog.fingerprint())),
        };
        message = message.row([
            translate.button(&locale.translate()),
            Action::Dismiss.button(&locale.not_now()),
        ]);
    }
    for post in reviewable(site, &backlog) {
        message = message
            .row([Action::Review(site.layout.token(&post.id))
                .button(&locale.review(post.title(site)))]);
    }
    Ok(Outcome::reply(message))
}

pub async fn translate(
    job: &RunningJob<'_>,
    post: Option<&PostToken>,
    consent: Option<&Consent>,
) -> Result<Outcome, Stop> {
    job.require_model()?;
    let locale = job.locale;
    let sites = job.bot.sites();
    let number = job.checkpoint().await.batch;
    let event = landing::job_event(job, &format!("translate-{number}"));
    let mut saved = SavedTranslations::load(job.records, CATCHING_UP).await?;
    let mut had_work = false;
    let mut refused = Vec::new();
    if landing::recover(job.records, sites.repo, &event)
        .await?
        .is_none()
    {
        let batch = load_batch(sites, sites.snapshot().await?.site, post, consent).await?;
        had_work = !batch.pages.request().0.is_empty();
        refused = translate_each(job, &batch.pages, &mut saved).await?;
    }
    let screened = &Arc::new(LeakGuard::load(&job.bot.core).await?.screen(
        &saved.by_language,
        &[],
        "",
    ));
    let planned = |site| async move {
        let batch = load_batch(sites, site, post, consent).await?;
        Ok(plan(batch, screened.clone(), job.local_now()).await)
    };
    let retry = Action::Translate {
        post: post.cloned(),
        consent: consent.cloned(),
    }
    .button(&locale.retry_translation());
    let landed = match landing::land(job, &event, "Translate", None, planned).await? {
        Some(landed) => landed,
        None if had_work => {
            let mut outcome =
                Outcome::reply(Outgoing::new(locale.nothing_translated()).row([retry]));
            let report = Report {
                token: post.cloned(),
                missing: saved
                    .remarks
                    .refused
                    .iter()
                    .map(|refusal| refusal.language.clone())
                    .collect(),
                ..Report::default()
            };
            translation_notes::add(job, &mut outcome, &report, &saved);
            return Ok(outcome);
        }
        None => return survey(sites, job.viewer()).await,
    };

    let report = &landed.report;
    let view = ResultView::new(job, &landed);
    let mut message = view.summary(locale.translated(report.pages_written));
    if let Some((_, failure)) = refused.first() {
        let titles = phrases::some_of(refused.iter().map(|(title, _)| title));
        let note = locale.posts_refused(titles, locale.failure(failure));
        message.text = message.text.paragraph(sites.core.secrets.redact(&note));
    }
    if !report.missing.is_empty() {
        message = message.row([retry]);
    }
    let mut outcome =
        results::committed(job, &landed, message.row([view.undo_button()]), None).await?;
    let about_the_post = Report {
        token: post.cloned(),
        ..report.clone()
    };
    translation_notes::add(job, &mut outcome, &about_the_post, &saved);
    if report.has_more && report.pages_written >= PAGES_TO_GO_ON {
        let mut task = job.task_for(job.request.clone());
        task.checkpoint.batch = number + 1;
        outcome.next = Next::Again(job.now(), Box::new(task));
    }
    // What is left of an incomplete page is worth keeping for the retry.
    if report.missing.is_empty() && post.is_none() {
        outcome.leftovers = saved.keys;
    }
    Ok(outcome)
}

/// The owner overrules the checks, for the replies that were shown and no others.
pub async fn use_anyway(
    job: &RunningJob<'_>,
    post: Option<&PostToken>,
    shown: &Consent,
) -> Result<Outcome, Stop> {
    let Some(RefusedReplies(replies)) = RefusedReplies::load(job.records, shown).await? else {
        return Ok(Outcome::say(job.locale.stale_button()));
    };
    let pieces = replies
        .into_iter()
        .map(|(language, source, reply)| (language, [(source, reply)].into()));
    SavedTranslations::load(job.records, CATCHING_UP)
        .await?
        .adopt(job, pieces.collect())
        .await?;
    translate(job, post, None).await
}

fn estimate(locale: Locale, tree: &Tree, pages: &[OwedPage]) -> Styled {
    let bytes: u64 = pages
        .iter()
        .filter_map(|page| tree.size(&page.source))
        .sum();
    let tokens = (bytes / BYTES_PER_TOKEN).next_multiple_of(TOKENS_ROUNDED_TO);
    let outdated: Vec<_> = pages
        .iter()
        .filter(|page| page.stale_since.is_some())
        .map(|page| page.path.clone())
        .collect();
    let missing = pages.len() - outdated.len();
    let text =
        Styled::from(locale.translations_to_do(missing, outdated.len(), pages.len(), tokens));
    if outdated.is_empty() {
        text
    } else {
        text.line(locale.would_update(phrases::some_of(&outdated)))
    }
}

fn reviewable(site: &Site, backlog: &Backlog) -> Vec<Post> {
    let pages = backlog
        .for_review
        .iter()
        .chain(backlog.replacing.iter().map(|(page, _)| page));
    let ids: BTreeSet<_> = pages.filter_map(|page| page.post.as_ref()).collect();
    posts::all(site)
        .into_iter()
        .filter(|post| ids.contains(&post.id))
        .take(REVIEW_BUTTONS)
        .collect()
}

async fn load_batch(
    sites: SiteReader<'_>,
    site: Site,
    post: Option<&PostToken>,
    consent: Option<&Consent>,
) -> Result<Batch, Stop> {
    site.layout.require_answers()?;
    let surveyed = sites.load(site, Survey(post)).await?;
    let backlog = Backlog::of(&surveyed);
    let may_replace = consent.is_some_and(|consent| consent.as_str() == backlog.fingerprint());
    let mut pages = backlog.ready(may_replace);
    let has_more = pages.len() > PAGES_PER_COMMIT;
    pages.truncate(PAGES_PER_COMMIT);
    Ok(Batch {
        pages: sites.load(surveyed.into_site(), CatchUp(pages)).await?,
        has_more,
        left: backlog.languages_left(may_replace),
    })
}

/// A post at a time, its languages together, in as few calls as will do.
///
/// Returns the title of each post that the provider refused, with its reason.
async fn translate_each(
    job: &RunningJob<'_>,
    pages: &Loaded<CatchUp>,
    saved: &mut SavedTranslations,
) -> Result<Vec<(String, Failure)>, Stop> {
    let mut refused = Vec::new();
    let mut has_translated = false;
    let total = pages.request().0.len();
    let mut done = 0;
    let mut voices_by_section = BTreeMap::new();
    for OwedTexts {
        title,
        description,
        section,
        texts,
        from,
        into,
    } in catch_up::owed_texts(pages)
    {
        job.status
            .partial(&job.locale.translating_pages(done, total));
        done += into.len();
        let voices = voices_by_section
            .entry(section.clone())
            .or_insert_with(|| voice::voices(pages.site(), &section));
        let mut assignment = Assignment::new(
            &job.bot.allowance,
            &pages.site().config,
            voices,
            &from,
            &into,
        );
        if total > into.len() {
            assignment.calls_per_minute = 0;
        }
        match saved.translate_all(job, assignment, &title, texts).await {
            Err(Stop::Failed(failure)) if failure.may_be_about_the_text() => {
                if !has_translated && (done == total || refused.len() == REFUSALS_OF_EVERYTHING) {
                    return Err(failure.into());
                }
                refused.push((title, failure));
                continue;
            }
            translated => translated?,
        }
        has_translated = true;
        fitting::fit_translations(job, saved, pages.site(), &section, [&title, &description])
            .await?;
        let used = job.take_usage().await?;
        if !used.is_empty() {
            // A job that is getting somewhere has not failed, however often it has been stopped.
            job.update(used, |stored| stored.attempts = 1).await?;
        }
    }
    Ok(refused)
}

/// On another thread, since a thousand pages take long enough to starve the lease's renewal.
async fn plan(batch: Batch, screened: Arc<Screened>, now: ZonedDateTime) -> Plan {
    let planning = tokio::task::spawn_blocking(move || {
        let mut plan = catch_up::plan(&batch.pages, &screened.translations, &now);
        let report = &mut plan.report;
        let plural = if report.pages_written == 1 { "" } else { "s" };
        report.title = format!("{} page{plural}", report.pages_written);
        report.masked.clone_from(&screened.masked);
        report.has_more = batch.has_more;
        report.left = batch.left;
        plan
    });
    planning
        .await
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))
}
