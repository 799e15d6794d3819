//! How a draft or a proposed revision is shown, with its buttons.

use crate::bot::context::outcome::Outcome;
use crate::bot::context::viewer::Viewer;
use crate::bot::records::draft::{Draft, PostRevision, Purpose};
use crate::bot::request::action::Action;
use crate::bot::request::phrases::Locale;
use crate::chat::{Button, Document, Outgoing, Style, Styled};
use crate::site::change::revise::Handling;

/// A longer preview comes as a file, and not as a run of messages.
const PREVIEW_MESSAGES: usize = 4;
const PHOTO_BUTTONS_IN_A_ROW: usize = 3;

/// What is shown above the notes and the buttons.
struct Preview {
    text: Styled,
    /// Takes the place of a text that is too long, together with the file.
    summary: Styled,
    file: Document,
}

/// The whole text, or for a revision what would change.
pub fn shown(viewer: &Viewer, draft: &Draft) -> Outcome {
    let locale = viewer.locale;
    let (preview, closing) = match &draft.purpose {
        Purpose::NewPost => (article_preview(draft), draft_closing(viewer, draft)),
        Purpose::RevisesDraft(revision) => (
            changes_preview(locale, draft, &revision.changes),
            revision_closing(locale, draft),
        ),
        Purpose::RevisesPost(revision) => {
            let closing =
                with_translations(viewer, draft, revision, revision_closing(locale, draft));
            (changes_preview(locale, draft, &revision.changes), closing)
        }
    };
    if preview.text.split().len() <= PREVIEW_MESSAGES {
        return Outcome::reply(Outgoing {
            text: preview.text.paragraph(closing.text),
            ..closing
        });
    }
    let whole = Outgoing {
        document: Some(preview.file.clone()),
        ..Outgoing::new(preview.file.name)
    };
    Outcome {
        reply: vec![Outgoing::new(preview.summary), whole, closing],
        ..Outcome::default()
    }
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

fn article_preview(draft: &Draft) -> Preview {
    let article = &draft.article;
    let title = Styled::new(format!("📝 {}", article.title), Style::Bold);
    let tags: Vec<_> = article.tags.iter().map(|tag| format!("#{tag}")).collect();
    let mut about = Styled::from(article.description.as_str()).line(tags.join(" "));
    for (key, value) in &article.extra {
        about = about.line(Styled::new(format!("{key}: {value}"), Style::Code));
    }
    Preview {
        text: title
            .clone()
            .line(about)
            .paragraph(Styled::from_markdown(&article.body)),
        summary: title,
        file: Document {
            name: "draft.md".into(),
            content: article.to_markdown(),
        },
    }
}

fn changes_preview(locale: Locale, draft: &Draft, changes: &str) -> Preview {
    let title = Styled::new(locale.would_change(&draft.article.title), Style::Bold);
    let files: Vec<_> = changes
        .lines()
        .filter_map(|line| line.strip_prefix("@@ "))
        .collect();
    Preview {
        text: title
            .clone()
            .paragraph(Styled::new(changes.trim_end(), Style::Block("diff".into()))),
        summary: title.line(files.join("\n")),
        file: Document {
            name: "changes.diff".into(),
            content: changes.to_owned(),
        },
    }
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
    with_photo_offers(locale, draft, message)
}

fn revision_closing(locale: Locale, draft: &Draft) -> Outgoing {
    let message = Outgoing::new(Styled::new(locale.revision_hint(), Style::Italic));
    with_photo_offers(
        locale,
        draft,
        message.row(accept_or_discard(locale, draft, &locale.apply())),
    )
}

fn accept_or_discard(locale: Locale, draft: &Draft, accept: &str) -> [Button; 2] {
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
