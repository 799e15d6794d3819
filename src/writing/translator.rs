//! Translating into every language at once, while the source may still be arriving.

use super::check::{Flaw, is_untouched, verify};
use super::pieces::{self, LARGEST_PIECE};
use super::prompts::translator_prompt;
use crate::failure::{Cause, Failure};
use crate::model::{Ending, Meter, Model, Reply};
use crate::site::article::tidy;
use crate::site::config::Config;
use crate::site::language::Language;
use crate::site::revise::Memories;
use crate::site::units::Memory;
use futures::StreamExt;
use futures::future::{AbortHandle, abortable};
use futures::stream::FuturesUnordered;
use std::collections::{HashSet, VecDeque};
use std::time::Duration;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::Instant;

const CALLS_AT_ONCE: usize = 32;
const QUOTA_WINDOW: Duration = Duration::from_secs(60);
/// Tries for a block that keeps coming back wrong: in its piece, with the other failures, and then nearly alone.
const CHECK_ATTEMPTS: u32 = 3;
const SERVICE_ATTEMPTS: u32 = 4;
/// A longer wait is the job's business, since it can give up its worker.
const LONGEST_PAUSE: Duration = Duration::from_secs(65);
const CONTEXT_CHARS: usize = 200;

/// More of the text to translate.
pub struct Source {
    pub title: String,
    pub texts: Vec<String>,
    /// These are all of the texts, earlier ones included, and nothing follows.
    pub is_whole: bool,
}

/// Newly checked translations.
pub type Learned = (Language, Memory);

pub struct Translator<'a> {
    pub model: &'a Model,
    pub meter: &'a Meter,
    pub config: &'a Config,
    pub from: &'a Language,
    pub into: &'a [Language],
    /// The calls to plan in any minute, over all languages. Retries come on top.
    pub calls_per_minute: usize,
}

/// The work for one language.
struct Track {
    language: Language,
    seen: HashSet<String>,
    queue: Vec<String>,
    ready: VecDeque<Piece>,
    sent_tokens: usize,
    /// The last piece that went out before the text was whole, until its reply comes.
    latest: Option<(AbortHandle, Vec<String>)>,
    planned_at: Vec<Instant>,
    outages: u32,
    /// `Some(None)` when its replies kept failing the checks.
    given_up: Option<Option<Failure>>,
}

struct Piece {
    texts: Vec<String>,
    attempt: u32,
}

struct Run {
    tracks: Vec<Track>,
    title: String,
    /// Every text so far, in reading order.
    order: Vec<String>,
    is_whole: bool,
    paused_until: Option<Instant>,
    /// After a rate limit, what is left goes in as few calls as possible.
    is_frugal: bool,
}

impl Translator<'_> {
    /// Adds to `memories` until `source` is whole and done, and tells `learned` of each addition.
    ///
    /// A language whose replies keep failing is left incomplete. A failure of the service as a whole is an error.
    pub async fn translate(
        &self,
        mut source: UnboundedReceiver<Source>,
        memories: &mut Memories,
        mut learned: impl FnMut(Learned) + Send,
    ) -> Result<(), Failure> {
        let tracks = self.into.iter().map(Track::new).collect();
        let mut run = Run {
            tracks,
            title: String::new(),
            order: Vec::new(),
            is_whole: false,
            paused_until: None,
            is_frugal: false,
        };
        let mut calls = FuturesUnordered::new();
        loop {
            if run.paused_until.is_none() {
                run.plan((self.calls_per_minute / self.into.len().max(1)).max(1));
                while calls.len() < CALLS_AT_ONCE
                    && let Some((track, piece)) = run.next_piece()
                {
                    let texts = (!run.is_whole && piece.attempt == 1).then(|| piece.texts.clone());
                    let (call, handle) = abortable(self.call(track, run.title.clone(), run.preceding(&piece), piece));
                    run.tracks[track].latest = texts.map(|texts| (handle, texts));
                    calls.push(call);
                }
            }
            if run.is_whole && calls.is_empty() && run.tracks.iter().all(Track::is_idle) {
                return run.outcome();
            }
            tokio::select! {
                more = source.recv(), if !run.is_whole => match more {
                    Some(more) => run.take(more, memories),
                    None => run.is_whole = true,
                },
                () = tokio::time::sleep_until(run.paused_until.unwrap_or_else(Instant::now)), if run.paused_until.is_some() => run.paused_until = None,
                Some(unless_recalled) = calls.next() => if let Ok((track, piece, reply)) = unless_recalled {
                    run.tracks[track].latest.take_if(|(_, texts)| *texts == piece.texts);
                    match reply {
                        Ok(reply) => {
                            let passed = self.review(&mut run.tracks[track], piece, &reply);
                            memories.entry(self.into[track].clone()).or_default().extend(passed.clone());
                            learned((self.into[track].clone(), passed));
                        }
                        Err(failure) => run.set_back(track, piece, failure),
                    }
                },
            }
        }
    }

    async fn call(
        &self,
        track: usize,
        title: String,
        preceding: String,
        piece: Piece,
    ) -> (usize, Piece, Result<Reply, Failure>) {
        let prompt = translator_prompt(
            self.config,
            (self.from, &self.into[track]),
            &title,
            &preceding,
            pieces::frame(&piece.texts),
        );
        (track, piece, self.model.complete(&prompt, self.meter, &mut |_| {}).await)
    }

    /// Returns the blocks that pass, and queues the others again.
    fn review(&self, track: &mut Track, piece: Piece, reply: &Reply) -> Memory {
        let text = if reply.ending == Ending::Filtered { String::new() } else { tidy(&reply.text) };
        let judge = |(block, source): (Option<&str>, &String)| match block {
            Some(block) if piece.attempt == 1 && is_untouched(source, block, self.from, &track.language) => {
                Err(Flaw::Untranslated)
            }
            Some(block) => verify(source, block, self.from, &track.language).map(|()| block.to_owned()),
            None => Err(Flaw::Missing),
        };
        let verdicts: Vec<_> = pieces::unframe(&piece.texts, &text).into_iter().zip(&piece.texts).map(judge).collect();
        let untranslated =
            verdicts.iter().zip(&piece.texts).filter(|(verdict, _)| **verdict == Err(Flaw::Untranslated));
        // Where most of a reply is in the wrong language, so are the blocks that are too short to tell.
        let is_wrong_language =
            untranslated.map(|(_, source)| source.len()).sum::<usize>() * 2 > piece.texts.concat().len();
        let (mut passed, mut failed) = (Memory::new(), Vec::new());
        for (verdict, source) in verdicts.into_iter().zip(piece.texts) {
            match if is_wrong_language { Err(Flaw::Untranslated) } else { verdict } {
                Ok(block) => drop(passed.insert(source, block)),
                Err(flaw) => {
                    tracing::info!(language = %track.language, %flaw, attempt = piece.attempt, "translation rejected");
                    failed.push(source);
                }
            }
        }
        track.outages = 0;
        // A reply that ran out of room has not failed, as long as it got somewhere.
        let attempt = piece.attempt + u32::from(reply.ending != Ending::CutOff || passed.is_empty());
        if attempt > CHECK_ATTEMPTS && !failed.is_empty() {
            track.given_up.get_or_insert(None);
        } else {
            let size = failed.len().div_ceil(if attempt == CHECK_ATTEMPTS { 3 } else { 1 }).max(1);
            track.ready.extend(failed.chunks(size).map(|texts| Piece { texts: texts.to_vec(), attempt }));
        }
        passed
    }
}

