//! The names of jobs and notices, and a job's place in its lane.

use crate::id::id_type;
use jiff::Timestamp;

id_type!(JobId);
id_type!(NoticeId);
id_type! {
    /// Padded with zeros, so that it sorts as text in the order of time.
    Position
}

impl Position {
    pub fn of_message(second: i64, message_id: i64) -> Self {
        Self::new(format!("{second:011}-{message_id:010}"))
    }

    pub fn at(timestamp: Timestamp) -> Self {
        Self::new(format!("{:011}", timestamp.as_second()))
    }
}
