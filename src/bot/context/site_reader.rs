//! Reading the repository into a [`Site`], in few calls.

use super::core::Core;
use super::indexer::Indexer;
use super::known_facts::{self, KnownFacts};
use super::outcome::Stop;
use super::search_store::SearchStore;
use super::site_opening::{config_at, open};
use crate::failure::Failure;
use crate::repo::{Head, Repo};
use crate::site::change::plan::Report;
use crate::site::change::revise::WholePost;
use crate::site::config::{CONFIG_FILE, Config};
use crate::site::content::convention::expectations::Expectations;
use crate::site::content::discovery::Given;
use crate::site::content::discovery::inquiry::Answers;
use crate::site::content::layout::BlogSettings;
use crate::site::content::loading::{Catalogue, EveryPage, Loaded, Missing, Needs, Readiness};
use crate::site::content::posts::{self, Post};
use crate::site::content::site::Site;
use crate::site::ids::PostToken;
use crate::site::problem::Topic;
use crate::store::{Expect, Key, Record, Scope, Write};
use serde::de::DeserializeOwned;
use std::collections::HashMap;

const LEFT_BEHIND_PREFIX: &str = "behind#";
const MOVED_PREFIX: &str = "moved#";
const ANSWER_PREFIX: &str = "answer#";

#[derive(Clone, Copy)]
pub struct SiteReader<'a> {
    pub core: &'a Core,
    pub repo: &'a dyn Repo,
    pub blog: &'a BlogSettings,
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

impl<'a> SiteReader<'a> {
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

    /// For a job that reads the whole site before it does anything else.
    pub async fn head_before_site(self) -> Result<HeadAndConfig, Stop> {
        let head = self
            .repo
            .head_before_tree(&[CONFIG_FILE.to_owned()])
            .await?;
        Ok(HeadAndConfig {
            config: config_at(&head)?,
            head,
        })
    }

    /// The translator can start from the head alone, unless the bot has yet to learn how the blog sounds.
    pub async fn head_before_translating(self) -> Result<HeadAndConfig, Stop> {
        if self.core.store.get(&self.settings_key()).await?.is_some() {
            return self.head().await;
        }
        self.head_before_site().await
    }

    pub async fn snapshot(self) -> Result<Snapshot, Stop> {
        self.snapshot_at(self.head_before_site().await?).await
    }

    pub async fn snapshot_at(
        self,
        HeadAndConfig { head, config }: HeadAndConfig,
    ) -> Result<Snapshot, Stop> {
        let key = self.settings_key();
        let (tree, known, answers, moves) = tokio::try_join!(
            self.repo.tree(&head.tree),
            self.core.store.value(&key),
            self.answers(),
            self.values_under(MOVED_PREFIX)
        )?;
        let mut texts = known.unwrap_or_default();
        let given = Given {
            blog: self.blog,
            config: &config,
            answers: &answers,
            now: self.core.clock.now(),
        };
        let opened = open(self.repo, &tree, &mut texts, given).await?;
        if opened.has_read_more {
            self.remember(Record::new(key, &texts)).await?;
        }
        let mut site = opened.site?;
        for (old, new) in moves {
            site.moves.insert(PostToken::new(old), new);
        }
        Ok(Snapshot { site, head })
    }

    /// As they were when the section was last read.
    pub async fn expectations(self, section: &str) -> Result<Option<Expectations>, Failure> {
        self.core.store.value(&self.expectations_key(section)).await
    }

    pub async fn remember_expectations(
        self,
        section: &str,
        expectations: &Expectations,
    ) -> Result<(), Failure> {
        let record = Record::new(self.expectations_key(section), expectations);
        self.remember(record).await
    }

    pub fn remember_answer(self, topic: Topic, answer: &str) -> Write {
        Record::new(self.site_key(format!("{ANSWER_PREFIX}{topic}")), &answer).put()
    }

    /// The site at the head, with the facts of every page.
    pub async fn catalogue(self) -> Result<Catalogue, Stop> {
        Ok(self.load(self.snapshot().await?.site, EveryPage).await?)
    }

    /// With the facts of every page, and the search index up to date.
    pub async fn indexed(self, mut site: Site) -> Result<Catalogue, Failure> {
        loop {
            let mut indexer = Indexer::start(self.search(), &site).await?;
            let facts = self
                .known_facts
                .of(&site, self.core, self.repo, Some(&mut indexer))
                .await?;
            indexer.save().await?;
            // Each round that is lost is one that another worker has added to the index.
            if !indexer.was_overtaken() {
                site.set_facts(facts);
                return self.load(site, EveryPage).await;
            }
        }
    }

    pub fn search(self) -> SearchStore<'a> {
        SearchStore(self.core)
    }

    /// For what can always be worked out again.
    pub async fn remember(self, record: Record) -> Result<(), Failure> {
        known_facts::write_to_cache(&*self.core.store, record).await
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
                    Box::pin(self.add(&mut site, missing)).await?;
                }
            }
        }
    }

    pub async fn whole_post(
        self,
        site: Site,
        token: &PostToken,
    ) -> Result<Loaded<WholePost>, Stop> {
        let (site, post) = self.find_post(site, token).await?;
        Ok(self.load(site, WholePost(post)).await?)
    }

    /// With the facts, since only a key may show that a file is one of the post's translations.
    pub async fn find_post(self, site: Site, token: &PostToken) -> Result<(Site, Post), Stop> {
        let site = self.load(site, EveryPage).await?.into_site();
        let post = posts::find(&site, token)?;
        Ok((site, post))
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

    /// A token that a post has just been given no longer stands for one that once moved away from it.
    pub fn remember_move(self, report: &Report) -> Vec<Write> {
        let Some(token) = &report.token else {
            return Vec::new();
        };
        let key = |token: &PostToken| self.site_key(format!("{MOVED_PREFIX}{token}"));
        let mut writes = vec![Write::Delete(key(token), Expect::Anything)];
        if let Some(old) = &report.moved_from {
            writes.push(Record::new(key(old), token).put());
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
                let facts = self
                    .known_facts
                    .of(site, self.core, self.repo, None)
                    .await?;
                site.set_facts(facts);
            }
            Missing::LeftBehind => {
                site.set_left_behind(self.values_under(LEFT_BEHIND_PREFIX).await?)
            }
            Missing::Files(ids) => {
                let found = self.repo.texts(&ids).await?;
                site.add_texts(ids, found);
            }
        }
        Ok(())
    }

    /// By what follows the prefix in each key.
    async fn values_under<T: DeserializeOwned>(
        self,
        prefix: &str,
    ) -> Result<HashMap<String, T>, Failure> {
        let mut values = HashMap::new();
        for record in self
            .core
            .store
            .load_all(&self.partition(), prefix, Scope::All)
            .await?
        {
            values.insert(record.key.sort[prefix.len()..].to_owned(), record.value);
        }
        Ok(values)
    }

    async fn answers(self) -> Result<Answers, Failure> {
        let mut answers = Answers::new();
        for (topic, answer) in self.values_under(ANSWER_PREFIX).await? {
            if let Ok(topic) = topic.parse() {
                answers.insert(topic, answer);
            }
        }
        Ok(answers)
    }

    fn settings_key(self) -> Key {
        self.site_key("settings".into())
    }

    fn expectations_key(self, section: &str) -> Key {
        self.site_key(format!("expects#{section}"))
    }

    fn partition(self) -> String {
        self.core.shared_partition("site")
    }
}
