//! The ids that buttons carry and records are stored under.

use crate::id::id_type;
use serde::{Deserialize, Serialize};

id_type! {
    /// Shared by a draft, the post that it becomes, and its notes when they are set aside.
    DraftId
}
id_type! {
    /// Stands for everything in a draft that a commit is planned from.
    Version
}
id_type! {
    /// One reason to commit. The commit carries it, which is how a repeat finds that it has happened.
    EventId
}
id_type! {
    /// Stands for what a message showed, so that its button reaches nothing else.
    Consent
}

/// One version of one draft.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DraftAtVersion {
    pub draft: DraftId,
    pub version: Version,
}
