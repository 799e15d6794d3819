//! Code that a generator would not leave alone.

use crate::site::text::edits::Edits;
use crate::site::text::fence::Fence;
use crate::site::text::markdown;
use crate::site::text::spans::{self, Span};
use crate::site::text::syntax::{CodeSpan, Dialect};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use regex::regex;

const CODE_INDENT: &str = "    ";

struct CodeBlock<'a> {
    kind: CodeBlockKind<'a>,
    /// Without the last line break.
    span: Span,
    code: String,
    /// In no quote and no list.
    is_top_level: bool,
    /// Between two lines of colons.
    is_in_container: bool,
}

pub fn protect_blocks(text: &str, dialect: Dialect, edits: &mut Edits) {
    for block in code_blocks(text) {
        let CodeBlockKind::Fenced(info) = &block.kind else {
            if dialect.syntax.expands_indented_code(&block.code) {
                put_between_fences(text, &block, edits);
            }
            continue;
        };
        match dialect
            .syntax
            .protect_fenced_code(language(info), &block.code, block.is_in_container)
        {
            Some(html) => replace_with_html(text, block.span, &html, edits),
            None => mend_fences(text, &block, dialect, edits),
        }
    }
}

pub fn protect_spans(text: &str, dialect: Dialect, edits: &mut Edits) {
    // An image's alt text is an attribute, where a tag would show.
    let mut open_images = 0;
    for (event, span) in markdown::events(text) {
        match event {
            Event::Start(Tag::Image { .. }) => open_images += 1,
            Event::End(TagEnd::Image) => open_images -= 1,
            Event::Code(code) if open_images == 0 => {
                let code_span = CodeSpan {
                    source: &text[span.clone()],
                    code: &code,
                    before: &text[..span.start],
                };
                if let Some(protected) = dialect.syntax.protect_code_span(&code_span) {
                    edits.replace(span, protected);
                }
            }
            _ => {}
        }
    }
}

fn code_blocks(text: &str) -> Vec<CodeBlock<'_>> {
    let mut blocks = Vec::new();
    let mut open_block: Option<CodeBlock> = None;
    let mut depth = 0;
    let mut open_containers = 0_usize;
    for (event, span) in markdown::events(text) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let length = text[span.clone()].trim_end_matches('\n').len();
                open_block = Some(CodeBlock {
                    kind,
                    span: span.start..span.start + length,
                    code: String::new(),
                    is_top_level: depth == 0,
                    is_in_container: open_containers > 0,
                });
            }
            Event::End(TagEnd::CodeBlock) => blocks.extend(open_block.take()),
            Event::Text(line) if let Some(block) = &mut open_block => block.code.push_str(&line),
            Event::Text(line) if line.starts_with(":::") && line.trim_matches(':').is_empty() => {
                open_containers = open_containers.saturating_sub(1);
            }
            Event::Text(line) if line.starts_with(":::") => open_containers += 1,
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    blocks
}

/// A name that ends in `-vue` would have the block's content run.
fn language(info: &str) -> &str {
    let name = regex!(r"\A[A-Za-z0-9_+#-]*")
        .find(info)
        .map_or("", |name| name.as_str());
    name.trim_end_matches("-vue")
}

/// An HTML block runs on to the next blank line, so it gets one.
fn replace_with_html(text: &str, span: Span, html: &str, edits: &mut Edits) {
    let after = &text[span.end..];
    if after.starts_with("\n\n") || after.trim().is_empty() {
        edits.replace(span, html);
        return;
    }
    let indent = continuation(&text[spans::line_start(text, span.start)..span.start]);
    edits.replace(span, format!("{html}\n{}", indent.trim_end()));
}

/// Drops what the generator does not understand from the opening fence, and closes the block if it is open.
fn mend_fences(text: &str, block: &CodeBlock, dialect: Dialect, edits: &mut Edits) {
    let source = &text[block.span.clone()];
    let first_line = source.split('\n').next().unwrap_or_default();
    let Some(opening) = Fence::on(first_line).filter(|fence| source.starts_with(fence.marker))
    else {
        return;
    };
    if !dialect.syntax.understands_fence_info(opening.info) {
        let info = opening.marker.len()..first_line.len();
        edits.replace(
            spans::shifted(info, block.span.start),
            language(opening.info),
        );
    }
    let is_closed = source.rsplit_once('\n').is_some_and(|(_, last_line)| {
        let is_code = last_line.starts_with(CODE_INDENT)
            || !last_line
                .trim_start_matches(' ')
                .starts_with(opening.marker);
        opening.is_closed_by(last_line) && !is_code
    });
    if block.is_top_level && !is_closed {
        edits.insert(block.span.end, format!("\n{}", opening.marker));
    }
}

fn put_between_fences(text: &str, block: &CodeBlock, edits: &mut Edits) {
    let start = spans::line_start(text, block.span.start);
    let indented = &text[start..block.span.start];
    let without_tab = indented.trim_end_matches(' ').strip_suffix('\t');
    let lead = indented
        .strip_suffix(CODE_INDENT)
        .or(without_tab)
        .unwrap_or(indented);
    let fenced =
        markdown::fenced("", &block.code).replace('\n', &format!("\n{}", continuation(lead)));
    edits.replace(start..block.span.end, format!("{lead}{fenced}"));
}

/// What later lines need in front to stay inside the same quotes and list items.
fn continuation(lead: &str) -> String {
    lead.chars()
        .map(|letter| {
            if matches!(letter, '>' | '\t') {
                letter
            } else {
                ' '
            }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::site::text::safe::assert_made_safe;

    #[test]
    fn code_is_protected_only_from_a_generator_that_would_expand_it() {
        assert_made_safe(&[
            ("vitepress", "`{{ n }}`", "<span v-pre>`{{ n }}`</span>"),
            ("astro", "`{{ n }}`", "`{{ n }}`"),
            ("vitepress", "```\n{{ n }}\n```", "```\n{{ n }}\n```"),
            ("hugo", "`{{< ref a >}}`", "`{{</* ref a */>}}`"),
        ]);
    }
}
