//! Reading front matter with the real YAML and TOML parsers.

use super::entry::{Entry, Format};
use crate::site::text::spans::{Span, line_start};
use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Parser, StructureStyle};
use toml::de::{DeTable, DeValue};

/// A top-level key. Its positions are in the whole source.
struct Located {
    name: String,
    key_start: usize,
    value: Span,
    items: Vec<Span>,
}

/// `None` unless the source is a valid table of keys, each on a line of its own.
pub fn entries(source: &str, format: Format) -> Option<Vec<Entry>> {
    let keys = match format {
        Format::Yaml => yaml_keys(source)?,
        Format::Toml => toml_keys(source)?,
        Format::Json => return None,
    };
    let mut entries = Vec::new();
    let mut read_to = 0;
    for key in keys {
        let start = line_start(source, key.key_start);
        let end = source[key.value.end..]
            .find('\n')
            .map_or(source.len(), |newline| key.value.end + newline + 1);
        entries.extend(
            source
                .get(read_to..start)?
                .split_inclusive('\n')
                .map(Entry::keyless),
        );
        let within_lines = |span: &Span| span.start - start..span.end - start;
        entries.push(Entry {
            key: key.name,
            lines: source[start..end].to_owned(),
            value: within_lines(&key.value),
            items: key.items.iter().map(within_lines).collect(),
        });
        read_to = end;
    }
    entries.extend(source[read_to..].split_inclusive('\n').map(Entry::keyless));
    Some(entries)
}

/// Every value, as a generator reads them. Of two with one key, the later counts.
pub fn table(source: &str, format: Format) -> Option<Map<String, Value>> {
    match format {
        Format::Toml => toml::from_str(source).ok(),
        Format::Json => serde_json::from_str(&format!("{{{source}}}")).ok(),
        Format::Yaml => {
            let table: Option<_> = serde_saphyr::from_str_with_options(source, lenient()).ok()?;
            Some(table.unwrap_or_default())
        }
    }
}

/// For a configuration file, which may end in a line of hyphens.
pub fn first_yaml_document(source: &str) -> Result<Value, String> {
    let documents: Vec<Value> = serde_saphyr::from_multiple_with_options(source, lenient())
        .map_err(|error| error.to_string())?;
    Ok(documents.into_iter().next().unwrap_or_default())
}

fn lenient() -> serde_saphyr::Options {
    serde_saphyr::options! { duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins }
}

/// `None` for what is not a value, and for a TOML date, which is better read as text.
pub fn lone_value(source: &str, format: Format) -> Option<Value> {
    let document = match format {
        Format::Toml => format!("value ={source}\n"),
        Format::Json => format!("\"value\":{source}"),
        Format::Yaml => format!("value: {}\n", source.replace('\t', "  ")),
    };
    let value = table(&document, format)?.shift_remove("value")?;
    let is_date = format == Format::Toml && value.is_object() && !source.contains('{');
    if is_date { None } else { Some(value) }
}

fn yaml_keys(source: &str) -> Option<Vec<Located>> {
    const IN_TABLE: usize = 1;
    const IN_VALUE: usize = 2;
    let mut keys: Vec<Located> = Vec::new();
    let mut open_styles = Vec::new();
    let mut awaits_key = true;
    for parsed in Parser::new_from_str(source) {
        let (event, span) = parsed.ok()?;
        let span = span.byte_range()?;
        let depth = open_styles.len();
        let mut is_written = false;
        match event {
            Event::MappingStart {
                style: StructureStyle::Block,
                ..
            } if depth == 0 => {
                open_styles.push(StructureStyle::Block);
                continue;
            }
            Event::Scalar { value, .. } if depth == IN_TABLE && awaits_key => {
                let after_colon = span.end + source.get(span.end..)?.find(':')? + 1;
                let name = value.into_owned();
                keys.push(Located {
                    name,
                    key_start: span.start,
                    value: after_colon..after_colon,
                    items: Vec::new(),
                });
                awaits_key = false;
                continue;
            }
            Event::MappingStart { style, .. } | Event::SequenceStart { style, .. }
                if depth > 0 && !awaits_key =>
            {
                open_styles.push(style);
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                is_written = open_styles.pop()? == StructureStyle::Flow
            }
            Event::Scalar { .. } | Event::Alias { .. } if depth > 0 && !awaits_key => {
                is_written = !span.is_empty()
            }
            Event::MappingStart { .. }
            | Event::SequenceStart { .. }
            | Event::Scalar { .. }
            | Event::Alias { .. } => {
                return None;
            }
            _ => continue,
        }
        if is_written {
            let key = keys.last_mut()?;
            let end = source.get(..span.end)?.trim_end().len();
            key.value.end = key.value.end.max(end);
            if open_styles.len() == IN_VALUE && depth == IN_VALUE && span.start >= key.value.start {
                key.items.push(span.start..end.max(span.start));
            }
        }
        awaits_key = open_styles.len() == IN_TABLE;
    }
    Some(keys)
}

fn toml_keys(source: &str) -> Option<Vec<Located>> {
    let table = DeTable::parse(source).ok()?;
    let mut keys = Vec::new();
    for (key, value) in table.get_ref() {
        // A table's header and a dotted key have no equals sign of their own.
        let Some(between) = source
            .get(key.span().end..value.span().start)
            .filter(|between| between.trim() == "=")
        else {
            continue;
        };
        let items = match value.get_ref() {
            DeValue::Array(items) => items.iter().map(toml::Spanned::span).collect(),
            _ => Vec::new(),
        };
        let after_sign = key.span().end + between.find('=')? + 1;
        let name = key.get_ref().to_string();
        keys.push(Located {
            name,
            key_start: key.span().start,
            value: after_sign..value.span().end,
            items,
        });
    }
    keys.sort_by_key(|key| key.key_start);
    Some(keys)
}
