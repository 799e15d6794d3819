//! Following a commit to the site, and saying no more than is known. Only the page itself makes a post live.

use crate::bot::context::outcome::{Next, Outcome, Placement, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::pipeline::served_page::{self, PostNow, Sighting};
use crate::bot::pipeline::{results, timers};
use crate::bot::records::task::Notice;
use crate::bot::request::action::Action;
use crate::bot::request::kinds::Request;
use crate::bot::request::phrases::Locale;
use crate::bot::request::watch::Watch;
use crate::chat::{Outgoing, Recipient, Style, Styled};
use crate::jobs;
use crate::repo::Build;
use std::time::Duration;

/// A run that takes longer is stuck, and the owner is told that it has not finished.
const LONGEST_BUILD: Duration = Duration::from_hours(2);
/// How long a run may take to appear before there is taken to be none.
const LEASES_TO_START: u32 = 5;
/// GitHub Pages lets its caches keep a page for ten minutes.
const CACHE_LIFETIME: Duration = Duration::from_mins(12);
/// For a host that reports nothing to GitHub.
const UNSEEN_BUILD: Duration = Duration::from_mins(30);
/// After bad news, the page is still looked for this long, in case the owner mends the site.
const TIME_TO_MEND: Duration = Duration::from_hours(24);
const PAUSE_AFTER_BAD_NEWS: Duration = Duration::from_mins(5);

struct Look<'a> {
    job: &'a RunningJob<'a>,
    watch: Watch,
    result: Option<Notice>,
}

pub async fn look(job: &RunningJob<'_>, watch: &Watch) -> Result<Outcome, Stop> {
    let key = jobs::notice_key(
        job.records.partition,
        &watch.result_event,
        Recipient::Chat(job.place).name(),
    );
    let mut look = Look {
        job,
        watch: watch.clone(),
        result: job.records.store.value(&key).await?,
    };
    // The result comes first, or its late delivery would replace the news.
    if look
        .result
        .as_ref()
        .is_some_and(|notice| notice.retry_at.is_some())
    {
        return Ok(look.again());
    }
    let mut sighting = served_page::look(job, watch.evidence.as_ref()).await;
    if sighting == Sighting::Missing && watch.has_warned {
        sighting = look.afresh().await?;
    }
    let outcome = match sighting {
        Sighting::Shown => look.good_news(Some(job.locale.live())).await?,
        Sighting::NoLongerWanted => Outcome::default(),
        Sighting::Missing if watch.has_warned && look.is_within(TIME_TO_MEND) => look.again(),
        Sighting::Missing | Sighting::Unknowable if watch.has_warned => Outcome::default(),
        Sighting::Missing => look.while_the_page_is_missing().await?,
        Sighting::Unknowable => look.by_the_build_alone().await?,
    };
    if matches!(outcome.next, Next::Done) {
        timers::start_token_reminder(job).await?;
    }
    Ok(outcome)
}

