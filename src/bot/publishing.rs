//! From a new post's draft to its commit: the leak guard, the translations and the plan.

use super::draft::Draft;
use super::leak_guard::{LeakGuard, Screened};
use super::outcome::{Outcome, Stop};
use super::publication::Publication;
use super::snapshot::{Glance, Snapshot};
use super::translation::{self, Assignment, Memo};
use super::work::{Work, timed};
use super::{attachments, hold, landed_posts, landing};
use crate::site::Site;
use crate::site::photos::Images;
use crate::site::plan::Plan;
use crate::site::publish::{self, NewPost};

/// Work that was done while the article was being written.
#[derive(Default)]
pub struct Ahead {
    pub glance: Option<Glance>,
    pub snapshot: Option<Snapshot>,
    pub translated: Option<Memo>,
    pub images: Option<Images>,
}

impl From<Glance> for Ahead {
    fn from(glance: Glance) -> Self {
        Self {
            glance: Some(glance),
            ..Self::default()
        }
    }
}

/// The site, with the files that any new post in `section` needs.
pub async fn read_ahead(work: &Work<'_>, glance: Glance, section: &str) -> Result<Snapshot, Stop> {
    let read = async {
        let mut snapshot = work.bot.snapshot_at(glance).await?;
        load_for_section(work, &mut snapshot.site, section).await?;
        Ok(snapshot)
    };
    timed("read", read).await
}

/// Commits this version of the draft and no other. It must be stored, and its post must not have happened.
pub async fn publish(work: &Work<'_>, mut draft: Draft, ahead: Ahead) -> Result<Outcome, Stop> {
    let guard = LeakGuard::load(work).await?;
    if !guard.open_findings(&draft).is_empty() {
        return Ok(hold_back(work, &guard, draft));
    }
    let glance = match ahead.glance {
        Some(glance) => glance,
        None => work.bot.glance(&[]).await?,
    };
    let (memo, snapshot) = match ahead.translated {
        Some(memo) => (memo, ahead.snapshot),
        None => translate(work, &draft, &glance).await?,
    };
    let suspects = guard.suspects(&draft, &memo.memories);
    if !suspects.is_empty() {
        draft.suspects.extend(suspects);
        return Ok(hold_back(work, &guard, draft));
    }
    let images = match ahead.images {
        Some(images) => images,
        None => attachments::load_shown(work, &draft).await?,
    };
    work.status.last_stage(work.locale.stage_committing());
    let in_use = memo.memories_of(&draft.article.translatable());
    let screened = guard.screen(&in_use, &draft.cleared, &draft.article.to_markdown());
    let publication = Publication::load(work, &draft.id).await?;
    let planned = |site| plan(work, site, &draft, &screened, &images);
    match landing::land(work, &publication.event(work), "Publish", snapshot, planned).await? {
        Some(landed) => {
            landed_posts::record(
                work,
                publication,
                Some(&draft),
                landed,
                memo,
                &glance.config,
            )
            .await
        }
        None => Ok(Outcome::say(work.locale.nothing_to_change())),
    }
}

/// A timer that has gone off is spent, so the draft must not claim to be scheduled.
fn hold_back(work: &Work, guard: &LeakGuard, mut draft: Draft) -> Outcome {
    draft
        .scheduled
        .take_if(|at| *at <= work.bot.core.clock.now());
    hold::message(work, guard, &draft).writing([draft.write(work)])
}

async fn translate(
    work: &Work<'_>,
    draft: &Draft,
    glance: &Glance,
) -> Result<(Memo, Option<Snapshot>), Stop> {
    let others = translation::other_languages(work, &draft.language);
    if work.bot.model.is_some() && !others.is_empty() {
        work.status.stage(work.locale.stage_translating());
    }
    let mut memo = Memo::load(work, &draft.id).await?;
    let assignment = Assignment::new(work, &glance.config, &draft.language, &others);
    let translating = memo.translate_all(
        work,
        assignment,
        &draft.article.title,
        draft.article.translatable(),
    );
    let (translated, snapshot) = tokio::join!(
        translating,
        read_ahead(work, glance.clone(), &draft.section)
    );
    translated?;
    Ok((memo, snapshot.ok()))
}

async fn plan(
    work: &Work<'_>,
    mut site: Site,
    draft: &Draft,
    screened: &Screened,
    images: &Images,
) -> Result<Plan, Stop> {
    let article = &draft.article;
    load_for_section(work, &mut site, &draft.section).await?;
    let linked = publish::wanted_for_links(&site, &draft.section, &draft.language, &article.body);
    work.bot.load(&mut site, linked).await?;
    let nothing = Default::default();
    let mut versions = vec![(draft.language.clone(), article.clone())];
    for language in translation::other_languages(work, &draft.language) {
        if let Some(translated) =
            article.translated(screened.memories.get(&language).unwrap_or(&nothing))
        {
            versions.push((language, translated));
        }
    }
    let new = NewPost {
        section: &draft.section,
        versions: &versions,
        heading: draft.heading.as_deref(),
        images,
        now: work.now(),
    };
    let mut plan = publish::plan(&site, &new)?;
    plan.report.masked.clone_from(&screened.masked);
    plan.report.draft_version = Some(draft.version());
    Ok(plan)
}

async fn load_for_section(work: &Work<'_>, site: &mut Site, section: &str) -> Result<(), Stop> {
    let wanted = publish::wanted(site, section);
    work.bot.load(site, wanted).await?;
    if publish::needs_facts(site) {
        work.bot.load_facts(site).await?;
    }
    Ok(())
}
