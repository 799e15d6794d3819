//! Changing front matter, and checking with the real parser that nothing else changed.

use super::entry::{Entry, Format};
use super::{DESCRIPTION_KEYS, FrontMatter, TITLE_KEYS, grammar};
use crate::site::text::edits::Edits;
use crate::site::text::spans::{line_start, whole_lines};
use regex::regex;
use serde_json::Value;

impl FrontMatter {
    /// An existing key keeps its spelling, its place and its comment.
    pub fn set(&mut self, key: &str, value: &Value) {
        self.set_source(key, &written(key, value, self.format));
    }

    /// Without quotes a parser reads it as a date, if it has the form of one, and with them as text.
    pub fn set_date(&mut self, key: &str, date: &str, is_quoted: bool) {
        let may_be_bare = match self.format {
            Format::Yaml => true,
            Format::Toml => date.parse::<toml::value::Datetime>().is_ok(),
            Format::Json => false,
        };
        if may_be_bare && !is_quoted {
            self.set_source(key, date);
        } else {
            self.set_source(key, &Value::from(date).to_string());
        }
    }

    fn set_source(&mut self, key: &str, source: &str) {
        self.edited.push(key.to_owned());
        let position = self.position(key).unwrap_or_else(|| self.add_key(key));
        let entry = &mut self.entries[position];
        let old = entry.source();
        let gap = &old[..old.len() - old.trim_start_matches(' ').len()];
        let new = format!("{}{}", if gap.is_empty() { " " } else { gap }, source);
        entry.lines.replace_range(entry.value.clone(), &new);
        entry.value.end = entry.value.start + new.len();
        entry.items.clear();
    }

