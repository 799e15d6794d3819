//! The leak guard: `/mask`, and holding a post until the owner has seen what it would reveal.

use super::action::Verb;
use super::draft::Draft;
use super::work::{Outcome, Stop, Work};
use crate::chat::{Outgoing, Style, Styled};
use crate::digest::digest;
use crate::site::article::{self, Article};
use crate::site::leaks::{Finding, Kind, Scanner};
use crate::site::revise::Memories;
use crate::site::units::one_line;
use crate::store::{Expect, Key, Record, Scope, Write};
use std::collections::BTreeSet;

const WORDS_AT_ONCE: usize = 50;
const MOST_WORDS: usize = 1000;
const WORD_CHARS: std::ops::RangeInclusive<usize> = 2..=100;
const FINDINGS_SHOWN: usize = 15;

/// The words live in the store, since the repository may be public.
pub async fn scanner(work: &Work<'_>) -> Result<Scanner, Stop> {
    Ok(Scanner::new(&words(work).await?))
}

/// Words are separated by commas or lines. With none, this lists them.
pub async fn change(work: &Work<'_>, argument: &str, adds: bool) -> Result<Outcome, Stop> {
    let argument = article::tidy(argument);
    let given: BTreeSet<_> = argument
        .split([',', '\n', '、', '，'])
        .map(|word| one_line(word.trim_matches([' ', '`'])).to_lowercase())
        .filter(|word| !word.is_empty())
        .collect();
    let mut all: BTreeSet<_> = words(work).await?.into_iter().collect();
    let is_usable = given.iter().all(|word| WORD_CHARS.contains(&word.chars().count()));
    if given.len() > WORDS_AT_ONCE || adds && (!is_usable || all.len() + given.len() > MOST_WORDS) {
        return Ok(Outcome::say(work.locale.mask_limits(WORDS_AT_ONCE, MOST_WORDS)));
    }
    let write = |word: &String| {
        let key = Key::new(work.bot.gate.shared("masks"), format!("word#{}", digest([word])));
        if adds { Record::new(key, word).put() } else { Write::Delete(key, Expect::Anything) }
    };
    let writes: Vec<_> = given.iter().map(write).collect();
    all = if adds { &all | &given } else { &all - &given };
    let said = if all.is_empty() { work.locale.no_masks() } else { work.locale.masks(Vec::from_iter(all).join(", ")) };
    Ok(Outcome::say(said).writing(writes))
}

/// What the draft would reveal that has not been cleared.
pub fn findings(scanner: &Scanner, draft: &Draft) -> Vec<Finding> {
    let mut findings = scan(scanner, &draft.article);
    findings
        .retain(|finding| finding.kind == Kind::OwnSecret || !draft.cleared.contains(&finding.value.to_lowercase()));
    findings
}

pub fn scan(scanner: &Scanner, article: &Article) -> Vec<Finding> {
    let texts = std::cell::RefCell::new(Vec::new());
    article.map_text(&|text| {
        texts.borrow_mut().push(text.to_owned());
        String::new()
    });
    scanner.scan(&texts.into_inner().join("\n;\n"))
}

pub fn resolve(scanner: &Scanner, draft: &mut Draft, masks: bool) {
    let findings = findings(scanner, draft);
    match masks {
        true => draft.article = draft.article.map_text(&|text| scanner.mask(text, &findings)),
        false => draft.cleared.extend(findings.into_iter().map(|finding| finding.value.to_lowercase())),
    }
}

/// A translator can spell a name in just the way that the owner has masked, where the source did not.
pub fn without_new_leaks(scanner: &Scanner, memories: &Memories) -> Memories {
    let mut memories = memories.clone();
    for (source, translation) in memories.values_mut().flatten() {
        let mut findings = scanner.scan(translation);
        findings.retain(|finding| !source.to_lowercase().contains(&finding.value.to_lowercase()));
        // Where the owner let something through, its translation passes too.
        if !findings.is_empty() && scanner.scan(source).is_empty() {
            *translation = scanner.mask(translation, &findings);
        }
    }
    memories
}

pub fn hold(work: &Work, draft: &Draft, findings: &[Finding]) -> Outcome {
    let locale = work.locale;
    let line = |text: Styled, finding: &Finding| {
        let shown = if finding.kind == Kind::OwnSecret {
            Styled::default()
        } else {
            Styled::from(" ").then(Styled::new(finding.shortened(), Style::Code))
        };
        text.line(Styled::from(format!("• {}", locale.leak(finding.kind))).then(shown))
    };
    let more = findings.len().checked_sub(FINDINGS_SHOWN + 1).map(|more| format!("(+{})", more + 1));
    let text = findings.iter().take(FINDINGS_SHOWN).fold(locale.held().into(), line).line(more.unwrap_or_default());
    let button = |verb: Verb, label: String| verb.button_with(&label, &draft.id, &draft.version());
    let may_pass = findings.iter().all(|finding| finding.kind != Kind::OwnSecret);
    let message = Outgoing::new(text).row([button(Verb::Mask, locale.mask_and_publish())]);
    Outcome::reply(
        message
            .row(may_pass.then(|| button(Verb::AsIs, locale.publish_as_is())))
            .row([button(Verb::Discard, locale.discard())]),
    )
}

async fn words(work: &Work<'_>) -> Result<Vec<String>, Stop> {
    let words = work.store().load_all(&work.bot.gate.shared("masks"), "word#", Scope::All).await?;
    Ok(words.into_iter().map(|word| word.value).collect())
}
