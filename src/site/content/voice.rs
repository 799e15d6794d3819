//! How the blog's existing translations into a language sound, and which tags they use.

use super::layout::SectionFolder;
use super::neighbours::{self, most_common};
use super::page::Page;
use super::site::Site;
use crate::site::ids::BlobId;
use crate::site::text::front_matter::{FrontMatter, TAG_KEYS};
use crate::site::text::language::Language;
use crate::site::text::{markdown, plain};
use regex::{Regex, regex};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

/// They go with every call to the translator, so they are few and short.
const POSTS_QUOTED: usize = 2;
const QUOTED_CHARS: usize = 200;
/// Fewer sentence endings than this may all be in one quotation.
const ENDINGS_FOR_A_REGISTER: usize = 3;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Voice {
    /// Such as `である`. `None` where the language has no such choice, or the blog does not show one.
    pub register: Option<String>,
    /// Titles and paragraphs, each with its translation.
    pub examples: Vec<(String, String)>,
}

pub type Voices = BTreeMap<Language, Voice>;

/// Each tag of a source, by its folded spelling, as posts in one language have it.
pub struct TagSpellings(HashMap<String, String>);

/// Those that [`voices`] reads.
pub fn files(site: &Site, section: &str) -> Vec<BlobId> {
    let mut files = Vec::new();
    for folder in site
        .layout
        .folders_of(section)
        .filter(|folder| folder.is_written)
    {
        files.extend(site.tree.ids(neighbours::sample(
            site,
            neighbours::model_for(site, folder),
        )));
    }
    files
}

pub fn voices(site: &Site, section: &str) -> Voices {
    let mut voices = Voices::new();
    for folder in site
        .layout
        .folders_of(section)
        .filter(|folder| folder.is_written)
    {
        let model = neighbours::model_for(site, folder);
        if model.language == folder.language {
            voices.insert(folder.language.clone(), voice_in(site, model));
        }
    }
    voices
}

/// What the owner wrote counts for more than what the bot did.
fn voice_in(site: &Site, folder: &SectionFolder) -> Voice {
    let page_at = |path: &str| Some(Page::parse(site.text_if_loaded(path)?, site.layout.dialect));
    let mut pages = Vec::new();
    for path in neighbours::sample(site, folder) {
        pages.extend(page_at(path).map(|page| (path, page)));
    }
    if !pages
        .iter()
        .all(|(_, page)| page.is_untouched_translation())
    {
        pages.retain(|(_, page)| !page.is_untouched_translation());
    }
    let prose: String = pages
        .iter()
        .map(|(_, page)| markdown::prose(&page.body))
        .collect();
    let paired = pages
        .iter()
        .filter_map(|(path, page)| Some((page_at(&source_of(site, path)?)?, page)));
    let mut examples = Vec::new();
    for (source, page) in paired
        .filter(|(source, page)| source.title != page.title)
        .take(POSTS_QUOTED)
    {
        examples.push((source.title.clone(), page.title.clone()));
        examples.extend(first_paragraph(&source).zip(first_paragraph(page)));
    }
    Voice {
        register: register_of(&prose, &folder.language),
        examples,
    }
}

/// The same post in the source language.
fn source_of(site: &Site, path: &str) -> Option<String> {
    let (post, _) = site.layout.post_at(path)?;
    let source = site.layout.folders_of(&post.section).next()?.path_of(&post);
    if source == path { None } else { Some(source) }
}

fn first_paragraph(page: &Page) -> Option<String> {
    let paragraph = markdown::first_paragraph(&page.body)?;
    Some(paragraph.chars().take(QUOTED_CHARS).collect())
}

