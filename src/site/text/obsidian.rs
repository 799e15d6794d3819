//! What a note from Obsidian has that Markdown does not: comments, wiki links, embeds and callouts.

use super::edits::Edits;
use super::formulas::{self, Math};
use super::syntax::{Callout, Syntax};
use super::{markdown, percent, spans};
use pulldown_cmark::Tag;
use regex::regex;

const COMMENT_MARK: &str = "%%";

pub struct WithoutComments {
    pub text: String,
    pub removed: usize,
    /// One was never closed, and all that followed it is gone. It may have been no comment.
    pub is_cut_short: bool,
}

/// Also from the front matter. One that opens inside a line must close in its paragraph.
pub fn without_comments(text: &str) -> WithoutComments {
    let prose = markdown::without_code(text);
    let diagram = regex!(r#"(?s)\{\{[<%] *mermaid\b.*?/ *mermaid|class="mermaid".*?</"#);
    let diagrams = spans::matches(diagram, text);
    let mut edits = Edits::default();
    let mut removed = 0;
    let mut is_cut_short = false;
    let mut from = 0;
    while let Some(start) = prose[from..].find(COMMENT_MARK).map(|at| from + at) {
        from = start + COMMENT_MARK.len();
        let before = &text[spans::line_start(text, start)..start];
        let after = &text[from..];
        if spans::span_at(&diagrams, start).is_some() || is_a_sign(before, after) {
            continue;
        }
        let opens_a_line = before.trim().is_empty();
        let closing = after
            .find(COMMENT_MARK)
            .filter(|at| opens_a_line || !after[..*at].contains("\n\n"));
        match closing {
            Some(at) => from += at + COMMENT_MARK.len(),
            None if opens_a_line && after.starts_with(char::is_whitespace) => {
                from = text.len();
                is_cut_short = true;
            }
            None => continue,
        }
        let is_a_whole_line = opens_a_line && text[from..].starts_with('\n');
        edits.remove(start..from + usize::from(is_a_whole_line));
        removed += 1;
    }
    WithoutComments {
        text: edits.apply(text),
        removed,
        is_cut_short,
    }
}

/// As in a format string's `100%%`, R's `5 %% 2`, or a notebook's `%%timeit`.
fn is_a_sign(before: &str, after: &str) -> bool {
    let follows_a_number = before.ends_with(|last: char| last.is_ascii_digit());
    let is_an_operator = regex!(r"(\b[a-z]|[0-9)]) \z").is_match(before)
        && regex!(r"\A [0-9]+([^0-9년월年月/.-]|\z)").is_match(after);
    let is_a_magic =
        regex!(r"\A(time|timeit|bash|sh|capture|writefile|sql|html|script)\b").is_match(after);
    let stands_alone =
        !after.starts_with(char::is_alphanumeric) && !regex!(r"\A [^\n]* %%").is_match(after);
    follows_a_number && stands_alone || is_an_operator || is_a_magic
}

/// Each becomes a link to the bare name, which is then looked for in the blog like any misspelled link.
pub fn with_plain_links(body: &str) -> String {
    let wiki_link = regex!(
        r"(?<embed>!?)\[\[(?<name>[^\[\]|#\n]*)(?:#(?<heading>[^\[\]|\n]*?))?(?:\\?\|(?<alias>[^\[\]\n]*))?\]\]"
    );
    let prose = markdown::without_code(body);
    let formulas = formulas::find(body, Math::ANY);
    let mut links = Vec::new();
    let mut has_a_certain_link = false;
    for found in wiki_link.captures_iter(&prose) {
        let span = found.get_match().range();
        let part = |group: &str| found.name(group).map_or("", |own| &body[own.range()]);
        let name = part("name").trim_end_matches('\\');
        let is_an_index = found["embed"].is_empty()
            && body[..span.start]
                .ends_with(|last: char| last.is_ascii_alphanumeric() || last == ']');
        let is_other_syntax = regex!(r"(?i)^(\s|toc$|\d{1,3}$|[\w.]+(, ?[\w.]+)+$|[:$-])")
            .is_match(name)
            || body[span.end..].starts_with('(');
        let is_empty = name.is_empty() && part("heading").is_empty();
        if is_an_index
            || is_other_syntax
            || is_empty
            || spans::span_at(&formulas, span.start).is_some()
        {
            continue;
        }
        // Alone, `[[bin]]` is more often TOML or C++ than a note.
        has_a_certain_link |= !regex!(r"^\[\[[a-z_.:]+\]\]$").is_match(&body[span.clone()]);
        links.push((
            span,
            plain_link(
                name,
                part("heading"),
                part("alias"),
                !found["embed"].is_empty(),
            ),
        ));
    }
    let mut edits = Edits::default();
    if has_a_certain_link {
        for (span, link) in links {
            edits.replace(span, link);
        }
    }
    edits.apply(body)
}

fn plain_link(name: &str, heading: &str, alias: &str, is_embedded: bool) -> String {
    let file = name
        .rsplit('/')
        .next()
        .unwrap_or(name)
        .trim_end_matches(".md");
    let is_an_image = regex!(r"(?i)\.(png|jpe?g|gif|webp|avif|svg)$").is_match(file);
    // An image's alias may be its size.
    let has_alias = !alias.is_empty() && !regex!(r"^\d+(x\d+)?$").is_match(alias);
    let text = match (has_alias, file) {
        (true, _) => alias,
        (false, "") => heading,
        (false, _) => file,
    };
    let mut target = percent::encode(file);
    if !file.is_empty() && !is_an_image && !file.ends_with(".pdf") {
        target.push_str(".md");
    }
    // A block's id exists only in Obsidian.
    if !heading.is_empty() && !heading.starts_with('^') {
        target = format!("{target}#{}", percent::encode(heading));
    }
    let mark = if is_embedded && is_an_image { "!" } else { "" };
    format!(
        "{mark}{}",
        markdown::link(&markdown::literal(text), &target)
    )
}

/// For a site that would show `[!tip]` as it is typed.
pub fn with_own_callouts(body: &str, syntax: &dyn Syntax) -> String {
    let opening = regex!(r"\A> ?\[!(?<kind>[\w-]+)\](?<fold>[+-]?)[ \t]*(?<title>.*)");
    let mut edits = Edits::default();
    let mut read_to = 0;
    for quote in markdown::elements(body, |tag| matches!(tag, Tag::BlockQuote(_))) {
        let source = body[quote.clone()].trim_end();
        let is_at_the_top =
            quote.start >= read_to && spans::line_start(body, quote.start) == quote.start;
        let Some(found) = opening.captures(source).filter(|_| is_at_the_top) else {
            continue;
        };
        read_to = quote.end;
        let inner = regex!(r"(?m)^> ?").replace_all(source[found[0].len()..].trim_start(), "");
        let callout = Callout {
            kind: found["kind"].to_lowercase(),
            title: found["title"].trim(),
            is_folded: !found["fold"].is_empty(),
            body: inner.into_owned(),
        };
        let own = syntax
            .callout(&callout)
            .unwrap_or_else(|| as_a_quotation(&callout));
        edits.replace(quote.start..quote.start + source.len(), own);
    }
    edits.apply(body)
}

/// A sign reads the same in every language.
fn as_a_quotation(callout: &Callout) -> String {
    let sign = match callout.kind.as_str() {
        "tip" | "hint" | "important" => "💡",
        "warning" | "attention" | "caution" | "danger" | "error" | "bug" | "failure" => "⚠️",
        "question" | "help" | "faq" => "❓",
        _ => "ℹ️",
    };
    let text = match callout.title {
        "" => format!("{sign} {}", callout.body),
        title => format!("{sign} **{title}**\n\n{}", callout.body),
    };
    let lines: Vec<_> = text
        .trim_end()
        .lines()
        .map(|line| format!("> {line}").trim_end().to_owned())
        .collect();
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::generators;

    #[test]
    fn a_comment_goes_and_a_percent_sign_stays() {
        let cases = [
            ("a %%mine%% b", "a  b"),
            ("a\n%%\nmine\n\n    too\n%%\nb", "a\nb"),
            ("a\n\n%% never closed\nb", "a\n\n"),
            (
                "```mermaid\n%% one\n%% two\n```\n`%%a%%`",
                "```mermaid\n%% one\n%% two\n```\n`%%a%%`",
            ),
            ("50%% or 60%%", "50%% or 60%%"),
            ("in 2025%%mine%% we go", "in 2025 we go"),
            ("%%\nmine\n\n\ttoo %%\n\nopen\n\n%% mine %%", "\nopen\n\n"),
            ("5 %% 2 and 7 %% 3", "5 %% 2 and 7 %% 3"),
            ("%%timeit runs it\n\nb %% c", "%%timeit runs it\n\nb %% c"),
        ];
        for (note, expected) in cases {
            assert_eq!(without_comments(note).text, expected);
        }
    }

    #[test]
    fn a_wiki_link_becomes_a_link_to_its_name() {
        let cases = [
            ("[[My note]]", "[My note](My%20note.md)"),
            ("[[notes/a#Part two|there]]", "[there](a.md#Part%20two)"),
            ("[[#End]] ![[a]]", "[End](#End) [a](a.md)"),
            ("![[pic.png|300]]", "![pic.png](pic.png)"),
        ];
        for (note, expected) in cases {
            assert_eq!(with_plain_links(note), expected);
        }
        for other in [
            "[[toc]]",
            "[[ -f x ]]",
            "x[[i]]",
            "[[1]](a)",
            "`[[a]]`",
            "[[bin]]",
            "[[a, b]]",
        ] {
            assert_eq!(with_plain_links(other), other);
        }
    }

    #[test]
    fn a_callout_takes_the_generators_form() {
        let note = "> [!Warning] Hot\n> Wait.\n\n> plain";
        let cases = [
            ("vitepress", "::: warning Hot\nWait.\n:::\n\n> plain"),
            ("jekyll", "> ⚠️ **Hot**\n>\n> Wait.\n\n> plain"),
        ];
        for (generator, expected) in cases {
            assert_eq!(
                with_own_callouts(note, generators::named(generator).unwrap()),
                expected
            );
        }
    }
}
