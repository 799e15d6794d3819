//! Finding the article in a reply, and its finished blocks in a reply that is still arriving.

use super::Source;
use crate::site::article::Article;
use crate::site::text::tidy;
use crate::site::{markdown, units};
use regex::regex;

/// With fewer bytes than this, the start of a block could still turn out to continue the one before.
const DECISIVE_BYTES: usize = 6;

pub struct Follower<'a> {
    forced_title: Option<&'a str>,
    /// Known once the front matter and a first block are complete.
    title: Option<String>,
    finished_to: usize,
    /// The last blank line that has been acted on.
    examined_to: usize,
}

/// The reply without a preamble before its front matter, or a fence around it.
pub fn document(reply: &str) -> String {
    let reply = tidy(reply);
    let start = regex!(r"(?im)^(`{3,})(?:markdown|md|yaml)?\n+(---\n|# |title:)|^---[ \t]*\n+(?:title|description|tags|date|heading) *:").captures(&reply);
    let Some(start) = start
        .filter(|found| !regex!(r"(?m)^(#|```)").is_match(&reply[..found.get_match().start()]))
    else {
        return reply;
    };
    let (Some(fence), Some(inner)) = (start.get(1), start.get(2)) else {
        return reply[start.get_match().start()..].to_owned();
    };
    let (inner, closing) = (&reply[inner.start()..], format!("\n{}", fence.as_str()));
    let is_only_front_matter = start[0].contains("yaml");
    match if is_only_front_matter {
        inner.split_once(&closing)
    } else {
        inner.rsplit_once(&closing)
    } {
        Some((front, body)) if is_only_front_matter => {
            format!("---\n{}\n---{body}", front.trim_matches(['-', '\n']))
        }
        // A code block in an article that has no front matter is not a wrapper.
        Some((_, after)) if !inner.starts_with('-') && !after.trim().is_empty() => reply.clone(),
        Some((wrapped, _)) => wrapped.to_owned(),
        None => inner.to_owned(),
    }
}

impl<'a> Follower<'a> {
    pub fn new(forced_title: Option<&'a str>) -> Self {
        Self {
            forced_title,
            title: None,
            finished_to: 0,
            examined_to: 0,
        }
    }

    /// A wrong guess only costs a call: translations are matched to the final text by content.
    pub fn newly_finished(&mut self, reply: &str) -> Option<Source> {
        let blank = self.examined_to + reply.get(self.examined_to..)?.rfind("\n\n")? + 2;
        if reply.len() - blank < DECISIVE_BYTES {
            return None;
        }
        self.examined_to = blank;
        let end = self.finished_to + markdown::blocks(&reply[self.finished_to..]).last()?.start;
        let texts = match &self.title {
            Some(_) => units::units(&tidy(&reply[self.finished_to..end]))
                .into_iter()
                .map(|unit| unit.text)
                .collect(),
            None => {
                let mut opening = Article::parse(&document(&reply[..end])).ok()?;
                opening.title = self.forced_title.map_or(opening.title, str::to_owned);
                self.title = Some(opening.title.clone());
                opening.translatable()
            }
        };
        self.finished_to = end;
        Some(Source {
            title: self.title.clone()?,
            texts,
            is_whole: false,
        })
    }
}
