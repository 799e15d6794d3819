//! Reading the repository into a [`Site`], in few calls. The store keeps what was learned, by blob id.

use super::Bot;
use crate::digest::{digest, random_id};
use crate::failure::{Cause, Failure};
use crate::repo::{Head, Repo};
use crate::site::config::{CONFIG_FILE, Config};
use crate::site::facts::Facts;
use crate::site::tree::{BlobId, Tree, blob_id};
use crate::site::{self, Blog, Problem, Site};
use crate::store::{Key, Record, Scope};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use super::work::Stop;

/// Blobs that are held in memory at once while their facts are taken.
const BLOBS_AT_ONCE: usize = 1000;
/// A segment of facts stays under an item's size limit even if it does not compress.
const SEGMENT_BYTES: usize = 350_000;
const SPARE_SEGMENTS: usize = 40;

/// Spares a warm process from reading the facts again.
#[derive(Default)]
pub struct KnownFacts(Mutex<Arc<HashMap<BlobId, Facts>>>);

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
        let head = self.repo.head(&[paths, &[CONFIG_FILE.to_owned()]].concat()).await?;
        Ok(Glance { config: config(&head)?, head })
    }

    pub(super) async fn snapshot(&self) -> Result<Snapshot, Stop> {
        self.snapshot_at(self.glance(&[]).await?).await
    }

    pub(super) async fn snapshot_at(&self, Glance { head, config }: Glance) -> Result<Snapshot, Stop> {
        let key = Key::new(self.gate.shared("site"), "settings");
        let (tree, known) = tokio::try_join!(self.repo.tree(&head.tree), self.gate.store.value(&key))?;
        let mut texts: HashMap<BlobId, String> = known.unwrap_or_default();
        let wanted = setting_ids(&tree);
        if wanted.iter().any(|id| !texts.contains_key(id)) {
            texts = self.repo.texts(&wanted).await?;
            remember(self, Record::new(key, &texts)).await?;
        }
        Ok(Snapshot { site: Site::new(self.blog.clone(), tree.clone(), config, settings(&tree, &texts))?, head })
    }

    /// The site with the facts of every page.
    pub(super) async fn survey(&self) -> Result<Site, Stop> {
        let mut site = self.snapshot().await?.site;
        self.load_facts(&mut site).await?;
        Ok(site)
    }

    pub(super) async fn load(&self, site: &mut Site, mut wanted: Vec<BlobId>) -> Result<(), Failure> {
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

    pub(super) async fn load_facts(&self, site: &mut Site) -> Result<(), Failure> {
        let live: BTreeSet<BlobId> = site.fact_sources().map(|(_, id)| id.clone()).collect();
        let origin = site.layout.origin.clone();
        let partition = self.gate.shared(&format!("facts#{}", digest(&origin)));
        let known = || self.known_facts.0.lock().unwrap_or_else(PoisonError::into_inner);
        site.facts = known().clone();
        if live.iter().all(|id| site.facts.contains_key(id)) {
            return Ok(());
        }
        (site.facts, *known()) = Default::default();
        let (mut facts, mut segments, mut stored) = (HashMap::new(), Vec::new(), 0);
        for segment in self.gate.store.list(&partition, crate::store::starting_with("facts"), Scope::All).await? {
            let segment = segment.decode::<HashMap<BlobId, Facts>>()?;
            stored += segment.value.len();
            facts.extend(segment.value.into_iter().filter(|(id, _)| live.contains(id)));
            segments.push(segment.key);
        }
        let unknown: Vec<_> = live.iter().filter(|id| !facts.contains_key(*id)).cloned().collect();
        for batch in unknown.chunks(BLOBS_AT_ONCE) {
            let texts = self.repo.texts(batch).await?;
            let learned: HashMap<_, _> =
                texts.into_iter().map(|(id, text)| (id, Facts::of(&text, origin.as_deref()))).collect();
            self.store_facts(&partition, &learned).await?;
            facts.extend(learned);
        }
        if segments.len() > SPARE_SEGMENTS + facts.len() / 200 || stored > 2 * facts.len() + BLOBS_AT_ONCE {
            self.store_facts(&partition, &facts).await?;
            self.gate.store.remove_all(segments).await?;
        }
        site.facts = Arc::new(facts);
        *known() = site.facts.clone();
        Ok(())
    }

    /// Segments are only ever added or removed whole, so workers need no lock between them.
    async fn store_facts(&self, partition: &str, facts: &HashMap<BlobId, Facts>) -> Result<(), Failure> {
        let (mut segments, mut bytes) = (vec![HashMap::new()], 0);
        for (id, facts) in facts {
            let size = id.len() + serde_json::to_string(facts).map_or(0, |json| json.len());
            if bytes + size > SEGMENT_BYTES {
                segments.push(HashMap::new());
                bytes = 0;
            }
            bytes += size;
            segments.last_mut().into_iter().for_each(|segment| segment.extend([(id, facts)]));
        }
        for segment in segments.iter().filter(|segment| !segment.is_empty()) {
            remember(self, Record::new(Key::new(partition, format!("facts#{}", random_id())), segment)).await?;
        }
        Ok(())
    }
}

/// The site without any help from the store.
pub async fn open_site(repo: &dyn Repo, blog: &Blog) -> Result<(Head, Result<Site, Problem>), Failure> {
    let head = repo.head(&[CONFIG_FILE.to_owned()]).await?;
    let tree = repo.tree(&head.tree).await?;
    let settings = settings(&tree, &repo.texts(&setting_ids(&tree)).await?);
    let site = config(&head).and_then(|config| Site::new(blog.clone(), tree, config, settings));
    Ok((head, site))
}

fn config(head: &Head) -> Result<Config, Problem> {
    let config = head.texts.get(CONFIG_FILE).map(|text| Config::parse(text)).transpose()?.unwrap_or_default();
    let is_taken = |command: &str| {
        !command.parse().is_ok_and(|command| {
            matches!(
                command,
                super::command::Command::Post | super::command::Command::TechPost | super::command::Command::Other(_)
            )
        })
    };
    match config.sections().into_iter().find(|section| is_taken(&section.command)) {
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
    files.filter_map(|(path, file)| Some((path.to_owned(), texts.get(&file.id)?.clone()))).collect()
}

/// What is too large to keep is simply read again next time.
async fn remember(bot: &Bot, record: Record) -> Result<(), Failure> {
    match bot.gate.store.write(vec![record.put()]).await {
        Err(failure) if failure.cause != Cause::TooLarge => Err(failure),
        _ => Ok(()),
    }
}
