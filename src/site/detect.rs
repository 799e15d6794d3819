//! Recognising the generator and its layout from the repository.

mod settings;
mod shelves;

use super::config::Config;
use super::generator::Generator::{self, Astro, Hugo, Jekyll, VitePress};
use super::layout::{Layout, Shelf};
use super::safe::Dialect;
use super::tree::{self, Tree, join};
use super::{Blog, Problem};
use regex::regex;
use serde_json::Value;
use settings::Settings;
use shelves::ShelfFinder;
use std::collections::BTreeMap;

/// Files that configure the site: read for its layout, and searched for mentions of a post.
pub fn is_site_setting(path: &str) -> bool {
    let setting = regex!(
        r"(?x)^([^/]+/){0,2}(
            \.vitepress/((config|locales?|sidebars?)/)?[^/]+\.(m?[jt]s|json)
          | (hugo|config|_config)\.(toml|ya?ml|json)
          | config/_default/[^/]+\.(toml|ya?ml|json)
          | _data/nav[^/]*\.ya?ml
          | astro\.config\.m?[jt]s
          | src/content[./]config\.m?[jt]s
        )$"
    );
    !path.ends_with(".md") && setting.is_match(path) && !is_vendored(path)
}

fn is_vendored(path: &str) -> bool {
    path.split('/').any(|name| {
        matches!(
            name,
            "node_modules" | "themes" | "vendor" | "_site" | "dist" | ".github"
        )
    })
}

pub(super) fn layout(
    blog: &Blog,
    tree: &Tree,
    config: &Config,
    settings: &BTreeMap<String, String>,
) -> Result<Layout, Problem> {
    let mut found: Vec<_> = settings
        .keys()
        .filter_map(|path| recognise(path, tree))
        .collect();
    found.retain(|(generator, _)| config.generator.is_none_or(|chosen| chosen == *generator));
    found.retain(|(_, root)| {
        config
            .content
            .as_ref()
            .is_none_or(|content| format!("{}/", join(&[content])).starts_with(root))
    });
    // A `_config.yml` often sits beside another generator only to configure GitHub Pages.
    found.sort_by_key(|(generator, root)| (*generator == Jekyll, root.len()));
    let fallback = || Some((config.generator?, String::new()));
    let (generator, root) = found
        .into_iter()
        .next()
        .or_else(fallback)
        .ok_or(Problem::UnknownGenerator)?;
    let own = Settings::read(generator, &root, settings);
    let content = match (&config.content, generator) {
        (Some(given), _) => join(&[given]),
        (None, Astro) => astro_content(&root, tree, settings, &own)?,
        (None, VitePress) => join(&[&root, own.text(&["srcDir"]).unwrap_or_default()]),
        (None, Hugo) => join(&[&root, own.text(&["contentDir"]).unwrap_or("content")]),
        (None, Jekyll) => join(&[&root, own.text(&["source"]).unwrap_or_default()]),
    };
    let static_parent = if matches!(generator, VitePress | Jekyll) {
        &content
    } else {
        &root
    };
    let static_files = join(&[static_parent, generator.static_folder()]);
    let usual_images =
        ["images", "assets/images", "assets/img", "img"].map(|name| join(&[&static_files, name]));
    let images = usual_images
        .iter()
        .find(|folder| tree.has_folder(folder))
        .unwrap_or(&usual_images[0]);
    let (origin, base) = own.address(blog);
    let finder = ShelfFinder {
        generator,
        root: &root,
        content: &content,
        tree,
        config,
        own: &own,
        source: &blog.languages[0],
    };
    let sections = config.sections();
    let shelves = sections.iter().flat_map(|section| {
        blog.languages
            .iter()
            .map(|language| finder.shelf(section, language))
    });
    let shelves: Vec<_> = shelves.collect();
    if let Some(twice) = shared_shelf(&shelves) {
        return Err(Problem::BadConfig(format!(
            "two sections or languages share the folder \"{}\"",
            twice.folder
        )));
    }
    let raw_html = generator != Hugo
        || own.get(&["markup", "goldmark", "renderer", "unsafe"]) == Some(&Value::Bool(true));
    let builder_zone = || {
        own.text(&["timezone"])
            .and_then(|name| jiff::tz::TimeZone::get(name).ok())
    };
    Ok(Layout {
        dialect: Dialect {
            generator,
            raw_html,
        },
        images: config
            .images
            .as_deref()
            .map_or_else(|| images.clone(), |given| join(&[given])),
        url_zone: (generator == Jekyll).then(|| builder_zone().unwrap_or(jiff::tz::TimeZone::UTC)),
        clean_urls: own.text(&["cleanUrls"]) == Some("true"),
        root,
        content,
        static_files,
        origin,
        base,
        sections,
        shelves,
    })
}

/// The parent of the folder that a collection loads, or else of the posts that are pages.
fn astro_content(
    root: &str,
    tree: &Tree,
    settings: &BTreeMap<String, String>,
    own: &Settings,
) -> Result<String, Problem> {
    let source = join(&[root, own.text(&["srcDir"]).unwrap_or("src")]);
    let (usual, pages) = (join(&[&source, "content"]), join(&[&source, "pages"]));
    let Some((_, collections)) = settings
        .iter()
        .find(|(path, _)| path.contains("src/content"))
    else {
        let has_posts = |folder: &&String| {
            tree.under(folder)
                .any(|path| path.ends_with(".md") && tree::parent(path) != *folder)
        };
        let advice = "this Astro site has no content collection; name the folder that holds its sections, such as content = \"src/pages\"";
        return [&usual, &pages]
            .into_iter()
            .find(has_posts)
            .cloned()
            .ok_or_else(|| Problem::BadConfig(advice.into()));
    };
    let loaded: Vec<_> = regex!(r#"["'`](?:\./)?(src/[\w/-]+)["'`]"#)
        .captures_iter(collections)
        .map(|found| join(&[root, &found[1]]))
        .collect();
    let elsewhere = loaded
        .first()
        .filter(|_| loaded.iter().all(|folder| !folder.starts_with(&usual)));
    Ok(elsewhere.map_or(usual, |folder| tree::parent(folder).to_owned()))
}

fn shared_shelf(shelves: &[Shelf]) -> Option<&Shelf> {
    let mut seen = std::collections::HashSet::new();
    shelves
        .iter()
        .find(|shelf| !seen.insert((&shelf.folder, &shelf.suffix)))
}

/// The generator that a settings file belongs to, and the site's root folder.
fn recognise(path: &str, tree: &Tree) -> Option<(Generator, String)> {
    if let Some((root, _)) = path.split_once(".vitepress/config") {
        return Some((VitePress, join(&[root])));
    }
    let root = path
        .split_once("config/_default/")
        .map_or(tree::parent(path), |(root, _)| root);
    let generator = match tree::file_name(path).split('.').next()? {
        "astro" => Astro,
        "_config" => Jekyll,
        "hugo" => Hugo,
        "config" if !path.ends_with(['s', 'n']) && tree.has_folder(&join(&[root, "content"])) => {
            Hugo
        }
        _ => return None,
    };
    Some((generator, join(&[root])))
}
