//! What the owner asked for with `/post`, `/draft` or a section's own command.

use super::chat_records::ChatRecords;
use crate::bot::request::command::{Command, Invocation};
use crate::failure::Failure;
use crate::jobs::Position;
use crate::site::config::{BUILT_IN_SECTIONS, Config, Section};
use crate::site::text::{markdown, plain};
use crate::store::Write;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const PREFIX: &str = "order#";
/// How long the buttons of a question keep working.
const KEPT: Duration = Duration::from_hours(30 * 24);

#[derive(Clone, Serialize, Deserialize)]
pub struct PostRequest {
    /// The section's command, without the slash.
    pub command: String,
    pub title: Option<String>,
    pub as_draft: bool,
    /// Set when the owner has answered a question with "new post": the position of the command that asked it.
    pub answers: Option<Position>,
}

impl PostRequest {
    pub fn new(command: &Command, argument: &str) -> Self {
        Self {
            command: command.to_string(),
            title: title_in(argument),
            as_draft: false,
            answers: None,
        }
    }

    /// `/draft /techpost title` drafts for that section.
    pub fn draft(argument: &str) -> Self {
        let request = match Invocation::parse(argument) {
            Some(inner) => Self::new(&inner.command, &argument[inner.argument_at..]),
            None => Self::new(&Command::Post, argument),
        };
        Self {
            as_draft: true,
            ..request
        }
    }

    /// `/post` and `/techpost` keep working when their section is given another command.
    pub fn section(&self, config: &Config) -> Option<Section> {
        let sections = config.sections();
        let by_command = sections
            .iter()
            .find(|section| section.command == self.command);
        let by_name = sections
            .iter()
            .find(|section| Some(section.name.as_str()) == self.built_in_section());
        by_command.or(by_name).cloned()
    }

    /// `/post` is also the word for publishing at all, so it moves no draft to its own section.
    pub fn names_a_section(&self) -> bool {
        self.command != Command::Post.to_string()
    }

    /// The section's usual folder, so that its index can be read in the same call as the head.
    pub fn likely_folder(&self) -> &str {
        self.built_in_section().unwrap_or(&self.command)
    }

    /// Keeps the request for the button that answers the question which it raised.
    pub fn write_for_answer(
        &self,
        records: ChatRecords,
        question: &Position,
        now: Timestamp,
    ) -> Write {
        let answered = Self {
            answers: Some(question.clone()),
            ..self.clone()
        };
        records.put_until(format!("{PREFIX}{question}"), &answered, now + KEPT)
    }

    pub async fn load(
        records: ChatRecords<'_>,
        question: &Position,
    ) -> Result<Option<Self>, Failure> {
        records.read(format!("{PREFIX}{question}")).await
    }

    fn built_in_section(&self) -> Option<&str> {
        let (name, _) = BUILT_IN_SECTIONS
            .iter()
            .find(|(_, command)| *command == self.command)?;
        Some(name)
    }
}

/// The words after a command, as plain text on one line.
pub fn title_in(argument: &str) -> Option<String> {
    let title = plain::one_line(&markdown::plain(argument));
    if title.is_empty() { None } else { Some(title) }
}
