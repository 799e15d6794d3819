//! An article to read in the chat, and the buttons that show it in another language.

use crate::bot::request::action::Action;
use crate::chat::{Button, Document, Outgoing, Style, Styled};
use crate::site::content::article::Article;
use crate::site::text::language::Language;

/// A longer text comes as a file, and not as a run of messages.
const MESSAGES_IN_A_RUN: usize = 4;
const LANGUAGES_IN_A_ROW: usize = 5;

/// What is shown above the notes and the buttons.
pub struct Reading {
    pub heading: Styled,
    pub text: Styled,
    /// They stand between the heading and the text.
    pub photos: Vec<Outgoing>,
    /// Takes the place of a text that is too long.
    pub file: Document,
}

impl Reading {
    pub fn of(mark: &str, article: &Article, file_name: String) -> Self {
        let tags: Vec<_> = article.tags.iter().map(|tag| format!("#{tag}")).collect();
        let mut heading = Styled::new(format!("{mark} {}", article.title), Style::Bold)
            .line(article.description.as_str())
            .line(tags.join(" "));
        for (key, value) in &article.extra {
            heading = heading.line(Styled::new(format!("{key}: {value}"), Style::Code));
        }
        Self {
            heading,
            text: Styled::from_article(&article.body),
            photos: Vec::new(),
            file: Document {
                name: file_name,
                content: article.to_markdown(),
            },
        }
    }

    /// A reply is known by the buttons of its message, so each part but the last carries `handle`.
    pub fn messages(self, closing: Outgoing, handle: Option<Button>) -> Vec<Outgoing> {
        let mut messages = Vec::new();
        let mut text = self.text;
        let is_too_long = text.split().len() > MESSAGES_IN_A_RUN;
        if is_too_long || !self.photos.is_empty() {
            messages.extend(Outgoing::new(self.heading).split());
            messages.extend(self.photos);
        } else {
            text = self.heading.paragraph(text);
        }
        if is_too_long {
            messages.push(Outgoing {
                document: Some(self.file.clone()),
                ..Outgoing::new(self.file.name)
            });
            text = Styled::default();
        }
        messages.extend(
            Outgoing {
                text: text.paragraph(closing.text),
                ..closing
            }
            .split(),
        );
        for message in messages
            .iter_mut()
            .filter(|message| message.buttons.is_empty())
        {
            *message = std::mem::take(message).row(handle.clone());
        }
        messages
    }
}

pub fn with_languages<'a>(
    mut message: Outgoing,
    languages: impl IntoIterator<Item = &'a Language>,
    read: impl Fn(Language) -> Action,
) -> Outgoing {
    let mut buttons = Vec::new();
    for language in languages {
        buttons.push(read(language.clone()).button(&format!("📖 {language}")));
    }
    for row in buttons.chunks(LANGUAGES_IN_A_ROW) {
        message = message.row(row.to_vec());
    }
    message
}
