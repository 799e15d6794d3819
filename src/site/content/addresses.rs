//! The public address of a page.

use super::facts::Facts;
use super::layout::{Layout, PostId, SectionFolder};
use crate::site::generators::generator::{AddressDoubts, NewAddress, PostNames};
use crate::site::generators::place::Rules;
use crate::site::paths;
use crate::site::text::front_matter::FrontMatter;
use crate::site::text::{dates, percent};
use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use regex::{Captures, regex};

/// Each with its format.
const DATE_PLACEHOLDERS: [(&str, &str); 16] = [
    ("year", "%Y"),
    ("short_year", "%y"),
    ("month", "%m"),
    ("i_month", "%-m"),
    ("short_month", "%b"),
    ("long_month", "%B"),
    ("monthname", "%B"),
    ("day", "%d"),
    ("i_day", "%-d"),
    ("y_day", "%j"),
    ("yearday", "%-j"),
    ("weekdayname", "%A"),
    ("week", "%V"),
    ("hour", "%H"),
    ("minute", "%M"),
    ("second", "%S"),
];

/// The full address when the site's origin is known, and otherwise its path. `None` if only the build knows it.
pub fn url(layout: &Layout, path: &str, facts: Option<&Facts>) -> Option<String> {
    if facts.is_some_and(|facts| !is_known(layout, path, facts)) {
        return None;
    }
    let own_site = layout
        .post_at(path)
        .and_then(|(_, folder)| folder.rules.own_site.as_deref());
    let root = match own_site {
        Some(url) => url.trim_end_matches('/').to_owned(),
        None => format!(
            "{}{}",
            layout.origin.as_deref().unwrap_or_default(),
            layout.base
        ),
    };
    Some(root + &percent::encode(&route(layout, path, facts)))
}

/// Otherwise [`route`] is only a guess, which must not be shown or linked to.
pub fn is_known(layout: &Layout, path: &str, facts: &Facts) -> bool {
    let Some((post, folder)) = layout.post_at(path) else {
        return true;
    };
    let generator = layout.generator;
    let rules = &in_stated_language(layout, folder, facts).rules;
    let stated = facts.url.as_deref();
    if stated.is_some_and(|url| generator.stated_address(url, rules).is_some()) {
        return true;
    }
    let needs_a_date = regex!(r":(i_|short_)?(year|month|day)").is_match(&rules.address_pattern);
    let day_in_name = dates::split_dated_name(paths::file_name(post.name_without_index())).0;
    let date = facts
        .date
        .as_deref()
        .or(day_in_name)
        .filter(|_| needs_a_date);
    if rules.has_computed_addresses || needs_a_date && date.is_none() {
        return false;
    }
    !generator.leaves_address_to_the_build(&AddressDoubts {
        rules,
        title: &facts.title,
        has_slug: facts.slug.is_some(),
        unread: stated,
        has_two_days: date.is_some_and(|date| has_two_days(layout, date)),
    })
}

/// What a tag calls the post, on a generator that has such tags.
pub fn tag_name(layout: &Layout, path: &str, facts: Option<&Facts>) -> Option<String> {
    if !layout.generator.has_post_tags() {
        return None;
    }
    let (post, folder) = layout.post_at(path)?;
    let unknown = Facts::default();
    Some(filled(
        layout,
        &post,
        folder,
        ":title",
        facts.unwrap_or(&unknown),
    ))
}

/// The page's address below the site's base, not encoded.
pub fn route(layout: &Layout, path: &str, facts: Option<&Facts>) -> String {
    let unknown = Facts::default();
    let facts = facts.unwrap_or(&unknown);
    let post = layout
        .post_at(path)
        .map(|(post, folder)| (post, in_stated_language(layout, folder, facts)));
    let no_rules = Rules::default();
    let rules = post.as_ref().map_or(&no_rules, |(_, folder)| &folder.rules);
    let stated = facts
        .url
        .as_ref()
        .and_then(|url| layout.generator.stated_address(url, rules));
    let route = match (stated, post) {
        (Some(stated), _) => stated,
        (None, Some((post, folder))) if !layout.outline.moved.contains_key(path) => {
            post_route(layout, &post, folder, &folder.rules.address_pattern, facts)
        }
        (None, _) => page_route(layout, path),
    };
    tidied(&route)
}

/// The file that would answer at this address if it were served as it is.
pub fn served_file(layout: &Layout, route: &str) -> String {
    let ending = if route.ends_with(".html") {
        ""
    } else if route.ends_with('/') || !layout.generator.links_to_source_files() {
        "/index.html"
    } else {
        ".html"
    };
    paths::join(&[
        layout.static_folder(),
        &paths::join(&[&format!("{route}{ending}")]),
    ])
}

fn tidied(route: &str) -> String {
    regex!("/{2,}").replace_all(route, "/").into_owned()
}

/// Where an address would come from the title, or be shared between languages, this ties it to the file's name.
pub fn pin(layout: &Layout, front: &mut FrontMatter, post: &PostId, folder: &SectionFolder) {
    let mut file = paths::file_name(post.name_without_index());
    if folder.rules.has_dated_names {
        file = dates::split_dated_name(file).1;
    }
    let facts = Facts {
        title: file.to_owned(),
        ..Facts::of(&front.render(), None)
    };
    let pattern = folder
        .rules
        .stated_pattern
        .as_ref()
        .unwrap_or(&folder.rules.address_pattern);
    let new = NewAddress {
        rules: &folder.rules,
        file,
        has_slug: facts.slug.is_some(),
        has_two_days: facts
            .date
            .as_deref()
            .is_some_and(|date| has_two_days(layout, date)),
        address: &tidied(&post_route(layout, post, folder, pattern, &facts)),
    };
    state(layout, front, &new);
}

