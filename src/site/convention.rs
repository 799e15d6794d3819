//! Front matter for a new post, following the section's other posts so that the theme's lists and feeds work.

use super::article::{Article, leading_heading, map_strings};
use super::config::Section;
use super::front_matter::{DATE_KEYS, DESCRIPTION_KEYS, FrontMatter, TAG_KEYS};
use super::generator::Generator;
use super::layout::Shelf;
use super::page::Page;
use super::safe::values;
use super::{Problem, Site, dates};
use jiff::ZonedDateTime;
use regex::regex;
use serde_json::Value;
use std::collections::BTreeSet;

const SAMPLE_SIZE: usize = 6;
/// Keys that differ from post to post but have a sensible usual value.
const USUAL_VALUE_KEYS: &[&str] = &[
    "layout",
    "author",
    "authors",
    "category",
    "categories",
    "lang",
    "type",
];
/// Keys that are about one post, and are never copied to another.
const OWN_KEYS: &[&str] = &[
    "title",
    "slug",
    "url",
    "permalink",
    "aliases",
    "id",
    "translationkey",
    "ref",
    "draft",
    "published",
    "redirect_from",
];

pub struct Convention {
    samples: Vec<Page>,
    generator: Generator,
    required: Vec<String>,
}

/// A few posts from the end of the shelf, where dated names put the newest.
pub fn sample_paths<'a>(site: &'a Site, shelf: &Shelf) -> Vec<&'a str> {
    let is_on_shelf = |path: &&str| {
        site.layout.is_page(path)
            && site
                .layout
                .post_at(path)
                .is_some_and(|(_, own)| own.folder == shelf.folder && own.suffix == shelf.suffix)
    };
    let paths: Vec<_> = site.tree.under(&shelf.folder).collect();
    paths
        .into_iter()
        .rev()
        .filter(is_on_shelf)
        .take(SAMPLE_SIZE)
        .collect()
}

impl Convention {
    /// An empty shelf follows the section's other languages, and an empty section the rest of the blog.
    pub fn of(site: &Site, shelf: &Shelf) -> Self {
        let generator = site.layout.generator();
        let pages = |shelf| {
            sample_paths(site, shelf)
                .into_iter()
                .filter_map(|path| site.text(path))
                .map(|text| Page::parse(text, generator))
                .collect::<Vec<_>>()
        };
        let own = pages(shelf);
        let borrowed = || {
            let mut pages = site
                .layout
                .shelves_of(&shelf.section)
                .chain(&site.layout.shelves)
                .map(pages)
                .find(|pages| !pages.is_empty())?;
            for page in &mut pages {
                for key in ["lang", "category", "categories"] {
                    page.front.remove(key);
                }
            }
            Some(pages)
        };
        let samples = if own.is_empty() {
            borrowed().unwrap_or_default()
        } else {
            own
        };
        Self {
            samples,
            generator,
            required: schema_keys(site),
        }
    }

    /// A page with its front matter and no body yet. Keys that could run code go into `dropped`.
    pub fn new_page(
        &self,
        article: &Article,
        section: &Section,
        date: &ZonedDateTime,
        dropped: &mut BTreeSet<String>,
    ) -> Result<Page, Problem> {
        let generator = self.generator;
        let text = |text: &str| values::text(text, generator);
        let mut page = Page {
            shows_title: self.shows_title() && leading_heading(&article.body).is_none(),
            ..Page::default()
        };
        page.set_title(&article.title, generator);
        let front = &mut page.front;
        match self.key_among(DESCRIPTION_KEYS) {
            key if !article.description.is_empty() => {
                front.set(
                    key.unwrap_or("description"),
                    &text(&article.description).into(),
                );
            }
            Some(key) => front.set(key, &text(&article.title).into()),
            None => {}
        }
        let written_date = Value::from(dates::written(date));
        front.set(self.key_among(DATE_KEYS).unwrap_or("date"), &written_date);
        let mut tags = section.tags.clone();
        tags.extend(
            article
                .tags
                .iter()
                .filter(|tag| !section.tags.iter().any(|own| own.eq_ignore_ascii_case(tag)))
                .cloned(),
        );
        if let Some(key) = self
            .key_among(TAG_KEYS)
            .or((!tags.is_empty()).then_some("tags"))
        {
            front.set(key, &tags.iter().map(|tag| text(tag)).collect());
        }
        for (key, value) in self.shared_values(front, &written_date) {
            front.set(&key, &value);
        }
        for (key, value) in &section.front_matter {
            front.set(key, value);
        }
        for (key, value) in &article.extra {
            let name = key.to_lowercase();
            let is_like_the_others = self
                .samples
                .iter()
                .any(|sample| sample.front.value(key).as_ref() == Some(value));
            if generator.is_unsafe_key(&name) && !is_like_the_others {
                dropped.insert(key.clone());
            } else if let (true, Some(spelled)) = (is_date_key(&name), value.as_str()) {
                front.set(
                    self.spelling(key),
                    &dates::written(&dates::parse(spelled, date.time_zone())?).into(),
                );
            } else if !value.is_null() {
                front.set(self.spelling(key), &map_strings(value, &mut &text));
            }
        }
        match self.required.iter().find(|key| {
            front.key_among(&[key]).is_none()
                && self
                    .samples
                    .iter()
                    .all(|page| page.front.key_among(&[key]).is_some())
        }) {
            Some(key) => Err(Problem::RequiredKey(key.clone())),
            None => Ok(page),
        }
    }

