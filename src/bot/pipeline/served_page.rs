//! Looking for a post on the site itself.

use crate::bot::context::outcome::Stop;
use crate::bot::context::running_job::RunningJob;
use crate::bot::request::watch::Watch;
use crate::failure::Cause;
use crate::site::change::plan::Report;
use crate::site::change::revise::WholePost;
use crate::site::content::evidence::Evidence;
use crate::site::content::posts;
use crate::site::linking::sitemap;

/// Astro's integration writes the second.
const SITEMAPS: [&str; 2] = ["sitemap.xml", "sitemap-index.xml"];
/// An index names one for each language.
const SITEMAPS_READ: usize = 12;
const PAGES_TRIED: usize = 10;

#[derive(PartialEq)]
pub enum Sighting {
    Shown,
    Missing,
    /// There is no address or no change to look for, or the bot may not look.
    Unknowable,
    /// The post has since been removed or hidden, or a later commit has a watch of its own on it.
    NoLongerWanted,
}

/// A post as the repository has it now.
pub struct PostNow {
    /// Its title and addresses, and the evidence of its source as a new page.
    pub report: Report,
    /// It no longer has the words, or the address, that the watch is looking for.
    pub has_moved_on: bool,
}

pub struct FoundPage {
    pub url: String,
    /// As a section's `url` setting would give it.
    pub pattern: String,
}

pub async fn look(job: &RunningJob<'_>, evidence: Option<&Evidence>) -> Sighting {
    let Some(evidence) = evidence else {
        return Sighting::Unknowable;
    };
    match job.bot.visitor.page(&evidence.url).await {
        Ok(page) if evidence.is_met_by(&page) => Sighting::Shown,
        Err(failure) if failure.cause == Cause::NoAccess => Sighting::Unknowable,
        Ok(_) | Err(_) => Sighting::Missing,
    }
}

/// `None` if it has been removed or hidden.
pub async fn post_now(job: &RunningJob<'_>, watch: &Watch) -> Result<Option<PostNow>, Stop> {
    let sites = job.bot.sites();
    let site = sites.catalogue().await?.into_site();
    let found = posts::find(&site, &watch.token.clone().unwrap_or_default());
    let Some(post) = found.ok().filter(|post| !post.is_hidden(&site)) else {
        return Ok(None);
    };
    let loaded = sites.load(site, WholePost(post)).await?;
    let (site, post) = (loaded.site(), loaded.post());
    let origin = &post.origin(site).path;
    let report = Report {
        title: post.title(site),
        evidence: match (site.url(origin), site.text(origin)) {
            (Some(url), Some(text)) => Evidence::of(&url, None, text),
            _ => None,
        },
        urls: post.urls(site),
        ..Report::default()
    };
    let still_shows = |evidence: &Evidence| {
        let file = post
            .paths()
            .find(|path| site.url(path).as_ref() == Some(&evidence.url));
        file.and_then(|path| site.text(path))
            .is_some_and(|text| evidence.is_met_by_file(text))
    };
    Ok(Some(PostNow {
        report,
        has_moved_on: !watch.evidence.as_ref().is_none_or(still_shows),
    }))
}

/// A page under the same name, at another address, that shows the post.
pub async fn find_in_sitemap(
    job: &RunningJob<'_>,
    evidence: &Evidence,
) -> Result<Option<FoundPage>, Stop> {
    let visitor = &job.bot.visitor;
    let layout = job.bot.sites().snapshot().await?.site.layout;
    let root = layout.origin.clone().unwrap_or_default() + &layout.base;
    let mut unread = SITEMAPS.map(|name| format!("{root}/{name}")).to_vec();
    let mut candidates = Vec::new();
    for _ in 0..SITEMAPS_READ {
        let Some(address) = unread.pop() else { break };
        let text = visitor.page(&address).await.unwrap_or_default();
        for location in sitemap::locations(&text) {
            if location.ends_with(".xml") {
                unread.push(location);
            } else if let Some(pattern) = sitemap::pattern(&location, &evidence.url, &layout.base) {
                candidates.push(FoundPage {
                    url: location,
                    pattern,
                });
            }
        }
    }
    for candidate in candidates.into_iter().take(PAGES_TRIED) {
        let page = visitor.page(&candidate.url).await.unwrap_or_default();
        if evidence.is_met_by(&page) {
            return Ok(Some(candidate));
        }
    }
    Ok(None)
}
