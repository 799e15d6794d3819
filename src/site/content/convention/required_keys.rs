//! Keys that the schema requires, and that nobody has given.

use super::keys::{self, Kind};
use crate::site::generators::schema::Shape;
use crate::site::problem::{Demand, Unfit};
use crate::site::text::front_matter::FrontMatter;
use serde_json::{Map, Value};

use super::setting::Convention;

impl Convention<'_> {
    pub(super) fn set_required_keys(&self, front: &mut FrontMatter) {
        for field in self.schema.fields.iter().filter(|field| field.is_required) {
            let key = field.key.as_str();
            if front.key_among(&[key]).is_some() {
                continue;
            }
            if matches!(keys::kind_of(key), Kind::Published | Kind::Modified)
                && field.shape != Shape::Flag
            {
                self.write_date(front, key, self.new.date);
            } else if let Some(value) = self
                .own_value(key)
                .or_else(|| self.harmless_value(key, &field.shape))
            {
                front.set(key, &value);
            }
        }
    }

    /// One that claims nothing which the owner has not said.
    fn harmless_value(&self, key: &str, shape: &Shape) -> Option<Value> {
        match shape.alternatives().first()? {
            Shape::Flag => Some(false.into()),
            Shape::List(_, bounds) if bounds.least == 0 => Some(Value::Array(Vec::new())),
            Shape::OneOf(choices) if choices.len() == 1 => choices.first().cloned(),
            // The build cannot import a file that is served as it is.
            Shape::Image => self
                .new
                .photo
                .filter(|link| !link.starts_with('/'))
                .map(Value::from),
            Shape::Text(_) if key.to_lowercase().ends_with("alt") => Some(
                self.layout
                    .dialect
                    .safe_value(&self.new.article.title)
                    .into(),
            ),
            Shape::Text(_) if keys::kind_of(key) == Kind::Image || key == "src" => {
                self.new.photo.map(Value::from)
            }
            Shape::Table(inner) => {
                let mut table = Map::new();
                for field in inner.fields.iter().filter(|field| field.is_required) {
                    table.insert(
                        field.key.clone(),
                        self.harmless_value(&field.key, &field.shape)?,
                    );
                }
                Some(table.into())
            }
            _ => None,
        }
    }

    /// Where the schema lists none, the neighbours' values are offered, but never taken unasked.
    pub(super) fn with_choices(&self, mut unfit: Unfit) -> Unfit {
        if !matches!(unfit.demand, Demand::Text | Demand::Image | Demand::Number) {
            return unfit;
        }
        if keys::kind_of(&unfit.key) == Kind::Category {
            unfit.choices.clone_from(&self.categories.in_use);
            return unfit;
        }
        for page in &self.samples.pages {
            let is_a_list = page
                .front
                .value(&unfit.key)
                .is_some_and(|value| value.is_array());
            let values = if is_a_list {
                page.front.list(&unfit.key)
            } else {
                Vec::from_iter(page.front.text(&unfit.key))
            };
            for value in values {
                if !unfit.choices.contains(&value) {
                    unfit.choices.push(value);
                }
            }
        }
        unfit
    }
}