    fn shows_title(&self) -> bool {
        let with_heading = self.samples.iter().filter(|page| page.shows_title).count();
        // VitePress's own theme shows a title only as a heading.
        if self.generator == Generator::VitePress {
            with_heading > 0 || self.samples.is_empty()
        } else {
            with_heading * 2 > self.samples.len()
        }
    }

    fn key_among(&self, names: &[&str]) -> Option<&str> {
        let is_named = |key: &&str| names.iter().any(|name| name.eq_ignore_ascii_case(key));
        let in_samples = most_common(
            self.samples
                .iter()
                .filter_map(|page| page.front.key_among(names)),
        );
        in_samples.or_else(|| self.required.iter().map(String::as_str).find(is_named))
    }

    /// `Author` is typed, but the theme reads `author`.
    fn spelling<'a>(&'a self, key: &'a str) -> &'a str {
        let usual = USUAL_VALUE_KEYS
            .iter()
            .copied()
            .find(|name| name.eq_ignore_ascii_case(key));
        self.key_among(&[key]).or(usual).unwrap_or(key)
    }

    /// Keys that most posts have, with the value that they share.
    fn shared_values(&self, written: &FrontMatter, date: &Value) -> Vec<(String, Value)> {
        let keys: BTreeSet<_> = self
            .samples
            .iter()
            .flat_map(|page| page.front.keys())
            .collect();
        let shared = |key: &str| {
            let name = key.to_lowercase();
            let values: Vec<_> = self
                .samples
                .iter()
                .filter_map(|page| page.front.value(key))
                .collect();
            let value = match name.as_str() {
                _ if values.len() * 2 <= self.samples.len()
                    || written.key_among(&[key]).is_some() =>
                {
                    return None;
                }
                "draft" => false.into(),
                name if OWN_KEYS.contains(&name)
                    || regex!("image|cover|thumb|banner").is_match(name) && values.len() < 3 =>
                {
                    return None;
                }
                name if is_date_key(name) => date.clone(),
                name if USUAL_VALUE_KEYS.contains(&name) => most_common(values.iter())?.clone(),
                _ if values.iter().all(|value| *value == values[0])
                    && (values.len() > 1 || values[0].is_boolean()) =>
                {
                    values[0].clone()
                }
                _ => return None,
            };
            Some((key.to_owned(), value))
        };
        keys.into_iter().filter_map(shared).collect()
    }
}

fn is_date_key(name: &str) -> bool {
    regex!(r"(?i)date(time)?$|^(lastmod|updated|modified)$|_at$").is_match(name)
}

fn most_common<T: PartialEq + Copy>(items: impl Iterator<Item = T>) -> Option<T> {
    let items: Vec<_> = items.collect();
    items
        .iter()
        .rev()
        .max_by_key(|item| items.iter().filter(|other| other == item).count())
        .copied()
}

/// The keys without which Astro's content schema fails the build.
fn schema_keys(site: &Site) -> Vec<String> {
    let schemas = site
        .settings
        .iter()
        .filter(|(path, _)| path.contains("src/content"));
    let field = regex!(
        r"(\w+)\s*:\s*((?:z\s*\.|image\(|reference\()(?:[^,()]|\((?:[^()]|\([^()]*\))*\))*)"
    );
    let fields = schemas.flat_map(|(_, script)| {
        script
            .split("object(")
            .skip(1)
            .flat_map(|fields| field.captures_iter(fields))
    });
    let required = fields.filter(|found| {
        &found[1] != "schema" && !regex!(r"optional|default|nullish|catch").is_match(&found[2])
    });
    required.map(|found| found[1].to_owned()).collect()
}
