//! What a job is to do. These types are stored, so a change to them is a change of format.

use super::Locale;
use super::action::{Action, Verb};
use super::builds::Watch;
use super::command::{Command, Invocation};
use super::conversation::Covers;
use super::draft::Approval;
use crate::chat::{Message, Place, paste};
use crate::jobs::Lane;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

pub type Job = crate::jobs::Job<Task>;

const WATCH_LABEL: &str = "build";
const DIGEST_LABEL: &str = "digest";
pub const SCHEDULED_LABEL: &str = "scheduled";
/// Tells a routine job once it has ended, and its request is gone.
pub const ROUTINE_LABELS: [&str; 2] = [WATCH_LABEL, DIGEST_LABEL];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Task {
    pub place: Place,
    pub locale: Locale,
    pub request: Request,
    #[serde(default)]
    pub checkpoint: Checkpoint,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Request {
    /// One message, or the parts of one paste or album.
    Message(Vec<Part>),
    Edit(Box<Part>),
    Tap(Action),
    /// A button that this version does not know.
    StaleTap,
    /// The owner's message was over the size limit, and is not stored.
    Oversized,
    Conflict {
        update_id: i64,
    },
    Scheduled {
        draft: String,
        at: Timestamp,
    },
    Watch(Box<Watch>),
    Digest,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Part {
    pub id: i64,
    pub sender: i64,
    pub invocation: Option<Invocation>,
    pub message: Message,
}

/// What a job has settled so far, for its next attempt.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkpoint {
    /// No further part of the message is to be waited for.
    pub gathered: bool,
    /// The message that shows progress, and then the result.
    pub status: Option<i64>,
    /// The turns that the post covers.
    pub covers: Covers,
    /// The one version that this job may commit.
    pub approved: Option<Approval>,
    /// The event that a commit was attempted for.
    pub event: Option<String>,
    /// How many commits a job that needs several has made.
    pub batch: u32,
}

impl Task {
    pub fn new(place: Place, locale: Locale, request: Request) -> Self {
        Self {
            place,
            locale,
            request,
            checkpoint: Checkpoint::default(),
        }
    }

    pub fn into_job(self, id: String, now: Timestamp) -> Job {
        Job::new(id, &self.request.label(), self.request.lane(), now, self)
    }
}

impl Job {
    /// Does nothing to a job that has ended.
    pub fn checkpoint(&mut self, change: impl FnOnce(&mut Checkpoint)) {
        if let Some(task) = &mut self.task {
            change(&mut task.checkpoint);
        }
    }
}

impl Request {
    pub fn command(&self) -> Option<&Command> {
        let Self::Message(parts) = self else {
            return None;
        };
        parts
            .iter()
            .find_map(|part| Some(&part.invocation.as_ref()?.command))
    }

    /// The bot's own errands, which the owner did not ask for and hears of only when there is news.
    pub fn is_routine(&self) -> bool {
        matches!(self, Self::Watch(_) | Self::Digest)
    }

    /// Whether it can take long enough to be worth a Cancel button, and a word to those who wait behind it.
    pub fn is_slow(&self) -> bool {
        match self {
            Self::Message(parts) if self.command().is_none() => {
                parts[0].message.reply.as_ref().is_some_and(|reply| {
                    !reply.button_data.is_empty() || reply.button_url.is_some()
                })
            }
            Self::Message(_) => self.command().is_some_and(Command::writes_a_post),
            Self::Tap(action) => {
                use Verb::*;
                matches!(
                    action.verb,
                    Publish | Mask | AsIs | Translate | Read | Review | Afresh | AddNotes | NewPost
                )
            }
            Self::Scheduled { .. } => true,
            _ => false,
        }
    }

    fn lane(&self) -> Lane {
        match self {
            Self::Message(_) => self.command().map_or(Lane::Main, Command::lane),
            Self::Tap(action) => action.lane(),
            Self::Edit(_) | Self::Scheduled { .. } => Lane::Main,
            Self::StaleTap | Self::Oversized | Self::Conflict { .. } | Self::Watch(_) => {
                Lane::Quick
            }
            Self::Digest => Lane::Bulk,
        }
    }

    fn label(&self) -> String {
        match self {
            Self::Message(_) => self
                .command()
                .map_or_else(|| "message".into(), |command| format!("/{command}")),
            Self::Tap(action) => format!("{:?}", action.verb).to_lowercase(),
            Self::Edit(_) => "edit".into(),
            Self::StaleTap | Self::Oversized => "refusal".into(),
            Self::Conflict { .. } => "conflict".into(),
            Self::Scheduled { .. } => SCHEDULED_LABEL.into(),
            Self::Watch(_) => WATCH_LABEL.into(),
            Self::Digest => DIGEST_LABEL.into(),
        }
    }
}

impl Part {
    /// The text without its command.
    pub fn text(&self) -> &str {
        match &self.invocation {
            Some(invocation) => self.message.text[invocation.argument_at..].trim_start(),
            None => &self.message.text,
        }
    }

    /// The parts as the one message that they were sent as.
    pub fn merge(parts: &[Self]) -> Message {
        let mut whole = Message {
            text: parts[0].text().to_owned(),
            ..parts[0].message.clone()
        };
        for part in &parts[1..] {
            whole.text = paste::rejoin(&whole.text, part.text());
            whole
                .attachments
                .extend(part.message.attachments.iter().cloned());
            whole.skipped.extend(part.message.skipped.iter().cloned());
        }
        whole
    }
}

/// Sorts by date and then message id, as update ids do not: they jump after an idle week.
pub fn order(second: i64, message_id: i64) -> String {
    format!("{second:011}-{message_id:010}")
}

/// The sort keys under which a record can stand that has `part` among its parts.
pub fn orders_near(prefix: &str, part: &Part) -> RangeInclusive<String> {
    /// A paste at the size limit comes in over a hundred parts, a few seconds apart at worst.
    const LONGEST_PASTE_SECONDS: i64 = 600;
    let sent_at = part.message.sent_at;
    let earliest = order((sent_at - LONGEST_PASTE_SECONDS).max(0), 0);
    format!("{prefix}{earliest}")..=format!("{prefix}{}", order(sent_at.max(0), part.id))
}
