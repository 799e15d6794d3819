//! A draft's commit once it has landed: recording it, and answering a request for it that comes again.

use super::action::Verb;
use super::conversation::Conversation;
use super::draft::Draft;
use super::landing::{self, Landed};
use super::outcome::{Outcome, Stop};
use super::publication::{Publication, TokenRecord};
use super::snapshot::Snapshot;
use super::task::Request;
use super::translation::Memo;
use super::work::Work;
use super::{draft_view, results, set_aside, timers};
use crate::chat::{Outgoing, Styled};
use crate::digest::digest;
use crate::site::config::Config;
use crate::site::posts::Post;
use crate::site::{Problem, Site};

/// How the post stands in the repository if it has happened, or if an attempt at it turns out to have landed.
pub async fn already_published(work: &Work<'_>, id: &str) -> Result<Option<Outcome>, Stop> {
    let mut publication = Publication::load(work, id).await?;
    if let Some(landed) = publication.result() {
        if let Some(message) = as_it_stands(work, landed).await? {
            return Ok(Some(Outcome::reply(message)));
        }
        // It was deleted by hand, and can be asked for again.
        publication.withdraw(work.received);
        let mut writes = vec![publication.write(work)];
        writes.extend(set_aside::put(work, &publication.covers));
        work.save(writes).await?;
    }
    let Some(landed) = landing::recover(work, &publication.event(work)).await? else {
        return Ok(None);
    };
    let draft = Draft::load(work, id).await?;
    let memo = Memo::load(work, id).await?;
    let config = work.bot.glance(&[]).await?.config;
    record(work, publication, draft.as_ref(), landed, memo, &config)
        .await
        .map(Some)
}

/// Everything that follows from the commit, to be stored in one write.
pub async fn record(
    work: &Work<'_>,
    mut publication: Publication,
    draft: Option<&Draft>,
    landed: Landed,
    memo: Memo,
    config: &Config,
) -> Result<Outcome, Stop> {
    let mut outcome = match draft {
        Some(draft) if !draft.is_new_post() => {
            results::committed(work, &landed, results::revised(work, &landed), None).await?
        }
        _ => record_new_post(work, &mut publication, draft, &landed, config).await?,
    };
    outcome
        .writes
        .extend(work.bot.remember_left_behind(&landed.report));
    if let Some(draft) = draft
        && landed
            .report
            .draft_version
            .as_ref()
            .is_some_and(|committed| *committed != draft.version())
    {
        // A stalled attempt landed late, with the version that had been approved then.
        let id = digest([&draft.id, &draft.version()]);
        let later = Draft {
            id,
            covers: Default::default(),
            scheduled: None,
            ..draft.clone()
        };
        outcome
            .reply
            .push(Outgoing::new(work.locale.later_version_is_kept()));
        outcome.writes.push(later.write(work));
    }
    publication.landed = Some(landed);
    publication.is_withdrawn = false;
    outcome.leftovers = memo.into_records();
    Ok(outcome.writing([
        publication.write(work),
        Draft::delete(work, &publication.id),
    ]))
}

async fn record_new_post(
    work: &Work<'_>,
    publication: &mut Publication,
    draft: Option<&Draft>,
    landed: &Landed,
    config: &Config,
) -> Result<Outcome, Stop> {
    let mut message = results::published(work, landed);
    let mut writes = Vec::new();
    if let Some(draft) = draft {
        message = draft_view::with_photo_offers(work, draft, message);
        publication.covers.clone_from(&draft.covers);
        publication.photos.clone_from(&draft.photos);
        writes.extend(timers::cancel(work, draft));
    }
    let mut conversation = Conversation::load(work).await?;
    conversation.close(&publication.covers);
    // A `/post` right after the tap repeats it, and is not about some other draft.
    if matches!(work.request, Request::Tap(_)) || conversation.last_post.is_none() {
        conversation.last_post = Some(publication.id.clone());
    }
    writes.push(conversation.write(work));
    if let Some(token) = &landed.report.token {
        let made = Some((landed.commit.clone(), work.bot.core.clock.now()));
        writes.push(
            TokenRecord {
                publication: Some(publication.id.clone()),
                made,
                hidden_by: None,
            }
            .write(work, token),
        );
    }
    let announcement = config
        .channel
        .as_ref()
        .map(|channel| results::announcement(channel, landed));
    Ok(results::committed(work, landed, message, announcement)
        .await?
        .writing(writes))
}

/// From the repository, which is the truth. `None` if the post has been deleted there.
async fn as_it_stands(work: &Work<'_>, landed: &Landed) -> Result<Option<Outgoing>, Stop> {
    let Snapshot { head, mut site } = work.bot.snapshot().await?;
    match site.post(landed.report.token.as_deref().unwrap_or_default()) {
        Ok(post) => {
            work.bot.load_facts(&mut site).await?;
            Ok(Some(described(work, &site, &post, landed)))
        }
        // A head that lags behind the post's own commit lacks the post too, and proves nothing.
        Err(Problem::NoSuchPost)
            if !work
                .bot
                .repo
                .commits_between(&landed.commit, &head.commit)
                .await?
                .is_empty() =>
        {
            Ok(None)
        }
        Err(_) => Ok(Some(repeated(work, landed))),
    }
}

fn described(work: &Work, site: &Site, post: &Post, landed: &Landed) -> Outgoing {
    let locale = work.locale;
    if post.is_hidden(site) {
        let token = site.layout.token(&post.id);
        return Outgoing::new(locale.exists_unpublished(post.title(site))).row([
            Verb::Republish.button(&locale.publish_again(), &token),
            Verb::Delete.button(&locale.delete(), &token),
        ]);
    }
    let mut now = landed.clone();
    now.report.title = post.title(site);
    now.report
        .missing
        .retain(|language| post.version(language).is_none());
    now.report.urls.clear();
    for version in post
        .versions
        .iter()
        .filter(|version| !version.is_hidden(site))
    {
        now.report.urls.push((
            version.language.clone(),
            site.url(&version.path, site.facts(&version.path)),
        ));
    }
    repeated(work, &now)
}

fn repeated(work: &Work, landed: &Landed) -> Outgoing {
    let message = results::published(work, landed);
    Outgoing {
        text: Styled::from(work.locale.already_published()).paragraph(message.text),
        ..message
    }
}
