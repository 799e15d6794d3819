//! Recognising the generator and its layout from the repository.

use super::folders;
use super::layout::{Blog, Layout};
use crate::site::config::Config;
use crate::site::generators::generator::Generator;
use crate::site::generators::project::Project;
use crate::site::generators::settings::Settings;
use crate::site::problem::Problem;
use crate::site::text::syntax::Dialect;
use crate::site::tree::Tree;
use crate::site::{generators, paths};
use std::collections::BTreeMap;

/// Inside the folder that is served as it is. A site that has none of them gets the first.
const USUAL_IMAGE_FOLDERS: [&str; 4] = ["images", "assets/images", "assets/img", "img"];

pub fn layout(
    blog: &Blog,
    tree: &Tree,
    config: &Config,
    setting_files: &BTreeMap<String, String>,
) -> Result<Layout, Problem> {
    let (generator, root) = recognise(tree, config, setting_files)?;
    let settings = read_settings(generator, &root, setting_files);
    let project = Project {
        tree,
        root: &root,
        setting_files,
        settings: &settings,
    };
    let content = match &config.content {
        Some(given) => paths::join(&[given]),
        None => generator.content_folder(&project)?,
    };
    let served = generator.served_folders(&root, &content);
    let images = match &config.images {
        Some(given) => paths::join(&[given]),
        None => image_folder(tree, &served[0]),
    };
    let (origin, base) = origin_and_base(blog, generator, &settings);
    Ok(Layout {
        generator,
        dialect: Dialect {
            syntax: generator,
            raw_html: generator.keeps_raw_html(&settings),
        },
        folders: folders::find_all(generator, project, &content, blog, config)?,
        content,
        pages: generator.pages_folder(&root),
        served,
        images,
        origin,
        base,
        address_zone: generator
            .address_zone(&settings)
            .unwrap_or_else(|| blog.zone.clone()),
        page_ending: generator.page_ending(&settings),
        post_ending: generator.post_ending(&settings),
        sections: config.sections(),
    })
}

/// The generator and the site's folder. Of several sites, the one nearest the root is taken.
fn recognise(
    tree: &Tree,
    config: &Config,
    setting_files: &BTreeMap<String, String>,
) -> Result<(&'static dyn Generator, String), Problem> {
    let candidates = config
        .generator
        .map_or(generators::ALL.to_vec(), |chosen| vec![chosen]);
    let given_content = config
        .content
        .as_ref()
        .map(|content| format!("{}/", paths::join(&[content])));
    let mut sites = Vec::new();
    for generator in candidates {
        for path in setting_files
            .keys()
            .filter(|path| generator.setting_files().is_match(path))
        {
            let Some(root) = generator.root_shown_by(path, tree) else {
                continue;
            };
            let root = paths::join(&[root]);
            if given_content
                .as_ref()
                .is_none_or(|content| content.starts_with(&root))
            {
                sites.push((generator, root));
            }
        }
    }
    let best = sites
        .into_iter()
        .min_by_key(|(generator, root)| (generator.is_last_resort(), root.len()));
    match (best, config.generator) {
        (Some(site), _) => Ok(site),
        (None, Some(chosen)) => Ok((chosen, String::new())),
        (None, None) => Err(Problem::UnknownGenerator),
    }
}

fn read_settings(
    generator: &dyn Generator,
    root: &str,
    setting_files: &BTreeMap<String, String>,
) -> Settings {
    let mut own = Vec::new();
    for (path, text) in setting_files {
        if let Some(inside) = paths::inside(path, root)
            && generator.setting_files().is_match(path)
        {
            own.push((inside, text.as_str()));
        }
    }
    generator.read_settings(&own)
}

fn image_folder(tree: &Tree, static_folder: &str) -> String {
    let usual = USUAL_IMAGE_FOLDERS.map(|name| paths::join(&[static_folder, name]));
    usual
        .iter()
        .find(|folder| tree.has_folder(folder))
        .unwrap_or(&usual[0])
        .clone()
}

/// `BLOG_URL` comes first, and the site's own settings fill in what it leaves out.
fn origin_and_base(
    blog: &Blog,
    generator: &dyn Generator,
    settings: &Settings,
) -> (Option<String>, String) {
    let stated_url = generator
        .url_settings()
        .iter()
        .find_map(|key| url::Url::parse(settings.text(&[key])?).ok());
    let stated_base = settings
        .text(&[generator.base_setting()])
        .filter(|base| !base.contains("://"));
    let origin = blog
        .url
        .as_ref()
        .or(stated_url.as_ref())
        .map(|url| url.origin().ascii_serialization());
    let candidates = [
        blog.url.as_ref().map(url::Url::path),
        stated_base,
        stated_url.as_ref().map(url::Url::path),
    ];
    for candidate in candidates.into_iter().flatten() {
        let base = paths::join(&[candidate]);
        if !base.is_empty() {
            return (origin, format!("/{base}"));
        }
    }
    (origin, String::new())
}
