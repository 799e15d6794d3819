//! A draft in its other languages: translated ahead of its commit, and with the owner's corrections.

use super::archive;
use super::leak_guard::LeakGuard;
use super::translating::{Assignment, SavedTranslations};
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::{HeadAndConfig, SiteReader, Snapshot};
use crate::bot::context::timing::timed;
use crate::bot::records::correction::Correction;
use crate::bot::records::draft::Draft;
use crate::bot::request::action::Action;
use crate::bot::request::command::Command;
use crate::bot::request::ids::DraftId;
use crate::bot::request::kinds::Request;
use crate::failure::Failure;
use crate::site::change::publish::AnyPostIn;
use crate::site::content::article::Article;
use crate::site::content::convention::expectations::Expectations;
use crate::site::content::voice::Voices;
use crate::site::text::language::Language;
use crate::site::text::units::Translations;
use crate::site::text::{diff, replacement};
use crate::writing::Reviser;
use std::time::Duration;

const QUEUE_POLL: Duration = Duration::from_secs(1);
/// About what a post of usual length takes, so that a quick Publish does not throw away calls that are nearly done.
const GRACE: Duration = Duration::from_secs(5);

/// The site, with the files that any new post in `section` needs. Keeps what the next post should know of it.
pub async fn read_section(
    sites: SiteReader<'_>,
    head: HeadAndConfig,
    section: &str,
    remembered: Option<&Expectations>,
) -> Result<(Snapshot, Expectations), Stop> {
    let read = async {
        let Snapshot { head, site } = sites.snapshot_at(head).await?;
        let site = sites.load(site, AnyPostIn(section)).await?.into_site();
        let expectations = Expectations::of(&site, section);
        if remembered != Some(&expectations) {
            sites.remember_expectations(section, &expectations).await?;
        }
        Ok((Snapshot { head, site }, expectations))
    };
    timed("read", read).await
}

/// Whatever is not done when the owner asks for something else is left to Publish, which also reports any failure.
pub async fn ahead(job: &RunningJob<'_>, id: &DraftId) -> Result<Outcome, Stop> {
    let translating = async {
        let Some(draft) = Draft::load(job.records, id).await? else {
            return Ok(());
        };
        if !job.waiting_requests().await?.is_empty() {
            return Ok(());
        }
        let head = job.bot.sites().head().await?;
        let languages = lacking_languages(job, &draft, &head).await?;
        // A translator would respell a private name beyond finding.
        let masked = LeakGuard::load(&job.bot.core).await?.masked(&draft);
        translate(job, &masked, &head, &languages).await.map(drop)
    };
    tokio::select! {
        translated = translating => if let Err(Stop::Overtaken) = translated {
            return Err(Stop::Overtaken);
        },
        () = give_way(job) => {}
    }
    Ok(Outcome::default())
}

/// Those that need the translator: all but the source, and any that the owner has worded for this very text.
pub async fn lacking_languages(
    job: &RunningJob<'_>,
    draft: &Draft,
    head: &HeadAndConfig,
) -> Result<Vec<Language>, Stop> {
    let mut languages = archive::languages(job.bot.sites(), head).await?;
    languages.retain(|language| {
        let is_worded = draft
            .corrections
            .get(language)
            .is_some_and(|own| own.matches(&draft.article));
        *language != draft.language && !is_worded
    });
    Ok(languages)
}

/// Only the blocks that are not translated yet. The section is read meanwhile.
pub async fn translate(
    job: &RunningJob<'_>,
    draft: &Draft,
    head: &HeadAndConfig,
    into: &[Language],
) -> Result<(SavedTranslations, Option<Snapshot>), Stop> {
    let sites = job.bot.sites();
    let (mut saved, expected) = tokio::try_join!(
        SavedTranslations::load(job.records, draft.original_id().as_str()),
        async { Ok(sites.expectations(&draft.section).await?) }
    )?;
    let mut translate_in = async |voices: &Voices| {
        let assignment = Assignment::new(
            &job.bot.allowance,
            &head.config,
            voices,
            &draft.language,
            into,
        );
        saved
            .translate_all(job, assignment, &draft.article.title, draft.texts_in_use())
            .await
    };
    let reading = read_section(sites, head.clone(), &draft.section, expected.as_ref());
    // Only the first time must the translator wait to learn how the blog sounds.
    let (translated, read) = match &expected {
        Some(known) => tokio::join!(translate_in(&known.voices), reading),
        None => {
            let read = reading.await;
            let voices = read.as_ref().map(|(_, found)| found.voices.clone());
            (translate_in(&voices.unwrap_or_default()).await, read)
        }
    };
    translated?;
    Ok((saved, read.ok().map(|(snapshot, _)| snapshot)))
}

