//! Brackets, braces, backslashes and dashes that would be taken for syntax.

use super::line::{ELEMENT, ESCAPED, Prose};
use crate::site::text::escapes;
use crate::site::text::spans::{self, Span};
use regex::{Regex, regex};
use std::collections::BTreeSet;

impl Prose<'_> {
    /// A `<` that could open a tag, a comment or an include.
    pub fn escape_angle_brackets(&mut self) {
        self.escape(regex!(r"(?m)<{2,}|(<)[!?]|^(<)[A-Za-z/]"));
        if self.seen().contains(['>', ELEMENT]) {
            self.escape(regex!(r"(<)[A-Za-z/]"));
        }
    }

    /// The opening braces in whatever `attributes` matches, except for a heading's own id.
    pub fn escape_attribute_braces(&mut self, attributes: &Regex) {
        let end = self.seen().len() - self.custom_id_length;
        for at in spans::matches(attributes, &self.seen()[..end])
            .into_iter()
            .flatten()
        {
            if self.seen().as_bytes()[at] == b'{' {
                self.escape_span(at..at + 1);
            }
        }
    }

    /// In `C:\Users\.ssh` or `\d+\.\d+`, one backslash that escapes nothing shows that the others are not escapes either.
    pub fn keep_literal_backslashes(&mut self) {
        for word in spans::matches(regex!(r"\S+"), self.seen()) {
            if !self.has_literal_backslashes(&word) {
                continue;
            }
            for at in word {
                let span = at..at + 1;
                if self.seen().as_bytes()[at] == ESCAPED as u8
                    && let Some(escaped) = self.written(&span).strip_prefix('\\')
                    && r".\$()[]+-?".contains(escaped)
                {
                    self.changes
                        .push((span, escapes::entities(&format!("\\{escaped}"))));
                }
            }
        }
    }

    /// `--force` would be set with a dash. `second` takes the place of the second hyphen.
    pub fn keep_double_hyphens(&mut self, second: &str) {
        let mut hyphens = Vec::new();
        for found in
            regex!(r"(?:^|[^\w-])-(-)(?:[^-]|$)|\w-(-)(?:[^\w-]|$)").captures_iter(self.seen())
        {
            hyphens.extend(spans::first_group(&found).map(|hyphen| hyphen.range()));
        }
        for span in hyphens {
            self.changes.push((span, second.to_owned()));
        }
    }

    /// Inside a bare address an entity is shown as typed, so such an address stops being a link. It must run last.
    pub fn unlink_escaped_addresses(&mut self) {
        let changed: BTreeSet<_> = self.changes.iter().map(|(span, _)| span.start).collect();
        for address in spans::matches(regex!(r"https?://[^\s\x01]+"), self.seen()) {
            let will_have_entity = changed.range(address.clone()).next().is_some();
            let has_entity = regex!("&lt;|&#").is_match(self.written(&address));
            // It would also swallow the backtick of code that touches it.
            let touches_code = self.seen()[address.end..].starts_with(ELEMENT)
                && self
                    .written(&(address.end..address.end + 1))
                    .starts_with('`');
            if (will_have_entity || has_entity || touches_code)
                && let Some(scheme_length) = self.seen()[address.clone()].find(':')
            {
                let colon = address.start + scheme_length;
                self.escape_span(colon..colon + 1);
            }
        }
    }

    fn has_literal_backslashes(&self, word: &Span) -> bool {
        let seen = &self.seen()[word.clone()];
        if !seen.contains(ESCAPED) {
            return false;
        }
        let is_a_network_path = regex!(r"^\\\\[A-Za-z][\w.-]*\\").is_match(self.written(word));
        is_a_network_path || regex!(r"\\[A-Za-z]").is_match(seen)
    }
}

#[cfg(test)]
mod tests {
    use crate::site::text::safe::assert_made_safe;

    #[test]
    fn punctuation_that_would_be_taken_for_syntax_is_escaped() {
        assert_made_safe(&[
            ("vitepress", "Open /posts/{slug}", "Open /posts/&#123;slug}"),
            ("vitepress", "## Setup {#setup}", "## Setup {#setup}"),
            ("vitepress", "When 1 < 2.", "When 1 < 2."),
            ("hugo", "Pass --quiet to it.", "Pass -&#45;quiet to it."),
        ]);
    }
}
