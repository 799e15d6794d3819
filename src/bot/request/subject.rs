//! The post or draft that a message is about, read from the message alone.

use super::action::Action;
use super::ids::{DraftAtVersion, DraftId};
use crate::chat::Message;
use crate::site::content::article::Article;
use crate::site::ids::PostToken;

/// The front-matter key by which a fetched file finds its way back to its post.
pub const POST_KEY: &str = "oncepress_post";

#[derive(Clone, PartialEq)]
pub enum Subject {
    Post(PostToken),
    Draft(DraftId),
}

impl Subject {
    /// `None` for a reply to a list, whose buttons are about several.
    pub fn replied_to(message: &Message) -> Option<Self> {
        let subjects: Vec<_> = Action::all_replied_to(message)
            .into_iter()
            .filter_map(Self::shown_with)
            .collect();
        let first = subjects.first()?;
        if subjects.iter().all(|other| other == first) {
            Some(first.clone())
        } else {
            None
        }
    }

    pub fn named_in(file: &str) -> Option<Self> {
        if !file.contains(POST_KEY) {
            return None;
        }
        let token = Article::parse(file).ok()?.take_extra(POST_KEY)?;
        Some(Self::Post(PostToken::new(token.as_str()?)))
    }

    /// What a message with this button shows.
    fn shown_with(action: Action) -> Option<Self> {
        match action {
            Action::FetchPost(post) | Action::RemovePost { post, .. } | Action::Republish(post) => {
                Some(Self::Post(post))
            }
            Action::Publish(shown) | Action::RuleOnLeaks(shown, _) | Action::Discard(shown) => {
                Some(Self::Draft(shown.draft))
            }
            Action::Unschedule(draft) => Some(Self::Draft(draft)),
            _ => None,
        }
    }
}

/// The version that the message which was replied to shows.
pub fn version_replied_to(message: &Message) -> Option<DraftAtVersion> {
    for action in Action::all_replied_to(message) {
        if let Action::Discard(shown) = action {
            return Some(shown);
        }
    }
    None
}
