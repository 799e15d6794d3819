//! Claims, locks, checkpoints and the outbox, written once on the store's operations.

mod archive;
mod ids;
mod job;
mod lease;
mod outbox;
mod retention;
mod writes;

pub use archive::{ARCHIVE_PREFIX, archive_finished, archived};
pub use ids::{JobId, NoticeId, Position};
pub use job::{Claim, JOB_PREFIX, Job, JobState, Lane, claim, job_key, open_among, open_jobs};
pub use lease::Lease;
pub use outbox::{NOTICE_PREFIX, Notice, NoticeState, notice_key};
pub use retention::RETENTION;
pub use writes::{WriteError, swap};
