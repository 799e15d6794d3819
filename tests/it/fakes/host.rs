//! The server of the built blog. It shows each Markdown file, as text, at VitePress's address for it.

use super::github::GitHub;
use super::wire::{Reply, Request};
use oncepress::failure::Failure;
use oncepress::visitor::Visitor;
use oncepress::web::Web;
use percent_encoding::percent_decode_str;
use std::collections::HashMap;

#[derive(Default)]
pub struct Host {
    /// Deploys each commit at once, and tells GitHub nothing.
    pub follows_the_branch: bool,
    /// A successful deploy changes nothing.
    pub is_stale: bool,
    pub wants_a_login: bool,
    /// By path.
    pub other_pages: HashMap<String, String>,
}

/// Takes every visit to the door on loopback, whatever site it is for.
pub struct LocalVisitor(pub String);

impl Host {
    pub fn answer(&self, github: &GitHub, request: &Request) -> Reply {
        let path = percent_decode_str(&request.path).decode_utf8_lossy();
        let page = self
            .other_pages
            .get(&*path)
            .cloned()
            .or_else(|| self.built_page(github, &path));
        let status = match page {
            _ if self.wants_a_login => 401,
            Some(_) => 200,
            None => 404,
        };
        Reply::bytes(page.unwrap_or_default().into_bytes(), "text/html").status(status)
    }

    fn built_page(&self, github: &GitHub, path: &str) -> Option<String> {
        let git = &github.git;
        let is_deployed =
            |id: &str| self.follows_the_branch || github.builds.get(id) == Some(&"success");
        let commit = git
            .history(&git.head)
            .into_iter()
            .find(|commit| !self.is_stale && is_deployed(&commit.id))?;
        let file = format!("{}.md", path.trim_matches('/').trim_end_matches(".html"));
        let source = String::from_utf8_lossy(&git.blobs[git.trees[&commit.tree].get(&file)?]);
        Some(format!(
            "<main>{}</main>",
            html_escape::encode_text(&source)
        ))
    }
}

#[async_trait::async_trait]
impl Visitor for LocalVisitor {
    async fn page(&self, url: &str) -> Result<String, Failure> {
        let address = match url::Url::parse(url) {
            Ok(url) => format!("{}{}", self.0, url.path()),
            Err(_) => url.to_owned(),
        };
        Web::new(|address| address.is_loopback())
            .page(&address)
            .await
    }
}
