//! The components, shortcodes and template tags of a hand-written page, which run on purpose.
//!
//! While text is translated and made safe, a shielding word takes the place of each, so no model can alter or add one.

pub mod captions;
mod find;
mod outline;
mod revising;
mod shielding;

pub use find::{code_blocks, keeps_pairs};
pub use outline::outline;
pub use shielding::{LiveSyntax, unshield};
