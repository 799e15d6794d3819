//! What a command hands back.

use crate::bot::records::task::{Task, Wake};
use crate::bot::request::watch::{Announcement, Watch};
use crate::chat::{Outgoing, Styled};
use crate::failure::Failure;
use crate::jobs::WriteError;
use crate::site::problem::Problem;
use crate::store::{Key, Write};
use jiff::Timestamp;

/// Stored in one write with the job's new state.
#[derive(Default)]
pub struct Outcome {
    pub reply: Vec<Outgoing>,
    pub placement: Placement,
    pub announcement: Option<Announcement>,
    pub writes: Vec<Write>,
    /// Records to remove afterwards, if there is time.
    pub leftovers: Vec<Key>,
    pub wakes: Vec<Wake>,
    pub next: Next,
}

/// Why a command ended early.
pub enum Stop {
    Failed(Failure),
    Refused(Problem),
    /// A step found that there is nothing more to do, and this is what to say.
    Answered(Box<Outcome>),
    /// The lease or the job has passed to someone else.
    Overtaken,
}

/// Where the reply's first part goes.
#[derive(Default)]
pub enum Placement {
    #[default]
    Status,
    Replacing(i64),
    NewMessage,
    /// A new message, since an edit makes no sound. The status message is closed, and a retry starts its own.
    AfterStatus,
}

#[derive(Default)]
pub enum Next {
    #[default]
    Done,
    /// Done, and the commit's build is to be followed.
    Watch(Box<Watch>),
    Cancelled,
    Failed,
    Retry(Timestamp),
    /// Out of time, through no fault of its own.
    Yield,
    /// A recurring job's next round.
    Again(Timestamp, Box<Task>),
}

impl Outcome {
    pub fn say(text: impl Into<Styled>) -> Self {
        Self::reply(Outgoing::new(text))
    }

    pub fn reply(message: Outgoing) -> Self {
        Self {
            reply: vec![message],
            ..Self::default()
        }
    }

    /// Leaves the tapped message as it is, since a second tap must not wipe out the result of the first.
    pub fn in_a_new_message(self) -> Self {
        Self {
            placement: Placement::NewMessage,
            ..self
        }
    }

    /// Puts a paragraph above the reply.
    pub fn led_by(mut self, lead: impl Into<Styled>) -> Self {
        if let Some(first) = self.reply.first_mut() {
            first.text = lead.into().paragraph(std::mem::take(&mut first.text));
        }
        self
    }

    pub fn writing(mut self, writes: impl IntoIterator<Item = Write>) -> Self {
        self.writes.extend(writes);
        self
    }

    pub fn then(self, next: Next) -> Self {
        Self { next, ..self }
    }
}

impl Stop {
    pub fn saying(text: impl Into<Styled>) -> Self {
        Outcome::say(text).into()
    }

    /// Changes an answer, and leaves any other stop as it is.
    pub fn map_answer(self, change: impl FnOnce(Outcome) -> Outcome) -> Self {
        match self {
            Self::Answered(outcome) => change(*outcome).into(),
            other => other,
        }
    }
}

impl From<Outcome> for Stop {
    fn from(outcome: Outcome) -> Self {
        Self::Answered(Box::new(outcome))
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}

impl From<WriteError> for Stop {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Overtaken => Self::Overtaken,
            WriteError::Failed(failure) => Self::Failed(failure),
        }
    }
}
