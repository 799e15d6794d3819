//! An action as the 64 bytes of a button's data, and as a job stores it.
//!
//! Buttons in old messages must keep working, so a form that is here never changes.

use super::action::{Action, Ruling};
use super::ids::{Consent, DraftAtVersion, DraftId, Version};
use crate::chat::{Button, Message};
use crate::jobs::{JobId, NoticeId, Position};
use crate::site::change::remove::Removal;
use crate::site::ids::{CommitId, PostToken};
use crate::site::text::language::Language;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What Telegram's limit leaves for a commit's id or a notice's.
const COMMIT_BYTES: usize = 56;
const NOTICE_BYTES: usize = 54;
/// What it leaves for search words beside a page number.
pub const SEARCH_BYTES: usize = 51;

#[derive(Debug, Clone, Copy, Serialize, Deserialize, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Verb {
    Open,
    Fetch,
    Delete,
    Unpublish,
    Republish,
    Review,
    Translate,
    Undo,
    Preview,
    Publish,
    Mask,
    AsIs,
    Keep,
    Afresh,
    Leave,
    Discard,
    Unschedule,
    AddNotes,
    AddPhoto,
    NewPost,
    BringBack,
    Read,
    Retry,
    Cancel,
    Resend,
    Seen,
    #[strum(serialize = "p")]
    PostsPage,
    DraftsPage,
    Dismiss,
    Value,
    Answer,
    Anyway,
    ReadPost,
    ReadDraft,
    FetchDraft,
    RetryWith,
}

#[derive(Serialize, Deserialize)]
struct Wire {
    verb: Verb,
    subject: String,
    detail: String,
}

impl Action {
    pub fn button(&self, label: &str) -> Button {
        let Wire {
            verb,
            subject,
            detail,
        } = encode(self);
        Button::tap(label, format!("{verb}:{subject}:{detail}"))
    }

    /// `None` for a button that this version does not know.
    pub fn parse(data: &str) -> Option<Self> {
        let (verb, rest) = data.split_once(':')?;
        let (subject, detail) = rest.split_once(':')?;
        decode(verb.parse().ok()?, subject, detail)
    }

    /// The buttons of the message that this one replies to.
    pub fn all_replied_to(message: &Message) -> Vec<Self> {
        let data = message.reply.iter().flat_map(|reply| &reply.button_data);
        data.filter_map(|data| Self::parse(data)).collect()
    }

    /// For lists of jobs, and for logs.
    pub fn label(&self) -> String {
        format!("{:?}", encode(self).verb).to_lowercase()
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        encode(self).serialize(output)
    }
}

impl<'de> Deserialize<'de> for Action {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let wire = Wire::deserialize(input)?;
        decode(wire.verb, &wire.subject, &wire.detail)
            .ok_or_else(|| Error::custom("a malformed button"))
    }
}

