//! HTML: plain, balanced tags stay, and everything else is shown as text.

use super::{Dialect, entity, targets, templates};
use crate::site::generator::Generator::{Jekyll, VitePress};
use crate::site::markdown::{self, Edits, Span};
use pulldown_cmark::{Event, Tag, TagEnd};
use regex::regex;
use std::collections::{HashMap, HashSet};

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

/// Anything that starts with `<` in an HTML block, or one inline tag.
struct Token<'a> {
    span: Span,
    /// Tags pair only within one scope.
    scope: usize,
    kind: Kind<'a>,
}

#[derive(PartialEq)]
enum Kind<'a> {
    Open(&'a str),
    Close(&'a str),
    Complete,
    Unsafe,
}

pub fn blocks(text: &str, dialect: Dialect, edits: &mut Edits) {
    let (mut parents, mut blocks, mut tokens) = (vec![usize::MAX], Vec::new(), Vec::new());
    let (mut containers, mut containers_opened) = (Vec::<usize>::new(), 0);
    for (event, span) in markdown::events(text) {
        match event {
            Event::Start(tag) => {
                if tag == Tag::HtmlBlock {
                    let scope = parents[parents.len() - 1]
                        .wrapping_add(containers.last().map_or(0, |nth| nth << 32));
                    tokens.extend(block_tokens(text, &span, scope, dialect));
                    blocks.push(span.clone());
                }
                parents.push(span.start);
            }
            Event::End(_) => {
                parents.pop();
            }
            // A `:::` container is an element too, and tags may not cross it.
            Event::Text(line) if line.starts_with(":::") && line.trim_matches(':').is_empty() => {
                containers.pop();
            }
            Event::Text(line) if line.starts_with(":::") => {
                containers_opened += 1;
                containers.push(containers_opened);
            }
            _ => {}
        }
    }
    let (rejected, pairs) = pair_up(&tokens);
    let first_tag = |block: &Span| {
        text[block.clone()]
            .find('<')
            .map(|at| block.start + at)
            .filter(|at| rejected.contains(at))
    };
    // A block that turns back into Markdown may have swallowed code, which must be parsed again before it is touched.
    for block in blocks
        .iter()
        .filter(|block| regex!(r"`|~~~|\n\s*\n\s*\S|\]\(").is_match(&text[(*block).clone()]))
    {
        if let Some(at) = first_tag(block) {
            edits.replace(at..at + 1, entity('<'));
            // A fence that stays open changes how everything after it is parsed.
            if regex!("```+|~~~+").find_iter(&text[block.clone()]).count() % 2 == 1 {
                break;
            }
        }
    }
    if !edits.is_empty() {
        return;
    }
    for &at in &rejected {
        edits.replace(at..at + 1, entity('<'));
    }
    for block in blocks.iter().filter(|block| first_tag(block).is_none()) {
        for found in regex!(r"\{[{%:]|\]\(").find_iter(&text[block.clone()]) {
            let escaped: String = found.as_str().chars().map(entity).collect();
            edits.replace(
                block.start + found.start()..block.start + found.end(),
                escaped,
            );
        }
    }
    if dialect.generator == Jekyll && edits.is_empty() {
        // Jekyll takes everything up to the closing tag as raw HTML, code blocks included, unless told otherwise.
        let block_of = |span: &Span| blocks.partition_point(|block| block.end <= span.start);
        for (open, _) in pairs
            .iter()
            .filter(|(open, close)| block_of(open) != block_of(close))
        {
            if !text[open.clone()].contains(r#" markdown="1""#) {
                edits.insert(open.end - 1, r#" markdown="1""#);
            }
        }
    }
}

pub fn inline(text: &str, dialect: Dialect, edits: &mut Edits) {
    let mut tokens = Vec::new();
    for leaf in markdown::leaves(text) {
        let mut scopes = vec![leaf.span(text).start * 2];
        for (event, span) in leaf.events {
            match event {
                Event::Start(_) => scopes.push(span.start * 2 + 1),
                Event::End(_) => {
                    scopes.pop();
                }
                Event::Text(line) if line.starts_with(":::") => scopes[0] = span.start * 2,
                Event::InlineHtml(_) => {
                    let tag = &text[span.clone()];
                    // Without raw HTML the break vanishes, and the words on either side would run together.
                    if !dialect.raw_html
                        && tag.starts_with("<br")
                        && leaf.parent == TagEnd::TableCell
                        && !text[..span.start].ends_with(' ')
                    {
                        edits.insert(span.start, " ");
                    }
                    let is_lost = !dialect.raw_html
                        && (tag.starts_with("<img")
                            || tag.starts_with("<br") && leaf.parent != TagEnd::TableCell);
                    let kind = if is_lost || tag.contains('\n') {
                        Kind::Unsafe
                    } else {
                        classify(tag, &[INLINE_TAGS], dialect)
                    };
                    tokens.push(Token {
                        span,
                        scope: scopes[scopes.len() - 1],
                        kind,
                    });
                }
                _ => {}
            }
        }
    }
    for at in pair_up(&tokens).0 {
        edits.replace(at..at + 1, entity('<'));
    }
}

fn block_tokens<'a>(text: &'a str, block: &Span, scope: usize, dialect: Dialect) -> Vec<Token<'a>> {
    let source = &text[block.clone()];
    let comment = source
        .trim()
        .strip_prefix("<!--")
        .and_then(|rest| rest.strip_suffix("-->"));
    if comment.is_some_and(|inner| !inner.contains("--") && !inner.starts_with(['>', '-']))
        && !templates::has_include(source)
    {
        return Vec::new();
    }
    let token = |found: regex::Match<'a>| {
        let kind = if dialect.raw_html {
            classify(found.as_str(), &[INLINE_TAGS, BLOCK_TAGS], dialect)
        } else {
            Kind::Unsafe
        };
        Token {
            span: block.start + found.start()..block.start + found.end(),
            scope,
            kind,
        }
    };
    regex!(r"<([^<>]*>)?")
        .find_iter(source)
        .map(token)
        .collect()
}

