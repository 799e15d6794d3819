//! What a generator is shown of the repository when it is asked where things are.

use super::settings::Settings;
use crate::site::paths;
use crate::site::text::language::Language;
use crate::site::tree::Tree;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub tree: &'a Tree,
    /// The folder that holds the generator's configuration.
    pub root: &'a str,
    /// Every setting file's text, by path.
    pub setting_files: &'a BTreeMap<String, String>,
    pub settings: &'a Settings,
}

/// The question of where one section is in one language.
pub struct PlaceSearch<'a> {
    pub project: Project<'a>,
    pub content: &'a str,
    /// The name of the section's folder.
    pub section: &'a str,
    pub language: &'a Language,
    pub source_language: &'a Language,
}

pub struct Place {
    pub folder: String,
    /// Stands before the extension, such as `.en`.
    pub suffix: String,
    /// The language's part of an address.
    pub prefix: String,
}

impl Project<'_> {
    /// The folder that a setting names, or else its default.
    pub fn folder(&self, setting: &str, default: &str) -> String {
        paths::join(&[self.root, self.settings.text(&[setting]).unwrap_or(default)])
    }
}

impl PlaceSearch<'_> {
    /// The ways in which a site may name the language, the most exact first.
    pub fn spellings(&self) -> [String; 3] {
        let tag = self.language.tag();
        [
            tag.to_owned(),
            tag.to_lowercase(),
            self.language.primary().to_owned(),
        ]
    }

    /// `en/blog/`, or `blog/en/` where that is what the site has.
    pub fn by_language_folders(&self, posts_folder: &str) -> Place {
        let in_content = self.language_folder_in(self.content);
        let section_root = paths::join(&[self.content, self.section, posts_folder]);
        let in_section = self.language_folder_in(&section_root);
        let source_in_section = paths::join(&[&section_root, self.source_language.tag()]);
        if in_content.is_none()
            && (in_section.is_some() || self.project.tree.has_folder(&source_in_section))
        {
            let name = in_section.as_deref().unwrap_or(self.language.tag());
            let folder = paths::join(&[&section_root, name]);
            return Place {
                folder,
                suffix: String::new(),
                prefix: String::new(),
            };
        }
        let prefix = match in_content {
            Some(name) => name,
            None if self.language == self.source_language => String::new(),
            None => self.language.tag().to_owned(),
        };
        let folder = paths::join(&[self.content, &prefix, self.section, posts_folder]);
        Place {
            folder,
            suffix: String::new(),
            prefix,
        }
    }

    /// A place's folder, counted from the content folder.
    pub fn within_content<'p>(&self, place: &'p Place) -> &'p str {
        paths::inside(&place.folder, self.content).unwrap_or(&place.folder)
    }

    fn language_folder_in(&self, parent: &str) -> Option<String> {
        self.spellings()
            .into_iter()
            .find(|name| self.project.tree.has_folder(&paths::join(&[parent, name])))
    }
}
