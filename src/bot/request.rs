//! What can be asked of the bot, as enums with typed payloads, and every phrase that it answers with.

pub mod action;
pub mod action_wire;
pub mod command;
pub mod ids;
pub mod kinds;
pub mod menu;
pub mod message_part;
pub mod misspelling;
pub mod phrases;
pub mod policy;
pub mod subject;
pub mod watch;