fn encode(action: &Action) -> Wire {
    match action {
        Action::OpenPost(post) => wire(Verb::Open, post, ""),
        Action::FetchPost(post, language) => wire(
            Verb::Fetch,
            post,
            language.as_ref().map_or("", Language::tag),
        ),
        Action::FetchDraft(draft, language) => wire(
            Verb::FetchDraft,
            draft,
            language.as_ref().map_or("", Language::tag),
        ),
        Action::ReadPost(post, language) => wire(Verb::ReadPost, post, language),
        Action::ReadDraft(draft, language) => wire(Verb::ReadDraft, draft, language),
        Action::RemovePost {
            removal: Removal::Delete,
            post,
            consent,
        } => wire(Verb::Delete, post, or_empty(consent)),
        Action::RemovePost {
            removal: Removal::Unpublish,
            post,
            consent,
        } => wire(Verb::Unpublish, post, or_empty(consent)),
        Action::Republish(post) => wire(Verb::Republish, post, ""),
        Action::Review(post) => wire(Verb::Review, post, ""),
        Action::Translate { post, consent } => {
            wire(Verb::Translate, or_empty(post), or_empty(consent))
        }
        Action::Undo(commit) => wire(Verb::Undo, commit.prefix(COMMIT_BYTES), ""),
        Action::Preview(draft) => wire(Verb::Preview, draft, ""),
        Action::Publish(shown) => versioned(Verb::Publish, shown, ""),
        Action::RuleOnLeaks(shown, Ruling::Mask) => versioned(Verb::Mask, shown, ""),
        Action::RuleOnLeaks(shown, Ruling::KeepAll(consent)) => {
            versioned(Verb::AsIs, shown, or_empty(consent))
        }
        Action::RuleOnLeaks(shown, Ruling::KeepOne(consent, finding)) => {
            versioned(Verb::Keep, shown, &format!("{consent}.{finding}"))
        }
        Action::TranslateAfresh(shown, language) => versioned(Verb::Afresh, shown, language.tag()),
        Action::LeaveTranslation(shown, language) => versioned(Verb::Leave, shown, language.tag()),
        Action::Discard(shown) => versioned(Verb::Discard, shown, ""),
        Action::Unschedule(draft) => wire(Verb::Unschedule, draft, ""),
        Action::AddNotes { draft, last_turn } => wire(Verb::AddNotes, draft, last_turn),
        Action::AddPhoto { draft, photo } => wire(Verb::AddPhoto, draft, photo),
        Action::NewPost(question) => wire(Verb::NewPost, question, ""),
        Action::BringBackNotes(notes) => wire(Verb::BringBack, notes, ""),
        Action::ReadLink(turn) => wire(Verb::Read, turn, ""),
        Action::Retry(job) => wire(Verb::Retry, job, ""),
        Action::RetryWith(job, concession) => wire(Verb::RetryWith, job, concession),
        Action::Cancel(job) => wire(Verb::Cancel, job, ""),
        Action::Resend(notice) => wire(Verb::Resend, notice.prefix(NOTICE_BYTES), ""),
        Action::MarkSeen(notice) => wire(Verb::Seen, notice.prefix(NOTICE_BYTES), ""),
        Action::PostsPage {
            purpose,
            page,
            words,
        } => wire(Verb::PostsPage, format!("{purpose}{page}"), words),
        Action::DraftsPage(page) => wire(Verb::DraftsPage, page, ""),
        Action::GiveValue(shown, choice) => versioned(Verb::Value, shown, choice),
        Action::Answer { job, topic, answer } => {
            wire(Verb::Answer, job, format!("{topic}.{answer}"))
        }
        Action::UseAnyway { post, replies } => wire(Verb::Anyway, or_empty(post), replies),
        Action::Dismiss => wire(Verb::Dismiss, "", ""),
    }
}

