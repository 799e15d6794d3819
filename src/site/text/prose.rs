//! One block's text as a generator's own rules see it, and the escapes that generators have in common.

mod emphasis;
mod line;
mod punctuation;

pub use emphasis::BoldRepair;
pub use line::Prose;
