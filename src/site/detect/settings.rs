//! The generator's own settings, as far as they can be read without running them.

use crate::site::Blog;
use crate::site::generator::Generator::{self, Astro, Hugo, Jekyll, VitePress};
use crate::site::tree::{self, join};
use regex::regex;
use serde_json::Value;
use std::collections::BTreeMap;

pub struct Settings(Value);

impl Settings {
    pub fn read(generator: Generator, root: &str, files: &BTreeMap<String, String>) -> Self {
        let mut all = serde_json::Map::new();
        for (path, text) in files
            .iter()
            .filter_map(|(path, text)| Some((tree::inside(path, root)?, text)))
        {
            let stem = tree::file_name(path).split('.').next().unwrap_or_default();
            let is_script = path.starts_with(".vitepress/config") || stem == "astro";
            let parsed = match generator {
                VitePress | Astro if is_script => Some(script_settings(text)),
                Hugo | Jekyll if path.ends_with(".toml") => toml::from_str(text).ok(),
                Hugo | Jekyll => serde_saphyr::from_str(text).ok(),
                VitePress | Astro => None,
            };
            match parsed {
                Some(Value::Object(top))
                    if is_script || matches!(stem, "hugo" | "config" | "_config") =>
                {
                    all.extend(top);
                }
                Some(part) => {
                    all.insert(stem.to_owned(), part);
                }
                None => {}
            }
        }
        Self(all.into())
    }

    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        path.iter().try_fold(&self.0, |table, name| {
            table
                .as_object()?
                .iter()
                .find_map(|(key, value)| key.eq_ignore_ascii_case(name).then_some(value))
        })
    }

    pub fn text(&self, path: &[&str]) -> Option<&str> {
        self.get(path)?.as_str()
    }

    /// The origin and base path. `BLOG_URL` comes first, and the site's own settings fill in what it leaves out.
    pub fn address(&self, blog: &Blog) -> (Option<String>, String) {
        let stated = ["baseURL", "url", "site"]
            .iter()
            .find_map(|key| url::Url::parse(self.text(&[key])?).ok());
        let own_base = ["base", "baseurl"]
            .iter()
            .find_map(|key| self.text(&[key]).filter(|base| !base.contains("://")));
        let bases = [
            blog.url.as_ref().map(url::Url::path),
            own_base,
            stated.as_ref().map(url::Url::path),
        ];
        let base = bases
            .into_iter()
            .flatten()
            .map(|base| join(&[base]))
            .find(|base| !base.is_empty());
        let origin = blog
            .url
            .as_ref()
            .or(stated.as_ref())
            .map(|url| url.origin().ascii_serialization());
        (
            origin,
            base.map(|base| format!("/{base}")).unwrap_or_default(),
        )
    }
}

/// Literal values of the few keys that matter, from a JavaScript configuration.
fn script_settings(script: &str) -> Value {
    let script = regex!(r"(?m)^\s*//.*$").replace_all(script, "");
    let setting = regex!(r#"\b(srcDir|base|site|cleanUrls)\s*:\s*(?:['"`]([^'"`$]*)['"`]|(true))"#);
    // A sidebar has `base` keys of its own, deeper down.
    let is_top_level =
        |at: usize| script[..at].matches('{').count() <= script[..at].matches('}').count() + 1;
    let top_level = setting
        .captures_iter(&script)
        .filter(|found| is_top_level(found.get_match().start()));
    let mut settings: Value = top_level
        .map(|found| found.extract().1)
        .map(|[key, value]| (key, value))
        .collect();
    if let Some(rewrite) =
        regex!(r#"['"]([\w-]+)/:\w+\*['"]\s*:\s*['"]:\w+\*['"]"#).captures(&script)
    {
        settings["servedAtRoot"] = rewrite[1].into();
    }
    settings
}
