//! A new post's front matter, key by key.

use super::categories::Categories;
use super::keys::{self, Kind};
use super::samples::Samples;
use crate::site::content::article::{self};
use crate::site::content::layout::SectionFolder;
use crate::site::content::neighbours::most_common;
use crate::site::content::page::Page;
use crate::site::content::site::Site;
use crate::site::generators::schema::{self, Shape};
use crate::site::problem::Problem;
use crate::site::text::formulas::{self, Math};
use crate::site::text::front_matter::{DATE_KEYS, DESCRIPTION_KEYS, FrontMatter, TAG_KEYS};
use serde_json::Value;

use super::demands;
use super::setting::{Convention, LeftOut, NewPage};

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

    /// Those that the neighbours carry in order to be listed as posts at all.
    fn listing_tags(&self, key: &str) -> Vec<String> {
        if !self.layout.generator.lists_by_tag() {
            return Vec::new();
        }
        let mut tags: Vec<_> = self
            .samples
            .pages
            .iter()
            .flat_map(|page| page.front.list(key))
            .collect();
        tags.retain(|tag| regex::regex!(r"^(post|blog|article|note)s?$").is_match(tag));
        tags.truncate(1);
        tags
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
        let listing = self.listing_tags(key);
        for tag in listing
            .iter()
            .chain(&self.new.section.tags)
            .chain(&self.new.article.tags)
        {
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
