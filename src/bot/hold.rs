//! Holding a draft until the owner has ruled on what it would reveal.

use super::action::Verb;
use super::draft::{Draft, Purpose};
use super::draft_view::{button, button_about, moment};
use super::drafts::Ruling;
use super::leak_guard::{LeakGuard, is_kept};
use super::outcome::Outcome;
use super::work::Work;
use crate::chat::{Outgoing, Style, Styled};
use crate::digest::digest;
use crate::site::leaks::{Excerpt, Finding, Kind, excerpts};
use crate::site::revise::Handling;

/// As many as fit one message with their sentences.
const FINDINGS_IN_A_PAGE: usize = 12;
const BUTTONS_IN_A_ROW: usize = 4;
const PAGE_DIGEST_DIGITS: usize = 6;

/// The findings that one message shows. No ruling to keep reaches any other.
struct Page {
    all: Vec<Finding>,
    positions: std::ops::Range<usize>,
}

/// `None` if nothing stops the draft.
pub fn held(work: &Work, guard: &LeakGuard, draft: &Draft) -> Option<Outcome> {
    if guard.open_findings(draft).is_empty() {
        None
    } else {
        Some(message(work, guard, draft))
    }
}

pub fn message(work: &Work, guard: &LeakGuard, draft: &Draft) -> Outcome {
    let locale = work.locale;
    let page = Page::of(guard, draft);
    let scheduled = draft.scheduled.filter(|at| *at > work.bot.core.clock.now());
    let mut text = Styled::from(match scheduled {
        Some(at) => locale.held_until(moment(work, at)),
        None => locale.held(),
    });
    let excerpts = excerpts(&draft.article.to_markdown(), &page.all);
    let mut choices = Vec::new();
    for position in page.positions.clone() {
        let (finding, number) = (&page.all[position], position + 1);
        let is_kept = is_kept(draft, finding);
        text = text.paragraph(entry(work, number, finding, &excerpts[position], is_kept));
        if finding.kind != Kind::OwnSecret && page.all.len() > 1 {
            let label = if is_kept {
                locale.kept(number)
            } else {
                locale.keep(number)
            };
            choices.push(button_about(
                draft,
                Verb::Keep,
                &label,
                &format!("{}.{position}", page.digest()),
            ));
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
        .row([button(draft, Verb::Mask, &mask)]);
    if page
        .shown()
        .iter()
        .all(|finding| finding.kind != Kind::OwnSecret)
    {
        message = message.row([button_about(draft, Verb::AsIs, &as_it_is, &page.digest())]);
    }
    for row in choices.chunks(BUTTONS_IN_A_ROW) {
        message = message.row(row.to_vec());
    }
    Outcome::reply(message.row([button(draft, Verb::Discard, &locale.discard())]))
}

/// Makes the draft's next version. Returns `false`, and changes nothing, if the button showed other findings.
pub fn apply_ruling(guard: &LeakGuard, draft: &mut Draft, ruling: Ruling, about: &str) -> bool {
    let page = Page::of(guard, draft);
    let (shown_digest, position) = about.split_once('.').unwrap_or((about, ""));
    match ruling {
        Ruling::Mask => draft.article = guard.masked(draft),
        Ruling::KeepAll if page.was_shown_as(shown_digest) => {
            let open: Vec<_> = page
                .shown()
                .iter()
                .filter(|finding| !is_kept(draft, finding))
                .map(Finding::key)
                .collect();
            draft.cleared.extend(open);
        }
        Ruling::KeepOne if page.was_shown_as(shown_digest) => {
            let Some(finding) = position
                .parse()
                .ok()
                .and_then(|position: usize| page.all.get(position))
            else {
                return false;
            };
            if is_kept(draft, finding) {
                draft.cleared.retain(|key| *key != finding.key());
            } else {
                draft.cleared.push(finding.key());
            }
        }
        Ruling::KeepAll | Ruling::KeepOne => return false,
    }
    // Those changes were worded for the masked text.
    if let (Purpose::RevisesPost(revision), Ruling::KeepAll | Ruling::KeepOne) =
        (&mut draft.purpose, ruling)
    {
        revision
            .handlings
            .retain(|_, handling| !matches!(handling, Handling::InOwnWords { .. }));
    }
    draft.has_text_only_version = false;
    true
}

impl Page {
    /// The first that has an open finding.
    fn of(guard: &LeakGuard, draft: &Draft) -> Self {
        let all = guard.findings(draft);
        let first_open = all
            .iter()
            .position(|finding| !is_kept(draft, finding))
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
    fn digest(&self) -> String {
        let keys = self
            .shown()
            .iter()
            .map(Finding::key)
            .chain([self.positions.start.to_string()]);
        digest(keys)[..PAGE_DIGEST_DIGITS].to_owned()
    }

    fn was_shown_as(&self, digest: &str) -> bool {
        // A button in format 1 has no digest. Addresses are the findings that it is sure to have shown.
        if digest.is_empty() {
            return self
                .all
                .iter()
                .all(|finding| matches!(finding.kind, Kind::Email | Kind::IpAddress));
        }
        digest == self.digest()
    }
}

fn entry(
    work: &Work,
    number: usize,
    finding: &Finding,
    excerpt: &Excerpt,
    is_kept: bool,
) -> Styled {
    let mut heading = format!("{number}. {}", work.locale.leak(finding.kind));
    if excerpt.occurrences > 1 {
        heading = format!("{heading} ×{}", excerpt.occurrences);
    }
    if is_kept {
        heading = work.locale.finding_is_kept(heading);
    }
    let sentence = Styled::from(excerpt.before.as_str())
        .then(Styled::new(&excerpt.value, Style::Code))
        .then(excerpt.after.as_str());
    Styled::new(heading, Style::Bold).line(sentence)
}
