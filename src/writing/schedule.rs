//! Which blocks go to the translator when, within the calls that a minute allows.

use super::remarks::Remarks;
use super::source::Source;
use super::track::{GivenUp, Piece, Track};
use crate::failure::{Cause, Failure};
use crate::site::text::language::Language;
use crate::site::text::units::{Translations, TranslationsByLanguage};
use std::time::Duration;
use tokio::time::Instant;

/// A few seconds of back-off in all. A longer outage is left to the job's own retries.
const SERVICE_ATTEMPTS: u32 = 4;
/// Covers a quota by the minute. A longer wait is the job's business, since it can give up its worker.
const LONGEST_PAUSE: Duration = Duration::from_secs(65);
/// Enough of the block before a piece to carry its tone and subject, at little cost for each call.
const CONTEXT_CHARS: usize = 200;
const TERMS_SHOWN: usize = 8;

#[derive(Default)]
pub struct Schedule {
    pub tracks: Vec<Track>,
    pub title: String,
    /// Every text so far, in reading order.
    texts: Vec<String>,
    pub is_whole: bool,
    pub paused_until: Option<Instant>,
    /// After a rate limit, what is left goes in as few calls as possible.
    was_rate_limited: bool,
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

    pub fn add(&mut self, source: Source, known: &TranslationsByLanguage) {
        for track in &mut self.tracks {
            track.add(&source, known.get(&track.language));
        }
        self.texts.extend(source.texts);
        self.title = source.title;
        self.is_whole = source.is_whole;
    }

    pub fn plan(&mut self, calls_per_language: usize) {
        for track in &mut self.tracks {
            let calls_left = if self.was_rate_limited {
                1
            } else {
                calls_per_language.saturating_sub(track.recent_calls())
            };
            if self.is_whole {
                track.plan_the_rest(calls_left);
            } else {
                track.plan_so_far(calls_left);
            }
        }
    }

    /// A piece of the track that has the most waiting, and that track's position.
    pub fn next_piece(&mut self) -> Option<(usize, Piece)> {
        let tracks = self.tracks.iter_mut().enumerate();
        let active = tracks.filter(|(_, track)| track.given_up.is_none());
        let (position, track) = active.max_by_key(|(_, track)| track.ready.len())?;
        Some((position, track.ready.pop_front()?))
    }

    /// The start of the block before `piece`.
    pub fn preceding(&self, piece: &Piece) -> String {
        let mut previous = "";
        for text in &self.texts {
            if piece.texts.first() == Some(text) {
                break;
            }
            previous = text;
        }
        previous.chars().take(CONTEXT_CHARS).collect()
    }

    pub fn call_failed(&mut self, position: usize, piece: Piece, failure: Failure) {
        tracing::warn!(cause = %failure.cause, "translation call failed");
        if failure.is_transient() {
            self.retry_later(position, piece, failure);
        } else if failure.may_be_about_the_text() {
            // These can be about one piece, and then the other languages go on.
            self.tracks[position].given_up = Some(GivenUp::FailedCalls(failure));
        } else {
            for track in &mut self.tracks {
                track.given_up = Some(GivenUp::FailedCalls(failure.clone()));
            }
        }
    }

    /// A passing failure never costs a language: the job waits. A lasting one costs only the language that it struck.
    pub fn outcome(self) -> Result<Remarks, Failure> {
        let all_gave_up = self.tracks.iter().all(|track| track.given_up.is_some());
        let mut remarks = Remarks::default();
        for track in self.tracks {
            if let Some(GivenUp::FailedCalls(failure)) = track.given_up
                && (all_gave_up || failure.is_transient())
            {
                return Err(failure);
            }
            remarks.add(track.remarks);
        }
        Ok(remarks)
    }

    /// The title and headings that have passed so far, with their translations, for a later piece to agree with.
    pub fn settled_terms<'s>(&'s self, known: &'s Translations) -> Vec<(&'s str, &'s str)> {
        let is_a_heading = |text: &&String| text.starts_with('#') || **text == self.title;
        let mut terms = Vec::new();
        for text in self.texts.iter().filter(is_a_heading) {
            if let Some(translation) = known.get(text)
                && !terms.contains(&(text.as_str(), translation.as_str()))
                && terms.len() < TERMS_SHOWN
            {
                terms.push((text.as_str(), translation.as_str()));
            }
        }
        terms
    }

    fn retry_later(&mut self, position: usize, piece: Piece, failure: Failure) {
        let track = &mut self.tracks[position];
        // Calls that were in flight together fail together, and count once.
        if self.paused_until.is_none() || track.outages == 0 {
            track.outages += 1;
        }
        let pause = failure.delay(track.outages);
        if track.outages >= SERVICE_ATTEMPTS || pause > LONGEST_PAUSE {
            track.given_up = Some(GivenUp::FailedCalls(failure));
            return;
        }
        if is_rate_limit(&failure) {
            self.was_rate_limited = true;
            track.requeue_all(piece);
        } else {
            track.ready.push_back(piece);
        }
        self.paused_until = self.paused_until.max(Some(Instant::now() + pause));
    }
}

