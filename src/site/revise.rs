//! Revising a post in every language, at the same paths.

use super::article::Article;
use super::language::Language;
use super::orphans::release_images;
use super::page::Page;
use super::patch::{Destination, Patch};
use super::photos::{Images, Targets, Uploads};
use super::plan::Plan;
use super::posts::{Post, Version};
use super::replacement::{self, Replacement};
use super::routes::Routes;
use super::rows::{update_row, wanted_indexes};
use super::stamp::Stamp;
use super::tree::{self, BlobId};
use super::units::{Translations, TranslationsByLanguage};
use super::{Problem, Site};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// New text for one language of a post. If that is the source, the translations follow.
pub struct Revision<'a> {
    pub site: &'a Site,
    pub post: &'a Post,
    pub language: &'a Language,
    /// The file that the owner saw the revision against.
    pub based_on: &'a BlobId,
    pub article: &'a Article,
}

/// How a revision reaches one translation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Handling {
    /// The changed blocks are translated, and take the place of their counterparts.
    ByBlocks,
    /// A model has made the same change in the translation's own words.
    InOwnWords {
        based_on: BlobId,
        replacements: Vec<Replacement>,
    },
    /// The whole text is translated again.
    Afresh,
    /// The owner chose to leave it.
    Left,
    /// It no longer matches the source, and the owner has not said what to do. It is left.
    Undecided,
}

pub type Handlings = BTreeMap<Language, Handling>;

/// A translation whose words a revision would change.
pub struct Affected {
    pub language: Language,
    pub blob: BlobId,
    /// Its title, description and text.
    pub words: Article,
    /// The changed lines of the source.
    pub difference: String,
    pub may_hold_owners_words: bool,
    pub matches_block_for_block: bool,
}

/// What a revision needs besides its text.
pub struct Materials<'a> {
    pub handlings: &'a Handlings,
    pub memories: &'a TranslationsByLanguage,
    pub images: &'a Images,
    /// For the names of new photos.
    pub date: Date,
}

pub fn wanted(site: &Site, post: &Post) -> Vec<BlobId> {
    let translated_from = post
        .paths()
        .filter_map(|path| site.translated_from(path).cloned())
        .collect();
    [
        site.tree.ids(post.paths()),
        translated_from,
        wanted_indexes(site, &post.id.section),
    ]
    .concat()
}

/// One language of a post, as a revision starts from it.
pub fn editable_page(site: &Site, post: &Post, version: &Version) -> Result<Page, Problem> {
    if post.id.extension == ".mdx" {
        return Err(Problem::NotEditable(version.path.clone()));
    }
    Ok(Page::parse(
        site.editable_text(&version.path)?,
        site.layout.generator(),
    ))
}

