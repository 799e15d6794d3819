//! A repository on this machine, through the `git` program. It commits and never pushes.

mod branch;
mod git;
mod repository;

pub use repository::LocalGit;
