//! Front matter as its own lines, so that changing one key leaves every other byte alone.

mod editing;
mod entry;
mod grammar;
mod json;
mod typed;

use super::plain::one_line;
use crate::site::problem::Problem;
use entry::{Entry, Format};
pub use grammar::first_yaml_document;
use regex::regex;
use serde_json::Value;

pub const TITLE_KEYS: &[&str] = &["title"];
pub const DESCRIPTION_KEYS: &[&str] = &["description", "summary", "excerpt"];
pub const DATE_KEYS: &[&str] = &[
    "date",
    "pubDate",
    "pubDatetime",
    "publishDate",
    "publishedAt",
    "created",
    "createdAt",
    "createTime",
    "published",
    "publishedDate",
    "publishedOn",
    "datePublished",
    "publish_date",
    "published_at",
    "created_at",
];
pub const CATEGORY_KEYS: &[&str] = &["categories", "category"];
pub const LANGUAGE_KEYS: &[&str] = &["lang", "language", "locale"];
/// Their value is the same in a post and its translations, and in no other post.
pub const IDENTITY_KEYS: &[&str] = &["translationKey", "page_id", "ref", "lang-ref", "lang_ref"];
pub const TAG_KEYS: &[&str] = &["tags", "tag", "keywords"];

#[derive(Debug, Clone, Default)]
pub struct FrontMatter {
    format: Format,
    /// The lines that open and close it, as they were written. `None` if it was not read from a file.
    fences: Option<(String, String)>,
    entries: Vec<Entry>,
    as_read: String,
    /// The keys that have been set or removed since.
    edited: Vec<String>,
    /// Whether `tags: a b` is two tags.
    pub splits_tags_at_spaces: bool,
}

