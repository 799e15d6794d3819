//! Telling the owner which blocks the translator failed on and why, and which are in doubt.

use super::translating::{CATCHING_UP, SavedTranslations};
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::records::refused_replies::RefusedReplies;
use crate::bot::request::action::Action;
use crate::bot::request::phrases::{self, Locale};
use crate::chat::{Style, Styled};
use crate::site::change::plan::Report;
use crate::site::text::plain;
use crate::writing::Refusal;
use crate::writing::check::Flaw;
use std::collections::BTreeSet;

/// Only what was shown can be used anyway. Any others come with the next result.
const REFUSALS_SHOWN: usize = 3;
const SOURCE_CHARS: usize = 200;
const DOUBTED_CHARS: usize = 40;

/// Adds to the outcome's first message. `report` tells which languages are missing, and of which post.
pub fn add(job: &RunningJob, outcome: &mut Outcome, report: &Report, saved: &SavedTranslations) {
    let locale = job.locale;
    let Some(message) = outcome.reply.first_mut() else {
        return;
    };
    let mut text = std::mem::take(&mut message.text);
    let mut kept = BTreeSet::new();
    let mut unusual = BTreeSet::new();
    for (language, source, flaw) in &saved.remarks.doubted {
        let blocks = if *flaw == Flaw::Untranslated {
            &mut kept
        } else {
            &mut unusual
        };
        if !report.missing.contains(language) {
            blocks.insert(format!(
                "“{}” ({language})",
                plain::shortened(source, DOUBTED_CHARS)
            ));
        }
    }
    if !kept.is_empty() {
        text = text.paragraph(locale.kept_untranslated(phrases::some_of(&kept)));
    }
    if !unusual.is_empty() {
        text = text.paragraph(locale.worth_reading(phrases::some_of(&unusual)));
    }
    let refused = saved
        .remarks
        .refused
        .iter()
        .filter(|refusal| report.missing.contains(&refusal.language));
    let mut usable = RefusedReplies(Vec::new());
    for Refusal {
        language,
        source,
        reply,
        flaw,
    } in refused.take(REFUSALS_SHOWN)
    {
        text = text
            .paragraph(format!("{language}: {}", reason(locale, flaw)))
            .line(Styled::new(
                plain::shortened(source, SOURCE_CHARS),
                Style::Italic,
            ));
        if !reply.is_empty() {
            text = text.line(Styled::new(reply, Style::Block(String::new())));
            usable
                .0
                .push((language.clone(), source.clone(), reply.clone()));
        }
    }
    message.text = text;
    if usable.0.is_empty() {
        return;
    }
    let anyway = Action::UseAnyway {
        post: report.token.clone(),
        replies: usable.consent(),
    };
    *message = std::mem::take(message).row([anyway.button(&locale.use_it_anyway())]);
    outcome.writes.push(usable.write(job.records, job.now()));
}

/// Hands what has been paid for in the missing languages to their Retry.
pub async fn keep_for_retry(
    job: &RunningJob<'_>,
    report: &Report,
    saved: &SavedTranslations,
) -> Result<(), Stop> {
    let mut pieces = Vec::new();
    for language in &report.missing {
        let mut passed = saved.by_language.get(language).cloned().unwrap_or_default();
        // From a model that failed the rest, a block that came back unchanged is no name.
        passed.retain(|source, translation| source != translation);
        if !passed.is_empty() {
            pieces.push((language.clone(), passed));
        }
    }
    if pieces.is_empty() {
        return Ok(());
    }
    SavedTranslations::load(job.records, CATCHING_UP)
        .await?
        .adopt(job, pieces)
        .await
}

fn reason(locale: Locale, flaw: &Flaw) -> String {
    match flaw {
        Flaw::Missing => locale.flaw_missing(),
        Flaw::Shape => locale.flaw_shape(),
        Flaw::Code(code) => locale.flaw_code(code),
        Flaw::Links => locale.flaw_links(),
        Flaw::Formula => locale.flaw_formula(),
        Flaw::Syntax => locale.flaw_syntax(),
        Flaw::Figure(figure) => locale.flaw_figure(figure),
        Flaw::Repeated => locale.flaw_repeated(),
        Flaw::TooShort => locale.flaw_too_short(),
        Flaw::TooLong => locale.flaw_too_long(),
        Flaw::Untranslated => locale.flaw_untranslated(),
    }
}
