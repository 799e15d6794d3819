//! Markdown that builds, shows the author's text and runs nothing.
//!
//! [`make_safe`] is idempotent and leaves harmless text byte for byte. [`restore`] takes its escapes out again.

mod code;
mod html;
mod prose;
mod restore;
mod tables;
mod targets;
mod templates;
pub mod values;

pub use restore::restore;

use super::generator::Generator;
use super::markdown::Edits;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    pub generator: Generator,
    /// Whether HTML reaches the page. Hugo drops it unless configured otherwise.
    pub raw_html: bool,
}

type Rule = fn(&str, Dialect, &mut Edits);

/// An escape can change how the rest is parsed, so the rules that shape blocks come first.
const RULES: [Rule; 8] = [
    tables::pipes,
    tables::spacing,
    html::blocks,
    code::blocks,
    targets::links,
    html::inline,
    code::spans,
    prose::text,
];

pub fn make_safe(markdown: &str, dialect: Dialect) -> String {
    let mut text = templates::unescape(markdown, dialect.generator);
    // Every edit removes a hazard and adds none, so this ends.
    while let Some(edited) = RULES.iter().find_map(|rule| apply(*rule, &text, dialect)) {
        text = edited;
    }
    templates::escape(&tables::finish(&text, dialect), dialect.generator)
}

fn apply(rule: Rule, text: &str, dialect: Dialect) -> Option<String> {
    let mut edits = Edits::default();
    rule(text, dialect, &mut edits);
    (!edits.is_empty())
        .then(|| edits.apply(text))
        .filter(|edited| edited != text)
}

fn entity(letter: char) -> String {
    if letter == '<' {
        "&lt;".into()
    } else {
        format!("&#{};", u32::from(letter))
    }
}

/// Text in which neither Markdown nor any template language finds anything.
fn inert(text: &str) -> String {
    let is_active = |letter: char| letter.is_ascii_punctuation() || letter == '\n';
    text.chars()
        .map(|letter| {
            if is_active(letter) {
                entity(letter)
            } else {
                letter.to_string()
            }
        })
        .collect()
}
