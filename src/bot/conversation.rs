//! Which turns a chat's next post will cover. Only the main lane changes this.

use super::draft::Draft;
use super::task::Task;
use super::turn::Turn;
use super::work::Work;
use crate::failure::Failure;
use crate::store::{Key, Scope, Write};
use crate::{jobs, limits};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const STATE: &str = "conversation";
const TURN_PREFIX: &str = "turn#";

/// By each turn's place in the order of messages.
pub type Covers = BTreeMap<String, Weight>;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    pub open: Covers,
    /// Messages are collected without a model call for each.
    pub takes_notes: bool,
    /// The post that ended the previous conversation, unless `/new` did.
    pub last_post: Option<String>,
}

/// A turn's bytes and photos, which count against the limits.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Weight(usize, usize);

impl Conversation {
    pub async fn load(work: &Work<'_>) -> Result<Self, Failure> {
        Ok(work.read(STATE).await?.unwrap_or_default())
    }

    pub fn write(&self, work: &Work) -> Write {
        work.put(STATE, self)
    }

    pub fn has_room_for(&self, turn: &Turn) -> bool {
        let (bytes, photos) = self
            .open
            .values()
            .fold((turn.bytes(), turn.photo_count()), |sum, weight| (sum.0 + weight.0, sum.1 + weight.1));
        self.open.len() < limits::CONVERSATION_MESSAGES
            && bytes <= limits::CONVERSATION_BYTES
            && photos <= limits::CONVERSATION_PHOTOS
    }

    /// Adds or replaces a turn. One with nothing in it is taken out.
    pub fn keep(&mut self, work: &Work, order: &str, turn: &Turn) -> Vec<Write> {
        if turn.is_empty() {
            self.open.remove(order);
        } else {
            self.open.insert(order.to_owned(), Weight(turn.bytes(), turn.photo_count()));
        }
        vec![write_turn(work, order, turn), self.write(work)]
    }

    pub fn close(&mut self, covers: &Covers) {
        self.open.retain(|order, _| !covers.contains_key(order));
    }

    /// Reopens a post's turns, unless they would mix into an unrelated conversation. Returns whether it did.
    pub async fn hand_back(&mut self, work: &Work<'_>, post: &str, covers: &Covers) -> Result<bool, Failure> {
        let is_related = self.last_post.take_if(|last| last == post).is_some();
        // An earlier first turn would give the open ones a second id, under which they could be published again.
        let fits = !covers.is_empty()
            && (self.open.is_empty()
                || is_related && !spoken_for(work).await?.iter().any(|order| self.open.contains_key(order)));
        self.open.extend(covers.clone().into_iter().filter(|_| fits));
        Ok(fits)
    }
}

/// The turns that a draft or an unfinished job still needs.
pub async fn spoken_for(work: &Work<'_>) -> Result<BTreeSet<String>, Failure> {
    let (jobs, drafts) = tokio::try_join!(jobs::open_jobs::<Task>(work.store(), work.chat), Draft::all(work))?;
    let mut orders: BTreeSet<_> = drafts.into_iter().flat_map(|draft| draft.covers.into_keys()).collect();
    for job in jobs {
        orders.extend(job.value.task.into_iter().flat_map(|task| task.checkpoint.covers.into_keys()));
        orders.insert(job.value.order);
    }
    Ok(orders)
}

pub fn turn_key(work: &Work, order: &str) -> Key {
    work.key(format!("{TURN_PREFIX}{order}"))
}

pub fn write_turn(work: &Work, order: &str, turn: &Turn) -> Write {
    work.put(format!("{TURN_PREFIX}{order}"), turn)
}

/// In order, with one query.
pub async fn turns(work: &Work<'_>, covers: &Covers) -> Result<Vec<(String, Turn)>, Failure> {
    let (Some(first), Some(last)) = (covers.keys().next(), covers.keys().next_back()) else { return Ok(Vec::new()) };
    let mut turns = Vec::new();
    for record in
        work.store().list(work.chat, turn_key(work, first).sort..=turn_key(work, last).sort, Scope::All).await?
    {
        let order = record.key.sort[TURN_PREFIX.len()..].to_owned();
        if covers.contains_key(&order) {
            turns.push((order, record.decode()?.value));
        }
    }
    Ok(turns)
}
