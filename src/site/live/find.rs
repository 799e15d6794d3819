//! Where a page has syntax of its generator's own.

use crate::site::generator::Generator::{Astro, Hugo, Jekyll, VitePress};
use crate::site::markdown::{self, Edits, Span};
use crate::site::safe::Dialect;
use pulldown_cmark::{Event, Tag};
use regex::Captures;
use regex::{Regex, regex};
use std::collections::HashMap;

/// Shortcodes whose content is not prose.
const CODE_SHORTCODES: [&str; 7] = [
    "highlight",
    "code",
    "mermaid",
    "chart",
    "goat",
    "katex",
    "math",
];
fn liquid_pattern() -> &'static Regex {
    regex!(
        r"(?sx)
      (?<raw> \{%-?\s*raw\s*-?%\}) .*? (?<endraw> \{%-?\s*endraw\s*-?%\})
    | (?<code> \{%-?\s*highlight\b .*? \{%-?\s*endhighlight\s*-?%\} | \{%-?\s*comment\b .*? \{%-?\s*endcomment\s*-?%\})
    | \{% .*? %\} | \{\{ [^\n]*? \}\}"
    )
}

fn raw_html_pattern() -> &'static Regex {
    regex!(
        r"(?is)<script\b.*?</script>|<style\b.*?</style>|<pre\b.*?</pre>|<svg\b.*?</svg>|<!--.*?-->"
    )
}

fn tag_pattern() -> &'static Regex {
    regex!(r#"(?i)</?[a-z][a-z0-9.-]*(?:[\s/](?:[^<>"']|"[^"]*"|'[^']*')*)?>"#)
}

fn vitepress_pattern() -> &'static Regex {
    regex!(
        r"(?m)(?s:\{\{.*?\}\})|^<<< .*|^:{3,} *(?:raw|v-pre)$|\{(?:\.[A-Za-z]|[a-z-]+=)[^{}\n]*\}"
    )
}

fn goldmark_pattern() -> &'static Regex {
    regex!(r"\{(?:#[\w-]+ +)?\.[A-Za-z][^{}\n]*\}")
}

fn kramdown_pattern() -> &'static Regex {
    regex!(r"\{:[^{}\n]*\}|(?s:\$\$.*?\$\$)")
}

/// In order, and without overlaps.
pub fn spans(text: &str, dialect: Dialect) -> Vec<Span> {
    let own = match dialect.generator {
        VitePress => Some(vitepress_pattern()),
        Hugo => Some(goldmark_pattern()),
        Jekyll => Some(kramdown_pattern()),
        Astro => None,
    };
    let prose = without_code(text);
    let in_prose = own
        .into_iter()
        .chain([tag_pattern()])
        .flat_map(|pattern| pattern.find_iter(&prose));
    // A stray `<` or `$$` must not swallow the paragraphs after it.
    let in_prose = in_prose
        .filter(|found| !found.as_str().contains("\n\n"))
        .chain(raw_html_pattern().find_iter(&prose));
    let mut spans: Vec<_> = in_prose.map(|found| found.range()).collect();
    for found in templates(text, dialect) {
        match (found.name("raw"), found.name("endraw")) {
            (Some(opening), Some(closing)) => spans.extend([opening.range(), closing.range()]),
            _ => spans.push(found.get_match().range()),
        }
    }
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        earlier.end = if overlaps {
            earlier.end.max(later.end)
        } else {
            earlier.end
        };
        overlaps
    });
    spans
}

/// The template blocks that hold code, in which nothing is Markdown.
pub fn code_blocks(text: &str, dialect: Dialect) -> Vec<Span> {
    templates(text, dialect)
        .filter_map(|found| Some(found.name("code")?.range()))
        .collect()
}

/// What stands between `{% raw %}` and `{% endraw %}`.
pub fn raw_texts(text: &str, dialect: Dialect) -> Vec<Span> {
    templates(text, dialect)
        .filter_map(|found| Some(found.name("raw")?.end()..found.name("endraw")?.start()))
        .collect()
}

pub fn pieces(text: &str, dialect: Dialect) -> Vec<&str> {
    spans(text, dialect)
        .into_iter()
        .map(|span| &text[span])
        .collect()
}

/// Whether a change leaves no tag, shortcode or template block open that was closed before, or the other way round.
pub fn keeps_pairs(before: &str, after: &str, dialect: Dialect) -> bool {
    let (before, after) = (
        openings_and_closings(before, dialect),
        openings_and_closings(after, dialect),
    );
    before.keys().chain(after.keys()).all(|name| {
        let [(opened, closed), (opens, closes)] =
            [&before, &after].map(|all| all.get(name).copied().unwrap_or_default());
        closed + closes == 0 || opens == closes || opens + closed == opened + closes
    })
}

/// They are expanded before the Markdown is parsed, and so inside code too.
fn templates(text: &str, dialect: Dialect) -> impl Iterator<Item = Captures<'_>> {
    let pattern = match dialect.generator {
        Hugo => Some(&*SHORTCODES),
        Jekyll => Some(liquid_pattern()),
        VitePress | Astro => None,
    };
    pattern
        .into_iter()
        .flat_map(|pattern| pattern.captures_iter(text))
}

static SHORTCODES: std::sync::LazyLock<Regex> =
    std::sync::LazyLock::new(|| Regex::new(&shortcodes()).expect("a valid pattern"));

fn shortcodes() -> String {
    let tag = |inner: String| [r"\{\{[<%]\s*", &inner, r"[>%]\}\}"].concat();
    let pair = |name| {
        tag(format!(r"{name}(?:\s(?:[^{{}}]*[^{{}}/])?)?"))
            + ".*?"
            + &tag(format!(r"/\s*{name}\s*"))
    };
    format!(
        "(?s)(?<code>{})|{}",
        CODE_SHORTCODES.map(pair).join("|"),
        tag(".*?".into())
    )
}

fn openings_and_closings(text: &str, dialect: Dialect) -> HashMap<&str, (usize, usize)> {
    let tag = regex!(r"(?s)(?:\{\{[<%]\s*|\{%-?\s*|<)(/|end|)([A-Za-z][\w/.-]*)");
    let mut counts = HashMap::<_, (usize, usize)>::new();
    let paired = pieces(text, dialect)
        .into_iter()
        .filter(|piece| !regex!(r"/(>|[>%]\}\})\z").is_match(piece));
    for (_, [closing, name]) in paired
        .flat_map(|piece| tag.captures_iter(piece))
        .map(|found| found.extract())
    {
        let (opens, closes) = counts.entry(name).or_default();
        *(if closing.is_empty() { opens } else { closes }) += 1;
    }
    counts
}

/// With every byte of code blanked, so that positions still hold.
fn without_code(text: &str) -> String {
    let mut edits = Edits::default();
    for (event, span) in markdown::events(text) {
        if matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))) {
            edits.replace(span.clone(), " ".repeat(span.len()));
        }
    }
    edits.apply(text)
}
