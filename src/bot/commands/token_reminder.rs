//! The warning that the GitHub token is about to expire.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::repo::NEW_TOKEN_PAGE;
use jiff::Timestamp;

/// Says nothing if the token has been replaced since the reminder was set.
pub async fn warn(job: &RunningJob<'_>, expiry: Timestamp) -> Result<Outcome, Stop> {
    if job.bot.repo.token_expiry().await? != Some(expiry) {
        return Ok(Outcome::default());
    }
    let time = job.viewer().full_time(expiry);
    Ok(Outcome::say(job.locale.token_expires(time, NEW_TOKEN_PAGE)))
}
