//! Where the search index is kept: one record that lists the volumes, and each volume's own records.

use super::core::Core;
use crate::digest::{digest, random_id};
use crate::failure::Failure;
use crate::site::content::search::terms::Term;
use crate::site::content::search::{Card, Shard, Volume};
use crate::site::ids::BlobId;
use crate::store::{Expect, Key, Record, Saved, Scope, Write};
use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::time::Duration;

const LIST: &str = "volumes";
const UNLISTED_PREFIX: &str = "unlisted#";
/// No worker lives so long, so a volume that is not listed by then never will be.
const TIME_TO_LIST: Duration = Duration::from_hours(1);
const CARDS_IN_A_RECORD: usize = 32;
const WRITES_IN_FLIGHT: usize = 8;

#[derive(Clone, Copy)]
pub struct SearchStore<'a>(pub &'a Core);

#[derive(Default, Serialize, Deserialize)]
pub struct VolumeList {
    /// Stands for everything besides a page's own file that its entries depend on.
    pub basis: String,
    pub volumes: Vec<StoredVolume>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredVolume {
    pub id: String,
    pub pages: usize,
    pub shards: usize,
    /// The pages that have since changed or gone.
    pub outdated: BTreeSet<u32>,
}

pub struct ListChange<'a> {
    pub added: Option<&'a StoredVolume>,
    pub replaced: &'a [StoredVolume],
}

/// A volume that the list does not name. Without this note, a stop at the wrong moment would leave it for ever.
#[derive(Serialize, Deserialize)]
struct Unlisted {
    volume: StoredVolume,
    remove_from: Timestamp,
}

/// Stands for one file at one path with one content.
pub fn page_key(path: &str, blob: &BlobId) -> String {
    digest([path, blob.as_str()])
}

impl SearchStore<'_> {
    pub async fn list(self) -> Result<Option<Saved<VolumeList>>, Failure> {
        self.0.store.load(&self.key(LIST.into())).await
    }

    /// Returns the new revision, or `None` if another worker has changed the list since `revision`.
    pub async fn replace_list(
        self,
        list: &VolumeList,
        revision: Option<String>,
        change: ListChange<'_>,
    ) -> Result<Option<String>, Failure> {
        let record = Record::new(self.key(LIST.into()), list);
        let new = record.revision.clone();
        let expected = revision.map_or(Expect::Absent, Expect::Revision);
        let mut writes = vec![Write::Put(record, expected)];
        if let Some(added) = change.added {
            writes.push(Write::Delete(self.unlisted_key(added), Expect::Anything));
        }
        for volume in change.replaced {
            writes.push(self.note_unlisted(volume, self.0.clock.now()));
        }
        Ok(self.0.store.write(writes).await?.then_some(new))
    }

    /// Removes the volumes that nothing will read again.
    pub async fn sweep(self) -> Result<(), Failure> {
        let partition = self.0.shared_partition("search");
        for unlisted in self
            .0
            .store
            .load_all::<Unlisted>(&partition, UNLISTED_PREFIX, Scope::All)
            .await?
        {
            if unlisted.value.remove_from <= self.0.clock.now() {
                self.remove(&unlisted.value.volume).await?;
            }
        }
        Ok(())
    }

    /// By page number.
    pub async fn page_keys(self, volume: &StoredVolume) -> Result<Vec<String>, Failure> {
        self.read(volume, "keys").await
    }

    pub async fn common_terms(self, volume: &StoredVolume) -> Result<Vec<Term>, Failure> {
        self.read(volume, "common").await
    }

    pub async fn shard(self, volume: &StoredVolume, number: usize) -> Result<Shard, Failure> {
        self.read(volume, &format!("terms{number}")).await
    }

    pub async fn card(self, volume: &StoredVolume, page: u32) -> Result<Option<Card>, Failure> {
        let page = page as usize;
        let cards: Vec<Card> = self
            .read(volume, &format!("cards{}", page / CARDS_IN_A_RECORD))
            .await?;
        Ok(cards.into_iter().nth(page % CARDS_IN_A_RECORD))
    }

    /// Nothing reads it until the list names it.
    pub async fn add(
        self,
        volume: Volume,
        keys: Vec<String>,
        cards: Vec<Card>,
    ) -> Result<StoredVolume, Failure> {
        let stored = StoredVolume {
            id: random_id(),
            pages: keys.len(),
            shards: volume.shards.len(),
            outdated: BTreeSet::new(),
        };
        let note = self.note_unlisted(&stored, self.0.clock.after(TIME_TO_LIST));
        self.0.store.write(vec![note]).await?;
        let mut records = vec![
            Record::new(self.part(&stored, "keys"), &keys),
            Record::new(self.part(&stored, "common"), &volume.common),
        ];
        for (number, shard) in volume.shards.into_iter().enumerate() {
            records.push(Record::new(
                self.part(&stored, &format!("terms{number}")),
                &shard,
            ));
        }
        for (number, cards) in cards.chunks(CARDS_IN_A_RECORD).enumerate() {
            records.push(Record::new(
                self.part(&stored, &format!("cards{number}")),
                &cards,
            ));
        }
        let writes: Vec<_> = records
            .into_iter()
            .map(|record| self.0.store.write(vec![record.put()]))
            .collect();
        stream::iter(writes)
            .buffer_unordered(WRITES_IN_FLIGHT)
            .try_collect::<Vec<_>>()
            .await?;
        Ok(stored)
    }

    async fn remove(self, volume: &StoredVolume) -> Result<(), Failure> {
        let mut keys = vec![self.part(volume, "keys"), self.part(volume, "common")];
        for number in 0..volume.shards {
            keys.push(self.part(volume, &format!("terms{number}")));
        }
        for number in 0..volume.pages.div_ceil(CARDS_IN_A_RECORD) {
            keys.push(self.part(volume, &format!("cards{number}")));
        }
        keys.push(self.unlisted_key(volume));
        self.0.store.remove_all(keys).await
    }

    fn note_unlisted(self, volume: &StoredVolume, remove_from: Timestamp) -> Write {
        let note = Unlisted {
            volume: volume.clone(),
            remove_from,
        };
        Record::new(self.unlisted_key(volume), &note).put()
    }

    fn unlisted_key(self, volume: &StoredVolume) -> Key {
        self.key(format!("{UNLISTED_PREFIX}{}", volume.id))
    }

    /// Empty if another worker has just replaced the volume.
    async fn read<T: DeserializeOwned + Default>(
        self,
        volume: &StoredVolume,
        name: &str,
    ) -> Result<T, Failure> {
        Ok(self
            .0
            .store
            .value(&self.part(volume, name))
            .await?
            .unwrap_or_default())
    }

    fn part(self, volume: &StoredVolume, name: &str) -> Key {
        self.key(format!("{}#{name}", volume.id))
    }

    fn key(self, sort: String) -> Key {
        Key::new(self.0.shared_partition("search"), sort)
    }
}