fn decode(verb: Verb, subject: &str, detail: &str) -> Option<Action> {
    let post = PostToken::new(subject);
    let draft = DraftId::new(subject);
    let consent = unless_empty(detail).map(Consent::new);
    let (version, after_version) = detail.split_once('.').unwrap_or((detail, ""));
    let shown = DraftAtVersion {
        draft: draft.clone(),
        version: Version::new(version),
    };
    Some(match verb {
        Verb::Open => Action::OpenPost(post),
        Verb::Fetch => Action::FetchPost(post, Language::parse(detail)),
        Verb::FetchDraft => Action::FetchDraft(draft, Language::parse(detail)),
        Verb::ReadPost => Action::ReadPost(post, Language::parse(detail)?),
        Verb::ReadDraft => Action::ReadDraft(draft, Language::parse(detail)?),
        Verb::Delete => Action::RemovePost {
            removal: Removal::Delete,
            post,
            consent,
        },
        Verb::Unpublish => Action::RemovePost {
            removal: Removal::Unpublish,
            post,
            consent,
        },
        Verb::Republish => Action::Republish(post),
        Verb::Review => Action::Review(post),
        Verb::Translate => Action::Translate {
            post: unless_empty(subject).map(PostToken::new),
            consent,
        },
        Verb::Undo => Action::Undo(CommitId::new(subject)),
        Verb::Preview => Action::Preview(draft),
        Verb::Publish => Action::Publish(shown),
        Verb::Mask => Action::RuleOnLeaks(shown, Ruling::Mask),
        Verb::AsIs => Action::RuleOnLeaks(
            shown,
            Ruling::KeepAll(unless_empty(after_version).map(Consent::new)),
        ),
        Verb::Keep => {
            let (consent, finding) = after_version.split_once('.')?;
            Action::RuleOnLeaks(
                shown,
                Ruling::KeepOne(Consent::new(consent), finding.parse().ok()?),
            )
        }
        Verb::Afresh => Action::TranslateAfresh(shown, Language::parse(after_version)?),
        Verb::Leave => Action::LeaveTranslation(shown, Language::parse(after_version)?),
        Verb::Discard => Action::Discard(shown),
        Verb::Unschedule => Action::Unschedule(draft),
        Verb::AddNotes => Action::AddNotes {
            draft,
            last_turn: Position::new(detail),
        },
        Verb::AddPhoto => Action::AddPhoto {
            draft,
            photo: detail.parse().ok()?,
        },
        Verb::NewPost => Action::NewPost(Position::new(subject)),
        Verb::BringBack => Action::BringBackNotes(draft),
        Verb::Read => Action::ReadLink(Position::new(subject)),
        Verb::Retry => Action::Retry(JobId::new(subject)),
        Verb::RetryWith => Action::RetryWith(JobId::new(subject), detail.parse().ok()?),
        Verb::Cancel => Action::Cancel(JobId::new(subject)),
        Verb::Resend => Action::Resend(NoticeId::new(subject)),
        Verb::Seen => Action::MarkSeen(NoticeId::new(subject)),
        Verb::PostsPage => {
            let (purpose, page) = subject.split_at_checked(1)?;
            Action::PostsPage {
                purpose: purpose.parse().ok()?,
                page: page.parse().ok()?,
                words: detail.to_owned(),
            }
        }
        Verb::DraftsPage => Action::DraftsPage(subject.parse().ok()?),
        Verb::Dismiss => Action::Dismiss,
        Verb::Anyway => Action::UseAnyway {
            post: unless_empty(subject).map(PostToken::new),
            replies: consent?,
        },
        Verb::Value => Action::GiveValue(shown, after_version.to_owned()),
        Verb::Answer => {
            let (topic, answer) = detail.split_once('.')?;
            Action::Answer {
                job: JobId::new(subject),
                topic: topic.parse().ok()?,
                answer: answer.to_owned(),
            }
        }
    })
}

fn wire(verb: Verb, subject: impl ToString, detail: impl ToString) -> Wire {
    Wire {
        verb,
        subject: subject.to_string(),
        detail: detail.to_string(),
    }
}

fn versioned(verb: Verb, shown: &DraftAtVersion, more: &str) -> Wire {
    let dot = if more.is_empty() { "" } else { "." };
    wire(verb, &shown.draft, format!("{}{dot}{more}", shown.version))
}

fn or_empty(id: &Option<impl AsRef<str>>) -> &str {
    id.as_ref().map_or("", AsRef::as_ref)
}

fn unless_empty(text: &str) -> Option<&str> {
    if text.is_empty() { None } else { Some(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_reads_back_as_it_was_written() {
        let forms = "open:t: fetch:t: fetch:t:en fetchdraft:d: fetchdraft:d:ja readpost:t:en readdraft:d:zh-TW
            delete:t: delete:t:c unpublish:t:c republish:t: review:t:
            translate:: translate:t:c undo:abc: preview:d: publish:d:v mask:d:v asis:d:v
            asis:d:v.c keep:d:v.c.2 afresh:d:v.en leave:d:v.zh-TW discard:d:v unschedule:d:
            addnotes:d:1-2 addphoto:d:0 newpost:1-2: bringback:d: read:1-2: retry:j: cancel:j:
            resend:j.0#chat: seen:j.0#chat: p:d12:a:b draftspage:1: dismiss::";
        for data in forms.split_whitespace() {
            let action = Action::parse(data).unwrap();
            assert_eq!(action.button(""), Button::tap("", data.into()));
            let stored = serde_json::to_value(&action).unwrap();
            assert_eq!(serde_json::from_value::<Action>(stored).unwrap(), action);
        }
    }

    #[test]
    fn a_job_stores_the_verb_by_its_name() {
        let stored = serde_json::to_string(&Action::parse("p:b1:tea").unwrap()).unwrap();
        assert_eq!(
            stored,
            r#"{"verb":"PostsPage","subject":"b1","detail":"tea"}"#
        );
    }
}
