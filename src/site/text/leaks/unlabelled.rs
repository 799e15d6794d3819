//! Long random strings that nothing explains. Bare hex is left alone: it is nearly always a hash or an id.

use super::context::line_before;
use super::finding::{Hit, Kind};
use super::harmless::{has_public_prefix, is_labelled_public, is_placeholder};
use super::randomness::{has_both_cases, has_digit, is_hex, is_random};
use crate::site::text::spans::{Span, span_at};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use regex::{Regex, regex};

/// Shorter random strings are mostly ids: of videos, of pods, of bundled files.
const SHORTEST_TOKEN: usize = 20;
/// Tokens have few hyphens or slashes. Names made of several short ids have many.
const SHORTEST_UNBROKEN_RUN: usize = 16;
/// In one case only, a string must be longer to be told from a generated name.
const SHORTEST_ONE_CASE_RUN: usize = 28;
const LONGEST_PATH_BYTES: usize = 300;

fn public_block_pattern() -> &'static Regex {
    regex!(
        r"(?x)
      -----BEGIN\ [A-Z\ ]*(?:CERTIFICATE|PUBLIC\ KEY|SIGNATURE|MESSAGE|PARAMETERS)[A-Z\ ]*-----[^-`]*
    | data:[a-z]+/[a-z0-9.+-]+;base64,[A-Za-z0-9+/=]+"
    )
}

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let public_blocks: Vec<Span> = public_block_pattern()
        .find_iter(text)
        .map(|block| block.range())
        .collect();
    for run in regex!(r"(?-u)[A-Za-z0-9][\w+/-]{19,}={0,2}").find_iter(text) {
        let is_explained = span_at(&public_blocks, run.start()).is_some()
            || is_in_an_address(text, run.range())
            || is_labelled_public(text, run.start());
        if !is_explained && is_token(run.as_str()) {
            hits.push(Hit {
                kind: Kind::Token,
                span: run.range(),
            });
        }
    }
}

fn is_token(value: &str) -> bool {
    if value.len() < SHORTEST_TOKEN || is_placeholder(value) || has_public_prefix(value) {
        return false;
    }
    if let Some(decoded) = as_encoded_text(value) {
        return regex!(r"(?i-u)^[\w.@-]+:[!-~]{4,}\s*$|passw|secret|private key")
            .is_match(&decoded);
    }
    let Some(longest) = value
        .split(['-', '_', '/', '+', '='])
        .max_by_key(|piece| piece.len())
    else {
        return false;
    };
    if !is_random(longest) {
        return false;
    }
    if is_hex(longest) {
        // An issuer's short prefix sets a token apart from a hash.
        return regex!(r"^[a-z]{2,5}_[0-9a-f]{32,}$").is_match(value)
            && !regex!("^(sha|md|id|tmp)").is_match(value);
    }
    if has_both_cases(longest) {
        let is_mangled_name = value.starts_with("ZN") || value.starts_with("RNv");
        return longest.len() >= SHORTEST_UNBROKEN_RUN && has_digit(value) && !is_mangled_name;
    }
    longest.len() >= SHORTEST_ONE_CASE_RUN && has_digit(longest)
}

/// Base64 of readable text is not random, however it looks.
fn as_encoded_text(value: &str) -> Option<String> {
    let bytes = BASE64_STANDARD_NO_PAD
        .decode(value.trim_end_matches('='))
        .ok()?;
    String::from_utf8(bytes).ok()
}

/// Documents, videos and files have random names. A secret in an address has a named parameter, or a webhook's path.
fn is_in_an_address(text: &str, run: Span) -> bool {
    let before = line_before(text, run.start, LONGEST_PATH_BYTES);
    let is_in_a_path =
        regex!(r"(://|www\.)[^\s)\x22'<>]*$|(^|[\s(\x22'=])[.~]{0,2}/[^\s]*$").is_match(before);
    is_in_a_path || regex!(r"(?-u)\A\.[a-z][a-z0-9]{1,10}\b").is_match(&text[run.end..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::text::leaks::finding::assert_finds;

    #[test]
    fn long_random_strings_are_found_and_hashes_are_not() {
        let cases = [
            (
                "Paste Zk8qW2nRt5Yx7LmP0vBc4HdJ9sGf3AeU6oKi1TzN there.",
                "Zk8qW2nRt5Yx7LmP0vBc4HdJ9sGf3AeU6oKi1TzN",
            ),
            ("Fixed in 3f9a1c07be52d84e6a0b7c19f2d35e8a41c6b9d0.", ""),
            ("See AbstractSingletonProxyFactoryBeanDefinition.", ""),
        ];
        assert_finds(find, &cases);
    }
}
