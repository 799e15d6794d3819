//! A Telegram bot that turns a chat into a multilingual blog post, in one Git commit, exactly once.
//!
//! `docs/architecture.md` has the code map and the invariants. The library exists for the two binaries, their tests
//! and the benchmark; its items may change in any release.

pub mod addresses;
pub mod bot;
pub mod chat;
pub mod clock;
pub mod digest;
pub mod failure;
mod id;
pub mod jobs;
pub mod limits;
pub mod model;
pub mod repo;
pub mod runtime;
pub mod secrets;
pub mod site;
pub mod store;
pub mod visitor;
pub mod web;
pub mod writing;
