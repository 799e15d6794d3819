//! Translating into every language at once, while the source may still be arriving.

use super::markers;
use super::prompts::translating::{Surroundings, translator_prompt};
use super::remarks::Remarks;
use super::review::review;
use super::schedule::Schedule;
use super::source::Source;
use super::track::{Piece, Recallable};
use crate::failure::Failure;
use crate::model::{Meter, Model, Prompt, Reply};
use crate::site::config::Config;
use crate::site::content::voice::Voices;
use crate::site::text::language::Language;
use crate::site::text::units::{Translations, TranslationsByLanguage};
use futures::future::{Abortable, BoxFuture, abortable};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use std::time::Duration;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::Instant;

/// Bounds the sockets and memory that a long post in many languages takes.
const CALLS_AT_ONCE: usize = 32;
/// A server on Python's `http.server`, as mlx-lm's is, queues five connections, and one more costs a second.
/// The longest pieces go first, so the spacing delays only those with time to spare.
const CALL_SPACING: Duration = Duration::from_millis(4);

/// Newly checked translations.
pub type TranslatedPiece = (Language, Translations);

pub struct Translator<'a> {
    pub model: &'a Model,
    pub meter: &'a Meter,
    pub config: &'a Config,
    pub voices: &'a Voices,
    pub from: &'a Language,
    pub into: &'a [Language],
    /// The calls to plan in any minute, over all languages. Retries come on top.
    pub calls_per_minute: usize,
}

/// A call that is recalled ends with an error instead.
type Calls<'a> = FuturesUnordered<Abortable<BoxFuture<'a, FinishedCall>>>;

struct FinishedCall {
    /// The position of the piece's track.
    position: usize,
    piece: Piece,
    reply: Result<Reply, Failure>,
}

impl Translator<'_> {
    /// Adds to `memories` until `source` is whole and done, and tells `learned` of each addition.
    ///
    /// A language whose replies keep failing is left incomplete. A failure of the service as a whole is an error.
    pub async fn translate(
        &self,
        mut source: UnboundedReceiver<Source>,
        memories: &mut TranslationsByLanguage,
        mut learned: impl FnMut(TranslatedPiece) + Send,
    ) -> Result<Remarks, Failure> {
        let mut schedule = Schedule::new(self.into);
        let mut calls = Calls::new();
        loop {
            if schedule.paused_until.is_none() {
                self.start_calls(&mut schedule, memories, &mut calls);
            }
            if calls.is_empty() && schedule.is_drained() {
                return schedule.outcome();
            }
            tokio::select! {
                more = source.recv(), if !schedule.is_whole => match more {
                    Some(more) => schedule.add(more, memories),
                    None => schedule.is_whole = true,
                },
                () = end_of_pause(schedule.paused_until) => schedule.paused_until = None,
                Some(ended) = calls.next() => {
                    let Ok(call) = ended else {
                        continue;
                    };
                    if let Some((language, passed)) = self.finish_call(&mut schedule, call) {
                        let memory = memories.entry(language.clone()).or_default();
                        memory.extend(passed.clone());
                        learned((language, passed));
                    }
                }
            }
        }
    }

    fn start_calls<'a>(
        &'a self,
        schedule: &mut Schedule,
        memories: &TranslationsByLanguage,
        calls: &mut Calls<'a>,
    ) {
        let calls_per_language = self.calls_per_minute / self.into.len().max(1);
        schedule.plan(calls_per_language.max(1));
        let mut wait = Duration::ZERO;
        while calls.len() < CALLS_AT_ONCE
            && let Some((position, piece)) = schedule.next_piece()
        {
            let prompt = self.prompt(schedule, memories, position, &piece);
            let may_be_recalled = !schedule.is_whole && piece.is_first_attempt();
            let texts = piece.texts.clone();
            let (running, call) = abortable(self.call(prompt, position, piece, wait).boxed());
            wait += CALL_SPACING;
            calls.push(running);
            schedule.tracks[position].recallable = if may_be_recalled {
                Some(Recallable { call, texts })
            } else {
                None
            };
        }
    }

    fn prompt(
        &self,
        schedule: &Schedule,
        memories: &TranslationsByLanguage,
        position: usize,
        piece: &Piece,
    ) -> Prompt {
        let track = &schedule.tracks[position];
        let known = memories.get(&track.language);
        let surroundings = Surroundings {
            title: &schedule.title,
            preceding: &schedule.preceding(piece),
            voice: self.voices.get(&track.language),
            settled: known
                .map(|known| schedule.settled_terms(known))
                .unwrap_or_default(),
            refusals: piece
                .texts
                .iter()
                .filter_map(|text| track.refusals.get(text))
                .collect(),
        };
        let framed = markers::frame(&piece.texts);
        translator_prompt(
            self.config,
            self.from,
            &self.into[position],
            surroundings,
            framed,
        )
    }

    async fn call(
        &self,
        prompt: Prompt,
        position: usize,
        piece: Piece,
        wait: Duration,
    ) -> FinishedCall {
        tokio::time::sleep(wait).await;
        let reply = self.model.complete(&prompt, self.meter, &mut |_| {}).await;
        FinishedCall {
            position,
            piece,
            reply,
        }
    }

    /// Returns the blocks that passed, or `None` if there was no reply.
    fn finish_call(&self, schedule: &mut Schedule, call: FinishedCall) -> Option<TranslatedPiece> {
        let track = &mut schedule.tracks[call.position];
        if let Some(recallable) = &track.recallable
            && recallable.texts == call.piece.texts
        {
            track.recallable = None;
        }
        match call.reply {
            Ok(reply) => {
                track.outages = 0;
                let passed = review(track, self.from, call.piece, &reply);
                Some((track.language.clone(), passed))
            }
            Err(failure) => {
                schedule.call_failed(call.position, call.piece, failure);
                None
            }
        }
    }
}

async fn end_of_pause(paused_until: Option<Instant>) {
    match paused_until {
        Some(end) => tokio::time::sleep_until(end).await,
        None => std::future::pending().await,
    }
}
