//! Finding the links and images of a page, in every spelling.

use super::markdown::{self, Edits, Span};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use regex::regex;

#[derive(Debug, Clone)]
pub struct Link {
    pub form: Form,
    pub is_image: bool,
    pub span: Span,
    /// What remains when the link is turned into text.
    pub text: Span,
    pub target: String,
    /// Where the target is written: for a reference, in its definition.
    pub target_span: Span,
    pub definition: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Inline,
    Reference,
    /// `<https://example.com>`.
    Auto,
    Html,
    /// Through Hugo's `ref` or Jekyll's `post_url` and `link`, which fail the build when the target is gone.
    Template,
}

/// In source order.
pub fn find(page: &str) -> Vec<Link> {
    let (masked, templates) = mask_templates(page);
    let mut links = markdown_links(&masked);
    for link in &mut links {
        let written = &page[link.target_span.clone()];
        if written != &masked[link.target_span.clone()] {
            link.target = regex!(r"\{\{[^{}]*\}\}")
                .replace_all(written, "")
                .trim_matches(['<', '>'])
                .to_owned();
        }
    }
    for (span, target) in templates {
        let mut holders = links
            .iter_mut()
            .filter(|link| link.target_span.contains(&span.start))
            .peekable();
        if holders.peek().is_none() {
            let (text, target_span) = (span.start..span.start, span.clone());
            links.push(Link {
                form: Form::Template,
                is_image: false,
                span,
                text,
                target,
                target_span,
                definition: None,
            });
            continue;
        }
        holders.for_each(|link| (link.form, link.target) = (Form::Template, target.clone()));
    }
    links.sort_by_key(|link| link.span.start);
    links
}

impl Link {
    pub fn turn_into_text(&self, page: &str, edits: &mut Edits) {
        if self.form == Form::Auto {
            return edits.replace(self.span.clone(), markdown::code_span(&self.target));
        }
        edits.replace(self.span.start..self.text.start, "");
        edits.replace(self.text.end..self.span.end, "");
        if let Some(definition) = &self.definition {
            edits.replace(markdown::whole_lines(page, definition), "");
        }
    }
}

/// Template tags hold spaces and quotes, so they are blotted out, at the same length, before parsing.
fn mask_templates(page: &str) -> (String, Vec<(Span, String)>) {
    let tag = regex!(
        r#"(?x) \{\{[<%]\s*(?:rel)?ref\s+(?:path=)?(?:["`]([^"`\n]+)["`]|([^\s"]+))[^}\n]*[>%]\}\}
          | \{%-?\s*(?:post_url|link)\s+([^%\n]+?)\s*-?%\}
          | \{\{\s*["']([^"'{\n]+)["']\s*\|\s*(?:relative|absolute)_url\s*\}\}
          | \{\{\s*site\.(?:base)?url\s*\}\}"#
    );
    let shown_as_text: Vec<_> = regex!(r"(?s)\{%-?\s*raw\s*-?%\}.*?endraw")
        .find_iter(page)
        .map(|raw| raw.range())
        .collect();
    let (mut edits, mut templates) = (Edits::default(), Vec::new());
    for found in tag.captures_iter(page) {
        let span = found.get_match().range();
        edits.replace(span.clone(), "x".repeat(span.len()));
        if let Some(target) = found.iter().skip(1).flatten().next()
            && !shown_as_text.iter().any(|raw| raw.contains(&span.start))
        {
            templates.push((span, target.as_str().to_owned()));
        }
    }
    (edits.apply(page), templates)
}

fn markdown_links(page: &str) -> Vec<Link> {
    let mut events = markdown::events(page);
    let (mut links, mut open, mut last_end) = (Vec::new(), Vec::new(), 0);
    let mut html: Vec<Span> = Vec::new();
    while let Some((event, span)) = events.next() {
        let is_image = matches!(event, Event::Start(Tag::Image { .. }));
        match event {
            Event::Start(
                Tag::Link {
                    link_type,
                    dest_url,
                    id,
                    ..
                }
                | Tag::Image {
                    link_type,
                    dest_url,
                    id,
                    ..
                },
            ) => {
                last_end = span.start + 1 + usize::from(is_image);
                open.push((link_type, dest_url, id, is_image));
                continue;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let Some((link_type, target, id, is_image)) = open.pop() else {
                    continue;
                };
                let close = page[last_end.min(span.end)..span.end]
                    .find(']')
                    .map_or(span.end - 1, |at| last_end + at);
                let text = span.start + 1 + usize::from(is_image)..close;
                let definition = events
                    .reference_definitions()
                    .get(&id)
                    .map(|definition| definition.span.clone());
                let (form, target_span, definition) = match (link_type, definition) {
                    (LinkType::Email, _) => continue,
                    _ if id.starts_with('^') => continue,
                    (LinkType::Autolink, _) => (Form::Auto, text.clone(), None),
                    (LinkType::Inline, _) | (_, None) => (
                        Form::Inline,
                        destination(page, (close + 2).min(span.end - 1)..span.end - 1),
                        None,
                    ),
                    (_, Some(definition)) => {
                        let colon = page[definition.clone()].find("]:").map_or(0, |at| at + 2);
                        (
                            Form::Reference,
                            destination(page, definition.start + colon..definition.end),
                            Some(definition),
                        )
                    }
                };
                let collapsed =
                    link_type == LinkType::Collapsed && page[span.end..].starts_with("[]");
                let span = span.start..span.end + if collapsed { 2 } else { 0 };
                links.push(Link {
                    form,
                    is_image,
                    span,
                    text,
                    target: target.into_string(),
                    target_span,
                    definition,
                });
            }
            Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => html.push(span.clone()),
            _ => {}
        }
        last_end = span.end;
    }
    links.extend(html.into_iter().flat_map(|span| html_links(page, span)));
    links
}

/// The target at the start of `within`, before any title.
fn destination(page: &str, within: Span) -> Span {
    let found = regex!(r"\A[ \t\r\n]*(<[^<>\n]*>|[^ \t\r\n]*)")
        .captures(&page[within.clone()])
        .and_then(|found| found.get(1));
    found.map_or(within.clone(), |target| {
        within.start + target.start()..within.start + target.end()
    })
}

fn html_links(page: &str, within: Span) -> Vec<Link> {
    let tag =
        regex!(r#"(?i)<(a|img)\s(?:[^<>]*\s)?(?:href|src)\s*=\s*(?:"([^"]*)"|'([^']*)')[^<>]*>"#);
    let shift = |span: Span| within.start + span.start..within.start + span.end;
    let link = |found: regex::Captures| {
        let (opening, target) = (
            shift(found.get_match().range()),
            found.get(2).or(found.get(3))?,
        );
        let is_image = found[1].len() > 1;
        let (text, end) = if is_image {
            (opening.end..opening.end, opening.end)
        } else {
            let closing = regex!(r"(?i)</a\s*>|<a\s")
                .find_at(page, opening.end)
                .filter(|tag| tag.as_str().ends_with('>'))?;
            (opening.end..closing.start(), closing.end())
        };
        let (target_span, target) = (
            shift(target.range()),
            html_escape::decode_html_entities(target.as_str()).into_owned(),
        );
        Some(Link {
            form: Form::Html,
            is_image,
            span: opening.start..end,
            text,
            target,
            target_span,
            definition: None,
        })
    };
    tag.captures_iter(&page[within.clone()])
        .filter_map(link)
        .collect()
}
