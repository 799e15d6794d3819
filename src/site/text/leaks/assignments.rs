//! Values that are given to something named like a secret, in any language or file format.

use super::context::{line_after, line_before};
use super::finding::{Hit, Kind};
use super::harmless::{
    self, is_expression, is_identifier, is_placeholder, is_reference, is_stock_word,
};
use super::names::{self, Holds};
use super::randomness::{has_digit, has_letter_and_digit, is_random};
use crate::site::text::spans::Span;
use regex::{Regex, regex};

const SHORTEST_PASSWORD: usize = 4;
const SHORTEST_SECRET: usize = 8;
const SHORTEST_RANDOM_KEY: usize = 16;
/// This many words in a row are a passphrase more often than a name.
const PHRASE_WORDS: usize = 3;
/// Bounds the work for each name. A longer token is found by its own randomness.
const LONGEST_VALUE_BYTES: usize = 2000;
/// Enough for an annotation, or a `value:` on the next line.
const LONGEST_LINK_BYTES: usize = 120;

/// What can stand between a name and its value.
fn link_pattern() -> &'static Regex {
    regex!(
        r#"(?x) \A (?:
      (?<assigns>
          ["']? \ *\{? [\s,]* (?: type\ *=\ *\w+\s+ )? ["']? (?i:value|default) ["']? \ *[:=]\ *
        | </key>\s*<string> | :\ *[|>]-?\n\ +
        | ["'`\]*]{0,3} (?: \ *:\ *&?(?:'static\ )?[A-Za-z]+\  | \ string | \[\] )? \ *(?: := | => | \?= | = | <- )\ *
        | ["'`\]*]{0,3} \ *: \**[\ \t]*
        | ["']?> (?: <!\[CDATA\[ )? )
    | ["']? (?: \)?\ *(?: , | \|\| | \?\? | ===? )\ * | \( | [\ \t]+ )
    )"#
    )
}

pub struct Value<'t> {
    pub text: &'t str,
    pub span: Span,
    pub is_quoted: bool,
}

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let may_be_secret = regex!(
        r"(?i-u)pass|pw|psw|psk|pin|pat|secret|token|cred|key|auth|cookie|sess|si[dg]|salt|pepper|seed|jwt|dsn|otp|appid|licen|hook|hmac"
    );
    for name in regex!(r"(?-u)[A-Za-z][\w.-]*\w").find_iter(text) {
        if !may_be_secret.is_match(name.as_str()) || name.as_str().contains("MASKED-") {
            continue;
        }
        let Some(holds) = names::holds(name.as_str()) else {
            continue;
        };
        let after = &text[name.end()..text.floor_char_boundary(name.end() + LONGEST_LINK_BYTES)];
        // A badge's token is meant for a public page.
        if after.starts_with("::") || text[..name.start()].ends_with(".svg?") {
            continue;
        }
        if let Some(span) = printed_below(text, name.end()) {
            hits.push(Hit {
                kind: Kind::Token,
                span,
            });
        }
        let Some(link) = link_pattern().captures(after) else {
            continue;
        };
        let Some(value) = value_at(text, name.end() + link[0].len(), name.start()) else {
            continue;
        };
        let is_assigned =
            link.name("assigns").is_some() || takes_an_argument(text, name, &link[0], &value);
        // In `NAME=value` the value is no variable, so there a bare word counts as a quoted one does.
        let is_environment = &link[0] == "="
            && !name
                .as_str()
                .contains(|letter: char| letter.is_ascii_lowercase());
        let is_literal = value.is_quoted || is_environment && !is_expression(value.text);
        let value = Value {
            is_quoted: is_literal,
            ..value
        };
        if is_assigned && is_secret(text, holds, &value) {
            let kind = if holds == Holds::Password {
                Kind::Password
            } else {
                Kind::Token
            };
            hits.push(Hit {
                kind,
                span: value.span,
            });
        }
    }
}

/// What a terminal shows on a line of its own after a command such as `cat admin-password` or `echo $TOKEN`.
fn printed_below(text: &str, name_end: usize) -> Option<Span> {
    let after = &text[name_end..text.floor_char_boundary(name_end + LONGEST_VALUE_BYTES)];
    let line = regex!(r#"(?-u)\A["'}]*[ \t]*\n([\w+/=.-]+)[ \t]*(?:\n|\z)"#)
        .captures(after)?
        .get(1)?;
    let value = line.as_str();
    let is_a_setting = value.trim_end_matches('=').contains('=');
    let is_secret = is_long_and_random(value)
        && !is_a_setting
        && !is_placeholder(value)
        && !is_reference(value);
    is_secret.then(|| name_end + line.start()..name_end + line.end())
}

/// The quoted or bare value that starts at `at`. What precedes its name tells how a bare one ends.
pub fn value_at(text: &str, at: usize, name_at: usize) -> Option<Value<'_>> {
    let rest = line_after(text, at, LONGEST_VALUE_BYTES);
    let quoted =
        regex!(r#"\A[bruN@]?(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`|\\"([^"]*)\\"|“([^”]*)”)"#);
    if let Some(found) = quoted.captures(rest) {
        let inner = found.iter().skip(1).flatten().next()?;
        return Some(Value {
            text: inner.as_str(),
            span: at + inner.start()..at + inner.end(),
            is_quoted: true,
        });
    }
    let mut bare = regex!(r#"\A[!#-&(-_a-~]+"#).find(rest)?.as_str();
    let next_parameter = if text[..name_at].ends_with(['?', '&']) {
        regex!(r"[&#)]")
    } else {
        regex!(r"(?-u)[&;,][A-Za-z_][\w.-]*=|</|\]\]>|\\n|\*\*$")
    };
    if let Some(end) = next_parameter.find(bare) {
        bare = &bare[..end.start()];
    }
    bare = bare.trim_end_matches([',', ';', '.', ':', '\\']);
    for (opening, closing) in [('(', ')'), ('{', '}'), ('[', ']')] {
        if !bare.contains(opening) {
            bare = bare.trim_end_matches(closing);
        }
    }
    Some(Value {
        text: bare,
        span: at..at + bare.len(),
        is_quoted: false,
    })
}

/// With no sign between them, the two may be mere neighbours in a sentence or a list.
fn takes_an_argument(text: &str, name: regex::Match, link: &str, value: &Value) -> bool {
    if !link.trim().is_empty() {
        return value.is_quoted
            && has_digit(value.text)
            && !harmless::is_technical_term(value.text);
    }
    let before = line_before(text, name.start(), LONGEST_LINK_BYTES);
    let is_option = before.ends_with('-');
    let is_directive = regex!(r"(?-u)^\s*((ENV|ARG|#define|setx?)\s+)?$").is_match(before)
        && ends_its_line(text, value);
    let is_sql = name.as_str() == "PASSWORD" && value.is_quoted;
    let is_no_word =
        value.is_quoted || has_letter_and_digit(value.text) || is_long_and_random(value.text);
    is_option || is_sql || is_directive && is_no_word
}

fn is_secret(text: &str, holds: Holds, value: &Value) -> bool {
    let word = value.text;
    if holds == Holds::Password && value.is_quoted && is_dotted_phrase(word) {
        return true;
    }
    if !word.is_ascii()
        || is_placeholder(word)
        || is_reference(word)
        || !value.is_quoted && is_expression(word)
    {
        return false;
    }
    match holds {
        Holds::Password => is_password(text, value),
        Holds::Secret => is_made_up_secret(value) || is_long_and_random(word),
        Holds::PerhapsSecret => is_long_and_random(word) && !harmless::has_public_prefix(word),
    }
}

fn is_password(text: &str, value: &Value) -> bool {
    let word = value.text;
    if word.len() < SHORTEST_PASSWORD || is_stock_word(word) || harmless::is_technical_term(word) {
        return false;
    }
    if word.contains(' ') {
        return is_passphrase(word);
    }
    if !word.contains(|letter: char| letter.is_ascii_alphanumeric()) {
        return false;
    }
    if value.is_quoted {
        return !regex!(r"(?i-u)^[a-z_-]*(password|passwd|pwd)[a-z_-]*$").is_match(word);
    }
    let is_plain_word = word
        .bytes()
        .all(|byte| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'-'));
    if !is_plain_word {
        return true;
    }
    // In a program a bare word is a variable. In a settings file it is the value.
    let names_a_secret = regex!(r"(?i-u)pass|pwd|secret").is_match(word);
    let is_setting = ends_its_line(text, value) && !text[..value.span.start].ends_with("= ");
    let is_variable = is_identifier(word) && word.matches('-').count() < PHRASE_WORDS - 1;
    word.len() >= SHORTEST_SECRET && is_random(word)
        || is_setting && !is_variable && !names_a_secret
}

/// Several words, and not a label or an error message.
pub fn is_passphrase(words: &str) -> bool {
    let sentence = regex!(
        r"(?i-u)\b(password|pass|the|your|is|not|must|be|enter|please|of|to|a|required)\b|[{}$<]"
    );
    words.split(' ').count() >= PHRASE_WORDS && !sentence.is_match(words)
}

/// Words joined by dots, none of which belongs in a setting's name.
fn is_dotted_phrase(value: &str) -> bool {
    let of_a_setting = regex!(r"(?-u)pass|pw|secret|env|conf|var|example|\.(txt|com)$");
    regex!(r"^[a-z]{3,}(\.[a-z]{3,}){2,}[0-9]*$").is_match(value) && !of_a_setting.is_match(value)
}

fn is_made_up_secret(value: &Value) -> bool {
    let word = value.text;
    if word.len() < SHORTEST_SECRET || word.contains(' ') || harmless::is_technical_term(word) {
        return false;
    }
    let has_symbol = word.contains(['!', '@', '#', '%', '^', '&', '*']);
    let is_phrase =
        word.len() >= SHORTEST_RANDOM_KEY && word.matches('-').count() >= PHRASE_WORDS - 1;
    let names_a_secret = regex!(r"(?i-u)[_-](token|secret|key|name)s?$").is_match(word);
    if has_letter_and_digit(word) {
        return value.is_quoted || is_phrase || !is_identifier(word);
    }
    has_symbol || value.is_quoted && (is_phrase || is_random(word)) && !names_a_secret
}

fn is_long_and_random(word: &str) -> bool {
    word.len() >= SHORTEST_RANDOM_KEY && !word.contains(' ') && is_random(word)
}

fn ends_its_line(text: &str, value: &Value) -> bool {
    let rest = line_after(text, value.span.end, LONGEST_LINK_BYTES);
    regex!(r#"^["'`]?\s*(\\|#.*)?$"#).is_match(rest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::text::leaks::finding::assert_finds;

    #[test]
    fn a_secret_name_counts_only_with_a_real_value() {
        let cases = [
            ("DB_PASSWORD=t7Rk2vLq9xWm", "t7Rk2vLq9xWm"),
            (
                "\"client_secret\": \"t7Rk2vLq9xWm4bZp\"",
                "t7Rk2vLq9xWm4bZp",
            ),
            ("DB_PASSWORD=${DB_PASSWORD}", ""),
            ("password = input()", ""),
            ("DB_PORT=5432", ""),
        ];
        assert_finds(find, &cases);
    }
}
