//! `oncepress.toml`: how the blog is laid out and worded.

use super::Problem;
use super::generator::Generator;
use super::tree::join;
use crate::limits;
use regex::regex;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

pub const CONFIG_FILE: &str = "oncepress.toml";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub generator: Option<Generator>,
    pub content: Option<String>,
    pub images: Option<String>,
    pub style: String,
    pub review: bool,
    pub channel: Option<Channel>,
    pub feeds: Vec<String>,
    pub digest_time: Option<jiff::civil::Time>,
    pub glossary: BTreeMap<String, Term>,
    pub languages: BTreeMap<String, LanguageConfig>,
    sections: BTreeMap<String, SectionConfig>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "a channel such as \"@my_channel\" or -1001234567890"
)]
pub enum Channel {
    Id(i64),
    Name(String),
}

#[derive(Debug, Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "one spelling such as \"Rust\", or one per language such as { en = \"inode\" }"
)]
pub enum Term {
    Everywhere(String),
    ByLanguage(BTreeMap<String, String>),
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageConfig {
    pub folder: Option<String>,
    pub suffix: Option<String>,
    pub url_prefix: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SectionConfig {
    command: Option<String>,
    folder: Option<String>,
    style: String,
    tags: Vec<String>,
    url: Option<String>,
    front_matter: Map<String, Value>,
}

#[derive(Debug, Clone)]
pub struct Section {
    pub name: String,
    pub command: String,
    /// `None` leaves it to the layout.
    pub folder: Option<String>,
    pub style: String,
    pub tags: Vec<String>,
    pub url: Option<String>,
    pub front_matter: Map<String, Value>,
}

pub const BLOG_SECTION: &str = "blog";
pub const TECH_SECTION: &str = "tech";
/// Each with its usual command.
pub const BUILT_IN_SECTIONS: [(&str, &str); 2] =
    [(BLOG_SECTION, "post"), (TECH_SECTION, "techpost")];

impl Config {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let config: Self =
            toml::from_str(text).map_err(|error| Problem::BadConfig(error.to_string()))?;
        config
            .mistake()
            .map_or(Ok(config), |mistake| Err(Problem::BadConfig(mistake)))
    }

    /// `blog` and `tech` first, then the owner's own.
    pub fn sections(&self) -> Vec<Section> {
        let own = self
            .sections
            .keys()
            .filter(|name| BUILT_IN_SECTIONS.iter().all(|(known, _)| known != name));
        let section = |(name, command): (&str, &str)| {
            let given = self.sections.get(name).cloned().unwrap_or_default();
            Section {
                name: name.to_owned(),
                command: given
                    .command
                    .as_deref()
                    .unwrap_or(command)
                    .trim_start_matches('/')
                    .to_owned(),
                folder: given.folder.map(|folder| join(&[&folder])),
                style: given.style,
                tags: given.tags,
                url: given.url,
                front_matter: given.front_matter,
            }
        };
        BUILT_IN_SECTIONS
            .into_iter()
            .chain(own.map(|name| (name.as_str(), name.as_str())))
            .map(section)
            .collect()
    }

    fn mistake(&self) -> Option<String> {
        let folders = (self
            .content
            .iter()
            .chain(&self.images)
            .chain(self.sections.keys()))
        .chain(self.sections.values().flat_map(|section| &section.folder))
        .chain(
            self.languages
                .values()
                .flat_map(|language| language.folder.iter()),
        );
        if let Some(folder) = folders
            .into_iter()
            .find(|path| regex!(r"(^|/)\.[^/]|[\\:\x00-\x1f]").is_match(path))
        {
            return Some(format!(
                "\"{folder}\" must be a folder inside the repository, such as \"docs/notes\""
            ));
        }
        let mut suffixes = self
            .languages
            .values()
            .flat_map(|language| &language.suffix);
        if let Some(suffix) = suffixes.find(|suffix| !regex!(r"^[\w.-]*$").is_match(suffix)) {
            return Some(format!(
                "suffix = \"{suffix}\" must be part of a file name, such as \".en\""
            ));
        }
        let sections = self.sections();
        for (position, Section { name, command, .. }) in sections.iter().enumerate() {
            if !regex!(r"^[a-z0-9_]{1,32}$").is_match(command) {
                return Some(format!(
                    "[sections.{name}] needs command = \"...\" of 1 to 32 of a-z, 0-9 and _"
                ));
            }
            if sections[..position]
                .iter()
                .any(|earlier| earlier.command == *command)
            {
                return Some(format!(
                    "[sections.{name}] needs a command of its own: /{command} is taken"
                ));
            }
        }
        if let Some(Channel::Name(name)) = &self.channel
            && !regex!(r"^(@\w+|-?[0-9]+)$").is_match(name)
        {
            return Some(format!(
                "channel = \"{name}\" must be \"@name\" or a numeric id"
            ));
        }
        if self.feeds.len() > limits::FEEDS {
            return Some(format!("feeds may list at most {}", limits::FEEDS));
        }
        let feed = self
            .feeds
            .iter()
            .find(|feed| !regex!(r"^https?://\S+$").is_match(feed))?;
        Some(format!("the feed \"{feed}\" must start with https://"))
    }
}

impl std::fmt::Display for Channel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Id(id) => id.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}
