//! Taking the escapes out again, for a reviser or translator to read.

use super::{Dialect, make_safe, tables, templates};
use crate::site::generator::Generator;
use crate::site::markdown::{self, Edits};
use html_escape::decode_html_entities;
use pulldown_cmark::Event;
use regex::Captures;
use regex::regex;

/// An escape is removed only if [`make_safe`] would put it back, so what the author escaped stays escaped.
pub fn restore(page: &str, dialect: Dialect) -> String {
    let is_faithful =
        |old: &str, new: &str| old != new && make_safe(new, dialect) == make_safe(old, dialect);
    let whole = unescape(page, dialect);
    if whole == page || is_faithful(page, &whole) {
        return whole;
    }
    let mut edits = Edits::default();
    for block in markdown::blocks(page) {
        let plain = unescape(&page[block.clone()], dialect);
        if is_faithful(&page[block.clone()], &plain) {
            edits.replace(block, plain);
        }
    }
    Some(edits.apply(page))
        .filter(|restored| is_faithful(page, restored))
        .unwrap_or_else(|| page.to_owned())
}

fn unescape(text: &str, dialect: Dialect) -> String {
    let text = tables::without_code_pipe_escapes(&templates::unescape(text, dialect.generator));
    let mut edits = Edits::default();
    let (mut in_code, mut code) = (false, Vec::new());

    for (event, span) in markdown::events(&text) {
        match event {
            Event::Start(pulldown_cmark::Tag::CodeBlock(_))
            | Event::End(pulldown_cmark::TagEnd::CodeBlock) => {
                in_code = !in_code;
            }
            Event::Code(_) => code.push(span),
            Event::Text(_) if in_code => code.push(span),
            Event::Text(piece)
                if piece.starts_with(['_', '*', '|'])
                    && text[..span.start].ends_with('\\')
                    && piece.as_ref() == &text[span.clone()] =>
            {
                let is_ours = !piece.starts_with('|') || dialect.generator == Generator::Jekyll;
                edits.replace(span.start - usize::from(is_ours)..span.start, "");
            }
            _ => {}
        }
    }
    let outside_code = |at: usize| markdown::span_at(&code, at).is_none();
    let mut rewrite = |pattern: &regex::Regex, with: &dyn Fn(&Captures) -> String| {
        for found in pattern
            .captures_iter(&text)
            .filter(|found| outside_code(found.get_match().start()))
        {
            edits.replace(found.get_match().range(), with(&found));
        }
    };
    let decoded = |text: &str| decode_html_entities(text).into_owned();
    rewrite(
        regex!(
            r#"(?m)^([ >]*)<div class="language-([^"]*)"><pre v-pre><code>([^<]*)</code></pre></div>"#
        ),
        &|found| {
            found[1].to_owned()
                + &markdown::fenced(&found[2], &decoded(&found[3]))
                    .replace('\n', &format!("\n{}", &found[1]))
        },
    );
    rewrite(regex!(r"<code>([^<]*&#[^<]*)</code>"), &|found| {
        markdown::code_span(&decoded(&found[1]))
    });
    rewrite(regex!(r"<span v-pre>(`.*?`)</span>"), &|found| {
        found[1].to_owned()
    });
    rewrite(
        regex!(r#"<a href="([a-z]+://localhost:[^"]*)">([^<]*)</a>"#),
        &|found| format!("[{}]({})", &found[2], &found[1]),
    );
    rewrite(regex!(r"</?strong>"), &|_| "**".into());
    rewrite(regex!(r"<span>-</span>"), &|_| "-".into());
    rewrite(regex!(r#" markdown="1">"#), &|_| ">".into());
    // Only an author escapes the closing bracket as well.
    rewrite(regex!(r"(&lt;[^<>\s]*&gt;)|&lt;|&#[0-9]+;"), &|found| {
        found
            .get(1)
            .map_or_else(|| decoded(&found[0]), |own| own.as_str().into())
    });
    edits.apply(&text)
}
