//! What the blog has published, for the writer and the chat. It is learnt while the owner talks, so a post need not wait.
//!
//! Failing to learn it never fails a job: without the archive, a model only knows less.

use super::timers;
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::searcher;
use crate::bot::context::site_reader::{HeadAndConfig, SiteReader, Snapshot};
use crate::bot::context::timing::timed;
use crate::bot::records::study::Study;
use crate::digest::digest;
use crate::failure::Failure;
use crate::site::content::convention::expectations::Expectations;
use crate::site::content::portrait::{self, EverySection};
use crate::site::content::search::terms::{self, Term};
use crate::site::content::search::{self, Card};
use crate::site::content::tags::{self, TagsInUse};
use crate::site::text::front_matter::FrontMatter;
use crate::site::text::language::{self, Language};
use crate::store::{Key, Record};
use crate::writing::{Archive, RelatedPost};
use std::time::Duration;
use tokio::time::timeout;

const RELATED_POSTS: usize = 4;
/// Enough to read a few changed posts, or a small blog for the first time.
const CHAT_PATIENCE: Duration = Duration::from_secs(3);
const WRITER_PATIENCE: Duration = Duration::from_millis(1500);
/// The end of a longer conversation says enough of its subject.
const QUERY_BYTES: usize = 20_000;

#[derive(Default)]
pub struct ForWriter {
    pub archive: Archive,
    pub tags: TagsInUse,
}

#[derive(Default)]
pub struct ForChat {
    pub related: Vec<RelatedPost>,
    /// The blog is too large to learn while the owner waits.
    pub needs_study: bool,
}

/// The job that learns the blog in the background. Whatever stops it, the next post reports.
pub async fn study_quietly(job: &RunningJob<'_>) -> Result<Outcome, Stop> {
    let sites = job.bot.sites();
    let studying = async { current_study(sites, sites.head().await?).await };
    if let Err(Stop::Overtaken) = timed("study", studying).await {
        return Err(Stop::Overtaken);
    }
    Ok(Outcome::default())
}

/// Reads only the store, unless the branch has moved since the owner's last message.
pub async fn for_writer(
    job: &RunningJob<'_>,
    head: &HeadAndConfig,
    section: &str,
    language: &Language,
    notes: &str,
) -> ForWriter {
    let sites = job.bot.sites();
    let today = job.local_now().date();
    let recalling = async {
        let study = current_study(sites, head.clone()).await?;
        let is_wanted = |card: &Card| card.language == *language && card.is_on_the_site(today);
        let cards =
            searcher::closest(sites.search(), &terms_of(notes), RELATED_POSTS, is_wanted).await?;
        Ok::<_, Stop>((study, cards))
    };
    let (mut study, cards) = match timed("recall", timeout(WRITER_PATIENCE, recalling)).await {
        Ok(Ok(recalled)) => recalled,
        // The tags change slowly, but a post may have been taken down since.
        _ => {
            let mut stale = last_study(sites).await.unwrap_or_default();
            for portrait in stale.portraits.values_mut() {
                portrait.excerpts.clear();
            }
            (stale, Vec::new())
        }
    };
    let portrait = study.portraits.remove(section).unwrap_or_default();
    let mut archive = Archive {
        tags: portrait.tags,
        excerpts: portrait.excerpts,
        related: Vec::new(),
    };
    let mut related_tags = Vec::new();
    for card in cards {
        related_tags.extend(study.tags.snap(&card.tags));
        let mut post = related_post(card);
        if let (Some(origin), Some(address)) = (&study.origin, &post.address)
            && let Some(path) = address.strip_prefix(origin)
        {
            post.address = Some(path.to_owned());
        }
        archive.related.push(post);
    }
    archive.tags = tags::without_repeats([related_tags, archive.tags].concat());
    ForWriter {
        archive,
        tags: study.tags,
    }
}

pub async fn for_chat(job: &RunningJob<'_>, message: &str) -> ForChat {
    let terms = terms_of(message);
    match timed(
        "recall",
        timeout(CHAT_PATIENCE, related_passages(job, &terms)),
    )
    .await
    {
        Ok(related) => ForChat {
            related: related.unwrap_or_default(),
            needs_study: false,
        },
        Err(_) => ForChat {
            related: Vec::new(),
            needs_study: true,
        },
    }
}

