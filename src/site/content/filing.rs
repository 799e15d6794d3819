//! Where a post is filed, as opposed to what it says.

use super::article::Article;
use crate::site::generators::schema::as_typed;
use crate::site::text::front_matter::CATEGORY_KEYS;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const SLUG_KEY: &str = "slug";
const SECTION_KEY: &str = "section";
const TABLE_KEY: &str = "heading";

/// How a post stands, or the part of that which a revision changes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Filing {
    pub slug: Option<String>,
    pub date: Option<String>,
    pub section: Option<String>,
    pub categories: Option<Vec<String>>,
    /// The heading of the index table that lists it.
    pub table: Option<String>,
}

impl Filing {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The article's words and tags, under front matter in which all of this can be changed too.
    pub fn shown_with(&self, article: &Article) -> Article {
        let mut shown = Article {
            tags: article.tags.clone(),
            date: self.date.clone(),
            ..article.words()
        };
        for (key, value) in [
            (SLUG_KEY, &self.slug),
            (SECTION_KEY, &self.section),
            (TABLE_KEY, &self.table),
        ] {
            if let Some(value) = value {
                shown.extra.insert(key.into(), value.as_str().into());
            }
        }
        if let Some(categories) = &self.categories {
            shown
                .extra
                .insert(CATEGORY_KEYS[0].into(), categories.clone().into());
        }
        shown
    }

    /// Takes out of an article the keys that [`Filing::shown_with`] puts in.
    pub fn take_from(article: &mut Article) -> Self {
        let mut categories = None;
        for key in CATEGORY_KEYS {
            if let Some(value) = article.take_extra(key) {
                categories
                    .get_or_insert_with(Vec::new)
                    .extend(names_in(&value));
            }
        }
        Self {
            slug: take_line(article, SLUG_KEY),
            date: article.date.take(),
            section: take_line(article, SECTION_KEY),
            table: take_line(article, TABLE_KEY),
            categories,
        }
    }

    /// The part that `current` does not have already.
    pub fn without(self, current: &Self) -> Self {
        Self {
            slug: unless_same(self.slug, &current.slug),
            date: unless_same(self.date, &current.date),
            section: unless_same(self.section, &current.section),
            categories: unless_same(self.categories, &current.categories),
            table: unless_same(self.table, &current.table),
        }
    }

    /// What it does not give is taken from `earlier`. A table does not follow a post into another section.
    pub fn over(self, mut earlier: Self) -> Self {
        if self.section.is_some() && self.section != earlier.section {
            earlier.table = None;
        }
        Self {
            slug: self.slug.or(earlier.slug),
            date: self.date.or(earlier.date),
            section: self.section.or(earlier.section),
            categories: self.categories.or(earlier.categories),
            table: self.table.or(earlier.table),
        }
    }
}

fn unless_same<T: PartialEq>(value: Option<T>, current: &Option<T>) -> Option<T> {
    if value == *current { None } else { value }
}

fn take_line(article: &mut Article, key: &str) -> Option<String> {
    let value = article.take_extra(key).filter(|value| !value.is_null())?;
    Some(as_typed(&value).trim().to_owned()).filter(|line| !line.is_empty())
}

/// A list, or names with commas between them.
pub fn names_in(value: &Value) -> Vec<String> {
    let mut names: Vec<_> = match value {
        Value::Array(items) => items.iter().map(as_typed).collect(),
        Value::Null => Vec::new(),
        other => as_typed(other)
            .split(',')
            .map(|name| name.trim().to_owned())
            .collect(),
    };
    names.retain(|name| !name.is_empty());
    names
}