impl Look<'_> {
    async fn while_the_page_is_missing(mut self) -> Result<Outcome, Stop> {
        let (job, locale) = (self.job, self.job.locale);
        let build = self.build().await?;
        let may_yet_come = match &build {
            Build::Failed { .. } => false,
            Build::Deployed => {
                job.now() < *self.watch.deployed.get_or_insert(job.now()) + CACHE_LIFETIME
            }
            Build::Running => self.is_within(LONGEST_BUILD),
            Build::NotStarted | Build::Cancelled | Build::Unknowable => {
                self.is_within(UNSEEN_BUILD)
            }
        };
        if may_yet_come {
            return Ok(self.again());
        }
        if let Build::Failed { url } = &build {
            let failed = failed(locale, &self.watch, url);
            return Ok(self.bad_news(failed));
        }
        match self.afresh().await? {
            Sighting::Shown => return self.good_news(Some(locale.live())).await,
            Sighting::NoLongerWanted | Sighting::Unknowable => return Ok(Outcome::default()),
            Sighting::Missing => {}
        }
        let Some(evidence) = &self.watch.evidence else {
            return Ok(Outcome::default());
        };
        let title = Styled::new(&self.watch.title, Style::Bold);
        if let Some(found) = served_page::find_in_sitemap(job, evidence).await? {
            let news = title
                .line(locale.live_elsewhere(&found.url, &evidence.url))
                .paragraph(locale.correct_the_pattern(&found.pattern));
            let mut outcome = Outcome::say(news);
            if let Some(announcement) = &self.watch.announcement
                && let Some(PostNow { mut report, .. }) =
                    served_page::post_now(job, &self.watch).await?
            {
                report
                    .urls
                    .retain(|(_, url)| url.as_ref() == Some(&evidence.url));
                for (_, url) in &mut report.urls {
                    *url = Some(found.url.clone());
                }
                outcome.announcement = Some(results::announcement(&announcement.channel, &report));
            }
            return Ok(outcome);
        }
        let why = match build {
            Build::Deployed => locale.deployed_without_the_page(&evidence.url),
            Build::Running => locale.build_unfinished(self.watch.commit.short()),
            _ => locale.page_has_not_appeared(&evidence.url),
        };
        Ok(self.bad_news(Outcome::say(title.line(why))))
    }

    async fn by_the_build_alone(mut self) -> Result<Outcome, Stop> {
        let locale = self.job.locale;
        let build = self.build().await?;
        let may_yet_start = self.is_within(self.job.bot.core.lease * LEASES_TO_START);
        match build {
            Build::Deployed => self.good_news(Some(locale.deployed())).await,
            Build::Failed { url } => Ok(failed(locale, &self.watch, &url)),
            Build::NotStarted | Build::Cancelled if may_yet_start => Ok(self.again()),
            Build::Running if self.is_within(LONGEST_BUILD) => Ok(self.again()),
            Build::Running | Build::Cancelled => Ok(Outcome::say(
                locale.build_unfinished(self.watch.commit.short()),
            )),
            Build::NotStarted | Build::Unknowable => self.good_news(None).await,
        }
    }

    /// A cancelled run is decided by the later commit's, which is followed from then on.
    async fn build(&mut self) -> Result<Build, Stop> {
        let repo = &self.job.bot.repo;
        let build = repo.build(&self.watch.following).await?;
        if build != Build::Cancelled {
            return Ok(build);
        }
        let head = repo.head(&[]).await?.commit;
        if head == self.watch.following {
            return Ok(build);
        }
        self.watch.following = head;
        self.watch.since = self.job.now();
        Ok(Build::Running)
    }

    /// The post may have been revised, moved or removed since, and then the commit's own words never appear.
    async fn afresh(&mut self) -> Result<Sighting, Stop> {
        let job = self.job;
        if self.watch.token.is_none() || job.bot.repo.head(&[]).await?.commit == self.watch.commit {
            return Ok(Sighting::Missing);
        }
        let Some(now) = served_page::post_now(job, &self.watch).await? else {
            return Ok(Sighting::NoLongerWanted);
        };
        if !now.has_moved_on {
            return Ok(Sighting::Missing);
        }
        // The later commit has a watch of its own, so only an announcement is left to wait for.
        if self.watch.announcement.is_none() {
            return Ok(Sighting::NoLongerWanted);
        }
        self.watch.evidence = now.report.evidence;
        Ok(served_page::look(job, self.watch.evidence.as_ref()).await)
    }

    /// The announcement gives the post as it stands now, and there is none for a post that has gone.
    async fn good_news(self, news: Option<String>) -> Result<Outcome, Stop> {
        let mut outcome = Outcome::default();
        if let Some(announcement) = &self.watch.announcement {
            let Some(now) = served_page::post_now(self.job, &self.watch).await? else {
                return Ok(outcome);
            };
            outcome.announcement = Some(results::announcement(&announcement.channel, &now.report));
        }
        Ok(match news {
            Some(news) => with_news(outcome, news, &self.watch, self.result.as_ref()),
            None => outcome,
        })
    }

    fn bad_news(mut self, news: Outcome) -> Outcome {
        self.watch.has_warned = true;
        news.then(self.again().next)
    }

    fn again(self) -> Outcome {
        let mut at = timers::next_look(&self.job.bot.core);
        if self.watch.has_warned {
            at = self.job.now() + PAUSE_AFTER_BAD_NEWS;
        }
        let task = self.job.task_for(Request::Watch(Box::new(self.watch)));
        Outcome::default().then(Next::Again(at, Box::new(task)))
    }

    fn is_within(&self, time: Duration) -> bool {
        self.job.now() < self.watch.since + time
    }
}

/// The result itself gains the news, if it is one message whose id is known.
fn with_news(outcome: Outcome, news: String, watch: &Watch, result: Option<&Notice>) -> Outcome {
    let text = watch.result.text.clone().paragraph(news);
    let was_an_edit = result.is_none_or(|notice| notice.replaces.is_some());
    let is_one_message = watch.result.clone().split().len() == 1;
    match watch.shown_in {
        Some(message_id) if was_an_edit && is_one_message && !watch.has_warned => Outcome {
            reply: vec![Outgoing {
                text,
                ..watch.result.clone()
            }],
            placement: Placement::Replacing(message_id),
            ..outcome
        },
        _ => Outcome {
            reply: vec![Outgoing::new(text)],
            placement: Placement::NewMessage,
            ..outcome
        },
    }
}

fn failed(locale: Locale, watch: &Watch, url: &str) -> Outcome {
    let commit = watch.commit.short();
    let why = if watch.following == watch.commit {
        locale.build_failed(commit)
    } else {
        locale.later_build_failed(commit)
    };
    let undo = Action::Undo(watch.commit.clone()).button(&locale.undo());
    Outcome::reply(
        Outgoing::new(
            Styled::new(&watch.title, Style::Bold)
                .line(why)
                .line(Styled::link(url, url)),
        )
        .row([undo]),
    )
}
