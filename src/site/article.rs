//! An article as its author means it, read from Markdown as people and models really write it.

use super::front_matter::{DATE_KEYS, DESCRIPTION_KEYS, FrontMatter, TAG_KEYS, TITLE_KEYS};
use super::text::{tidy, trim_blank_lines};
use super::units::{self, Translations};
use super::{Problem, markdown, merge};
use crate::limits;
use pulldown_cmark::{Event, HeadingLevel, Tag};
use regex::regex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const DERIVED_TITLE_CHARS: usize = 60;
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
    pub fn parse(text: &str) -> Result<Self, Problem> {
        if text.len() > limits::POST_BYTES {
            return Err(Problem::PostTooLarge);
        }
        let text = tidy(text);
        let (front, body) = FrontMatter::split(unwrap_fence(&text))?;
        let mut front = front.unwrap_or_default();
        front.keep_hashtags();
        if let Some(key) = front.repeated_key() {
            return Err(Problem::RepeatedKey(key.to_owned()));
        }
        let mut article = Self::from_parts(&front, body);
        if article.title.chars().count() > TITLE_CHARS {
            return Err(Problem::BadFrontMatter("title".into()));
        }
        match leading_heading(&article.body) {
            Some((heading, rest)) if article.title.is_empty() || heading == article.title => {
                (article.title, article.body) = (heading, trim_blank_lines(rest));
            }
            _ if article.title.is_empty() => article.title = opening_words(&article.body),
            _ => {}
        }
        if article.body.is_empty() {
            Err(Problem::EmptyPost)
        } else {
            Ok(article)
        }
    }

    pub(super) fn from_parts(front: &FrontMatter, body: &str) -> Self {
        let known =
            [TITLE_KEYS, DESCRIPTION_KEYS, TAG_KEYS, DATE_KEYS].map(|names| front.key_among(names));
        let other_keys = front.keys().filter(|key| !known.contains(&Some(key)));
        Self {
            title: front.text_among(TITLE_KEYS).unwrap_or_default(),
            description: front.text_among(DESCRIPTION_KEYS).unwrap_or_default(),
            tags: front
                .key_among(TAG_KEYS)
                .map(|key| front.list(key))
                .unwrap_or_default(),
            date: front.text_among(DATE_KEYS),
            extra: other_keys
                .filter_map(|key| Some((key.to_owned(), front.value(key)?)))
                .collect(),
            body: trim_blank_lines(body),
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
        let flag = |value: Option<Value>| {
            value.and_then(|value| {
                value
                    .as_bool()
                    .or_else(|| value.as_str()?.to_lowercase().parse().ok())
            })
        };
        let (draft, published) = (
            flag(self.take_extra("draft")),
            flag(self.take_extra("published")),
        );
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
        let lines = [&self.title, &self.description]
            .into_iter()
            .filter(|line| units::has_words(line))
            .cloned();
        lines
            .chain(units::units(&self.body).into_iter().map(|unit| unit.text))
            .collect()
    }

    pub fn translated(&self, memory: &Translations) -> Option<Self> {
        Some(Self {
            title: units::translate_line(&self.title, memory)?,
            description: units::translate_line(&self.description, memory)?,
            body: units::translate(&self.body, memory)?,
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
}

pub(super) fn map_strings(value: &Value, rewrite: &mut impl FnMut(&str) -> String) -> Value {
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

/// A whole post sent inside one code block, which is how Telegram is told to leave it alone.
fn unwrap_fence(text: &str) -> &str {
    let wrapped =
        regex!(r"(?s)\A\s*`{3,}(?:(?:markdown|md)\n(.*)|\n(---\n.*))\n`{3,}\s*\z").captures(text);
    let inner = wrapped
        .and_then(|found| found.get(1).or(found.get(2)))
        .map(|inner| inner.as_str());
    inner
        .filter(|inner| inner.starts_with(['-', '+', '#']))
        .unwrap_or(text)
}

/// The text of a first-level heading that opens the body, and what follows it.
pub fn leading_heading(body: &str) -> Option<(String, &str)> {
    let Some((
        Event::Start(Tag::Heading {
            level: HeadingLevel::H1,
            ..
        }),
        span,
    )) = markdown::events(body).next()
    else {
        return None;
    };
    let source = &body[span.clone()];
    let inline = markdown::leaves(source).first()?.span(source);
    let heading = markdown::plain(&source[inline]);
    (body[..span.start].trim().is_empty() && !heading.is_empty())
        .then(|| (heading, &body[span.end..]))
}

/// A title for text that has none: its first sentence, or as much as fits.
fn opening_words(body: &str) -> String {
    let first = markdown::leaves(body)
        .first()
        .map(|leaf| markdown::plain(body[leaf.span(body)].lines().next().unwrap_or_default()));
    let line = first
        .filter(|line| !line.is_empty())
        .unwrap_or_else(|| "Untitled".into());
    let sentence = regex!(r"\.(\s|$)|。")
        .split(&line)
        .find(|sentence| !sentence.is_empty())
        .unwrap_or(&line);
    let Some((cut, _)) = sentence.char_indices().nth(DERIVED_TITLE_CHARS) else {
        return sentence.to_owned();
    };
    // Cutting only between words keeps a credential whole, so that the leak guard still recognises it.
    let end = sentence[cut..]
        .find(|letter: char| !letter.is_ascii_graphic())
        .map_or(sentence.len(), |rest| cut + rest);
    if end < sentence.len() {
        format!("{}…", &sentence[..end])
    } else {
        sentence.chars().take(TITLE_CHARS).collect()
    }
}
