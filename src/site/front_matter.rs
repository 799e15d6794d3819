//! Front matter as its own lines, so that changing one key leaves every other byte alone.

use super::Problem;
use super::text::one_line;
use crate::pattern::regex;
use serde_json::Value;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct FrontMatter {
    is_toml: bool,
    entries: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq)]
struct Entry {
    /// Empty for a comment, and for TOML's tables.
    key: String,
    lines: String,
    value_at: usize,
}

impl FrontMatter {
    /// The front matter, if the text starts with any, and the rest.
    pub fn split(text: &str) -> Result<(Option<Self>, &str), Problem> {
        // Phone keyboards turn three hyphens into dashes.
        let opening = regex!(r"\A\u{feff}?\s*(-{3,}|\+{3}|[—–]-?|-[—–])[ \t\u{a0}]*\r?\n");
        let Some(found) = opening.captures(text) else { return Ok((None, text)) };
        let (is_toml, rest) = (&found[1] == "+++", &text[found[0].len()..]);
        if !regex!(r#"\A(\s*#.*\n)*\s*(["']?[\w.-]+["']?[ \t]*[:：=]|---|\+\+\+)"#).is_match(rest) {
            return Ok((None, text));
        }
        let closing = regex!(r"(?m)^ ?(-{3,}|\+{3}|\.{3}|[—–]-?|-[—–])[ \t\u{a0}]*(\r?\n|\z)");
        let closing = closing.find(rest).ok_or(Problem::UnclosedFrontMatter)?;
        Ok((Some(Self::parse(&rest[..closing.start()], is_toml)), &rest[closing.end()..]))
    }

    fn parse(lines: &str, is_toml: bool) -> Self {
        let key_line = if is_toml {
            regex!(r#"^([ \t]*)["']?([\w.-]+)["']?[ \t]*="#)
        } else {
            regex!(r#"^([ \t]*)["']?(\w[\w.-]*(?: \w+)?)["']?[ \t]*[:：]"#)
        };
        let (mut entries, mut indent, mut in_tables) = (Vec::<Entry>::new(), None, false);
        for line in lines.split_inclusive('\n') {
            let starts_tables = is_toml && !in_tables && line.starts_with('[');
            in_tables |= starts_tables;
            let key = key_line.captures(line).filter(|found| found[1].len() <= *indent.get_or_insert(found[1].len()));
            match (key.filter(|_| !in_tables), entries.last_mut()) {
                (Some(key), _) => {
                    entries.push(Entry { key: key[2].into(), lines: line.into(), value_at: key[0].len() });
                }
                (None, Some(last)) if !starts_tables && !line.starts_with('#') => last.lines.push_str(line),
                (None, _) => entries.push(Entry { key: String::new(), lines: line.into(), value_at: 0 }),
            }
        }
        Self { is_toml, entries }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.key.as_str()).filter(|key| !key.is_empty())
    }

    /// The first of `names` that is present, as it is spelled here.
    pub fn key_among(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.keys().find(|key| key.eq_ignore_ascii_case(name)))
    }

    /// A value that is not valid YAML is taken as the text that was typed.
    pub fn value(&self, key: &str) -> Option<Value> {
        let source = self.source(key)?;
        let parsed = if self.is_toml {
            toml::from_str::<Value>(&format!("v ={source}")).ok()
        } else {
            serde_saphyr::from_str::<Value>(&format!("v: {}", source.replace('\t', "  "))).ok()
        };
        let is_toml_date = |value: &Value| self.is_toml && value.is_object() && !source.contains('{');
        let value = parsed.map(|mut table| table["v"].take()).filter(|value| !is_toml_date(value));
        Some(value.unwrap_or_else(|| source.trim().into()))
    }

    /// A line of text. Unless it is quoted it is taken as typed, so that `1.10` and `Day #3: [x]` survive.
    pub fn text(&self, key: &str) -> Option<String> {
        let source = self.source(key)?.trim();
        let text = match source.starts_with(['"', '\'', '>', '|']).then(|| self.value(key)).flatten() {
            Some(Value::String(text)) => text,
            _ => source.to_owned(),
        };
        Some(one_line(&text)).filter(|text| !text.is_empty())
    }

