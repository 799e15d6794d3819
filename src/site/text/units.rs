//! The parts of a body that are translated, and putting their translations back.

mod comments;
mod diagrams;
mod fit;

use super::edits::Edits;
use super::formulas::{Hidden, Math};
use super::language::Language;
use super::links::{self, Form, Link};
use super::spans::{self, Span};
use super::{markdown, plain, shield};
use fit::Fit;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use regex::regex;
use std::collections::{BTreeMap, HashMap};

/// A larger list or table is translated item by item, so that no block outgrows a reply.
const WHOLE_BLOCK_BYTES: usize = 4000;

/// Into one language, by the text that was sent.
pub type Translations = HashMap<String, String>;
pub type TranslationsByLanguage = BTreeMap<Language, Translations>;

pub struct Unit {
    span: Span,
    /// The source, with reference links written out so that the unit stands alone, and a token for each formula.
    pub text: String,
    fit: Fit,
}

/// Whole top-level blocks, but of code only its comments, and of a diagram its labels.
pub fn units(body: &str) -> Vec<Unit> {
    units_in(&Hidden::of(body, Math::ANY).text)
}

fn units_in(body: &str) -> Vec<Unit> {
    let mut references = links::find(body);
    references
        .retain(|link| link.form == Form::Reference && !body[link.span.clone()].starts_with("[^"));
    let mut units = Vec::new();
    for block in markdown::blocks(body) {
        let source = &body[block.clone()];
        for part in parts_of(source) {
            let span = spans::shifted(part, block.start);
            if has_words(&body[span.clone()]) {
                units.push(unit_at(body, span, &references));
            }
        }
        for (part, fit) in words_in_code(source) {
            let span = spans::shifted(part, block.start);
            let text = body[span.clone()].to_owned();
            if has_words(&text) {
                units.push(Unit { span, text, fit });
            }
        }
    }
    units.sort_by_key(|unit| unit.span.start);
    units
}

pub fn has_words(text: &str) -> bool {
    let without_shields = shield::pattern().replace_all(text, "0");
    markdown::prose(&without_shields)
        .chars()
        .any(char::is_alphabetic)
}

/// `None` if any unit lacks a translation.
pub fn translate(body: &str, translations: &Translations) -> Option<String> {
    let hidden = Hidden::of(body, Math::ANY);
    let mut edits = Edits::default();
    for unit in units_in(&hidden.text) {
        let translation = translations.get(&unit.text)?;
        if *translation != unit.text
            && let Some(fitted) = (unit.fit)(translation)
        {
            edits.replace(unit.span, fitted);
        }
    }
    Some(hidden.restore(&edits.apply(&hidden.text)))
}

/// A title or description. One without words, such as a version number, is its own translation.
pub fn translate_line(line: &str, translations: &Translations) -> Option<String> {
    if !has_words(line) {
        return Some(line.to_owned());
    }
    Some(plain::one_line(translations.get(line)?))
}

/// The text of each paragraph, without the label and the indentation.
fn footnote_paragraphs(block: &str) -> Vec<Span> {
    let mut paragraphs: Vec<Span> = Vec::new();
    let mut is_in_a_paragraph = false;
    let mut is_in_code = false;
    for (event, span) in markdown::events_with_footnotes(block) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            _ if is_in_code => {}
            _ if !markdown::is_inline(&event) => is_in_a_paragraph = false,
            _ => match paragraphs.last_mut() {
                Some(last) if is_in_a_paragraph => last.end = last.end.max(span.end),
                _ => {
                    paragraphs.push(span);
                    is_in_a_paragraph = true;
                }
            },
        }
    }
    paragraphs
}

/// Each with the way to fit its translation there.
fn words_in_code(block: &str) -> Vec<(Span, Fit)> {
    let mut words = Vec::new();
    for (event, span) in markdown::events(block) {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else {
            continue;
        };
        let Some(first_line_end) = block[span.clone()].find('\n') else {
            continue;
        };
        let start = span.start + first_line_end + 1;
        let code = &block[start..span.end];
        let language = regex!(r"^[\w+#]*")
            .find(&info)
            .map_or("", |name| name.as_str())
            .to_lowercase();
        let found = match language.as_str() {
            "mermaid" => diagrams::labels(code),
            _ => comments::find(&language, code)
                .into_iter()
                .map(|own| (own, comments::fit as Fit))
                .collect(),
        };
        words.extend(
            found
                .into_iter()
                .map(|(own, fit)| (spans::shifted(own, start), fit)),
        );
    }
    words
}

fn parts_of(block: &str) -> Vec<Span> {
    if !markdown::footnotes(block).is_empty() {
        return footnote_paragraphs(block);
    }
    let has_code = !markdown::elements(block, |tag| matches!(tag, Tag::CodeBlock(_))).is_empty();
    let is_too_large = block.len() > WHOLE_BLOCK_BYTES && !block.starts_with('<');
    if has_code || is_too_large {
        return markdown::leaves(block)
            .iter()
            .map(|leaf| leaf.span(block))
            .collect();
    }
    if regex!(r"(?i)^\s*<(pre|script|style|textarea|!--)").is_match(block) {
        return Vec::new();
    }
    let whole = 0..block.len();
    vec![whole]
}

fn unit_at(body: &str, span: Span, references: &[Link]) -> Unit {
    let source = &body[span.clone()];
    let span = span.end - source.trim_start().len()..span.start + source.trim_end().len();
    let first = references.partition_point(|link| link.span.start < span.start);
    let mut edits = Edits::default();
    for link in references[first..]
        .iter()
        .take_while(|link| link.span.end <= span.end)
    {
        let label = link.text.end + "]".len() - span.start..link.span.end - span.start;
        edits.replace(label, format!("(<{}>)", link.target));
    }
    Unit {
        text: edits.apply(&body[span.clone()]),
        span,
        fit: |translation| Some(translation.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_go_to_the_translator() {
        let cases: [(&str, &[&str]); 7] = [
            ("a $x^2$\n\n$$\ny\n\n- z\n$$\n", &["a §TOKEN§"]),
            (
                "a[^1]\n\n[^1]: b *c*\n\n    d\n\n[^2]: e\n",
                &["a[^1]", "b *c*", "d", "e"],
            ),
            ("a\n\n```sh\nls # 목록\n```\n", &["a", "목록"]),
            ("# A\n\n```\nb\n```\n\n1.5\n", &["# A"]),
            ("- a\n  ```\n  b\n  ```\n- c\n", &["a", "c"]),
            (
                "<script>a</script>\n\n<p>b</p>\n\n<hr class=\"c\">\n",
                &["<p>b</p>"],
            ),
            ("[a][x]\n\n[x]: /y\n", &["[a](</y>)"]),
        ];
        for (body, expected) in cases {
            let texts: Vec<_> = units(body)
                .into_iter()
                .map(|unit| {
                    super::super::formulas::token()
                        .replace(&unit.text, "§TOKEN§")
                        .into_owned()
                })
                .collect();
            assert_eq!(texts, expected);
        }
    }
}
