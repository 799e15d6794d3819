//! How a section's posts sound and are shaped, for the writer to follow.

use super::layout::SectionFolder;
use super::loading::{Loaded, Needs};
use super::neighbours;
use super::page::Page;
use super::site::Site;
use super::tags::TagsInUse;
use super::voice;
use crate::site::ids::BlobId;
use crate::site::text::fence::Fence;
use crate::site::text::{markdown, plain};
use regex::regex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// With fewer, a habit cannot be told from one post's chance.
const POSTS_EXCERPTED: usize = 3;
const TAGS_OFFERED: usize = 40;
/// The limits of one excerpt's parts.
const OPENING_BYTES: usize = 600;
const OUTLINE_BYTES: usize = 350;
const ENDING_BYTES: usize = 250;
const OUTLINE_LINE_CHARS: usize = 40;
const GAP: &str = "…";

/// The request to read what shows each section's voice.
pub struct EverySection;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Portrait {
    /// The commonest.
    pub tags: Vec<String>,
    /// Of the newest posts: each one's opening, outline and ending.
    pub excerpts: Vec<String>,
}

impl Needs for EverySection {
    fn files(&self, site: &Site) -> Vec<BlobId> {
        let mut files = Vec::new();
        for section in &site.layout.sections {
            files.extend(voice::files(site, &section.name));
        }
        files
    }
}

/// By section, in the source language.
pub fn of_every_section(loaded: &Loaded<EverySection>) -> BTreeMap<String, Portrait> {
    let site = loaded.site();
    let mut portraits = BTreeMap::new();
    for section in &site.layout.sections {
        if let Some(folder) = site.layout.folder(&section.name, &site.blog.languages[0]) {
            portraits.insert(section.name.clone(), portrait(site, folder));
        }
    }
    portraits
}

fn portrait(site: &Site, folder: &SectionFolder) -> Portrait {
    let model = neighbours::model_for(site, folder);
    if model.language != folder.language {
        return Portrait::default();
    }
    let mut excerpts = Vec::new();
    for path in neighbours::sample(site, model) {
        let is_hidden = site
            .facts(path)
            .is_some_and(|facts| site.layout.hides(path, facts));
        if let Some(text) = site.text_if_loaded(path)
            && !is_hidden
        {
            excerpts.extend(excerpt(&Page::parse(text, site.layout.dialect)));
        }
    }
    excerpts.truncate(POSTS_EXCERPTED);
    let mut tags = TagsInUse::of(site, [model]).0;
    tags.truncate(TAGS_OFFERED);
    Portrait { tags, excerpts }
}

/// `None` for a post without prose. Links and images are left out, since a model would copy their targets.
fn excerpt(page: &Page) -> Option<String> {
    let blocks = markdown::block_texts(&page.body);
    let first = blocks.iter().position(|block| is_prose(block))?;
    let last = blocks.iter().rposition(|block| is_prose(block))?;
    let mut lines = vec![format!(
        "# {}",
        plain::shortened(&page.title, 2 * OUTLINE_LINE_CHARS)
    )];
    let mut room = OUTLINE_BYTES;
    for (position, block) in blocks.iter().enumerate() {
        let line = if position == first {
            words_within(block, OPENING_BYTES)
        } else if position == last {
            words_within(block, ENDING_BYTES)
        } else {
            match outline_line(block) {
                Some(line) if line.len() <= room => {
                    room -= line.len();
                    line
                }
                _ => GAP.to_owned(),
            }
        };
        if lines.last() != Some(&line) {
            lines.push(line);
        }
    }
    Some(lines.join("\n"))
}

fn is_prose(block: &str) -> bool {
    outline_line(block).is_none()
        && !block.starts_with(['!', '<', '{', ':'])
        && !markdown::prose(block).trim().is_empty()
}

/// The line that shows what kind of block this is. `None` for a paragraph.
fn outline_line(block: &str) -> Option<String> {
    let line = block.lines().next()?;
    let opens_a_structure = regex!(r"^(#{1,6} |:::|> |\||[-*+] |1\. )").is_match(line);
    if !opens_a_structure && Fence::on(line).is_none() {
        return None;
    }
    let without_targets = regex!(r"!?\[([^\]]*)\]\(.*\)").replace_all(line, "$1");
    Some(plain::shortened(&without_targets, OUTLINE_LINE_CHARS))
}

fn words_within(block: &str, bytes: usize) -> String {
    let words = markdown::plain(&plain::one_line(block));
    let chars = words[..words.floor_char_boundary(bytes)].chars().count();
    plain::shortened(&words, chars)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_shows_the_opening_the_outline_and_the_ending() {
        let body = "It [broke](./a.md) again.\n\nTwice.\n\n![x](/x.png)\n\n## Cause\n\n```sh\nls\n```\n\n::: tip Lesson\nLook.\n:::\n\nUntil next time.\n";
        let page = Page {
            title: "Disk".into(),
            body: body.into(),
            ..Page::default()
        };
        assert_eq!(
            excerpt(&page).unwrap(),
            "# Disk\nIt broke again.\n…\n## Cause\n```sh\n::: tip Lesson\nUntil next time."
        );
    }
}
