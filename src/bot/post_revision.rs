//! A proposed revision of a published post: working out every file's change, showing it, and committing just that.

use super::draft::{Draft, PostRevision, Purpose};
use super::draft_view::shown;
use super::leak_guard::{LeakGuard, Screened};
use super::outcome::{Outcome, Stop};
use super::publication::Publication;
use super::snapshot::Snapshot;
use super::translation::{Assignment, Memo};
use super::work::{Work, timed};
use super::{attachments, hold, landed_posts, landing, usage};
use crate::digest::digest;
use crate::failure::{Cause, Service};
use crate::site::article::Article;
use crate::site::language::Language;
use crate::site::photos::Images;
use crate::site::plan::Plan;
use crate::site::posts::Post;
use crate::site::revise::{Affected, Handling, Materials, Revision};
use crate::site::{Problem, Site, preview, publish};
use crate::writing::Reviser;
use futures::future::try_join_all;
use std::collections::BTreeMap;

/// For all files together, which keeps a draft and its notice within the store's limit for one record.
const CHANGES_BYTES: usize = 100_000;

/// All that the plan needs besides the repository. Nothing in it costs a model call twice.
struct Prepared {
    article: Article,
    revision: PostRevision,
    memo: Memo,
    screened: Screened,
    images: Images,
    /// Every file's difference, in full.
    differences: Vec<String>,
}

/// Stores the proposal with its preview, and shows it. `snapshot` saves a read.
pub async fn present(
    work: &Work<'_>,
    draft: Draft,
    snapshot: Option<Snapshot>,
) -> Result<Outcome, Stop> {
    let mut snapshot = match snapshot {
        Some(snapshot) => snapshot,
        None => work.bot.snapshot().await?,
    };
    let guard = LeakGuard::load(work).await?;
    let prepared = prepare(work, &guard, &draft, &mut snapshot.site).await?;
    Ok(show(work, draft, prepared))
}

/// Commits only if the plan still is what the preview showed. Otherwise the owner sees the new one.
pub async fn apply(work: &Work<'_>, draft: Draft) -> Result<Outcome, Stop> {
    let guard = LeakGuard::load(work).await?;
    if let Some(held) = hold::held(work, &guard, &draft) {
        return Ok(held);
    }
    let mut snapshot = work.bot.snapshot().await?;
    let prepared = prepare(work, &guard, &draft, &mut snapshot.site).await?;
    if prepared.differences.is_empty() || !is_as_shown(&guard, &draft, &prepared)? {
        return Ok(show(work, draft, prepared).after(work.locale.preview_has_changed()));
    }
    work.status.last_stage(work.locale.stage_committing());
    let (draft, prepared_ref) = (&draft, &prepared);
    let planned = |mut site: Site| async move {
        let post = load(work, &mut site, draft).await?;
        let mut plan = plan(work, &site, &post, draft, prepared_ref)?;
        if preview::differences(&site, &plan) != prepared_ref.differences {
            // The next attempt starts from the new head, and shows what has become of the change.
            return Err(Service::GitHub
                .failed(Cause::Unavailable, "the post changed during the commit")
                .into());
        }
        plan.report.draft_version = Some(draft.version());
        Ok(plan)
    };
    let config = snapshot.site.config.clone();
    let publication = Publication::load(work, &draft.id).await?;
    match landing::land(
        work,
        &publication.event(work),
        "Revise",
        Some(snapshot),
        planned,
    )
    .await?
    {
        Some(landed) => {
            landed_posts::record(
                work,
                publication,
                Some(draft),
                landed,
                prepared.memo,
                &config,
            )
            .await
        }
        None => Ok(Outcome::say(work.locale.nothing_to_change())),
    }
}

fn show(work: &Work, mut draft: Draft, prepared: Prepared) -> Outcome {
    let has_a_question =
        !prepared.revision.choices.is_empty() || !prepared.revision.missing.is_empty();
    if prepared.differences.is_empty() && !has_a_question {
        return Outcome::say(work.locale.nothing_to_change())
            .writing([Draft::delete(work, &draft.id)]);
    }
    draft.purpose = Purpose::RevisesPost(prepared.revision);
    draft.has_text_only_version = false;
    shown(work, &draft).writing([draft.write(work)])
}

/// Keeping a value that the preview showed masked is no news to the owner, who has just ruled on it.
fn is_as_shown(guard: &LeakGuard, draft: &Draft, prepared: &Prepared) -> Result<bool, Stop> {
    let shown = revision_of(draft)?;
    if shown.planned == prepared.revision.planned {
        return Ok(true);
    }
    let masker = guard.masker(draft, &guard.findings(draft));
    Ok(shown.is_masked
        && shown.planned == digest(prepared.differences.iter().map(|file| masker.mask(file))))
}

