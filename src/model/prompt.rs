//! What the model is asked.

use super::tokens::estimate_tokens;
use crate::site::content::photos::Image;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Writer,
    Translator,
    Chat,
}

pub struct Prompt {
    pub role: Role,
    pub system: String,
    pub turns: Vec<Turn>,
    /// Set aside from the budget before the call.
    pub expected_tokens: usize,
}

#[derive(Clone, Default)]
pub struct Turn {
    pub is_model: bool,
    pub text: String,
    pub images: Vec<Image>,
}

impl Prompt {
    pub(super) fn text_tokens(&self) -> usize {
        let mut tokens = estimate_tokens(&self.system);
        for turn in &self.turns {
            tokens += estimate_tokens(&turn.text);
        }
        tokens
    }

    pub(super) fn has_images(&self) -> bool {
        self.turns.iter().any(|turn| !turn.images.is_empty())
    }
}
