//! The ids that generators give to headings.

use super::generator::Generator;
use super::percent::decode;
use super::{markdown, stand_in};
use pulldown_cmark::TagEnd;
use regex::regex;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// In document order. The page's title, a first-level heading, is left out.
pub fn heading_ids(body: &str, generator: Generator) -> Vec<String> {
    let mut seen = HashMap::<String, usize>::new();
    let headings = markdown::leaves(body)
        .into_iter()
        .filter(|leaf| matches!(leaf.parent, TagEnd::Heading(_)));
    let id = |leaf: markdown::Leaf| {
        let source = &body[leaf.span(body)];
        if let Some(custom) = regex!(r"\{#([\w-]+)\}$")
            .captures(source)
            .filter(|_| generator != Generator::Astro)
        {
            return custom[1].to_owned();
        }
        let id = slug(
            &markdown::plain(&stand_in::pattern().replace_all(source, "")),
            generator,
        );
        let earlier = seen
            .entry(id.clone())
            .and_modify(|count| *count += 1)
            .or_default();
        if *earlier == 0 {
            id
        } else {
            format!("{id}-{earlier}")
        }
    };
    headings.map(id).collect()
}

/// The id in `to` of the heading that `fragment` names in `from`.
pub fn counterpart<'a>(
    fragment: &str,
    from: &[String],
    to: &'a [String],
    generator: Generator,
) -> Option<&'a String> {
    let wanted = slug(&decode(fragment), generator);
    let position = from
        .iter()
        .position(|id| *id == fragment)
        .or_else(|| from.iter().position(|id| slug(id, generator) == wanted))?;
    to.get(position).filter(|_| from.len() == to.len())
}

pub fn slug(heading: &str, generator: Generator) -> String {
    if generator != Generator::VitePress {
        return regex!(r"[^\w -]")
            .replace_all(heading.trim(), "")
            .replace(' ', "-")
            .to_lowercase();
    }
    // VitePress decomposes letters, Hangul included, and a link must do the same.
    let bare: String = heading
        .nfkd()
        .filter(|letter| !('\u{300}'..='\u{36f}').contains(letter))
        .collect();
    let id = regex!(r"[\s[:punct:]“”‘’]+")
        .replace_all(&bare, "-")
        .trim_matches('-')
        .to_lowercase();
    if id.starts_with(|first: char| first.is_ascii_digit()) {
        format!("_{id}")
    } else {
        id
    }
}
