//! Bringing the search index up to date. Only the pages that it lacks are read, and they become a new volume.

use super::search_store::{self, ListChange, SearchStore, StoredVolume, VolumeList};
use crate::digest::digest;
use crate::failure::Failure;
use crate::site::content::facts::Facts;
use crate::site::content::layout::Layout;
use crate::site::content::page::Page;
use crate::site::content::search::{self, Card, VolumeBuilder};
use crate::site::content::site::Site;
use crate::site::ids::BlobId;
use futures::future::try_join_all;
use std::collections::{BTreeMap, HashMap};

/// A volume is built in memory, so it ends at whichever of these comes first.
const PAGES_IN_A_VOLUME: usize = 8_000;
const TEXT_BYTES_IN_A_VOLUME: usize = 40 * crate::limits::MB;
/// Each commit adds a small volume. When there are too many under one of these sizes, they are built again as one.
const SMALL_VOLUME_PAGES: [usize; 2] = [100, 1_000];
const SMALL_VOLUMES_KEPT: usize = 6;

pub struct Indexer<'a> {
    store: SearchStore<'a>,
    list: VolumeList,
    revision: Option<String>,
    has_changed: bool,
    was_overtaken: bool,
    /// To be removed once the list no longer names them.
    replaced: Vec<StoredVolume>,
    /// The paths that each blob is yet to be indexed under. Emptied if another worker gets there first.
    lacking: BTreeMap<BlobId, Vec<String>>,
    unsaved: Unsaved,
}

#[derive(Default)]
struct Unsaved {
    builder: VolumeBuilder,
    keys: Vec<String>,
    cards: Vec<Card>,
    text_bytes: usize,
}

/// The file of each post in each language, by its key.
pub fn post_files(site: &Site) -> HashMap<String, (&str, &BlobId)> {
    let mut files = HashMap::new();
    for (path, file) in site.tree.files() {
        if site.layout.is_post(path) {
            files.insert(search_store::page_key(path, &file.id), (path, &file.id));
        }
    }
    files
}

impl<'a> Indexer<'a> {
    pub async fn start(store: SearchStore<'a>, site: &Site) -> Result<Self, Failure> {
        let (list, revision) = match store.list().await? {
            Some(saved) => (saved.value, Some(saved.revision)),
            None => (VolumeList::default(), None),
        };
        let basis = basis_of(&site.layout);
        let (mut replaced, mut volumes) = (Vec::new(), list.volumes);
        if list.basis != basis {
            replaced.append(&mut volumes);
        }
        for size in SMALL_VOLUME_PAGES {
            if volumes.iter().filter(|volume| volume.pages < size).count() > SMALL_VOLUMES_KEPT {
                replaced.extend(volumes.extract_if(.., |volume| volume.pages < size));
            }
        }
        let keys = try_join_all(volumes.iter().map(|volume| store.page_keys(volume))).await?;
        let mut indexer = Self {
            store,
            list: VolumeList {
                basis,
                volumes: Vec::new(),
            },
            revision,
            has_changed: false,
            was_overtaken: false,
            replaced,
            lacking: BTreeMap::new(),
            unsaved: Unsaved::default(),
        };
        let mut files = post_files(site);
        for (volume, keys) in volumes.into_iter().zip(keys) {
            indexer.review(volume, &keys, &mut files);
        }
        for (path, blob) in files.into_values() {
            indexer
                .lacking
                .entry(blob.clone())
                .or_default()
                .push(path.to_owned());
        }
        Ok(indexer)
    }

    pub fn was_overtaken(&self) -> bool {
        self.was_overtaken
    }

    pub fn lacking(&self) -> impl Iterator<Item = &BlobId> {
        self.lacking.keys()
    }

    pub async fn take(
        &mut self,
        site: &Site,
        blob: &BlobId,
        text: &str,
        facts: &Facts,
    ) -> Result<(), Failure> {
        let Some(paths) = self.lacking.remove(blob) else {
            return Ok(());
        };
        let page = Page::parse(text, site.layout.dialect);
        let tags = [&facts.tags[..], &facts.categories].concat();
        let unsaved = &mut self.unsaved;
        for path in paths {
            if let Some(card) = Card::of(site, &path, &page, facts) {
                unsaved.builder.add(&page, &tags);
                unsaved.keys.push(search_store::page_key(&path, blob));
                unsaved.cards.push(card);
                unsaved.text_bytes += text.len();
            }
        }
        if unsaved.keys.len() >= PAGES_IN_A_VOLUME || unsaved.text_bytes >= TEXT_BYTES_IN_A_VOLUME {
            self.save().await?;
        }
        Ok(())
    }

    pub async fn save(&mut self) -> Result<(), Failure> {
        let Unsaved {
            builder,
            keys,
            cards,
            ..
        } = std::mem::take(&mut self.unsaved);
        let mut added = None;
        if !keys.is_empty() {
            added = Some(self.store.add(builder.finish(), keys, cards).await?);
        }
        if added.is_none() && !self.has_changed && self.replaced.is_empty() {
            return Ok(());
        }
        self.has_changed = false;
        self.list.volumes.extend(added.clone());
        let replaced = std::mem::take(&mut self.replaced);
        let change = ListChange {
            added: added.as_ref(),
            replaced: &replaced,
        };
        match self
            .store
            .replace_list(&self.list, self.revision.clone(), change)
            .await?
        {
            Some(revision) => self.revision = Some(revision),
            None => {
                self.lacking.clear();
                self.was_overtaken = true;
            }
        }
        self.store.sweep().await
    }

    /// Keeps a volume that is still mostly current, and takes its pages out of `files`.
    fn review(
        &mut self,
        mut volume: StoredVolume,
        keys: &[String],
        files: &mut HashMap<String, (&str, &BlobId)>,
    ) {
        let current = keys.iter().filter(|key| files.contains_key(*key)).count();
        if current * 2 <= volume.pages {
            self.replaced.push(volume);
            return;
        }
        let before = std::mem::take(&mut volume.outdated);
        for (page, key) in (0..).zip(keys) {
            if files.remove(key).is_none() {
                volume.outdated.insert(page);
            }
        }
        self.has_changed |= volume.outdated != before;
        self.list.volumes.push(volume);
    }
}

/// A card holds its page's address and whether the site shows it, and both follow from these.
fn basis_of(layout: &Layout) -> String {
    let mut parts = vec![
        search::EDITION.to_string(),
        layout.origin.clone().unwrap_or_default(),
        layout.base.clone(),
        layout.outline.post_ending.to_owned(),
    ];
    for folder in &layout.folders {
        let rules = &folder.rules;
        parts.push(format!(
            "{} {} {} {:?} {:?}",
            folder.path, folder.language, rules.address_pattern, rules.hiding, rules.standing
        ));
    }
    digest(parts)
}
