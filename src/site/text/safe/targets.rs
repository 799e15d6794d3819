//! Links that run code, that fail a build whatever the tree holds, or that were never meant as links.

use crate::site::text::edits::Edits;
use crate::site::text::links::{self, Form, Link};
use crate::site::text::spans::Span;
use crate::site::text::syntax::Dialect;
use crate::site::text::{escapes, markdown, shield};
use regex::{Captures, regex};

pub fn escape_links(text: &str, dialect: Dialect, edits: &mut Edits) {
    for (label, definition) in markdown::events(text).reference_definitions().iter() {
        escape_definition(
            text,
            label,
            &definition.dest,
            &definition.span,
            dialect,
            edits,
        );
    }
    for link in links::find(text) {
        if link.is_image && link.form != Form::Html && dialect.syntax.has_loose_tables() {
            escape_pipes_in_alt_text(text, &link, edits);
        }
        escape_link(text, &link, dialect, edits);
    }
}

fn escape_definition(
    text: &str,
    label: &str,
    target: &str,
    span: &Span,
    dialect: Dialect,
    edits: &mut Edits,
) {
    let start = span.start;
    let source = &text[span.clone()];
    let is_a_footnote = label.starts_with('^');
    // `[TODO]: later` would vanish, and so would a footnote where there are none.
    let works = if is_a_footnote {
        dialect.syntax.has_footnotes()
    } else {
        is_like_an_address(target)
    };
    let works = works || shield::pattern().is_match(target);
    if is_a_footnote && works {
        // A footnote of one word is parsed as a definition here, so no other rule sees its text.
        if !source.contains('`') {
            for (at, hazard) in source.match_indices(['<', '{']) {
                edits.replace(start + at..start + at + 1, escapes::inert(hazard));
            }
        }
        return;
    }
    if (!works || escapes::runs_code(target) || has_template(source))
        && let Some(bracket) = source.find("]:")
    {
        let colon = start + bracket + 1;
        edits.replace(colon..colon + 1, escapes::entity(':'));
    }
}

fn escape_link(text: &str, link: &Link, dialect: Dialect, edits: &mut Edits) {
    let fails_the_build = !link.is_image && dialect.syntax.rejects_link_to(&link.target);
    if link.form == Form::Auto {
        let is_ordinary =
            regex!(r"^(https?|ftp|mailto):").is_match(&link.target) && !link.target.contains('{');
        if fails_the_build || !is_ordinary {
            edits.replace(link.span.start..link.span.start + 1, escapes::entity('<'));
        }
        return;
    }
    let after_text = text.get(link.text.end..link.span.end).unwrap_or_default();
    let is_inline = (link.form == Form::Inline || link.is_tag()) && after_text.starts_with("](");
    if is_inline
        && (is_a_call(text, link) || escapes::runs_code(&link.target) || has_template(after_text))
    {
        let parenthesis = link.text.end + 1;
        edits.replace(parenthesis..parenthesis + 1, escapes::entity('('));
    } else if fails_the_build && link.form != Form::Html {
        write_as_html(link, edits);
    }
}

/// A build checks no link that is written as HTML.
fn write_as_html(link: &Link, edits: &mut Edits) {
    let encode = |found: &Captures| percent_encoding::percent_encode_byte(found[0].as_bytes()[0]);
    let address = regex!(r#"["'<>{}` ]"#).replace_all(&link.target, encode);
    edits.replace(
        link.span.start..link.text.start,
        format!(r#"<a href="{address}">"#),
    );
    edits.replace(link.text.end..link.span.end, "</a>");
}

fn escape_pipes_in_alt_text(text: &str, image: &Link, edits: &mut Edits) {
    for (offset, _) in text[image.text.clone()].match_indices('|') {
        let at = image.text.start + offset;
        if !text[..at].ends_with('\\') {
            edits.insert(at, "\\");
        }
    }
}

/// `handlers[i](event)`
fn is_a_call(text: &str, link: &Link) -> bool {
    let ends_a_name = |last: char| last.is_ascii_alphanumeric() || matches!(last, '_' | ']');
    let is_like_a_path = link.target.contains(['/', '#', ':']) || link.target.ends_with(".md");
    !link.is_image && text[..link.span.start].ends_with(ends_a_name) && !is_like_a_path
}

fn is_like_an_address(target: &str) -> bool {
    regex!(r"(?i)^([a-z]+://|mailto:|www\.|\.{0,2}/|#)|\.(md|html|png|jpe?g|gif|svg|webp)(#.*)?$")
        .is_match(target)
}

fn has_template(source: &str) -> bool {
    source.contains("{{") || source.contains("{%")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::generators;

    #[test]
    fn what_runs_or_was_never_a_link_becomes_text() {
        let dialect = Dialect {
            syntax: generators::named("vitepress").unwrap(),
            raw_html: true,
            math: Default::default(),
        };
        let cases = [
            ("[a](javascript:go)", "[a]&#40;javascript:go)"),
            ("handlers[i](event)", "handlers[i]&#40;event)"),
            ("[TODO]: later", "[TODO]&#58; later"),
            ("[a](./b.md)", "[a](./b.md)"),
        ];
        for (written, expected) in cases {
            let mut edits = Edits::default();
            escape_links(written, dialect, &mut edits);
            assert_eq!(edits.apply(written), expected);
        }
    }
}
