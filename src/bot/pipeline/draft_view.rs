//! How a draft or a proposed revision is shown, with its buttons.

use super::article_view::{self, Reading};
use super::draft_outlook::{self, Outlook};
use super::timers;
use crate::bot::context::outcome::Outcome;
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::viewer::Viewer;
use crate::bot::records::draft::{Draft, NewAddress, PostRevision, Purpose};
use crate::bot::request::action::Action;
use crate::bot::request::phrases::{self, Locale};
use crate::chat::{Button, Document, Outgoing, Style, Styled};
use crate::site::change::revise::Handling;
use crate::site::content::site::Site;

/// Each is a message, and Telegram limits their rate. The text names them all.
const PHOTOS_SHOWN: usize = 6;
const PHOTO_BUTTONS_IN_A_ROW: usize = 3;

/// The whole text, or for a revision what would change.
pub async fn shown(job: &RunningJob<'_>, draft: &Draft) -> Outcome {
    let locale = job.locale;
    let reply = match &draft.purpose {
        Purpose::NewPost => whole_text(
            &job.viewer(),
            draft,
            &draft_outlook::of(job, draft, None).await,
            true,
        ),
        Purpose::RevisesDraft(revision) => changes(locale, draft, &revision.changes)
            .messages(revision_closing(locale, draft), None),
        Purpose::RevisesPost(revision) => {
            let mut closing = with_translations(
                &job.viewer(),
                draft,
                revision,
                revision_closing(locale, draft),
            );
            if let Some(address) = &revision.new_address {
                closing.text = address_notes(locale, address).paragraph(closing.text);
            }
            changes(locale, draft, &revision.changes).messages(closing, None)
        }
    };
    Outcome {
        reply,
        ..Outcome::default()
    }
}

/// Stores and shows a new text of a new post, which is then translated while the owner reads it. `site` saves a read.
pub async fn shown_and_translated(
    job: &RunningJob<'_>,
    mut draft: Draft,
    site: Option<Site>,
    has_new_photos: bool,
) -> Outcome {
    let outlook = draft_outlook::of(job, &draft, site).await;
    // A `/post` from before this moment was sent without the text having been seen.
    draft.saved = job.now();
    let draft = &draft;
    let mut outcome = Outcome {
        reply: whole_text(&job.viewer(), draft, &outlook, has_new_photos),
        ..Outcome::default()
    };
    if job.bot.model.is_some() && outlook.languages.len() > 1 {
        outcome.writes.push(timers::translate_ahead(job, draft));
    }
    outcome.writing([draft.write(job.records)])
}

/// Says which photos the text does not show, and offers each.
pub fn with_photo_offers(locale: Locale, draft: &Draft, mut message: Outgoing) -> Outgoing {
    let left_out = draft.photos_left_out();
    if left_out.is_empty() {
        return message;
    }
    let numbers: Vec<_> = left_out
        .iter()
        .map(|photo| (photo + 1).to_string())
        .collect();
    message.text = message
        .text
        .paragraph(locale.photos_left_out(numbers.join(", "), draft.photos.len()));
    let offer = |&photo: &usize| {
        Action::AddPhoto {
            draft: draft.id.clone(),
            photo,
        }
        .button(&locale.add_photo(photo + 1))
    };
    for row in left_out.chunks(PHOTO_BUTTONS_IN_A_ROW) {
        message = message.row(row.iter().map(offer));
    }
    message
}

fn whole_text(
    viewer: &Viewer,
    draft: &Draft,
    outlook: &Outlook,
    with_photos: bool,
) -> Vec<Outgoing> {
    let locale = viewer.locale;
    let mut reading = Reading::of("📝", &draft.article, "draft.md".into());
    reading.heading = reading.heading.paragraph(place(locale, draft, outlook));
    if with_photos {
        for position in draft.photos_shown().into_iter().take(PHOTOS_SHOWN) {
            let photo = Some(draft.photos[position].file_id.clone());
            reading.photos.push(Outgoing {
                photo,
                ..Outgoing::new(format!("📷 {}", position + 1))
            });
        }
    }
    let mut closing = draft_closing(viewer, draft);
    if viewer.has_model {
        let others = outlook
            .languages
            .iter()
            .filter(|language| **language != draft.language);
        closing = article_view::with_languages(closing, others, |language| {
            Action::ReadDraft(draft.id.clone(), language)
        });
    }
    let fetch = Action::FetchDraft(draft.id.clone(), None).button(&locale.get_file());
    let closing = with_photo_offers(locale, draft, closing.row([fetch.clone()]));
    reading.messages(closing, Some(fetch))
}

