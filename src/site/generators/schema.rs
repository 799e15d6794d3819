//! What a site demands of its front matter.

use crate::site::problem::Demand;
use serde_json::Value;

/// The default demands nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Schema {
    pub fields: Vec<Field>,
    pub unknown_keys: UnknownKeys,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum UnknownKeys {
    #[default]
    Kept,
    /// The site's code never sees them.
    Dropped,
    Refused,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub key: String,
    pub is_required: bool,
    pub shape: Shape,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Text(Bounds),
    /// Text that holds a date. `has_offset` is whether it may have another than `Z`.
    Timestamp {
        has_offset: bool,
    },
    /// Text that holds a day alone.
    Day,
    /// A date that YAML reads as one, and so has no quotes.
    Date,
    Number,
    Flag,
    Image,
    OneOf(Vec<Value>),
    List(Box<Shape>, Bounds),
    Table(Schema),
    Either(Vec<Shape>),
    Anything,
}

/// In characters of a text, or items of a list.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bounds {
    pub least: usize,
    pub most: Option<usize>,
}

impl Schema {
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.key == key)
    }

    pub fn shape(&self, key: &str) -> &Shape {
        self.field(key)
            .map_or(&Shape::Anything, |field| &field.shape)
    }

    pub fn requires(&self, key: &str) -> bool {
        self.field(key).is_some_and(|field| field.is_required)
    }

    pub fn allows(&self, key: &str) -> bool {
        self.unknown_keys != UnknownKeys::Refused || self.field(key).is_some()
    }

    /// Whether the site's code gets to see this key.
    pub fn passes_on(&self, key: &str) -> bool {
        self.unknown_keys == UnknownKeys::Kept || self.field(key).is_some()
    }
}

impl Shape {
    /// What the value fails to be. A date is text here, since only its quotes tell the two apart.
    pub fn unmet_by(&self, value: &Value) -> Option<Demand> {
        match (self, value) {
            (Self::Anything, _)
            | (Self::Number, Value::Number(_))
            | (Self::Flag, Value::Bool(_))
            | (Self::Timestamp { .. } | Self::Day | Self::Date | Self::Image, Value::String(_)) => {
                None
            }
            (Self::Text(bounds), Value::String(text)) => bounds.unmet_by_text(text),
            (Self::OneOf(choices), _) if choices.contains(value) => None,
            (Self::List(item, bounds), Value::Array(items)) => {
                if !bounds.hold(items.len()) {
                    return Some(Demand::Items(bounds.to_string()));
                }
                items.iter().find_map(|own| item.unmet_by(own))
            }
            (Self::Table(schema), Value::Object(table)) => {
                let is_met = |field: &Field| match table.get(&field.key) {
                    Some(own) => field.shape.unmet_by(own).is_none(),
                    None => !field.is_required,
                };
                if schema.fields.iter().all(is_met) {
                    None
                } else {
                    Some(self.demand())
                }
            }
            (Self::Either(shapes), _) => {
                let unmet: Option<Vec<_>> = shapes.iter().map(|own| own.unmet_by(value)).collect();
                unmet?.into_iter().next()
            }
            _ => Some(self.demand()),
        }
    }

    /// What any value must be.
    pub fn demand(&self) -> Demand {
        match self {
            Self::Text(_) | Self::Anything => Demand::Text,
            Self::Timestamp { .. } | Self::Day | Self::Date => Demand::Date,
            Self::Number => Demand::Number,
            Self::Flag => Demand::OneOf(vec!["true".into(), "false".into()]),
            Self::Image => Demand::Image,
            Self::OneOf(choices) => Demand::OneOf(choices.iter().map(as_typed).collect()),
            Self::List(item, _) => item.demand(),
            Self::Table(schema) => {
                let required = schema.fields.iter().filter(|field| field.is_required);
                Demand::Keys(required.map(|field| field.key.clone()).collect())
            }
            Self::Either(shapes) => shapes.first().map_or(Demand::Text, Self::demand),
        }
    }

    /// Itself, or each of its alternatives.
    pub fn alternatives(&self) -> &[Shape] {
        match self {
            Self::Either(shapes) => shapes,
            other => std::slice::from_ref(other),
        }
    }

    pub fn bounds(&self) -> Bounds {
        match self.alternatives().first() {
            Some(Self::Text(bounds) | Self::List(_, bounds)) => *bounds,
            _ => Bounds::default(),
        }
    }

    /// The shape of one item, for a list.
    pub fn item(&self) -> &Shape {
        match self.alternatives().first() {
            Some(Self::List(item, _)) => item,
            _ => self,
        }
    }

    /// The value as a list, a lone item, text or a number, whichever fits. One that cannot fit is left as it is.
    pub fn recast(&self, value: Value) -> Value {
        let mut forms = vec![value.clone()];
        match &value {
            Value::Array(items) => {
                let typed: Vec<_> = items.iter().map(as_typed).collect();
                forms.push(typed.clone().into());
                forms.push(typed.join(", ").into());
            }
            Value::String(text) => {
                forms.push(vec![text.clone()].into());
                forms.extend(serde_json::from_str(text).ok());
            }
            other => forms.push(as_typed(other).into()),
        }
        let fitting = forms.into_iter().find(|form| self.unmet_by(form).is_none());
        fitting.unwrap_or(value)
    }
}

impl Bounds {
    pub fn hold(&self, count: usize) -> bool {
        count >= self.least && self.most.is_none_or(|most| count <= most)
    }

    /// JavaScript counts UTF-16 units.
    pub fn unmet_by_text(&self, text: &str) -> Option<Demand> {
        let length = text.encode_utf16().count();
        if self.hold(length) {
            return None;
        }
        Some(Demand::Length {
            allowed: self.to_string(),
            length,
        })
    }
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.most {
            Some(most) => write!(formatter, "{}–{most}", self.least.max(1).min(most)),
            None => write!(formatter, "{}+", self.least),
        }
    }
}

pub fn as_typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_value_takes_the_form_that_its_key_demands() {
        let text = Shape::Text(Bounds::default());
        let list = Shape::List(Box::new(text.clone()), Bounds::default());
        let cases = [
            (&text, json!(["a", "b"]), json!("a, b")),
            (&text, json!(7), json!("7")),
            (&list, json!("a"), json!(["a"])),
            (&list, json!([2027]), json!(["2027"])),
            (&Shape::Number, json!("7"), json!(7)),
            (&Shape::Number, json!("seven"), json!("seven")),
        ];
        for (shape, given, expected) in cases {
            assert_eq!(shape.recast(given), expected);
        }
    }
}
