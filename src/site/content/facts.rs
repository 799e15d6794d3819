//! What is worth remembering about a file, so that it need not be read again.

use super::stamp::Stamp;
use super::{article, image_names};
use crate::site::generators::place::{EXPIRY_KEY, FLAGS, Hiding};
use crate::site::ids::BlobId;
use crate::site::paths;
use crate::site::text::front_matter::{
    CATEGORY_KEYS, FrontMatter, IDENTITY_KEYS, LANGUAGE_KEYS, TAG_KEYS, TITLE_KEYS,
};
use crate::site::text::links::{self, Form};
use crate::site::text::spans;
use crate::site::text::syntax::Syntax;
use crate::site::tree::Tree;
use regex::regex;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};

/// Raised whenever [`Facts::of`] learns something new, so that stored facts are taken again.
pub const EDITION: u32 = 5;
/// Marks a template tag's argument among the links.
pub const TEMPLATE_MARK: &str = "template:";

/// Marks the name or title that a tag calls a post by.
pub const POST_NAME_MARK: &str = "post-name:";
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Whether the categories are one text under `categories`, which Jekyll splits at its spaces.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_unsplit_categories: bool,
    /// As its front matter states it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// What it shares with its translations, whatever their files are called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
    /// Hugo's build options give it no page of its own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unrendered: bool,
    /// Which flags it has that hide a page on some site.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hiding_keys: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stamp: Option<Stamp>,
    /// Link targets that may lead to this site.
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

pub type FactsByBlob = HashMap<BlobId, Facts>;

impl Facts {
    pub fn of(text: &str, origin: Option<&str>) -> Self {
        let (front, body) = FrontMatter::split_leniently(text);
        let heading = || Some(article::leading_heading(body)?.0);
        Self {
            title: front
                .text_among(TITLE_KEYS)
                .or_else(heading)
                .unwrap_or_default(),
            date: front.date(),
            slug: front.text_among(&["abbrlink", "slug"]),
            url: front.text_among(&["url", "permalink"]),
            categories: front
                .key_among(CATEGORY_KEYS)
                .map(|key| front.list(key))
                .unwrap_or_default(),
            tags: front
                .key_among(TAG_KEYS)
                .map(|key| front.list(key))
                .unwrap_or_default(),
            has_unsplit_categories: front
                .value("categories")
                .is_some_and(|value| value.is_string()),
            language: front.text_among(LANGUAGE_KEYS),
            identity: front
                .text_among(IDENTITY_KEYS)
                .filter(|text| !text.contains("://")),
            expires: front.text(EXPIRY_KEY),
            is_unrendered: is_unrendered(&front),
            hiding_keys: hiding_keys(&front),
            stamp: Stamp::read(&front),
            links: own_links(body, origin),
            mentions: own_mentions(text, origin),
            covers: covers(&text[..text.len() - body.len()]),
            images: image_names::mentioned_in(text),
        }
    }

    pub fn is_hidden_by(&self, hiding: Hiding) -> bool {
        hiding
            .flag()
            .is_some_and(|flag| self.hiding_keys.iter().any(|own| own == flag.key))
    }

    pub fn categories(&self, syntax: &dyn Syntax) -> Vec<String> {
        if !self.has_unsplit_categories || !syntax.splits_tags_at_spaces() {
            return self.categories.clone();
        }
        let words = self
            .categories
            .iter()
            .flat_map(|text| text.split_whitespace());
        words.map(str::to_owned).collect()
    }
}

/// Pages, hidden posts, and whatever else might use an image: templates, styles, scripts and data, a theme's too.
pub fn sources(tree: &Tree) -> impl Iterator<Item = (&str, &BlobId)> {
    let sources = tree
        .files()
        .filter(|(path, file)| is_source(path, file.size));
    sources.map(|(path, file)| (path, &file.id))
}

fn is_source(path: &str, size: u64) -> bool {
    if paths::passes_through(path, &["node_modules"]) {
        return false;
    }
    if paths::is_markdown(paths::shown(path)) {
        return true;
    }
    let source = regex!(
        r"(?x)\.( vue | astro | svelte | [xs]?html? | gohtml | liquid | njk | ejs | hbs | pug | erb | haml | twig | tmpl
            | css | s[ac]ss | less | styl | [cm]?[jt]sx? | rb | py | php | sh
            | ya?ml | toml | json[c5]? | webmanifest | xml | csv | txt | rst | adoc | org | ipynb )$"
    );
    let is_lock_file = regex!(r"[.-]lock\.|^lock\.").is_match(paths::file_name(path));
    let is_built = paths::passes_through(path, &["_site", "dist"]);
    size <= SOURCE_FILE_BYTES && source.is_match(path) && !is_lock_file && !is_built
}

fn is_unrendered(front: &FrontMatter) -> bool {
    let options = front
        .value("build")
        .or(front.value("_build"))
        .unwrap_or_default();
    let render = &options["render"];
    let is_off = *render == false || ["false", "never", "link"].iter().any(|word| render == word);
    is_off || front.value("headless") == Some(true.into())
}

fn hiding_keys(front: &FrontMatter) -> Vec<String> {
    let mut keys = Vec::new();
    for flag in FLAGS {
        let value = front.value(flag.key);
        // Hugo takes the word in quotes too.
        if value == Some(flag.hides.into()) || value == Some("true".into()) && flag.hides {
            keys.push(flag.key.to_owned());
        }
    }
    keys
}

fn own_links(body: &str, origin: Option<&str>) -> BTreeSet<String> {
    let mut targets = BTreeSet::new();
    for link in links::find(body) {
        if link.target.starts_with('#') || !may_be_on(origin, &link.target) {
            continue;
        }
        let mark = match link.form {
            Form::Template => TEMPLATE_MARK,
            Form::PostName => POST_NAME_MARK,
            _ => "",
        };
        targets.insert(format!("{mark}{}", link.target));
    }
    targets
}

fn own_mentions(text: &str, origin: Option<&str>) -> BTreeSet<String> {
    let mention = regex!(
        r#"(?m)^[ -]*link: *["']?([^"'\n]+)|@include: *(\S+?\.md)|^<<< *(\S+\.md)|(?:^|[^:]\s)(https?://\S+)"#
    );
    let mut targets = BTreeSet::new();
    for found in mention.captures_iter(text) {
        if let Some(target) = spans::first_group(&found)
            && may_be_on(origin, target.as_str())
        {
            targets.insert(target.as_str().trim().to_owned());
        }
    }
    targets
}

fn may_be_on(origin: Option<&str>, target: &str) -> bool {
    if !target.contains("://") {
        return true;
    }
    origin
        .and_then(|origin| origin.split_once("://"))
        .is_some_and(|(_, host)| target.contains(host))
}

fn covers(front_matter: &str) -> BTreeSet<String> {
    let image =
        regex!(r#"(?im)[:=-] +["']?([^\s"':][^"':\n]*\.(?:png|jpe?g|gif|webp|avif|svg))\b"#);
    image
        .captures_iter(front_matter)
        .map(|found| found[1].to_owned())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_that_may_lead_to_the_site_are_kept() {
        let cases = [
            ("[a](../x.md)", Some("../x.md")),
            ("[a](http://blog.test/x)", Some("http://blog.test/x")),
            ("[a]({% post_url x %})", Some("template:x")),
            ("[a](https://other.test/x)", None),
            ("[a](#x)", None),
        ];
        for (text, expected) in cases {
            let facts = Facts::of(text, Some("https://blog.test"));
            assert_eq!(facts.links.first().map(String::as_str), expected);
        }
    }
}