/// Open findings are masked here, since a translator would respell a private name beyond finding.
async fn prepare(
    work: &Work<'_>,
    guard: &LeakGuard,
    draft: &Draft,
    site: &mut Site,
) -> Result<Prepared, Stop> {
    let post = load(work, site, draft).await?;
    let article = guard.masked(draft);
    let mut revision = revision_of(draft)?.clone();
    let based_on = revision.based_on.clone();
    let change = Revision {
        site,
        post: &post,
        language: &draft.language,
        based_on: &based_on,
        article: &article,
    };
    let allowed = [&draft.cleared[..], &draft.public[..]].concat();

    let affected = change.affected()?;
    revision.choices.clear();
    for translation in affected
        .iter()
        .filter(|translation| needs_care(translation))
    {
        revision.choices.push(translation.language.clone());
    }
    let deciding = affected.iter().map(|translation| async {
        let earlier = revision.handlings.get(&translation.language);
        let mut handling = decide(work, &change, translation, earlier).await?;
        if let Handling::InOwnWords { replacements, .. } = &mut handling {
            let mut pairs: Vec<_> = replacements
                .iter_mut()
                .map(|change| (&change.find, &mut change.with))
                .collect();
            guard.screen_pairs(&mut pairs, &allowed, &article.to_markdown());
        }
        Ok::<_, Stop>((translation.language.clone(), handling))
    });
    let handlings = try_join_all(deciding).await?.into_iter().collect();
    revision.handlings = handlings;

    let (memo, texts) = translate(work, &draft.id, &change, &revision).await?;
    let screened = guard.screen(&memo.memories_of(&texts), &allowed, &article.to_markdown());
    let images = attachments::load_shown(work, draft).await?;
    revision.is_masked = article != draft.article;
    let mut prepared = Prepared {
        article,
        revision,
        memo,
        screened,
        images,
        differences: Vec::new(),
    };
    let plan = plan(work, site, &post, draft, &prepared)?;
    prepared.differences = preview::differences(site, &plan);
    prepared.revision.planned = digest(&prepared.differences);
    prepared.revision.changes = work
        .bot
        .core
        .secrets
        .redact(&abridged(&prepared.differences));
    prepared.revision.missing = plan.report.missing;
    Ok(prepared)
}

fn needs_care(translation: &Affected) -> bool {
    translation.may_hold_owners_words || !translation.matches_block_for_block
}

/// An earlier decision stands while it still applies.
async fn decide(
    work: &Work<'_>,
    change: &Revision<'_>,
    translation: &Affected,
    earlier: Option<&Handling>,
) -> Result<Handling, Stop> {
    match earlier {
        Some(Handling::InOwnWords { based_on, .. }) if *based_on != translation.blob => {}
        Some(Handling::ByBlocks) if !translation.matches_block_for_block => {}
        Some(handling) => return Ok(handling.clone()),
        None => {}
    }
    if needs_care(translation)
        && !translation.difference.is_empty()
        && let Some(model) = usage::model(work).await?
    {
        let reviser = Reviser {
            model,
            meter: &work.meter,
            config: &change.site.config,
        };
        let asking = reviser.repeat_change(
            &translation.words,
            &translation.difference,
            change.language,
            &translation.language,
        );
        match timed("repeat", asking).await {
            Ok(Some(replacements)) => {
                return Ok(Handling::InOwnWords {
                    based_on: translation.blob.clone(),
                    replacements,
                });
            }
            Err(failure) if failure.is_transient() => return Err(failure.into()),
            Ok(None) | Err(_) => {}
        }
    }
    Ok(if translation.matches_block_for_block {
        Handling::ByBlocks
    } else {
        Handling::Undecided
    })
}

/// Also returns every text that was needed.
async fn translate(
    work: &Work<'_>,
    draft_id: &str,
    change: &Revision<'_>,
    revision: &PostRevision,
) -> Result<(Memo, Vec<String>), Stop> {
    let mut languages_by_texts = BTreeMap::<Vec<String>, Vec<Language>>::new();
    for (language, handling) in &revision.handlings {
        languages_by_texts
            .entry(change.translatable(language, handling)?)
            .or_default()
            .push(language.clone());
    }
    let mut memo = Memo::load(work, draft_id).await?;
    for (texts, languages) in &languages_by_texts {
        let assignment = Assignment::new(work, &change.site.config, change.language, languages);
        memo.translate_all(work, assignment, &change.article.title, texts.clone())
            .await?;
    }
    Ok((memo, languages_by_texts.into_keys().flatten().collect()))
}

/// The post, with its files and those that the new text links to.
async fn load(work: &Work<'_>, site: &mut Site, draft: &Draft) -> Result<Post, Stop> {
    let post = work.bot.load_post(site, &revision_of(draft)?.token).await?;
    let linked =
        publish::wanted_for_links(site, &draft.section, &draft.language, &draft.article.body);
    work.bot.load(site, linked).await?;
    Ok(post)
}

fn plan(
    work: &Work,
    site: &Site,
    post: &Post,
    draft: &Draft,
    prepared: &Prepared,
) -> Result<Plan, Problem> {
    let based_on = &prepared.revision.based_on;
    let change = Revision {
        site,
        post,
        language: &draft.language,
        based_on,
        article: &prepared.article,
    };
    let mut plan = change.plan(&Materials {
        handlings: &prepared.revision.handlings,
        memories: &prepared.screened.memories,
        images: &prepared.images,
        date: work.local(draft.saved).date(),
    })?;
    plan.report.masked.clone_from(&prepared.screened.masked);
    Ok(plan)
}

fn revision_of(draft: &Draft) -> Result<&PostRevision, Problem> {
    match &draft.purpose {
        Purpose::RevisesPost(revision) => Ok(revision),
        Purpose::NewPost | Purpose::RevisesDraft(_) => Err(Problem::NoSuchPost),
    }
}

/// Each file gets an equal share of the room, so that every one is named.
pub fn abridged(differences: &[String]) -> String {
    let total: usize = differences.iter().map(String::len).sum();
    let share = if total > CHANGES_BYTES {
        CHANGES_BYTES / differences.len()
    } else {
        total
    };
    let mut sections = Vec::new();
    for difference in differences {
        let (kept, cut) = difference.split_at(difference.floor_char_boundary(share));
        let rest = if cut.is_empty() {
            String::new()
        } else {
            format!("\n… (+{})\n", cut.lines().count())
        };
        sections.push(format!("{kept}{rest}"));
    }
    sections.join("\n")
}
