//! Front matter for a new post, following the section's other posts so that the theme's lists and feeds work.

use super::article::{self, Article};
use super::layout::{Layout, SectionFolder};
use super::page::Page;
use super::site::Site;
use crate::site::config::Section;
use crate::site::problem::Problem;
use crate::site::text::dates;
use crate::site::text::front_matter::{DATE_KEYS, DESCRIPTION_KEYS, FrontMatter, TAG_KEYS};
use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use regex::regex;
use serde_json::Value;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Enough for a majority to mean something, and few enough to come in one request with the indexes.
const SAMPLE_SIZE: usize = 6;
/// Two posts in a row may share a cover by chance. This many share it because it is the site's.
const POSTS_TO_SHARE_AN_IMAGE: usize = 3;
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
    "published",
    "redirect_from",
];
/// Keys that are about one section or language, and are not borrowed from another.
const FOLDER_KEYS: &[&str] = &["lang", "category", "categories"];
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

pub struct Convention<'a> {
    layout: &'a Layout,
    samples: Vec<Page>,
    required_keys: Vec<String>,
}

/// The posts that a new one in `folder` follows. An empty folder follows the section's other languages, and an empty
/// section the rest of the blog.
pub fn sample_paths<'a>(site: &'a Site, folder: &SectionFolder) -> Vec<&'a str> {
    let layout = &site.layout;
    for candidate in [folder]
        .into_iter()
        .chain(layout.folders_of(&folder.section))
        .chain(&layout.folders)
    {
        let samples = last_posts_in(site, candidate);
        if !samples.is_empty() {
            return samples;
        }
    }
    Vec::new()
}

