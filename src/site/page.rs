//! A post's file in one language, as it stands in the repository.

use super::article::{self, Article};
use super::front_matter::{DESCRIPTION_KEYS, FrontMatter};
use super::generator::Generator;
use super::markdown;
use super::safe::{self, Dialect, values};
use super::text::trim_blank_lines;
use super::tree::blob_id;

const FINGERPRINT_DIGITS: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct Page {
    pub(super) front: FrontMatter,
    pub title: String,
    /// Whether the title is repeated as a heading above the body.
    pub(super) shows_title: bool,
    /// With the generator's escapes.
    pub body: String,
    /// `None` for a new page.
    pub(super) margins: Option<Margins>,
}

/// The bytes around the body of a page that was read, which it is written back with.
#[derive(Debug, Clone)]
pub(super) struct Margins {
    /// Blank lines, and the title's heading.
    above: String,
    below: String,
    title: String,
}

impl Page {
    /// Line endings become `\n`. [`super::plan::Plan`] puts the file's own back.
    pub fn parse(text: &str, generator: Generator) -> Self {
        let text = text.replace("\r\n", "\n");
        let (front, rest) = FrontMatter::split(&text).unwrap_or((None, &text));
        let front = front.unwrap_or_default();
        let stated = front
            .text("title")
            .map(|title| values::restore_title(&title, generator));
        let heading = article::leading_heading(rest)
            .filter(|(title, _)| stated.as_ref().is_none_or(|stated| stated == title));
        let shows_title = heading.is_some();
        let (title, below_title) = heading.unwrap_or((stated.unwrap_or_default(), rest));
        let body = trim_blank_lines(below_title);
        let body_end = if body.is_empty() {
            rest.len()
        } else {
            rest.trim_end().len()
        };
        let margins = Margins {
            above: rest[..body_end - body.trim_end().len()].to_owned(),
            below: rest[body_end..].to_owned(),
            title: title.clone(),
        };
        Self {
            front,
            title,
            shows_title,
            body,
            margins: Some(margins),
        }
    }

    /// The author's text, without the escapes.
    pub fn article(&self, dialect: Dialect) -> Article {
        let article = Article::from_parts(&self.front, &safe::restore(&self.body, dialect));
        Article {
            title: self.title.clone(),
            description: self.description(),
            extra: Default::default(),
            ..article
        }
    }

    pub fn description(&self) -> String {
        values::restore_text(&self.front.text_among(DESCRIPTION_KEYS).unwrap_or_default())
    }

    /// Stands for everything that a translator writes.
    pub(super) fn fingerprint(&self) -> String {
        let words = [self.title.as_str(), &self.description(), self.body.trim()].join("\n");
        blob_id(words.as_bytes())[..FINGERPRINT_DIGITS].to_owned()
    }

    pub(super) fn set_title(&mut self, title: &str, generator: Generator) {
        self.title = title.to_owned();
        let is_only_a_heading =
            self.margins.is_some() && self.shows_title && self.front.text("title").is_none();
        if !is_only_a_heading {
            self.front
                .set("title", &values::title(title, generator).into());
        }
    }

    pub(super) fn set_description(&mut self, description: &str, generator: Generator) {
        let key = self
            .front
            .key_among(DESCRIPTION_KEYS)
            .unwrap_or(DESCRIPTION_KEYS[0])
            .to_owned();
        self.front
            .set(&key, &values::text(description, generator).into());
    }

    pub(super) fn render(&self, dialect: Dialect) -> String {
        let heading = || {
            safe::make_safe(
                &format!("# {}\n\n", markdown::literal(&self.title)),
                dialect,
            )
        };
        let Some(margins) = &self.margins else {
            let heading = if self.shows_title {
                heading()
            } else {
                String::new()
            };
            return format!("{}\n{heading}{}", self.front.render(), self.body);
        };
        let mut text = if self.front.is_absent() {
            String::new()
        } else {
            self.front.render()
        };
        let mut above = margins.above.clone();
        if self.shows_title
            && self.title != margins.title
            && let Some(old_heading) = markdown::blocks(&above).pop()
        {
            above.replace_range(old_heading, heading().trim_end());
        }
        text.push_str(&above);
        if !text.is_empty() && !text.ends_with('\n') && !self.body.is_empty() {
            text.push_str("\n\n");
        }
        text + self.body.trim_end() + &margins.below
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_written_back_as_it_was_read() {
        let dialect = Dialect {
            generator: Generator::VitePress,
            raw_html: true,
        };
        let files = [
            "No front matter, no last line break",
            "\u{feff}---\ntitle: A\n---\nText\n\n\n",
            "--- \ntitle: A\n...\n\n\n#   A  \nText  \n",
            "A\n===\n\n    code\n",
            "---\ntitle: A\n---",
            "# A",
            "",
        ];
        for file in files {
            assert_eq!(Page::parse(file, dialect.generator).render(dialect), file);
        }
    }
}
