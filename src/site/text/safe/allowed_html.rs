//! Which tags and attributes only format text.

use crate::site::text::escapes;
use crate::site::text::html::{Attribute, HtmlTag};
use crate::site::text::syntax::Dialect;
use regex::regex;
use std::collections::HashSet;

const INLINE_TAGS: &[&str] = &[
    "a", "abbr", "b", "br", "cite", "code", "del", "em", "i", "img", "ins", "kbd", "mark", "q",
    "s", "small", "span", "strong", "sub", "sup", "u",
];
const BLOCK_TAGS: &[&str] = &[
    "blockquote",
    "caption",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "figcaption",
    "figure",
    "h2",
    "h3",
    "h4",
    "hr",
    "li",
    "ol",
    "p",
    "pre",
    "summary",
    "table",
    "tbody",
    "td",
    "th",
    "thead",
    "tr",
    "ul",
];
const VOID_TAGS: &[&str] = &["br", "hr", "img"];
const ATTRIBUTES: &[&str] = &[
    "align", "alt", "class", "colspan", "height", "href", "lang", "loading", "markdown", "open",
    "rel", "rowspan", "src", "target", "title", "width",
];

#[derive(Debug, PartialEq)]
pub enum Role<'a> {
    Opens(&'a str),
    Closes(&'a str),
    StandsAlone,
    Unsafe,
}

pub fn role_in_a_line<'a>(tag: &HtmlTag<'a>, dialect: Dialect) -> Role<'a> {
    if BLOCK_TAGS.contains(&tag.name) {
        Role::Unsafe
    } else {
        role_in_a_block(tag, dialect)
    }
}

pub fn role_in_a_block<'a>(tag: &HtmlTag<'a>, dialect: Dialect) -> Role<'a> {
    let is_known = INLINE_TAGS.contains(&tag.name) || BLOCK_TAGS.contains(&tag.name);
    if !is_known || !tag.is_unambiguous() {
        return Role::Unsafe;
    }
    let mut names = HashSet::new();
    for attribute in tag.attributes() {
        if !is_harmless(&attribute, dialect) || !names.insert(attribute.name) {
            return Role::Unsafe;
        }
    }
    let is_void = VOID_TAGS.contains(&tag.name);
    if tag.is_closing {
        let is_bare = names.is_empty() && !tag.is_self_closing;
        return if is_bare && !is_void {
            Role::Closes(tag.name)
        } else {
            Role::Unsafe
        };
    }
    // Without its address, the author is talking about the tag and not using it.
    let is_only_mentioned =
        tag.name == "a" && !names.contains("href") || tag.name == "img" && !names.contains("src");
    if is_only_mentioned {
        return Role::Unsafe;
    }
    if is_void {
        return Role::StandsAlone;
    }
    if tag.is_self_closing {
        Role::Unsafe
    } else {
        Role::Opens(tag.name)
    }
}

fn is_harmless(attribute: &Attribute, dialect: Dialect) -> bool {
    let is_the_generators = dialect.syntax.own_attribute() == Some(attribute.name);
    if !is_the_generators && !ATTRIBUTES.contains(&attribute.name) {
        return false;
    }
    let Some(value) = attribute.value else {
        return is_the_generators || attribute.name == "open";
    };
    let is_plain = if attribute.is_quoted {
        !value.contains(['{', '}', '`'])
    } else {
        regex!(r"^\w+$").is_match(value)
    };
    if !is_plain {
        return false;
    }
    match attribute.name {
        "href" | "src" => {
            let address = html_escape::decode_html_entities(value);
            attribute.is_quoted && !value.contains("&#") && !escapes::runs_code(&address)
        }
        "markdown" => value == "1",
        _ => true,
    }
}
