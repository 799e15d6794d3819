//! The messages that report a commit.

use super::action::Verb;
use super::builds::{self, Watch};
use super::landing::Landed;
use super::outcome::{Announcement, Next, Outcome, Stop};
use super::phrases::some_of;
use super::work::Work;
use crate::chat::{Button, Outgoing, Style, Styled};
use crate::site::config::Channel;
use crate::site::language::Language;
use crate::site::plan::Report;

/// The outcome of a job that has committed: the message, and the build to follow if there can be one.
pub async fn committed(
    work: &Work<'_>,
    landed: &Landed,
    message: Outgoing,
    announcement: Option<Announcement>,
) -> Result<Outcome, Stop> {
    let mut outcome = Outcome::reply(message.clone()).writing([landed.forget_attempts(work)]);
    outcome
        .writes
        .extend(builds::outdated_watches(work, landed).await?);
    match work.bot.repo.commit_url(&landed.commit) {
        Some(_) => {
            outcome.next = Next::Watch(Box::new(Watch::new(work, landed, message, announcement)))
        }
        None => outcome.announcement = announcement,
    }
    Ok(outcome)
}

pub fn published(work: &Work, landed: &Landed) -> Outgoing {
    with_post_buttons(
        work,
        landed,
        summary(work, landed, format!("✅ {}", landed.report.title)),
    )
}

pub fn revised(work: &Work, landed: &Landed) -> Outgoing {
    with_post_buttons(
        work,
        landed,
        summary(work, landed, work.locale.revised(&landed.report.title)),
    )
}

/// The headline, the links, the commit and anything that the owner should know.
pub fn summary(work: &Work, landed: &Landed, headline: String) -> Outgoing {
    let (locale, report) = (work.locale, &landed.report);
    let commit = Styled::link(
        short(&landed.commit),
        &work.bot.repo.commit_url(&landed.commit).unwrap_or_default(),
    );
    let mut text = Styled::new(headline, Style::Bold)
        .line(links(report))
        .line(Styled::from(locale.commit() + " ").then(commit));
    let missing = tags(&report.missing);
    let notes = [
        (!missing.is_empty()).then(|| {
            if work.bot.model.is_some() {
                locale.languages_missing(&missing)
            } else {
                locale.translations_owed(&missing)
            }
        }),
        (!report.left.is_empty()).then(|| locale.languages_left(tags(&report.left))),
        (!report.masked.is_empty()).then(|| locale.masked_in_translation(tags(&report.masked))),
        (!report.dead_links.is_empty()).then(|| locale.dead_links(some_of(&report.dead_links))),
        (!report.unlinked.is_empty())
            .then(|| locale.links_turned_to_text(some_of(&report.unlinked))),
        (!report.dropped_keys.is_empty())
            .then(|| locale.dropped_keys(some_of(&report.dropped_keys))),
    ];
    text = notes.into_iter().flatten().fold(text, Styled::paragraph);
    Outgoing::new(text)
}

pub fn undo_button(work: &Work, commit: &str) -> Button {
    Verb::Undo.button(&work.locale.undo(), &commit[..commit.len().min(56)])
}

pub fn announcement(channel: &Channel, landed: &Landed) -> Announcement {
    let message =
        Outgoing::new(Styled::new(&landed.report.title, Style::Bold).line(links(&landed.report)));
    Announcement {
        channel: channel.to_string(),
        message,
    }
}

pub fn with_post_buttons(work: &Work, landed: &Landed, message: Outgoing) -> Outgoing {
    let (locale, token) = (
        work.locale,
        landed.report.token.as_deref().unwrap_or_default(),
    );
    let is_incomplete = !landed.report.missing.is_empty() && work.bot.model.is_some();
    let fresh = short(&landed.commit);
    message
        .row(is_incomplete.then(|| Verb::Translate.button(&locale.retry_translation(), token)))
        .row([
            Verb::Delete.button_with(&locale.delete(), token, fresh),
            Verb::Unpublish.button_with(&locale.unpublish(), token, fresh),
            undo_button(work, &landed.commit),
        ])
}

pub fn short(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}

fn tags(languages: &[Language]) -> String {
    languages
        .iter()
        .map(Language::tag)
        .collect::<Vec<_>>()
        .join(", ")
}

fn links(report: &Report) -> Styled {
    report
        .urls
        .iter()
        .fold(Styled::default(), |text, (language, url)| {
            text.line(Styled::from(format!("{language}: ")).then(Styled::link(url, url)))
        })
}
