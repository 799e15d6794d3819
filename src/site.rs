//! The blog as data: a snapshot of the repository goes in, and a set of changes comes out.
//!
//! Nothing here does I/O, reads a clock or awaits.

pub mod change;
pub mod config;
pub mod content;
pub mod generators;
pub mod ids;
pub mod linking;
pub mod paths;
pub mod problem;
pub mod text;
pub mod tree;
