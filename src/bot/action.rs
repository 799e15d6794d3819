//! What a button does, in the 64 bytes that Telegram gives its data.

use crate::chat::Button;
use crate::jobs::Lane;
use serde::{Deserialize, Serialize};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::Display,
)]
#[strum(serialize_all = "lowercase")]
pub enum Verb {
    // The subject is a post's token.
    Open,
    Fetch,
    /// The detail is the owner's consent. Without one, the bot asks.
    Delete,
    Unpublish,
    Republish,
    /// Proposes what its outdated translations lack.
    Review,
    // The subject is a draft's id, and the detail starts with the version that was shown.
    Preview,
    Publish,
    Mask,
    AsIs,
    Keep,
    Afresh,
    Leave,
    Discard,
    Unschedule,
    /// The subject is a draft's id, and the detail the last turn to add.
    AddNotes,
    /// The subject is the id of a draft or of its post, and the detail the photo's position.
    AddPhoto,
    /// The subject is the `/post` that asked what was meant.
    NewPost,
    /// The subject is the id of notes that were set aside.
    BringBack,
    // The subject is a job's or a notice's id.
    Retry,
    Cancel,
    Resend,
    Seen,
    /// The subject is a commit.
    Undo,
    /// The subject is a post's token, or empty for the whole blog. The detail stands for what was previewed.
    Translate,
    /// The subject is the turn that holds the link.
    Read,
    /// The subject is the list's purpose and page, and the detail its search words.
    #[strum(serialize = "p")]
    PostsPage,
    DraftsPage,
    Dismiss,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Action {
    pub verb: Verb,
    pub subject: String,
    pub detail: String,
}

impl Verb {
    pub fn button(self, label: &str, subject: &str) -> Button {
        self.button_with(label, subject, "")
    }

    pub fn button_with(self, label: &str, subject: &str, detail: &str) -> Button {
        Button::tap(label, format!("{self}:{subject}:{detail}"))
    }

    pub fn is_about_a_post(self) -> bool {
        matches!(
            self,
            Self::Fetch | Self::Delete | Self::Unpublish | Self::Republish
        )
    }

    pub fn is_about_a_draft(self) -> bool {
        matches!(
            self,
            Self::Publish | Self::Mask | Self::AsIs | Self::Discard | Self::Unschedule
        )
    }
}

impl Action {
    pub fn parse(data: &str) -> Option<Self> {
        let (verb, rest) = data.split_once(':')?;
        let (subject, detail) = rest.split_once(':')?;
        Some(Self {
            verb: verb.parse().ok()?,
            subject: subject.to_owned(),
            detail: detail.to_owned(),
        })
    }

    pub fn lane(&self) -> Lane {
        use Verb::*;
        match self.verb {
            Delete | Unpublish if self.detail.is_empty() => Lane::Quick,
            Delete | Unpublish | Republish | Publish | Mask | AsIs | Discard | Unschedule
            | Undo | Read => Lane::Main,
            Review | Keep | Afresh | Leave | AddNotes | AddPhoto | NewPost | BringBack => {
                Lane::Main
            }
            Open | Fetch | Preview | Retry | Cancel | Resend | Seen | PostsPage | DraftsPage
            | Dismiss => Lane::Quick,
            Translate => Lane::Bulk,
        }
    }

    /// Whether progress and the result take the place of the message that was tapped.
    pub fn replaces_its_message(&self) -> bool {
        use Verb::*;
        match self.verb {
            Delete | Unpublish | Republish | Publish | Mask | AsIs | Discard | Unschedule
            | Undo | PostsPage | DraftsPage | Dismiss | Keep | Afresh | Leave | NewPost => true,
            Translate => self.subject.is_empty(),
            Open | Fetch | Preview | Retry | Cancel | Resend | Seen | Read => false,
            Review | AddNotes | AddPhoto | BringBack => false,
        }
    }
}
