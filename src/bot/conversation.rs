//! Which turns a chat's next post will cover. Only the main lane changes this.

use super::draft::Draft;
use super::outcome::Stop;
use super::task::{self, Part, Task};
use super::turn::Turn;
use super::work::Work;
use crate::chat::Styled;
use crate::digest::digest;
use crate::failure::Failure;
use crate::store::{Key, Scope, Write};
use crate::{jobs, limits};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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
    /// The draft or post that the owner last had before them, unless `/new` came after it.
    pub last_post: Option<String>,
    pub removed: Option<Removed>,
}

/// The last post or draft whose notes were set aside when it was deleted or discarded.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Removed {
    pub id: String,
    /// When the job that removed it was asked for, and that job's label.
    pub at: Timestamp,
    pub by: String,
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
        fits(
            self.open
                .values()
                .chain([&Weight(turn.bytes(), turn.photo_count())]),
        )
    }

    pub fn is_within_limits(&self) -> bool {
        fits(self.open.values())
    }

    pub fn open_until(&self, order: &str) -> Covers {
        self.open
            .range(..=order.to_owned())
            .map(|(order, weight)| (order.clone(), *weight))
            .collect()
    }

    /// Adds or replaces a turn. One with nothing in it is taken out.
    pub fn keep(&mut self, work: &Work, order: &str, turn: &Turn) -> Vec<Write> {
        if turn.is_empty() {
            self.open.remove(order);
        } else {
            self.open
                .insert(order.to_owned(), Weight(turn.bytes(), turn.photo_count()));
        }
        vec![write_turn(work, order, turn), self.write(work)]
    }

    pub fn close(&mut self, covers: &Covers) {
        self.open.retain(|order, _| !covers.contains_key(order));
    }

    /// Makes `draft` what a `/post` that follows is about.
    pub fn follow(&mut self, draft: &Draft) {
        self.close(&draft.covers);
        self.last_post = Some(draft.id.clone());
        self.removed = None;
    }
}

/// A post is known by its first turn.
pub fn post_id(covers: &Covers) -> Option<String> {
    covers.keys().next().map(|first| digest([first]))
}

/// Stores a new draft, which ends its conversation. If the job is to publish it, this version is what it may commit.
pub async fn end_with(
    work: &Work<'_>,
    draft: &Draft,
    publishes: bool,
    mut writes: Vec<Write>,
) -> Result<(), Stop> {
    let mut conversation = Conversation::load(work).await?;
    conversation.follow(draft);
    // A draft in format 1 left its turns open. Being earlier, they would count as part of the next conversation.
    conversation.close(&work.checkpoint().await.covers);
    writes.extend([draft.write(work), conversation.write(work)]);
    let approved = publishes.then(|| draft.approval());
    work.update(writes, |job| {
        job.checkpoint(|checkpoint| checkpoint.approved = approved)
    })
    .await
    .map(drop)
}

/// The turns of each unfinished request for a post that has no draft yet.
pub async fn requested(work: &Work<'_>) -> Result<Vec<Covers>, Failure> {
    let jobs = jobs::open_jobs::<Task>(work.store(), work.chat).await?;
    let checkpoints = jobs
        .into_iter()
        .filter_map(|job| job.value.task)
        .map(|task| task.checkpoint);
    Ok(checkpoints
        .filter(|checkpoint| checkpoint.approved.is_none())
        .map(|checkpoint| checkpoint.covers)
        .collect())
}

/// The turn that the edited message is a part of, open or not, with its place in the order.
pub async fn turn_with(work: &Work<'_>, edit: &Part) -> Result<Option<(String, Turn)>, Failure> {
    for record in work
        .store()
        .list(work.chat, task::orders_near(TURN_PREFIX, edit), Scope::All)
        .await?
    {
        let order = record.key.sort[TURN_PREFIX.len()..].to_owned();
        let turn = record.decode::<Turn>()?.value;
        if turn.parts.iter().any(|(id, _)| *id == edit.id) {
            return Ok(Some((order, turn)));
        }
    }
    Ok(None)
}

/// The covered turns, with any attachment that their own jobs have not got to yet, and what could not be read.
pub async fn read_turns(work: &Work<'_>, covers: &Covers) -> Result<(Vec<Turn>, Styled), Stop> {
    let mut read = Vec::new();
    let mut complaints = Styled::default();
    for (order, mut turn) in turns(work, covers).await? {
        if !turn.unread.is_empty() {
            complaints = turn
                .read_attachments(work)
                .await?
                .complaints
                .iter()
                .fold(complaints, Styled::line);
            work.save(vec![write_turn(work, &order, &turn)]).await?;
        }
        read.push(turn);
    }
    Ok((read, complaints))
}

fn fits<'a>(weights: impl Iterator<Item = &'a Weight>) -> bool {
    let (mut messages, mut bytes, mut photos) = (0, 0, 0);
    for weight in weights {
        messages += 1;
        bytes += weight.0;
        photos += weight.1;
    }
    messages <= limits::CONVERSATION_MESSAGES
        && bytes <= limits::CONVERSATION_BYTES
        && photos <= limits::CONVERSATION_PHOTOS
}

pub fn turn_key(work: &Work, order: &str) -> Key {
    work.key(format!("{TURN_PREFIX}{order}"))
}

pub fn write_turn(work: &Work, order: &str, turn: &Turn) -> Write {
    work.put(format!("{TURN_PREFIX}{order}"), turn)
}

/// In order, with one query.
pub async fn turns(work: &Work<'_>, covers: &Covers) -> Result<Vec<(String, Turn)>, Failure> {
    let (Some(first), Some(last)) = (covers.keys().next(), covers.keys().next_back()) else {
        return Ok(Vec::new());
    };
    let mut turns = Vec::new();
    for record in work
        .store()
        .list(
            work.chat,
            turn_key(work, first).sort..=turn_key(work, last).sort,
            Scope::All,
        )
        .await?
    {
        let order = record.key.sort[TURN_PREFIX.len()..].to_owned();
        if covers.contains_key(&order) {
            turns.push((order, record.decode()?.value));
        }
    }
    Ok(turns)
}
