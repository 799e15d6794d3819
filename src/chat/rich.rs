//! Rich messages, which have blocks and no text, as Markdown.

use super::Message;
use super::entities::{each_line, quoted};
use super::update::{attach_media, items};
use crate::site::markdown::{code_span, fenced, link};
use serde_json::Value;

/// Media are attached to `message`, and blocks with no Markdown form are named in its `skipped`.
pub fn to_markdown(blocks: &Value, message: &mut Message) -> String {
    let parts = items(blocks).flat_map(|raw| [block(raw, message), caption(raw)]);
    parts
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
}

fn block(raw: &Value, message: &mut Message) -> String {
    let text = || inline(&raw["text"]);
    match raw["type"].as_str().unwrap_or("block") {
        "paragraph" | "footer" | "thinking" => text(),
        "heading" => format!(
            "{} {}",
            "#".repeat(raw["size"].as_u64().unwrap_or(2).clamp(1, 6) as usize),
            text()
        ),
        "pre" => fenced(
            raw["language"].as_str().unwrap_or_default(),
            &plain(&raw["text"]),
        ),
        "mathematical_expression" => fenced("math", &plain(raw)),
        "divider" => "---".into(),
        "anchor" => String::new(),
        "list" => items(&raw["items"])
            .map(|item| list_item(item, message))
            .collect::<Vec<_>>()
            .join("\n"),
        "blockquote" => quoted(&to_markdown(&raw["blocks"], message)),
        "expandable_blockquote" | "pullquote" => quoted(&text()),
        "details" => format!(
            "**{}**\n\n{}",
            inline(&raw["summary"]),
            to_markdown(&raw["blocks"], message)
        ),
        "collage" | "slideshow" => to_markdown(&raw["blocks"], message),
        "table" => table(&raw["cells"]),
        "photo" | "voice_note" | "audio" | "document" => {
            attach_media(raw, message);
            String::new()
        }
        other => {
            message.skipped.push(other.to_owned());
            text() + &to_markdown(&raw["blocks"], message)
        }
    }
}

fn caption(raw: &Value) -> String {
    let credits = [&raw["caption"], &raw["caption"]["credit"], &raw["credit"]].map(inline);
    credits
        .into_iter()
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" — ")
}

fn list_item(item: &Value, message: &mut Message) -> String {
    let number = item["value"].as_i64().or_else(|| {
        item["label"]
            .as_str()?
            .trim_end_matches(['.', ')'])
            .parse()
            .ok()
    });
    let marker = number.map_or("- ".to_owned(), |number| format!("{number}. "));
    let checkbox = match (item["has_checkbox"] == true, item["is_checked"] == true) {
        (false, _) => "",
        (true, false) => "[ ] ",
        (true, true) => "[x] ",
    };
    let content = to_markdown(&item["blocks"], message)
        .replace('\n', &format!("\n{}", " ".repeat(marker.len())));
    format!("{marker}{checkbox}{content}")
}

fn table(rows: &Value) -> String {
    let cell = |cell: &Value| {
        let spanned = cell["colspan"].as_u64().unwrap_or(1).clamp(1, 50) as usize;
        [inline(&cell["text"])
            .replace('|', "\\|")
            .replace('\n', "<br>")]
        .into_iter()
        .chain(vec![String::new(); spanned - 1])
    };
    let mut rows: Vec<Vec<_>> = items(rows)
        .map(|row| items(row).flat_map(cell).collect())
        .collect();
    let Some(columns) = rows.iter().map(Vec::len).max() else {
        return String::new();
    };
    rows[0].resize(columns, String::new());
    rows.insert(1, vec!["---".into(); columns]);
    rows.iter()
        .map(|row| format!("| {} |", row.join(" | ")))
        .collect::<Vec<_>>()
        .join("\n")
}

fn inline(node: &Value) -> String {
    let marked = |marker| {
        each_line(&inline(&node["text"]), |line| {
            format!("{marker}{line}{marker}")
        })
    };
    match (node, node["type"].as_str(), node["url"].as_str()) {
        (Value::Array(parts), ..) => parts.iter().map(inline).collect(),
        (_, Some("bold"), _) => marked("**"),
        (_, Some("italic"), _) => marked("*"),
        (_, Some("strikethrough"), _) => marked("~~"),
        (_, Some("code" | "mathematical_expression"), _) => code_span(&plain(node)),
        (_, _, Some(url)) => link(&inline(&node["text"]), url),
        _ => node.get("text").map_or_else(|| plain(node), inline),
    }
}

fn plain(node: &Value) -> String {
    match node {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(plain).collect(),
        _ => ["text", "alternative_text", "expression", "button"]
            .iter()
            .find_map(|key| node.get(key))
            .map(plain)
            .unwrap_or_default(),
    }
}
