//! Rich messages, which have blocks and no text, as Markdown.

use super::incoming::Message;
use super::markers::{emphasized, quoted};
use super::wire::blocks::{Block, Cell, ListItem, Node, Text};
use crate::site::text::markdown::{code_span, fenced, link};

/// The first level is left to the post's title.
const USUAL_HEADING_LEVEL: usize = 2;
/// Markdown has no deeper heading.
const DEEPEST_HEADING_LEVEL: usize = 6;
/// Bounds the empty cells that one number in an update can ask for.
const WIDEST_CELL: usize = 50;

/// Media are attached to `message`, and blocks with no Markdown form are named in its `skipped`.
pub fn to_markdown(blocks: &[Block], message: &mut Message) -> String {
    let mut parts = Vec::new();
    for block in blocks {
        parts.push(content(block, message));
        parts.push(caption(block));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn content(block: &Block, message: &mut Message) -> String {
    let text = block.text.as_ref();
    match block.kind.as_deref().unwrap_or("block") {
        "paragraph" | "footer" | "thinking" => inline(text),
        "heading" => heading(block),
        "pre" => fenced(block.language.as_deref().unwrap_or_default(), &plain(text)),
        "mathematical_expression" => fenced("math", &plain(text.or(block.expression.as_ref()))),
        "divider" => "---".into(),
        "anchor" => String::new(),
        "list" => list(&block.items, message),
        "blockquote" => quoted(&to_markdown(&block.blocks, message)),
        "expandable_blockquote" | "pullquote" => quoted(&inline(text)),
        "details" => {
            let summary = inline(block.summary.as_ref());
            let details = to_markdown(&block.blocks, message);
            format!("**{summary}**\n\n{details}")
        }
        "collage" | "slideshow" => to_markdown(&block.blocks, message),
        "table" => table(&block.cells),
        "photo" | "voice_note" | "audio" | "document" => {
            block.media.attach_to(message);
            String::new()
        }
        unknown => {
            message.skipped.push(unknown.to_owned());
            inline(text) + &to_markdown(&block.blocks, message)
        }
    }
}

fn heading(block: &Block) -> String {
    let level = block.size.unwrap_or(USUAL_HEADING_LEVEL);
    let marker = "#".repeat(level.clamp(1, DEEPEST_HEADING_LEVEL));
    format!("{marker} {}", inline(block.text.as_ref()))
}

fn caption(block: &Block) -> String {
    let mut parts = vec![inline(block.caption.as_ref())];
    if let Some(Text::Node(caption)) = &block.caption {
        parts.push(inline(caption.credit.as_ref()));
    }
    parts.push(inline(block.credit.as_ref()));
    parts.retain(|part| !part.is_empty());
    parts.join(" — ")
}

fn list(items: &[ListItem], message: &mut Message) -> String {
    let mut lines = Vec::new();
    for item in items {
        lines.push(list_item(item, message));
    }
    lines.join("\n")
}

fn list_item(item: &ListItem, message: &mut Message) -> String {
    let marker = match item_number(item) {
        Some(number) => format!("{number}. "),
        None => "- ".to_owned(),
    };
    let checkbox = match (item.has_checkbox, item.is_checked) {
        (false, _) => "",
        (true, false) => "[ ] ",
        (true, true) => "[x] ",
    };
    let indented_break = format!("\n{}", " ".repeat(marker.len()));
    let content = to_markdown(&item.blocks, message).replace('\n', &indented_break);
    format!("{marker}{checkbox}{content}")
}

fn item_number(item: &ListItem) -> Option<i64> {
    if item.value.is_some() {
        return item.value;
    }
    let label = item.label.as_ref()?;
    label.trim_end_matches(['.', ')']).parse().ok()
}

fn table(cells: &[Vec<Cell>]) -> String {
    let mut rows: Vec<_> = cells.iter().map(|row| table_row(row)).collect();
    let Some(columns) = rows.iter().map(Vec::len).max() else {
        return String::new();
    };
    // Markdown drops any cell that has no header above it.
    rows[0].resize(columns, String::new());
    rows.insert(1, vec!["---".into(); columns]);
    let lines: Vec<_> = rows
        .iter()
        .map(|row| format!("| {} |", row.join(" | ")))
        .collect();
    lines.join("\n")
}

/// Markdown has no merged cells, so a wide one is followed by empty ones.
fn table_row(cells: &[Cell]) -> Vec<String> {
    let mut row = Vec::new();
    for cell in cells {
        let text = inline(cell.text.as_ref());
        row.push(text.replace('|', "\\|").replace('\n', "<br>"));
        let width = cell.colspan.unwrap_or(1).min(WIDEST_CELL);
        for _ in 1..width {
            row.push(String::new());
        }
    }
    row
}

fn inline(text: Option<&Text>) -> String {
    match text {
        Some(Text::Parts(parts)) => parts.iter().map(|part| inline(Some(part))).collect(),
        Some(Text::Node(node)) => inline_node(node),
        _ => plain(text),
    }
}

fn inline_node(node: &Node) -> String {
    let text = node.text.as_ref();
    match (node.kind.as_deref(), &node.url) {
        (Some("bold"), _) => emphasized(&inline(text), "**"),
        (Some("italic"), _) => emphasized(&inline(text), "*"),
        (Some("strikethrough"), _) => emphasized(&inline(text), "~~"),
        (Some("code" | "mathematical_expression"), _) => code_span(&plain_node(node)),
        (_, Some(url)) => link(&inline(text), url),
        _ if text.is_some() => inline(text),
        _ => plain_node(node),
    }
}

fn plain(text: Option<&Text>) -> String {
    match text {
        Some(Text::Plain(text)) => text.clone(),
        Some(Text::Parts(parts)) => parts.iter().map(|part| plain(Some(part))).collect(),
        Some(Text::Node(node)) => plain_node(node),
        Some(Text::Unknown(_)) | None => String::new(),
    }
}

fn plain_node(node: &Node) -> String {
    let candidates = [
        &node.text,
        &node.alternative_text,
        &node.expression,
        &node.button,
    ];
    plain(candidates.into_iter().flatten().next())
}