fn classify<'a>(tag: &'a str, allowed: &[&[&str]], dialect: Dialect) -> Kind<'a> {
    let shape = regex!(
        r#"\A<(/?)([a-z][a-z0-9]*)((?:\s+[a-z-]+(?:="[^"{}`]*"|='[^'{}`]*'|=\w+)?)*)\s*(/?)>\z"#
    );
    let Some([closing, name, attributes, self_closing]) =
        shape.captures(tag).map(|found| found.extract().1)
    else {
        return Kind::Unsafe;
    };
    let mut seen = HashSet::new();
    let is_plain = regex!(r#"([a-z-]+)(?:="([^"]*)"|='([^']*)'|=(\w+))?"#)
        .captures_iter(attributes)
        .all(|found| {
            let name = found.get(1).map_or("", |name| name.as_str());
            let value = found
                .iter()
                .skip(2)
                .flatten()
                .next()
                .map(|value| value.as_str());
            let is_known =
                ATTRIBUTES.contains(&name) || name == "v-pre" && dialect.generator == VitePress;
            let is_address = matches!(name, "href" | "src");
            let is_harmless = match value {
                Some(value) if is_address => {
                    tag.contains(['"', '\''])
                        && !targets::runs_code(&html_escape::decode_html_entities(value))
                        && !value.contains("&#")
                }
                Some(value) => name != "markdown" || value == "1",
                None => matches!(name, "open" | "v-pre"),
            };
            is_known && is_harmless && seen.insert(name)
        });
    let is_void = VOID_TAGS.contains(&name);
    let is_bare_mention = closing.is_empty()
        && (name == "a" && !seen.contains("href") || name == "img" && !seen.contains("src"));
    match (closing, self_closing) {
        _ if !is_plain || is_bare_mention || !allowed.iter().any(|names| names.contains(&name)) => {
            Kind::Unsafe
        }
        ("", _) if is_void => Kind::Complete,
        ("", "") => Kind::Open(name),
        ("/", "") if attributes.is_empty() && !is_void => Kind::Close(name),
        _ => Kind::Unsafe,
    }
}

/// Where the tags start that must become text, and the pairs that stay.
fn pair_up(tokens: &[Token]) -> (HashSet<usize>, Vec<(Span, Span)>) {
    let (mut rejected, mut pairs) = (HashSet::new(), Vec::new());
    let mut open = HashMap::<usize, Vec<&Token>>::new();
    for token in tokens {
        let stack = open.entry(token.scope).or_default();
        match token.kind {
            Kind::Complete => {}
            Kind::Open(_) => stack.push(token),
            Kind::Close(name)
                if let Some(depth) =
                    stack.iter().rposition(|open| open.kind == Kind::Open(name)) =>
            {
                rejected.extend(stack.drain(depth + 1..).map(|unclosed| unclosed.span.start));
                pairs.extend(
                    stack
                        .pop()
                        .map(|opening| (opening.span.clone(), token.span.clone())),
                );
            }
            Kind::Close(_) | Kind::Unsafe => {
                rejected.insert(token.span.start);
            }
        }
    }
    rejected.extend(open.values().flatten().map(|unclosed| unclosed.span.start));
    (rejected, pairs)
}
