//! An article as its author means it, read from Markdown as people and models really write it.

use crate::limits;
use crate::site::problem::Problem;
use crate::site::text::fence::Fence;
use crate::site::text::front_matter::{DESCRIPTION_KEYS, FrontMatter, TAG_KEYS, TITLE_KEYS};
use crate::site::text::language::Language;
use crate::site::text::units::{self, Translations};
use crate::site::text::{markdown, merge, obsidian, plain};
use pulldown_cmark::{Event, HeadingLevel, Tag};
use regex::regex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const FETCHED_KEYS_BYTES: usize = 4 * limits::KB;

/// About what a list of posts shows on one line.
const DERIVED_TITLE_CHARS: usize = 60;
/// A longer one is text that has slipped into the front matter.
const TITLE_CHARS: usize = 300;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Article {
    /// Plain text, like the description.
    pub title: String,
    pub description: String,
    pub tags: Vec<String>,
    /// As the author typed it.
    pub date: Option<String>,
    /// The author's other front-matter keys.
    pub extra: Map<String, Value>,
    /// Markdown, without the title and without any escapes for the generator.
    pub body: String,
}

impl Article {
    /// A file from Get as .md has keys that the post has not, and those do not count.
    pub fn is_too_large(text: &str) -> bool {
        let opening = &text[..text.floor_char_boundary(FETCHED_KEYS_BYTES)];
        let allowance = if opening.contains("\noncepress") {
            FETCHED_KEYS_BYTES
        } else {
            0
        };
        text.len() > limits::POST_BYTES + allowance
    }

    pub fn parse(text: &str) -> Result<Self, Problem> {
        if Self::is_too_large(text) {
            return Err(Problem::PostTooLarge);
        }
        let text = plain::tidy(text);
        let (front, body) = FrontMatter::split(inside_fence(&text).unwrap_or(&text))?;
        let mut front = front.unwrap_or_default();
        front.keep_hashtags();
        if let Some(key) = front.repeated_key() {
            return Err(Problem::RepeatedKey(key.to_owned()));
        }
        let mut article = Self::from_parts(&front, body);
        if article.title.chars().count() > TITLE_CHARS {
            return Err(Problem::BadFrontMatter("title".into()));
        }
        article.settle_title();
        if article.body.is_empty() {
            return Err(Problem::EmptyPost);
        }
        Ok(article)
    }

    /// For the owner's own text, which may come from Obsidian.
    pub fn parse_note(text: &str) -> Result<Self, Problem> {
        let mut article = Self::parse_without_comments(text)?;
        article.body = obsidian::with_plain_links(&article.body);
        Ok(article)
    }

    pub fn parse_without_comments(text: &str) -> Result<Self, Problem> {
        let note = obsidian::without_comments(inside_fence(text).unwrap_or(text));
        if note.is_cut_short {
            return Err(Problem::UnclosedComment);
        }
        Self::parse(&note.text)
    }

    pub fn from_parts(front: &FrontMatter, body: &str) -> Self {
        let known = [
            front.key_among(TITLE_KEYS),
            front.key_among(DESCRIPTION_KEYS),
            front.key_among(TAG_KEYS),
            front.date_key(),
        ];
        let mut extra = Map::new();
        for key in front.keys().filter(|key| !known.contains(&Some(key))) {
            if let Some(value) = front.value(key) {
                extra.insert(key.to_owned(), value);
            }
        }
        Self {
            title: front.text_among(TITLE_KEYS).unwrap_or_default(),
            description: front.text_among(DESCRIPTION_KEYS).unwrap_or_default(),
            tags: front
                .key_among(TAG_KEYS)
                .map(|key| front.list(key))
                .unwrap_or_default(),
            date: front.date(),
            extra,
            body: plain::trim_blank_lines(body),
        }
    }

    /// The title, description and text alone.
    pub fn words(&self) -> Self {
        Self {
            title: self.title.clone(),
            description: self.description.clone(),
            body: self.body.clone(),
            ..Self::default()
        }
    }

