//! Each thing that a commit can do. A request whose files are loaded gives a [`plan::Plan`].

pub mod backlog;
pub mod catch_up;
pub mod filing_choices;
pub mod inbound_links;
mod moved_rows;
mod orphans;
pub mod owed;
mod patch;
pub mod plan;
pub mod preview;
pub mod publish;
mod redirects;
mod refile;
pub mod remove;
mod reverse_lines;
pub mod revert;
pub mod revise;
mod rows;
mod splice;
mod uploads;
pub mod visibility;
