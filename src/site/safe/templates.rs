//! Syntax that a generator expands before it parses Markdown, and therefore inside code too.

use crate::site::generator::Generator::{self, Astro, Hugo, Jekyll, VitePress};
use regex::Captures;
use regex::regex;

const WORD_JOINER: char = '\u{2060}';

/// Runs last, on whatever the other rules have left.
pub fn escape(text: &str, generator: Generator) -> String {
    match generator {
        VitePress => regex!(r"\\?<(!--\s*@include)")
            .replace_all(text, "&lt;$1")
            .into_owned(),
        // Unlike `render_with_liquid`, this also works on Jekyll 3, which GitHub Pages runs.
        Jekyll => regex!(r"\{[{%]")
            .replace_all(text, r#"{{ "$0" }}"#)
            .into_owned(),
        Hugo => {
            let shortcode = regex!(r"\{\{(?:(<)([^{}]*)>\}\}|(%)([^{}]*)%\}\}|([<%]))");
            let comment_out = |found: &Captures| match (found.get(2), found.get(4)) {
                (Some(inner), _) if !inner.as_str().contains("*/") => {
                    format!("{{{{</*{}*/>}}}}", inner.as_str())
                }
                (_, Some(inner)) if !inner.as_str().contains("*/") => {
                    format!("{{{{%/*{}*/%}}}}", inner.as_str())
                }
                _ => format!("{{{{{WORD_JOINER}{}", &found[0][2..]),
            };
            shortcode.replace_all(text, comment_out).into_owned()
        }
        Astro => text.to_owned(),
    }
}

pub fn unescape(text: &str, generator: Generator) -> String {
    match generator {
        Jekyll => regex!(r#"\{\{ "(\{[{%])" \}\}"#)
            .replace_all(text, "$1")
            .into_owned(),
        Hugo => {
            let text =
                regex!(r"\{\{([<%])/\*([^{}]*)\*/([>%])\}\}").replace_all(text, "{{$1$2$3}}");
            regex!(r"\{\{\u{2060}([<%])")
                .replace_all(&text, "{{$1")
                .into_owned()
        }
        VitePress | Astro => text.to_owned(),
    }
}

/// Whether [`escape`] would have to change what a reader copies from this code.
pub fn needs_joiner(code: &str) -> bool {
    escape(code, Hugo).matches(WORD_JOINER).count() > code.matches(WORD_JOINER).count()
}

pub fn has_include(text: &str) -> bool {
    regex!(r"<!--\s*@include").is_match(text)
}
