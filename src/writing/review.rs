//! Sorting a translator's reply into the blocks that pass and those to ask for again.

use super::check::{Flaw, doubt, verify};
use super::markers;
use super::remarks::Refusal;
use super::track::{GivenUp, Piece, Track};
use crate::model::{Ending, Reply};
use crate::site::text::language::Language;
use crate::site::text::plain::tidy;
use crate::site::text::units::Translations;
use std::collections::{HashMap, HashSet};

/// Tries for a block that keeps coming back wrong: in its piece, with the other failures, and then nearly alone.
const CHECK_ATTEMPTS: u32 = 3;
/// The last try is shared among this many calls, so that one hard block does not take all others with it.
const LAST_ATTEMPT_CALLS: usize = 3;
/// With this many blocks refused for good, the model cannot do this language.
const REFUSALS_TO_GIVE_UP: usize = 6;
/// Two different phrases may have one translation. Two different sentences do not.
const SHARED_REPLY_BYTES: usize = 40;

/// What came back for one block, and its translation or what is wrong with it.
struct Verdict {
    reply: String,
    result: Result<String, Flaw>,
}

/// Returns the blocks that pass, and queues the others again.
pub fn review(track: &mut Track, from: &Language, piece: Piece, reply: &Reply) -> Translations {
    let verdicts = judge_piece(&piece, reply, from, &track.language);
    let mut passed = Translations::new();
    let mut failed = Vec::new();
    for (source, verdict) in piece.texts.into_iter().zip(verdicts) {
        let language = track.language.clone();
        match verdict.result {
            Ok(translation) => {
                if let Some(flaw) = doubt(&source, &translation, from, &language) {
                    track.remarks.doubted.push((language, source.clone(), flaw));
                }
                track.refusals.remove(&source);
                passed.insert(source, translation);
            }
            Err(flaw) => {
                tracing::info!(%language, flaw = <&str>::from(&flaw), attempt = piece.attempt, "translation rejected");
                let refusal = Refusal {
                    language,
                    source: source.clone(),
                    reply: verdict.reply,
                    flaw,
                };
                track.refusals.insert(source.clone(), refusal);
                failed.push(source);
            }
        }
    }
    // A reply that ran out of room has not failed, as long as it got somewhere.
    let only_ran_out = reply.ending == Ending::CutOff && !passed.is_empty();
    let next_attempt = if only_ran_out {
        piece.attempt
    } else {
        piece.attempt + 1
    };
    ask_again(track, &failed, next_attempt);
    passed
}

fn judge_piece(piece: &Piece, reply: &Reply, from: &Language, to: &Language) -> Vec<Verdict> {
    let text = match reply.ending {
        Ending::Filtered => String::new(),
        _ => tidy(&reply.text),
    };
    let blocks = markers::unframe(&piece.texts, &text);
    let mut verdicts = Vec::new();
    for (source, block) in piece.texts.iter().zip(blocks) {
        let block = block.unwrap_or_default();
        let mut result = verify(source, block, from, to);
        if piece.is_first_attempt()
            && let Ok(translation) = &result
            && let Some(flaw) = doubt(source, translation, from, to)
        {
            result = Err(flaw);
        }
        verdicts.push(Verdict {
            reply: block.to_owned(),
            result,
        });
    }
    // Where most of a reply is in the wrong language, so are the blocks that are too short to tell.
    if piece.is_first_attempt() && is_mostly_untranslated(&piece.texts, &verdicts) {
        for verdict in verdicts.iter_mut().filter(|verdict| verdict.result.is_ok()) {
            verdict.result = Err(Flaw::Untranslated);
        }
    }
    refuse_repeats(&piece.texts, &mut verdicts);
    verdicts
}

fn is_mostly_untranslated(sources: &[String], verdicts: &[Verdict]) -> bool {
    let mut untranslated_bytes = 0;
    let mut other_bytes = 0;
    for (source, verdict) in sources.iter().zip(verdicts) {
        if verdict.result == Err(Flaw::Untranslated) {
            untranslated_bytes += source.len();
        } else {
            other_bytes += source.len();
        }
    }
    untranslated_bytes > other_bytes
}

