//! Front matter for a new post, like its neighbours' and within the site's schema, with nothing that is theirs alone.

mod categories;
mod dating;
pub mod demands;
pub mod expectations;
mod keys;
mod samples;
pub mod translation;

use super::article::{self, Article};
use super::layout::{Layout, PostId, SectionFolder};
use super::neighbours::most_common;
use super::page::Page;
use super::site::Site;
use crate::site::config::Section;
use crate::site::generators::place::FLAGS;
use crate::site::generators::schema::{self, Schema, Shape};
use crate::site::paths;
use crate::site::problem::{Demand, Problem, Unfit};
use crate::site::text::dates;
use crate::site::text::formulas::{self, Math};
use crate::site::text::front_matter::{
    CATEGORY_KEYS, DATE_KEYS, DESCRIPTION_KEYS, FrontMatter, TAG_KEYS,
};
use crate::site::text::language::Language;
use categories::Categories;
use dating::Dating;
use jiff::ZonedDateTime;
use keys::Kind;
use regex::regex;
use samples::Samples;
use serde_json::{Map, Value};
use std::collections::BTreeSet;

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

struct Convention<'a> {
    layout: &'a Layout,
    folder: &'a SectionFolder,
    schema: &'a Schema,
    samples: Samples,
    categories: Categories,
    new: &'a NewPage<'a>,
}

/// A page with its front matter, and no body yet.
pub fn new_page(
    site: &Site,
    folder: &SectionFolder,
    new: &NewPage,
) -> Result<(Page, LeftOut), Problem> {
    let convention = Convention {
        layout: &site.layout,
        folder,
        schema: &folder.rules.schema,
        samples: Samples::of(site, folder, &folder.path_of(new.post)),
        categories: Categories::of(site, folder),
        new,
    };
    let mut left_out = LeftOut::default();
    let mut page = convention.titled_page();
    let front = &mut page.front;
    convention.set_description(front);
    convention.set_date(front);
    convention.set_tags(front, &mut left_out);
    convention.set_categories(
        front,
        &convention
            .categories
            .choose(new.categories, &new.article.tags),
    );
    convention.set_usual_keys(front);
    convention.set_switches(front);
    for (key, value) in &new.section.front_matter {
        front.set(key, value);
    }
    for (key, value) in &new.article.extra {
        convention.set_authors_value(front, key, value, &mut left_out)?;
    }
    convention.set_required_keys(front);
    let checked = demands::check(convention.schema, front, None);
    checked.map_err(|unfit| Problem::Unfit(convention.with_choices(unfit)))?;
    Ok((page, left_out))
}

