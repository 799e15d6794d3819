//! The messages that report a commit.

use super::article_view;
use crate::bot::context::outcome::{Next, Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::commit_attempts::{CommitAttempts, Landed};
use crate::bot::records::task;
use crate::bot::request::action::Action;
use crate::bot::request::ids::Consent;
use crate::bot::request::kinds::Request;
use crate::bot::request::phrases::{self, Locale};
use crate::bot::request::watch::{Announcement, Watch};
use crate::chat::{Button, Outgoing, Style, Styled};
use crate::failure::Failure;
use crate::site::change::plan::Report;
use crate::site::change::remove::Removal;
use crate::site::text::language::list_of_tags;
use crate::store::{Expect, Write};

/// Leaves room in the job's one write.
const WATCHES_ENDED_AT_ONCE: usize = 20;

pub struct ResultView<'a> {
    locale: Locale,
    has_model: bool,
    landed: &'a Landed,
    commit_url: String,
}

impl<'a> ResultView<'a> {
    pub fn new(job: &RunningJob, landed: &'a Landed) -> Self {
        let commit_url = job.bot.repo.commit_url(&landed.commit).unwrap_or_default();
        Self {
            locale: job.locale,
            has_model: job.bot.model.is_some(),
            landed,
            commit_url,
        }
    }

    pub fn published(&self) -> Outgoing {
        self.with_post_buttons(format!("✅ {}", self.landed.report.title))
    }

    pub fn revised(&self) -> Outgoing {
        self.with_post_buttons(self.locale.revised(&self.landed.report.title))
    }

    /// The headline, the links, the commit and anything that the owner should know.
    pub fn summary(&self, headline: String) -> Outgoing {
        let commit = Styled::from(self.locale.commit() + " ")
            .then(Styled::link(self.landed.commit.short(), &self.commit_url));
        let mut text = Styled::new(headline, Style::Bold)
            .line(addresses(self.locale, &self.landed.report))
            .line(commit);
        for note in self.notes() {
            text = text.paragraph(note);
        }
        Outgoing::new(text)
    }

    pub fn undo_button(&self) -> Button {
        Action::Undo(self.landed.commit.clone()).button(&self.locale.undo())
    }

    fn notes(&self) -> Vec<String> {
        let locale = self.locale;
        let report = &self.landed.report;
        let mut notes = Vec::new();
        notes.extend(
            report
                .table
                .as_ref()
                .map(|table| locale.listed_under(table)),
        );
        if !report.lost_addresses.is_empty() {
            notes.push(locale.addresses_lost(phrases::some_of(&report.lost_addresses)));
        }
        if !report.missing.is_empty() {
            let missing = list_of_tags(&report.missing);
            notes.push(if self.has_model {
                locale.languages_missing(missing)
            } else {
                locale.translations_owed(missing)
            });
        }
        if !report.left.is_empty() {
            notes.push(locale.languages_left(list_of_tags(&report.left)));
        }
        if !report.masked.is_empty() {
            notes.push(locale.masked_in_translation(list_of_tags(&report.masked)));
        }
        if !report.dead_links.is_empty() {
            notes.push(locale.dead_links(phrases::some_of(&report.dead_links)));
        }
        if !report.unlinked.is_empty() {
            notes.push(locale.links_turned_to_text(phrases::some_of(&report.unlinked)));
        }
        if !report.relinked.is_empty() {
            notes.push(locale.relinked(phrases::some_of(&report.relinked)));
        }
        if !report.dropped_keys.is_empty() {
            notes.push(locale.dropped_keys(phrases::some_of(&report.dropped_keys)));
        }
        if !report.dropped_tags.is_empty() {
            notes.push(locale.dropped_tags(phrases::some_of(&report.dropped_tags)));
        }
        if !report.unbuilt.is_empty() {
            notes.push(locale.languages_unbuilt(list_of_tags(&report.unbuilt)));
        }
        notes
    }

