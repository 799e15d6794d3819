//! Delete, Unpublish and Publish again.

use super::undo;
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::SiteReader;
use crate::bot::pipeline::results::{self, ResultView};
use crate::bot::pipeline::{landing, removed_posts};
use crate::bot::records::token_record::TokenRecord;
use crate::bot::request::action::Action;
use crate::bot::request::ids::Consent;
use crate::bot::request::phrases::{self, Locale};
use crate::chat::{Outgoing, Style, Styled};
use crate::digest::digest;
use crate::site::change::remove::{self, Impact, Removal};
use crate::site::change::visibility::{self, Republication};
use crate::site::content::loading::EveryPage;
use crate::site::content::posts;
use crate::site::content::site::Site;
use crate::site::ids::{BlobId, CommitId, PostToken};
use crate::site::tree::Tree;
use crate::store::{Key, Record};
use std::time::Duration;

/// How long a post counts as just made.
const FRESH: Duration = Duration::from_hours(24);
const CONSENT_DIGITS: usize = 10;

/// `consent` stands for what a confirmation promised, or names the commit that has just made the post.
/// Whenever it does not match what the removal would do now, the owner is asked.
pub async fn remove(
    job: &RunningJob<'_>,
    removal: Removal,
    token: &PostToken,
    consent: Option<&Consent>,
) -> Result<Outcome, Stop> {
    let locale = job.locale;
    let sites = job.bot.sites();
    let is_fresh = match (TokenRecord::load(job.records, token).await?.made, consent) {
        (Some((commit, at)), Some(consent)) => {
            commit.short() == consent.as_str() && job.now() < at + FRESH
        }
        _ => false,
    };
    let plan = |site| async move {
        let catalogue = sites.load(site, EveryPage).await?;
        let site = catalogue.site();
        let impact = Impact::of(&catalogue, posts::find(site, token)?);
        let needs_no_question = is_fresh && !impact.reaches_the_owners_work(&site.tree);
        if !needs_no_question && consent != Some(&promise(&site.tree, &impact)) {
            return Err(Outcome::reply(confirmation(locale, site, &impact, removal)).into());
        }
        Ok(remove::plan(
            &sites.load(catalogue.into_site(), impact).await?,
            removal,
        )?)
    };
    let verb = match removal {
        Removal::Delete => "Delete",
        Removal::Unpublish => "Unpublish",
    };
    let landed = undo::land_from_a_tap(job, verb, None, plan).await?;
    let view = ResultView::new(job, &landed);
    let title = &landed.report.title;
    let (message, writes) = match removal {
        Removal::Delete => {
            let mut message = view
                .summary(locale.deleted(title))
                .row([view.undo_button()]);
            let writes = removed_posts::follow_removal(job, token, &mut message).await?;
            (message, writes)
        }
        Removal::Unpublish => {
            let again = Action::Republish(token.clone()).button(&locale.publish_again());
            let message = view
                .summary(locale.unpublished(title))
                .row([again, view.undo_button()]);
            (
                message,
                vec![Record::new(hiding_key(sites, token), &landed.commit).put()],
            )
        }
    };
    Ok(results::committed(job, &landed, message, None)
        .await?
        .writing(writes))
}

/// The commit that hid the post holds its index rows and the links to it, as the owner worded them.
pub async fn republish(job: &RunningJob<'_>, token: &PostToken) -> Result<Outcome, Stop> {
    let sites = job.bot.sites();
    let mut hidden_by: Option<CommitId> =
        job.records.store.value(&hiding_key(sites, token)).await?;
    if hidden_by.is_none() {
        hidden_by = TokenRecord::load(job.records, token).await?.hidden_by;
    }
    let reading_hiding = async {
        let Some(commit) = &hidden_by else {
            return Ok(None);
        };
        Ok(undo::reversal(sites.repo, commit)
            .await?
            .map(|(reversal, _)| reversal))
    };
    let (snapshot, hiding) = tokio::try_join!(sites.snapshot(), reading_hiding)?;
    let hiding = &hiding;
    let plan = |site| async move {
        let (site, post) = sites.find_post(site, token).await?;
        let request = Republication {
            post,
            hiding: hiding.clone(),
            now: job.local_now(),
        };
        Ok(visibility::republish(&sites.load(site, request).await?)?)
    };
    let event = landing::job_event(job, "republish");
    let Some(landed) = landing::land(job, &event, "Publish again", Some(snapshot), plan).await?
    else {
        return Ok(Outcome::say(job.locale.nothing_to_change()).in_a_new_message());
    };
    results::committed(
        job,
        &landed,
        ResultView::new(job, &landed).published(),
        None,
    )
    .await
}

fn hiding_key(sites: SiteReader, token: &PostToken) -> Key {
    sites.site_key(format!("hidden#{token}"))
}

/// Covers the post's content too, so that an old confirmation cannot remove a new post of the same name.
fn promise(tree: &Tree, impact: &Impact) -> Consent {
    let mut parts = [&impact.linking[..], &impact.mentions, &impact.images].concat();
    parts.extend(tree.ids(impact.post.paths()).iter().map(BlobId::to_string));
    Consent::new(&digest(parts)[..CONSENT_DIGITS])
}

fn confirmation(locale: Locale, site: &Site, impact: &Impact, removal: Removal) -> Outgoing {
    let post = &impact.post;
    let languages = post
        .files
        .iter()
        .map(|file| file.language.tag())
        .collect::<Vec<_>>()
        .join(", ");
    let (question, label) = match removal {
        Removal::Delete => (locale.confirm_delete(languages), locale.delete()),
        Removal::Unpublish => (locale.confirm_unpublish(languages), locale.unpublish()),
    };
    let mut effects = Vec::new();
    if !impact.indexes.is_empty() {
        effects.push(locale.will_remove_rows(phrases::some_of(&impact.indexes)));
    }
    if !impact.linking.is_empty() {
        effects.push(locale.will_unlink(phrases::some_of(&impact.linking)));
    }
    if !impact.images.is_empty() && removal == Removal::Delete {
        effects.push(locale.will_remove_images(phrases::some_of(&impact.images)));
    }
    if !impact.mentions.is_empty() {
        effects.push(locale.mentioned_in_settings(phrases::some_of(&impact.mentions)));
    }
    let mut text = Styled::new(post.title(site), Style::Bold).line(question);
    for effect in effects {
        text = text.line(format!("• {effect}"));
    }
    let confirm = Action::RemovePost {
        removal,
        post: site.layout.token(&post.id),
        consent: Some(promise(&site.tree, impact)),
    };
    Outgoing::new(text).row([
        confirm.button(&label),
        Action::Dismiss.button(&locale.keep_it()),
    ])
}
