//! `/drafts`, and opening one of them.

use super::paging;
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::viewer::Viewer;
use crate::bot::pipeline::draft_view;
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::draft::Draft;
use crate::bot::request::action::Action;
use crate::bot::request::ids::DraftId;

pub async fn list(records: ChatRecords<'_>, viewer: Viewer, page: usize) -> Result<Outcome, Stop> {
    let drafts = Draft::load_all(records).await?;
    if drafts.is_empty() {
        return Ok(Outcome::say(viewer.locale.no_drafts()));
    }
    let entry = |draft: &Draft| {
        let mark = match draft.scheduled_after(viewer.now) {
            Some(at) => format!("⏰ {} ", viewer.short_time(at)),
            None if draft.is_new_post() => String::new(),
            None => "✏️ ".into(),
        };
        Action::Preview(draft.id.clone()).button(&format!("{mark}{}", draft.article.title))
    };
    let heading = viewer.locale.drafts_heading(drafts.len());
    Ok(Outcome::reply(paging::paged(
        heading,
        &drafts,
        page,
        entry,
        Action::DraftsPage,
    )))
}

pub async fn preview(job: &RunningJob<'_>, id: &DraftId) -> Result<Outcome, Stop> {
    match Draft::load(job.records, id).await? {
        Some(draft) => Ok(draft_view::shown(job, &draft).await),
        None => Ok(Outcome::say(job.locale.draft_gone())),
    }
}
