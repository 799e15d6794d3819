//! `/feeds`, and the daily digest.

use crate::bot::context::outcome::{Next, Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::pipeline::timers;
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::request::kinds::Request;
use crate::bot::request::phrases::Locale;
use crate::chat::{Button, Outgoing, Style, Styled};
use crate::digest::digest;
use crate::failure::Failure;
use crate::site::config::Config;
use crate::web::Web;
use futures::{StreamExt, stream};
use std::collections::{BTreeSet, HashSet};

/// From each feed. The rest wait for the next digest.
const ITEMS_PER_DIGEST: usize = 10;
/// A new feed's backlog is not news.
const ITEMS_AT_FIRST: usize = 3;
/// Their ids fit one record.
const ITEMS_REMEMBERED: usize = 5000;
/// Fewer than are remembered, so that a long feed's old items do not come round again.
const ITEMS_READ: usize = ITEMS_REMEMBERED / 2;
const FEEDS_AT_ONCE: usize = 4;

pub async fn daily(job: &RunningJob<'_>) -> Result<Outcome, Stop> {
    let config = match job.bot.sites().head().await {
        Ok(head) => head.config,
        Err(Stop::Failed(failure)) if failure.is_transient() => return Err(failure.into()),
        // A broken repository is reported by the next post. It must not end the digests.
        Err(_) => Config::default(),
    };
    let next = Next::Again(
        timers::next_digest(&config, &job.local_now()),
        Box::new(job.task_for(Request::Digest)),
    );
    Ok(news(job, &config).await?.then(next))
}

pub async fn now(job: &RunningJob<'_>) -> Result<Outcome, Stop> {
    let config = job.bot.sites().head().await?.config;
    timers::start_digest(job, &config).await?;
    if config.feeds.is_empty() {
        return Ok(Outcome::say(job.locale.no_feeds()));
    }
    let mut news = news(job, &config).await?;
    if news.reply.is_empty() {
        news.reply.push(Outgoing::new(job.locale.no_news()));
    }
    Ok(news)
}

/// Items are marked as seen in the same write that queues them, so each is sent once.
async fn news(job: &RunningJob<'_>, config: &Config) -> Result<Outcome, Stop> {
    let feeds: BTreeSet<_> = config.feeds.iter().collect();
    let reading: Vec<_> = feeds
        .into_iter()
        .map(|url| read_feed(&job.bot.web, job.records, job.locale, url))
        .collect();
    let mut all = Outcome::default();
    for one in stream::iter(reading)
        .buffered(FEEDS_AT_ONCE)
        .collect::<Vec<_>>()
        .await
    {
        let one = one?;
        all.reply.extend(one.reply);
        all.writes.extend(one.writes);
    }
    Ok(all)
}

async fn read_feed(
    web: &Web,
    records: ChatRecords<'_>,
    locale: Locale,
    url: &str,
) -> Result<Outcome, Failure> {
    let (name, mut items) = match web.feed(url).await {
        Ok(feed) => feed,
        Err(failure) => return Ok(Outcome::say(locale.unreadable_file(url, failure.detail))),
    };
    let key = format!("feed#{}", digest([url]));
    let known: Option<Vec<String>> = records.read(&key).await?;
    let mut ids: HashSet<_> = known.iter().flatten().cloned().collect();
    items.truncate(ITEMS_READ);
    items.retain(|item| ids.insert(digest([&item.id])));
    // The newest come first in a feed.
    let (to_send, to_mark) = if known.is_some() {
        let oldest = &items[items.len().saturating_sub(ITEMS_PER_DIGEST)..];
        (oldest, oldest)
    } else {
        (&items[..items.len().min(ITEMS_AT_FIRST)], &items[..])
    };
    let mut seen: Vec<_> = to_mark.iter().map(|item| digest([&item.id])).collect();
    seen.extend(known.unwrap_or_default());
    seen.truncate(ITEMS_REMEMBERED);
    let mut outcome = Outcome::default().writing([records.put(key, &seen)]);
    for item in to_send.iter().rev() {
        let text = Styled::new(&item.title, Style::Bold)
            .line(name.as_str())
            .line(Styled::link(&item.url, &item.url));
        let message = Outgoing::new(text.paragraph(locale.reply_to_draft()));
        outcome
            .reply
            .push(message.row(Button::open(locale.open_link(), &item.url)));
    }
    Ok(outcome)
}
