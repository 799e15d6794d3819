//! What a running job may use and do.

pub mod budget;
pub mod control;
pub mod core;
pub mod courier;
pub mod indexer;
pub mod known_facts;
pub mod outcome;
pub mod overview;
pub mod running_job;
pub mod search_store;
pub mod searcher;
pub mod services;
pub mod site_opening;
pub mod site_reader;
pub mod status;
pub mod timing;
pub mod viewer;
