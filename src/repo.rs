//! The blog's repository: on GitHub, or a local clone.

mod commits;
mod github;
mod interface;
mod local;

pub use commits::{Build, Commit, Head, NewCommit};
pub use github::{GitHub, GitHubSettings, NEW_TOKEN_PAGE};
pub use interface::Repo;
pub use local::LocalGit;
