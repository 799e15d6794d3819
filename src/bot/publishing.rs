//! From a draft to its commit: the leak guard, the translations, the plan and the record of the event.

use super::conversation::Conversation;
use super::draft::{Draft, Purpose};
use super::landing::{self, Landed};
use super::outcome::{Outcome, Stop};
use super::publication::{Publication, TokenRecord};
use super::snapshot::{Glance, Snapshot};
use super::translation::{self, Assignment, Memo};
use super::work::{Work, timed};
use super::{attachments, leak_guard, results};
use crate::chat::Outgoing;
use crate::site::photos::Image;
use crate::site::plan::Plan;
use crate::site::publish::{self, NewPost};
use crate::site::units::Memories;
use crate::site::{Problem, Site, revise};

/// Work that was done while the article was being written.
#[derive(Default)]
pub struct Ahead {
    pub glance: Option<Glance>,
    pub snapshot: Option<Snapshot>,
    pub translated: Option<Memo>,
    pub images: Option<Vec<Image>>,
}

impl From<Glance> for Ahead {
    fn from(glance: Glance) -> Self {
        Self { glance: Some(glance), ..Self::default() }
    }
}

/// The recorded result if this post has happened, or if an attempt at it turns out to have landed.
pub async fn already_published(work: &Work<'_>, id: &str) -> Result<Option<Outcome>, Stop> {
    let mut publication = Publication::load(work, id).await?;
    if let Some(landed) = publication.result() {
        // The repository is the truth: a post that was deleted by hand can be asked for again.
        let token = landed.report.token.as_deref().unwrap_or_default();
        let Snapshot { head, site } = work.bot.snapshot().await?;
        // A head that lags behind the post's own commit lacks the post too, and proves nothing.
        let is_deleted = matches!(site.post(token), Err(Problem::NoSuchPost))
            && !work.bot.repo.commits_between(&landed.commit, &head.commit).await?.is_empty();
        if !is_deleted {
            return Ok(Some(results::repeated(work, landed)));
        }
        publication.withdraw();
        work.save(vec![publication.write(work)]).await?;
    }
    // A request that was kept waiting must not bring back what the owner has since deleted or discarded.
    match work.checkpoint().await.generation {
        None => work.save_checkpoint(|checkpoint| checkpoint.generation = Some(publication.generation)).await?,
        Some(asked_in) if asked_in < publication.generation => {
            return Ok(Some(Outcome::say(work.locale.withdrawn_meanwhile())));
        }
        Some(_) => {}
    }
    let Some(landed) = landing::recover(work, &publication.event(work)).await? else { return Ok(None) };
    let (draft, memo) = (Draft::load(work, id).await?, Memo::load(work, id).await?);
    let glance = work.bot.glance(&[]).await?;
    let mut outcome = record(work, publication, draft.as_ref(), landed, memo, &glance).await?;
    // The commit may be an earlier request's, made before the latest turns.
    let asked_for = work.checkpoint().await.covers;
    if draft.is_some_and(|draft| asked_for.keys().any(|order| !draft.covers.contains_key(order))) {
        outcome.reply.push(Outgoing::new(work.locale.later_messages_are_open()));
    }
    Ok(Some(outcome))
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

/// The draft must be stored, and its post must not have happened.
pub async fn publish(work: &Work<'_>, draft: Draft, ahead: Ahead) -> Result<Outcome, Stop> {
    let scanner = leak_guard::scanner(work).await?;
    let findings = leak_guard::findings(&scanner, &draft);
    if !findings.is_empty() {
        return Ok(leak_guard::hold(work, &draft, &findings));
    }
    let glance = match ahead.glance {
        Some(glance) => glance,
        None => work.bot.glance(&[]).await?,
    };
    let (memo, snapshot) = match ahead.translated {
        Some(memo) => (memo, ahead.snapshot),
        None => translate(work, &draft, &glance).await?,
    };
    let images = match ahead.images {
        Some(images) => images,
        None => attachments::load_images(work, &draft.photos).await?,
    };
    work.status.last_stage(work.locale.stage_committing());
    let memories = leak_guard::without_new_leaks(&scanner, &memo.memories);
    let publication = Publication::load(work, &draft.id).await?;
    let verb = if matches!(draft.purpose, Purpose::NewPost) { "Publish" } else { "Revise" };
    let planned = |site| plan(work, site, &draft, &memories, &images);
    match landing::land(work, &publication.event(work), verb, snapshot, planned).await? {
        Some(landed) => record(work, publication, Some(&draft), landed, memo, &glance).await,
        None => Ok(Outcome::say(work.locale.nothing_to_change()).writing([Draft::delete(work, &draft.id)])),
    }
}

async fn translate(work: &Work<'_>, draft: &Draft, glance: &Glance) -> Result<(Memo, Option<Snapshot>), Stop> {
    let mut others = translation::other_languages(work, &draft.language);
    if work.bot.model.is_some() && !others.is_empty() {
        work.status.stage(work.locale.stage_translating());
    }
    let mut memo = Memo::load(work, &draft.id).await?;
    let title = &draft.article.title;
    if let Purpose::RevisesPost { token, .. } = &draft.purpose {
        let mut snapshot = work.bot.snapshot_at(glance.clone()).await?;
        let post = work.bot.load_post(&mut snapshot.site, token).await?;
        others.retain(|language| post.version(language).is_some());
        let changed = revise::translatable(&snapshot.site, &post, &draft.article)?;
        memo.translate_all(work, Assignment::new(work, &glance.config, &draft.language, &others), title, changed)
            .await?;
        return Ok((memo, Some(snapshot)));
    }
    let translating = memo.translate_all(
        work,
        Assignment::new(work, &glance.config, &draft.language, &others),
        title,
        draft.article.translatable(),
    );
    let (translated, snapshot) = tokio::join!(translating, read_ahead(work, glance.clone(), &draft.section));
    translated.map(|()| (memo, snapshot.ok()))
}

async fn plan(
    work: &Work<'_>,
    mut site: Site,
    draft: &Draft,
    memories: &Memories,
    images: &[Image],
) -> Result<Plan, Stop> {
    let article = &draft.article;
    load_for_section(work, &mut site, &draft.section).await?;
    let linked = publish::wanted_for_links(&site, &draft.section, &draft.language, &article.body);
    work.bot.load(&mut site, linked).await?;
    if let Purpose::RevisesPost { token, based_on, .. } = &draft.purpose {
        let post = work.bot.load_post(&mut site, token).await?;
        return Ok(revise::plan(&site, &post, based_on, article, memories)?);
    }
    let nothing = Default::default();
    let translated = |language| Some((article.translated(memories.get(&language).unwrap_or(&nothing))?, language));
    let translations = translation::other_languages(work, &draft.language).into_iter().filter_map(translated);
    let versions: Vec<_> = [(draft.language.clone(), article.clone())]
        .into_iter()
        .chain(translations.map(|(article, language)| (language, article)))
        .collect();
    Ok(publish::plan(
        &site,
        &NewPost {
            section: &draft.section,
            versions: &versions,
            heading: draft.heading.as_deref(),
            images,
            now: work.now(),
        },
    )?)
}

async fn load_for_section(work: &Work<'_>, site: &mut Site, section: &str) -> Result<(), Stop> {
    let wanted = publish::wanted(site, section);
    work.bot.load(site, wanted).await?;
    if publish::needs_facts(site) {
        work.bot.load_facts(site).await?;
    }
    Ok(())
}

/// Everything that follows from the commit, to be stored in one write.
async fn record(
    work: &Work<'_>,
    mut publication: Publication,
    draft: Option<&Draft>,
    landed: Landed,
    memo: Memo,
    glance: &Glance,
) -> Result<Outcome, Stop> {
    let is_new = draft.is_none_or(|draft| matches!(draft.purpose, Purpose::NewPost));
    let message = if is_new { results::published(work, &landed) } else { results::revised(work, &landed) };
    let announcement =
        glance.config.channel.as_ref().filter(|_| is_new).map(|channel| results::announcement(channel, &landed));
    let mut outcome = results::committed(work, &landed, message, announcement).await?;
    publication.covers = draft.map(|draft| draft.covers.clone()).unwrap_or_default();
    if !publication.covers.is_empty() {
        let mut conversation = Conversation::load(work).await?;
        conversation.close(&publication.covers);
        conversation.last_post = Some(publication.id.clone());
        outcome.writes.push(conversation.write(work));
    }
    if let Some(token) = landed.report.token.as_ref().filter(|_| is_new) {
        let made = Some((landed.commit.clone(), work.bot.gate.clock.now()));
        outcome
            .writes
            .push(TokenRecord { publication: Some(publication.id.clone()), made, hidden_by: None }.write(work, token));
    }
    (publication.landed, publication.is_withdrawn) = (Some(landed), false);
    outcome.leftovers = memo.into_records();
    Ok(outcome.writing([publication.write(work), Draft::delete(work, &publication.id)]))
}
