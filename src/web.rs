//! Fetching feeds and articles from the open web, within bounds and never from a private address.

use crate::failure::{Cause, Failure, Service};
use crate::limits;
use crate::site::text::plain::one_line;
use dom_smoothie::{Readability, TextMode};
use reqwest::StatusCode;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use url::{Host, Url};

/// A slow site must not hold up the chat.
const TIMEOUT: Duration = Duration::from_secs(15);
/// Enough for a link shortener and a move to HTTPS.
const REDIRECTS: usize = 5;
/// Bounds what the model is paid to read.
const ARTICLE_CHARS: usize = 60_000;
/// Bounds the time that finding the article in a page can take.
const PAGE_ELEMENTS: usize = 50_000;
/// Titles and addresses are stored and shown, and a page can make them any length.
const TITLE_CHARS: usize = 200;
const URL_BYTES: usize = 2000;
const REFUSED: &str = "not a public web address";

/// Which addresses may be connected to.
pub type Guard = fn(IpAddr) -> bool;

pub struct Web {
    http: reqwest::Client,
    guard: Guard,
}

pub struct WebArticle {
    pub title: String,
    pub text: String,
}

pub struct FeedItem {
    pub id: String,
    pub title: String,
    pub url: String,
}

/// Checking the very addresses that are then connected to leaves no room for a name to change its answer.
struct GuardedResolver(Guard);

impl Web {
    pub fn new(guard: Guard) -> Self {
        let redirects =
            reqwest::redirect::Policy::custom(move |redirect| match redirect.previous().len() {
                hops if hops > REDIRECTS => redirect.error("too many redirects"),
                _ if !admits(guard, redirect.url()) => redirect.error(REFUSED),
                _ => redirect.follow(),
            });
        let client = reqwest::Client::builder()
            .no_proxy()
            .dns_resolver(Arc::new(GuardedResolver(guard)))
            .redirect(redirects);
        let client = client
            .timeout(TIMEOUT)
            .user_agent(concat!("oncepress/", env!("CARGO_PKG_VERSION")));
        Self {
            http: client.build().expect("built-in TLS roots"),
            guard,
        }
    }

    /// As far as can be told without looking its name up.
    pub fn may_be_public(&self, url: &str) -> bool {
        let Ok(url) = Url::parse(url) else {
            return false;
        };
        let local_name =
            regex::regex!(r"^[^.]*$|\.(local|localhost|internal|lan|home|corp|svc|arpa|test)$");
        admits(self.guard, &url) && !url.domain().is_some_and(|name| local_name.is_match(name))
    }

    pub async fn page(&self, url: &str) -> Result<String, Failure> {
        reqwest::Response::from(self.fetch(url).await?)
            .text()
            .await
            .map_err(failure)
    }

    pub async fn article(&self, url: &str) -> Result<WebArticle, Failure> {
        let page = self.page(url).await?;
        let config = dom_smoothie::Config {
            text_mode: TextMode::Formatted,
            max_elements_to_parse: PAGE_ELEMENTS,
            ..Default::default()
        };
        let parsed =
            Readability::new(page, Some(url), Some(config)).and_then(|mut page| page.parse());
        let article = parsed.map_err(|error| Service::Web.failed(Cause::Rejected, error))?;
        let text: String = article
            .text_content
            .trim()
            .chars()
            .take(ARTICLE_CHARS)
            .collect();
        if text.is_empty() || text.contains('\0') || text.starts_with("%PDF") {
            return Err(Service::Web.failed(Cause::Rejected, "the page has no readable article"));
        }
        Ok(WebArticle {
            title: short_title(&article.title),
            text,
        })
    }

    /// The feed's title and its items, newest first.
    pub async fn feed(&self, url: &str) -> Result<(String, Vec<FeedItem>), Failure> {
        let body = self.fetch(url).await?.into_body();
        // Left to itself, the parser gives an item without an id a random one.
        let parser = feed_rs::parser::Builder::new()
            .base_uri(Some(url))
            .id_generator(|_, _, _| String::new())
            .build();
        let mut feed = parser
            .parse(body.as_slice())
            .map_err(|error| Service::Web.failed(Cause::Rejected, error))?;
        feed.entries
            .sort_by_key(|entry| std::cmp::Reverse(entry.published.or(entry.updated)));
        let title = match feed.title {
            Some(title) => feed_title(title),
            None => url.to_owned(),
        };
        let items = feed.entries.into_iter().filter_map(feed_item).collect();
        Ok((title, items))
    }

    async fn fetch(&self, url: &str) -> Result<http::Response<Vec<u8>>, Failure> {
        let url = match Url::parse(url) {
            Ok(url) if admits(self.guard, &url) => url,
            _ => return Err(Service::Web.failed(Cause::NoAccess, REFUSED)),
        };
        let mut response = self
            .http
            .get(url)
            .send()
            .await
            .and_then(reqwest::Response::error_for_status)
            .map_err(failure)?;
        let mut fetched = http::Response::new(Vec::new());
        *fetched.headers_mut() = response.headers().clone();
        while let Some(chunk) = response.chunk().await.map_err(failure)? {
            fetched.body_mut().extend(chunk);
            if fetched.body().len() > limits::WEB_PAGE_BYTES {
                return Err(Service::Web.failed(
                    Cause::TooLarge,
                    format!("over {} MB", limits::WEB_PAGE_BYTES >> 20),
                ));
            }
        }
        Ok(fetched)
    }
}

impl Resolve for GuardedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.0;
        Box::pin(async move {
            let addresses: Vec<_> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            let is_allowed = addresses.iter().all(|address| guard(address.ip()));
            if is_allowed {
                Ok(Box::new(addresses.into_iter()) as Addrs)
            } else {
                Err(REFUSED.into())
            }
        })
    }
}

fn feed_item(entry: feed_rs::model::Entry) -> Option<FeedItem> {
    let mut links = entry.links.into_iter();
    let page = links.find(|link| link.rel.as_deref().is_none_or(|rel| rel == "alternate"))?;
    if page.href.len() > URL_BYTES {
        return None;
    }
    let id = if entry.id.is_empty() {
        page.href.clone()
    } else {
        entry.id
    };
    Some(FeedItem {
        id,
        title: entry.title.map(feed_title).unwrap_or_default(),
        url: page.href,
    })
}

fn feed_title(title: feed_rs::model::Text) -> String {
    short_title(&html_escape::decode_html_entities(&title.content))
}

fn short_title(title: &str) -> String {
    one_line(title).chars().take(TITLE_CHARS).collect()
}

/// A name is judged later, by what it resolves to.
fn admits(guard: Guard, url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
        && match url.host() {
            Some(Host::Ipv4(address)) => guard(address.into()),
            Some(Host::Ipv6(address)) => guard(address.into()),
            host => host.is_some(),
        }
}

/// Other people's sites get no automatic retries.
fn failure(error: reqwest::Error) -> Failure {
    let wants_a_login = matches!(
        error.status(),
        Some(StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN)
    );
    let mut failure = Service::Web.unreachable(error);
    failure.cause = if wants_a_login || failure.detail.contains(REFUSED) {
        Cause::NoAccess
    } else {
        Cause::Rejected
    };
    failure
}
