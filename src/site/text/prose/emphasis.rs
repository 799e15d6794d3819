//! Emphasis that was not meant, and emphasis that was meant and would not close.

use super::line::{Marker, Prose};
use crate::site::text::spans::{self, Span};
use regex::regex;

/// How to close bold text that CommonMark leaves open.
#[derive(Clone, Copy, PartialEq)]
pub enum BoldRepair {
    WithTags,
    /// For a site that may drop HTML.
    WithEntities,
}

impl Prose<'_> {
    /// `__init__`, `2*3*4` and `*.js,*.ts`.
    pub fn escape_accidental_emphasis(&mut self) {
        if !self.may_use_backslashes() {
            return;
        }
        let name_or_product =
            regex!(r"__([a-z][a-z0-9_]*|[A-Z_]+)__|[A-Za-z0-9](\*[A-Za-z0-9]+){2,}");
        for at in spans::matches(name_or_product, self.seen())
            .into_iter()
            .flatten()
        {
            if self.is_marker(at) {
                self.escape_with_backslash(at);
            }
        }
        // `**.env**` opens like a glob, so only a marker that closes like one gives it away.
        for at in spans::matches(regex!(r"[,/]\*+[./][A-Za-z*]"), self.seen())
            .into_iter()
            .flatten()
        {
            if self.marker(at) == Some(Marker::Closing) {
                self.escape_with_backslash(at);
            }
        }
    }

    /// CommonMark does not close `**"말"**은`, since it expects a space after punctuation.
    pub fn repair_emphasis_beside_punctuation(&mut self, repair: BoldRepair) {
        let marked_text = regex!(
            r"\*{3}[^\s*]([^*\n]*[^\s*])?\*{3}|\*\*[^\s*]([^*\n]*[^\s*])?\*\*|\*[^\s*]([^*\n]*[^\s*])?\*|~~[^\s~]([^~\n]*[^\s~])?~~"
        );
        for span in spans::matches(marked_text, self.seen()) {
            let marked = &self.seen()[span.clone()];
            let inner = marked.trim_matches(if marked.starts_with('*') { '*' } else { '~' });
            let marker = &marked[..(marked.len() - inner.len()) / 2];
            // One star is as often a glob or a footnote mark.
            if marker == "*" && !inner.ends_with(['"', '\'', ')', '”', '’', '」', '）']) {
                continue;
            }
            let letters = self.letters_in_the_way(&span, inner);
            if letters.is_empty() {
                continue;
            }
            if marker == "**" && repair == BoldRepair::WithTags {
                self.changes
                    .push((span.start..span.start + "**".len(), "<strong>".into()));
                self.changes
                    .push((span.end - "**".len()..span.end, "</strong>".into()));
                continue;
            }
            for letter in letters {
                self.escape_span(letter);
            }
        }
    }

    /// Two single tildes, as in `4~5초, 20~30초`, would strike out what lies between.
    pub fn escape_tildes(&mut self) {
        let mut singles = spans::matches(regex!("~+"), self.seen());
        singles.retain(|run| run.len() == 1);
        if singles.len() > 1 {
            for span in singles {
                self.escape_span(span);
            }
        }
    }

    /// Those just outside a marker that has punctuation just inside.
    fn letters_in_the_way(&self, marked: &Span, inner: &str) -> Vec<Span> {
        let is_unspaced_letter = |letter: char| letter.is_alphabetic() && !letter.is_ascii();
        let is_punctuation = |letter: char| !letter.is_alphanumeric();
        let mut letters = Vec::new();
        if let Some(before) = self.seen()[..marked.start].chars().next_back()
            && is_unspaced_letter(before)
            && inner.starts_with(is_punctuation)
        {
            letters.push(marked.start - before.len_utf8()..marked.start);
        }
        if let Some(after) = self.seen()[marked.end..].chars().next()
            && is_unspaced_letter(after)
            && inner.ends_with(is_punctuation)
        {
            letters.push(marked.end..marked.end + after.len_utf8());
        }
        letters
    }
}

#[cfg(test)]
mod tests {
    use crate::site::text::safe::assert_made_safe;

    #[test]
    fn emphasis_is_kept_only_where_it_was_meant() {
        assert_made_safe(&[
            ("vitepress", "Run __main__ now", "Run \\_\\_main\\_\\_ now"),
            ("vitepress", "It is 2*3*4.", "It is 2\\*3\\*4."),
            (
                "vitepress",
                "It is *very* **big**.",
                "It is *very* **big**.",
            ),
            ("hugo", "1~2 or 3~4", "1&#126;2 or 3&#126;4"),
            ("hugo", "About ~5.", "About ~5."),
        ]);
    }
}
