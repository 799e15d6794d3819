//! Template tags that link to a page. Every generator's are known here, since a page's links are remembered by its content alone.

use super::link::{Form, Link};
use crate::site::text::edits::Edits;
use crate::site::text::{markdown, spans};
use regex::{Captures, regex};
use std::cell::LazyCell;

/// Tags hold spaces and quotes, so they are blotted out, at the same length, before the Markdown is parsed.
///
/// Returns that text, and each tag as a link by itself.
pub fn mask(page: &str) -> (String, Vec<Link>) {
    let tag = regex!(
        r#"(?x)
        \{\{[<%]\s*(?:rel)?ref\s+(?:path=)?(?:["`]([^"`\n]+)["`]|([^\s"]+))[^}\n]*[>%]\}\}
      | \{%-?\s*(?:post_url|link)\s+([^%\n]+?)\s*-?%\}
      | \{\{\s*["']([^"'{\n]+)["']\s*\|\s*(?:relative|absolute)_url\s*\}\}
      | \{\{\s*site\.(?:base)?url\s*\}\}
      | \{%\s*post_(?:link|path)\s+ (?<name> "[^"\n]+" | '[^'\n]+' | [^\s%]+ )
        [\ \t]* ["']? (?<words> [^\n]*? ) ["']? [\ \t]* (?:\b(?:true|false))? \s*%\}"#
    );
    let shown_as_text = spans::matches(regex!(r"(?s)\{%-?\s*raw\s*-?%\}.*?endraw"), page);
    let prose = LazyCell::new(|| markdown::without_code(page));
    let mut edits = Edits::default();
    let mut links = Vec::new();
    for found in tag.captures_iter(page) {
        let span = found.get_match().range();
        edits.replace(span.clone(), "x".repeat(span.len()));
        // Unlike Hugo and Jekyll, Hexo runs no tag in code.
        let is_a_sample = found.name("name").is_some() && !prose[span.start..].starts_with('{');
        if !is_a_sample && spans::span_at(&shown_as_text, span.start).is_none() {
            links.extend(link_by_name(&found).or_else(|| link_by_path(&found)));
        }
    }
    (edits.apply(page), links)
}

fn link_by_path(found: &Captures) -> Option<Link> {
    let span = found.get_match().range();
    Some(Link {
        form: Form::Template,
        is_image: false,
        text: span.start..span.start,
        target: spans::first_group(found)?.as_str().to_owned(),
        target_span: span.clone(),
        definition: None,
        span,
    })
}

/// Its text is the words that follow the name, or else the name.
fn link_by_name(found: &Captures) -> Option<Link> {
    let (written, words) = (found.name("name")?, found.name("words")?);
    let name = written.as_str().trim_matches(['"', '\'']);
    let start = written.start() + written.as_str().find(name)?;
    let text = if words.is_empty() {
        start..start + name.len()
    } else {
        words.range()
    };
    Some(Link {
        form: Form::PostName,
        is_image: false,
        span: found.get_match().range(),
        text,
        target: name.to_owned(),
        target_span: written.range(),
        definition: None,
    })
}
