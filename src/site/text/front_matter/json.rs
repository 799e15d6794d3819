//! Front matter that is a JSON object, as Hugo allows.

use super::entry::Entry;
use regex::regex;
use serde_json::value::RawValue;
use std::collections::HashMap;

/// An object with none of these is the start of a page's text.
const TELLING_KEYS: [&str; 3] = ["title", "date", "draft"];

pub struct Object<'a> {
    pub opening: &'a str,
    /// Each without the comma that follows it.
    pub entries: Vec<Entry>,
    pub closing: &'a str,
    pub rest: &'a str,
}

pub fn split(text: &str) -> Option<Object<'_>> {
    let opening = regex!(r"\A\u{feff}?\s*\{").find(text)?;
    let mut objects = serde_json::Deserializer::from_str(&text[opening.end() - 1..]).into_iter();
    let values: HashMap<String, &RawValue> = objects.next()?.ok()?;
    let is_telling = |key: &String| TELLING_KEYS.contains(&key.to_lowercase().as_str());
    if !values.keys().any(is_telling) {
        return None;
    }
    let mut located = Vec::new();
    for (key, value) in values {
        // A raw value is a slice of the text itself.
        let start = value.get().as_ptr().addr() - text.as_ptr().addr();
        located.push((start, start + value.get().len(), key));
    }
    located.sort();

    let mut entries = Vec::new();
    let mut read_to = opening.end();
    for (start, end, key) in located {
        let after_colon = text[..start].rfind(':')? + 1;
        let comma = regex!(r"\A\s*,").find(&text[end..]);
        let entry_end = end + comma.map_or(0, |comma| comma.len() - 1);
        entries.push(Entry {
            key,
            lines: text[read_to..entry_end].to_owned(),
            value: after_colon - read_to..end - read_to,
            items: Vec::new(),
        });
        read_to = end + comma.map_or(0, |comma| comma.len());
    }
    let closing = regex!(r"\A\s*\}[ \t]*(\r?\n|\z)").find(&text[read_to..])?;
    Some(Object {
        opening: opening.as_str(),
        entries,
        closing: closing.as_str(),
        rest: &text[read_to + closing.end()..],
    })
}

pub fn source(entries: &[Entry]) -> String {
    let each: Vec<_> = entries.iter().map(|entry| entry.lines.as_str()).collect();
    each.join(",")
}
