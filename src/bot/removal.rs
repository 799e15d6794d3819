//! Delete, Unpublish and Publish again.

use super::action::Verb;
use super::outcome::{Outcome, Stop};
use super::phrases::some_of;
use super::publication::{Publication, TokenRecord};
use super::work::Work;
use super::{landing, results, undo};
use crate::chat::{Outgoing, Style, Styled};
use crate::digest::digest;
use crate::site::plan::Plan;
use crate::site::posts::Post;
use crate::site::remove::{self, Impact, Removal};
use crate::site::{Site, visibility};
use crate::store::{Key, Record};
use std::sync::OnceLock;
use std::time::Duration;

/// How long a post counts as just made.
const FRESH: Duration = Duration::from_secs(24 * 3600);

/// `consent` stands for what a confirmation promised, or names the commit that has just made the post.
/// Whenever it does not match what the removal would do now, the owner is asked.
pub async fn remove(
    work: &Work<'_>,
    removal: Removal,
    token: &str,
    consent: &str,
) -> Result<Outcome, Stop> {
    let locale = work.locale;
    let record = TokenRecord::load(work, token).await?;
    let is_fresh = record.made.as_ref().is_some_and(|(commit, at)| {
        results::short(commit) == consent && *at + FRESH > work.bot.core.clock.now()
    });
    let question = OnceLock::new();
    let plan = |mut site: Site| {
        let question = &question;
        async move {
            work.bot.load_facts(&mut site).await?;
            let post = site.post(token)?;
            let impact = Impact::of(&site, &post);
            let needs_no_question = is_fresh && !impact.reaches_the_owners_work(&site);
            if consent != promise(&site, &post, &impact) && !needs_no_question {
                question.get_or_init(|| confirmation(work, &site, &post, &impact, removal));
                return Ok(Plan::default());
            }
            let wanted = impact.wanted(&site, &post);
            work.bot.load(&mut site, wanted).await?;
            Ok(remove::plan(&site, &post, &impact, removal)?)
        }
    };
    let verb = format!("{removal:?}");
    let landed = match landing::land(
        work,
        &landing::job_event(work, &verb.to_lowercase()),
        &verb,
        None,
        plan,
    )
    .await
    {
        Ok(Some(landed)) => landed,
        Ok(None) => {
            return Ok(question.into_inner().map_or_else(
                || Outcome::say(locale.nothing_to_change()).afresh(),
                Outcome::reply,
            ));
        }
        Err(Stop::Refused(problem)) => return Ok(Outcome::say(locale.problem(&problem)).afresh()),
        Err(stop) => return Err(stop),
    };
    let (title, undo) = (
        &landed.report.title,
        results::undo_button(work, &landed.commit),
    );
    let (message, writes) = match removal {
        Removal::Delete => {
            let mut message = results::summary(work, &landed, locale.deleted(title)).row([undo]);
            let writes = Publication::follow_removal(work, token, &mut message).await?;
            (message, writes)
        }
        Removal::Unpublish => {
            let again = Verb::Republish.button(&locale.publish_again(), token);
            (
                results::summary(work, &landed, locale.unpublished(title)).row([again, undo]),
                vec![Record::new(hiding_key(work, token), &landed.commit).put()],
            )
        }
    };
    Ok(results::committed(work, &landed, message, None)
        .await?
        .writing(writes))
}

/// The commit that hid the post holds its index rows and the links to it, as the owner worded them.
pub async fn republish(work: &Work<'_>, token: &str) -> Result<Outcome, Stop> {
    let mut hidden_by: Option<String> = work.store().value(&hiding_key(work, token)).await?;
    if hidden_by.is_none() {
        hidden_by = TokenRecord::load(work, token).await?.hidden_by;
    }
    let hidden_by = hidden_by.as_deref();
    let plan = |mut site: Site| async move {
        work.bot.load_facts(&mut site).await?;
        let post = site.post(token)?;
        let wanted = visibility::wanted_to_republish(&site, &post);
        work.bot.load(&mut site, wanted).await?;
        let hiding = match hidden_by {
            Some(commit) => undo::reversal(work, &mut site, commit).await?,
            None => None,
        };
        Ok(visibility::republish(
            &site,
            &post,
            hiding.as_ref().map(|(reversal, _)| reversal),
            &work.now(),
        )?)
    };
    let Some(landed) = landing::land(
        work,
        &landing::job_event(work, "republish"),
        "Publish again",
        None,
        plan,
    )
    .await?
    else {
        return Ok(Outcome::say(work.locale.nothing_to_change()).afresh());
    };
    results::committed(work, &landed, results::published(work, &landed), None).await
}

/// Shared by all chats, since any of them may publish the post again.
fn hiding_key(work: &Work, token: &str) -> Key {
    Key::new(work.bot.core.shared("site"), format!("hidden#{token}"))
}

/// Covers the post's content too, so that an old confirmation cannot remove a new post of the same name.
fn promise(site: &Site, post: &Post, impact: &Impact) -> String {
    digest(
        impact
            .linking
            .iter()
            .chain(&impact.mentions)
            .chain(&impact.images)
            .chain(&site.tree.ids(post.paths())),
    )[..10]
        .to_owned()
}

fn confirmation(
    work: &Work,
    site: &Site,
    post: &Post,
    impact: &Impact,
    removal: Removal,
) -> Outgoing {
    let locale = work.locale;
    let languages = post
        .versions
        .iter()
        .map(|version| version.language.tag())
        .collect::<Vec<_>>()
        .join(", ");
    let (question, verb, label) = match removal {
        Removal::Delete => (
            locale.confirm_delete(languages),
            Verb::Delete,
            locale.delete(),
        ),
        Removal::Unpublish => (
            locale.confirm_unpublish(languages),
            Verb::Unpublish,
            locale.unpublish(),
        ),
    };
    let effects = [
        (!impact.indexes.is_empty()).then(|| locale.will_remove_rows(some_of(&impact.indexes))),
        (!impact.linking.is_empty()).then(|| locale.will_unlink(some_of(&impact.linking))),
        (!impact.images.is_empty() && removal == Removal::Delete)
            .then(|| locale.will_remove_images(some_of(&impact.images))),
        (!impact.mentions.is_empty())
            .then(|| locale.mentioned_in_settings(some_of(&impact.mentions))),
    ];
    let text = effects.into_iter().flatten().fold(
        Styled::new(post.title(site), Style::Bold).line(question),
        |text, effect| text.line(format!("• {effect}")),
    );
    Outgoing::new(text).row([
        verb.button_with(
            &label,
            &site.layout.token(&post.id),
            &promise(site, post, impact),
        ),
        Verb::Dismiss.button(&locale.keep_it(), ""),
    ])
}
