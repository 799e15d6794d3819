//! What is worth remembering about a file, so that it need not be read again.

use super::front_matter::{DATE_KEYS, FrontMatter, TITLE_KEYS};
use super::generator::{Generator, HIDDEN_SUFFIX, Hiding};
use super::layout::split_extension;
use super::links::{self, Form};
use super::stamp::Stamp;
use super::tree::{BlobId, file_name};
use super::{Site, article, image_names};
use regex::regex;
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
    /// The images that its front matter names.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub covers: BTreeSet<String>,
    /// Every image that it mentions, as [`image_names`] knows them.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub images: BTreeSet<String>,
}

/// Raised whenever [`Facts::of`] learns something new, so that stored facts are taken again.
pub const EDITION: u32 = 2;

pub const TEMPLATE: &str = "template:";

impl Facts {
    pub fn of(text: &str, origin: Option<&str>) -> Self {
        let (front, body) = FrontMatter::split(text).unwrap_or((None, text));
        let front = front.unwrap_or_default();
        let host = origin
            .and_then(|origin| origin.split_once("://"))
            .map(|(_, host)| host);
        let is_ours = |target: &str| {
            !target.contains("://") || host.is_some_and(|host| target.contains(host))
        };
        let targets = links::find(body)
            .into_iter()
            .filter(|link| is_ours(&link.target) && !link.target.starts_with('#'));
        let flagged = |key: &&str| front.value(key) == Some((*key == "draft").into());
        Self {
            title: (front
                .text_among(TITLE_KEYS)
                .or_else(|| Some(article::leading_heading(body)?.0)))
            .unwrap_or_default(),
            date: front.text_among(DATE_KEYS),
            slug: front.text("slug"),
            url: front.text_among(&["url", "permalink"]),
            categories: match front.value("categories") {
                Some(serde_json::Value::String(words)) => {
                    words.split_whitespace().map(str::to_owned).collect()
                }
                _ => front
                    .key_among(&["categories", "category"])
                    .map(|key| front.list(key))
                    .unwrap_or_default(),
            },
            hiding_keys: ["draft", "published"]
                .into_iter()
                .filter(flagged)
                .map(str::to_owned)
                .collect(),
            stamp: Stamp::read(&front),
            links: targets
                .map(|link| {
                    if link.form == Form::Template {
                        format!("{TEMPLATE}{}", link.target)
                    } else {
                        link.target
                    }
                })
                .collect(),
            mentions: mentions(text).filter(|target| is_ours(target)).collect(),
            covers: covers(&text[..text.len() - body.len()]),
            images: image_names::mentioned_in(text),
        }
    }

    pub fn is_hidden_on(&self, generator: Generator) -> bool {
        matches!(generator.hiding(), Hiding::Flag { key, .. } if self.hiding_keys.iter().any(|own| own == key))
    }
}

fn mentions(text: &str) -> impl Iterator<Item = String> {
    let mention = regex!(
        r#"(?m)^[ -]*link: *["']?([^"'\n]+)|@include: *(\S+?\.md)|^<<< *(\S+\.md)|(?:^|[^:]\s)(https?://\S+)"#
    );
    mention.captures_iter(text).filter_map(|found| {
        Some(
            found
                .iter()
                .skip(1)
                .flatten()
                .next()?
                .as_str()
                .trim()
                .to_owned(),
        )
    })
}

fn covers(front_matter: &str) -> BTreeSet<String> {
    let image =
        regex!(r#"(?im)[:=-] +["']?([^\s"':][^"':\n]*\.(?:png|jpe?g|gif|webp|avif|svg))\b"#);
    image
        .captures_iter(front_matter)
        .map(|found| found[1].to_owned())
        .collect()
}

impl Site {
    /// Pages, hidden posts, and whatever else might use an image: templates, styles, scripts and data, a theme's too.
    pub fn fact_sources(&self) -> impl Iterator<Item = (&str, &BlobId)> {
        let sources = self
            .tree
            .files()
            .filter(|(path, file)| is_fact_source(path, file.size));
        sources.map(|(path, file)| (path, &file.id))
    }
}

fn is_fact_source(path: &str, size: u64) -> bool {
    let is_in = |folders: &[&str]| path.split('/').any(|name| folders.contains(&name));
    if is_in(&["node_modules"]) {
        return false;
    }
    if split_extension(path.strip_suffix(HIDDEN_SUFFIX).unwrap_or(path)).is_some() {
        return true;
    }
    let source = regex!(
        r"(?x)\.( vue | astro | svelte | [xs]?html? | gohtml | liquid | njk | ejs | hbs | pug | erb | haml | twig | tmpl
            | css | s[ac]ss | less | styl | [cm]?[jt]sx? | rb | py | php | sh
            | ya?ml | toml | json[c5]? | webmanifest | xml | csv | txt | rst | adoc | org | ipynb )$"
    );
    let is_lock_file = regex!(r"[.-]lock\.|^lock\.").is_match(file_name(path));
    size <= SOURCE_FILE_BYTES
        && source.is_match(path)
        && !is_lock_file
        && !is_in(&["_site", "dist"])
}
