//! Code fences, line by line, for text that is cut off, wrapped or otherwise not yet a whole document.

use regex::regex;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fence<'a> {
    /// Three or more backticks or tildes.
    pub marker: &'a str,
    /// What follows the marker, such as a language.
    pub info: &'a str,
}

impl<'a> Fence<'a> {
    /// The fence on this line, at any indentation.
    pub fn on(line: &'a str) -> Option<Self> {
        let line = line.trim();
        let marker = regex!(r"\A(?:`{3,}|~{3,})").find(line)?.as_str();
        let info = line[marker.len()..].trim_start();
        Some(Self { marker, info })
    }

    pub fn is_closed_by(&self, line: &str) -> bool {
        Fence::on(line).is_some_and(|closing| {
            closing.info.is_empty() && closing.marker.starts_with(self.marker)
        })
    }

    /// The opening of the text's last code block, and whether that block is closed.
    pub fn last_in(text: &'a str) -> Option<(Self, bool)> {
        let mut last: Option<Self> = None;
        let mut is_closed = true;
        for line in text.lines() {
            if !is_closed {
                is_closed = last.is_some_and(|opening| opening.is_closed_by(line));
            } else if let Some(opening) = Self::on(line) {
                last = Some(opening);
                is_closed = false;
            }
        }
        Some((last?, is_closed))
    }

    pub fn left_open_in(text: &'a str) -> Option<Self> {
        let (opening, is_closed) = Self::last_in(text)?;
        if is_closed { None } else { Some(opening) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bare_marker_of_the_same_kind_and_length_closes() {
        let cases = [
            ("text", None),
            ("```sh\nls", Some("```")),
            ("```sh\nls\n```", None),
            ("```\n`````\n", None),
            ("````md\n```\n```\n", Some("````")),
            ("~~~\n```\n", Some("~~~")),
            ("```\n```sh\n", Some("```")),
            ("- item\n  ```\n  a\n  ```\n~~~", Some("~~~")),
        ];
        for (text, expected) in cases {
            let open = Fence::left_open_in(text).map(|fence| fence.marker);
            assert_eq!(open, expected, "{text}");
        }
    }
}
