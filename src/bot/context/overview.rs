//! Jobs beside their notices, for the chat and the command line to show.

use crate::bot::records::task::{JobSummary, Notice};
use crate::failure::Failure;
use crate::jobs::{JobState, NOTICE_PREFIX, NoticeState};
use crate::store::{Record, Saved};
use jiff::Timestamp;
use serde::Serialize;
use std::cmp::Reverse;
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
        !self.state.is_finished() || self.has_unsettled_notice()
    }

    pub fn has_unsettled_notice(&self) -> bool {
        self.notices.iter().any(|notice| !notice.state.is_settled())
    }

    fn of(chat: &str, job: JobSummary) -> Self {
        Self {
            chat: chat.to_owned(),
            id: job.id.to_string(),
            label: job.label,
            state: job.state,
            attempts: job.attempts,
            received: job.received,
            notices: Vec::new(),
        }
    }

    /// An unsettled notice outlives its job.
    fn of_expired(chat: &str, notice: &Notice) -> Self {
        Self {
            chat: chat.to_owned(),
            id: notice.job.to_string(),
            label: String::new(),
            state: JobState::Done,
            attempts: 0,
            received: notice.created,
            notices: Vec::new(),
        }
    }
}

/// Newest first.
pub fn overview(jobs: Vec<Record>, notices: Vec<Record>) -> Result<Vec<JobView>, Failure> {
    let mut views = BTreeMap::new();
    for record in jobs {
        let Saved {
            key, value: job, ..
        } = record.decode::<JobSummary>()?;
        views.insert(
            (key.partition.clone(), job.id.clone()),
            JobView::of(&key.partition, job),
        );
    }
    for record in notices {
        let Saved {
            key, value: notice, ..
        } = record.decode::<Notice>()?;
        let entry = views.entry((key.partition.clone(), notice.job.clone()));
        let view = entry.or_insert_with(|| JobView::of_expired(&key.partition, &notice));
        view.notices.push(NoticeView {
            id: key.sort[NOTICE_PREFIX.len()..].to_owned(),
            recipient: notice.recipient.name().to_owned(),
            state: notice.state,
            attempts: notice.attempts,
        });
    }
    let mut views: Vec<_> = views.into_values().collect();
    views.sort_by_key(|view| Reverse(view.received));
    Ok(views)
}
