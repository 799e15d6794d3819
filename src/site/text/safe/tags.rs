//! HTML: plain, balanced tags stay, and everything else is shown as text.

use super::allowed_html::{self, Role};
use crate::site::text::edits::Edits;
use crate::site::text::fence::Fence;
use crate::site::text::spans::{self, Span};
use crate::site::text::syntax::Dialect;
use crate::site::text::{escapes, html, markdown};
use pulldown_cmark::{Event, Tag, TagEnd};
use regex::regex;
use std::collections::{HashMap, HashSet};

const MARKDOWN_ATTRIBUTE: &str = r#" markdown="1""#;

/// Anything that starts with `<` in an HTML block, or one inline tag.
struct Token<'a> {
    span: Span,
    scope: Scope,
    role: Role<'a>,
}

/// Tags pair only within one. Each part is where that thing starts.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Scope {
    element: Option<usize>,
    /// What lines of colons mark off is an element too, though the parser does not know it.
    container: Option<usize>,
}

#[derive(Default)]
struct Pairing {
    /// Where the tags start that must become text.
    rejected: HashSet<usize>,
    pairs: Vec<(Span, Span)>,
}

pub fn escape_in_blocks(text: &str, dialect: Dialect, edits: &mut Edits) {
    let (blocks, tokens) = read_blocks(text, dialect);
    let pairing = pair_up(&tokens);
    release_swallowed_markdown(text, &blocks, &pairing, edits);
    if !edits.is_empty() {
        return;
    }
    for at in &pairing.rejected {
        escape_bracket(*at, edits);
    }
    for block in &blocks {
        if rejected_opening(text, block, &pairing).is_none() {
            for hazard in regex!(r"\{[{%:]|\]\(").find_iter(&text[block.clone()]) {
                edits.replace(
                    spans::shifted(hazard.range(), block.start),
                    escapes::entities(hazard.as_str()),
                );
            }
        }
    }
    if edits.is_empty() && !dialect.syntax.reads_markdown_between_tags() {
        ask_for_markdown_between(text, &blocks, &pairing, edits);
    }
}

pub fn escape_inline(text: &str, dialect: Dialect, edits: &mut Edits) {
    let mut tokens = Vec::new();
    for leaf in markdown::leaves(text) {
        let is_in_a_cell = leaf.parent == TagEnd::TableCell;
        let mut container = leaf.span(text).start;
        let mut elements = Vec::new();
        for (event, span) in leaf.events {
            match event {
                Event::Start(_) => elements.push(span.start),
                Event::End(_) => {
                    elements.pop();
                }
                Event::Text(line) if line.starts_with(":::") => container = span.start,
                Event::InlineHtml(_) => {
                    let source = &text[span.clone()];
                    // Without raw HTML the break vanishes, and the words on either side would run together.
                    let is_dropped_break =
                        !dialect.raw_html && is_in_a_cell && source.starts_with("<br");
                    if is_dropped_break && !text[..span.start].ends_with(' ') {
                        edits.insert(span.start, " ");
                    }
                    let scope = match elements.last() {
                        Some(start) => Scope {
                            element: Some(*start),
                            container: None,
                        },
                        None => Scope {
                            element: None,
                            container: Some(container),
                        },
                    };
                    tokens.push(Token {
                        span,
                        scope,
                        role: inline_role(source, is_in_a_cell, dialect),
                    });
                }
                _ => {}
            }
        }
    }
    for at in pair_up(&tokens).rejected {
        escape_bracket(at, edits);
    }
}

fn inline_role(source: &str, is_in_a_cell: bool, dialect: Dialect) -> Role<'_> {
    let carries_content = source.starts_with("<img") || source.starts_with("<br") && !is_in_a_cell;
    if carries_content && !dialect.raw_html || source.contains('\n') {
        return Role::Unsafe;
    }
    match html::tags(source).first() {
        Some(tag) if tag.source == source => allowed_html::role_in_a_line(tag, dialect),
        _ => Role::Unsafe,
    }
}

fn read_blocks(text: &str, dialect: Dialect) -> (Vec<Span>, Vec<Token<'_>>) {
    let mut blocks = Vec::new();
    let mut tokens = Vec::new();
    let mut elements = Vec::new();
    let mut containers = Vec::new();
    for (event, span) in markdown::events(text) {
        match event {
            Event::Start(tag) => {
                if tag == Tag::HtmlBlock {
                    let scope = Scope {
                        element: elements.last().copied(),
                        container: containers.last().copied(),
                    };
                    tokens.extend(block_tokens(text, &span, scope, dialect));
                    blocks.push(span.clone());
                }
                elements.push(span.start);
            }
            Event::End(_) => {
                elements.pop();
            }
            Event::Text(line) if line.starts_with(":::") && line.trim_matches(':').is_empty() => {
                containers.pop();
            }
            Event::Text(line) if line.starts_with(":::") => containers.push(span.start),
            _ => {}
        }
    }
    (blocks, tokens)
}

