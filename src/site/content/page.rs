//! A post's file in one language, as it stands in the repository.

use super::article::{self, Article};
use super::stamp::Stamp;
use crate::site::ids::BlobId;
use crate::site::text::front_matter::{DESCRIPTION_KEYS, FrontMatter};
use crate::site::text::language::Language;
use crate::site::text::syntax::Dialect;
use crate::site::text::{escapes, markdown, plain, safe};

const FINGERPRINT_DIGITS: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct Page {
    pub front: FrontMatter,
    pub title: String,
    /// Whether the title is repeated as a heading above the body.
    pub shows_title: bool,
    /// With the generator's escapes.
    pub body: String,
    /// `None` for a new page.
    pub margins: Option<Margins>,
}

/// The bytes around the body of a page that was read, which it is written back with.
#[derive(Debug, Clone)]
pub struct Margins {
    /// Blank lines, and the title's heading.
    above: String,
    below: String,
    title: String,
}

impl Page {
    /// Line endings become `\n`. A plan puts the file's own back.
    pub fn parse(text: &str, dialect: Dialect) -> Self {
        let text = text.replace("\r\n", "\n");
        let (mut front, rest) = FrontMatter::split_leniently(&text);
        front.splits_tags_at_spaces = dialect.syntax.splits_tags_at_spaces();
        let stated = front
            .text("title")
            .map(|title| dialect.syntax.restore_title(&title));
        let mut heading = article::leading_heading(rest);
        heading.take_if(|(heading, _)| stated.as_ref().is_some_and(|stated| stated != heading));
        let shows_title = heading.is_some();
        let (title, below_title) = heading.unwrap_or((stated.unwrap_or_default(), rest));
        let body = plain::trim_blank_lines(below_title);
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
        escapes::restore_value(&self.front.text_among(DESCRIPTION_KEYS).unwrap_or_default())
    }

    pub fn set_title(&mut self, title: &str, dialect: Dialect) {
        self.title = title.to_owned();
        let is_only_a_heading =
            self.margins.is_some() && self.shows_title && self.front.text("title").is_none();
        if !is_only_a_heading {
            self.front
                .set("title", &dialect.syntax.escape_title(title).into());
        }
    }

    pub fn set_description(&mut self, description: &str, dialect: Dialect) {
        let key = self
            .front
            .key_among(DESCRIPTION_KEYS)
            .unwrap_or(DESCRIPTION_KEYS[0])
            .to_owned();
        self.front
            .set(&key, &dialect.safe_value(description).into());
    }

    pub fn is_stamped(&self) -> bool {
        Stamp::read(&self.front).is_some()
    }

    /// Whether every word is still the translator's, so that replacing one loses nothing of the owner's.
    pub fn is_untouched_translation(&self) -> bool {
        Stamp::read(&self.front).is_some_and(|stamp| stamp.fingerprint == Some(self.fingerprint()))
    }

    pub fn stamp(&mut self, language: &Language, source: &BlobId, is_untouched: bool) {
        let fingerprint = if is_untouched {
            Some(self.fingerprint())
        } else {
            None
        };
        Stamp {
            language: language.clone(),
            blob: source.clone(),
            fingerprint,
        }
        .write(&mut self.front);
    }

    pub fn render(&self, dialect: Dialect) -> String {
        let Some(margins) = &self.margins else {
            let heading = if self.shows_title {
                self.heading(dialect)
            } else {
                String::new()
            };
            return format!("{}\n{heading}{}", self.front.render(), self.body);
        };
        let mut above = margins.above.clone();
        if self.shows_title
            && self.title != margins.title
            && let Some(old_heading) = markdown::blocks(&above).pop()
        {
            above.replace_range(old_heading, self.heading(dialect).trim_end());
        }
        let mut text = if self.front.is_absent() {
            String::new()
        } else {
            self.front.render()
        };
        text.push_str(&above);
        if !text.is_empty() && !text.ends_with('\n') && !self.body.is_empty() {
            text.push_str("\n\n");
        }
        text + self.body.trim_end() + &margins.below
    }

    fn heading(&self, dialect: Dialect) -> String {
        safe::make_safe(
            &format!("# {}\n\n", markdown::literal(&self.title)),
            dialect,
        )
    }

    /// Stands for everything that a translator writes.
    fn fingerprint(&self) -> String {
        let words = [self.title.as_str(), &self.description(), self.body.trim()].join("\n");
        BlobId::of(words).prefix(FINGERPRINT_DIGITS).to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::generators;

    #[test]
    fn a_page_is_written_back_as_it_was_read() {
        let files = [
            "No front matter, no last line break",
            "\u{feff}---\ntitle: A\n---\nText\n\n\n",
            "--- \ntitle: A\n...\n\n\n#   A  \nText  \n",
            "A\n===\n\n    code\n",
            "---\ntitle: A\n---",
            "# A",
            "",
        ];
        for generator in generators::ALL {
            let dialect = Dialect {
                syntax: generator,
                raw_html: true,
                math: Default::default(),
            };
            for file in files {
                assert_eq!(Page::parse(file, dialect).render(dialect), file);
            }
        }
    }
}
