//! A generator's own settings, as far as they can be read without running them.

use crate::site::paths;
use regex::regex;
use serde_json::Value;

/// The files whose keys are at the top. Any other file is the table of its own name.
const MAIN_FILES: [&str; 3] = ["hugo", "config", "_config"];

#[derive(Default)]
pub struct Settings(Value);

impl Settings {
    /// From TOML, YAML or JSON files, each with its path. One that cannot be read is passed over.
    pub fn from_data_files(files: &[(&str, &str)]) -> Self {
        let mut all = serde_json::Map::new();
        for (path, text) in files {
            let parsed = if path.ends_with(".toml") {
                toml::from_str(text).ok()
            } else {
                serde_saphyr::from_str(text).ok()
            };
            let name = paths::base_name(path);
            match parsed {
                Some(Value::Object(table)) if MAIN_FILES.contains(&name) => all.extend(table),
                Some(table) => {
                    all.insert(name.to_owned(), table);
                }
                None => {}
            }
        }
        Self(all.into())
    }

    /// Adds the keys of a JavaScript configuration whose values are literal.
    pub fn add_script(&mut self, script: &str) {
        let script = without_comments(script);
        let literal = regex!(r#"\b(\w+)\s*:\s*(?:['"`]([^'"`$]*)['"`]|(true))"#);
        let mut depth = 0;
        let mut counted_to = 0;
        for found in literal.captures_iter(&script) {
            let start = found.get_match().start();
            depth += script[counted_to..start].matches('{').count() as isize;
            depth -= script[counted_to..start].matches('}').count() as isize;
            counted_to = start;
            // A sidebar has `base` keys of its own, deeper down.
            if depth <= 1 {
                let (_, [key, value]) = found.extract();
                self.set(key, value);
            }
        }
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.0[key] = value.into();
    }

    /// Keys match in any letter case.
    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        let mut value = &self.0;
        for name in path {
            let (_, inner) = value
                .as_object()?
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(name))?;
            value = inner;
        }
        Some(value)
    }

    pub fn text(&self, path: &[&str]) -> Option<&str> {
        self.get(path)?.as_str()
    }

    pub fn is_on(&self, path: &[&str]) -> bool {
        self.get(path) == Some(&Value::Bool(true))
    }
}

pub fn without_comments(script: &str) -> String {
    regex!(r"(?m)^\s*//.*$")
        .replace_all(script, "")
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_literal_at_the_top_of_a_script_is_a_setting() {
        let cases = [
            ("export default { base: '/a/' }", Some("/a/")),
            (
                "export default { sidebar: [{ base: '/b/' }], base: `/a/` }",
                Some("/a/"),
            ),
            ("export default {\n  // base: '/a/',\n}", None),
            ("export default { base: `/${name}/` }", None),
        ];
        for (script, expected) in cases {
            let mut settings = Settings::default();
            settings.add_script(script);
            assert_eq!(settings.text(&["base"]), expected, "{script}");
        }
    }

    #[test]
    fn a_split_configuration_reads_as_one() {
        let files = [
            ("hugo.yaml", "BaseURL: /a"),
            ("config/_default/languages.toml", "[en]\nweight = '1'"),
        ];
        let settings = Settings::from_data_files(&files);
        assert_eq!(settings.text(&["baseurl"]), Some("/a"));
        assert_eq!(settings.text(&["languages", "en", "weight"]), Some("1"));
    }
}
