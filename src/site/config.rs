//! `oncepress.toml`: how the blog is laid out and worded.

use super::generators::generator::Generator;
use super::problem::Problem;
use super::text::language::Language;
use super::{generators, paths};
use crate::limits;
use regex::regex;
use serde::Deserialize;
use serde::de::{Deserializer, Error};
use serde_json::Value;
use std::collections::{BTreeMap, HashSet};

pub const CONFIG_FILE: &str = "oncepress.toml";
pub const BLOG_SECTION: &str = "blog";
pub const TECH_SECTION: &str = "tech";
/// Each with its usual command.
pub const BUILT_IN_SECTIONS: [(&str, &str); 2] =
    [(BLOG_SECTION, "post"), (TECH_SECTION, "techpost")];

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    #[serde(deserialize_with = "generator_by_name")]
    pub generator: Option<&'static dyn Generator>,
    pub content: Option<String>,
    pub images: Option<String>,
    pub style: String,
    pub review: bool,
    pub channel: Option<Channel>,
    pub feeds: Vec<String>,
    pub digest_time: Option<jiff::civil::Time>,
    pub glossary: BTreeMap<String, Term>,
    languages: BTreeMap<String, LanguageConfig>,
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
    /// For the translator.
    pub style: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SectionConfig {
    command: Option<String>,
    folder: Option<String>,
    style: String,
    tags: Vec<String>,
    url: Option<String>,
    front_matter: serde_json::Map<String, Value>,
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
    pub front_matter: serde_json::Map<String, Value>,
}

impl Config {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let config: Self =
            toml::from_str(text).map_err(|error| Problem::BadConfig(error.to_string()))?;
        config.check().map_err(Problem::BadConfig)?;
        Ok(config)
    }

    /// `blog` and `tech` first, then the owner's own.
    pub fn sections(&self) -> Vec<Section> {
        let mut sections = Vec::new();
        for (name, command) in BUILT_IN_SECTIONS {
            sections.push(self.section(name, command));
        }
        for name in self.sections.keys() {
            if BUILT_IN_SECTIONS
                .iter()
                .all(|(built_in, _)| built_in != name)
            {
                sections.push(self.section(name, name));
            }
        }
        sections
    }

    pub fn language(&self, language: &Language) -> LanguageConfig {
        for (tag, given) in &self.languages {
            if Language::parse(tag).as_ref() == Some(language) {
                return given.clone();
            }
        }
        LanguageConfig::default()
    }

    fn section(&self, name: &str, usual_command: &str) -> Section {
        let given = self.sections.get(name).cloned().unwrap_or_default();
        let command = given.command.as_deref().unwrap_or(usual_command);
        Section {
            name: name.to_owned(),
            command: command.trim_start_matches('/').to_owned(),
            folder: given.folder.map(|folder| paths::join(&[&folder])),
            style: given.style,
            tags: given.tags,
            url: given.url,
            front_matter: given.front_matter,
        }
    }

    fn check(&self) -> Result<(), String> {
        self.check_paths()?;
        self.check_commands()?;
        if let Some(Channel::Name(name)) = &self.channel
            && !regex!(r"^(@\w+|-?[0-9]+)$").is_match(name)
        {
            return Err(format!(
                "channel = \"{name}\" must be \"@name\" or a numeric id"
            ));
        }
        if self.feeds.len() > limits::FEEDS {
            return Err(format!("feeds may list at most {}", limits::FEEDS));
        }
        for feed in &self.feeds {
            if !regex!(r"^https?://\S+$").is_match(feed) {
                return Err(format!("the feed \"{feed}\" must start with https://"));
            }
        }
        Ok(())
    }

    fn check_paths(&self) -> Result<(), String> {
        let mut folders = Vec::new();
        folders.extend(&self.content);
        folders.extend(&self.images);
        folders.extend(self.sections.keys());
        folders.extend(self.sections.values().flat_map(|section| &section.folder));
        folders.extend(
            self.languages
                .values()
                .flat_map(|language| &language.folder),
        );
        for folder in folders {
            if regex!(r"(^|/)\.[^/]|[\\:\x00-\x1f]").is_match(folder) {
                return Err(format!(
                    "\"{folder}\" must be a folder inside the repository, such as \"docs/notes\""
                ));
            }
        }
        for suffix in self
            .languages
            .values()
            .flat_map(|language| &language.suffix)
        {
            if !regex!(r"^[\w.-]*$").is_match(suffix) {
                return Err(format!(
                    "suffix = \"{suffix}\" must be part of a file name, such as \".en\""
                ));
            }
        }
        Ok(())
    }

    fn check_commands(&self) -> Result<(), String> {
        let mut taken = HashSet::new();
        for Section { name, command, .. } in self.sections() {
            if !regex!(r"^[a-z0-9_]{1,32}$").is_match(&command) {
                return Err(format!(
                    "[sections.{name}] needs command = \"...\" of 1 to 32 of a-z, 0-9 and _"
                ));
            }
            if !taken.insert(command.clone()) {
                return Err(format!(
                    "[sections.{name}] needs a command of its own: /{command} is taken"
                ));
            }
        }
        Ok(())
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

fn generator_by_name<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<&'static dyn Generator>, D::Error> {
    let name = String::deserialize(input)?;
    if let Some(generator) = generators::named(&name) {
        return Ok(Some(generator));
    }
    let known = generators::ALL.map(|generator| generator.name().to_lowercase());
    Err(Error::custom(format!(
        "unknown generator `{name}`, expected one of {}",
        known.join(", ")
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_named() {
        let cases = [
            ("generator = 'gatsby'", "expected one of vitepress"),
            ("images = '../up'", "inside the repository"),
            ("[languages.en]\nsuffix = '/en'", "part of a file name"),
            ("[sections.til]\ncommand = 'post'", "/post is taken"),
            ("[sections.Today]", "needs command"),
            ("channel = 'my blog'", "@name"),
            ("feeds = ['example.com']", "https://"),
        ];
        for (text, expected) in cases {
            let Err(Problem::BadConfig(message)) = Config::parse(text) else {
                panic!("{text} was accepted")
            };
            assert!(message.contains(expected), "{message}");
        }
    }
}