fn place(locale: Locale, draft: &Draft, outlook: &Outlook) -> Styled {
    let Some(placement) = &outlook.placement else {
        return locale.in_section(&draft.section).into();
    };
    let filing = &placement.filing;
    let names: Vec<_> = [&filing.section, &filing.table]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .collect();
    let mut text = Styled::from(locale.in_section(names.join(" › ")));
    if let Some(categories) = filing
        .categories
        .as_ref()
        .filter(|categories| !categories.is_empty())
    {
        text = text.line(locale.in_categories(categories.join(", ")));
    }
    if let Some(date) = &draft.article.date {
        text = text.line(locale.dated(date));
    }
    text.line(address_to_be(locale, placement.url.as_deref()))
}

/// As code, since a link to it would not work yet.
fn address_to_be(locale: Locale, url: Option<&str>) -> Styled {
    match url {
        Some(url) => Styled::from(locale.address_to_be() + " ").then(Styled::new(url, Style::Code)),
        None => Styled::default(),
    }
}

fn changes(locale: Locale, draft: &Draft, changes: &str) -> Reading {
    Reading {
        heading: Styled::new(locale.would_change(&draft.article.title), Style::Bold),
        text: Styled::new(changes.trim_end(), Style::Block("diff".into())),
        photos: Vec::new(),
        file: Document {
            name: "changes.diff".into(),
            content: changes.to_owned(),
        },
    }
}

fn address_notes(locale: Locale, address: &NewAddress) -> Styled {
    let mut text = address_to_be(locale, address.url.as_deref());
    if !address.lost.is_empty() {
        text = text.line(locale.addresses_lost(phrases::some_of(&address.lost)));
    }
    if !address.mentions.is_empty() {
        text = text.line(locale.mentioned_in_settings(phrases::some_of(&address.mentions)));
    }
    text
}

fn draft_closing(viewer: &Viewer, draft: &Draft) -> Outgoing {
    let locale = viewer.locale;
    let hint = match draft.scheduled {
        Some(at) if at > viewer.now => {
            locale.scheduled_for(&draft.article.title, viewer.full_time(at))
        }
        Some(at) => locale.overdue(viewer.full_time(at)),
        None => locale.draft_hint(),
    };
    let mut message = Outgoing::new(Styled::new(hint, Style::Italic)).row(accept_or_discard(
        locale,
        draft,
        &locale.publish(),
    ));
    if draft.scheduled.is_some() {
        message = message.row([Action::Unschedule(draft.id.clone()).button(&locale.unschedule())]);
    }
    message
}

fn revision_closing(locale: Locale, draft: &Draft) -> Outgoing {
    let message = Outgoing::new(Styled::new(locale.revision_hint(), Style::Italic));
    with_photo_offers(
        locale,
        draft,
        message.row(accept_or_discard(locale, draft, &locale.apply())),
    )
}

pub fn accept_or_discard(locale: Locale, draft: &Draft, accept: &str) -> [Button; 2] {
    let shown = draft.at_version();
    [
        Action::Publish(shown.clone()).button(accept),
        Action::Discard(shown).button(&locale.discard()),
    ]
}

/// Says what happens to each translation that does not simply follow, and offers the alternatives.
fn with_translations(
    viewer: &Viewer,
    draft: &Draft,
    revision: &PostRevision,
    mut message: Outgoing,
) -> Outgoing {
    let locale = viewer.locale;
    let mut notes = Styled::default();
    if revision.is_masked {
        notes = notes.line(locale.shown_masked());
    }
    for (language, handling) in &revision.handlings {
        let has_choice = revision.choices.contains(language);
        notes = notes.line(match handling {
            _ if revision.missing.contains(language) => locale.could_not_translate(language),
            Handling::ByBlocks if has_choice => locale.replaces_blocks(language),
            Handling::ByBlocks => String::new(),
            Handling::InOwnWords { .. } => locale.keeps_own_words(language),
            Handling::Afresh => locale.translated_afresh(language),
            Handling::Left => locale.will_leave(language),
            Handling::Undecided => locale.no_longer_matches(language),
        });
        let mut choices = Vec::new();
        if has_choice && *handling != Handling::Afresh && viewer.has_model {
            choices.push(
                Action::TranslateAfresh(draft.at_version(), language.clone())
                    .button(&locale.translate_afresh(language)),
            );
        }
        if has_choice && *handling != Handling::Left {
            choices.push(
                Action::LeaveTranslation(draft.at_version(), language.clone())
                    .button(&locale.leave(language)),
            );
        }
        message = message.row(choices);
    }
    message.text = notes.paragraph(message.text);
    message
}
