//! What the model answers.

use crate::failure::{Cause, Failure, Service};

pub struct Reply {
    pub text: String,
    pub ending: Ending,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Complete,
    /// At the model's token limit.
    CutOff,
    Filtered,
}

/// Hears the whole text so far, each time it grows.
pub type Listener<'a> = &'a mut (dyn FnMut(&str) + Send);

impl Reply {
    /// The text, if it is whole.
    pub fn whole(self) -> Result<String, Failure> {
        match self.ending {
            Ending::Complete if self.text.trim().is_empty() => {
                Err(Service::Model.failed(Cause::Unavailable, "an empty reply"))
            }
            Ending::Complete => Ok(self.text),
            Ending::CutOff => Err(Service::Model.failed(Cause::CutOff, "")),
            Ending::Filtered => Err(Service::Model.failed(Cause::Filtered, "")),
        }
    }
}
