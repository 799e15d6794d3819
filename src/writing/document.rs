//! Finding the article in a reply.

use crate::failure::{Cause, Failure, Service};
use crate::site::content::article::Article;
use crate::site::problem::Problem;
use crate::site::text::fence::Fence;
use crate::site::text::plain::tidy;
use regex::regex;

/// The reply without a preamble before its front matter, or a fence around it.
pub fn document(reply: &str) -> String {
    let reply = tidy(reply);
    let mut rest = reply.as_str();
    while let Some((line, after)) = rest.split_once('\n') {
        if starts_with_front_matter(rest) {
            return rest.to_owned();
        }
        if let Some(fence) = outer_fence(line) {
            return wrapped_article(fence, after).unwrap_or_else(|| reply.clone());
        }
        // A heading is past any preamble.
        if line.starts_with('#') {
            break;
        }
        rest = after;
    }
    reply
}

pub fn parse_article(document: &str) -> Result<Article, Failure> {
    Article::parse(document).map_err(|problem| match problem {
        Problem::PostTooLarge => {
            Service::Model.failed(Cause::CutOff, "the article is over the size limit")
        }
        _ => Service::Model.failed(Cause::Rejected, "the reply is not an article"),
    })
}

fn starts_with_front_matter(text: &str) -> bool {
    regex!(r"(?i)\A---[ \t]*\n+(?:title|description|tags|date|heading) *:").is_match(text)
}

/// Models wrap a reply in backticks at the margin. Any other fence is the article's own.
fn outer_fence(line: &str) -> Option<Fence<'_>> {
    if !line.starts_with('`') {
        return None;
    }
    Fence::on(line)
}

/// The article that `fence` wraps, or `None` if it opens an ordinary code block.
fn wrapped_article(fence: Fence, after: &str) -> Option<String> {
    let label = fence.info;
    let inner = after.trim_start_matches('\n');
    let is_labelled_as_a_document = regex!(r"(?i)\A(?:markdown|md|yaml)?\z").is_match(label);
    let starts_as_an_article = regex!(r"(?i)\A(?:---\n|# |title:)").is_match(inner);
    if !is_labelled_as_a_document || !starts_as_an_article {
        return None;
    }
    let closings = possible_closings(fence, inner);
    let is_only_front_matter = match closings.first() {
        Some((wrapped, _)) => label.eq_ignore_ascii_case("yaml") && !has_a_body(wrapped),
        None => false,
    };
    let closing = if is_only_front_matter {
        closings.first()
    } else {
        closings.last()
    };
    let Some(&(wrapped, trailing)) = closing else {
        return Some(inner.to_owned());
    };
    if is_only_front_matter {
        let front_matter = wrapped.trim_matches(['-', '\n']);
        return Some(format!("---\n{front_matter}\n---{trailing}"));
    }
    let is_surely_a_wrapper = !label.is_empty() || inner.starts_with('-');
    // The wrapper was never closed if its last marker ends one of the article's own code blocks.
    if Fence::left_open_in(wrapped).is_some_and(|open| open.marker.starts_with(fence.marker))
        && is_surely_a_wrapper
    {
        return Some(inner.to_owned());
    }
    // A code block in an article that has no front matter is not a wrapper.
    if !inner.starts_with('-') && !trailing.trim().is_empty() {
        return None;
    }
    Some(wrapped.to_owned())
}

fn has_a_body(text: &str) -> bool {
    regex!(r"(?s)\A---\n.*?\n---\n\s*\S").is_match(text)
}

/// The text before and after each marker that could close `opening`. A model may carry on in the marker's line.
fn possible_closings<'a>(opening: Fence, text: &'a str) -> Vec<(&'a str, &'a str)> {
    let mut closings = Vec::new();
    for (line_break, _) in text.match_indices('\n') {
        let rest = &text[line_break + 1..];
        let line = rest.lines().next().unwrap_or_default();
        if outer_fence(line).is_some_and(|fence| opening.is_closed_by(fence.marker)) {
            closings.push((&text[..line_break], &rest[opening.marker.len()..]));
        }
    }
    closings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_preamble_and_a_wrapping_fence_are_dropped() {
        let cases = [
            ("Sure:\n\n---\ntitle: A\n---\nb", "---\ntitle: A\n---\nb"),
            (
                "Sure:\n```markdown\n---\ntitle: A\n---\nb\n```\nMore?",
                "---\ntitle: A\n---\nb",
            ),
            (
                "```md\n# A\n```sh\nls\n```\nb\n```\n",
                "# A\n```sh\nls\n```\nb",
            ),
            ("````\n# A\n```\nls\n```\n", "# A\n```\nls\n```\n"),
            (
                "```md\n# A\n- b\n  ```\n  ls\n  ```",
                "# A\n- b\n  ```\n  ls\n  ```",
            ),
            (
                "```yaml\ntitle: A\n```\nb\n```\nls\n```",
                "---\ntitle: A\n---\nb\n```\nls\n```",
            ),
            (
                "```yaml\n---\ntitle: A\n---\n```\nb",
                "---\ntitle: A\n---\nb",
            ),
        ];
        for (reply, expected) in cases {
            assert_eq!(document(reply), expected, "{reply}");
        }
    }

    #[test]
    fn no_wrapper_costs_the_article_any_text() {
        let article = "---\ntitle: A\n---\nb\n```sh\nls\n```\nThe end.";
        let wrappers = [
            ("```markdown\n", ""),
            ("```\n", ""),
            ("``` markdown \n", "\n```"),
            ("```yaml\n", "\n```"),
            ("```yaml\n", ""),
            ("````md\n", "\n````\nMore?"),
        ];
        for (opening, closing) in wrappers {
            let reply = format!("{opening}{article}{closing}");
            assert_eq!(document(&reply), article, "{reply}");
        }
    }

    #[test]
    fn what_belongs_to_the_article_stays() {
        let cases = [
            "Just text.",
            "# A\n\n---\ntitle: an example\n---\n",
            "```sh\n# a comment\n```\n---\ntitle: an example\n",
            "```\n# a comment\n```\nText after the code.",
            "~~~\n# a comment\n~~~",
            "Above a rule.\n\n---\n\nBelow it.",
        ];
        for reply in cases {
            assert_eq!(document(reply), reply);
        }
    }
}
