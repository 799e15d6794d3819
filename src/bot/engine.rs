//! Taking a request from its arrival to its end, whatever it asks for.

mod attempts;
mod dispatch;
mod gather;
mod held_lane;
mod progress;
mod setbacks;
mod settle;
mod supergroups;
mod tick;
pub mod webhook;
mod worker;