/// Those that the bot writes, the source first. The site is read only if neither the settings nor the study tell.
pub async fn languages(sites: SiteReader<'_>, head: &HeadAndConfig) -> Result<Vec<Language>, Stop> {
    if !sites.blog.languages.is_empty() {
        return Ok(sites.blog.languages.clone());
    }
    let study = last_study(sites).await?;
    if study.as_of == as_of(sites, head) && !study.languages.is_empty() {
        return Ok(study.languages);
    }
    let Snapshot { site, .. } = sites.snapshot_at(head.clone()).await?;
    site.layout.require_answers()?;
    Ok(site.blog.languages)
}

pub async fn tags_in_use(sites: SiteReader<'_>) -> Result<TagsInUse, Failure> {
    Ok(last_study(sites).await?.tags)
}

/// The one call that shows whether the branch has moved also brings the posts' text.
async fn related_passages(job: &RunningJob<'_>, terms: &[Term]) -> Result<Vec<RelatedPost>, Stop> {
    let sites = job.bot.sites();
    let ((mut cards, mut head), study) = tokio::try_join!(closest_with_texts(job, terms), async {
        Ok(last_study(sites).await?)
    })?;
    if study.as_of != as_of(sites, &head) && !timers::is_studying(job).await? {
        learn(sites, head).await?;
        (cards, head) = closest_with_texts(job, terms).await?;
    }
    let mut related = Vec::new();
    for card in cards {
        let Some(text) = head.head.texts.get(&card.path) else {
            continue;
        };
        let (_, body) = FrontMatter::split_leniently(text);
        related.push(RelatedPost {
            passage: search::best_passage(body, terms),
            ..related_post(card)
        });
    }
    Ok(related)
}

async fn closest_with_texts(
    job: &RunningJob<'_>,
    terms: &[Term],
) -> Result<(Vec<Card>, HeadAndConfig), Stop> {
    let sites = job.bot.sites();
    let today = job.local_now().date();
    let cards = searcher::closest(sites.search(), terms, RELATED_POSTS, |card| {
        card.is_on_the_site(today)
    })
    .await?;
    let paths: Vec<_> = cards.iter().map(|card| card.path.clone()).collect();
    Ok((cards, sites.head_with(&paths).await?))
}

async fn current_study(sites: SiteReader<'_>, head: HeadAndConfig) -> Result<Study, Stop> {
    let study = last_study(sites).await?;
    if study.as_of == as_of(sites, &head) {
        return Ok(study);
    }
    learn(sites, head).await
}

async fn learn(sites: SiteReader<'_>, head: HeadAndConfig) -> Result<Study, Stop> {
    let as_of = as_of(sites, &head);
    let Snapshot { site, .. } = sites.snapshot_at(head).await?;
    let indexed = sites.indexed(site).await?;
    let loaded = sites.load(indexed.into_site(), EverySection).await?;
    let site = loaded.site();
    let in_source = site
        .layout
        .folders
        .iter()
        .filter(|folder| folder.language == site.blog.languages[0]);
    let study = Study {
        as_of,
        origin: site.layout.origin.clone(),
        languages: site
            .layout
            .require_answers()
            .map(|()| site.blog.languages.clone())
            .unwrap_or_default(),
        tags: TagsInUse::of(site, in_source),
        portraits: portrait::of_every_section(&loaded),
    };
    for section in &site.layout.sections {
        sites
            .remember_expectations(&section.name, &Expectations::of(site, &section.name))
            .await?;
    }
    sites
        .remember(Record::new(study_key(sites), &study))
        .await?;
    Ok(study)
}

async fn last_study(sites: SiteReader<'_>) -> Result<Study, Failure> {
    Ok(sites
        .core
        .store
        .value(&study_key(sites))
        .await?
        .unwrap_or_default())
}

fn study_key(sites: SiteReader) -> Key {
    sites.site_key("study".into())
}

fn as_of(sites: SiteReader, head: &HeadAndConfig) -> String {
    digest([
        head.head.commit.as_str(),
        &search::EDITION.to_string(),
        sites.blog.url.as_ref().map_or("", url::Url::as_str),
        &language::list_of_tags(&sites.blog.languages),
    ])
}

fn terms_of(text: &str) -> Vec<Term> {
    terms::of_query(&text[text.ceil_char_boundary(text.len().saturating_sub(QUERY_BYTES))..])
}

fn related_post(card: Card) -> RelatedPost {
    RelatedPost {
        title: card.title,
        date: card.date,
        address: card.url,
        summary: card.summary,
        passage: None,
    }
}
