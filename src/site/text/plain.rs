//! Plain text in one form, however it was typed or saved.

use super::spans;
use regex::{Captures, regex};
use unicode_normalization::UnicodeNormalization;

/// One kind of line break, composed letters and no control characters, whatever saved the text.
pub fn tidy(text: &str) -> String {
    let text = regex!(r"\r+\n|\r").replace_all(text, "\n");
    let text = regex!(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\u{feff}]").replace_all(&text, "");
    // NFC would replace the variant ideographs that Japanese names depend on.
    let composable = regex!(r"[^\x00-\x7f\u{f900}-\u{faff}\u{2f800}-\u{2fa1f}]+|[a-zA-Z]\p{M}+");
    composable
        .replace_all(&text, |found: &Captures| found[0].nfc().collect::<String>())
        .into_owned()
}

pub fn one_line(text: &str) -> String {
    let is_a_gap = |letter: char| letter.is_whitespace() || letter.is_control();
    let words: Vec<_> = text
        .split(is_a_gap)
        .filter(|word| !word.is_empty())
        .collect();
    words.join(" ")
}

/// On one line, with an ellipsis if it was longer.
pub fn shortened(text: &str, chars: usize) -> String {
    let line = one_line(text);
    match line.char_indices().nth(chars) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line,
    }
}

/// Equal for texts that differ only in letter case or in how their letters are composed.
pub fn folded(text: &str) -> String {
    text.nfc().collect::<String>().to_lowercase()
}

/// Empty, or ending in one line break. The first line keeps its indentation.
pub fn trim_blank_lines(body: &str) -> String {
    if body.trim().is_empty() {
        return String::new();
    }
    let first_letter = body.len() - body.trim_start().len();
    format!(
        "{}\n",
        body[spans::line_start(body, first_letter)..].trim_end()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_file_reads_like_a_clean_one() {
        let cases = [
            ("\u{feff}a\r\nb\rc", "a\nb\nc"),
            ("\u{1112}\u{1161}\u{11ab} e\u{301}", "한 é"),
            ("\x1b[31mred\x1b[0m", "red"),
            ("\u{fa10}", "\u{fa10}"),
        ];
        for (saved, expected) in cases {
            assert_eq!(tidy(saved), expected);
        }
    }
}
