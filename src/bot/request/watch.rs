//! The bot's own request to follow a commit to the site.

use crate::chat::Outgoing;
use crate::site::content::evidence::Evidence;
use crate::site::ids::{CommitId, PostToken};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Watch {
    pub commit: CommitId,
    /// The commit whose run decides: a later one, once this one's has been cancelled.
    pub following: CommitId,
    pub since: Timestamp,
    pub token: Option<PostToken>,
    /// Of the post, or whatever else the commit is about.
    #[serde(default)]
    pub title: String,
    pub result: Outgoing,
    /// The message that shows the result.
    pub shown_in: Option<i64>,
    /// Names the notice that put the result there.
    pub result_event: String,
    /// Goes out once the site is live.
    pub announcement: Option<Announcement>,
    /// `None` where no page can show the commit.
    #[serde(default)]
    pub evidence: Option<Evidence>,
    /// When a deploy was first seen to have succeeded.
    #[serde(default)]
    pub deployed: Option<Timestamp>,
    /// The owner has had the bad news, so only good news is left to tell.
    #[serde(default)]
    pub has_warned: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Announcement {
    pub channel: String,
    pub message: Outgoing,
}