fn block_tokens<'a>(text: &'a str, block: &Span, scope: Scope, dialect: Dialect) -> Vec<Token<'a>> {
    let source = &text[block.clone()];
    if is_plain_comment(source) && !dialect.syntax.expands_comment(source) {
        return Vec::new();
    }
    let mut tags = html::tags(source).into_iter().peekable();
    let mut tokens = Vec::new();
    for (at, _) in source.match_indices('<') {
        let (span, role) = match tags.next_if(|tag| tag.span.start == at) {
            Some(tag) if dialect.raw_html => (
                tag.span.clone(),
                allowed_html::role_in_a_block(&tag, dialect),
            ),
            _ => (at..at + 1, Role::Unsafe),
        };
        tokens.push(Token {
            span: spans::shifted(span, block.start),
            scope,
            role,
        });
    }
    tokens
}

fn is_plain_comment(block: &str) -> bool {
    let inner = block
        .trim()
        .strip_prefix("<!--")
        .and_then(|rest| rest.strip_suffix("-->"));
    inner.is_some_and(|inner| !inner.contains("--") && !inner.starts_with(['>', '-']))
}

fn pair_up(tokens: &[Token]) -> Pairing {
    let mut pairing = Pairing::default();
    let mut open_by_scope = HashMap::<Scope, Vec<&Token>>::new();
    for token in tokens {
        let open = open_by_scope.entry(token.scope).or_default();
        match token.role {
            Role::StandsAlone => {}
            Role::Opens(_) => open.push(token),
            Role::Closes(name)
                if let Some(depth) =
                    open.iter().rposition(|open| open.role == Role::Opens(name)) =>
            {
                pairing
                    .pairs
                    .push((open[depth].span.clone(), token.span.clone()));
                let unclosed = open.drain(depth..).skip(1);
                pairing
                    .rejected
                    .extend(unclosed.map(|token| token.span.start));
            }
            Role::Closes(_) | Role::Unsafe => {
                pairing.rejected.insert(token.span.start);
            }
        }
    }
    let unclosed = open_by_scope.values().flatten();
    pairing
        .rejected
        .extend(unclosed.map(|token| token.span.start));
    pairing
}

/// A block that turns back into Markdown may have swallowed code, which must be parsed again before it is touched.
fn release_swallowed_markdown(text: &str, blocks: &[Span], pairing: &Pairing, edits: &mut Edits) {
    for block in blocks {
        let source = &text[block.clone()];
        let Some(at) = rejected_opening(text, block, pairing) else {
            continue;
        };
        if regex!(r"`|~~~|\n\s*\n\s*\S|\]\(").is_match(source) {
            escape_bracket(at, edits);
            // A fence that stays open changes how everything after it is parsed.
            if Fence::left_open_in(source).is_some() {
                return;
            }
        }
    }
}

fn rejected_opening(text: &str, block: &Span, pairing: &Pairing) -> Option<usize> {
    let at = block.start + text[block.clone()].find('<')?;
    pairing.rejected.get(&at).copied()
}

/// Otherwise everything up to the closing tag is taken as raw HTML, code blocks included.
fn ask_for_markdown_between(text: &str, blocks: &[Span], pairing: &Pairing, edits: &mut Edits) {
    for (opening, closing) in &pairing.pairs {
        let spans_blocks =
            spans::span_at(blocks, opening.start) != spans::span_at(blocks, closing.start);
        if spans_blocks && !text[opening.clone()].contains(MARKDOWN_ATTRIBUTE) {
            edits.insert(opening.end - ">".len(), MARKDOWN_ATTRIBUTE);
        }
    }
}

fn escape_bracket(at: usize, edits: &mut Edits) {
    edits.replace(at..at + 1, escapes::entity('<'));
}

#[cfg(test)]
mod tests {
    use crate::site::text::safe::assert_made_safe;

    #[test]
    fn only_plain_and_balanced_tags_stay() {
        assert_made_safe(&[
            (
                "vitepress",
                "Press <kbd>Tab</kbd>.",
                "Press <kbd>Tab</kbd>.",
            ),
            ("vitepress", "Press <kbd>Tab.", "Press &lt;kbd>Tab."),
            (
                "vitepress",
                "A <b onclick=\"go()\">word</b>.",
                "A &lt;b onclick=\"go()\">word&lt;/b>.",
            ),
            (
                "astro",
                "A <script>go()</script> tag.",
                "A &lt;script>go()&lt;/script> tag.",
            ),
        ]);
    }
}
