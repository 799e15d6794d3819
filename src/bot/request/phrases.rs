//! Every sentence that the owner reads, in English, Korean and Japanese. A phrase cannot lack a language.

/// Each entry becomes a method of [`Locale`] whose arguments fill the placeholders of the same name.
macro_rules! phrases {
    ($($name:ident($($argument:ident),*): $english:literal, $korean:literal, $japanese:literal;)*) => {
        impl super::Locale {
            $(pub(crate) fn $name(self, $($argument: impl std::fmt::Display),*) -> String {
                match self {
                    Self::English => format!($english),
                    Self::Korean => format!($korean),
                    Self::Japanese => format!($japanese),
                }
            })*
        }
    };
}

mod buttons;
mod chatting;
mod commands;
mod drafts;
mod failures;
mod jobs;
mod layout;
mod leaks;
mod posts;
mod problems;
mod translations;

use serde::{Deserialize, Serialize};

const LISTED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::EnumIter)]
pub enum Locale {
    #[serde(rename = "en")]
    English,
    #[serde(rename = "ko")]
    Korean,
    #[serde(rename = "ja")]
    Japanese,
}

impl Locale {
    pub fn from_tag(tag: Option<&str>) -> Self {
        match tag.and_then(|tag| tag.split(['-', '_']).next()) {
            Some("ko") => Self::Korean,
            Some("ja") => Self::Japanese,
            _ => Self::English,
        }
    }

    /// `None` for English, which is what every other language gets.
    pub fn menu_language(self) -> Option<&'static str> {
        match self {
            Self::English => None,
            Self::Korean => Some("ko"),
            Self::Japanese => Some("ja"),
        }
    }
}

/// The first few, and how many more there are.
pub fn some_of<'a>(
    items: impl IntoIterator<Item = &'a String, IntoIter: ExactSizeIterator>,
) -> String {
    let items = items.into_iter();
    let more = items.len().saturating_sub(LISTED);
    let listed = items
        .take(LISTED)
        .map(|item| &item[..item.floor_char_boundary(200)])
        .collect::<Vec<_>>()
        .join(", ");
    if more == 0 {
        listed
    } else {
        format!("{listed} (+{more})")
    }
}
