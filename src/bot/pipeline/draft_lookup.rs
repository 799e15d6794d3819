//! Finding the draft that a request names. Where it is gone or has changed, the command ends by saying so.

use super::{draft_view, published};
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::draft::Draft;
use crate::bot::records::publication::Publication;
use crate::bot::request::ids::{DraftAtVersion, DraftId};
use crate::bot::request::subject::Subject;
use crate::failure::Failure;

pub async fn waiting(job: &RunningJob<'_>, id: &DraftId) -> Result<Draft, Stop> {
    published::stop_if_done(job, id).await?;
    match Draft::load(job.records, id).await? {
        Some(draft) => Ok(draft),
        None => Err(Outcome::say(job.locale.draft_gone())
            .in_a_new_message()
            .into()),
    }
}

pub async fn at_version(job: &RunningJob<'_>, shown: &DraftAtVersion) -> Result<Draft, Stop> {
    let draft = waiting(job, &shown.draft).await?;
    if draft.version() != shown.version {
        return Err(draft_view::shown(job, &draft)
            .await
            .led_by(job.locale.draft_has_changed())
            .into());
    }
    Ok(draft)
}

/// The draft with this id, or the post that it has become. `None` if it was discarded or deleted.
pub async fn draft_or_post(
    records: ChatRecords<'_>,
    id: &DraftId,
) -> Result<Option<Subject>, Failure> {
    if Draft::load(records, id).await?.is_some() {
        return Ok(Some(Subject::Draft(id.clone())));
    }
    let publication = Publication::load(records, id).await?;
    Ok(publication
        .result()
        .and_then(|landed| landed.report.token.clone())
        .map(Subject::Post))
}