fn is_rate_limit(failure: &Failure) -> bool {
    matches!(failure.cause, Cause::RateLimited(_))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::failure::Service;

    const SHORT_LIMIT: Cause = Cause::RateLimited(Duration::from_secs(5));
    const LONG_LIMIT: Cause = Cause::RateLimited(Duration::from_secs(600));

    fn schedule_into(tags: &[&str]) -> Schedule {
        let languages: Vec<_> = tags.iter().filter_map(|tag| Language::parse(tag)).collect();
        Schedule::new(&languages)
    }

    /// Distinct blocks of 100 tokens each.
    fn source(blocks: usize, is_whole: bool) -> Source {
        Source {
            title: String::new(),
            texts: (0..blocks).map(|block| format!("{block:350}")).collect(),
            is_whole,
        }
    }

    /// How many blocks each call would hold.
    fn calls(schedule: &mut Schedule, calls_per_language: usize) -> Vec<usize> {
        schedule.plan(calls_per_language);
        let mut sizes = Vec::new();
        while let Some((_, piece)) = schedule.next_piece() {
            sizes.push(piece.texts.len());
        }
        sizes
    }

    fn fail_next_call(schedule: &mut Schedule, cause: Cause) {
        let (position, piece) = schedule.next_piece().unwrap();
        schedule.call_failed(position, piece, Service::Model.failed(cause, ""));
    }

    #[test]
    fn a_text_goes_out_as_it_gathers_and_its_end_is_shared_out() {
        let cases: [(usize, bool, usize, &[usize]); 6] = [
            (4, false, 5, &[]),
            (5, false, 5, &[5]),
            (5, false, 1, &[]),
            (15, false, 1, &[15]),
            (4, true, 3, &[2, 2]),
            (4, true, 1, &[4]),
        ];
        for (blocks, is_whole, allowed, expected) in cases {
            let mut schedule = schedule_into(&["en"]);
            schedule.add(source(blocks, is_whole), &Default::default());
            assert_eq!(
                calls(&mut schedule, allowed),
                expected,
                "{blocks} blocks, {allowed} calls"
            );
        }
    }

    #[test]
    fn a_block_that_is_known_or_under_way_is_not_sent() {
        let mut schedule = schedule_into(&["en"]);
        let whole = source(8, true);
        let last = Translations::from([(whole.texts[7].clone(), String::new())]);
        let known = [(schedule.tracks[0].language.clone(), last)].into();
        schedule.add(source(5, false), &known);
        assert_eq!(calls(&mut schedule, 2), [5]);

        schedule.add(whole, &known);
        assert_eq!(calls(&mut schedule, 2), [2]);
        assert!(schedule.is_drained());
    }

    #[test]
    fn a_failure_pauses_or_ends_one_language_or_ends_all() {
        // The cause, whether calls pause, the languages given up, and whether the whole fails.
        let cases = [
            (Cause::Unavailable, true, 0, false),
            (SHORT_LIMIT, true, 0, false),
            (LONG_LIMIT, false, 1, true),
            (Cause::Rejected, false, 1, false),
            (Cause::TooLarge, false, 1, false),
            (Cause::DailyQuota, false, 2, true),
        ];
        for (cause, pauses, given_up, fails) in cases {
            let mut schedule = schedule_into(&["en", "ja"]);
            schedule.add(source(1, true), &Default::default());
            schedule.plan(1);
            fail_next_call(&mut schedule, cause);

            let ended = schedule
                .tracks
                .iter()
                .filter(|track| track.given_up.is_some());
            assert_eq!(ended.count(), given_up, "{cause}");
            assert_eq!(schedule.paused_until.is_some(), pauses, "{cause}");
            assert_eq!(schedule.outcome().is_err(), fails, "{cause}");
        }
    }

    #[test]
    fn only_a_rate_limit_joins_what_is_left_into_one_call() {
        let cases: [(Cause, &[usize]); 2] = [(SHORT_LIMIT, &[3]), (Cause::Unavailable, &[1, 1, 1])];
        for (cause, expected) in cases {
            let mut schedule = schedule_into(&["en"]);
            schedule.add(source(3, true), &Default::default());
            schedule.plan(3);
            fail_next_call(&mut schedule, cause);
            assert_eq!(calls(&mut schedule, 9), expected, "{cause}");
        }
    }

    #[test]
    fn failures_within_one_pause_count_as_one_outage() {
        for (pause_ends_each_time, gives_up) in [(true, true), (false, false)] {
            let mut schedule = schedule_into(&["en"]);
            schedule.add(source(1, true), &Default::default());
            schedule.plan(1);
            for _ in 0..SERVICE_ATTEMPTS {
                fail_next_call(&mut schedule, Cause::Unavailable);
                if pause_ends_each_time {
                    schedule.paused_until = None;
                }
            }
            assert_eq!(schedule.outcome().is_err(), gives_up);
        }
    }
}
