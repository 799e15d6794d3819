//! Reading the repository into a [`Site`], in few calls.

use super::core::Core;
use super::known_facts::{self, KnownFacts};
use super::outcome::Stop;
use crate::bot::request::command::Command;
use crate::failure::Failure;
use crate::repo::{Head, Repo};
use crate::site::change::plan::Report;
use crate::site::change::revise::WholePost;
use crate::site::config::{CONFIG_FILE, Config, Section};
use crate::site::content::layout::Blog;
use crate::site::content::loading::{Catalogue, EveryPage, Loaded, Missing, Needs, Readiness};
use crate::site::content::posts;
use crate::site::content::site::Site;
use crate::site::generators;
use crate::site::ids::{BlobId, PostToken};
use crate::site::problem::Problem;
use crate::site::tree::Tree;
use crate::store::{Key, Record, Scope, Write};
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

const LEFT_BEHIND_PREFIX: &str = "behind#";

#[derive(Clone, Copy)]
pub struct SiteReader<'a> {
    pub core: &'a Core,
    pub repo: &'a dyn Repo,
    pub blog: &'a Blog,
    pub known_facts: &'a KnownFacts,
}

/// What one call tells: enough to start the writer.
#[derive(Clone)]
pub struct HeadAndConfig {
    pub head: Head,
    pub config: Config,
}

pub struct Snapshot {
    pub head: Head,
    pub site: Site,
}

impl SiteReader<'_> {
    /// Also brings the text of those of `paths` that exist.
    pub async fn head_with(self, paths: &[String]) -> Result<HeadAndConfig, Stop> {
        let head = self
            .repo
            .head(&[paths, &[CONFIG_FILE.to_owned()]].concat())
            .await?;
        Ok(HeadAndConfig {
            config: config_at(&head)?,
            head,
        })
    }

    pub async fn head(self) -> Result<HeadAndConfig, Stop> {
        self.head_with(&[]).await
    }

    pub async fn snapshot(self) -> Result<Snapshot, Stop> {
        self.snapshot_at(self.head().await?).await
    }

    pub async fn snapshot_at(
        self,
        HeadAndConfig { head, config }: HeadAndConfig,
    ) -> Result<Snapshot, Stop> {
        let key = self.site_key("settings".into());
        let (tree, known) =
            tokio::try_join!(self.repo.tree(&head.tree), self.core.store.value(&key))?;
        let mut texts: HashMap<BlobId, String> = known.unwrap_or_default();
        let wanted = setting_ids(&tree);
        if wanted.iter().any(|id| !texts.contains_key(id)) {
            texts = self.repo.texts(&wanted).await?;
            known_facts::write_to_cache(&*self.core.store, Record::new(key, &texts)).await?;
        }
        let setting_files = settings_by_path(&tree, &texts);
        Ok(Snapshot {
            site: Site::new(self.blog.clone(), tree, config, setting_files)?,
            head,
        })
    }

    /// The site at the head, with the facts of every page.
    pub async fn catalogue(self) -> Result<Catalogue, Stop> {
        Ok(self.load(self.snapshot().await?.site, EveryPage).await?)
    }

    /// Reads whatever the request needs and the site lacks.
    pub async fn load<R: Needs>(
        self,
        mut site: Site,
        mut request: R,
    ) -> Result<Loaded<R>, Failure> {
        loop {
            match Loaded::check(site, request) {
                Readiness::Ready(loaded) => return Ok(loaded),
                Readiness::Lacking(missing, lacking, same_request) => {
                    site = lacking;
                    request = same_request;
                    self.add(&mut site, missing).await?;
                }
            }
        }
    }

    pub async fn whole_post(
        self,
        site: Site,
        token: &PostToken,
    ) -> Result<Loaded<WholePost>, Stop> {
        let post = posts::find(&site, token)?;
        Ok(self.load(site, WholePost(post)).await?)
    }

    pub fn remember_left_behind(self, report: &Report) -> Vec<Write> {
        let mut writes = Vec::new();
        for (file, source) in &report.left_behind {
            writes.push(
                Record::new(self.site_key(format!("{LEFT_BEHIND_PREFIX}{file}")), source).put(),
            );
        }
        writes
    }

    /// For what is about the repository, and so holds for every chat.
    pub fn site_key(self, sort: String) -> Key {
        Key::new(self.partition(), sort)
    }

    async fn add(self, site: &mut Site, missing: Missing) -> Result<(), Failure> {
        match missing {
            Missing::Facts => {
                let facts = self.known_facts.of(site, self.core, self.repo).await?;
                site.set_facts(facts);
            }
            Missing::LeftBehind => site.set_left_behind(self.left_behind().await?),
            Missing::Files(ids) => {
                let found = self.repo.texts(&ids).await?;
                site.add_texts(ids, found);
            }
        }
        Ok(())
    }

    async fn left_behind(self) -> Result<HashMap<String, BlobId>, Failure> {
        let mut sources = HashMap::new();
        for record in self
            .core
            .store
            .load_all(&self.partition(), LEFT_BEHIND_PREFIX, Scope::All)
            .await?
        {
            sources.insert(
                record.key.sort[LEFT_BEHIND_PREFIX.len()..].to_owned(),
                record.value,
            );
        }
        Ok(sources)
    }

    fn partition(self) -> String {
        self.core.shared_partition("site")
    }
}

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
    blog: &Blog,
) -> Result<(Head, Result<Site, Problem>), Failure> {
    let head = repo.head(&[CONFIG_FILE.to_owned()]).await?;
    let tree = repo.tree(&head.tree).await?;
    let setting_files = settings_by_path(&tree, &repo.texts(&setting_ids(&tree)).await?);
    let site =
        config_at(&head).and_then(|config| Site::new(blog.clone(), tree, config, setting_files));
    Ok((head, site))
}

fn config_at(head: &Head) -> Result<Config, Problem> {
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

fn setting_ids(tree: &Tree) -> Vec<BlobId> {
    tree.ids(
        tree.paths()
            .filter(|path| generators::is_site_setting(path)),
    )
}

fn settings_by_path(tree: &Tree, texts: &HashMap<BlobId, String>) -> BTreeMap<String, String> {
    let mut settings = BTreeMap::new();
    for (path, file) in tree.files() {
        if let Some(text) = texts.get(&file.id)
            && generators::is_site_setting(path)
        {
            settings.insert(path.to_owned(), text.clone());
        }
    }
    settings
}
