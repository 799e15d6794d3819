//! How one generator's Markdown differs from CommonMark. Each default is what CommonMark does.

use super::escapes;
use super::formulas::Math;
use super::prose::Prose;
use regex::{Captures, Regex, regex};

/// A generator's syntax, as one site has configured it.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub syntax: &'static dyn Syntax,
    /// Whether HTML reaches the page.
    pub raw_html: bool,
    pub math: Math,
}

pub struct CodeSpan<'a> {
    /// With its backticks.
    pub source: &'a str,
    pub code: &'a str,
    /// All that precedes it.
    pub before: &'a str,
}

/// A box that Obsidian and GitHub write as `> [!tip] Title`.
pub struct Callout<'a> {
    /// In lower case.
    pub kind: String,
    pub title: &'a str,
    pub is_folded: bool,
    pub body: String,
}

/// What one of a generator's escapes looks like, and the text that it stood for.
pub type Unescape = (&'static Regex, fn(&Captures) -> String);

pub trait Syntax: Sync {
    /// Escapes ordinary text that the generator would take for syntax of its own.
    fn escape_prose(&self, line: &mut Prose);

    fn is_mdx(&self) -> bool {
        false
    }

    /// Whether `tags: a b` is two tags.
    fn splits_tags_at_spaces(&self) -> bool {
        false
    }

    /// Whether the words after an opening fence are safe to pass on.
    fn understands_fence_info(&self, info: &str) -> bool;

    /// HTML to take the place of a fenced block that the generator would not leave alone.
    fn protect_fenced_code(
        &self,
        _language: &str,
        _code: &str,
        _is_in_container: bool,
    ) -> Option<String> {
        None
    }

    /// Whether this code is safe only between fences.
    fn expands_indented_code(&self, _code: &str) -> bool {
        false
    }

    /// What takes the place of inline code that the generator would not leave alone.
    fn protect_code_span(&self, _span: &CodeSpan) -> Option<String> {
        None
    }

    /// Escapes what is expanded before the Markdown is parsed, and so inside code too. It runs last.
    fn escape_templates(&self, text: &str) -> String {
        text.to_owned()
    }

    fn unescape_templates(&self, text: &str) -> String {
        text.to_owned()
    }

    /// For the escapes that only this generator's methods write.
    fn unescapes(&self) -> Vec<Unescape> {
        Vec::new()
    }

    fn expands_comment(&self, _comment: &str) -> bool {
        false
    }

    /// A harmless attribute of the generator's own, which has no value.
    fn own_attribute(&self) -> Option<&'static str> {
        None
    }

    /// Otherwise an element needs `markdown="1"` for that.
    fn reads_markdown_between_tags(&self) -> bool {
        true
    }

    /// Whether any line with a pipe outside code is a row, and a table needs blank lines around it.
    fn has_loose_tables(&self) -> bool {
        false
    }

    fn has_footnotes(&self) -> bool {
        true
    }

    /// Whether a Markdown link to this address fails the build, whatever the site holds.
    fn rejects_link_to(&self, _target: &str) -> bool {
        false
    }

    fn heading_id(&self, heading: &str) -> String {
        let words = regex!(r"[^\w -]").replace_all(heading.trim(), "");
        words.replace(' ', "-").to_lowercase()
    }

    /// Whether `{#id}` after a heading sets its id.
    fn has_custom_heading_ids(&self) -> bool {
        true
    }

    /// A callout in the generator's own form. `None` leaves it a quotation with a bold title.
    fn callout(&self, _callout: &Callout) -> Option<String> {
        None
    }

    /// For a front-matter value.
    fn escape_value(&self, text: &str) -> String {
        text.to_owned()
    }

    fn escape_title(&self, title: &str) -> String {
        self.escape_value(title)
    }

    fn restore_title(&self, stored: &str) -> String {
        escapes::restore_value(stored)
    }

    /// The generator's own syntax that runs in a hand-written page, outside code.
    fn live_prose(&self) -> Option<&'static Regex> {
        None
    }

    /// Its template tags, which run inside code too.
    ///
    /// A group `code` marks a block that holds no prose. Groups `raw` and `endraw` mark tags between which none runs.
    fn template_tags(&self) -> Option<&'static Regex> {
        None
    }
}

impl Dialect {
    /// A front-matter value that no theme can turn into an address that runs.
    pub fn safe_value(self, text: &str) -> String {
        if escapes::runs_code(text) {
            return text.replacen(':', &escapes::entity(':'), 1);
        }
        self.syntax.escape_value(text)
    }
}

impl CodeSpan<'_> {
    /// Parsers disagree on where a span over two lines ends, and what falls outside it is live.
    pub fn is_fragile(&self) -> bool {
        self.source.contains('\n') && self.could_run()
    }

    pub fn could_run(&self) -> bool {
        self.code.contains(['<', '{'])
    }
}
