//! The one integration-test binary.

mod fakes;
mod watch;
mod world;

mod cli;
mod deploy;
mod drafts;
mod edits;
mod existing_files;
mod fault_matrix;
mod format;
mod harness;
mod inbound;
mod jobs;
mod lambda;
mod layers;
mod layouts;
mod leak_forms;
mod leaks;
mod links_and_feeds;
mod live_syntax;
mod local_clone;
mod notes;
mod photos;
mod properties;
mod providers;
mod publishing;
mod removing;
mod revising;
mod safe_markdown;
mod simulation;
mod sites;
mod store_contract;
mod translating;
