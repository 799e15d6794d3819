//! Where each language of each section lives: where the generator finds it, unless the owner has said otherwise.

use super::layout::{Blog, SectionFolder};
use crate::site::config::{BLOG_SECTION, Config, LanguageConfig, Section};
use crate::site::generators::generator::Generator;
use crate::site::generators::project::{Place, PlaceSearch, Project};
use crate::site::paths;
use crate::site::problem::Problem;

pub fn find_all(
    generator: &dyn Generator,
    project: Project,
    content: &str,
    blog: &Blog,
    config: &Config,
) -> Result<Vec<SectionFolder>, Problem> {
    let source_language = blog.source_language();
    let in_source = PlaceSearch {
        project,
        content,
        section: "",
        language: source_language,
        source_language,
    };
    let mut folders: Vec<SectionFolder> = Vec::new();
    for section in config.sections() {
        let name = folder_name(generator, &in_source, &section);
        for language in &blog.languages {
            let search = PlaceSearch {
                section: &name,
                language,
                ..in_source
            };
            let folder = find(generator, &search, &section, config.language(language));
            if folders.iter().any(|other| other.is_same_place(&folder)) {
                let mistake = format!(
                    "two sections or languages share the folder \"{}\"",
                    folder.path
                );
                return Err(Problem::BadConfig(mistake));
            }
            folders.push(folder);
        }
    }
    Ok(folders)
}

/// `/post` follows a blog that keeps its posts under another usual name.
fn folder_name(generator: &dyn Generator, in_source: &PlaceSearch, section: &Section) -> String {
    if let Some(given) = &section.folder {
        return given.clone();
    }
    if section.name == BLOG_SECTION {
        for name in [BLOG_SECTION].iter().chain(generator.other_blog_folders()) {
            let place = generator.place(&PlaceSearch {
                section: name,
                ..*in_source
            });
            if in_source.project.tree.has_folder(&place.folder) {
                return name.to_string();
            }
        }
    }
    section.name.clone()
}

fn find(
    generator: &dyn Generator,
    search: &PlaceSearch,
    section: &Section,
    given: LanguageConfig,
) -> SectionFolder {
    let usual = generator.place(search);
    let folder = match given.folder {
        Some(pattern) if pattern.contains("{section}") => {
            paths::join(&[&pattern.replace("{section}", search.section)])
        }
        Some(parent) => paths::join(&[&parent, search.section, generator.posts_folder()]),
        None => usual.folder,
    };
    let place = Place {
        folder,
        suffix: given.suffix.unwrap_or(usual.suffix),
        prefix: given.url_prefix.unwrap_or(usual.prefix),
    };
    let address_pattern = match &section.url {
        Some(pattern) => format!("/{}/{pattern}", place.prefix),
        None => generator.address_pattern(search, &place),
    };
    SectionFolder {
        section: section.name.clone(),
        language: search.language.clone(),
        address_pattern,
        shares_addresses: generator.shares_addresses(search.project.settings, &place),
        path: place.folder,
        suffix: place.suffix,
    }
}
