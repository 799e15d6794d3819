//! A finished text that is not in the repository yet. Every post and revision passes through this form.

use super::chat_records::ChatRecords;
use super::correction::Correction;
use super::turn_set::TurnSet;
use crate::bot::request::ids::{DraftAtVersion, DraftId, Version};
use crate::chat::Attachment;
use crate::digest::digest;
use crate::failure::Failure;
use crate::site::change::revise::HandlingByLanguage;
use crate::site::content::article::Article;
use crate::site::content::filing::Filing;
use crate::site::content::photos;
use crate::site::ids::{BlobId, PostToken};
use crate::site::text::front_matter::CATEGORY_KEYS;
use crate::site::text::language::Language;
use crate::site::text::leaks::{Finding, Kind};
use crate::site::text::units::Translations;
use crate::store::Write;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const PREFIX: &str = "draft#";
/// Leaves room in a button's data, and makes a chance match between two versions one in four billion.
const VERSION_DIGITS: usize = 8;

/// Never expires. Only its own commit or Discard removes it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Draft {
    /// Shared with the publication that it becomes.
    pub id: DraftId,
    pub purpose: Purpose,
    pub section: String,
    pub language: Language,
    pub article: Article,
    /// The languages that the owner has worded.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub corrections: BTreeMap<Language, Correction>,
    /// The index heading that the writer chose.
    pub heading: Option<String>,
    /// Those that the writer proposed.
    #[serde(default)]
    pub categories: Vec<String>,
    /// The front-matter key that the owner was last asked about.
    #[serde(default)]
    pub asked: Option<AskedKey>,
    /// All that were sent. The text names them by position, and need not show each.
    pub photos: Vec<Attachment>,
    /// Those that it was written from.
    #[serde(rename = "covers")]
    pub turns: TurnSet,
    /// The keys of the leak findings that the owner has chosen to keep in this version.
    pub cleared: Vec<String>,
    /// The keys of findings that the post under revision has already published.
    #[serde(default)]
    pub public: Vec<String>,
    /// Values in the text that only their translation gave away.
    #[serde(default)]
    pub suspects: Vec<Finding>,
    pub scheduled: Option<Timestamp>,
    /// When the text last changed, or was first shown.
    pub saved: Timestamp,
    /// Buttons in format 1 name the text alone, and keep working until the draft changes.
    #[serde(default = "is_format_1")]
    pub has_text_only_version: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AskedKey {
    pub key: String,
    /// Those that have a button.
    pub choices: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Purpose {
    NewPost,
    RevisesPost(PostRevision),
    RevisesDraft(DraftRevision),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PostRevision {
    pub token: PostToken,
    pub based_on: BlobId,
    /// Every file's difference, as the owner is shown it.
    pub changes: String,
    /// Stands for those differences in full. Nothing else may be committed. Empty until they are known.
    pub planned: String,
    pub handlings: HandlingByLanguage,
    /// The translations that may hold the owner's own words, and so come with a choice.
    pub choices: Vec<Language>,
    /// The translations that failed.
    pub missing: Vec<Language>,
    /// The differences show stand-ins for findings that the owner has yet to rule on.
    pub is_masked: bool,
    // A draft's version covers the stored form, so these are left out where they are empty.
    #[serde(skip_serializing_if = "Filing::is_empty")]
    pub refiled: Filing,
    /// Where the post will be, if that changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_address: Option<NewAddress>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NewAddress {
    pub url: Option<String>,
    /// Old addresses that will no longer lead to the post.
    pub lost: Vec<String>,
    /// Files that name the old one outside a link.
    pub mentions: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DraftRevision {
    pub id: DraftId,
    /// That draft's version.
    pub based_on: Version,
    pub changes: String,
    /// The one language that it changes. `None` for the source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corrects: Option<Language>,
    #[serde(default, skip_serializing_if = "Filing::is_empty")]
    pub refiled: Filing,
}

impl Draft {
    pub fn new(
        id: DraftId,
        section: &str,
        language: Language,
        article: Article,
        now: Timestamp,
    ) -> Self {
        Self {
            id,
            purpose: Purpose::NewPost,
            section: section.to_owned(),
            language,
            article,
            corrections: BTreeMap::new(),
            heading: None,
            categories: Vec::new(),
            asked: None,
            photos: Vec::new(),
            turns: TurnSet::new(),
            cleared: Vec::new(),
            public: Vec::new(),
            suspects: Vec::new(),
            scheduled: None,
            saved: now,
            has_text_only_version: false,
        }
    }

    /// Buttons carry it, so a tap acts only on what it showed.
    pub fn version(&self) -> Version {
        let mut parts = vec![self.article.to_markdown()];
        if !self.has_text_only_version {
            parts.push(
                json!([
                    self.section,
                    self.heading,
                    self.photos,
                    self.cleared,
                    self.purpose
                ])
                .to_string(),
            );
        }
        parts.extend_from_slice(&self.categories);
        for (language, correction) in &self.corrections {
            parts.push(format!("{language}\n{}", correction.text.to_markdown()));
        }
        Version::new(&digest(parts)[..VERSION_DIGITS])
    }

    pub fn at_version(&self) -> DraftAtVersion {
        DraftAtVersion {
            draft: self.id.clone(),
            version: self.version(),
        }
    }

    /// The next version, to which no ruling on this one carries over.
    pub fn reworded(self, article: Article, now: Timestamp) -> Self {
        Self {
            article,
            cleared: Vec::new(),
            saved: now,
            has_text_only_version: false,
            ..self
        }
    }

    pub fn refile(&mut self, changes: Filing) {
        if let Some(section) = changes.section {
            self.section = section;
            self.heading = None;
        }
        self.heading = changes.table.or(self.heading.take());
        self.article.date = changes.date.or(self.article.date.take());
        if let Some(slug) = changes.slug {
            self.article.take_extra("slug");
            self.article.extra.insert("slug".into(), slug.into());
        }
        // As the owner's own key, it may name a category that the blog does not have yet.
        if let Some(categories) = changes.categories {
            self.categories.clear();
            for key in CATEGORY_KEYS {
                self.article.take_extra(key);
            }
            self.article
                .extra
                .insert(CATEGORY_KEYS[0].into(), categories.into());
        }
    }

    /// `None` if a block lacks its translation.
    pub fn text_in(&self, language: &Language, translations: &Translations) -> Option<Article> {
        let text = match self.corrections.get(language) {
            Some(correction) => correction.carried_to(&self.article, translations)?.text,
            None => self.article.translated(translations)?,
        };
        Some(Article {
            tags: text.tags.clone(),
            ..text.words()
        })
    }

    /// Every text whose translation [`Draft::text_in`] may ask for.
    pub fn texts_in_use(&self) -> Vec<String> {
        let mut texts = self.article.translatable();
        for correction in self.corrections.values() {
            texts.extend(correction.source.translatable());
        }
        texts
    }

    /// All of it that the owner or the writer has worded, in every language.
    pub fn whole_text(&self) -> String {
        let mut texts = vec![self.article.to_markdown()];
        texts.extend(self.corrections.values().map(|own| own.text.to_markdown()));
        // A new slug or category is published too.
        if let Purpose::RevisesPost(revision) = &self.purpose {
            texts.extend(revision.refiled.slug.clone());
            texts.extend(revision.refiled.categories.clone().unwrap_or_default());
        }
        texts.join("\n")
    }

    /// Rewrites each part of [`Draft::whole_text`].
    pub fn rewrite(&mut self, rewrite: &mut impl FnMut(&str) -> String) {
        self.article = self.article.map_text(rewrite);
        self.rewrite_corrections(rewrite);
        if let Purpose::RevisesPost(revision) = &mut self.purpose {
            let Filing {
                slug, categories, ..
            } = &mut revision.refiled;
            for text in slug.iter_mut().chain(categories.iter_mut().flatten()) {
                *text = rewrite(text);
            }
        }
    }

    pub fn rewrite_corrections(&mut self, rewrite: &mut impl FnMut(&str) -> String) {
        for correction in self.corrections.values_mut() {
            correction.source = correction.source.map_text(rewrite);
            correction.text = correction.text.map_text(rewrite);
        }
    }

    /// For a proposed revision of a draft, that draft's id. Their translations are stored together.
    pub fn original_id(&self) -> &DraftId {
        match &self.purpose {
            Purpose::RevisesDraft(revision) => &revision.id,
            Purpose::NewPost | Purpose::RevisesPost(_) => &self.id,
        }
    }

    /// For a proposed correction of one language of a draft.
    pub fn corrected_language(&self) -> Option<&Language> {
        match &self.purpose {
            Purpose::RevisesDraft(revision) => revision.corrects.as_ref(),
            Purpose::NewPost | Purpose::RevisesPost(_) => None,
        }
    }

    pub fn is_new_post(&self) -> bool {
        matches!(self.purpose, Purpose::NewPost)
    }

    /// The positions of those that any language shows.
    pub fn photos_shown(&self) -> BTreeSet<usize> {
        let mut shown = photos::shown(&self.article.body);
        for correction in self.corrections.values() {
            shown.extend(photos::shown(&correction.text.body));
        }
        shown.retain(|position| *position < self.photos.len());
        shown
    }

    /// The positions of the photos that the text does not show.
    pub fn photos_left_out(&self) -> Vec<usize> {
        let shown = self.photos_shown();
        (0..self.photos.len())
            .filter(|position| !shown.contains(position))
            .collect()
    }

    /// Whether a `/post` could be meant for it.
    pub fn awaits_publishing(&self) -> bool {
        self.is_new_post() && self.scheduled.is_none()
    }

    /// `None` if it has no time, or that has passed.
    pub fn scheduled_after(&self, now: Timestamp) -> Option<Timestamp> {
        self.scheduled.filter(|at| *at > now)
    }

    /// One of the bot's own secrets is never kept, whatever a button says.
    pub fn keeps(&self, finding: &Finding) -> bool {
        finding.kind != Kind::OwnSecret && self.cleared.contains(&finding.key())
    }

    pub async fn load(records: ChatRecords<'_>, id: &DraftId) -> Result<Option<Self>, Failure> {
        records.read(format!("{PREFIX}{id}")).await
    }

    /// Newest first.
    pub async fn load_all(records: ChatRecords<'_>) -> Result<Vec<Self>, Failure> {
        let saved = records.read_all::<Self>(PREFIX).await?;
        let mut drafts: Vec<_> = saved.into_iter().map(|saved| saved.value).collect();
        drafts.sort_by_key(|draft| Reverse(draft.saved));
        Ok(drafts)
    }

    pub async fn is_another_waiting(
        records: ChatRecords<'_>,
        besides: &DraftId,
    ) -> Result<bool, Failure> {
        let all = Self::load_all(records).await?;
        Ok(all
            .iter()
            .any(|draft| draft.id != *besides && draft.awaits_publishing()))
    }

    pub fn write(&self, records: ChatRecords) -> Write {
        records.put(format!("{PREFIX}{}", self.id), self)
    }

    pub fn delete(records: ChatRecords, id: &DraftId) -> Write {
        records.delete(format!("{PREFIX}{id}"))
    }
}

impl DraftRevision {
    pub fn original(&self) -> DraftAtVersion {
        DraftAtVersion {
            draft: self.id.clone(),
            version: self.based_on.clone(),
        }
    }
}

fn is_format_1() -> bool {
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_changes_with_what_a_commit_is_planned_from() {
        let article = Article::parse("# Tea\n\nHot.").unwrap();
        let draft = Draft::new(
            DraftId::new("d"),
            "blog",
            Language::parse("en").unwrap(),
            article,
            Timestamp::UNIX_EPOCH,
        );
        let changes_version = |change: fn(&mut Draft)| {
            let mut changed = draft.clone();
            change(&mut changed);
            changed.version() != draft.version()
        };
        assert!(changes_version(|draft| draft
            .article
            .tags
            .push("tea".into())));
        assert!(changes_version(|draft| draft.section = "tech".into()));
        assert!(changes_version(|draft| draft.cleared.push("a@b.c".into())));
        assert!(!changes_version(
            |draft| draft.scheduled = Some(Timestamp::MAX)
        ));
    }
}
