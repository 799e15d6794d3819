//! The work of translating into one language.

use super::pieces::{self, LARGEST_PIECE};
use super::remarks::{Refusal, Remarks};
use super::source::Source;
use crate::failure::Failure;
use crate::site::text::language::Language;
use crate::site::text::units::Translations;
use futures::future::AbortHandle;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;
use tokio::time::Instant;

/// Providers count calls by the minute.
const QUOTA_WINDOW: Duration = Duration::from_secs(60);

pub struct Track {
    pub language: Language,
    /// Every text that has been queued, so that none is paid for twice.
    seen: HashSet<String>,
    /// The texts that are not yet in a piece.
    queue: Vec<String>,
    /// The pieces that wait for a call.
    pub ready: VecDeque<Piece>,
    planned_tokens: usize,
    planned_at: Vec<Instant>,
    /// The last piece that went out before the text was whole, until its reply comes.
    pub recallable: Option<Recallable>,
    /// Failed calls since the last reply.
    pub outages: u32,
    pub given_up: Option<GivenUp>,
    /// The last reply for each block that has yet to pass, by its source.
    pub refusals: HashMap<String, Refusal>,
    pub remarks: Remarks,
}

/// The blocks of one call.
pub struct Piece {
    pub texts: Vec<String>,
    /// From one.
    pub attempt: u32,
}

pub struct Recallable {
    pub call: AbortHandle,
    pub texts: Vec<String>,
}

pub enum GivenUp {
    /// The replies kept lacking their blocks, or were not translations at all.
    FlawedReplies,
    FailedCalls(Failure),
}

impl Piece {
    pub fn is_first_attempt(&self) -> bool {
        self.attempt == 1
    }
}

impl Track {
    pub fn new(language: &Language) -> Self {
        Self {
            language: language.clone(),
            seen: HashSet::new(),
            queue: Vec::new(),
            ready: VecDeque::new(),
            planned_tokens: 0,
            planned_at: Vec::new(),
            recallable: None,
            outages: 0,
            given_up: None,
            refusals: HashMap::new(),
            remarks: Remarks::default(),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.given_up.is_some() || (self.queue.is_empty() && self.ready.is_empty())
    }

    pub fn recent_calls(&self) -> usize {
        let is_recent = |at: &&Instant| at.elapsed() < QUOTA_WINDOW;
        self.planned_at.iter().filter(is_recent).count()
    }

    /// Queues the texts that are neither `known` nor under way.
    pub fn add(&mut self, source: &Source, known: Option<&Translations>) {
        // What was queued from a text still arriving may not be in its final form.
        if source.is_whole {
            for unsent in self.queue.drain(..) {
                self.seen.remove(&unsent);
            }
        }
        for text in &source.texts {
            let is_known = known.is_some_and(|known| known.contains_key(text));
            if is_known || self.seen.contains(text) {
                continue;
            }
            self.seen.insert(text.clone());
            self.queue.push(text.clone());
        }
    }

    /// Makes a piece of the queue, if enough has gathered while the text is still arriving.
    pub fn plan_so_far(&mut self, calls_left: usize) {
        let queued = pieces::tokens(&self.queue);
        // One call is always kept for the end.
        let has_spare_call = calls_left > 1;
        let has_enough = queued >= pieces::streaming_threshold(self.planned_tokens);
        if (has_spare_call && has_enough) || queued >= LARGEST_PIECE {
            self.split_queue(1);
        }
    }

    /// Shares all that is left among the calls that are left.
    pub fn plan_the_rest(&mut self, calls_left: usize) {
        self.recall_if_slow(calls_left);
        if self.planned_tokens == 0 {
            pieces::even_out(&mut self.queue, calls_left);
        }
        self.split_queue(calls_left);
    }

    /// Returns `piece` and those that wait to the queue, so that they are split afresh.
    pub fn requeue_all(&mut self, piece: Piece) {
        self.queue.extend(piece.texts);
        for waiting in self.ready.drain(..) {
            self.queue.extend(waiting.texts);
        }
    }

    fn split_queue(&mut self, calls: usize) {
        self.planned_tokens += pieces::tokens(&self.queue);
        let mut runs = pieces::split(std::mem::take(&mut self.queue), calls);
        // Longest first: where calls wait for a slot, as on a local server, short ones then end the job.
        runs.sort_by_cached_key(|texts| Reverse(pieces::tokens(texts)));
        for texts in runs {
            self.ready.push_back(Piece { texts, attempt: 1 });
            self.planned_at.push(Instant::now());
        }
    }

    /// Takes back a piece that left just before the text ended, if the spare calls would finish it sooner.
    fn recall_if_slow(&mut self, calls_left: usize) {
        let Some(Recallable { call, texts }) = self.recallable.take() else {
            return;
        };
        let written_since = pieces::tokens(&self.queue);
        if pieces::is_worth_recalling(pieces::tokens(&texts), written_since, calls_left) {
            call.abort();
            self.queue.splice(..0, texts);
        }
    }
}
