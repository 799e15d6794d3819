//! What the writer is told of the blog as a whole, as it stood at one commit.

use crate::site::content::portrait::Portrait;
use crate::site::content::tags::TagsInUse;
use crate::site::text::language::Language;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Study {
    /// Stands for the commit and the settings. The search index was up to date then too.
    pub as_of: String,
    pub origin: Option<String>,
    /// Those that the bot writes. Empty while the owner has a question to answer.
    pub languages: Vec<Language>,
    /// In the source language.
    pub tags: TagsInUse,
    /// By section.
    pub portraits: BTreeMap<String, Portrait>,
}
