//! A post's file in one language, as it stands in the repository.

use super::article::{self, Article};
use super::front_matter::{DESCRIPTION_KEYS, FrontMatter};
use super::generator::Generator;
use super::language::Language;
use super::markdown;
use super::safe::{self, Dialect, values};
use super::text::trim_blank_lines;
use super::tree::BlobId;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default)]
pub struct Page {
    pub(super) front: FrontMatter,
    pub title: String,
    /// Whether the title is repeated as a heading above the body.
    pub(super) shows_title: bool,
    /// With the generator's escapes.
    pub body: String,
}

/// Which version of which file a translation was made from. A comment, so that no theme or schema sees it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub language: Language,
    pub blob: BlobId,
}

const STAMP_LEAD: &str = "oncepress: translated from ";

impl Page {
    pub fn parse(text: &str, generator: Generator) -> Self {
        let text = text.replace("\r\n", "\n");
        let (front, body) = FrontMatter::split(&text).unwrap_or((None, &text));
        let front = front.unwrap_or_default();
        let stated = front.text("title").map(|title| values::restore_title(&title, generator));
        match article::leading_heading(body) {
            Some((title, rest)) if stated.as_ref().is_none_or(|stated| *stated == title) => {
                Self { front, title, shows_title: true, body: trim_blank_lines(rest) }
            }
            _ => Self { front, title: stated.unwrap_or_default(), shows_title: false, body: trim_blank_lines(body) },
        }
    }

    /// The author's text, without the escapes.
    pub fn article(&self, dialect: Dialect) -> Article {
        let article = Article::from_parts(&self.front, &safe::restore(&self.body, dialect));
        Article { title: self.title.clone(), description: self.description(), extra: Default::default(), ..article }
    }

    pub fn description(&self) -> String {
        values::restore_text(&self.front.text_among(DESCRIPTION_KEYS).unwrap_or_default())
    }

    pub(super) fn set_title(&mut self, title: &str, generator: Generator) {
        self.title = title.to_owned();
        self.front.set("title", &values::title(title, generator).into());
    }

    pub(super) fn set_description(&mut self, description: &str, generator: Generator) {
        let key = self.front.key_among(DESCRIPTION_KEYS).unwrap_or(DESCRIPTION_KEYS[0]).to_owned();
        self.front.set(&key, &values::text(description, generator).into());
    }

    pub(super) fn render(&self, dialect: Dialect) -> String {
        let heading = if self.shows_title {
            safe::make_safe(&format!("# {}\n\n", markdown::literal(&self.title)), dialect)
        } else {
            String::new()
        };
        format!("{}\n{heading}{}", self.front.render(), self.body)
    }
}

impl Stamp {
    pub(super) fn read(front: &FrontMatter) -> Option<Self> {
        let (language, blob) = front.comment(STAMP_LEAD)?.trim().split_once(' ')?;
        let is_id = blob.len() == 40 && blob.bytes().all(|digit| digit.is_ascii_hexdigit());
        Some(Self { language: Language::parse(language).filter(|_| is_id)?, blob: blob.to_owned() })
    }

    pub(super) fn write(&self, front: &mut FrontMatter) {
        front.set_comment(STAMP_LEAD, &format!("{} {}", self.language, self.blob));
    }

    pub(super) fn remove(front: &mut FrontMatter) {
        front.remove_comment(STAMP_LEAD);
    }
}
