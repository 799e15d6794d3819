//! The public address of a page.

use super::facts::Facts;
use super::layout::{Layout, PostId, SectionFolder};
use crate::site::generators::generator::{NewAddress, PostNames};
use crate::site::paths;
use crate::site::text::front_matter::FrontMatter;
use crate::site::text::{dates, percent};
use regex::{Captures, regex};

/// The full address when the site's origin is known, and otherwise its path.
pub fn url(layout: &Layout, path: &str, facts: Option<&Facts>) -> String {
    let origin = layout.origin.as_deref().unwrap_or_default();
    format!(
        "{origin}{}{}",
        layout.base,
        percent::encode(&route(layout, path, facts))
    )
}

/// The page's address below the site's base, not encoded.
pub fn route(layout: &Layout, path: &str, facts: Option<&Facts>) -> String {
    let unknown = Facts::default();
    let facts = facts.unwrap_or(&unknown);
    let route = match (&facts.url, layout.post_at(path)) {
        (Some(stated), _) if layout.generator.obeys_stated_address() => format!("/{stated}"),
        (_, Some((post, folder))) => post_route(layout, &post, folder, facts),
        (_, None) => page_route(layout, path),
    };
    regex!("/{2,}").replace_all(&route, "/").into_owned()
}

/// Where an address would come from the title, or be shared between languages, this ties it to the file's name.
pub fn pin(layout: &Layout, front: &mut FrontMatter, post: &PostId, folder: &SectionFolder) {
    let file = paths::file_name(post.name_without_index());
    let facts = Facts {
        title: file.to_owned(),
        ..Facts::of(&front.render(), None)
    };
    let new = NewAddress {
        pattern: &folder.address_pattern,
        is_shared: folder.shares_addresses,
        file,
        has_slug: facts.slug.is_some(),
        address: &route(layout, &folder.path_of(post), Some(&facts)),
    };
    if let Some((key, value)) = layout.generator.address_key(&new) {
        front.set(key, &value.into());
    }
}

fn post_route(layout: &Layout, post: &PostId, folder: &SectionFolder, facts: &Facts) -> String {
    let generator = layout.generator;
    let name = post.name_without_index();
    let (day_in_name, file) = generator.split_file_stem(paths::file_name(name));
    let names = PostNames {
        folder: paths::parent(name),
        file,
        title: &facts.title,
        slug: facts.slug.as_deref(),
    };
    // Most patterns have no date, and reading one for each page would be slow.
    let date = std::cell::LazyCell::new(|| {
        let written = facts.date.as_deref().or(day_in_name)?;
        dates::parse(written, &layout.address_zone).ok()
    });
    let dated = |format| match &*date {
        Some(date) => date.strftime(format).to_string(),
        None => String::new(),
    };
    let route =
        regex!(r":([a-z_]+)").replace_all(&folder.address_pattern, |found: &Captures| match &found
            [1]
        {
            "year" => dated("%Y"),
            "month" => dated("%m"),
            "day" => dated("%d"),
            "y_day" => dated("%j"),
            "categories" => facts.categories.join("/").to_lowercase(),
            "output_ext" => ".html".into(),
            "filename" | "contentbasename" => generator.spell_in_address(file),
            placeholder => {
                generator.spell_in_address(&generator.placeholder_value(placeholder, &names))
            }
        });
    format!("{route}{}", layout.post_ending)
}

fn page_route(layout: &Layout, path: &str) -> String {
    let in_pages = layout
        .pages
        .as_ref()
        .and_then(|pages| paths::inside(path, pages));
    let inside = in_pages
        .or(paths::inside(path, &layout.content))
        .unwrap_or(path);
    let stem = with_suffix_as_folder(layout, paths::stem(inside));
    match paths::file_name(&stem) {
        "index" | "_index" => format!("/{}/", paths::parent(&stem)),
        _ => format!("/{stem}{}", layout.page_ending),
    }
}

/// `about.en` is served as `en/about`.
fn with_suffix_as_folder(layout: &Layout, stem: &str) -> String {
    for folder in &layout.folders {
        if let Some(language) = folder.suffix.get(1..)
            && let Some(name) = stem.strip_suffix(&folder.suffix)
        {
            return format!("{language}/{name}");
        }
    }
    stem.to_owned()
}
