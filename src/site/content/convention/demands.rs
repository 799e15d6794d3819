//! Checking front matter against the site's schema, before the build does.

use crate::site::generators::schema::Schema;
use crate::site::problem::{Demand, Unfit};
use crate::site::text::front_matter::FrontMatter;

/// Only the keys that differ from `before`, where the page existed: what it had already is the owner's business.
pub fn check(
    schema: &Schema,
    front: &FrontMatter,
    before: Option<&FrontMatter>,
) -> Result<(), Unfit> {
    for field in &schema.fields {
        let value = front.value(&field.key);
        if before.is_some_and(|before| before.value(&field.key) == value) {
            continue;
        }
        let unmet = match value {
            None if field.is_required => Some(field.shape.demand()),
            None | Some(serde_json::Value::Null) => None,
            Some(value) => field.shape.unmet_by(&value),
        };
        if let Some(demand) = unmet {
            let choices = match &demand {
                Demand::OneOf(choices) => choices.clone(),
                _ => Vec::new(),
            };
            return Err(Unfit {
                key: field.key.clone(),
                demand,
                choices,
            });
        }
    }
    Ok(())
}
