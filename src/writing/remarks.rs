//! What the owner should hear of a translation, besides its text.

use super::check::Flaw;
use crate::site::text::language::Language;

#[derive(Debug, Default)]
pub struct Remarks {
    /// Blocks whose every reply failed the checks.
    pub refused: Vec<Refusal>,
    /// Blocks that were in doubt when asked for again too, and were used.
    pub doubted: Vec<(Language, String, Flaw)>,
}

#[derive(Debug, Clone)]
pub struct Refusal {
    pub language: Language,
    pub source: String,
    /// Empty if the model gave none.
    pub reply: String,
    pub flaw: Flaw,
}

impl Remarks {
    pub fn add(&mut self, more: Self) {
        self.refused.extend(more.refused);
        self.doubted.extend(more.doubted);
    }
}
