//! Where each language of each section lives, and what its addresses look like.

use super::settings::Settings;
use crate::site::config::{BLOG_SECTION, Config, Section};
use crate::site::generator::Generator::{self, Astro, Hugo, Jekyll, VitePress};
use crate::site::language::Language;
use crate::site::layout::Shelf;
use crate::site::tree::{self, Tree, join};
use serde_json::Value;

pub struct ShelfFinder<'a> {
    pub generator: Generator,
    pub root: &'a str,
    pub content: &'a str,
    pub tree: &'a Tree,
    pub config: &'a Config,
    pub own: &'a Settings,
    pub source: &'a Language,
}

impl ShelfFinder<'_> {
    pub fn shelf(&self, section: &Section, language: &Language) -> Shelf {
        let given = self
            .config
            .languages
            .iter()
            .find(|(tag, _)| Language::parse(tag).as_ref() == Some(language));
        let given = given.map(|(_, given)| given.clone()).unwrap_or_default();
        let name = self.section_folder(section);
        let (folder, suffix, prefix) = self.place(language, &name);
        let folder = match given.folder {
            Some(pattern) if pattern.contains("{section}") => {
                join(&[&pattern.replace("{section}", &name)])
            }
            Some(parent) => self.posts_in(&parent, &name),
            None => folder,
        };
        let prefix = given.url_prefix.unwrap_or(prefix);
        let jekyll = jekyll_permalink(self.own);
        let url = match (&section.url, self.generator) {
            (Some(pattern), _) => format!("/{prefix}/{pattern}"),
            (None, VitePress) => {
                let route = tree::inside(&folder, self.content).unwrap_or(&folder);
                format!(
                    "/{}/:slug",
                    self.own
                        .text(&["servedAtRoot"])
                        .and_then(|parent| tree::inside(route, parent))
                        .unwrap_or(route)
                )
            }
            (None, Astro) => format!(
                "/{}/:slug/",
                tree::inside(&folder, self.content).unwrap_or(&folder)
            ),
            (None, Hugo) => {
                let pattern = self.own.text(&["permalinks", &name]).or(self.own.text(&[
                    "permalinks",
                    "page",
                    &name,
                ]));
                let pattern = pattern
                    .unwrap_or("/:section/:path/")
                    .replace(":sections", &name)
                    .replace(":section", &name);
                if self.own.get(&["uglyURLs"]) == Some(&Value::Bool(true)) {
                    format!("/{prefix}/{}.html", pattern.trim_end_matches('/'))
                } else {
                    format!("/{prefix}/{pattern}")
                }
            }
            (None, Jekyll) if jekyll.contains(":categories") => {
                jekyll.replace(":categories", &join(&[&prefix, &name, ":categories"]))
            }
            (None, Jekyll) => format!("/{prefix}/{jekyll}"),
        };
        Shelf {
            section: section.name.clone(),
            language: language.clone(),
            folder,
            suffix: given.suffix.unwrap_or(suffix),
            needs_permalink: self.generator == Jekyll
                && !prefix.is_empty()
                && !jekyll.contains(":categories"),
            url,
        }
    }

    /// `/post` follows a blog that keeps its posts under another usual name.
    fn section_folder(&self, section: &Section) -> String {
        let exists = |name: &&str| self.tree.has_folder(&self.place(self.source, name).0);
        let others: &[&str] = if self.generator == Jekyll {
            &["posts", ""]
        } else {
            &["posts", "post"]
        };
        let usual = || {
            [BLOG_SECTION]
                .iter()
                .chain(others)
                .copied()
                .find(exists)
                .filter(|_| section.name == BLOG_SECTION)
        };
        section
            .folder
            .clone()
            .unwrap_or_else(|| usual().unwrap_or(&section.name).to_owned())
    }

    /// The folder, the file suffix and the address prefix.
    fn place(&self, language: &Language, section: &str) -> (String, String, String) {
        let spellings = [
            language.tag().to_owned(),
            language.tag().to_lowercase(),
            language.primary().to_owned(),
        ];
        let existing = |parent: &str| {
            spellings
                .iter()
                .find(|name| self.tree.has_folder(&join(&[parent, name])))
        };
        if self.generator == Hugo {
            let key = spellings
                .iter()
                .find(|key| self.own.get(&["languages", key]).is_some())
                .unwrap_or(&spellings[1]);
            let key = key.to_lowercase();
            let is_default = match self.own.get(&["languages"]) {
                Some(_) => self
                    .own
                    .text(&["defaultContentLanguage"])
                    .unwrap_or("en")
                    .eq_ignore_ascii_case(&key),
                None => language == self.source,
            };
            let unprefixed = is_default
                && self.own.get(&["defaultContentLanguageInSubdir"]) != Some(&Value::Bool(true));
            let prefix = if unprefixed {
                String::new()
            } else {
                key.clone()
            };
            return match self.own.text(&["languages", &key, "contentDir"]) {
                Some(folder) => (join(&[self.root, folder, section]), String::new(), prefix),
                None if is_default && !self.names_its_files(section, &key) => {
                    (join(&[self.content, section]), String::new(), prefix)
                }
                None => (join(&[self.content, section]), format!(".{key}"), prefix),
            };
        }
        let section_root = self.posts_in(self.content, section);
        let has_language_folders = || {
            self.tree
                .has_folder(&join(&[&section_root, self.source.tag()]))
        };
        if existing(self.content).is_none()
            && (existing(&section_root).is_some() || has_language_folders())
        {
            return (
                join(&[
                    &section_root,
                    existing(&section_root).unwrap_or(&spellings[0]),
                ]),
                String::new(),
                String::new(),
            );
        }
        let prefix = existing(self.content)
            .or((language != self.source).then_some(&spellings[0]))
            .cloned()
            .unwrap_or_default();
        (
            self.posts_in(&join(&[self.content, &prefix]), section),
            String::new(),
            prefix,
        )
    }

    /// Whether even the default language's files carry a suffix.
    fn names_its_files(&self, section: &str, key: &str) -> bool {
        self.tree
            .under(&join(&[self.content, section]))
            .any(|path| path.ends_with(&format!(".{key}.md")))
    }

    fn posts_in(&self, parent: &str, section: &str) -> String {
        join(&[
            parent,
            section,
            if self.generator == Jekyll {
                "_posts"
            } else {
                ""
            },
        ])
    }
}

fn jekyll_permalink(own: &Settings) -> &str {
    let defaults = own
        .get(&["defaults"])
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    let for_posts = defaults
        .filter(|default| default["scope"]["type"] == "posts")
        .find_map(|default| default["values"]["permalink"].as_str());
    match for_posts
        .or(own.text(&["collections", "posts", "permalink"]))
        .or(own.text(&["permalink"]))
    {
        None | Some("date") => "/:categories/:year/:month/:day/:title.html",
        Some("pretty") => "/:categories/:year/:month/:day/:title/",
        Some("ordinal") => "/:categories/:year/:y_day/:title.html",
        Some("none") => "/:categories/:title.html",
        Some(pattern) => pattern,
    }
}
