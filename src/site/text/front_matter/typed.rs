//! Reading front matter that was typed on a phone and is not quite YAML or TOML, such as `title: 회고: 첫 달`.

use super::entry::{Entry, Format};
use regex::regex;

pub fn entries(source: &str, format: Format) -> Vec<Entry> {
    let key_line = match format {
        Format::Toml => regex!(r#"^([ \t]*)["']?([\w.-]+)["']?[ \t]*="#),
        Format::Yaml | Format::Json => {
            regex!(r#"^([ \t]*)["']?(\w[\w.-]*(?: \w+)?)["']?[ \t]*[:：]"#)
        }
    };
    let mut entries: Vec<Entry> = Vec::new();
    let mut first_indent = None;
    let mut is_in_tables = false;
    for line in source.split_inclusive('\n') {
        is_in_tables |= format == Format::Toml && line.starts_with('[');
        let key = key_line
            .captures(line)
            .filter(|key| key[1].len() <= *first_indent.get_or_insert(key[1].len()));
        if is_in_tables || line.starts_with('#') || line.trim().is_empty() {
            entries.push(Entry::keyless(line));
        } else if let Some(key) = key {
            let value = key[0].len()..end_of_value(line).max(key[0].len());
            entries.push(Entry {
                key: key[2].to_owned(),
                lines: line.to_owned(),
                value,
                items: Vec::new(),
            });
        } else {
            continue_last_key(&mut entries, line);
        }
    }
    entries
}

/// Takes into the value what YAML reads as a comment, if no space follows its `#`.
pub fn keep_hashtags(entry: &mut Entry) {
    let is_delimited =
        entry.source().trim_start().starts_with(['"', '\'', '[']) || entry.source().contains('\n');
    let after = &entry.lines[entry.value.end..];
    if !entry.key.is_empty() && !is_delimited && regex!(r"\A[ \t]*#\S").is_match(after) {
        entry.value.end += end_of_value(after);
    }
}

/// The comments and blank lines in between become part of it too.
fn continue_last_key(entries: &mut Vec<Entry>, line: &str) {
    let Some(position) = entries.iter().rposition(|entry| !entry.key.is_empty()) else {
        entries.push(Entry::keyless(line));
        return;
    };
    let between: String = entries
        .drain(position + 1..)
        .map(|entry| entry.lines)
        .collect();
    let entry = &mut entries[position];
    entry.lines.push_str(&between);
    entry.value.end = entry.lines.len() + line.trim_end().len();
    entry.lines.push_str(line);
}

fn end_of_value(line: &str) -> usize {
    let comment = regex!(r#"\s+# [^"']*$"#).find(line);
    comment.map_or(line.trim_end().len(), |comment| comment.start())
}
