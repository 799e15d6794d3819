//! Front-matter values. VitePress reads the title as Markdown and puts the others into the page unescaped.

use super::targets;
use crate::site::generator::Generator::{self, Astro, Hugo, Jekyll, VitePress};
use crate::site::markdown;
use regex::regex;

pub fn title(text: &str, generator: Generator) -> String {
    match generator {
        VitePress => markdown::literal(text),
        Jekyll => without_tags(text),
        Hugo | Astro => text.to_owned(),
    }
}

pub fn restore_title(stored: &str, generator: Generator) -> String {
    match generator {
        VitePress => markdown::plain(stored),
        _ => restore_text(stored),
    }
}

pub fn text(text: &str, generator: Generator) -> String {
    match generator {
        _ if targets::runs_code(text) => text.replacen(':', "&#58;", 1),
        VitePress => text.replace('<', "&lt;").replace('"', "&quot;"),
        Jekyll => without_tags(text),
        Hugo | Astro => text.to_owned(),
    }
}

pub fn restore_text(stored: &str) -> String {
    stored
        .replace("&lt;", "<")
        .replace("&quot;", "\"")
        .replace("&#58;", ":")
        .replace("<\u{2060}", "<")
}

/// Some Jekyll layouts escape a value and some do not. A word joiner after `<` is harmless in both.
fn without_tags(text: &str) -> String {
    let live = regex!(
        r"(?i)<(/?(script|style|iframe|object|embed|form|title|textarea)\b|!--|[a-z]+[\s/][^>]*=)"
    );
    live.replace_all(text, "<\u{2060}$1").into_owned()
}
