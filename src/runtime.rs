//! Reading the settings, choosing the back ends, and running: on Lambda, by long polling, or in a terminal.

mod assemble;
mod aws;
pub mod cli;
mod doctor;
mod init;
mod jobs_command;
pub mod lambda;
mod layout_report;
mod logging;
mod output;
mod pause;
mod private_files;
mod register;
mod serve;
pub mod settings;
mod stack;
mod starter;
mod try_it;

pub use assemble::{bot, core, model};
