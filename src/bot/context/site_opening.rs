//! A site's settings and layout, from the repository alone.

use crate::bot::request::command::Command;
use crate::failure::Failure;
use crate::repo::{Head, Repo};
use crate::site::config::{CONFIG_FILE, Config, Section};
use crate::site::content::discovery::Given;
use crate::site::content::discovery::inquiry::Answers;
use crate::site::content::layout::BlogSettings;
use crate::site::content::site::{Opening, Site};
use crate::site::ids::BlobId;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::tree::Tree;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

/// Up to this much adds little to a request that is made anyway.
const SMALL_BLOG_PAGES: usize = 100;
const SMALL_BLOG_BYTES: u64 = 500_000;

/// For what can do without the blog's settings: it gives the defaults if they are broken or late.
pub async fn read_config(repo: &dyn Repo, patience: Duration) -> Config {
    match tokio::time::timeout(patience, repo.head(&[CONFIG_FILE.to_owned()])).await {
        Ok(Ok(head)) => config_at(&head).unwrap_or_default(),
        _ => Config::default(),
    }
}

/// The site without any help from the store.
pub async fn open_site(
    repo: &dyn Repo,
    blog: &BlogSettings,
) -> Result<(Head, Result<Site, Problem>), Failure> {
    let head = repo.head(&[CONFIG_FILE.to_owned()]).await?;
    let tree = repo.tree(&head.tree).await?;
    let config = match config_at(&head) {
        Ok(config) => config,
        Err(problem) => return Ok((head, Err(problem))),
    };
    let given = Given {
        blog,
        config: &config,
        answers: &Answers::new(),
        now: jiff::Timestamp::now(),
    };
    let opened = open(repo, &tree, &mut HashMap::new(), given).await?;
    Ok((head, opened.site))
}

pub(super) struct Opened {
    pub site: Result<Site, Problem>,
    pub has_read_more: bool,
}

/// One file can lead to others, so this reads until none is lacking. `texts` is left with those that were needed.
pub(super) async fn open(
    repo: &dyn Repo,
    tree: &Arc<Tree>,
    texts: &mut HashMap<BlobId, String>,
    given: Given<'_>,
) -> Result<Opened, Failure> {
    let mut has_read_more = false;
    loop {
        match Site::open(tree, texts, given) {
            Opening::Lacking(mut ids) => {
                ids.sort();
                ids.dedup();
                let along = if texts.is_empty() {
                    pages_of_a_small_blog(tree)
                } else {
                    Vec::new()
                };
                let mut found = repo.texts(&[&ids[..], &along].concat()).await?;
                for id in ids {
                    let text = found.remove(&id).unwrap_or_default();
                    texts.insert(id, text);
                }
                has_read_more = true;
            }
            Opening::Done { site, read } => {
                texts.retain(|id, _| read.contains(id));
                return Ok(Opened {
                    site: *site,
                    has_read_more,
                });
            }
        }
    }
}

/// At first sight they are needed next, and the repository's client keeps what it has just read.
fn pages_of_a_small_blog(tree: &Tree) -> Vec<BlobId> {
    let mut pages = Vec::new();
    let mut bytes = 0;
    for (path, file) in tree.files() {
        if paths::is_markdown(path) {
            pages.push(file.id.clone());
            bytes += file.size;
        }
    }
    if pages.len() > SMALL_BLOG_PAGES || bytes > SMALL_BLOG_BYTES {
        return Vec::new();
    }
    pages
}

pub(super) fn config_at(head: &Head) -> Result<Config, Problem> {
    let Some(text) = head.texts.get(CONFIG_FILE) else {
        return Ok(Config::default());
    };
    let config = Config::parse(text)?;
    for Section { name, command, .. } in config.sections() {
        if !command.parse().is_ok_and(Command::may_name_a_section) {
            let mistake =
                format!("[sections.{name}] needs another command: /{command} is the bot's own");
            return Err(Problem::BadConfig(mistake));
        }
    }
    Ok(config)
}