impl Run {
    fn take(&mut self, source: Source, memories: &Memories) {
        for track in &mut self.tracks {
            if source.is_whole {
                for unsent in track.queue.drain(..) {
                    track.seen.remove(&unsent);
                }
            }
            let known = memories.get(&track.language);
            let unknown = source.texts.iter().filter(|text| known.is_none_or(|known| !known.contains_key(*text)));
            track.queue.extend(unknown.filter(|text| track.seen.insert((*text).clone())).cloned());
        }
        self.order.extend(source.texts);
        (self.title, self.is_whole) = (source.title, source.is_whole);
    }

    fn plan(&mut self, calls_per_language: usize) {
        for track in &mut self.tracks {
            let recent = track.planned_at.iter().filter(|at| at.elapsed() < QUOTA_WINDOW).count();
            let calls_left = if self.is_frugal { 1 } else { calls_per_language.saturating_sub(recent) };
            if self.is_whole {
                track.recall_latest(calls_left);
            }
            let queued = pieces::tokens(&track.queue);
            // One call is always kept for the end.
            let is_due =
                calls_left > 1 && queued >= pieces::streaming_threshold(track.sent_tokens) || queued >= LARGEST_PIECE;
            if self.is_whole || is_due {
                for texts in pieces::split(std::mem::take(&mut track.queue), if self.is_whole { calls_left } else { 1 })
                {
                    track.ready.push_back(Piece { texts, attempt: 1 });
                    track.planned_at.push(Instant::now());
                }
                track.sent_tokens += queued;
            }
        }
    }

    fn next_piece(&mut self) -> Option<(usize, Piece)> {
        let live = self.tracks.iter_mut().enumerate().filter(|(_, track)| track.given_up.is_none());
        let (position, track) = live.max_by_key(|(_, track)| track.ready.len())?;
        Some((position, track.ready.pop_front()?))
    }

    fn preceding(&self, piece: &Piece) -> String {
        let before = self.order.iter().take_while(|text| Some(*text) != piece.texts.first()).last();
        before.map(|text| text.chars().take(CONTEXT_CHARS).collect()).unwrap_or_default()
    }

    fn set_back(&mut self, position: usize, piece: Piece, failure: Failure) {
        tracing::warn!(cause = %failure.cause, "translation call failed");
        match failure.cause {
            // These can be about one piece, and then the other languages go on.
            Cause::Rejected | Cause::TooLarge => return self.tracks[position].given_up = Some(Some(failure)),
            _ if failure.is_passing() => {}
            _ => return self.tracks.iter_mut().for_each(|track| track.given_up = Some(Some(failure.clone()))),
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
            track.queue.extend(piece.texts.into_iter().chain(track.ready.drain(..).flat_map(|piece| piece.texts)));
        } else {
            track.ready.push_back(piece);
        }
        self.paused_until = self.paused_until.max(Some(Instant::now() + pause));
    }

    /// Waiting helps with a rate limit or a general outage, but not when one language alone keeps failing.
    fn outcome(self) -> Result<(), Failure> {
        let some_succeeded = self.tracks.iter().any(|track| track.given_up.is_none());
        let mut failures = self.tracks.into_iter().filter_map(|track| track.given_up?);
        failures.find(|failure| !some_succeeded || matches!(failure.cause, Cause::RateLimited(_))).map_or(Ok(()), Err)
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
            && pieces::is_worth_recalling(pieces::tokens(&texts), pieces::tokens(&self.queue), calls_left)
        {
            call.abort();
            self.queue.splice(..0, texts);
        }
    }

    fn is_idle(&self) -> bool {
        self.given_up.is_some() || self.queue.is_empty() && self.ready.is_empty()
    }
}
