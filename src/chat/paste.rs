//! Long pastes, which the apps send as several messages.

use regex::regex;

/// Apps cut a long paste anywhere past half of Telegram's limit.
pub(super) const PASTE_PART_UNITS: usize = 2000;
/// Telegram's limit is 4,096, and an app goes back from there to the last line or sentence that fits.
pub(super) const FULL_PART_UNITS: usize = 3900;

/// Puts a cut paste together again. The app trimmed the white space at the cut, so it is inferred.
pub fn rejoin(first: &str, second: &str) -> String {
    if first.is_empty() || second.is_empty() {
        return format!("{first}{second}");
    }
    let (last_line, next_line) = (
        first.lines().next_back().unwrap_or_default(),
        second.lines().next().unwrap_or_default(),
    );
    let mut open_fence: Option<&str> = None;
    let mut last_opening = "";
    for line in first
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("```") || line.starts_with("~~~"))
    {
        let marker = &line[..line.len() - line.trim_start_matches(['`', '~']).len()];
        match open_fence {
            Some(open) if line == marker && marker.starts_with(open) => open_fence = None,
            Some(_) => {}
            None => (open_fence, last_opening) = (Some(marker), line),
        }
    }
    // A code block that was cut arrives as two, in the same language.
    if open_fence.is_none() && last_line.starts_with("```") && next_line == last_opening {
        return format!(
            "{}{}",
            first
                .trim_end()
                .trim_end_matches('`')
                .trim_end_matches('\n'),
            &second[next_line.len()..]
        );
    }
    let row = regex!(r"^\s*(\||>|[-*+] |\d+[.)] )");
    let gap = if open_fence.is_some() || row.is_match(last_line) && row.is_match(next_line) {
        "\n"
    } else if last_line.chars().count() >= PASTE_PART_UNITS / 2
        && !regex!(r"^(#|```)").is_match(next_line)
    {
        " "
    } else {
        "\n\n"
    };
    format!("{first}{gap}{second}")
}