fn register_of(prose: &str, language: &Language) -> Option<String> {
    let registers: &[(&str, &Regex)] = &match language.primary() {
        "ja" => vec![
            (
                "です・ます",
                regex!(r"(です|ます|でした|ました|ません|ください)[かねよ]?[。！？]"),
            ),
            ("だ・である", regex!(r"(だ|る|ない|[^し]た|[^まで]した)。")),
        ],
        "ko" => vec![
            ("합니다체", regex!(r"니[다까][.!?]")),
            ("해요체", regex!(r"[요죠][.!?]")),
            ("한다체", regex!(r"[^니]다[.!?]")),
        ],
        "de" => vec![
            ("du", regex!(r"(?i)\b(du|dich|dir|dein\w*)\b")),
            ("Sie", regex!(r"[\w,] (Sie|Ihnen|Ihr\w*)\b")),
        ],
        "fr" => vec![
            ("tu", regex!(r"(?i)\b(tu|toi|tes)\b")),
            ("vous", regex!(r"(?i)\b(vous|votre|vos)\b")),
        ],
        _ => return None,
    };
    let counted = registers
        .iter()
        .map(|(name, ending)| (ending.find_iter(prose).count(), name));
    let (count, name) = counted.max()?;
    if count < ENDINGS_FOR_A_REGISTER {
        None
    } else {
        Some(name.to_string())
    }
}

impl TagSpellings {
    /// What stands in a tag's place in the translations of posts that have it, or else the language's own spelling.
    pub fn of(site: &Site, folder: &SectionFolder) -> Self {
        let posts = neighbours::facts_in(site, folder);
        let source_folder = site
            .layout
            .folders_of(&folder.section)
            .next()
            .unwrap_or(folder);
        let sources: HashMap<_, _> = neighbours::facts_in(site, source_folder)
            .into_iter()
            .collect();
        let mut counterparts = HashMap::<String, Vec<&String>>::new();
        for (path, facts) in &posts {
            let source = source_of(site, path).and_then(|source| sources.get(source.as_str()));
            if let Some(source) = source.filter(|source| source.tags.len() == facts.tags.len()) {
                for (theirs, own) in source.tags.iter().zip(&facts.tags) {
                    // The same tags in another order are no translation.
                    if !source.tags.contains(own) && !facts.tags.contains(theirs) {
                        counterparts
                            .entry(plain::folded(theirs))
                            .or_default()
                            .push(own);
                    }
                }
            }
        }
        let mut spellings = HashMap::new();
        for tag in posts.iter().flat_map(|(_, facts)| &facts.tags) {
            spellings.insert(plain::folded(tag), tag.clone());
        }
        for (tag, candidates) in counterparts {
            spellings.extend(most_common(&candidates).map(|own| (tag, own.to_string())));
        }
        Self(spellings)
    }

    pub fn respell(&self, front: &mut FrontMatter) {
        let Some(key) = front.key_among(TAG_KEYS).map(str::to_owned) else {
            return;
        };
        let mut old = front.list(&key);
        old.retain(|tag| self.spell(tag) != *tag);
        let new: Vec<_> = old.iter().map(|tag| self.spell(tag)).collect();
        front.edit_list(&key, &old, &new);
    }

    pub fn spell(&self, tag: &str) -> String {
        self.0
            .get(&plain::folded(tag))
            .map_or(tag, String::as_str)
            .to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_register_is_that_of_most_sentences() {
        let cases = [
            (
                "ja",
                "雨が降った。家にいる。本を読んだ。「晴れます。」",
                Some("だ・である"),
            ),
            (
                "ja",
                "雨が降りました。家にいます。静かです。",
                Some("です・ます"),
            ),
            (
                "ko",
                "비가 왔다. 집에 있다. 조용하다. 고맙습니다.",
                Some("한다체"),
            ),
            ("ko", "비가 왔어요.", None),
            ("en", "It rained. I stayed. It was quiet.", None),
        ];
        for (tag, prose, expected) in cases {
            assert_eq!(
                register_of(prose, &Language::parse(tag).unwrap()).as_deref(),
                expected
            );
        }
    }
}
