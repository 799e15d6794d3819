//! The post or draft that a message is about, read from the message alone.

use super::action::Action;
use super::ids::{DraftAtVersion, DraftId};
use crate::chat::Message;
use crate::site::content::article::Article;
use crate::site::ids::PostToken;
use crate::site::text::language::Language;

/// The front-matter keys by which a fetched file finds its way back.
const POST_KEY: &str = "oncepress_post";
const DRAFT_KEY: &str = "oncepress_draft";
const LANGUAGE_KEY: &str = "oncepress_language";

/// What a file is a copy of. Without a language, its text tells.
pub struct FileLabel {
    pub subject: Subject,
    pub language: Option<Language>,
}

impl FileLabel {
    pub fn of(file: &str) -> Option<Self> {
        if !file.contains(POST_KEY) && !file.contains(DRAFT_KEY) {
            return None;
        }
        Self::take_from(&mut Article::parse(file).ok()?)
    }

    pub fn take_from(article: &mut Article) -> Option<Self> {
        let mut take = |key| Some(article.take_extra(key)?.as_str()?.to_owned());
        let language = take(LANGUAGE_KEY).and_then(|tag| Language::parse(&tag));
        let post = take(POST_KEY).map(|token| Subject::Post(PostToken::new(token)));
        let draft = take(DRAFT_KEY).map(|id| Subject::Draft(DraftId::new(id)));
        Some(Self {
            subject: post.or(draft)?,
            language,
        })
    }

    pub fn write(&self, article: &mut Article) {
        let (key, id) = match &self.subject {
            Subject::Post(token) => (POST_KEY, token.as_str()),
            Subject::Draft(id) => (DRAFT_KEY, id.as_str()),
        };
        article.extra.insert(key.into(), id.into());
        if let Some(language) = &self.language {
            article
                .extra
                .insert(LANGUAGE_KEY.into(), language.tag().into());
        }
    }
}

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

    /// What a message with this button shows.
    fn shown_with(action: Action) -> Option<Self> {
        match action {
            Action::FetchPost(post, _)
            | Action::RemovePost { post, .. }
            | Action::Republish(post) => Some(Self::Post(post)),
            Action::Publish(shown) | Action::RuleOnLeaks(shown, _) | Action::Discard(shown) => {
                Some(Self::Draft(shown.draft))
            }
            Action::Unschedule(draft) | Action::FetchDraft(draft, _) => Some(Self::Draft(draft)),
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

/// The language of the text that was replied to. `None` for the source.
pub fn language_replied_to(message: &Message) -> Option<Language> {
    for action in Action::all_replied_to(message) {
        if let Action::FetchPost(_, language) | Action::FetchDraft(_, language) = action {
            return language;
        }
    }
    None
}