    pub fn text_among(&self, names: &[&str]) -> Option<String> {
        self.text(self.key_among(names)?)
    }

    /// A list, or words separated by commas, or hashtags.
    pub fn list(&self, key: &str) -> Vec<String> {
        let items = match self.value(key) {
            Some(Value::Array(items)) => {
                items.into_iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned)).collect()
            }
            _ => regex!(r"[,，、;]|(^|\s)[#-]")
                .split(&self.text(key).unwrap_or_default())
                .map(str::to_owned)
                .collect::<Vec<_>>(),
        };
        let clean = |item: &String| one_line(item.trim_matches([' ', '[', ']', '"', '\'']));
        items.iter().map(clean).filter(|item| !item.is_empty()).collect()
    }

    /// A key that is given twice with different values.
    pub fn repeated_key(&self) -> Option<&str> {
        let differs =
            |entry: &&Entry| self.source(&entry.key).is_some_and(|first| first.trim() != entry.source().trim());
        self.entries.iter().filter(|entry| !entry.key.is_empty()).find(differs).map(|entry| entry.key.as_str())
    }

    /// Writes JSON, which both YAML and TOML read. A date stays bare, so that it is read as one.
    pub fn set(&mut self, key: &str, value: &Value) {
        let is_date = |text: &str| regex!(r"^\d{4}-\d\d-\d\d(T[\d:]{8}(Z|[+-]\d\d:\d\d))?$").is_match(text);
        let written = match value {
            Value::String(text)
                if is_date(text) && !TITLE_KEYS.iter().chain(DESCRIPTION_KEYS).any(|name| *name == key) =>
            {
                text.clone()
            }
            Value::Array(items) => format!("[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")),
            other => other.to_string(),
        };
        let written = regex!(r"[\u{7f}-\u{9f}\u{2028}\u{2029}\u{fffe}\u{ffff}]").replace_all(&written, " ");
        let head = format!("{key}{}", if self.is_toml { " =" } else { ":" });
        let entry = Entry { key: key.into(), lines: format!("{head} {written}\n"), value_at: head.len() };
        match self.entries.iter().position(|old| old.key.eq_ignore_ascii_case(key)) {
            Some(at) => self.entries[at] = entry,
            None => self.entries.insert(self.end_of_keys(), entry),
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.entries.retain(|entry| !entry.key.eq_ignore_ascii_case(key));
    }

    /// The rest of the comment that starts with `lead`.
    pub fn comment(&self, lead: &str) -> Option<&str> {
        self.entries.iter().find_map(|entry| entry.lines.strip_prefix("# ")?.strip_prefix(lead)?.lines().next())
    }

    pub fn remove_comment(&mut self, lead: &str) {
        self.entries.retain(|entry| !entry.lines.starts_with(&format!("# {lead}")));
    }

    pub fn set_comment(&mut self, lead: &str, rest: &str) {
        self.remove_comment(lead);
        let comment = Entry { key: String::new(), lines: format!("# {lead}{rest}\n"), value_at: 0 };
        self.entries.insert(self.end_of_keys(), comment);
    }

    pub fn render(&self) -> String {
        let fence = if self.is_toml { "+++" } else { "---" };
        format!("{fence}\n{}{fence}\n", self.entries.iter().map(|entry| entry.lines.as_str()).collect::<String>())
    }

    fn source(&self, key: &str) -> Option<&str> {
        self.entries.iter().find(|entry| entry.key.eq_ignore_ascii_case(key)).map(Entry::source)
    }

    fn end_of_keys(&self) -> usize {
        self.entries.iter().rposition(|entry| !entry.key.is_empty()).map_or(0, |last| last + 1)
    }
}

impl Entry {
    fn source(&self) -> &str {
        &self.lines[self.value_at..]
    }
}

pub const TITLE_KEYS: &[&str] = &["title"];
pub const DESCRIPTION_KEYS: &[&str] = &["description", "summary", "excerpt"];
pub const DATE_KEYS: &[&str] =
    &["date", "pubDate", "pubDatetime", "publishDate", "publishedAt", "created", "createdAt"];
pub const TAG_KEYS: &[&str] = &["tags", "tag", "keywords"];