    /// The one of `languages` that the text is written in.
    pub fn language<'a>(&self, languages: &'a [Language]) -> &'a Language {
        Language::of(&markdown::prose(&self.body), languages)
    }

    /// Takes the title, description, tags and text of `revised`. What that leaves out stays as it is.
    pub fn reworded_as(&self, revised: Self) -> Self {
        // Reading a file tidies it and finds it a title, and neither is a change that anyone asked for.
        let as_read = Self::parse(&self.to_markdown()).unwrap_or_else(|_| self.clone());
        let mut reworded = self.clone();
        if revised.title != as_read.title {
            reworded.title = revised.title;
        }
        if !revised.description.is_empty() && revised.description != as_read.description {
            reworded.description = revised.description;
        }
        if !revised.tags.is_empty() && revised.tags != as_read.tags {
            reworded.tags = revised.tags;
        }
        if revised.body != as_read.body {
            reworded.body =
                merge::carry_over(&as_read.body, &revised.body, &self.body).unwrap_or(revised.body);
        }
        reworded
    }

    /// With the values that `front` has, in place of its own.
    pub fn with_front_matter(&self, front: &FrontMatter) -> Self {
        let given = Self::from_parts(front, "");
        let mut article = self.clone();
        if !given.title.is_empty() {
            article.title = given.title;
        }
        if !given.description.is_empty() {
            article.description = given.description;
        }
        if !given.tags.is_empty() {
            article.tags = given.tags;
        }
        article.date = given.date.or(article.date);
        for (key, value) in given.extra {
            article.take_extra(&key);
            article.extra.insert(key, value);
        }
        article
    }

    /// Removes one of the author's keys, whatever its letter case.
    pub fn take_extra(&mut self, name: &str) -> Option<Value> {
        let key = self
            .extra
            .keys()
            .find(|key| key.eq_ignore_ascii_case(name))?
            .clone();
        self.extra.shift_remove(&key)
    }

    /// Removes `draft` and `published`, and says whether they asked to keep the article back.
    pub fn take_draft_flag(&mut self) -> bool {
        let draft = self.take_flag("draft");
        let published = self.take_flag("published");
        draft == Some(true) || published == Some(false)
    }

    /// The article as a file that [`Article::parse`] reads back.
    pub fn to_markdown(&self) -> String {
        let mut front = FrontMatter::default();
        front.set("title", &self.title.as_str().into());
        if !self.description.is_empty() {
            front.set("description", &self.description.as_str().into());
        }
        if let Some(date) = &self.date {
            front.set("date", &date.as_str().into());
        }
        if !self.tags.is_empty() {
            front.set("tags", &self.tags.clone().into());
        }
        for (key, value) in &self.extra {
            front.set(key, value);
        }
        format!("{}\n{}", front.render(), self.body)
    }

    /// Everything that a translation needs, in reading order.
    pub fn translatable(&self) -> Vec<String> {
        let mut texts = vec![self.title.clone(), self.description.clone()];
        texts.retain(|line| units::has_words(line));
        texts.extend(units::units(&self.body).into_iter().map(|unit| unit.text));
        texts
    }

    pub fn translated(&self, translations: &Translations) -> Option<Self> {
        Some(Self {
            title: units::translate_line(&self.title, translations)?,
            description: units::translate_line(&self.description, translations)?,
            body: units::translate(&self.body, translations)?,
            ..self.clone()
        })
    }

    /// Applies `rewrite` to every piece of text, keys included.
    pub fn map_text(&self, rewrite: &mut impl FnMut(&str) -> String) -> Self {
        Self {
            title: rewrite(&self.title),
            description: rewrite(&self.description),
            tags: self.tags.iter().map(|tag| rewrite(tag)).collect(),
            date: self.date.clone(),
            extra: self
                .extra
                .iter()
                .map(|(key, value)| (rewrite(key), map_strings(value, rewrite)))
                .collect(),
            body: rewrite(&self.body),
        }
    }

    /// A heading that repeats the title or stands for it leaves the body.
    fn settle_title(&mut self) {
        if let Some((heading, rest)) = leading_heading(&self.body)
            && (self.title.is_empty() || heading == self.title)
        {
            self.title = heading;
            self.body = plain::trim_blank_lines(rest);
        } else if self.title.is_empty() {
            self.title = opening_words(&self.body);
        }
    }

    fn take_flag(&mut self, name: &str) -> Option<bool> {
        match self.take_extra(name)? {
            Value::Bool(flag) => Some(flag),
            Value::String(word) => word.to_lowercase().parse().ok(),
            _ => None,
        }
    }
}