/// One language's text as it would be committed, with the source that it stands for. Open findings are masked.
///
/// `None` if the translator fails on a block.
pub async fn text_in(
    job: &RunningJob<'_>,
    draft: &Draft,
    language: &Language,
) -> Result<Option<Correction>, Stop> {
    let (masked, translations) = masked_and_translated(job, draft, language).await?;
    let text = masked.text_in(language, &translations);
    Ok(text.map(|text| Correction::new(&masked.article, text)))
}

/// Brings each corrected language in step with a revised source, in the owner's own words where the two meet.
pub async fn carry_corrections(
    job: &RunningJob<'_>,
    draft: &mut Draft,
    reviser: Option<&Reviser<'_>>,
) -> Result<(), Stop> {
    for (language, stored) in draft.corrections.clone() {
        if stored.matches(&draft.article) {
            continue;
        }
        let (masked, translations) = masked_and_translated(job, draft, &language).await?;
        let own = &masked.corrections[&language];
        let Some(mut carried) = own.carried_to(&masked.article, &translations) else {
            continue;
        };
        if carried.has_overlap
            && let Some(reviser) = reviser
            && let Some(reworded) = in_own_words(reviser, own, &masked, &language).await?
        {
            carried.text = Article {
                tags: carried.text.tags,
                ..reworded
            };
        }
        draft
            .corrections
            .insert(language, Correction::new(&masked.article, carried.text));
    }
    Ok(())
}

async fn in_own_words(
    reviser: &Reviser<'_>,
    own: &Correction,
    draft: &Draft,
    language: &Language,
) -> Result<Option<Article>, Failure> {
    let words = own.text.words();
    let difference = diff::changed_lines(
        &own.source.words().to_markdown(),
        &draft.article.words().to_markdown(),
    );
    let replacements = match reviser
        .repeat_change(&words, &difference, &draft.language, language)
        .await
    {
        Ok(Some(replacements)) => replacements,
        Err(failure) if failure.is_transient() => return Err(failure),
        Ok(None) | Err(_) => return Ok(None),
    };
    let text = replacement::apply_all(&words.to_markdown(), &replacements).ok();
    Ok(text.and_then(|text| Article::parse(&text).ok()))
}

async fn masked_and_translated(
    job: &RunningJob<'_>,
    draft: &Draft,
    language: &Language,
) -> Result<(Draft, Translations), Stop> {
    let (guard, mut saved) = tokio::try_join!(
        LeakGuard::load(&job.bot.core),
        SavedTranslations::load(job.records, draft.original_id().as_str())
    )?;
    let masked = guard.masked(draft);
    let known = saved.by_language.get(language).cloned().unwrap_or_default();
    if masked.text_in(language, &known).is_none() {
        let head = job.bot.sites().head().await?;
        (saved, _) = translate(job, &masked, &head, std::slice::from_ref(language)).await?;
    }
    let mut screened = guard.screen(
        &saved.of_texts(&masked.texts_in_use()),
        &draft.cleared,
        &draft.whole_text(),
    );
    Ok((
        masked,
        screened.translations.remove(language).unwrap_or_default(),
    ))
}

async fn give_way(job: &RunningJob<'_>) {
    loop {
        tokio::time::sleep(QUEUE_POLL).await;
        let Ok(waiting) = job.waiting_requests().await else {
            return;
        };
        match waiting.first() {
            Some(next) if needs_the_translations(next) => return tokio::time::sleep(GRACE).await,
            Some(_) => return,
            None => {}
        }
    }
}

fn needs_the_translations(request: &Request) -> bool {
    matches!(
        request,
        Request::Tap(Action::Publish(_) | Action::ReadDraft(..) | Action::FetchDraft(_, Some(_)))
    ) || request.command() == Some(&Command::Post)
}
