//! What was found, and where.

use crate::site::text::spans::Span;
use serde::{Deserialize, Serialize};

/// Of two kinds found in the same place, the earlier one here is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    /// Where one of the bot's own secrets stood.
    OwnSecret,
    Word,
    PrivateKey,
    Email,
    IpAddress,
    Card,
    /// A resident, social-security, passport or bank account number.
    IdNumber,
    Phone,
    Token,
    Password,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    /// As it first stands in the text. A private word is given as the owner listed it.
    pub value: String,
}

pub struct Hit {
    pub kind: Kind,
    pub span: Span,
}

impl Kind {
    /// Whether the value grants access, and so is never repeated whole in the chat.
    pub fn is_credential(self) -> bool {
        matches!(
            self,
            Self::OwnSecret | Self::PrivateKey | Self::Token | Self::Password
        )
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self, Self::Card | Self::IdNumber | Self::Phone)
    }
}

impl Finding {
    /// Equal for spellings of one value. The owner's rulings are stored under it.
    pub fn key(&self) -> String {
        if self.kind.is_number() {
            return self
                .value
                .chars()
                .filter(char::is_ascii_alphanumeric)
                .collect();
        }
        self.value.to_lowercase()
    }
}

/// Each case is a text and the one value that the rule must find in it, or `""` for none.
#[cfg(test)]
pub fn assert_finds(rule: fn(&str, &mut Vec<Hit>), cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let mut hits = Vec::new();
        rule(text, &mut hits);
        let mut values: Vec<_> = hits.iter().map(|hit| &text[hit.span.clone()]).collect();
        values.dedup();
        assert_eq!(values.join(" and "), *expected, "{text}");
    }
}
