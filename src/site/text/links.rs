//! Finding the links and images of a page, in every spelling.

mod link;
mod tags;

pub use link::{Form, Link};

use super::html::{self, HtmlTag};
use super::markdown;
use super::spans::{self, Span};
use pulldown_cmark::{CowStr, Event, LinkType, Tag, TagEnd};
use regex::regex;

/// A Markdown link whose end has not been read yet.
struct Opening<'a> {
    link_type: LinkType,
    target: CowStr<'a>,
    label: CowStr<'a>,
    is_image: bool,
    text_start: usize,
}

/// In source order.
pub fn find(page: &str) -> Vec<Link> {
    let (masked, tags) = tags::mask(page);
    let mut links = written_links(&masked);
    for link in &mut links {
        let written = &page[link.target_span.clone()];
        if written != &masked[link.target_span.clone()] {
            let without_variables = regex!(r"\{\{[^{}]*\}\}").replace_all(written, "");
            link.target = without_variables.trim_matches(['<', '>']).to_owned();
        }
    }
    for tag in tags {
        add_tag(&mut links, tag);
    }
    links.sort_by_key(|link| link.span.start);
    links
}

/// A tag is the target of the links that hold it, or else a link by itself.
fn add_tag(links: &mut Vec<Link>, tag: Link) {
    let mut is_held = false;
    for link in links.iter_mut() {
        if link.target_span.contains(&tag.span.start) {
            link.form = tag.form;
            link.target.clone_from(&tag.target);
            if tag.form == Form::PostName {
                link.target_span = tag.target_span.clone();
            }
            is_held = true;
        }
    }
    if !is_held {
        links.push(tag);
    }
}

fn written_links(page: &str) -> Vec<Link> {
    let mut events = markdown::events(page);
    let mut links = Vec::new();
    let mut openings = Vec::new();
    let mut html_tags = Vec::new();
    let mut read_to = 0;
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
                read_to = span.start + if is_image { "![".len() } else { "[".len() };
                openings.push(Opening {
                    link_type,
                    target: dest_url,
                    label: id,
                    is_image,
                    text_start: read_to,
                });
                continue;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some(opening) = openings.pop() {
                    let definition = events.reference_definitions().get(&opening.label);
                    let definition = definition.map(|definition| definition.span.clone());
                    links.extend(markdown_link(
                        page,
                        opening,
                        span.clone(),
                        read_to,
                        definition,
                    ));
                }
            }
            Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => {
                let tags = html::tags(&page[span.clone()]);
                html_tags.extend(tags.into_iter().map(|tag| (tag, span.start)));
            }
            _ => {}
        }
        read_to = span.end;
    }
    links.extend(html_links(&html_tags));
    links
}

/// `read_to` is where the last thing inside the link's text ends.
fn markdown_link(
    page: &str,
    opening: Opening,
    mut span: Span,
    read_to: usize,
    definition: Option<Span>,
) -> Option<Link> {
    let is_a_footnote = opening.label.starts_with('^');
    if opening.link_type == LinkType::Email || is_a_footnote {
        return None;
    }
    let last = span.end - 1;
    let bracket = page[read_to.min(span.end)..span.end].find(']');
    let text = opening.text_start..bracket.map_or(last, |at| read_to + at);
    let (form, target_span, definition) = match (opening.link_type, definition) {
        (LinkType::Autolink, _) => (Form::Auto, text.clone(), None),
        (LinkType::Inline, _) | (_, None) => {
            let start = (text.end + "](".len()).min(last);
            (Form::Inline, target_within(page, start..last), None)
        }
        (_, Some(definition)) => {
            let label_length = page[definition.clone()]
                .find("]:")
                .map_or(0, |at| at + "]:".len());
            let target = target_within(page, definition.start + label_length..definition.end);
            (Form::Reference, target, Some(definition))
        }
    };
    if opening.link_type == LinkType::Collapsed && page[span.end..].starts_with("[]") {
        span.end += "[]".len();
    }
    let target = opening.target.into_string();
    Some(Link {
        form,
        is_image: opening.is_image,
        span,
        text,
        target,
        target_span,
        definition,
    })
}

/// The target at the start of `within`, before any title.
fn target_within(page: &str, within: Span) -> Span {
    let found = regex!(r"\A[ \t\r\n]*(<[^<>\n]*>|[^ \t\r\n]*)").captures(&page[within.clone()]);
    match found.as_ref().and_then(spans::first_group) {
        Some(target) => spans::shifted(target.range(), within.start),
        None => within,
    }
}

/// Each tag comes with the start of the piece of the page that it was found in.
fn html_links(tags: &[(HtmlTag, usize)]) -> Vec<Link> {
    let mut links = Vec::new();
    let mut open_anchor: Option<Link> = None;
    for (tag, offset) in tags {
        if tag.is("img") {
            links.extend(html_link(tag, *offset));
        } else if tag.is("a") && !tag.is_closing {
            open_anchor = html_link(tag, *offset);
        } else if tag.is("a")
            && let Some(mut link) = open_anchor.take()
        {
            link.text.end = offset + tag.span.start;
            link.span.end = offset + tag.span.end;
            links.push(link);
        }
    }
    links
}

/// With no text yet.
fn html_link(tag: &HtmlTag, offset: usize) -> Option<Link> {
    let is_address =
        |name: &str| name.eq_ignore_ascii_case("href") || name.eq_ignore_ascii_case("src");
    let address = tag
        .attributes()
        .into_iter()
        .find(|attribute| attribute.is_quoted && is_address(attribute.name))?;
    let span = spans::shifted(tag.span.clone(), offset);
    Some(Link {
        form: Form::Html,
        is_image: tag.is("img"),
        text: span.end..span.end,
        span,
        target: html_escape::decode_html_entities(address.value?).into_owned(),
        target_span: spans::shifted(address.value_span, offset),
        definition: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_its_target_and_its_text() {
        let cases = [
            ("[a *b*](/x \"t\")", Form::Inline, "/x", "a *b*"),
            ("![a](<x y.png>)", Form::Inline, "x y.png", "a"),
            ("[a][]\n\n[a]: /x", Form::Reference, "/x", "a"),
            ("<https://a.b>", Form::Auto, "https://a.b", "https://a.b"),
            (
                "x <A id='1' HREF='/x?a&amp;b'>y</a>",
                Form::Html,
                "/x?a&b",
                "y",
            ),
            (
                "<div>\n<img src=\"x.png\">\n</div>",
                Form::Html,
                "x.png",
                "",
            ),
            ("[a]({{< ref \"x.md\" >}})", Form::Template, "x.md", "a"),
            ("{% post_link x 'A b' false %}", Form::PostName, "x", "A b"),
            ("{% post_link \"A b\" %}", Form::PostName, "A b", "A b"),
            ("[a]({% post_path x %})", Form::PostName, "x", "a"),
            ("[a]({{ site.baseurl }}/x)", Form::Inline, "/x", "a"),
        ];
        for (page, form, target, text) in cases {
            let [link] = &find(page)[..] else {
                panic!("not one link in {page}")
            };
            assert_eq!(
                (link.form, &*link.target, &page[link.text.clone()]),
                (form, target, text)
            );
        }
    }

    #[test]
    fn code_footnotes_and_raw_blocks_hold_no_link() {
        for page in [
            "`[a](b)`",
            "a[^1]\n\n[^1]: b",
            "{% raw %}{% link a.md %}{% endraw %}",
            "<a href='x'>",
        ] {
            assert!(find(page).is_empty(), "{page}");
        }
    }
}
