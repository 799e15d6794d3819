//! One link or image, and where its parts stand in the page.

use crate::site::text::edits::Edits;
use crate::site::text::markdown;
use crate::site::text::spans::{self, Span};

#[derive(Debug, Clone)]
pub struct Link {
    pub form: Form,
    pub is_image: bool,
    pub span: Span,
    /// What remains when the link is turned into text.
    pub text: Span,
    pub target: String,
    /// Where the target is written: for a reference, in its definition.
    pub target_span: Span,
    pub definition: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Inline,
    Reference,
    /// `<https://example.com>`.
    Auto,
    Html,
    /// Through a tag such as `ref` or `post_url`, which fails the build when the target is gone.
    Template,
    /// Through Hexo's `post_link` or `post_path`, which take a post's name or title.
    PostName,
}

impl Link {
    pub fn is_tag(&self) -> bool {
        matches!(self.form, Form::Template | Form::PostName)
    }

    pub fn turn_into_text(&self, page: &str, edits: &mut Edits) {
        if self.form == Form::Auto {
            edits.replace(self.span.clone(), markdown::code_span(&self.target));
            return;
        }
        edits.remove(self.span.start..self.text.start);
        edits.remove(self.text.end..self.span.end);
        if let Some(definition) = &self.definition {
            edits.remove(spans::whole_lines(page, definition));
        }
    }

    /// The target before its `#`, and after it.
    pub fn address_and_fragment(&self) -> (&str, &str) {
        self.target.split_once('#').unwrap_or((&self.target, ""))
    }
}
