//! What a model is shown of the blog's own posts. It is material, and stays within one size whatever the blog's.

use crate::model::estimate_tokens;
use jiff::civil::Date;
use regex::regex;

/// In tokens. With the categories, they come to under 3,000.
const TAGS_ROOM: usize = 300;
const EXCERPTS_ROOM: usize = 1200;
const RELATED_ROOM: usize = 1200;

#[derive(Default)]
pub struct Archive {
    pub tags: Vec<String>,
    pub excerpts: Vec<String>,
    pub related: Vec<RelatedPost>,
}

pub struct RelatedPost {
    pub title: String,
    pub date: Option<Date>,
    pub address: Option<String>,
    pub summary: String,
    /// Where it speaks of what was asked.
    pub passage: Option<String>,
}

impl Archive {
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.excerpts.is_empty() && self.related.is_empty()
    }

    pub(super) fn shown_tags(&self) -> String {
        as_material(&self.tags, ", ", TAGS_ROOM)
    }

    pub(super) fn shown_excerpts(&self) -> String {
        as_material(&self.excerpts, "\n\n", EXCERPTS_ROOM)
    }
}

pub(super) fn shown_posts(posts: &[RelatedPost]) -> String {
    let mut entries = Vec::new();
    for post in posts {
        let mut entry = match &post.address {
            Some(address) => format!("- [{}]({address})", post.title),
            None => format!("- {}", post.title),
        };
        if let Some(date) = post.date {
            entry.push_str(&format!(", {date}"));
        }
        entry.push_str(&format!(": {}", post.summary));
        if let Some(passage) = post
            .passage
            .as_ref()
            .filter(|passage| **passage != post.summary)
        {
            entry.push_str(&format!("\n  From its text: {passage}"));
        }
        entries.push(entry);
    }
    as_material(&entries, "\n", RELATED_ROOM)
}

/// As many items as fit. None of them can close the quotation.
fn as_material(items: &[String], gap: &str, mut room: usize) -> String {
    let mut shown = Vec::new();
    for item in items {
        if let Some(left) = room.checked_sub(estimate_tokens(item) + 1) {
            room = left;
            shown.push(regex!(r"(?i)<(/?\s*quoted)").replace_all(item, "&lt;$1"));
        }
    }
    if shown.is_empty() {
        return String::new();
    }
    format!("<quoted>\n{}\n</quoted>", shown.join(gap))
}
