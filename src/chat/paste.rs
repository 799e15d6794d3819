//! Long pastes, which the apps send as several messages.

use crate::site::text::fence::Fence;
use regex::regex;

/// Apps cut a long paste anywhere past half of Telegram's limit.
pub(super) const PASTE_PART_UNITS: usize = 2000;
/// Telegram's limit is 4,096, and an app goes back from there to the last line or sentence that fits.
pub(super) const FULL_PART_UNITS: usize = 3900;
/// An app cuts inside a line only when it finds no line break to go back to.
const CUT_LINE_CHARS: usize = PASTE_PART_UNITS / 2;

/// Puts a cut paste together again. The app trimmed the white space at the cut, so it is inferred.
pub fn rejoin(first: &str, second: &str) -> String {
    if first.is_empty() || second.is_empty() {
        return format!("{first}{second}");
    }
    let last_line = first.lines().next_back().unwrap_or_default();
    let next_line = second.lines().next().unwrap_or_default();
    if last_line.starts_with("```") && reopens_last_block(first, next_line) {
        let unclosed = first
            .trim_end()
            .trim_end_matches('`')
            .trim_end_matches('\n');
        let rest_of_block = &second[next_line.len()..];
        return format!("{unclosed}{rest_of_block}");
    }
    let is_inside_code = Fence::left_open_in(first).is_some();
    let gap = if is_inside_code {
        "\n"
    } else {
        gap_between(last_line, next_line)
    };
    format!("{first}{gap}{second}")
}

/// A code block that was cut arrives as two, in the same language.
fn reopens_last_block(first: &str, next_line: &str) -> bool {
    let Some((opening, is_closed)) = Fence::last_in(first) else {
        return false;
    };
    is_closed && next_line == next_line.trim() && Fence::on(next_line) == Some(opening)
}

fn gap_between(last_line: &str, next_line: &str) -> &'static str {
    if is_row(last_line) && is_row(next_line) {
        return "\n";
    }
    let starts_block = next_line.starts_with('#') || next_line.starts_with("```");
    if last_line.chars().count() >= CUT_LINE_CHARS && !starts_block {
        return " ";
    }
    "\n\n"
}

/// A line of a table, a quote or a list.
fn is_row(line: &str) -> bool {
    regex!(r"^\s*(\||>|[-*+] |\d+[.)] )").is_match(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_white_space_at_a_cut_is_inferred() {
        let long_line = "a".repeat(CUT_LINE_CHARS);
        let cases = [
            ("", "", "b"),
            ("One.", "\n\n", "Two."),
            ("- a", "\n", "- b"),
            ("| a |", "\n", "| b |"),
            ("- a", "\n\n", "Prose."),
            ("```sh\nls", "\n", "pwd\n```"),
            ("````md\n```\n```", "\n", "```\n````"),
            ("```sh\nls\n```", "\n\n", "```rust\nf()\n```"),
            (&long_line, " ", "goes on."),
            (&long_line, "\n\n", "# Heading"),
        ];
        for (first, gap, second) in cases {
            assert_eq!(rejoin(first, second), format!("{first}{gap}{second}"));
        }
    }

    #[test]
    fn a_code_block_that_was_cut_is_one_again() {
        let joined = rejoin("```sh\nls\n```", "```sh\npwd\n```");
        assert_eq!(joined, "```sh\nls\npwd\n```");
    }
}