    fn with_post_buttons(&self, headline: String) -> Outgoing {
        let locale = self.locale;
        let post = self.landed.report.token.clone().unwrap_or_default();
        let mut message = self.summary(headline);
        message.text = message
            .text
            .paragraph(Styled::new(locale.reply_to_revise(), Style::Italic));
        let languages = self.landed.report.urls.iter().map(|(language, _)| language);
        message = article_view::with_languages(message, languages, |language| {
            Action::ReadPost(post.clone(), language)
        });
        if !self.landed.report.missing.is_empty() && self.has_model {
            let retry = Action::Translate {
                post: Some(post.clone()),
                consent: None,
            };
            message = message.row([retry.button(&locale.retry_translation())]);
        }
        // The commit is consent enough to remove a post that it has just made.
        let consent = Some(Consent::new(self.landed.commit.short()));
        let remove = |removal| Action::RemovePost {
            removal,
            post: post.clone(),
            consent: consent.clone(),
        };
        message.row([
            remove(Removal::Delete).button(&locale.delete()),
            remove(Removal::Unpublish).button(&locale.unpublish()),
            self.undo_button(),
        ])
    }
}

/// The outcome of a job that has committed: the message, and the build to follow if there can be one.
pub async fn committed(
    job: &RunningJob<'_>,
    landed: &Landed,
    message: Outgoing,
    announcement: Option<Announcement>,
) -> Result<Outcome, Stop> {
    let mut outcome = Outcome::reply(message.clone())
        .writing([CommitAttempts::delete(job.records, &landed.event)]);
    outcome
        .writes
        .extend(job.bot.sites().remember_move(&landed.report));
    if job.request.is_tap() {
        outcome.writes.extend(
            end_outdated_watches(job.records, landed, job.checkpoint().await.status).await?,
        );
    }
    // The bot does not push a local clone, so there only an announcement is worth waiting for the page.
    let can_be_looked_for = landed
        .report
        .evidence
        .as_ref()
        .is_some_and(|evidence| evidence.url.contains("://"));
    let is_local = job.bot.repo.commit_url(&landed.commit).is_none();
    if is_local && !(announcement.is_some() && can_be_looked_for) {
        return Ok(Outcome {
            announcement,
            ..outcome
        });
    }
    let watch = Watch {
        commit: landed.commit.clone(),
        following: landed.commit.clone(),
        since: job.now(),
        token: landed.report.token.clone(),
        title: landed.report.title.clone(),
        result: message,
        shown_in: None,
        result_event: String::new(),
        announcement,
        evidence: landed.report.evidence.clone(),
        deployed: None,
        has_warned: false,
    };
    Ok(outcome.then(Next::Watch(Box::new(watch))))
}

pub fn announcement(channel: &str, report: &Report) -> Announcement {
    let mut text = Styled::new(&report.title, Style::Bold);
    for (language, url) in &report.urls {
        if let Some(url) = url {
            text = text.line(Styled::from(format!("{language}: ")).then(Styled::link(url, url)));
        }
    }
    let message = Outgoing::new(text);
    Announcement {
        channel: channel.to_string(),
        message,
    }
}

/// Those that a new commit makes untrue: of a post that it removes, or in the message that it takes over.
async fn end_outdated_watches(
    records: ChatRecords<'_>,
    landed: &Landed,
    status: Option<i64>,
) -> Result<Vec<Write>, Failure> {
    let mut writes = Vec::new();
    for job in task::unfinished_jobs(records).await? {
        let Some(Request::Watch(watch)) = job.value.request() else {
            continue;
        };
        let is_removed = landed.report.urls.is_empty()
            && watch.token.is_some()
            && watch.token == landed.report.token;
        let is_taken_over = status.is_some() && watch.shown_in == status;
        if watch.commit != landed.commit && (is_removed || is_taken_over) {
            writes.push(Write::Delete(job.key, Expect::Anything));
        }
    }
    writes.truncate(WATCHES_ENDED_AT_ONCE);
    Ok(writes)
}

pub fn address(locale: Locale, url: Option<&str>) -> Styled {
    match url {
        Some(url) => Styled::link(url, url),
        None => locale.address_unknown().into(),
    }
}

fn addresses(locale: Locale, report: &Report) -> Styled {
    let mut text = Styled::default();
    for (language, url) in &report.urls {
        let address = address(locale, url.as_deref());
        text = text.line(Styled::from(format!("{language}: ")).then(address));
    }
    text
}
