//! Holding a post until the owner has seen what it would reveal.

use super::action::Verb;
use super::draft::Draft;
use super::masks;
use super::outcome::{Outcome, Stop};
use super::work::Work;
use crate::chat::{Outgoing, Style, Styled};
use crate::site::article::Article;
use crate::site::leaks::{Finding, Kind, Scanner};
use crate::site::units::Memories;

const FINDINGS_SHOWN: usize = 15;

pub async fn scanner(work: &Work<'_>) -> Result<Scanner, Stop> {
    Ok(Scanner::new(&masks::words(work).await?))
}

/// What the draft would reveal that has not been cleared.
pub fn findings(scanner: &Scanner, draft: &Draft) -> Vec<Finding> {
    let mut findings = scan(scanner, &draft.article);
    findings
        .retain(|finding| finding.kind == Kind::OwnSecret || !draft.cleared.contains(&finding.value.to_lowercase()));
    findings
}

pub fn scan(scanner: &Scanner, article: &Article) -> Vec<Finding> {
    scanner.scan(&article.texts().join("\n;\n"))
}

pub fn resolve(scanner: &Scanner, draft: &mut Draft, masks: bool) {
    let findings = findings(scanner, draft);
    if masks {
        draft.article = draft.article.map_text(&mut |text| scanner.mask(text, &findings))
    } else {
        draft.cleared.extend(findings.into_iter().map(|finding| finding.value.to_lowercase()))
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
