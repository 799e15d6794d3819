//! Reading the repository into a [`Site`], in few calls.

use super::Bot;
use super::command::Command;
use super::outcome::Stop;
use crate::failure::{Cause, Failure};
use crate::repo::{Head, Repo};
use crate::site::config::{CONFIG_FILE, Config};
use crate::site::plan::Report;
use crate::site::posts::Post;
use crate::site::tree::{BlobId, Tree, blob_id};
use crate::site::{self, Blog, Problem, Site, revise};
use crate::store::{Key, Record, Scope, Write};
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

const LEFT_BEHIND_PREFIX: &str = "behind#";

/// What one call tells: enough to start the writer.
#[derive(Clone)]
pub struct Glance {
    pub head: Head,
    pub config: Config,
}

pub struct Snapshot {
    pub head: Head,
    pub site: Site,
}

impl Bot {
    /// Also brings the text of those of `paths` that exist.
    pub(super) async fn glance(&self, paths: &[String]) -> Result<Glance, Stop> {
        let head = self
            .repo
            .head(&[paths, &[CONFIG_FILE.to_owned()]].concat())
            .await?;
        Ok(Glance {
            config: config(&head)?,
            head,
        })
    }

    pub(super) async fn snapshot(&self) -> Result<Snapshot, Stop> {
        self.snapshot_at(self.glance(&[]).await?).await
    }

    pub(super) async fn snapshot_at(
        &self,
        Glance { head, config }: Glance,
    ) -> Result<Snapshot, Stop> {
        let key = Key::new(self.core.shared("site"), "settings");
        let (tree, known) =
            tokio::try_join!(self.repo.tree(&head.tree), self.core.store.value(&key))?;
        let mut texts: HashMap<BlobId, String> = known.unwrap_or_default();
        let wanted = setting_ids(&tree);
        if wanted.iter().any(|id| !texts.contains_key(id)) {
            texts = self.repo.texts(&wanted).await?;
            self.remember(Record::new(key, &texts)).await?;
        }
        Ok(Snapshot {
            site: Site::new(
                self.blog.clone(),
                tree.clone(),
                config,
                settings(&tree, &texts),
            )?,
            head,
        })
    }

    /// The post, with the text of every language and index loaded.
    pub(super) async fn load_post(&self, site: &mut Site, token: &str) -> Result<Post, Stop> {
        self.load_facts(site).await?;
        self.load_left_behind(site).await?;
        let post = site.post(token)?;
        let wanted = revise::wanted(site, &post);
        self.load(site, wanted).await?;
        Ok(post)
    }

    pub(super) async fn load_left_behind(&self, site: &mut Site) -> Result<(), Failure> {
        for record in self
            .core
            .store
            .load_all(&self.core.shared("site"), LEFT_BEHIND_PREFIX, Scope::All)
            .await?
        {
            site.left_behind.insert(
                record.key.sort[LEFT_BEHIND_PREFIX.len()..].to_owned(),
                record.value,
            );
        }
        Ok(())
    }

    pub(super) fn remember_left_behind(&self, report: &Report) -> Vec<Write> {
        let key = |file: &str| {
            Key::new(
                self.core.shared("site"),
                format!("{LEFT_BEHIND_PREFIX}{file}"),
            )
        };
        report
            .left_behind
            .iter()
            .map(|(file, source)| Record::new(key(file), source).put())
            .collect()
    }

    /// What is too large to keep is simply read again next time.
    pub(super) async fn remember(&self, record: Record) -> Result<(), Failure> {
        match self.core.store.write(vec![record.put()]).await {
            Err(failure) if failure.cause != Cause::TooLarge => Err(failure),
            _ => Ok(()),
        }
    }

    /// The site with the facts of every page.
    pub(super) async fn survey(&self) -> Result<Site, Stop> {
        let mut site = self.snapshot().await?.site;
        self.load_facts(&mut site).await?;
        Ok(site)
    }

    pub(super) async fn load(
        &self,
        site: &mut Site,
        mut wanted: Vec<BlobId>,
    ) -> Result<(), Failure> {
        wanted.sort();
        wanted.dedup();
        wanted.retain(|id| !site.texts.contains_key(id));
        // Text that is not exactly the file's bytes must never be written back.
        site.texts.extend(
            self.repo
                .texts(&wanted)
                .await?
                .into_iter()
                .filter(|(id, text)| id.len() != 40 || blob_id(text.as_bytes()) == *id),
        );
        Ok(())
    }
}

/// For what can do without the blog's settings: it gives the defaults if they are broken or late.
pub async fn read_config(repo: &dyn Repo, patience: Duration) -> Config {
    match tokio::time::timeout(patience, repo.head(&[CONFIG_FILE.to_owned()])).await {
        Ok(Ok(head)) => config(&head).unwrap_or_default(),
        _ => Config::default(),
    }
}

/// The site without any help from the store.
pub async fn open_site(
    repo: &dyn Repo,
    blog: &Blog,
) -> Result<(Head, Result<Site, Problem>), Failure> {
    let head = repo.head(&[CONFIG_FILE.to_owned()]).await?;
    let tree = repo.tree(&head.tree).await?;
    let settings = settings(&tree, &repo.texts(&setting_ids(&tree)).await?);
    let site = config(&head).and_then(|config| Site::new(blog.clone(), tree, config, settings));
    Ok((head, site))
}

fn config(head: &Head) -> Result<Config, Problem> {
    let config = head
        .texts
        .get(CONFIG_FILE)
        .map(|text| Config::parse(text))
        .transpose()?
        .unwrap_or_default();
    match config.sections().into_iter().find(|section| {
        !section
            .command
            .parse()
            .is_ok_and(Command::may_name_a_section)
    }) {
        Some(section) => Err(Problem::BadConfig(format!(
            "[sections.{}] needs another command: /{} is the bot's own",
            section.name, section.command
        ))),
        None => Ok(config),
    }
}

fn setting_ids(tree: &Tree) -> Vec<BlobId> {
    tree.ids(tree.paths().filter(|path| site::is_site_setting(path)))
}

fn settings(tree: &Tree, texts: &HashMap<BlobId, String>) -> BTreeMap<String, String> {
    let files = tree.files().filter(|(path, _)| site::is_site_setting(path));
    files
        .filter_map(|(path, file)| Some((path.to_owned(), texts.get(&file.id)?.clone())))
        .collect()
}
