//! Asking the search index. Neither question reads the repository.

use super::indexer;
use super::search_store::{SearchStore, StoredVolume};
use crate::failure::Failure;
use crate::site::content::search::terms::{self, Term};
use crate::site::content::search::{self, Card, PageAt, Shard};
use crate::site::content::site::Site;
use futures::future::try_join_all;
use futures::{StreamExt, stream};
use std::collections::{BTreeSet, HashSet};

/// Of each volume. A small blog has no more, and a large one is asked for the text's weightiest terms.
const SHARDS_READ: usize = 24;
const READS_IN_FLIGHT: usize = 8;
/// Cards are read this many at a time, until there are enough that can be offered.
const CARDS_AT_ONCE: usize = 8;
const CARDS_READ: usize = 32;

/// For each word, the files that hold it. The index must be up to date.
pub async fn files_with<'s>(
    store: SearchStore<'_>,
    site: &'s Site,
    words: &[&str],
) -> Result<Vec<HashSet<&'s str>>, Failure> {
    let volumes = volumes(store).await?;
    let all_terms = terms::of_query(&words.join(" "));
    let (entries, keys) = tokio::try_join!(
        try_join_all(
            volumes
                .iter()
                .map(|volume| entries_for(store, volume, &all_terms))
        ),
        try_join_all(volumes.iter().map(|volume| store.page_keys(volume))),
    )?;
    let files = indexer::post_files(site);
    let path_at = |(volume, page): PageAt| Some(files.get(keys[volume].get(page as usize)?)?.0);
    let mut found = Vec::new();
    for word in words {
        let pages = search::pages_with_all(&entries, &terms::of_query(word));
        found.push(pages.into_iter().filter_map(path_at).collect());
    }
    Ok(found)
}

/// Up to `count` posts, the closest to `terms` first, each by its closest page that is wanted.
pub async fn closest(
    store: SearchStore<'_>,
    terms: &[Term],
    count: usize,
    is_wanted: impl Fn(&Card) -> bool,
) -> Result<Vec<Card>, Failure> {
    let volumes = volumes(store).await?;
    let telling = telling_terms(store, &volumes, terms).await?;
    let entries = try_join_all(
        volumes
            .iter()
            .map(|volume| entries_for(store, volume, &telling)),
    )
    .await?;
    let total = volumes.iter().map(|volume| volume.pages).sum();
    let is_current = |(volume, page): PageAt| !volumes[volume].outdated.contains(&page);
    let mut pages = search::best_pages(&entries, &telling, total, is_current);
    pages.truncate(CARDS_READ);
    let mut found: Vec<Card> = Vec::new();
    for pages in pages.chunks(CARDS_AT_ONCE) {
        let reads = pages
            .iter()
            .map(|(volume, page)| store.card(&volumes[*volume], *page));
        for card in try_join_all(reads).await?.into_iter().flatten() {
            if is_wanted(&card) && found.iter().all(|other| other.post != card.post) {
                found.push(card);
            }
        }
        if found.len() >= count {
            break;
        }
    }
    found.truncate(count);
    Ok(found)
}

async fn volumes(store: SearchStore<'_>) -> Result<Vec<StoredVolume>, Failure> {
    Ok(store
        .list()
        .await?
        .map(|saved| saved.value.volumes)
        .unwrap_or_default())
}

/// Where not every shard is read, the common terms go last, so that none is spent on them.
async fn telling_terms(
    store: SearchStore<'_>,
    volumes: &[StoredVolume],
    terms: &[Term],
) -> Result<Vec<Term>, Failure> {
    let mut terms = terms.to_vec();
    if let Some(largest) = volumes.iter().max_by_key(|volume| volume.shards)
        && largest.shards > SHARDS_READ
    {
        let common: HashSet<_> = store.common_terms(largest).await?.into_iter().collect();
        terms.sort_by_key(|term| common.contains(term));
        // A volume that is read whole would otherwise win with terms that the large ones were not asked for.
        terms.truncate(SHARDS_READ);
    }
    Ok(terms)
}

async fn entries_for(
    store: SearchStore<'_>,
    volume: &StoredVolume,
    terms: &[Term],
) -> Result<Shard, Failure> {
    let numbers: BTreeSet<_> = terms
        .iter()
        .map(|term| search::shard_of(*term, volume.shards))
        .collect();
    let reads: Vec<_> = numbers
        .into_iter()
        .map(|number| store.shard(volume, number))
        .collect();
    let mut shards = stream::iter(reads).buffer_unordered(READS_IN_FLIGHT);
    let mut entries = Shard::default();
    while let Some(shard) = shards.next().await {
        entries.take_from(shard?, terms);
    }
    Ok(entries)
}
