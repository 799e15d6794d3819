//! A module for each site generator. Nothing outside this folder asks which one a site has.
//!
//! To add one, write its module and list it in [`ALL`].

mod astro;
mod docusaurus;
mod eleventy;
pub mod generator;
mod hexo;
mod hugo;
mod jekyll;
pub mod mdx;
pub mod outline;
pub mod path_rules;
pub mod place;
pub mod project;
pub mod schema;
mod script;
mod settings;
pub mod unsupported;
mod vitepress;

use generator::Generator;

pub static ALL: [&dyn Generator; 7] = [
    &vitepress::VitePress,
    &astro::Astro,
    &hugo::Hugo,
    &jekyll::Jekyll,
    &hexo::Hexo,
    &eleventy::WITH_TEMPLATES,
    &docusaurus::Docusaurus,
];

/// By its name in `oncepress.toml`.
pub fn named(name: &str) -> Option<&'static dyn Generator> {
    ALL.into_iter()
        .find(|generator| generator.name().to_lowercase() == name)
}
