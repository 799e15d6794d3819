//! How long records outlive their work.

use std::time::Duration;

/// How long a finished job or a delivered notice is kept: well past the 24 hours in which Telegram repeats an update.
pub const RETENTION: Duration = Duration::from_secs(72 * 3600);
