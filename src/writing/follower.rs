//! Finding the finished blocks in a reply that is still arriving.

use super::document::document;
use super::source::Source;
use crate::site::content::article::Article;
use crate::site::text::plain::tidy;
use crate::site::text::{markdown, units};

/// With fewer bytes than this, the start of a block could still turn out to continue the one before.
const DECISIVE_BYTES: usize = 6;
/// The rest of a longer reply is translated only once it has ended, since its writer may be in a loop.
const FOLLOWED_BYTES: usize = 48 * crate::limits::KB;
const BLANK_LINE: &str = "\n\n";

pub struct Follower<'a> {
    forced_title: Option<&'a str>,
    /// Known once the front matter and a first block are complete.
    title: Option<String>,
    finished_to: usize,
    /// The last blank line that has been acted on.
    examined_to: usize,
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
        if self.finished_to > FOLLOWED_BYTES {
            return None;
        }
        self.examined_to = self.after_new_blank_line(reply)?;
        let blocks = markdown::blocks(&reply[self.finished_to..]);
        // The last block may still grow.
        let end = self.finished_to + blocks.last()?.start;
        let texts = if self.title.is_none() {
            self.read_opening(&reply[..end])?
        } else {
            let units = units::units(&tidy(&reply[self.finished_to..end]));
            units.into_iter().map(|unit| unit.text).collect()
        };
        self.finished_to = end;
        Some(Source {
            title: self.title.clone()?,
            texts,
            is_whole: false,
        })
    }

    fn after_new_blank_line(&self, reply: &str) -> Option<usize> {
        let unexamined = reply.get(self.examined_to..)?;
        let (_, after) = unexamined.rsplit_once(BLANK_LINE)?;
        if after.len() < DECISIVE_BYTES {
            return None;
        }
        Some(reply.len() - after.len())
    }

    /// Learns the title, and returns the texts of the front matter and the first blocks.
    fn read_opening(&mut self, opening: &str) -> Option<Vec<String>> {
        let mut article = Article::parse(&document(opening)).ok()?;
        if let Some(title) = self.forced_title {
            article.title = title.to_owned();
        }
        self.title = Some(article.title.clone());
        Some(article.translatable())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_passed_on_once_when_the_next_has_clearly_begun() {
        let steps: [(&str, &[&str]); 5] = [
            ("---\ntitle: Title\n---\nFirst block.", &[]),
            ("\n\nSec", &[]),
            ("ond block.", &["First block.", "Title"]),
            (" It goes on.", &[]),
            ("\n\nThird block.", &["Second block. It goes on."]),
        ];
        let mut follower = Follower::new(None);
        let mut reply = String::new();
        for (more, expected) in steps {
            reply.push_str(more);
            let finished = follower.newly_finished(&reply);
            let mut texts = finished.map(|source| source.texts).unwrap_or_default();
            texts.sort();
            assert_eq!(texts, expected, "{reply}");
        }
    }
}