impl Revision<'_> {
    pub fn affected(&self) -> Result<Vec<Affected>, Problem> {
        let mut affected = Vec::new();
        for version in self.translations()? {
            let page = editable_page(self.site, self.post, version)?;
            let patch = self.patch_for(version)?;
            if !patch.as_ref().is_none_or(Patch::changes_words) {
                continue;
            }
            affected.push(Affected {
                language: version.language.clone(),
                blob: self
                    .site
                    .tree
                    .id(&version.path)
                    .cloned()
                    .unwrap_or_default(),
                words: page.article(self.site.layout.dialect).words(),
                difference: patch.as_ref().map(Patch::difference).unwrap_or_default(),
                may_hold_owners_words: !page.is_untouched_translation(),
                matches_block_for_block: patch.is_some_and(|patch| patch.fits(&page)),
            });
        }
        Ok(affected)
    }

    /// What must be translated into `language` if it is handled this way.
    pub fn translatable(
        &self,
        language: &Language,
        handling: &Handling,
    ) -> Result<Vec<String>, Problem> {
        let patch = match (handling, self.post.version(language)) {
            (Handling::ByBlocks, Some(version)) => self.patch_for(version)?,
            (Handling::Afresh, Some(_)) => Some(self.patch_from(&Page::default())?),
            _ => None,
        };
        Ok(patch.map(|patch| patch.translatable()).unwrap_or_default())
    }

    pub fn plan(&self, materials: &Materials) -> Result<Plan, Problem> {
        let (site, revised) = (self.site, self.revised_version()?);
        let uploads = Uploads::new(site, materials.images, materials.date);
        let with_photos = uploads.changes();
        let routes = Routes::new(site, &with_photos);
        let photos = uploads.targets(&routes, &revised.path);
        let mut plan = Plan::default();

        let current = editable_page(site, self.post, revised)?;
        let to = self.destination(&routes, revised, &photos, None);
        let patch = self.patch_from(&current)?;
        let page = patch.apply(&current, &to, &mut plan.report.dead_links);
        let mut page = page.ok_or_else(|| Problem::NotEditable(revised.path.clone()))?;
        patch.apply_to_tags(&mut page);
        self.write(&mut plan, &to, &current, &page)?;
        let source_blob = tree::blob_id(
            plan.text(site, &revised.path)
                .unwrap_or_default()
                .as_bytes(),
        );

        let nothing = Translations::new();
        for version in self.translations()? {
            let memory = materials
                .memories
                .get(&version.language)
                .unwrap_or(&nothing);
            let to = self.destination(&routes, version, &photos, Some(memory));
            let handling = materials
                .handlings
                .get(&version.language)
                .unwrap_or(&Handling::ByBlocks);
            let old = editable_page(site, self.post, version)?;
            let Some(mut page) = self.follow(handling, version, &old, &to, &mut plan)? else {
                self.leave_behind(&mut plan, version, handling);
                continue;
            };
            // A file without a stamp is the owner's own, and a stamp would hand it to `/translate`.
            if Stamp::read(&old.front).is_some() {
                let is_untouched = *handling == Handling::Afresh || old.is_untouched_translation();
                page.stamp(self.language, &source_blob, is_untouched);
            }
            self.write(&mut plan, &to, &old, &page)?;
        }
        uploads.add_those_shown(&mut plan.changes);
        release_images(site, &mut plan, |_| true);
        plan.report.title = self.article.title.clone();
        plan.report.token = Some(site.layout.token(&self.post.id));
        Ok(plan)
    }

    fn revised_version(&self) -> Result<&Version, Problem> {
        let version = self
            .post
            .version(self.language)
            .ok_or(Problem::NoSuchPost)?;
        if self.site.tree.id(&version.path) != Some(self.based_on) {
            return Err(Problem::Clash(vec![version.path.clone()]));
        }
        Ok(version)
    }

    /// None where a translation is corrected by itself.
    fn translations(&self) -> Result<Vec<&Version>, Problem> {
        let revised = self.revised_version()?;
        if revised.path != self.post.origin(self.site).path {
            return Ok(Vec::new());
        }
        Ok(self
            .post
            .versions
            .iter()
            .filter(|version| version.language != revised.language)
            .collect())
    }

    /// From the source as this translation last matched it. `None` if the repository no longer has that.
    fn patch_for(&self, translation: &Version) -> Result<Option<Patch>, Problem> {
        let blob = self
            .site
            .translated_from(&translation.path)
            .unwrap_or(self.based_on);
        match self.site.texts.get(blob) {
            Some(text) => self
                .patch_from(&Page::parse(text, self.site.layout.generator()))
                .map(Some),
            None => Ok(None),
        }
    }

    fn patch_from(&self, old: &Page) -> Result<Patch, Problem> {
        let version = self.revised_version()?;
        let current = editable_page(self.site, self.post, version)?;
        Patch::revising(old, &current, self.article, self.site.layout.dialect)
            .ok_or_else(|| Problem::NotEditable(version.path.clone()))
    }

    fn destination<'d>(
        &'d self,
        routes: &'d Routes,
        version: &'d Version,
        photos: &'d Targets,
        memory: Option<&'d Translations>,
    ) -> Destination<'d> {
        let origin = self.post.version(self.language).unwrap_or(version);
        Destination {
            routes,
            origin: &origin.path,
            path: &version.path,
            language: &version.language,
            memory,
            photos,
        }
    }

    /// The translation with the revision in it. `None` if it is to be left, or cannot be handled that way.
    fn follow(
        &self,
        handling: &Handling,
        version: &Version,
        old: &Page,
        to: &Destination,
        plan: &mut Plan,
    ) -> Result<Option<Page>, Problem> {
        let dead_links = &mut plan.report.dead_links;
        let patch = self.patch_for(version)?;
        let mut page = match handling {
            Handling::Left | Handling::Undecided => None,
            Handling::ByBlocks => patch
                .as_ref()
                .filter(|patch| patch.fits(old))
                .and_then(|patch| patch.apply(old, to, dead_links)),
            Handling::Afresh => {
                let emptied = Page {
                    body: String::new(),
                    ..old.clone()
                };
                self.patch_from(&Page::default())?
                    .apply(&emptied, to, dead_links)
            }
            Handling::InOwnWords {
                based_on,
                replacements,
            } if self.site.tree.id(&version.path) == Some(based_on) => {
                let own_page = Destination {
                    memory: None,
                    origin: to.path,
                    ..*to
                };
                self.reworded(old, replacements)
                    .and_then(|patch| patch.apply(old, &own_page, dead_links))
            }
            Handling::InOwnWords { .. } => None,
        };
        if let (Some(page), Some(patch)) = (&mut page, &patch) {
            patch.apply_to_tags(page);
        }
        Ok(page)
    }

    fn reworded(&self, page: &Page, replacements: &[Replacement]) -> Option<Patch> {
        let dialect = self.site.layout.dialect;
        let article = page.article(dialect);
        let text = replacement::apply_all(&article.words().to_markdown(), replacements).ok()?;
        let reworded = article.reworded_as(Article::parse(&text).ok()?.words());
        Patch::revising(page, page, &reworded, dialect)
    }

    fn write(
        &self,
        plan: &mut Plan,
        to: &Destination,
        old: &Page,
        new: &Page,
    ) -> Result<(), Problem> {
        plan.write_edited_page(self.site, to.language, to.path, new)?;
        update_row(self.site, plan, &self.post.id, to, old, new);
        Ok(())
    }

    /// A stamp shows that its file is outdated. For a file without one, the store has to remember.
    fn leave_behind(&self, plan: &mut Plan, version: &Version, handling: &Handling) {
        match handling {
            Handling::Left | Handling::Undecided => plan.report.left.push(version.language.clone()),
            _ => plan.report.missing.push(version.language.clone()),
        }
        if self.site.translated_from(&version.path).is_none() {
            plan.report.left_behind.extend(
                self.site
                    .file_key(&version.path)
                    .map(|key| (key, self.based_on.clone())),
            );
        }
    }
}
