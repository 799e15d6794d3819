//! The front matter that the owner typed.

use super::keys::{self, Kind};
use crate::site::content::article::{self};
use crate::site::generators::schema::{self, Shape};
use crate::site::problem::Problem;
use crate::site::text::dates;
use crate::site::text::front_matter::{CATEGORY_KEYS, FrontMatter};
use regex::regex;
use serde_json::Value;

use super::setting::{Convention, LeftOut};

/// Keys that run code, choose a template or move the page, whatever the generator.
const UNSAFE_KEYS: &[&str] = &[
    "head",
    "layout",
    "script",
    "scripts",
    "setup",
    "url",
    "permalink",
    "aliases",
];

impl Convention<'_> {
    pub(super) fn set_authors_value(
        &self,
        front: &mut FrontMatter,
        key: &str,
        value: &Value,
        left_out: &mut LeftOut,
    ) -> Result<(), Problem> {
        let key = self.spelling(key);
        let kind = keys::kind_of(key);
        if value.is_null() {
            return Ok(());
        }
        if self.is_unsafe(key, value) || !self.schema.allows(key) && kind != Kind::Category {
            left_out.keys.insert(key.to_owned());
            return Ok(());
        }
        let safe = article::map_strings(value, &mut |text| self.layout.dialect.safe_value(text));
        match (&safe, kind) {
            (Value::String(typed), _) if self.is_for_a_date(key) => {
                self.write_date(front, key, &dates::parse(typed, self.new.now.time_zone())?);
            }
            (Value::String(one), Kind::Category) if self.key_among(CATEGORY_KEYS).is_some() => {
                self.set_categories(front, std::slice::from_ref(one));
            }
            (Value::Array(items), Kind::Category) if self.key_among(CATEGORY_KEYS).is_some() => {
                self.set_categories(
                    front,
                    &items.iter().map(schema::as_typed).collect::<Vec<_>>(),
                );
            }
            _ => front.set(key, &self.schema.shape(key).recast(safe)),
        }
        Ok(())
    }

    fn is_for_a_date(&self, key: &str) -> bool {
        let by_schema = matches!(
            self.schema.shape(key),
            Shape::Date | Shape::Day | Shape::Timestamp { .. }
        );
        by_schema || regex!(r"(Date|_date)(time)?$|^(lastmod|updated|modified)$|_at$").is_match(key)
    }

    /// A value that another post already has adds no risk.
    fn is_unsafe(&self, key: &str, value: &Value) -> bool {
        let name = key.to_lowercase();
        let is_risky = UNSAFE_KEYS.contains(&name.as_str())
            || self.layout.generator.unsafe_keys().contains(&name.as_str());
        is_risky && !self.samples.values(key).contains(value)
    }

    /// `Author` is typed, but the theme reads `author`.
    fn spelling<'k>(&'k self, key: &'k str) -> &'k str {
        let usual = [
            "layout",
            "author",
            "authors",
            "category",
            "categories",
            "lang",
            "type",
        ];
        let lower_case = usual
            .into_iter()
            .find(|name| name.eq_ignore_ascii_case(key));
        self.key_among(&[key]).or(lower_case).unwrap_or(key)
    }
}