pub fn map_strings(value: &Value, rewrite: &mut impl FnMut(&str) -> String) -> Value {
    match value {
        Value::String(text) => rewrite(text).into(),
        Value::Array(items) => items
            .iter()
            .map(|item| map_strings(item, rewrite))
            .collect(),
        Value::Object(map) => map
            .iter()
            .map(|(key, item)| (rewrite(key), map_strings(item, rewrite)))
            .collect(),
        Value::Number(number) => {
            let rewritten = rewrite(&number.to_string());
            if rewritten == number.to_string() {
                value.clone()
            } else {
                rewritten.into()
            }
        }
        other => other.clone(),
    }
}

/// The text of a first-level heading that opens the body, and what follows it.
pub fn leading_heading(body: &str) -> Option<(String, &str)> {
    let (first, span) = markdown::events(body).next()?;
    let is_a_title = matches!(
        first,
        Event::Start(Tag::Heading {
            level: HeadingLevel::H1,
            ..
        })
    );
    if !is_a_title || !body[..span.start].trim().is_empty() {
        return None;
    }
    let source = &body[span.clone()];
    let inline = markdown::leaves(source).first()?.span(source);
    let heading = markdown::plain(&source[inline]);
    if heading.is_empty() {
        None
    } else {
        Some((heading, &body[span.end..]))
    }
}

/// A whole post can come inside one code block, which is how Telegram is told to leave it alone.
fn inside_fence(text: &str) -> Option<&str> {
    let (first_line, rest) = text.trim().split_once('\n')?;
    let (inner, last_line) = rest.rsplit_once('\n')?;
    let opening = Fence::on(first_line)?;
    let is_a_post = match opening.info {
        "markdown" | "md" => inner.starts_with(['-', '+', '#']),
        "" => inner.starts_with("---\n"),
        _ => false,
    };
    let is_closed = Fence::on(last_line).is_some_and(|closing| closing.info.is_empty());
    if is_a_post && is_closed {
        Some(inner)
    } else {
        None
    }
}

/// A title for text that has none: its first sentence, or as much as fits.
fn opening_words(body: &str) -> String {
    let Some(line) = first_line_of_prose(body) else {
        return "Untitled".into();
    };
    let sentence = regex!(r"\.(\s|$)|。")
        .split(&line)
        .find(|sentence| !sentence.is_empty())
        .unwrap_or(&line);
    let Some((cut, _)) = sentence.char_indices().nth(DERIVED_TITLE_CHARS) else {
        return sentence.to_owned();
    };
    // Cutting only between words keeps a credential whole, so that the leak guard still recognises it.
    match sentence[cut..].find(|letter: char| !letter.is_ascii_graphic()) {
        Some(rest_of_word) => format!("{}…", &sentence[..cut + rest_of_word]),
        None => sentence.chars().take(TITLE_CHARS).collect(),
    }
}

fn first_line_of_prose(body: &str) -> Option<String> {
    let span = markdown::leaves(body).first()?.span(body);
    let line = markdown::plain(body[span].lines().next()?);
    if line.is_empty() { None } else { Some(line) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_comes_from_the_front_matter_the_heading_or_the_first_sentence() {
        let cases = [
            ("---\ntitle: A\n---\n# A\n\nb", "A", "b\n"),
            ("---\ntitle: A\n---\n# Other\n\nb", "A", "# Other\n\nb\n"),
            ("# *A*\nb", "A", "b\n"),
            ("One. Two.", "One", "One. Two.\n"),
            ("```md\n# A\n\nb\n```", "A", "b\n"),
            ("```sh\n# A\n```", "Untitled", "```sh\n# A\n```\n"),
        ];
        for (text, title, body) in cases {
            let article = Article::parse(text).unwrap();
            assert_eq!((&*article.title, &*article.body), (title, body));
        }
    }
}
