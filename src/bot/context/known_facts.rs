//! What is known of each file, kept by blob id so that only what has changed is read.

use super::core::Core;
use super::indexer::Indexer;
use crate::digest::{digest, random_id};
use crate::failure::{Cause, Failure};
use crate::repo::Repo;
use crate::site::content::facts::{self, Facts, FactsByBlob};
use crate::site::content::site::Site;
use crate::site::ids::BlobId;
use crate::store::{Key, Record, Scope, Store, starting_with};
use parking_lot::Mutex;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// Blobs that are held in memory at once while their facts are taken.
const BLOBS_AT_ONCE: usize = 1000;
/// A segment of facts stays under an item's size limit even if it does not compress.
const SEGMENT_BYTES: usize = 350_000;
/// Each commit adds a small segment. Past this many, they are merged.
const SPARE_SEGMENTS: usize = 40;
/// A cautious guess at how many files' facts a full segment holds.
const FILES_IN_A_SEGMENT: usize = 200;

/// Spares a warm process from reading the facts again.
#[derive(Default)]
pub struct KnownFacts(Mutex<Arc<FactsByBlob>>);

/// The stored facts for one origin. Segments are only ever added or removed whole, so workers need no lock.
struct Segments<'a> {
    store: &'a (dyn Store + 'static),
    partition: String,
    keys: Vec<Key>,
    /// Including those of files that have since changed.
    stored_files: usize,
}

impl KnownFacts {
    /// An indexer is handed the texts that it lacks, so that no file is read for each in turn.
    pub(super) async fn of(
        &self,
        site: &Site,
        core: &Core,
        repo: &dyn Repo,
        mut indexer: Option<&mut Indexer<'_>>,
    ) -> Result<Arc<FactsByBlob>, Failure> {
        let wanted: BTreeSet<_> = facts::sources(&site.tree).map(|(_, id)| id).collect();
        let mut to_read: BTreeSet<BlobId> = indexer
            .iter()
            .flat_map(|indexer| indexer.lacking())
            .cloned()
            .collect();
        {
            let mut known = self.0.lock();
            if to_read.is_empty() && wanted.iter().all(|id| known.contains_key(*id)) {
                return Ok(known.clone());
            }
            // A large blog's facts are not held twice.
            *known = Arc::default();
        }
        let origin = site.layout.origin.as_deref();
        let partition = core.shared_partition(&format!("facts#{}", digest(origin)));
        let mut segments = Segments {
            store: &*core.store,
            partition,
            keys: Vec::new(),
            stored_files: 0,
        };
        let mut all = segments.read(&wanted).await?;
        to_read.extend(
            wanted
                .into_iter()
                .filter(|id| !all.contains_key(*id))
                .cloned(),
        );
        for batch in Vec::from_iter(to_read).chunks(BLOBS_AT_ONCE) {
            let mut learned = FactsByBlob::new();
            for (id, text) in repo.texts(batch).await? {
                let facts = Facts::of(&text, origin);
                if let Some(indexer) = &mut indexer {
                    indexer.take(site, &id, &text, &facts).await?;
                }
                if !all.contains_key(&id) {
                    learned.insert(id, facts);
                }
                // The lease is renewed on this thread.
                tokio::task::consume_budget().await;
            }
            segments.add(&learned).await?;
            all.extend(learned);
        }
        segments.merge_if_wasteful(&all).await?;
        let all = Arc::new(all);
        *self.0.lock() = all.clone();
        Ok(all)
    }
}

impl Segments<'_> {
    /// Segments of another edition are removed on the way.
    async fn read(&mut self, wanted: &BTreeSet<&BlobId>) -> Result<FactsByBlob, Failure> {
        let mut facts = FactsByBlob::new();
        let mut outdated = Vec::new();
        for record in self
            .store
            .list(&self.partition, starting_with("facts"), Scope::All)
            .await?
        {
            if !record.key.sort.starts_with(&segment_prefix()) {
                outdated.push(record.key);
                continue;
            }
            let segment = record.decode::<FactsByBlob>()?;
            self.stored_files += segment.value.len();
            self.keys.push(segment.key);
            facts.extend(
                segment
                    .value
                    .into_iter()
                    .filter(|(id, _)| wanted.contains(id)),
            );
        }
        self.store.remove_all(outdated).await?;
        Ok(facts)
    }

    async fn add(&self, all: &FactsByBlob) -> Result<(), Failure> {
        let mut segment = HashMap::new();
        let mut bytes = 0;
        for (id, facts) in all {
            let size =
                id.as_str().len() + serde_json::to_string(facts).map_or(0, |json| json.len());
            if bytes + size > SEGMENT_BYTES {
                self.write(&std::mem::take(&mut segment)).await?;
                bytes = 0;
            }
            segment.insert(id, facts);
            bytes += size;
        }
        self.write(&segment).await
    }

    async fn merge_if_wasteful(self, current: &FactsByBlob) -> Result<(), Failure> {
        let are_too_many = self.keys.len() > SPARE_SEGMENTS + current.len() / FILES_IN_A_SEGMENT;
        let are_mostly_outdated = self.stored_files > 2 * current.len() + BLOBS_AT_ONCE;
        if are_too_many || are_mostly_outdated {
            self.add(current).await?;
            self.store.remove_all(self.keys).await?;
        }
        Ok(())
    }

    async fn write(&self, segment: &HashMap<&BlobId, &Facts>) -> Result<(), Failure> {
        if segment.is_empty() {
            return Ok(());
        }
        let key = Key::new(&self.partition, segment_prefix() + &random_id());
        write_to_cache(self.store, Record::new(key, segment)).await
    }
}

/// What is too large to keep is simply read again next time.
pub(super) async fn write_to_cache(store: &dyn Store, record: Record) -> Result<(), Failure> {
    match store.write(vec![record.put()]).await {
        Err(failure) if failure.cause != Cause::TooLarge => Err(failure),
        _ => Ok(()),
    }
}

fn segment_prefix() -> String {
    format!("facts{}#", facts::EDITION)
}
