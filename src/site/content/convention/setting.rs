//! Where a new post stands, and how a key is written there.

use super::categories::Categories;
use super::dating::Dating;
use super::keys::{self, Kind};
use super::samples::Samples;
use crate::site::config::Section;
use crate::site::content::article::Article;
use crate::site::content::layout::{Layout, PostId, SectionFolder};
use crate::site::content::neighbours::most_common;
use crate::site::generators::place::FLAGS;
use crate::site::generators::schema::{Schema, Shape};
use crate::site::paths;
use crate::site::text::dates;
use crate::site::text::front_matter::{CATEGORY_KEYS, FrontMatter};
use crate::site::text::language::Language;
use jiff::ZonedDateTime;
use serde_json::Value;
use std::collections::BTreeSet;

/// All that a new post's front matter is made from.
pub struct NewPage<'a> {
    pub article: &'a Article,
    pub section: &'a Section,
    pub post: &'a PostId,
    /// Those that the writer proposed.
    pub categories: &'a [String],
    /// The link to its first photo.
    pub photo: Option<&'a str>,
    pub date: &'a ZonedDateTime,
    pub now: &'a ZonedDateTime,
}

/// What the article had, and the page does not.
#[derive(Default)]
pub struct LeftOut {
    /// They could run code, or the schema has no place for them.
    pub keys: BTreeSet<String>,
    /// The schema does not allow them.
    pub tags: BTreeSet<String>,
}

/// A new post, and what surrounds it.
pub(super) struct Convention<'a> {
    pub layout: &'a Layout,
    pub folder: &'a SectionFolder,
    pub schema: &'a Schema,
    pub samples: Samples,
    pub categories: Categories,
    pub new: &'a NewPage<'a>,
}

impl Convention<'_> {
    pub(super) fn write_date(&self, front: &mut FrontMatter, key: &str, moment: &ZonedDateTime) {
        let dating = Dating {
            layout: self.layout,
            samples: &self.samples,
            now: self.new.now,
        };
        dating.set(front, key, self.schema.shape(key), moment);
    }

    pub(super) fn set_categories(&self, front: &mut FrontMatter, categories: &[String]) {
        let key = self.key_among(CATEGORY_KEYS).unwrap_or(CATEGORY_KEYS[0]);
        let Some(first) = categories.first() else {
            return;
        };
        let shape = self.schema.shape(key);
        let are_lists: Vec<_> = self
            .samples
            .values(key)
            .iter()
            .map(Value::is_array)
            .collect();
        let is_a_list = match shape.alternatives().first() {
            Some(Shape::List(..)) => true,
            Some(Shape::Anything) | None => {
                let is_plural = key.eq_ignore_ascii_case(CATEGORY_KEYS[0]);
                let would_be_split = is_plural && (categories.len() > 1 || first.contains(' '));
                would_be_split || *most_common(&are_lists).unwrap_or(&is_plural)
            }
            Some(_) => false,
        };
        let room = shape.bounds().most.unwrap_or(usize::MAX);
        let value = if is_a_list {
            categories[..categories.len().min(room)].into()
        } else {
            first.as_str().into()
        };
        front.set(key, &value);
    }

    /// For a key whose value follows from the post itself.
    pub(super) fn own_value(&self, key: &str) -> Option<Value> {
        let values = self.samples.values(key);
        if let Some(flag) = FLAGS.iter().find(|flag| flag.key == key)
            && values.iter().all(Value::is_boolean)
        {
            return Some((!flag.hides).into());
        }
        let texts = || values.iter().filter_map(Value::as_str);
        let file = paths::file_name(self.new.post.name_without_index());
        let name = dates::split_dated_name(file).1;
        match keys::kind_of(key) {
            Kind::Identity if texts().all(|text| !text.contains("://")) => Some(name.into()),
            Kind::Slug => {
                let folder = self.folder.rules.slug_folder.as_deref().unwrap_or_default();
                let has_folder = texts().any(|own| own.starts_with(&format!("{folder}/")));
                Some(paths::join(&[if has_folder { folder } else { "" }, name]).into())
            }
            Kind::Language if texts().all(|text| Language::parse(text).is_some()) => {
                let is_this_language = |text: &&str| {
                    Language::parse(text).is_some_and(|own| own.is_like(&self.folder.language))
                };
                let spelling = texts().find(is_this_language);
                Some(spelling.unwrap_or(&self.folder.language_name).into())
            }
            _ => None,
        }
    }

    /// The one of `names` that the schema requires, or else that the other posts use, or else that the schema knows.
    pub(super) fn key_among(&self, names: &[&str]) -> Option<&str> {
        let mut known = self.schema.fields.iter().filter(|field| {
            names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(&field.key))
        });
        if let Some(required) = known.clone().find(|field| field.is_required) {
            return Some(&required.key);
        }
        self.samples
            .key_among(names)
            .or(known.next().map(|field| field.key.as_str()))
    }
}
