//! What is worth remembering about a file, so that it need not be read again.

use super::front_matter::{DATE_KEYS, FrontMatter, TITLE_KEYS};
use super::generator::{Generator, HIDDEN_SUFFIX, Hiding};
use super::layout::split_extension;
use super::links::{self, Form};
use super::page::Stamp;
use super::percent::decode;
use super::tree::{BlobId, file_name};
use super::{Site, article, detect};
use crate::pattern::regex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Larger files are generated, not written.
const SOURCE_FILE_BYTES: u64 = 300_000;

/// Depends only on the file's content and the site's origin, so it can be kept by blob id.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slug: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
    /// Which of `draft: true` and `published: false` it has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hiding_keys: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stamp: Option<Stamp>,
    /// Link targets that may lead to this site. A template's argument starts with [`TEMPLATE`].
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub links: BTreeSet<String>,
    /// Targets outside links, which the bot does not edit: in front matter, includes and bare addresses.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub mentions: BTreeSet<String>,
    /// The last word of every image name that it mentions, anywhere and in any syntax.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub images: BTreeSet<String>,
}

pub const TEMPLATE: &str = "template:";

impl Facts {
    pub fn of(text: &str, origin: Option<&str>) -> Self {
        let (front, body) = FrontMatter::split(text).unwrap_or((None, text));
        let front = front.unwrap_or_default();
        let host = origin.and_then(|origin| origin.split_once("://")).map(|(_, host)| host);
        let is_ours = |target: &str| !target.contains("://") || host.is_some_and(|host| target.contains(host));
        let targets =
            links::find(body).into_iter().filter(|link| is_ours(&link.target) && !link.target.starts_with('#'));
        let flagged = |key: &&str| front.value(key) == Some((*key == "draft").into());
        Self {
            title: (front.text_among(TITLE_KEYS).or_else(|| Some(article::leading_heading(body)?.0)))
                .unwrap_or_default(),
            date: front.text_among(DATE_KEYS),
            slug: front.text("slug"),
            url: front.text_among(&["url", "permalink"]),
            categories: match front.value("categories") {
                Some(serde_json::Value::String(words)) => words.split_whitespace().map(str::to_owned).collect(),
                _ => front.key_among(&["categories", "category"]).map(|key| front.list(key)).unwrap_or_default(),
            },
            hiding_keys: ["draft", "published"].into_iter().filter(flagged).map(str::to_owned).collect(),
            stamp: Stamp::read(&front),
            links: targets
                .map(
                    |link| if link.form == Form::Template { format!("{TEMPLATE}{}", link.target) } else { link.target },
                )
                .collect(),
            mentions: mentions(text).filter(|target| is_ours(target)).collect(),
            images: image_words(text),
        }
    }

    pub fn is_hidden_on(&self, generator: Generator) -> bool {
        matches!(generator.hiding(), Hiding::Flag { key, .. } if self.hiding_keys.iter().any(|own| own == key))
    }
}

fn mentions(text: &str) -> impl Iterator<Item = String> {
    let mention =
        regex!(r#"(?m)^[ -]*link: *["']?([^"'\n]+)|@include: *(\S+?\.md)|^<<< *(\S+\.md)|(?:^|[^:]\s)(https?://\S+)"#);
    mention
        .captures_iter(text)
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str().trim().to_owned()))
}

/// Two names that end in the same word count as one, which can only keep an image, never lose it.
pub fn image_words(text: &str) -> BTreeSet<String> {
    let endings = regex!(r"(?i-u)\.(png|jpe?g|gif|webp|avif|svg)\b").find_iter(text);
    let word = |ending: regex::Match| {
        let start =
            text[..ending.start()].trim_end_matches(|letter: char| letter.is_alphanumeric() || "%-_".contains(letter));
        let name = decode(&text[start.len()..ending.end()]).to_lowercase();
        let stem_end = name.rfind('.').unwrap_or_default();
        let word_start =
            name[..stem_end].trim_end_matches(|letter: char| letter.is_alphanumeric() || "-_".contains(letter));
        name[word_start.len()..].to_owned()
    };
    endings.map(word).collect()
}

impl Site {
    /// Pages, hidden posts, and the templates and styles that might use an image.
    pub fn fact_sources(&self) -> impl Iterator<Item = (&str, &BlobId)> {
        let source = regex!(r"\.(vue|astro|html|s?css|m?[jt]sx?|ya?ml|toml|json)$");
        let files = self.tree.files().filter(move |(path, file)| {
            if split_extension(path.strip_suffix(HIDDEN_SUFFIX).unwrap_or(path)).is_some() {
                return !path.contains("node_modules/");
            }
            let is_written = file.size <= SOURCE_FILE_BYTES && !file_name(path).contains("lock");
            is_written && source.is_match(path) && !detect::is_vendored(path)
        });
        files.map(|(path, file)| (path, &file.id))
    }
}
