//! What a button does.

use super::ids::{Consent, DraftAtVersion, DraftId};
use super::policy::Policy;
use crate::jobs::{JobId, NoticeId, Position};
use crate::site::change::remove::Removal;
use crate::site::ids::{CommitId, PostToken};
use crate::site::problem::Topic;
use crate::site::text::language::Language;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    OpenPost(PostToken),
    ReadPost(PostToken, Language),
    ReadDraft(DraftId, Language),
    /// The language is `None` for the source. A reply to a message with such a button is about that language.
    FetchPost(PostToken, Option<Language>),
    FetchDraft(DraftId, Option<Language>),
    /// Without consent, the bot asks.
    RemovePost {
        removal: Removal,
        post: PostToken,
        consent: Option<Consent>,
    },
    Republish(PostToken),
    /// Proposes what the post's outdated translations lack.
    Review(PostToken),
    /// `post` is `None` for the whole blog. The consent is to the owner's words being replaced.
    Translate {
        post: Option<PostToken>,
        consent: Option<Consent>,
    },
    /// Translates with these refused replies as they are.
    UseAnyway {
        post: Option<PostToken>,
        replies: Consent,
    },
    Undo(CommitId),

    Preview(DraftId),
    /// For a proposed revision, the button says Apply.
    Publish(DraftAtVersion),
    RuleOnLeaks(DraftAtVersion, Ruling),
    TranslateAfresh(DraftAtVersion, Language),
    LeaveTranslation(DraftAtVersion, Language),
    Discard(DraftAtVersion),
    /// For the front-matter key that the owner was asked about. The text stands for one of the choices.
    GiveValue(DraftAtVersion, String),
    Unschedule(DraftId),
    AddNotes {
        draft: DraftId,
        last_turn: Position,
    },
    /// The draft may have become a post.
    AddPhoto {
        draft: DraftId,
        photo: usize,
    },
    /// Answers the question that the `/post` in this position asked.
    NewPost(Position),
    BringBackNotes(DraftId),
    /// Drafts a post from the link in this turn.
    ReadLink(Position),

    /// Settles a question about the blog, and resumes the job that asked it.
    Answer {
        job: JobId,
        topic: Topic,
        answer: String,
    },
    Retry(JobId),
    RetryWith(JobId, Concession),
    Cancel(JobId),
    Resend(NoticeId),
    MarkSeen(NoticeId),

    PostsPage {
        purpose: ListPurpose,
        page: usize,
        words: String,
    },
    DraftsPage(usize),
    Dismiss,
}

/// What the owner settles for, so as not to wait for a model.
#[derive(
    Debug, Clone, Copy, PartialEq, Serialize, Deserialize, strum::EnumString, strum::Display,
)]
pub enum Concession {
    /// The translator's model writes the post.
    OtherWriter,
    /// The languages that are not translated yet are left out.
    WhatIsReady,
}

/// The owner's answer to the leak guard. The consent stands for the findings that were shown.
#[derive(Debug, Clone, PartialEq)]
pub enum Ruling {
    /// Every finding that is not kept.
    Mask,
    /// A button in format 1 has no consent.
    KeepAll(Option<Consent>),
    /// Keeps the finding in this position, or no longer does.
    KeepOne(Consent, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, strum::EnumString, strum::Display)]
pub enum ListPurpose {
    #[strum(serialize = "b")]
    Browse,
    #[strum(serialize = "d")]
    Delete,
    #[strum(serialize = "u")]
    Unpublish,
}

impl Action {
    pub fn policy(&self) -> Policy {
        match self {
            Self::OpenPost(_) | Self::FetchPost(..) | Self::ReadPost(..) | Self::Preview(_) => {
                Policy::QUICK
            }
            // They wait for the translation that is under way.
            Self::ReadDraft(..) | Self::FetchDraft(..) => Policy::MAIN.slow(),
            Self::Retry(_) | Self::Cancel(_) | Self::Resend(_) | Self::MarkSeen(_) => Policy::QUICK,
            Self::Answer { .. } | Self::RetryWith(..) => Policy::QUICK,
            Self::GiveValue(..) => Policy::MAIN.replacing(),
            Self::PostsPage { .. } | Self::DraftsPage(_) | Self::Dismiss => {
                Policy::QUICK.replacing()
            }
            // It only asks.
            Self::RemovePost { consent: None, .. } => Policy::QUICK.replacing(),
            Self::RemovePost { .. } | Self::Republish(_) | Self::Undo(_) => {
                Policy::MAIN.replacing()
            }
            Self::Discard(_) | Self::Unschedule(_) | Self::LeaveTranslation(..) => {
                Policy::MAIN.replacing()
            }
            Self::RuleOnLeaks(_, Ruling::KeepOne(..)) => Policy::MAIN.replacing(),
            Self::RuleOnLeaks(..) | Self::Publish(_) => Policy::MAIN.slow().replacing(),
            Self::TranslateAfresh(..) | Self::NewPost(_) => Policy::MAIN.slow().replacing(),
            Self::Review(_) | Self::AddNotes { .. } | Self::ReadLink(_) => Policy::MAIN.slow(),
            Self::AddPhoto { .. } | Self::BringBackNotes(_) => Policy::MAIN,
            Self::Translate { post: None, .. } => Policy::BULK.slow().replacing(),
            // The tapped message is the post's result, which must stay.
            Self::Translate { post: Some(_), .. } | Self::UseAnyway { .. } => Policy::BULK.slow(),
        }
    }
}
