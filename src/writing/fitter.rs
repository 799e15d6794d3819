//! Having a title or a description reworded to the length that the site allows.

use super::prompts::fitter_prompt;
use crate::failure::Failure;
use crate::model::{Meter, Model, Role};
use crate::site::generators::schema::Bounds;

/// Models count characters badly, so a second request asks for this share of the limit.
const CAUTIOUS_PERCENT: usize = 75;

pub struct Fitter<'a> {
    pub model: &'a Model,
    pub meter: &'a Meter,
    /// That of the model which wrote the line.
    pub role: Role,
}

impl Fitter<'_> {
    /// `None` if the line fits as it is, or the model cannot make it.
    pub async fn refit(&self, line: &str, bounds: Bounds) -> Result<Option<String>, Failure> {
        if line.is_empty() || bounds.unmet_by_text(line).is_none() {
            return Ok(None);
        }
        let cautious = Bounds {
            most: bounds
                .most
                .map(|most| (most * CAUTIOUS_PERCENT / 100).max(bounds.least)),
            ..bounds
        };
        for asked in [bounds, cautious] {
            let prompt = fitter_prompt(self.role, line, asked);
            let reply = self
                .model
                .complete(&prompt, self.meter, &mut |_| {})
                .await?
                .whole()?;
            let new = reply.trim();
            if !new.is_empty() && !new.contains('\n') && bounds.unmet_by_text(new).is_none() {
                return Ok(Some(new.to_owned()));
            }
        }
        Ok(None)
    }
}