impl<'a> Convention<'a> {
    pub fn of(site: &'a Site, folder: &SectionFolder) -> Self {
        let layout = &site.layout;
        let mut samples = Vec::new();
        for path in sample_paths(site, folder) {
            let Some(text) = site.text(path) else {
                continue;
            };
            let mut page = Page::parse(text, layout.dialect);
            if !is_post_in(layout, path, folder) {
                for key in FOLDER_KEYS {
                    page.front.remove(key);
                }
            }
            samples.push(page);
        }
        Self {
            layout,
            samples,
            required_keys: layout.generator.required_keys(&site.setting_files),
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
        let shows_title = self.repeats_title() && article::leading_heading(&article.body).is_none();
        let mut page = Page {
            shows_title,
            ..Page::default()
        };
        page.set_title(&article.title, self.layout.dialect);
        let front = &mut page.front;
        self.set_description(front, article);
        let written_date = Value::from(dates::written(date));
        front.set(self.key_among(DATE_KEYS).unwrap_or("date"), &written_date);
        self.set_tags(front, article, section);
        self.set_shared_values(front, &written_date);
        for (key, value) in &section.front_matter {
            front.set(key, value);
        }
        for (key, value) in &article.extra {
            if self.is_unsafe(key, value) {
                dropped.insert(key.clone());
            } else {
                self.set_authors_value(front, key, value, date.time_zone())?;
            }
        }
        self.check_required_keys(front)?;
        Ok(page)
    }

    fn repeats_title(&self) -> bool {
        let with_heading = self.samples.iter().filter(|page| page.shows_title).count();
        self.layout
            .generator
            .repeats_title(with_heading, self.samples.len())
    }

    /// Where the other posts have one, the theme may need it, and the title stands in.
    fn set_description(&self, front: &mut FrontMatter, article: &Article) {
        let usual_key = self.key_among(DESCRIPTION_KEYS);
        if usual_key.is_none() && article.description.is_empty() {
            return;
        }
        let description = if article.description.is_empty() {
            &article.title
        } else {
            &article.description
        };
        front.set(
            usual_key.unwrap_or("description"),
            &self.layout.dialect.safe_value(description).into(),
        );
    }

    fn set_tags(&self, front: &mut FrontMatter, article: &Article, section: &Section) {
        let mut tags = section.tags.clone();
        for tag in &article.tags {
            if !section.tags.iter().any(|own| own.eq_ignore_ascii_case(tag)) {
                tags.push(tag.clone());
            }
        }
        let usual_key = self.key_among(TAG_KEYS);
        if usual_key.is_some() || !tags.is_empty() {
            let safe_tags = tags
                .iter()
                .map(|tag| self.layout.dialect.safe_value(tag))
                .collect();
            front.set(usual_key.unwrap_or("tags"), &safe_tags);
        }
    }

    fn set_shared_values(&self, front: &mut FrontMatter, date: &Value) {
        let mut keys: BTreeSet<_> = self
            .samples
            .iter()
            .flat_map(|page| page.front.keys())
            .collect();
        keys.retain(|key| front.key_among(&[key]).is_none());
        for key in keys {
            if let Some(value) = self.shared_value(key, date) {
                front.set(key, &value);
            }
        }
    }

    /// `None` unless most posts have the key, and it has a value that suits a new one.
    fn shared_value(&self, key: &str, date: &Value) -> Option<Value> {
        let name = key.to_lowercase();
        let values: Vec<_> = self
            .samples
            .iter()
            .filter_map(|page| page.front.value(key))
            .collect();
        let most_have_it = values.len() * 2 > self.samples.len();
        let is_an_image = regex!("image|cover|thumb|banner").is_match(&name);
        if !most_have_it
            || OWN_KEYS.contains(&name.as_str())
            || is_an_image && values.len() < POSTS_TO_SHARE_AN_IMAGE
        {
            return None;
        }
        if name == "draft" {
            return Some(false.into());
        }
        if is_date_key(&name) {
            return Some(date.clone());
        }
        if USUAL_VALUE_KEYS.contains(&name.as_str()) {
            return most_common(&values).cloned();
        }
        let all_agree = values.iter().all(|value| *value == values[0]);
        // One post's value may be about that post, unless it is a switch.
        let is_a_habit = values.len() > 1 || values[0].is_boolean();
        if all_agree && is_a_habit {
            Some(values[0].clone())
        } else {
            None
        }
    }

    /// A value that another post already has adds no risk.
    fn is_unsafe(&self, key: &str, value: &Value) -> bool {
        let name = key.to_lowercase();
        let is_risky = UNSAFE_KEYS.contains(&name.as_str())
            || self.layout.generator.unsafe_keys().contains(&name.as_str());
        is_risky
            && !self
                .samples
                .iter()
                .any(|sample| sample.front.value(key).as_ref() == Some(value))
    }

    fn set_authors_value(
        &self,
        front: &mut FrontMatter,
        key: &str,
        value: &Value,
        zone: &TimeZone,
    ) -> Result<(), Problem> {
        let safe = match value {
            Value::Null => return Ok(()),
            Value::String(typed) if is_date_key(key) => {
                dates::written(&dates::parse(typed, zone)?).into()
            }
            _ => article::map_strings(value, &mut |text| self.layout.dialect.safe_value(text)),
        };
        front.set(self.spelling(key), &safe);
        Ok(())
    }

    /// A key that some neighbour lacks belongs to another collection's schema.
    fn check_required_keys(&self, front: &FrontMatter) -> Result<(), Problem> {
        for key in &self.required_keys {
            let all_have_it = self
                .samples
                .iter()
                .all(|page| page.front.key_among(&[key]).is_some());
            if all_have_it && front.key_among(&[key]).is_none() {
                return Err(Problem::RequiredKey(key.clone()));
            }
        }
        Ok(())
    }

    /// The one of `names` that the other posts use, or else that the schema requires.
    fn key_among(&self, names: &[&str]) -> Option<&str> {
        let in_samples: Vec<_> = self
            .samples
            .iter()
            .filter_map(|page| page.front.key_among(names))
            .collect();
        if let Some(key) = most_common(&in_samples) {
            return Some(key);
        }
        let is_named = |key: &&String| names.iter().any(|name| name.eq_ignore_ascii_case(key));
        self.required_keys.iter().find(is_named).map(String::as_str)
    }

    /// `Author` is typed, but the theme reads `author`.
    fn spelling<'k>(&'k self, key: &'k str) -> &'k str {
        let usual = USUAL_VALUE_KEYS
            .iter()
            .copied()
            .find(|name| name.eq_ignore_ascii_case(key));
        self.key_among(&[key]).or(usual).unwrap_or(key)
    }
}

/// From the end of the folder, where dated names put the newest.
fn last_posts_in<'a>(site: &'a Site, folder: &SectionFolder) -> Vec<&'a str> {
    let layout = &site.layout;
    let paths: Vec<_> = site.tree.under(&folder.path).collect();
    let posts = paths
        .into_iter()
        .rev()
        .filter(|path| layout.is_page(path) && is_post_in(layout, path, folder));
    posts.take(SAMPLE_SIZE).collect()
}

fn is_post_in(layout: &Layout, path: &str, folder: &SectionFolder) -> bool {
    layout
        .post_at(path)
        .is_some_and(|(_, own)| own.is_same_place(folder))
}

fn is_date_key(name: &str) -> bool {
    regex!(r"(?i)date(time)?$|^(lastmod|updated|modified)$|_at$").is_match(name)
}

/// Of those that tie, the first.
fn most_common<T: PartialEq>(items: &[T]) -> Option<&T> {
    items
        .iter()
        .min_by_key(|item| Reverse(items.iter().filter(|other| other == item).count()))
}