/// A model that loses its place gives one block's text for another too. Which of the two is right cannot be told.
fn refuse_repeats(sources: &[String], verdicts: &mut [Verdict]) {
    let mut sources_by_reply = HashMap::<String, HashSet<String>>::new();
    for (source, verdict) in sources.iter().zip(&*verdicts) {
        let words = source
            .to_lowercase()
            .chars()
            .filter(|letter| letter.is_alphanumeric())
            .collect();
        sources_by_reply
            .entry(verdict.reply.clone())
            .or_default()
            .insert(words);
    }
    for verdict in verdicts.iter_mut().filter(|verdict| verdict.result.is_ok()) {
        if verdict.reply.len() > SHARED_REPLY_BYTES && sources_by_reply[&verdict.reply].len() > 1 {
            verdict.result = Err(Flaw::Repeated);
        }
    }
}

fn ask_again(track: &mut Track, failed: &[String], attempt: u32) {
    if failed.is_empty() {
        return;
    }
    if attempt > CHECK_ATTEMPTS {
        // The rest is worth finishing as long as the owner could overrule each refusal.
        let refused: Vec<_> = failed
            .iter()
            .filter_map(|source| track.refusals.remove(source))
            .collect();
        if refused.iter().any(|refusal| refusal.reply.is_empty())
            || track.remarks.refused.len() >= REFUSALS_TO_GIVE_UP
        {
            track.given_up.get_or_insert(GivenUp::FlawedReplies);
        }
        track.remarks.refused.extend(refused);
        return;
    }
    let calls = if attempt == CHECK_ATTEMPTS {
        LAST_ATTEMPT_CALLS
    } else {
        1
    };
    for texts in failed.chunks(failed.len().div_ceil(calls)) {
        track.ready.push_back(Piece {
            texts: texts.to_vec(),
            attempt,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: &str = "⟦1⟧ The deploy hung again ⟦2⟧ Hong ⟦end⟧";
    const NAME_KEPT: &str = "⟦1⟧ The deploy hung again ⟦2⟧ 홍길동 ⟦end⟧";
    const MOSTLY_KOREAN: &str = "⟦1⟧ 배포가 또 멈췄다 ⟦2⟧ Hong ⟦end⟧";
    const UNFINISHED: &str = "⟦1⟧ The deploy hung again ⟦2⟧ Ho";

    #[test]
    fn what_fails_is_asked_for_again_until_the_attempts_run_out() {
        // The attempt and its reply, then the blocks that pass and the attempt of each new piece.
        let cases: [(u32, &str, Ending, usize, &[u32]); 9] = [
            (1, GOOD, Ending::Complete, 2, &[]),
            (1, GOOD, Ending::Filtered, 0, &[2]),
            (1, NAME_KEPT, Ending::Complete, 1, &[2]),
            (2, NAME_KEPT, Ending::Complete, 2, &[]),
            (1, MOSTLY_KOREAN, Ending::Complete, 0, &[2]),
            (1, UNFINISHED, Ending::CutOff, 1, &[1]),
            (1, "", Ending::CutOff, 0, &[2]),
            (2, "", Ending::Complete, 0, &[3, 3]),
            (3, "", Ending::Complete, 0, &[]),
        ];
        let korean = Language::parse("ko").unwrap();
        for (attempt, text, ending, passing, attempts) in cases {
            let mut track = Track::new(&Language::parse("en").unwrap());
            let texts = vec!["배포가 또 멈췄다".into(), "홍길동".into()];
            let reply = Reply {
                text: text.into(),
                ending,
            };
            let passed = review(&mut track, &korean, Piece { texts, attempt }, &reply);

            let queued: Vec<_> = track.ready.iter().map(|piece| piece.attempt).collect();
            assert_eq!(passed.len(), passing, "{attempt} {text}");
            assert_eq!(queued, attempts, "{attempt} {text}");
            assert_eq!(track.given_up.is_some(), attempt == CHECK_ATTEMPTS);
        }
    }
}
