//! A new date, slug or categories in a page that exists, each in the form that the page has it.

use super::categories::Categories;
use super::dating::Dating;
use super::samples::Samples;
use crate::site::content::layout::SectionFolder;
use crate::site::content::page::Page;
use crate::site::content::site::Site;
use crate::site::content::tags::TagsInUse;
use crate::site::generators::schema::Shape;
use crate::site::paths;
use crate::site::text::front_matter::{CATEGORY_KEYS, DATE_KEYS, FrontMatter};
use jiff::ZonedDateTime;

pub fn set_date(
    site: &Site,
    folder: &SectionFolder,
    page: &mut Page,
    date: &ZonedDateTime,
    now: &ZonedDateTime,
) {
    let key = page.front.date_key().unwrap_or(DATE_KEYS[0]).to_owned();
    let dating = Dating {
        layout: &site.layout,
        samples: &Samples {
            pages: vec![page.clone()],
        },
        now,
    };
    dating.set(&mut page.front, &key, folder.rules.schema.shape(&key), date);
}

/// In each key that would otherwise keep the page at its old address.
pub fn set_slug(site: &Site, folder: &SectionFolder, front: &mut FrontMatter, slug: &str) {
    if let Some(old) = front.text("slug") {
        // Where a slug is the post's id, a translation's differs from its source's by this.
        let mut suffix = folder.suffix.replace('.', "");
        if folder.rules.slug_folder.is_none() || !old.ends_with(&suffix) {
            suffix.clear();
        }
        front.set(
            "slug",
            &with_last_part(&old, &format!("{slug}{suffix}")).into(),
        );
    }
    if front.text("abbrlink").is_some() {
        front.set("abbrlink", &slug.into());
    }
    for key in ["url", "permalink"] {
        if let Some(old) = front.text(key)
            && !old.contains("://")
            && site
                .layout
                .generator
                .stated_address(&old, &folder.rules)
                .is_some()
        {
            front.set(key, &with_last_part(&old, slug).into());
        }
    }
}

fn with_last_part(address: &str, new: &str) -> String {
    let stem = address
        .trim_end_matches("/index.html")
        .trim_end_matches(".html")
        .trim_end_matches('/');
    let name = paths::file_name(stem);
    if name.starts_with(':') {
        return address.to_owned();
    }
    format!(
        "{}{new}{}",
        &stem[..stem.len() - name.len()],
        &address[stem.len()..]
    )
}

/// `old` and `new` are the source's. A translation keeps its own word for each category that stays.
pub fn set_categories(
    site: &Site,
    folder: &SectionFolder,
    front: &mut FrontMatter,
    old: &[String],
    new: &[String],
) {
    let schema = &folder.rules.schema;
    let in_schema = CATEGORY_KEYS
        .iter()
        .copied()
        .find(|key| schema.field(key).is_some());
    let key = front
        .key_among(CATEGORY_KEYS)
        .or(in_schema)
        .unwrap_or(CATEGORY_KEYS[0])
        .to_owned();
    let own = front.list(&key);
    let in_use = TagsInUse(Categories::of(site, folder).in_use);
    let mut wanted = Vec::new();
    for category in new {
        let position = old.iter().position(|kept| kept == category);
        wanted.push(match position {
            Some(position) if own.len() == old.len() => own[position].clone(),
            _ => site
                .layout
                .dialect
                .safe_value(&in_use.spelling_of(category)),
        });
    }
    let takes_one = match schema.shape(&key).alternatives().first() {
        Some(Shape::List(..)) => false,
        Some(Shape::Anything) | None => !key.eq_ignore_ascii_case(CATEGORY_KEYS[0]),
        Some(_) => true,
    };
    match &wanted[..] {
        [] => front.remove(&key),
        [only] if takes_one => front.set(&key, &only.as_str().into()),
        _ => front.set(&key, &wanted.into()),
    }
}
