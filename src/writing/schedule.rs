//! Which blocks go to the translator when, within the calls that a minute allows.

use super::Source;
use super::pieces::{self, LARGEST_PIECE};
use crate::failure::{Cause, Failure};
use crate::site::language::Language;
use crate::site::units::TranslationsByLanguage;
use futures::future::AbortHandle;
use std::cmp::Reverse;
use std::collections::{HashSet, VecDeque};
use std::time::Duration;
use tokio::time::Instant;

const QUOTA_WINDOW: Duration = Duration::from_secs(60);
const SERVICE_ATTEMPTS: u32 = 4;
/// A longer wait is the job's business, since it can give up its worker.
const LONGEST_PAUSE: Duration = Duration::from_secs(65);
const CONTEXT_CHARS: usize = 200;

#[derive(Default)]
pub struct Schedule {
    pub tracks: Vec<Track>,
    pub title: String,
    /// Every text so far, in reading order.
    order: Vec<String>,
    pub is_whole: bool,
    pub paused_until: Option<Instant>,
    /// After a rate limit, what is left goes in as few calls as possible.
    is_frugal: bool,
}

/// The work for one language.
pub struct Track {
    pub language: Language,
    seen: HashSet<String>,
    queue: Vec<String>,
    pub ready: VecDeque<Piece>,
    sent_tokens: usize,
    /// The last piece that went out before the text was whole, until its reply comes.
    pub latest: Option<(AbortHandle, Vec<String>)>,
    planned_at: Vec<Instant>,
    pub outages: u32,
    /// `Some(None)` when its replies kept failing the checks.
    pub given_up: Option<Option<Failure>>,
}

pub struct Piece {
    pub texts: Vec<String>,
    pub attempt: u32,
}

impl Schedule {
    pub fn new(into: &[Language]) -> Self {
        Self {
            tracks: into.iter().map(Track::new).collect(),
            ..Self::default()
        }
    }

    pub fn is_drained(&self) -> bool {
        self.is_whole && self.tracks.iter().all(Track::is_idle)
    }

    pub fn take(&mut self, source: Source, memories: &TranslationsByLanguage) {
        for track in &mut self.tracks {
            if source.is_whole {
                for unsent in track.queue.drain(..) {
                    track.seen.remove(&unsent);
                }
            }
            let known = memories.get(&track.language);
            let unknown = source
                .texts
                .iter()
                .filter(|text| known.is_none_or(|known| !known.contains_key(*text)));
            track.queue.extend(
                unknown
                    .filter(|text| track.seen.insert((*text).clone()))
                    .cloned(),
            );
        }
        self.order.extend(source.texts);
        (self.title, self.is_whole) = (source.title, source.is_whole);
    }

    pub fn plan(&mut self, calls_per_language: usize) {
        for track in &mut self.tracks {
            let recent = track
                .planned_at
                .iter()
                .filter(|at| at.elapsed() < QUOTA_WINDOW)
                .count();
            let calls_left = if self.is_frugal {
                1
            } else {
                calls_per_language.saturating_sub(recent)
            };
            if self.is_whole {
                track.recall_latest(calls_left);
            }
            let queued = pieces::tokens(&track.queue);
            // One call is always kept for the end.
            let is_due = calls_left > 1 && queued >= pieces::streaming_threshold(track.sent_tokens)
                || queued >= LARGEST_PIECE;
            if self.is_whole || is_due {
                let calls = if self.is_whole { calls_left } else { 1 };
                let mut pieces = pieces::split(std::mem::take(&mut track.queue), calls);
                // Longest first: where calls wait for a slot, as on a local server, short ones then end the job.
                pieces.sort_by_cached_key(|texts| Reverse(pieces::tokens(texts)));
                for texts in pieces {
                    track.ready.push_back(Piece { texts, attempt: 1 });
                    track.planned_at.push(Instant::now());
                }
                track.sent_tokens += queued;
            }
        }
    }

    pub fn next_piece(&mut self) -> Option<(usize, Piece)> {
        let live = self
            .tracks
            .iter_mut()
            .enumerate()
            .filter(|(_, track)| track.given_up.is_none());
        let (position, track) = live.max_by_key(|(_, track)| track.ready.len())?;
        Some((position, track.ready.pop_front()?))
    }

    pub fn preceding(&self, piece: &Piece) -> String {
        let before = self
            .order
            .iter()
            .take_while(|text| Some(*text) != piece.texts.first())
            .last();
        before
            .map(|text| text.chars().take(CONTEXT_CHARS).collect())
            .unwrap_or_default()
    }

    pub fn set_back(&mut self, position: usize, piece: Piece, failure: Failure) {
        tracing::warn!(cause = %failure.cause, "translation call failed");
        match failure.cause {
            // These can be about one piece, and then the other languages go on.
            Cause::Rejected | Cause::TooLarge => {
                return self.tracks[position].given_up = Some(Some(failure));
            }
            _ if failure.is_transient() => {}
            _ => {
                return self
                    .tracks
                    .iter_mut()
                    .for_each(|track| track.given_up = Some(Some(failure.clone())));
            }
        }
        let track = &mut self.tracks[position];
        // Calls that were in flight together fail together, and count once.
        track.outages += u32::from(self.paused_until.is_none() || track.outages == 0);
        let pause = failure.delay(track.outages);
        if track.outages >= SERVICE_ATTEMPTS || pause > LONGEST_PAUSE {
            track.given_up = Some(Some(failure));
            return;
        }
        if matches!(failure.cause, Cause::RateLimited(_)) {
            self.is_frugal = true;
            track.queue.extend(
                piece
                    .texts
                    .into_iter()
                    .chain(track.ready.drain(..).flat_map(|piece| piece.texts)),
            );
        } else {
            track.ready.push_back(piece);
        }
        self.paused_until = self.paused_until.max(Some(Instant::now() + pause));
    }

    /// Waiting helps with a rate limit or a general outage, but not when one language alone keeps failing.
    pub fn outcome(self) -> Result<(), Failure> {
        let some_succeeded = self.tracks.iter().any(|track| track.given_up.is_none());
        let mut failures = self.tracks.into_iter().filter_map(|track| track.given_up?);
        failures
            .find(|failure| !some_succeeded || matches!(failure.cause, Cause::RateLimited(_)))
            .map_or(Ok(()), Err)
    }
}

impl Track {
    fn new(language: &Language) -> Self {
        let (seen, queue, ready, sent_tokens, latest, planned_at) = Default::default();
        Self {
            language: language.clone(),
            seen,
            queue,
            ready,
            sent_tokens,
            latest,
            planned_at,
            outages: 0,
            given_up: None,
        }
    }

    /// Takes back a piece that left just before the text ended, if the spare calls would finish it sooner.
    fn recall_latest(&mut self, calls_left: usize) {
        if let Some((call, texts)) = self.latest.take()
            && pieces::is_worth_recalling(
                pieces::tokens(&texts),
                pieces::tokens(&self.queue),
                calls_left,
            )
        {
            call.abort();
            self.queue.splice(..0, texts);
        }
    }

    fn is_idle(&self) -> bool {
        self.given_up.is_some() || self.queue.is_empty() && self.ready.is_empty()
    }
}
