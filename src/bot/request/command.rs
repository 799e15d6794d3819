//! The one list of commands, which gives the parser, `/help` and Telegram's menu.

use super::policy::Policy;
use serde::{Deserialize, Serialize};

/// Telegram's limit.
const LONGEST_NAME: usize = 32;

#[derive(
    Debug,
    Clone,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::EnumIter,
    strum::Display,
)]
#[strum(serialize_all = "lowercase")]
pub enum Command {
    Post,
    TechPost,
    Write,
    Draft,
    Drafts,
    Schedule,
    #[strum(to_string = "new", serialize = "reset")]
    New,
    Notes,
    Posts,
    Delete,
    Unpublish,
    Translate,
    Read,
    Feeds,
    Mask,
    Unmask,
    #[strum(to_string = "jobs", serialize = "status")]
    Jobs,
    Cancel,
    Usage,
    Help,
    Start,
    /// A section's own command, or a mistake: only the repository can tell.
    #[strum(default)]
    Other(String),
}

/// A command as it was typed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Invocation {
    pub command: Command,
    /// The bot named after `@`.
    pub addressee: Option<String>,
    /// Where the rest of the text starts.
    pub argument_at: usize,
}

impl Invocation {
    pub fn parse(text: &str) -> Option<Self> {
        let word = text.strip_prefix('/')?.split(char::is_whitespace).next()?;
        let (name, addressee) = match word.split_once('@') {
            Some((name, bot)) => (name, Some(bot.to_owned())),
            None => (word, None),
        };
        let is_spelled_as_a_name = name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if name.is_empty() || name.len() > LONGEST_NAME || !is_spelled_as_a_name {
            return None;
        }
        let command = name.to_ascii_lowercase().parse().ok()?;
        Some(Self {
            command,
            addressee,
            argument_at: "/".len() + word.len(),
        })
    }
}

impl Command {
    pub fn policy(&self) -> Policy {
        match self {
            Self::Post
            | Self::TechPost
            | Self::Other(_)
            | Self::Write
            | Self::Draft
            | Self::Read => Policy::MAIN.slow(),
            Self::Schedule | Self::New | Self::Notes | Self::Mask | Self::Unmask => Policy::MAIN,
            Self::Drafts | Self::Posts | Self::Delete | Self::Unpublish | Self::Translate => {
                Policy::QUICK
            }
            Self::Jobs | Self::Cancel | Self::Usage | Self::Help | Self::Start => Policy::QUICK,
            Self::Feeds => Policy::BULK,
        }
    }

    pub fn may_name_a_section(self) -> bool {
        matches!(self, Self::Post | Self::TechPost | Self::Other(_))
    }
}