    /// Takes some items out of a list and adds others. The list keeps its form, and the other items their bytes.
    pub fn edit_list(&mut self, key: &str, removed: &[String], added: &[String]) {
        let own = self.list(key);
        let is_kept: Vec<_> = own.iter().map(|item| !removed.contains(item)).collect();
        let added: Vec<_> = added
            .iter()
            .filter(|item| !own.contains(item))
            .cloned()
            .collect();
        let mut wanted = own.clone();
        wanted.retain(|item| !removed.contains(item));
        wanted.extend(added.iter().cloned());
        if wanted == own {
            return;
        }
        if let Some(position) = self.position(key)
            && self.entries[position].items.len() == own.len()
            && let Some(lines) = with_items_edited(&self.entries[position], &is_kept, &added)
            && let Some(edited) = grammar::entries(&lines, self.format)
        {
            self.edited.push(key.to_owned());
            self.entries.splice(position..=position, edited);
        }
        if self.list(key) != wanted || wanted.is_empty() {
            self.set(key, &wanted.into());
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.edited.push(key.to_owned());
        self.entries
            .retain(|entry| !entry.key.eq_ignore_ascii_case(key));
    }

    pub fn remove_comment(&mut self, lead: &str) {
        self.entries
            .retain(|entry| !entry.lines.starts_with(&format!("# {lead}")));
    }

    pub fn set_comment(&mut self, lead: &str, rest: &str) {
        let start = format!("# {lead}");
        let comment = Entry::keyless(&format!("{start}{rest}\n"));
        match self
            .entries
            .iter()
            .position(|entry| entry.lines.starts_with(&start))
        {
            Some(position) => self.entries[position] = comment,
            None => self.entries.insert(self.end_of_keys(), comment),
        }
    }

    /// Whether a generator reads each edited key as it was set, and every other key as before.
    pub fn differs_only_as_edited(&self) -> bool {
        // What no parser accepts has no meaning to compare with, and its other lines are kept as they are.
        let Some(mut before) = grammar::table(&self.as_read, self.format) else {
            return true;
        };
        let Some(mut after) = grammar::table(&self.source(), self.format) else {
            return false;
        };
        let is_edited = |key: &String| {
            self.edited
                .iter()
                .any(|edited| edited.eq_ignore_ascii_case(key))
        };
        for (key, value) in after.iter().filter(|(key, _)| is_edited(key)) {
            let is_a_toml_date = self.format == Format::Toml
                && value.is_object()
                && self.value(key).is_some_and(|own| own.is_string());
            if self.value(key).as_ref() != Some(value) && !is_a_toml_date {
                return false;
            }
        }
        before.retain(|key, _| !is_edited(key));
        after.retain(|key, _| !is_edited(key));
        before == after
    }

    /// Returns the position of the new entry, which has no value yet.
    fn add_key(&mut self, key: &str) -> usize {
        let first = self.entries.iter().find(|entry| !entry.key.is_empty());
        let indent = first.map_or("", |first| {
            &first.lines[..first.lines.len() - first.lines.trim_start().len()]
        });
        let (head, end) = match self.format {
            Format::Yaml => (format!("{indent}{key}:"), "\n"),
            Format::Toml => (format!("{indent}{} =", toml_key(key)), "\n"),
            Format::Json => (format!("{indent}{}:", Value::from(key)), ""),
        };
        let entry = Entry {
            key: key.to_owned(),
            lines: format!("{head}{end}"),
            value: head.len()..head.len(),
            items: Vec::new(),
        };
        let position = self.end_of_keys();
        self.entries.insert(position, entry);
        position
    }

    fn end_of_keys(&self) -> usize {
        self.entries
            .iter()
            .rposition(|entry| !entry.key.is_empty())
            .map_or(0, |last| last + 1)
    }
}

fn toml_key(key: &str) -> String {
    if regex!(r"^[A-Za-z0-9_-]+$").is_match(key) {
        key.to_owned()
    } else {
        Value::from(key).to_string()
    }
}

/// As JSON, which YAML reads, and TOML too but for its tables. A date stays bare, so that it is read as one.
fn written(key: &str, value: &Value, format: Format) -> String {
    let is_date =
        |text: &str| regex!(r"^\d{4}-\d\d-\d\d(T[\d:]{8}(Z|[+-]\d\d:\d\d))?$").is_match(text);
    let holds_text = TITLE_KEYS.contains(&key) || DESCRIPTION_KEYS.contains(&key);
    let json = match value {
        Value::String(text) if is_date(text) && !holds_text && format != Format::Json => {
            text.clone()
        }
        Value::Object(_) | Value::Array(_) if format == Format::Toml => {
            toml::Value::try_from(value).map_or_else(|_| "{}".into(), |table| table.to_string())
        }
        Value::Array(items) => format!(
            "[{}]",
            items
                .iter()
                .map(Value::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        ),
        other => other.to_string(),
    };
    regex!(r"[\u{7f}-\u{9f}\u{2028}\u{2029}\u{fffe}\u{ffff}]")
        .replace_all(&json, " ")
        .into_owned()
}

/// `None` for an entry that is no list of items.
fn with_items_edited(entry: &Entry, is_kept: &[bool], added: &[String]) -> Option<String> {
    let lines = &entry.lines;
    let (first, last) = (entry.items.first()?, entry.items.last()?);
    let added = added
        .iter()
        .map(|item| Value::from(item.as_str()).to_string());
    let mut edits = Edits::default();
    let bullet = &lines[line_start(lines, last.start)..last.start];
    if bullet.trim() == "-" {
        for (item, is_kept) in entry.items.iter().zip(is_kept) {
            if !is_kept {
                edits.replace(whole_lines(lines, item), "");
            }
        }
        edits.insert(
            lines.len(),
            added
                .map(|item| format!("{bullet}{item}\n"))
                .collect::<String>(),
        );
        return Some(edits.apply(lines));
    }
    let separator = entry
        .items
        .get(1)
        .map_or(", ", |second| &lines[first.end..second.start]);
    let mut items = Vec::new();
    for (item, is_kept) in entry.items.iter().zip(is_kept) {
        if *is_kept {
            items.push(lines[item.clone()].to_owned());
        }
    }
    items.extend(added);
    edits.replace(
        first.start..last.end,
        items.join(if separator.contains('#') {
            ", "
        } else {
            separator
        }),
    );
    Some(edits.apply(lines))
}
