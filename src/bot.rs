//! The bot: the webhook that claims updates, the worker that runs them, and the tick that finds what was dropped.

mod action;
mod after_draft;
mod attachments;
mod authoring;
mod builds;
mod catch_up;
mod chatting;
mod command;
pub mod control;
mod conversation;
mod courier;
mod dispatch;
mod draft;
mod draft_view;
mod drafts;
mod edits;
mod feeds;
mod gather;
mod help;
mod hold;
mod jobs_list;
mod known_facts;
mod landed_posts;
mod landing;
mod leak_guard;
mod link_post;
mod masks;
mod order;
mod outcome;
pub mod overview;
mod own_markdown;
mod paging;
mod phrases;
mod post;
mod post_list;
mod post_revision;
mod proposal;
mod publication;
mod publishing;
mod removal;
mod results;
mod revision;
mod run;
mod schedule;
mod set_aside;
mod settle;
mod snapshot;
mod status;
mod task;
mod tick;
mod timers;
mod translation;
mod turn;
mod undo;
mod usage;
mod webhook;
mod work;
mod worker;

pub use command::menu;
pub use phrases::Locale;
pub use snapshot::{open_site, read_config};
pub use usage::Price;
pub use webhook::{Accepted, Core};

use crate::chat::Chat;
use crate::jobs::Lane;
use crate::model::Model;
use crate::repo::Repo;
use crate::site::Blog;
use crate::web::Web;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Everything a worker needs. The webhook needs only the [`Core`].
pub struct Bot {
    pub core: Core,
    pub chat: Arc<dyn Chat>,
    pub repo: Arc<dyn Repo>,
    pub model: Option<Model>,
    pub web: Web,
    pub blog: Blog,
    pub allowance: Allowance,
    pub known_facts: known_facts::KnownFacts,
}

/// How much of the model the bot may use.
#[derive(Debug, Clone)]
pub struct Allowance {
    pub translator_calls: usize,
    pub monthly_tokens: Option<u64>,
    /// By model name.
    pub prices: BTreeMap<String, Price>,
}

/// Asks for a worker. It carries no work of its own, so it may be repeated or lost.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Wake {
    /// The chat's partition in the store.
    pub chat: String,
    pub lane: Lane,
}
