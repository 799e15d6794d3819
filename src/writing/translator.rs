//! Translating into every language at once, while the source may still be arriving.

use super::check::{Flaw, is_untouched, verify};
use super::pieces;
use super::prompts::translator_prompt;
use super::schedule::{Piece, Schedule, Track};
use crate::failure::Failure;
use crate::model::{Ending, Meter, Model, Reply};
use crate::site::config::Config;
use crate::site::language::Language;
use crate::site::text::tidy;
use crate::site::units::{Translations, TranslationsByLanguage};
use futures::StreamExt;
use futures::future::abortable;
use futures::stream::FuturesUnordered;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::Instant;

const CALLS_AT_ONCE: usize = 32;
/// Tries for a block that keeps coming back wrong: in its piece, with the other failures, and then nearly alone.
const CHECK_ATTEMPTS: u32 = 3;

/// More of the text to translate.
pub struct Source {
    pub title: String,
    pub texts: Vec<String>,
    /// These are all of the texts, earlier ones included, and nothing follows.
    pub is_whole: bool,
}

/// Newly checked translations.
pub type TranslatedPiece = (Language, Translations);

pub struct Translator<'a> {
    pub model: &'a Model,
    pub meter: &'a Meter,
    pub config: &'a Config,
    pub from: &'a Language,
    pub into: &'a [Language],
    /// The calls to plan in any minute, over all languages. Retries come on top.
    pub calls_per_minute: usize,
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
    ) -> Result<(), Failure> {
        let mut schedule = Schedule::new(self.into);
        let mut calls = FuturesUnordered::new();
        loop {
            if schedule.paused_until.is_none() {
                schedule.plan((self.calls_per_minute / self.into.len().max(1)).max(1));
                while calls.len() < CALLS_AT_ONCE
                    && let Some((track, piece)) = schedule.next_piece()
                {
                    let texts =
                        (!schedule.is_whole && piece.attempt == 1).then(|| piece.texts.clone());
                    let (call, handle) = abortable(self.call(
                        track,
                        schedule.title.clone(),
                        schedule.preceding(&piece),
                        piece,
                    ));
                    schedule.tracks[track].latest = texts.map(|texts| (handle, texts));
                    calls.push(call);
                }
            }
            if calls.is_empty() && schedule.is_drained() {
                return schedule.outcome();
            }
            tokio::select! {
                more = source.recv(), if !schedule.is_whole => match more {
                    Some(more) => schedule.take(more, memories),
                    None => schedule.is_whole = true,
                },
                () = tokio::time::sleep_until(schedule.paused_until.unwrap_or_else(Instant::now)), if schedule.paused_until.is_some() => schedule.paused_until = None,
                Some(unless_recalled) = calls.next() => if let Ok((track, piece, reply)) = unless_recalled {
                    schedule.tracks[track].latest.take_if(|(_, texts)| *texts == piece.texts);
                    match reply {
                        Ok(reply) => {
                            let passed = self.review(&mut schedule.tracks[track], piece, &reply);
                            memories.entry(self.into[track].clone()).or_default().extend(passed.clone());
                            learned((self.into[track].clone(), passed));
                        }
                        Err(failure) => schedule.set_back(track, piece, failure),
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
        (
            track,
            piece,
            self.model.complete(&prompt, self.meter, &mut |_| {}).await,
        )
    }

    /// Returns the blocks that pass, and queues the others again.
    fn review(&self, track: &mut Track, piece: Piece, reply: &Reply) -> Translations {
        let text = if reply.ending == Ending::Filtered {
            String::new()
        } else {
            tidy(&reply.text)
        };
        let judge = |(block, source): (Option<&str>, &String)| match block {
            Some(block)
                if piece.attempt == 1
                    && is_untouched(source, block, self.from, &track.language) =>
            {
                Err(Flaw::Untranslated)
            }
            Some(block) => {
                verify(source, block, self.from, &track.language).map(|()| block.to_owned())
            }
            None => Err(Flaw::Missing),
        };
        let verdicts: Vec<_> = pieces::unframe(&piece.texts, &text)
            .into_iter()
            .zip(&piece.texts)
            .map(judge)
            .collect();
        let untranslated = verdicts
            .iter()
            .zip(&piece.texts)
            .filter(|(verdict, _)| **verdict == Err(Flaw::Untranslated));
        // Where most of a reply is in the wrong language, so are the blocks that are too short to tell.
        let is_wrong_language = untranslated.map(|(_, source)| source.len()).sum::<usize>() * 2
            > piece.texts.concat().len();
        let (mut passed, mut failed) = (Translations::new(), Vec::new());
        for (verdict, source) in verdicts.into_iter().zip(piece.texts) {
            match if is_wrong_language {
                Err(Flaw::Untranslated)
            } else {
                verdict
            } {
                Ok(block) => {
                    passed.insert(source, block);
                }
                Err(flaw) => {
                    tracing::info!(language = %track.language, %flaw, attempt = piece.attempt, "translation rejected");
                    failed.push(source);
                }
            }
        }
        track.outages = 0;
        // A reply that ran out of room has not failed, as long as it got somewhere.
        let attempt =
            piece.attempt + u32::from(reply.ending != Ending::CutOff || passed.is_empty());
        if attempt > CHECK_ATTEMPTS && !failed.is_empty() {
            track.given_up.get_or_insert(None);
        } else {
            let size = failed
                .len()
                .div_ceil(if attempt == CHECK_ATTEMPTS { 3 } else { 1 })
                .max(1);
            track.ready.extend(failed.chunks(size).map(|texts| Piece {
                texts: texts.to_vec(),
                attempt,
            }));
        }
        passed
    }
}
