//! Plain text in one form, however it was typed or saved.

use regex::regex;
use unicode_normalization::UnicodeNormalization;

/// One kind of line break, composed letters and no control characters, whatever saved the text.
pub fn tidy(text: &str) -> String {
    let text = regex!(r"\r+\n|\r").replace_all(text, "\n");
    let text = regex!(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\u{feff}]").replace_all(&text, "");
    // NFC would replace the variant ideographs that Japanese names depend on.
    let composable = regex!(r"[^\x00-\x7f\u{f900}-\u{faff}\u{2f800}-\u{2fa1f}]+|[a-zA-Z]\p{M}+");
    composable
        .replace_all(&text, |found: &regex::Captures| {
            found[0].nfc().collect::<String>()
        })
        .into_owned()
}

pub fn one_line(text: &str) -> String {
    text.split(|letter: char| letter.is_whitespace() || letter.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

pub(super) fn trim_blank_lines(body: &str) -> String {
    let body = &body[regex!(r"\A(\s*\n)?")
        .find(body)
        .map_or(0, |blank| blank.end())..];
    if body.trim().is_empty() {
        String::new()
    } else {
        format!("{}\n", body.trim_end())
    }
}
