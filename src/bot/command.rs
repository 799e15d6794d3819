//! The one list of commands, which gives the parser, `/help` and Telegram's menu.

use super::Locale;
use crate::jobs::Lane;
use crate::site::config::Config;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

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
        let (name, addressee) = word
            .split_once('@')
            .map_or((word, None), |(name, bot)| (name, Some(bot.to_owned())));
        let is_name = (1..=32).contains(&name.len())
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let command = name.to_ascii_lowercase().parse().ok().filter(|_| is_name)?;
        Some(Self {
            command,
            addressee,
            argument_at: 1 + word.len(),
        })
    }
}

impl Command {
    pub fn lane(&self) -> Lane {
        use Command::*;
        match self {
            Post | TechPost | Write | Draft | Schedule | New | Notes | Read | Mask | Unmask
            | Other(_) => Lane::Main,
            Drafts | Posts | Delete | Unpublish | Translate | Jobs | Cancel | Usage | Help
            | Start => Lane::Quick,
            Feeds => Lane::Bulk,
        }
    }

    pub fn may_name_a_section(self) -> bool {
        matches!(self, Self::Post | Self::TechPost | Self::Other(_))
    }

    pub fn writes_a_post(&self) -> bool {
        matches!(
            self,
            Self::Post | Self::TechPost | Self::Write | Self::Draft | Self::Read | Self::Other(_)
        )
    }
}

/// Each command's name and what it does. The blog's own sections follow `/post` and `/techpost`.
pub fn menu(locale: Locale, config: &Config) -> Vec<(String, String)> {
    let mut menu: Vec<_> = Command::iter()
        .filter_map(|command| Some((command.to_string(), locale.command(&command)?)))
        .collect();
    let mut own = config.sections();
    own.retain(|section| menu.iter().all(|(name, _)| *name != section.command));
    menu.splice(
        2..2,
        own.into_iter()
            .map(|section| (section.command, locale.section_command(section.name))),
    );
    menu
}
