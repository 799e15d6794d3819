//! Jobs beside their notices, for the chat and the command line to show.

use super::courier::Notice;
use crate::failure::Failure;
use crate::jobs::{self, JobState, NOTICE_PREFIX, NoticeState};
use crate::store::{Record, Saved};
use jiff::Timestamp;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Serialize)]
pub struct JobView {
    pub chat: String,
    pub id: String,
    pub label: String,
    pub state: JobState,
    pub attempts: u32,
    pub received: Timestamp,
    pub notices: Vec<NoticeView>,
}

#[derive(Debug, Serialize)]
pub struct NoticeView {
    pub id: String,
    pub recipient: String,
    pub state: NoticeState,
    pub attempts: u32,
}

impl JobView {
    /// Whether it is unfinished, or someone may not have heard of it.
    pub fn needs_attention(&self) -> bool {
        !self.state.is_finished() || self.notices.iter().any(|notice| !notice.state.is_settled())
    }
}

/// Newest first.
pub fn overview(jobs: Vec<Record>, notices: Vec<Record>) -> Result<Vec<JobView>, Failure> {
    let mut views = BTreeMap::new();
    for record in jobs {
        let Saved {
            key, value: job, ..
        } = record.decode::<jobs::Job<serde::de::IgnoredAny>>()?;
        let jobs::Job {
            id,
            label,
            state,
            attempts,
            received,
            ..
        } = job;
        views.insert(
            (key.partition.clone(), id.clone()),
            JobView {
                chat: key.partition,
                id,
                label,
                state,
                attempts,
                received,
                notices: Vec::new(),
            },
        );
    }
    for record in notices {
        let Saved {
            key, value: notice, ..
        } = record.decode::<Notice>()?;
        let (chat, id) = (key.partition, notice.job);
        // An unsettled notice outlives its job.
        let expired = || JobView {
            chat: chat.clone(),
            id: id.clone(),
            label: String::new(),
            state: JobState::Done,
            attempts: 0,
            received: notice.created,
            notices: Vec::new(),
        };
        let view = views
            .entry((chat.clone(), id.clone()))
            .or_insert_with(expired);
        let id = key.sort[NOTICE_PREFIX.len()..].to_owned();
        view.notices.push(NoticeView {
            id,
            recipient: notice.recipient.name().to_owned(),
            state: notice.state,
            attempts: notice.attempts,
        });
    }
    let mut views: Vec<_> = views.into_values().collect();
    views.sort_by_key(|view| std::cmp::Reverse(view.received));
    Ok(views)
}
