//! All that wording a message depends on, besides what it is about.

use crate::bot::request::phrases::Locale;
use jiff::Timestamp;
use jiff::tz::TimeZone;

pub struct Viewer {
    pub locale: Locale,
    /// The blog's.
    pub zone: TimeZone,
    pub now: Timestamp,
    /// Some buttons are of no use without one.
    pub has_model: bool,
}

impl Viewer {
    /// With its zone, for a time that something will happen at.
    pub fn full_time(&self, moment: Timestamp) -> String {
        self.formatted(moment, "%Y-%m-%d %H:%M (%Q, UTC%:z)")
    }

    /// For lists.
    pub fn short_time(&self, moment: Timestamp) -> String {
        self.formatted(moment, "%m-%d %H:%M")
    }

    fn formatted(&self, moment: Timestamp, format: &str) -> String {
        moment
            .to_zoned_datetime(self.zone.clone())
            .strftime(format)
            .to_string()
    }
}
