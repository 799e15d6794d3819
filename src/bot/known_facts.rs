//! What is known of each file, kept by blob id so that only what has changed is read.

use super::Bot;
use crate::digest::{digest, random_id};
use crate::failure::Failure;
use crate::site::Site;
use crate::site::facts::{EDITION, Facts};
use crate::site::tree::BlobId;
use crate::store::{Key, Record, Scope, starting_with};
use parking_lot::Mutex;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// Blobs that are held in memory at once while their facts are taken.
const BLOBS_AT_ONCE: usize = 1000;
/// A segment of facts stays under an item's size limit even if it does not compress.
const SEGMENT_BYTES: usize = 350_000;
const SPARE_SEGMENTS: usize = 40;

/// Spares a warm process from reading the facts again.
#[derive(Default)]
pub struct KnownFacts(Mutex<Arc<HashMap<BlobId, Facts>>>);

impl Bot {
    pub(super) async fn load_facts(&self, site: &mut Site) -> Result<(), Failure> {
        let live: BTreeSet<BlobId> = site.fact_sources().map(|(_, id)| id.clone()).collect();
        let origin = site.layout.origin.clone();
        let partition = self.core.shared(&format!("facts#{}", digest(&origin)));
        let known = || self.known_facts.0.lock();
        site.facts = known().clone();
        if live.iter().all(|id| site.facts.contains_key(id)) {
            return Ok(());
        }
        (site.facts, *known()) = Default::default();
        let (mut facts, mut segments, mut stored) = (HashMap::new(), Vec::new(), 0);
        let mut outdated = Vec::new();
        for segment in self
            .core
            .store
            .list(&partition, starting_with("facts"), Scope::All)
            .await?
        {
            if !segment.key.sort.starts_with(&segment_prefix()) {
                outdated.push(segment.key);
                continue;
            }
            let segment = segment.decode::<HashMap<BlobId, Facts>>()?;
            stored += segment.value.len();
            facts.extend(
                segment
                    .value
                    .into_iter()
                    .filter(|(id, _)| live.contains(id)),
            );
            segments.push(segment.key);
        }
        self.core.store.remove_all(outdated).await?;
        let unknown: Vec<_> = live
            .iter()
            .filter(|id| !facts.contains_key(*id))
            .cloned()
            .collect();
        for batch in unknown.chunks(BLOBS_AT_ONCE) {
            let texts = self.repo.texts(batch).await?;
            let learned: HashMap<_, _> = texts
                .into_iter()
                .map(|(id, text)| (id, Facts::of(&text, origin.as_deref())))
                .collect();
            self.store_facts(&partition, &learned).await?;
            facts.extend(learned);
        }
        if segments.len() > SPARE_SEGMENTS + facts.len() / 200
            || stored > 2 * facts.len() + BLOBS_AT_ONCE
        {
            self.store_facts(&partition, &facts).await?;
            self.core.store.remove_all(segments).await?;
        }
        site.facts = Arc::new(facts);
        *known() = site.facts.clone();
        Ok(())
    }

    /// Segments are only ever added or removed whole, so workers need no lock between them.
    async fn store_facts(
        &self,
        partition: &str,
        facts: &HashMap<BlobId, Facts>,
    ) -> Result<(), Failure> {
        let (mut segments, mut bytes) = (vec![HashMap::new()], 0);
        for (id, facts) in facts {
            let size = id.len() + serde_json::to_string(facts).map_or(0, |json| json.len());
            if bytes + size > SEGMENT_BYTES {
                segments.push(HashMap::new());
                bytes = 0;
            }
            bytes += size;
            if let Some(segment) = segments.last_mut() {
                segment.extend([(id, facts)]);
            }
        }
        for segment in segments.iter().filter(|segment| !segment.is_empty()) {
            self.remember(Record::new(
                Key::new(partition, segment_prefix() + &random_id()),
                segment,
            ))
            .await?;
        }
        Ok(())
    }
}

fn segment_prefix() -> String {
    format!("facts{EDITION}#")
}
