//! The comment in a translation that says what it was made from. As a comment, no theme or schema sees it.

use crate::site::ids::BlobId;
use crate::site::text::front_matter::FrontMatter;
use crate::site::text::language::Language;
use serde::{Deserialize, Serialize};

pub const STAMP_LEAD: &str = "oncepress: translated from ";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub language: Language,
    /// The source, as it was then.
    pub blob: BlobId,
    /// Of the translation as the bot wrote it. `None` once it holds words of the owner's, and in format 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

impl Stamp {
    pub fn read(front: &FrontMatter) -> Option<Self> {
        let mut words = front.comment(STAMP_LEAD)?.split_whitespace();
        let language = Language::parse(words.next()?)?;
        let blob = BlobId::new(words.next()?);
        if !blob.is_sha1() {
            return None;
        }
        Some(Self {
            language,
            blob,
            fingerprint: words.next().map(str::to_owned),
        })
    }

    pub fn write(&self, front: &mut FrontMatter) {
        let mut words = vec![self.language.tag(), self.blob.as_str()];
        words.extend(self.fingerprint.as_deref());
        front.set_comment(STAMP_LEAD, &words.join(" "));
    }

    pub fn remove(front: &mut FrontMatter) {
        front.remove_comment(STAMP_LEAD);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_needs_a_language_and_a_whole_blob_id() {
        let blob = "5c".repeat(20);
        let cases = [
            (format!("ko {blob}"), Some(None)),
            (format!("ko {blob} 9f2e"), Some(Some("9f2e".to_owned()))),
            ("ko 5c5c5c5".to_owned(), None),
            (blob.clone(), None),
        ];
        for (words, expected_fingerprint) in cases {
            let page = format!("---\ntitle: A\n# {STAMP_LEAD}{words}\n---\n");
            let (front, _) = FrontMatter::split_leniently(&page);
            let fingerprint = Stamp::read(&front).map(|stamp| stamp.fingerprint);
            assert_eq!(fingerprint, expected_fingerprint, "{words}");
        }
    }
}
