//! What the owner asked for with `/post`, `/draft` or a section's own command.

use super::command::{Command, Invocation};
use super::work::Work;
use crate::failure::Failure;
use crate::site::config::{BUILT_IN_SECTIONS, Config, Section};
use crate::site::markdown;
use crate::site::text::one_line;
use crate::store::{Record, Write};
use serde::{Deserialize, Serialize};
use std::time::Duration;

const PREFIX: &str = "order#";
/// How long the buttons of a question keep working.
const KEPT: Duration = Duration::from_secs(30 * 24 * 3600);

#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    /// The section's command, without the slash.
    pub command: String,
    pub title: Option<String>,
    pub as_draft: bool,
    /// Set when the owner has answered a question with "new post": where the command that asked it stands in the chat.
    pub answers: Option<String>,
}

impl Order {
    pub fn new(command: &Command, title: &str) -> Self {
        let title = Some(one_line(&markdown::plain(title))).filter(|title| !title.is_empty());
        Self {
            command: command.to_string(),
            title,
            as_draft: false,
            answers: None,
        }
    }

    /// `/draft /techpost title` drafts for that section.
    pub fn draft(argument: &str) -> Self {
        let order = match Invocation::parse(argument) {
            Some(inner) => Self::new(&inner.command, &argument[inner.argument_at..]),
            None => Self::new(&Command::Post, argument),
        };
        Self {
            as_draft: true,
            ..order
        }
    }

    /// `/post` and `/techpost` keep working when their section is given another command.
    pub fn section(&self, config: &Config) -> Option<Section> {
        let sections = config.sections();
        let by_command = sections
            .iter()
            .find(|section| section.command == self.command);
        by_command
            .or_else(|| {
                sections
                    .iter()
                    .find(|section| Some(&*section.name) == self.built_in_section())
            })
            .cloned()
    }

    /// `/post` is also the word for publishing at all, so it moves no draft to its own section.
    pub fn names_a_section(&self) -> bool {
        self.command != Command::Post.to_string()
    }

    /// The section's usual folder, so that its index can be read in the same call as the head.
    pub fn likely_folder(&self) -> &str {
        self.built_in_section().unwrap_or(&self.command)
    }

    /// Keeps the order for the button that answers this job's question.
    pub fn write_for_answer(&self, work: &Work) -> Write {
        let answered = Self {
            answers: Some(work.order.clone()),
            ..self.clone()
        };
        Record::new(work.key(format!("{PREFIX}{}", work.order)), &answered)
            .expiring(work.bot.core.clock.after(KEPT))
            .put()
    }

    pub async fn load(work: &Work<'_>, question: &str) -> Result<Option<Self>, Failure> {
        work.read(format!("{PREFIX}{question}")).await
    }

    fn built_in_section(&self) -> Option<&str> {
        BUILT_IN_SECTIONS
            .iter()
            .find(|(_, command)| *command == self.command)
            .map(|(name, _)| *name)
    }
}
