//! Holding a draft until the owner has ruled on what it would reveal.

use super::leak_guard::LeakGuard;
use crate::bot::context::outcome::Outcome;
use crate::bot::context::viewer::Viewer;
use crate::bot::records::draft::{Draft, Purpose};
use crate::bot::request::action::{Action, Ruling};
use crate::bot::request::ids::Consent;
use crate::bot::request::phrases::Locale;
use crate::chat::{Outgoing, Style, Styled};
use crate::digest::digest;
use crate::site::change::revise::Handling;
use crate::site::text::leaks::{self, Excerpt, Finding, Kind};
use std::ops::Range;

/// As many as fit one message with their sentences.
const FINDINGS_IN_A_PAGE: usize = 12;
const BUTTONS_IN_A_ROW: usize = 4;
const CONSENT_DIGITS: usize = 6;

/// The findings that one message shows. No ruling to keep reaches any other.
struct FindingsPage {
    all: Vec<Finding>,
    positions: Range<usize>,
}

/// `None` if nothing stops the draft.
pub fn held(viewer: &Viewer, guard: &LeakGuard, draft: &Draft) -> Option<Outcome> {
    if guard.open_findings(draft).is_empty() {
        None
    } else {
        Some(message(viewer, guard, draft))
    }
}

pub fn message(viewer: &Viewer, guard: &LeakGuard, draft: &Draft) -> Outcome {
    let locale = viewer.locale;
    let page = FindingsPage::of(guard, draft);
    let shown = draft.at_version();
    let button = |ruling, label: &str| Action::RuleOnLeaks(shown.clone(), ruling).button(label);
    let scheduled = draft.scheduled_after(viewer.now);
    let mut text = Styled::from(match scheduled {
        Some(at) => locale.held_until(viewer.full_time(at)),
        None => locale.held(),
    });
    let excerpts = leaks::excerpts(&draft.whole_text(), &page.all);
    let mut choices = Vec::new();
    for position in page.positions.clone() {
        let finding = &page.all[position];
        let number = position + 1;
        let is_kept = draft.keeps(finding);
        text = text.paragraph(entry(locale, number, finding, &excerpts[position], is_kept));
        if finding.kind != Kind::OwnSecret && page.all.len() > 1 {
            let label = if is_kept {
                locale.kept(number)
            } else {
                locale.keep(number)
            };
            choices.push(button(Ruling::KeepOne(page.consent(), position), &label));
        }
    }
    if page.positions.end < page.all.len() {
        text = text.paragraph(locale.more_findings(page.all.len() - page.positions.end));
    }
    let hint = if choices.is_empty() {
        locale.hold_hint()
    } else {
        locale.hold_hint_for_several()
    };
    let (mask, as_it_is) = match (scheduled, &draft.purpose) {
        (Some(_), _) => (locale.mask(), locale.leave_as_is()),
        (None, Purpose::NewPost) => (locale.mask_and_publish(), locale.publish_as_is()),
        (None, _) => (locale.mask_and_apply(), locale.apply_as_is()),
    };
    let mut message = Outgoing::new(text.paragraph(Styled::new(hint, Style::Italic)))
        .row([button(Ruling::Mask, &mask)]);
    if page
        .shown()
        .iter()
        .all(|finding| finding.kind != Kind::OwnSecret)
    {
        message = message.row([button(Ruling::KeepAll(Some(page.consent())), &as_it_is)]);
    }
    for row in choices.chunks(BUTTONS_IN_A_ROW) {
        message = message.row(row.to_vec());
    }
    Outcome::reply(message.row([Action::Discard(shown).button(&locale.discard())]))
}

/// Makes the draft's next version. Returns `false`, and changes nothing, if the button showed other findings.
pub fn apply_ruling(guard: &LeakGuard, draft: &mut Draft, ruling: &Ruling) -> bool {
    let page = FindingsPage::of(guard, draft);
    let shown_with = guard.masker(draft, &guard.open_findings(draft));
    match ruling {
        Ruling::Mask => *draft = guard.masked(draft),
        Ruling::KeepAll(consent) if page.is_covered_by(consent.as_ref()) => {
            for finding in page.shown() {
                if !draft.keeps(finding) {
                    draft.cleared.push(finding.key());
                }
            }
        }
        Ruling::KeepOne(consent, position) if page.is_covered_by(Some(consent)) => {
            let Some(finding) = page.all.get(*position) else {
                return false;
            };
            if draft.keeps(finding) {
                draft.cleared.retain(|key| *key != finding.key());
            } else {
                draft.cleared.push(finding.key());
            }
        }
        Ruling::KeepAll(_) | Ruling::KeepOne(..) => return false,
    }
    if *ruling != Ruling::Mask {
        draft.rewrite_corrections(&mut |text| shown_with.unmask(text));
    }
    // Those changes were worded for the masked text.
    if *ruling != Ruling::Mask
        && let Purpose::RevisesPost(revision) = &mut draft.purpose
    {
        revision
            .handlings
            .retain(|_, handling| !matches!(handling, Handling::InOwnWords { .. }));
    }
    draft.has_text_only_version = false;
    true
}

impl FindingsPage {
    /// The first that has an open finding.
    fn of(guard: &LeakGuard, draft: &Draft) -> Self {
        let all = guard.findings(draft);
        let first_open = all
            .iter()
            .position(|finding| !draft.keeps(finding))
            .unwrap_or_default();
        let start = first_open - first_open % FINDINGS_IN_A_PAGE;
        Self {
            positions: start..all.len().min(start + FINDINGS_IN_A_PAGE),
            all,
        }
    }

    fn shown(&self) -> &[Finding] {
        &self.all[self.positions.clone()]
    }

    /// The same text can have other findings later, since the list of private words can change.
    fn consent(&self) -> Consent {
        let keys = self
            .shown()
            .iter()
            .map(Finding::key)
            .chain([self.positions.start.to_string()]);
        Consent::new(&digest(keys)[..CONSENT_DIGITS])
    }

    fn is_covered_by(&self, consent: Option<&Consent>) -> bool {
        match consent {
            Some(consent) => *consent == self.consent(),
            // Addresses are the findings that a message in format 1 is sure to have shown.
            None => self
                .all
                .iter()
                .all(|finding| matches!(finding.kind, Kind::Email | Kind::IpAddress)),
        }
    }
}

fn entry(
    locale: Locale,
    number: usize,
    finding: &Finding,
    excerpt: &Excerpt,
    is_kept: bool,
) -> Styled {
    let mut heading = format!("{number}. {}", locale.leak(finding.kind));
    if excerpt.occurrences > 1 {
        heading = format!("{heading} ×{}", excerpt.occurrences);
    }
    if is_kept {
        heading = locale.finding_is_kept(heading);
    }
    let sentence = Styled::from(excerpt.before.as_str())
        .then(Styled::new(&excerpt.value, Style::Code))
        .then(excerpt.after.as_str());
    Styled::new(heading, Style::Bold).line(sentence)
}
