//! A generator's own settings, from TOML, YAML or JSON.

use super::project::Project;
use crate::site::problem::Problem;
use crate::site::text::front_matter;
use serde_json::Value;

static NOTHING: Value = Value::Null;

#[derive(Default)]
pub struct Settings(Value);

impl Settings {
    /// Lays a file's keys over those that are there, inside the table that `under` names.
    pub fn add_file(
        &mut self,
        project: Project,
        path: &str,
        under: &[&str],
    ) -> Result<(), Problem> {
        let text = project.files.text(path).unwrap_or_default();
        let text = text.trim_start_matches('\u{feff}');
        let parsed = if path.ends_with(".toml") {
            toml::from_str(text).map_err(|error| error.message().to_owned())
        } else {
            front_matter::first_yaml_document(text)
        };
        let mut value = parsed.map_err(|why| Problem::UnreadableSettings {
            path: path.to_owned(),
            why,
        })?;
        // A file that is named after a table may repeat that name as its only key.
        if let (Some(name), Value::Object(table)) = (under.last(), &value)
            && table.len() == 1
            && let Some(inner) = table.get(*name)
        {
            value = inner.clone();
        }
        for key in under.iter().rev() {
            value = serde_json::json!({ *key: value });
        }
        merge(&mut self.0, value);
        Ok(())
    }

    /// Keys match in any letter case. Null for one that is absent.
    pub fn get(&self, path: &[&str]) -> &Value {
        path.iter().fold(&self.0, |value, key| field(value, key))
    }

    /// `None` for an empty text too.
    pub fn text(&self, path: &[&str]) -> Option<&str> {
        self.get(path).as_str().filter(|text| !text.is_empty())
    }

    /// A list's texts, or a lone one.
    pub fn texts(&self, path: &[&str]) -> Vec<&str> {
        match self.get(path) {
            Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
            other => Vec::from_iter(other.as_str()),
        }
    }

    pub fn list(&self, path: &[&str]) -> &[Value] {
        self.get(path).as_array().map_or(&[], Vec::as_slice)
    }

    pub fn keys(&self, path: &[&str]) -> Vec<&str> {
        let table = self.get(path).as_object().into_iter().flatten();
        table.map(|(key, _)| key.as_str()).collect()
    }

    pub fn is_on(&self, path: &[&str]) -> bool {
        let value = self.get(path);
        *value == true || *value == "true"
    }
}

pub fn field<'v>(table: &'v Value, name: &str) -> &'v Value {
    let mut fields = table.as_object().into_iter().flatten();
    match fields.find(|(key, _)| key.eq_ignore_ascii_case(name)) {
        Some((_, value)) => value,
        None => &NOTHING,
    }
}

fn merge(old: &mut Value, new: Value) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in new {
                let spelled = old.keys().find(|own| own.eq_ignore_ascii_case(&key));
                let key = spelled.cloned().unwrap_or(key);
                merge(old.entry(key).or_insert(Value::Null), value);
            }
        }
        (_, Value::Null) => {}
        (old, new) => *old = new,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::generators::project::tests::with_project;

    fn read(path: &str, text: &str) -> Result<Settings, Problem> {
        with_project(&[(path, text)], |project| {
            let mut settings = Settings::default();
            settings.add_file(project, path, &[]).map(|()| settings)
        })
    }

    #[test]
    fn a_file_is_read_as_leniently_as_its_generator_reads_it() {
        let files = [
            ("a.yml", "base: /old\nBase2: x\nbase: /a\n"),
            ("a.yml", "\u{feff}---\r\nbase : /a\r\n---\r\n"),
            ("a.yml", "shared: &s {base: /a}\n<<: *s\n"),
            (
                "a.yml",
                "404: x\nskip: !ruby/regexp /x/\nbase: /a\nempty:\n",
            ),
            ("a.toml", "BASE = '/a'\nsince = 2020-01-01"),
            ("a.json", "{\n\t\"base\": \"/a\"\n}"),
        ];
        for (path, text) in files {
            assert_eq!(
                read(path, text).unwrap().text(&["base"]),
                Some("/a"),
                "{text}"
            );
        }
    }

    #[test]
    fn a_broken_file_is_named() {
        let problem = read("a.toml", "base = ").err().unwrap();
        assert!(matches!(problem, Problem::UnreadableSettings { path, .. } if path == "a.toml"));
    }
}
