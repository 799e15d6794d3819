//! What every prompt is put together from.

use crate::model::Turn;
use crate::site::config::{Config, Term};
use crate::site::content::photos::Image;
use crate::site::text::language::Language;
use regex::regex;

pub fn user_turn(text: String, images: Vec<Image>) -> Turn {
    Turn {
        is_model: false,
        text,
        images,
    }
}

/// The terms that have a spelling in `language`, and that `text` uses if it is given.
pub fn glossary(config: &Config, language: &Language, text: Option<&str>) -> String {
    let text = text.map(str::to_lowercase);
    let mut entries = Vec::new();
    for (term, spellings) in &config.glossary {
        if let Some(text) = &text
            && !text.contains(&term.to_lowercase())
        {
            continue;
        }
        if let Some(spelling) = spelling_in(language, spellings) {
            entries.push(format!("{term} → {spelling}"));
        }
    }
    entries.join("\n")
}

fn spelling_in<'a>(language: &Language, spellings: &'a Term) -> Option<&'a String> {
    match spellings {
        Term::Everywhere(spelling) => Some(spelling),
        Term::ByLanguage(by_tag) => by_tag
            .get(language.tag())
            .or(by_tag.get(language.primary())),
    }
}

/// Each part that has any text, under its name.
pub fn guidance(parts: &[(&str, &str)]) -> String {
    let mut guidance = String::new();
    for (name, text) in parts {
        let text = text.trim();
        if !text.is_empty() {
            guidance.push_str(&format!("\n{name}:\n{text}\n"));
        }
    }
    guidance
}

/// In one pass, so that a value's own braces stay text.
pub fn fill(template: &str, fields: &[(&str, &str)]) -> String {
    let value_of = |placeholder: &regex::Captures| {
        for (name, value) in fields {
            if *name == &placeholder[1] {
                return (*value).to_owned();
            }
        }
        placeholder[0].to_owned()
    };
    regex!(r"\{([a-z]+)\}")
        .replace_all(template, value_of)
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_templates_own_known_placeholders_are_filled() {
        let cases = [("{a} {b}", "{b} two"), ("{c} {#id}", "{c} {#id}")];
        for (template, expected) in cases {
            assert_eq!(fill(template, &[("a", "{b}"), ("b", "two")]), expected);
        }
    }
}