impl FrontMatter {
    /// The front matter, if the text starts with any, and the rest.
    pub fn split(text: &str) -> Result<(Option<Self>, &str), Problem> {
        if let Some(object) = json::split(text) {
            let front = Self {
                format: Format::Json,
                fences: Some((object.opening.to_owned(), object.closing.to_owned())),
                as_read: json::source(&object.entries),
                entries: object.entries,
                ..Self::default()
            };
            return Ok((Some(front), object.rest));
        }
        // Phone keyboards turn three hyphens into dashes.
        let opening = regex!(r"\A\u{feff}?\s*(-{3,}|\+{3}|[—–]-?|-[—–])[ \t\u{a0}]*\r?\n");
        let Some(opening) = opening.captures(text) else {
            return Ok((None, text));
        };
        let format = if &opening[1] == "+++" {
            Format::Toml
        } else {
            Format::Yaml
        };
        let rest = &text[opening[0].len()..];
        if !regex!(r#"\A(\s*#.*\n)*\s*(["']?[\w.-]+["']?[ \t]*[:：=]|---|\+\+\+)"#).is_match(rest)
        {
            return Ok((None, text));
        }
        let closing = regex!(r"(?m)^ ?(-{3,}|\+{3}|\.{3}|[—–]-?|-[—–])[ \t\u{a0}]*(\r?\n|\z)");
        let closing = closing.find(rest).ok_or(Problem::UnclosedFrontMatter)?;
        let source = &rest[..closing.start()];
        let front = Self {
            format,
            fences: Some((opening[0].to_owned(), closing.as_str().to_owned())),
            entries: grammar::entries(source, format)
                .unwrap_or_else(|| typed::entries(source, format)),
            as_read: source.to_owned(),
            ..Self::default()
        };
        Ok((Some(front), &rest[closing.end()..]))
    }

    /// Empty front matter and the whole text, if there is none or it is not closed.
    pub fn split_leniently(text: &str) -> (Self, &str) {
        match Self::split(text) {
            Ok((Some(front), rest)) => (front, rest),
            Ok((None, _)) | Err(_) => (Self::default(), text),
        }
    }

    /// For a new page.
    pub fn in_toml() -> Self {
        Self {
            format: Format::Toml,
            fences: Some(("+++\n".into(), "+++\n".into())),
            ..Self::default()
        }
    }

    /// The same keys, in a format that can hold a comment.
    pub fn able_to_hold_comments(&self) -> Self {
        if self.format != Format::Json {
            return self.clone();
        }
        let mut yaml = Self::default();
        for key in self.keys() {
            yaml.set(key, &self.value(key).unwrap_or_default());
        }
        yaml
    }

    pub fn is_toml(&self) -> bool {
        self.format == Format::Toml
    }

    /// The key of the day on which the post came out. `published` may be a flag instead.
    pub fn date_key(&self) -> Option<&str> {
        let mut keys = DATE_KEYS.iter().filter_map(|name| self.key_among(&[name]));
        keys.find(|key| {
            let is_a_flag = key.eq_ignore_ascii_case("published")
                && !self
                    .text(key)
                    .is_some_and(|text| text.contains(char::is_numeric));
            !is_a_flag
        })
    }

    pub fn date(&self) -> Option<String> {
        self.text(self.date_key()?)
    }

    pub fn is_quoted(&self, key: &str) -> bool {
        self.entry(key)
            .is_some_and(|entry| entry.source().trim_start().starts_with(['"', '\'']))
    }

    /// For text from the chat, where `Day #3` and `#tag` are meant and only `# ` starts a comment.
    pub fn keep_hashtags(&mut self) {
        for entry in &mut self.entries {
            typed::keep_hashtags(entry);
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries
            .iter()
            .map(|entry| entry.key.as_str())
            .filter(|key| !key.is_empty())
    }

    /// The first of `names` that is present, as it is spelled here.
    pub fn key_among(&self, names: &[&str]) -> Option<&str> {
        names
            .iter()
            .find_map(|name| self.keys().find(|key| key.eq_ignore_ascii_case(name)))
    }

    /// A value that is not valid YAML is taken as the text that was typed.
    pub fn value(&self, key: &str) -> Option<Value> {
        let source = self.entry(key)?.source();
        let parsed = grammar::lone_value(source, self.format);
        Some(parsed.unwrap_or_else(|| source.trim().into()))
    }

    /// A line of text. Unless it is quoted it is taken as typed, so that `1.10` and `[x] done` survive.
    pub fn text(&self, key: &str) -> Option<String> {
        let source = self.entry(key)?.source().trim();
        let mut text = source.to_owned();
        if source.starts_with(['"', '\'', '>', '|'])
            && let Some(Value::String(unquoted)) = self.value(key)
        {
            text = unquoted;
        }
        Some(one_line(&text)).filter(|text| !text.is_empty())
    }

    pub fn text_among(&self, names: &[&str]) -> Option<String> {
        self.text(self.key_among(names)?)
    }

    /// A list, or words separated by commas, or hashtags.
    pub fn list(&self, key: &str) -> Vec<String> {
        let items: Vec<String> = match self.value(key) {
            Some(Value::Array(items)) => items.iter().map(item_text).collect(),
            Some(Value::Null) if self.text(key).is_some_and(|text| !text.starts_with('#')) => {
                Vec::new()
            }
            Some(Value::String(words)) if self.splits_tags_at_spaces && key == "tags" => {
                words.split_whitespace().map(str::to_owned).collect()
            }
            _ => {
                let text = self.text(key).unwrap_or_default();
                regex!(r"[,，、;]|(^|\s)[#-]")
                    .split(&text)
                    .map(str::to_owned)
                    .collect()
            }
        };
        let clean = |item: &String| one_line(item.trim_matches([' ', '[', ']', '"', '\'']));
        items
            .iter()
            .map(clean)
            .filter(|item| !item.is_empty())
            .collect()
    }

    /// A key that is given twice with different values.
    pub fn repeated_key(&self) -> Option<&str> {
        for entry in &self.entries {
            if self
                .entry(&entry.key)
                .is_some_and(|first| first.source().trim() != entry.source().trim())
            {
                return Some(&entry.key);
            }
        }
        None
    }

    /// The rest of the comment that starts with `lead`.
    pub fn comment(&self, lead: &str) -> Option<&str> {
        self.entries.iter().find_map(|entry| {
            entry
                .lines
                .strip_prefix("# ")?
                .strip_prefix(lead)?
                .lines()
                .next()
        })
    }

    /// Whether it was neither read from a file nor given anything since.
    pub fn is_absent(&self) -> bool {
        self.fences.is_none() && self.entries.is_empty()
    }

    pub fn render(&self) -> String {
        match &self.fences {
            Some((opening, closing)) => format!("{opening}{}{closing}", self.source()),
            None => format!("---\n{}---\n", self.source()),
        }
    }

    fn source(&self) -> String {
        if self.format == Format::Json {
            return json::source(&self.entries);
        }
        self.entries
            .iter()
            .map(|entry| entry.lines.as_str())
            .collect()
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.position(key).map(|position| &self.entries[position])
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.entries
            .iter()
            .position(|entry| !key.is_empty() && entry.key.eq_ignore_ascii_case(key))
    }
}

fn item_text(item: &Value) -> String {
    match item {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: &str) -> FrontMatter {
        FrontMatter::split(source).unwrap().0.unwrap()
    }

    #[test]
    fn comments_are_no_part_of_a_value() {
        let sources = [
            "---\ntitle: Tea # a draft name\ntags:\n  - a # first\n# - old\n  - b\n---\n",
            "---\ntitle: >-\n  Tea\n\n# about tags\ntags: [a,\n  b] # two\n---\n",
            "+++\ntitle = 'Tea' # a draft name\ntags = [\n# none\n\"a\",\n\"b\"\n]\n[params]\ntitle = 'x'\n+++\n",
            "---\ntitle: Tea # a draft name\nnote: not: YAML\ntags:\n  - a\n# - old\n  - b\n---\n",
        ];
        for source in sources {
            let front = read(source);
            assert_eq!(
                (front.text("title").unwrap(), front.list("tags")),
                ("Tea".into(), vec!["a".into(), "b".into()])
            );
            assert_eq!(front.render(), source);
        }
    }

    #[test]
    fn setting_a_key_changes_its_value_alone() {
        let cases = [
            (
                "---\nTitle:   old  # keep\nx: 1\n---\n",
                "---\nTitle:   \"new\"  # keep\nx: 1\n---\n",
            ),
            (
                "---\ntitle: |\n  a\n\n  b\n\n# c\nx: 1\n...\n",
                "---\ntitle: \"new\"\n\n# c\nx: 1\n...\n",
            ),
            (
                "---\ntitle: # none yet\nx: 1\n---\n",
                "---\ntitle: \"new\" # none yet\nx: 1\n---\n",
            ),
            (
                "---\nx: \"a\ntitle: b\"\n---\n",
                "---\nx: \"a\ntitle: b\"\ntitle: \"new\"\n---\n",
            ),
            ("---\n  x: 1\n---\n", "---\n  x: 1\n  title: \"new\"\n---\n"),
            (
                "+++\nx = '''\n[a]\n'''\n[b]\ntitle = 1\n+++\n",
                "+++\nx = '''\n[a]\n'''\ntitle = \"new\"\n[b]\ntitle = 1\n+++\n",
            ),
        ];
        for (before, after) in cases {
            let mut front = read(before);
            front.set("title", &"new".into());
            assert_eq!(front.render(), after);
            assert!(front.differs_only_as_edited(), "{before}");
        }
    }

    #[test]
    fn json_is_read_and_edited_in_place() {
        let source = "{\n  \"title\": \"Tea\",\n  \"tags\": [\"a\",\n \"b\"] ,\n  \"x\": {\"draft\": 1}\n}\n";
        let mut front = read(source);
        assert_eq!(
            (front.text("title").unwrap(), front.list("tags").len()),
            ("Tea".into(), 2)
        );
        front.set("draft", &true.into());
        assert_eq!(
            front.render(),
            source.replace("1}\n", "1},\n  \"draft\": true\n")
        );
        assert!(front.differs_only_as_edited());
        front.remove("draft");
        assert_eq!(front.render(), source);
        for text in ["{\"ok\": true}\nwas the answer", "{{< note >}}\n"] {
            assert!(FrontMatter::split(text).unwrap().0.is_none());
        }
    }

    #[test]
    fn a_list_keeps_its_form_and_its_other_items() {
        let cases = [
            (
                "tags:\n  - a # first\n# - old\n  - b\nx: 1\n",
                "tags:\n  - a # first\n# - old\n  - \"c\"\nx: 1\n",
            ),
            ("tags: ['a', b] # two\n", "tags: ['a', \"c\"] # two\n"),
            ("tags: [b,a]\n", "tags: [a,\"c\"]\n"),
            ("tags: a, b\n", "tags: [\"a\", \"c\"]\n"),
            ("x: 1\n", "x: 1\ntags: [\"c\"]\n"),
        ];
        for (before, after) in cases {
            let mut front = read(&format!("---\n{before}---\n"));
            front.edit_list("tags", &["b".into()], &["c".into()]);
            assert_eq!(front.source(), after);
            assert!(front.differs_only_as_edited(), "{before}");
        }
    }

    #[test]
    fn an_edit_that_reaches_another_key_is_noticed() {
        for source in [
            "---\ntitle: &name a\nseo: *name\n---\n",
            "---\ntitle: a\ntitle: b\n---\n",
        ] {
            let mut front = read(source);
            front.set("title", &"new".into());
            assert!(!front.differs_only_as_edited(), "{source}");
        }
    }
}
