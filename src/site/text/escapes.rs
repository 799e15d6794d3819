//! The ways of writing text so that nothing takes it for syntax.

use super::markdown;
use html_escape::decode_html_entities;
use regex::{Captures, regex};

/// Has no width, and breaks up a sequence that would otherwise be recognised.
pub const WORD_JOINER: char = '\u{2060}';
/// Enough for any scheme, and for the type of a `data:` address.
const SCHEME_CHARS: usize = 32;

pub fn entity(letter: char) -> String {
    if letter == '<' {
        return "&lt;".into();
    }
    format!("&#{};", u32::from(letter))
}

pub fn entities(text: &str) -> String {
    text.chars().map(entity).collect()
}

/// Text in which neither Markdown nor any template language finds anything.
pub fn inert(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if letter.is_ascii_punctuation() || letter == '\n' {
            escaped.push_str(&entity(letter));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

pub fn inert_code(code: &str) -> String {
    format!("<code>{}</code>", inert(code))
}

/// A fenced block, from its indent, its language and its code as [`inert`] wrote it.
pub fn fenced_again(protected: &Captures) -> String {
    let (_, [indent, language, code]) = protected.extract();
    let fenced = markdown::fenced(language, &decode_html_entities(code));
    format!("{indent}{}", fenced.replace('\n', &format!("\n{indent}")))
}

/// For a value that some layouts escape and some do not. A word joiner after `<` is harmless in both.
pub fn without_live_tags(value: &str) -> String {
    let live_tag = regex!(
        r"(?i)<(/?(script|style|iframe|object|embed|form|title|textarea)\b|!--|[a-z]+[\s/][^>]*=)"
    );
    live_tag
        .replace_all(value, format!("<{WORD_JOINER}$1"))
        .into_owned()
}

/// Browsers ignore white space and control characters inside a scheme.
pub fn runs_code(target: &str) -> bool {
    let visible = target.chars().filter(|letter| *letter > ' ');
    let start: String = visible.take(SCHEME_CHARS).collect();
    let is_an_image = regex!(r"^data:image/(png|gif|jpeg|webp);").is_match(&start);
    regex!(r"(?i)^(javascript|vbscript|data|file):").is_match(&start) && !is_an_image
}

/// Takes out any generator's escapes from a front-matter value.
pub fn restore_value(stored: &str) -> String {
    stored
        .replace("&lt;", "<")
        .replace("&quot;", "\"")
        .replace("&#58;", ":")
        .replace("<\u{2060}", "<")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_that_runs_code_is_known_in_any_disguise() {
        let cases = [
            ("javascript:go()", true),
            (" Java\tScript:go()", true),
            ("data:text/html,x", true),
            ("data:image/png;base64,AA", false),
            ("https://example.com/javascript:", false),
        ];
        for (target, expected) in cases {
            assert_eq!(runs_code(target), expected, "{target}");
        }
    }
}
