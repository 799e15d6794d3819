//! The daily digest of feeds.

use super::outcome::{Next, Outcome, Stop};
use super::task::{Request, Task};
use super::work::Work;
use crate::chat::{Button, Outgoing, Style, Styled};
use crate::digest::digest;
use crate::failure::Failure;
use crate::site::config::Config;
use crate::site::dates;
use crate::store::Write;
use crate::web::FeedItem;
use futures::{StreamExt, stream};
use jiff::Timestamp;

const DIGEST_JOB: &str = "digest";
const DEFAULT_TIME: jiff::civil::Time = jiff::civil::time(8, 0, 0, 0);
/// From each feed. The rest wait for the next digest.
const ITEMS_PER_DIGEST: usize = 10;
/// A new feed's backlog is not news.
const ITEMS_AT_FIRST: usize = 3;
const ITEMS_REMEMBERED: usize = 5000;
const FEEDS_AT_ONCE: usize = 4;

pub async fn arm_if_configured(work: &Work<'_>, config: &Config) -> Result<(), Failure> {
    if config.feeds.is_empty() {
        Ok(())
    } else {
        arm(work, config).await
    }
}

/// Starts the recurring job, once, in an owner's private chat. It reads the settings anew each day.
pub async fn arm(work: &Work<'_>, config: &Config) -> Result<(), Failure> {
    let core = &work.bot.core;
    if !core.owners.contains(&work.place.chat) || work.place.topic.is_some() {
        return Ok(());
    }
    let job = Task::new(work.place, work.locale, Request::Digest)
        .into_job(DIGEST_JOB.into(), core.clock.now());
    core.store
        .insert(job.starting_at(next_time(work, config)).record(
            work.chat,
            core.clock.now(),
            core.lease,
        ))
        .await
        .map(drop)
}

pub async fn daily(work: &Work<'_>) -> Result<Outcome, Stop> {
    // A broken repository is reported by the next post. It must not end the digests.
    let config = match work.bot.glance(&[]).await {
        Err(Stop::Failed(failure)) if failure.is_transient() => return Err(failure.into()),
        glance => glance.map(|glance| glance.config).unwrap_or_default(),
    };
    let task = Box::new(Task::new(work.place, work.locale, Request::Digest));
    Ok(Outcome {
        next: Next::Again(next_time(work, &config), task),
        ..news(work, &config).await?
    })
}

pub async fn now(work: &Work<'_>) -> Result<Outcome, Stop> {
    let config = work.bot.glance(&[]).await?.config;
    arm(work, &config).await?;
    match news(work, &config).await? {
        _ if config.feeds.is_empty() => Ok(Outcome::say(work.locale.no_feeds())),
        news if news.reply.is_empty() => {
            Ok(Outcome::say(work.locale.no_news()).writing(news.writes))
        }
        news => Ok(news),
    }
}

/// Items are marked as seen in the same write that queues them, so each is sent once.
async fn news(work: &Work<'_>, config: &Config) -> Result<Outcome, Stop> {
    let mut feeds = config.feeds.clone();
    feeds.sort();
    feeds.dedup();
    let reading: Vec<_> = feeds.iter().map(|url| read_feed(work, url)).collect();
    let mut outcome = Outcome::default();
    for read in stream::iter(reading)
        .buffered(FEEDS_AT_ONCE)
        .collect::<Vec<_>>()
        .await
    {
        let (messages, seen) = read?;
        outcome.reply.extend(messages);
        outcome.writes.extend(seen);
    }
    Ok(outcome)
}

async fn read_feed(work: &Work<'_>, url: &str) -> Result<(Vec<Outgoing>, Option<Write>), Failure> {
    let (name, items) = match work.bot.web.feed(url).await {
        Ok(feed) => feed,
        Err(failure) => {
            return Ok((
                vec![Outgoing::new(
                    work.locale.unreadable_file(url, failure.detail),
                )],
                None,
            ));
        }
    };
    let key = format!("feed#{}", digest([url]));
    let known: Option<Vec<String>> = work.read(&key).await?;
    let mut ids: std::collections::HashSet<_> = known.iter().flatten().cloned().collect();
    let new: Vec<_> = items
        .iter()
        .take(ITEMS_REMEMBERED / 2)
        .filter(|item| ids.insert(digest([&item.id])))
        .collect();
    let sent = if known.is_some() {
        &new[new.len().saturating_sub(ITEMS_PER_DIGEST)..]
    } else {
        &new[..new.len().min(ITEMS_AT_FIRST)]
    };
    let marked = if known.is_some() { sent } else { &new };
    let seen: Vec<_> = marked
        .iter()
        .map(|item| digest([&item.id]))
        .chain(known.into_iter().flatten())
        .take(ITEMS_REMEMBERED)
        .collect();
    let message = |item: &&FeedItem| {
        let text = Styled::new(&item.title, Style::Bold)
            .line(name.as_str())
            .line(Styled::link(&item.url, &item.url));
        Outgoing::new(text.paragraph(work.locale.reply_to_draft()))
            .row(Button::open(work.locale.open_link(), &item.url))
    };
    Ok((
        sent.iter().rev().map(message).collect(),
        Some(work.put(key, &seen)),
    ))
}

fn next_time(work: &Work, config: &Config) -> Timestamp {
    dates::next_time_of_day(config.digest_time.unwrap_or(DEFAULT_TIME), &work.now())
        .map_or(Timestamp::MAX, |next| next.timestamp())
}
