//! A repository on GitHub: read in batches through GraphQL, and written through the Git Data API.

mod access;
mod api;
mod files;
mod graphql;
mod history;
mod recent;
mod refusal;
mod repository;
mod runs;
mod settings;
mod write;

pub use repository::GitHub;
pub use settings::{GitHubSettings, NEW_TOKEN_PAGE};
