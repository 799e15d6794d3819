//! How a draft or a proposed revision is shown, with its buttons.

use super::action::Verb;
use super::draft::{Draft, PostRevision, Purpose};
use super::outcome::Outcome;
use super::work::Work;
use crate::chat::{Button, Document, Outgoing, Style, Styled};
use crate::site::revise::Handling;
use jiff::Timestamp;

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
pub fn shown(work: &Work, draft: &Draft) -> Outcome {
    let (preview, closing) = match &draft.purpose {
        Purpose::NewPost => (article_preview(draft), draft_closing(work, draft)),
        Purpose::RevisesDraft(revision) => (
            changes_preview(work, draft, &revision.changes),
            revision_closing(work, draft),
        ),
        Purpose::RevisesPost(revision) => {
            let closing = with_translations(work, draft, revision, revision_closing(work, draft));
            (changes_preview(work, draft, &revision.changes), closing)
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

/// A button that acts on this version alone.
pub fn button(draft: &Draft, verb: Verb, label: &str) -> Button {
    verb.button_with(label, &draft.id, &draft.version())
}

/// The same, with something more that it is about.
pub fn button_about(draft: &Draft, verb: Verb, label: &str, about: &str) -> Button {
    verb.button_with(label, &draft.id, &format!("{}.{about}", draft.version()))
}

/// Says which photos the text does not show, and offers each.
pub fn with_photo_offers(work: &Work, draft: &Draft, mut message: Outgoing) -> Outgoing {
    let left_out = draft.photos_left_out();
    if left_out.is_empty() {
        return message;
    }
    let numbers: Vec<_> = left_out
        .iter()
        .map(|position| (position + 1).to_string())
        .collect();
    message.text = message.text.paragraph(
        work.locale
            .photos_left_out(numbers.join(", "), draft.photos.len()),
    );
    for row in left_out.chunks(PHOTO_BUTTONS_IN_A_ROW) {
        let offer = |position: &usize| {
            Verb::AddPhoto.button_with(
                &work.locale.add_photo(position + 1),
                &draft.id,
                &position.to_string(),
            )
        };
        message = message.row(row.iter().map(offer));
    }
    message
}

pub fn moment(work: &Work, at: Timestamp) -> String {
    work.local(at)
        .strftime("%Y-%m-%d %H:%M (%Q, UTC%:z)")
        .to_string()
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

fn changes_preview(work: &Work, draft: &Draft, changes: &str) -> Preview {
    let title = Styled::new(work.locale.would_change(&draft.article.title), Style::Bold);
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

fn draft_closing(work: &Work, draft: &Draft) -> Outgoing {
    let locale = work.locale;
    let hint = match draft.scheduled {
        Some(at) if at > work.bot.core.clock.now() => {
            locale.scheduled_for(&draft.article.title, moment(work, at))
        }
        Some(at) => locale.overdue(moment(work, at)),
        None => locale.draft_hint(),
    };
    let message = Outgoing::new(Styled::new(hint, Style::Italic))
        .row([
            button(draft, Verb::Publish, &locale.publish()),
            button(draft, Verb::Discard, &locale.discard()),
        ])
        .row(
            draft
                .scheduled
                .map(|_| button(draft, Verb::Unschedule, &locale.unschedule())),
        );
    with_photo_offers(work, draft, message)
}

fn revision_closing(work: &Work, draft: &Draft) -> Outgoing {
    let locale = work.locale;
    let message = Outgoing::new(Styled::new(locale.revision_hint(), Style::Italic)).row([
        button(draft, Verb::Publish, &locale.apply()),
        button(draft, Verb::Discard, &locale.discard()),
    ]);
    with_photo_offers(work, draft, message)
}

/// Says what happens to each translation that does not simply follow, and offers the alternatives.
fn with_translations(
    work: &Work,
    draft: &Draft,
    revision: &PostRevision,
    mut message: Outgoing,
) -> Outgoing {
    let locale = work.locale;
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
        if has_choice && *handling != Handling::Afresh && work.bot.model.is_some() {
            choices.push(button_about(
                draft,
                Verb::Afresh,
                &locale.translate_afresh(language),
                language.tag(),
            ));
        }
        if has_choice && *handling != Handling::Left {
            choices.push(button_about(
                draft,
                Verb::Leave,
                &locale.leave(language),
                language.tag(),
            ));
        }
        message = message.row(choices);
    }
    message.text = notes.paragraph(message.text);
    message
}
