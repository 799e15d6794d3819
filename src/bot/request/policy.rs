//! How the engine treats a request, whatever it does.

use crate::jobs::Lane;

#[derive(Debug, Clone, Copy)]
pub struct Policy {
    pub lane: Lane,
    /// It can take long enough to be worth a Cancel button, and a word to those who wait behind it.
    pub is_slow: bool,
    /// `/cancel` stops it once it has begun.
    pub is_cancellable: bool,
    /// Nobody is there to tap Retry, so it keeps trying for a day.
    pub is_unattended: bool,
    /// Progress and the result take the place of the message that was tapped.
    pub replaces_tapped_message: bool,
}

impl Policy {
    pub const MAIN: Self = Self::in_lane(Lane::Main);
    pub const QUICK: Self = Self::in_lane(Lane::Quick);
    pub const BULK: Self = Self::in_lane(Lane::Bulk);

    pub fn slow(self) -> Self {
        Self {
            is_slow: true,
            ..self.cancellable()
        }
    }

    pub fn cancellable(self) -> Self {
        Self {
            is_cancellable: true,
            ..self
        }
    }

    pub fn unattended(self) -> Self {
        Self {
            is_unattended: true,
            ..self
        }
    }

    pub fn replacing(self) -> Self {
        Self {
            replaces_tapped_message: true,
            ..self
        }
    }

    const fn in_lane(lane: Lane) -> Self {
        Self {
            lane,
            is_slow: false,
            is_cancellable: false,
            is_unattended: false,
            replaces_tapped_message: false,
        }
    }
}
