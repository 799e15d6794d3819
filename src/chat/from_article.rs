//! An article's Markdown as near to its page as a chat allows.

use super::styled::{Styled, is_web_address};
use crate::site::text::edits::Edits;
use crate::site::text::{links, markdown, percent};
use regex::regex;

impl Styled {
    pub fn from_article(body: &str) -> Self {
        let mut edits = Edits::default();
        name_images_and_local_links(body, &mut edits);
        name_containers(body, &mut edits);
        Self::from_markdown(&edits.apply(body))
    }
}

/// Telegram can show neither, and the owner must still see what each leads to.
fn name_images_and_local_links(body: &str, edits: &mut Edits) {
    for link in links::find(body) {
        let opening = link.span.start..link.text.start;
        let closing = link.text.end..link.span.end;
        if link.is_image && !is_web_address(&link.target) {
            let number = link
                .target
                .strip_prefix("photo-")
                .map(|number| format!("{number}: "));
            edits.replace(opening, format!("📷 {}", number.unwrap_or_default()));
            edits.remove(closing);
        } else if link.is_image {
            edits.insert(link.span.start, "📷 ");
        } else if !is_web_address(&link.target) && !link.text.is_empty() {
            edits.remove(opening);
            edits.replace(
                closing,
                format!(
                    " (🔗 {})",
                    markdown::code_span(&percent::decode(&link.target))
                ),
            );
        }
    }
}

/// `::: tip Title` and `[!NOTE]` become a line in bold, and a closing line of colons goes.
fn name_containers(body: &str, edits: &mut Edits) {
    let marker =
        regex!(r"(?m)^ *:{3,} *(?<kind>[a-z-]*)(?<title>[^\n]*)$|\[!(?<alert>[A-Za-z]+)\]");
    for found in marker.captures_iter(&markdown::without_code(body)) {
        let whole = found.get_match().range();
        let Some(kind) = found.name("kind").or(found.name("alert")) else {
            continue;
        };
        let title = found.name("title").map_or("", |title| {
            body[title.range()].trim_matches([' ', '[', ']'])
        });
        let name = if title.is_empty() {
            kind.as_str().to_uppercase()
        } else {
            markdown::plain(title)
        };
        if name.is_empty() {
            edits.remove(whole);
        } else {
            edits.replace(whole, format!("**▸ {}**", markdown::literal(&name)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_markup_is_left_to_read() {
        let cases = [
            ("![대시보드](photo-2)", "📷 2: 대시보드"),
            ("[지난 글](/tech/a%20b)에서", "지난 글 (🔗 /tech/a b)에서"),
            ("**\"원인\"**은 `**a.**b` 다", "\"원인\"은 **a.**b 다"),
            ("::: tip 교훈\n살펴라.\n:::", "▸ 교훈\n살펴라."),
            ("> [!NOTE]\n> Look.", "▸ NOTE\nLook."),
            ("| a | **b** |\n|:-|-:|\n| 1 | 2 |", "a │ b\n1 │ 2"),
            ("```md\n::: tip\n```", "::: tip"),
        ];
        for (body, expected) in cases {
            assert_eq!(Styled::from_article(body).text, expected);
        }
    }
}
