//! A module for each site generator. Nothing outside this folder asks which one a site has.
//!
//! To add one, write its module and list it in [`ALL`].

mod astro;
pub mod generator;
mod hugo;
mod jekyll;
pub mod project;
pub mod settings;
mod vitepress;

use super::paths;
use generator::Generator;

/// Of two that are recognised in one folder, the earlier is taken.
pub static ALL: [&dyn Generator; 4] = [
    &vitepress::VitePress,
    &astro::Astro,
    &hugo::Hugo,
    &jekyll::Jekyll,
];

/// Other people's sites, and build output.
const FOREIGN_FOLDERS: [&str; 6] = [
    "node_modules",
    "themes",
    "vendor",
    "_site",
    "dist",
    ".github",
];

/// By its name in `oncepress.toml`.
pub fn named(name: &str) -> Option<&'static dyn Generator> {
    ALL.into_iter()
        .find(|generator| generator.name().to_lowercase() == name)
}

/// Files that configure the site: read for its layout, and searched for mentions of a post.
pub fn is_site_setting(path: &str) -> bool {
    // Most of a blog is Markdown, which is spared the patterns.
    !path.ends_with(".md")
        && ALL
            .iter()
            .any(|generator| generator.setting_files().is_match(path))
        && !paths::passes_through(path, &FOREIGN_FOLDERS)
}