/// States the address that a page had, where an edit such as a new title would leave the next one to the build.
pub fn keep_known(layout: &Layout, path: &str, before: &Facts, front: &mut FrontMatter) {
    let Some((post, folder)) = layout.post_at(path) else {
        return;
    };
    let after = Facts::of(&front.render(), None);
    if !is_known(layout, path, before) || is_known(layout, path, &after) {
        return;
    }
    let kept = NewAddress {
        rules: &folder.rules,
        file: paths::file_name(post.name_without_index()),
        has_slug: after.slug.is_some(),
        has_two_days: false,
        address: &route(layout, path, Some(before)),
    };
    state(layout, front, &kept);
}

fn state(layout: &Layout, front: &mut FrontMatter, address: &NewAddress) {
    if let Some((key, value)) = layout.generator.address_key(address) {
        front.set(key, &value.into());
    }
}

/// The folder whose rules hold for a file, which is another language's where the generator goes by a key.
pub fn in_stated_language<'a>(
    layout: &'a Layout,
    folder: &'a SectionFolder,
    facts: &Facts,
) -> &'a SectionFolder {
    if folder.rules.language_key.is_none() {
        return folder;
    }
    let is_stated = |other: &SectionFolder| facts.language.as_ref() == Some(&other.language_name);
    if is_stated(folder) {
        return folder;
    }
    layout
        .folders_of(&folder.section)
        .find(|other| is_stated(other))
        .unwrap_or(folder)
}

fn post_route(
    layout: &Layout,
    post: &PostId,
    folder: &SectionFolder,
    pattern: &str,
    facts: &Facts,
) -> String {
    let generator = layout.generator;
    let route = filled(layout, post, folder, pattern, facts);
    let has_an_ending = route.ends_with('/') || route.ends_with(".html");
    if has_an_ending || folder.has_given_address && !generator.links_to_source_files() {
        return route;
    }
    let is_an_index = post.is_bundle() && generator.links_to_source_files();
    format!(
        "{route}{}",
        if is_an_index {
            "/"
        } else {
            layout.outline.post_ending
        }
    )
}

fn filled(
    layout: &Layout,
    post: &PostId,
    folder: &SectionFolder,
    pattern: &str,
    facts: &Facts,
) -> String {
    let generator = layout.generator;
    let name = post.name_without_index();
    let (day_in_name, undated) = dates::split_dated_name(paths::file_name(name));
    let names = PostNames {
        path: &folder.path_of(post),
        folder: paths::parent(name),
        file: if folder.rules.has_dated_names {
            undated
        } else {
            paths::file_name(name)
        },
        whole_file: paths::file_name(name),
        title: &facts.title,
        slug: facts.slug.as_deref(),
        categories: &facts.categories(layout.dialect.syntax),
        rules: &folder.rules,
    };
    // Most patterns have no date, and reading one for each page would be slow.
    let date = std::cell::LazyCell::new(|| {
        date_in_address(layout, facts.date.as_deref().or(day_in_name)?)
    });
    let fill = |found: &Captures| match DATE_PLACEHOLDERS
        .iter()
        .find(|(name, _)| *name == &found[1])
    {
        Some((_, format)) => match &*date {
            Some(date) if found[1].ends_with("name") => {
                date.strftime(format).to_string().to_lowercase()
            }
            Some(date) => date.strftime(format).to_string(),
            None => String::new(),
        },
        None => generator.placeholder_value(&found[1], &names),
    };
    // Braces end a placeholder that a letter follows.
    regex!(r":([a-z]+(?:_[a-z]+)*)(?:\{\})?")
        .replace_all(pattern, fill)
        .into_owned()
}

fn has_two_days(layout: &Layout, written: &str) -> bool {
    let Ok(date) = dates::parse(written, &layout.outline.builders_zone()) else {
        return false;
    };
    let in_utc = date.with_time_zone(TimeZone::UTC).date();
    in_utc != date.date() || dates::as_written(written).is_some_and(|own| own.date() != in_utc)
}

fn date_in_address(layout: &Layout, written: &str) -> Option<ZonedDateTime> {
    if !layout.generator.converts_dates() {
        return dates::as_written(written);
    }
    dates::parse(written, &layout.outline.builders_zone()).ok()
}

fn page_route(layout: &Layout, path: &str) -> String {
    let outline = &layout.outline;
    let in_pages = outline
        .pages
        .as_ref()
        .and_then(|pages| paths::inside(path, pages));
    let moved = outline.moved.get(path).map(String::as_str);
    let inside = moved
        .or(in_pages)
        .or(paths::inside(path, &outline.content))
        .unwrap_or(path);
    let stem = with_suffix_as_folder(layout, paths::stem(inside));
    match paths::file_name(&stem) {
        "index" | "_index" => format!("/{}/", paths::parent(&stem)),
        _ => format!("/{stem}{}", outline.page_ending),
    }
}

/// `about.en` is served as `en/about`.
fn with_suffix_as_folder(layout: &Layout, stem: &str) -> String {
    for folder in &layout.folders {
        if let Some(language) = folder.suffix.strip_prefix('.')
            && !layout.generator.links_to_source_files()
            && let Some(name) = stem.strip_suffix(&folder.suffix)
        {
            return format!("{}/{name}", language.to_lowercase());
        }
    }
    stem.to_owned()
}