impl Convention<'_> {
    fn titled_page(&self) -> Page {
        let article = self.new.article;
        let pages = &self.samples.pages;
        let with_heading = pages.iter().filter(|page| page.shows_title).count();
        let repeats_title = self
            .layout
            .generator
            .repeats_title(with_heading, pages.len());
        let in_toml = pages.iter().filter(|page| page.front.is_toml()).count();
        let mut page = Page {
            front: if in_toml * 2 > pages.len() {
                FrontMatter::in_toml()
            } else {
                FrontMatter::default()
            },
            shows_title: repeats_title && article::leading_heading(&article.body).is_none(),
            ..Page::default()
        };
        page.set_title(&article.title, self.layout.dialect);
        page
    }

    /// Where the other posts have one, the theme may need it, and the title stands in.
    fn set_description(&self, front: &mut FrontMatter) {
        let article = self.new.article;
        let usual_key = self.key_among(DESCRIPTION_KEYS);
        let key = usual_key.unwrap_or("description");
        let is_expected =
            self.samples.key_among(DESCRIPTION_KEYS).is_some() || self.schema.requires(key);
        let description = match article.description.as_str() {
            "" if is_expected => &article.title,
            "" => return,
            own => own,
        };
        if self.schema.allows(key) {
            front.set(key, &self.layout.dialect.safe_value(description).into());
        }
    }

    fn set_date(&self, front: &mut FrontMatter) {
        let used: Vec<_> = self
            .samples
            .pages
            .iter()
            .filter_map(|page| page.front.date_key())
            .collect();
        let in_schema = self.schema.fields.iter().find(|field| {
            keys::kind_of(&field.key) == Kind::Published && field.shape != Shape::Flag
        });
        let usual = most_common(&used)
            .copied()
            .or(in_schema.map(|field| field.key.as_str()));
        let key = usual.unwrap_or(DATE_KEYS[0]);
        if self.schema.allows(key) {
            self.write_date(front, key, self.new.date);
        }
    }

    fn write_date(&self, front: &mut FrontMatter, key: &str, moment: &ZonedDateTime) {
        let dating = Dating {
            layout: self.layout,
            samples: &self.samples,
            now: self.new.now,
        };
        dating.set(front, key, self.schema.shape(key), moment);
    }

    fn set_tags(&self, front: &mut FrontMatter, left_out: &mut LeftOut) {
        let usual_key = self.key_among(TAG_KEYS);
        let key = usual_key.unwrap_or("tags");
        let shape = self.schema.shape(key);
        let is_a_list = matches!(shape.alternatives().first(), Some(Shape::List(..)));
        let room = shape
            .bounds()
            .most
            .filter(|_| is_a_list)
            .unwrap_or(usize::MAX);
        let mut tags: Vec<String> = Vec::new();
        for tag in self.new.section.tags.iter().chain(&self.new.article.tags) {
            match allowed_spelling(shape.item(), &self.layout.dialect.safe_value(tag)) {
                Some(own)
                    if tags
                        .iter()
                        .any(|earlier| earlier.eq_ignore_ascii_case(&own)) => {}
                Some(own) if tags.len() < room && self.schema.allows(key) => tags.push(own),
                _ => {
                    left_out.tags.insert(tag.clone());
                }
            }
        }
        if !tags.is_empty()
            || self.samples.key_among(TAG_KEYS).is_some() && shape.bounds().least == 0
        {
            front.set(key, &shape.recast(tags.into()));
        }
    }

    fn set_categories(&self, front: &mut FrontMatter, categories: &[String]) {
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

    fn set_usual_keys(&self, front: &mut FrontMatter) {
        if let Some(key) = self.folder.rules.language_key
            && !self.folder.rules.prefix.is_empty()
        {
            front.set(key, &self.folder.language_name.as_str().into());
        }
        for key in self.samples.usual_keys() {
            if front.key_among(&[key]).is_some() {
                continue;
            }
            let is_a_date = matches!(keys::kind_of(key), Kind::Published | Kind::Modified);
            if is_a_date && self.samples.are_all_dated_by(key) {
                self.write_date(front, key, self.new.date);
            } else if let Some(value) = self
                .own_value(key)
                .or_else(|| self.samples.value_of_the_blog(key))
            {
                front.set(key, &value);
            }
        }
    }

    /// Many themes load a renderer only for a post that asks for it, as a neighbour shows.
    fn set_switches(&self, front: &mut FrontMatter) {
        let body = &self.new.article.body;
        let mut keys = Vec::new();
        if !formulas::find(body, Math::ANY).is_empty() {
            keys.extend(
                self.samples
                    .key_among(&["math", "mathjax", "katex", "use_math"]),
            );
        }
        if body.contains("```mermaid") {
            keys.extend(self.samples.key_among(&["mermaid"]));
        }
        for key in keys {
            if self.samples.values(key).iter().all(Value::is_boolean) {
                front.set(key, &true.into());
            }
        }
    }

    /// For a key whose value follows from the post itself.
    fn own_value(&self, key: &str) -> Option<Value> {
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

    fn set_authors_value(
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

    fn set_required_keys(&self, front: &mut FrontMatter) {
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
    fn with_choices(&self, mut unfit: Unfit) -> Unfit {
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

    /// A value that another post already has adds no risk.
    fn is_unsafe(&self, key: &str, value: &Value) -> bool {
        let name = key.to_lowercase();
        let is_risky = UNSAFE_KEYS.contains(&name.as_str())
            || self.layout.generator.unsafe_keys().contains(&name.as_str());
        is_risky && !self.samples.values(key).contains(value)
    }

    /// The one of `names` that the schema requires, or else that the other posts use, or else that the schema knows.
    fn key_among(&self, names: &[&str]) -> Option<&str> {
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

/// `None` for a tag that the schema does not list.
fn allowed_spelling(shape: &Shape, tag: &str) -> Option<String> {
    let Shape::OneOf(allowed) = shape else {
        return Some(tag.to_owned());
    };
    allowed
        .iter()
        .map(schema::as_typed)
        .find(|own| own.eq_ignore_ascii_case(tag))
}
