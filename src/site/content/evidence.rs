//! What a served page must say to show that a commit has reached the site.

use crate::site::text::front_matter::FrontMatter;
use crate::site::text::markdown;
use pulldown_cmark::{Event, Tag, TagEnd};
use regex::regex;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use unicode_normalization::UnicodeNormalization;

/// Several, since a theme or a plug-in may change any one of them.
const PASSAGES_KEPT: usize = 3;
/// A shorter passage could stand in any page's menu or footer.
const SHORTEST_PASSAGE_BYTES: usize = 12;
/// A longer one is cut into parts, so that the stored evidence stays small.
const LONGEST_PASSAGE_CHARS: usize = 400;

/// Passages are kept as bare letters and digits, which no generator's typography changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub url: String,
    /// One of these must be there.
    shown: Vec<String>,
    /// None of these may be.
    gone: Vec<String>,
}

impl Evidence {
    /// `old` is the file that the address served before. `None` if no reader could tell the two apart.
    pub fn of(url: &str, old: Option<&str>, new: &str) -> Option<Self> {
        let new = Words::of(new);
        let old = old.map(Words::of).unwrap_or_default();
        let mut shown = new.lacking_in(&old);
        let mut gone = Vec::new();
        if shown.is_empty() {
            gone = old.lacking_in(&new);
            if gone.is_empty() {
                return None;
            }
            shown = new.lacking_in(&Words::default());
        }
        Some(Self {
            url: url.to_owned(),
            shown,
            gone,
        })
    }

    pub fn is_met_by(&self, html: &str) -> bool {
        let hidden = regex!(r"(?is)<script\b.*?</script>|<style\b.*?</style>|<[^>]*>");
        let page = letters(&html_escape::decode_html_entities(
            &hidden.replace_all(html, ""),
        ));
        self.is_met_by_letters(&page)
    }

    /// Whether a page that is built from this file would meet it.
    pub fn is_met_by_file(&self, file: &str) -> bool {
        self.is_met_by_letters(&Words::of(file).whole)
    }

    fn is_met_by_letters(&self, page: &str) -> bool {
        let is_there = |passage: &String| page.contains(passage.as_str());
        self.shown.iter().any(is_there) && !self.gone.iter().any(is_there)
    }
}

/// What a reader sees of a file.
#[derive(Default)]
struct Words {
    whole: String,
    /// The title, and each run of prose that a generator shows as it is written.
    passages: Vec<String>,
}

impl Words {
    fn of(file: &str) -> Self {
        let (front, body) = FrontMatter::split_leniently(file);
        let title = letters(&front.text("title").unwrap_or_default());
        let mut whole = title.clone();
        let mut runs = Vec::new();
        let mut hidden_depth = 0;
        for (event, _) in markdown::events(body) {
            match event {
                Event::Start(Tag::CodeBlock(_) | Tag::Image { .. }) => hidden_depth += 1,
                Event::End(TagEnd::CodeBlock | TagEnd::Image) => hidden_depth -= 1,
                Event::Code(code) => whole.push_str(&letters(&code)),
                Event::Text(run) => {
                    whole.push_str(&letters(&run));
                    if hidden_depth == 0 && !regex!(r"[{}$<>^]|:\w*:").is_match(&run) {
                        runs.push(letters(&run));
                    }
                }
                _ => {}
            }
        }
        if runs.iter().any(|run| run.len() >= SHORTEST_PASSAGE_BYTES) {
            runs.retain(|run| run.len() >= SHORTEST_PASSAGE_BYTES);
        }
        let mut passages = Vec::new();
        for run in [title].into_iter().chain(runs) {
            let run: Vec<char> = run.chars().collect();
            let parts = run.len().div_ceil(LONGEST_PASSAGE_CHARS).max(1);
            let size = run.len().div_ceil(parts).max(1);
            passages.extend(run.chunks(size).map(String::from_iter));
        }
        Self { whole, passages }
    }

    /// From the end, since a front page shows a post's title and opening too, and some hosts serve it for any address.
    fn lacking_in(&self, other: &Self) -> Vec<String> {
        let known: HashSet<_> = other.passages.iter().collect();
        let is_lacking =
            |passage: &&String| !known.contains(passage) && !other.whole.contains(passage.as_str());
        self.passages
            .iter()
            .rev()
            .filter(is_lacking)
            .take(PASSAGES_KEPT)
            .cloned()
            .collect()
    }
}

fn letters(text: &str) -> String {
    text.nfkc()
        .filter(|letter| letter.is_alphanumeric())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str =
        "---\ntitle: Tea\n---\nIt's best hot -- says A & B.\n\nSteep it for three minutes.\n";
    const OLD_PAGE: &str =
        "<h1>Tea</h1><p>It’s best hot – says A &amp; B.<p>Steep it for three minutes.";

    #[test]
    fn a_new_post_is_shown_by_its_text_and_not_by_a_script() {
        let evidence = Evidence::of("", None, OLD).unwrap();
        assert!(evidence.is_met_by(OLD_PAGE));
        assert!(
            !evidence.is_met_by("<p>Not found</p><script>'Steep it for three minutes'</script>")
        );
    }

    #[test]
    fn a_revision_is_not_shown_by_the_page_before_it() {
        for (old, new) in [
            ("three", "four"),
            ("Steep it for three minutes.", ""),
            ("Tea", "Chai"),
        ] {
            let evidence = Evidence::of("", Some(OLD), &OLD.replace(old, new)).unwrap();
            assert!(!evidence.is_met_by(OLD_PAGE), "{old}");
            assert!(evidence.is_met_by(&OLD_PAGE.replace(old, new)), "{old}");
        }
        let tagged = OLD.replace("title", "tags: [a]\ntitle");
        assert_eq!(Evidence::of("", Some(OLD), &tagged), None);
        let linked = OLD.replace("for three", "[for](/a) three");
        assert_eq!(Evidence::of("", Some(OLD), &linked), None);
        assert_eq!(Evidence::of("", Some(&linked), OLD), None);
    }
}
