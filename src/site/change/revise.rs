//! Revising a post in every language.

use super::patch::{Destination, Patch};
use super::plan::Plan;
use super::refile::Refiling;
use super::uploads::Uploads;
use super::{inbound_links, orphans, rows};
use crate::site::content::article::Article;
use crate::site::content::filing::Filing;
use crate::site::content::loading::{Loaded, Needs};
use crate::site::content::page::Page;
use crate::site::content::photos::Images;
use crate::site::content::posts::{Post, PostFile};
use crate::site::content::site::Site;
use crate::site::content::voice::TagSpellings;
use crate::site::ids::BlobId;
use crate::site::linking::relink::{self, PageText};
use crate::site::linking::routes::Routes;
use crate::site::problem::Problem;
use crate::site::text::language::Language;
use crate::site::text::replacement::{self, Replacement};
use crate::site::text::syntax::Dialect;
use crate::site::text::units::{Translations, TranslationsByLanguage};
use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The request to read a post in every language, with its indexes and what its translations were made from.
pub struct WholePost(pub Post);

/// New text for one language of a post. If that is the source, the translations follow.
pub struct Revision<'a> {
    pub post: WholePost,
    pub language: &'a Language,
    /// The file that the owner saw the revision against.
    pub based_on: &'a BlobId,
    pub article: &'a Article,
    pub refiled: &'a Filing,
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

pub type HandlingByLanguage = BTreeMap<Language, Handling>;

/// A translation whose words a revision would change.
pub struct AffectedTranslation {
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
pub struct RevisionParts<'a> {
    pub handlings: &'a HandlingByLanguage,
    pub translations: &'a TranslationsByLanguage,
    pub images: &'a Images,
    /// For the names of new photos.
    pub date: Date,
    pub now: ZonedDateTime,
}

impl Needs for WholePost {
    fn needs_left_behind(&self) -> bool {
        true
    }

    fn files(&self, site: &Site) -> Vec<BlobId> {
        let mut files = site.tree.ids(self.0.paths());
        files.extend(
            self.0
                .paths()
                .filter_map(|path| site.translated_from(path))
                .cloned(),
        );
        files.extend(rows::index_files(site, &self.0.id.section));
        files
    }
}

impl Needs for Revision<'_> {
    fn needs_left_behind(&self) -> bool {
        true
    }

    fn files(&self, site: &Site) -> Vec<BlobId> {
        let mut files = self.post.files(site);
        if let Some(revised) = self.post.0.file_in(self.language) {
            let page = PageText {
                path: &revised.path,
                body: &self.article.body,
            };
            files.extend(relink::files_for_anchors(&Routes::current(site), page));
        }
        if self.changes_title(site) {
            files.extend(
                site.tree
                    .ids(inbound_links::relying_on_title(site, &self.post.0)),
            );
        }
        files.extend(
            self.refiling(site)
                .map(|refiling| refiling.files())
                .unwrap_or_default(),
        );
        files
    }
}

impl Revision<'_> {
    fn changes_title(&self, site: &Site) -> bool {
        let file = self.post.0.file_in(self.language);
        let facts = file.and_then(|file| site.facts(&file.path));
        facts.is_some_and(|facts| facts.title != self.article.title)
    }

    fn refiling<'s>(&'s self, site: &'s Site) -> Option<Refiling<'s>> {
        if self.refiled.is_empty() {
            return None;
        }
        Some(Refiling {
            site,
            post: &self.post.0,
            changes: self.refiled,
        })
    }
}

impl Loaded<WholePost> {
    pub fn post(&self) -> &Post {
        &self.request().0
    }

    /// One language of the post, as a revision starts from it.
    pub fn article(&self, file: &PostFile) -> Result<Article, Problem> {
        let site = self.site();
        Ok(editable_page(site, self.post(), file)?.article(site.layout.dialect_of(&file.path)))
    }
}

impl AffectedTranslation {
    /// Whether simply replacing blocks could lose something, or put a change in the wrong place.
    pub fn needs_care(&self) -> bool {
        self.may_hold_owners_words || !self.matches_block_for_block
    }
}

impl Loaded<Revision<'_>> {
    pub fn affected(&self) -> Result<Vec<AffectedTranslation>, Problem> {
        let mut affected = Vec::new();
        for file in self.translated_files()? {
            let page = self.page(file)?;
            let patch = self.patch_for(file)?;
            if patch.as_ref().is_some_and(|patch| !patch.changes_words()) {
                continue;
            }
            affected.push(AffectedTranslation {
                language: file.language.clone(),
                blob: self.site().tree.id(&file.path).cloned().unwrap_or_default(),
                words: page.article(self.dialect()).words(),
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
        let patch = match (handling, self.revised_post().file_in(language)) {
            (Handling::ByBlocks, Some(file)) => self.patch_for(file)?,
            (Handling::Afresh, Some(_)) => Some(self.patch_from(&Page::default())?),
            _ => None,
        };
        Ok(patch.map(|patch| patch.translatable()).unwrap_or_default())
    }

    pub fn plan(&self, parts: &RevisionParts) -> Result<Plan, Problem> {
        let site = self.site();
        let revised = self.revised_file()?;
        let uploads = Uploads::new(site, &revised.path, parts.images, parts.date)?;
        let with_photos = uploads.changes();
        let routes = Routes::new(site, &with_photos);
        let to_revised = Destination {
            routes: &routes,
            origin: &revised.path,
            path: &revised.path,
            language: &revised.language,
            translations: None,
            photos: &uploads.targets(&routes, &revised.path),
        };
        let mut plan = Plan::default();
        self.write_revised(&mut plan, &to_revised)?;
        let source_blob = BlobId::of(plan.text(site, &revised.path).unwrap_or_default());

        let none = Translations::new();
        for file in self.translated_files()? {
            let translations = Some(parts.translations.get(&file.language).unwrap_or(&none));
            let to = Destination {
                path: &file.path,
                language: &file.language,
                translations,
                ..to_revised
            };
            let handling = parts
                .handlings
                .get(&file.language)
                .unwrap_or(&Handling::ByBlocks);
            self.write_translation(&mut plan, file, handling, &to, &source_blob)?;
        }
        uploads.add_those_shown(&mut plan.changes);
        orphans::release_images(site, &mut plan, |_| true);
        plan.report.title = self.request().article.title.clone();
        plan.report.token = Some(site.layout.token(&self.revised_post().id));
        if self.request().changes_title(site) {
            inbound_links::follow_new_title(site, &mut plan, self.revised_post())?;
        }
        if let Some(refiling) = self.request().refiling(site) {
            refiling.add_to(&mut plan, &parts.now)?;
        }
        Ok(plan)
    }

    fn write_revised(&self, plan: &mut Plan, to: &Destination) -> Result<(), Problem> {
        let current = self.page(self.revised_file()?)?;
        let patch = self.patch_from(&current)?;
        let Some(mut page) = patch.apply(&current, to, &mut plan.report.dead_links) else {
            return Err(Problem::NotEditable(to.path.to_owned()));
        };
        patch.apply_to_tags(&mut page, str::to_owned);
        self.write(plan, to, &current, &page)
    }

    fn write_translation(
        &self,
        plan: &mut Plan,
        file: &PostFile,
        handling: &Handling,
        to: &Destination,
        source_blob: &BlobId,
    ) -> Result<(), Problem> {
        let old = self.page(file)?;
        let patch = self.patch_for(file)?;
        let Some(mut page) = self.handled(
            handling,
            patch.as_ref(),
            &old,
            to,
            &mut plan.report.dead_links,
        )?
        else {
            self.leave_behind(plan, file, handling);
            return Ok(());
        };
        if let Some(patch) = &patch
            && let Some((_, folder)) = self.site().layout.post_at(&file.path)
        {
            let tags = TagSpellings::of(self.site(), folder);
            patch.apply_to_tags(&mut page, |tag| tags.spell(tag));
        }
        if let Some(patch) = &patch
            && page.article(self.dialect()).words() == old.article(self.dialect()).words()
        {
            plan.same_words
                .insert(file.path.clone(), patch.replaced_in(&old));
        }
        // A file without a stamp is the owner's own, and a stamp would hand it to `/translate`.
        if old.is_stamped() {
            let is_untouched = *handling == Handling::Afresh || old.is_untouched_translation();
            page.stamp(self.request().language, source_blob, is_untouched);
        }
        self.write(plan, to, &old, &page)
    }

    /// The translation with the revision in it. `None` if it is to be left, or cannot be handled that way.
    fn handled(
        &self,
        handling: &Handling,
        patch: Option<&Patch>,
        old: &Page,
        to: &Destination,
        dead: &mut BTreeSet<String>,
    ) -> Result<Option<Page>, Problem> {
        Ok(match handling {
            Handling::ByBlocks => match patch {
                Some(patch) if patch.fits(old) => patch.apply(old, to, dead),
                _ => None,
            },
            Handling::Afresh => {
                let emptied = Page {
                    body: String::new(),
                    ..old.clone()
                };
                self.patch_from(&Page::default())?.apply(&emptied, to, dead)
            }
            Handling::InOwnWords {
                based_on,
                replacements,
            } if self.site().tree.id(to.path) == Some(based_on) => {
                let own_page = Destination {
                    translations: None,
                    origin: to.path,
                    ..*to
                };
                self.rewording(old, replacements)
                    .and_then(|patch| patch.apply(old, &own_page, dead))
            }
            Handling::InOwnWords { .. } | Handling::Left | Handling::Undecided => None,
        })
    }

    fn rewording(&self, page: &Page, replacements: &[Replacement]) -> Option<Patch> {
        let article = page.article(self.dialect());
        let text = replacement::apply_all(&article.words().to_markdown(), replacements).ok()?;
        let reworded = article.reworded_as(Article::parse(&text).ok()?.words());
        Patch::revising(page, page, &reworded, self.dialect())
    }

    fn write(
        &self,
        plan: &mut Plan,
        to: &Destination,
        old: &Page,
        new: &Page,
    ) -> Result<(), Problem> {
        plan.write_edited_page(self.site(), to.language, to.path, new)?;
        rows::update(plan, &self.revised_post().id, to, old, new);
        Ok(())
    }

    /// A stamp shows that its file is outdated. For a file without one, the store has to remember.
    fn leave_behind(&self, plan: &mut Plan, file: &PostFile, handling: &Handling) {
        match handling {
            Handling::Left | Handling::Undecided => plan.report.left.push(file.language.clone()),
            _ => plan.report.missing.push(file.language.clone()),
        }
        if self.site().translated_from(&file.path).is_none()
            && let Some(key) = self.site().file_key(&file.path)
        {
            plan.report
                .left_behind
                .push((key, self.request().based_on.clone()));
        }
    }

    fn revised_file(&self) -> Result<&PostFile, Problem> {
        let file = self
            .revised_post()
            .file_in(self.request().language)
            .ok_or(Problem::NoSuchPost)?;
        if self.site().tree.id(&file.path) != Some(self.request().based_on) {
            return Err(Problem::Clash(vec![file.path.clone()]));
        }
        Ok(file)
    }

    /// There are none where a translation is corrected by itself.
    fn translated_files(&self) -> Result<Vec<&PostFile>, Problem> {
        let revised = self.revised_file()?;
        let post = self.revised_post();
        if revised.path != post.origin(self.site()).path {
            return Ok(Vec::new());
        }
        Ok(post
            .files
            .iter()
            .filter(|file| file.language != revised.language)
            .filter(|file| self.site().blog.languages.contains(&file.language))
            .collect())
    }

    /// From the source as this translation last matched it. `None` if the repository no longer has that.
    fn patch_for(&self, translation: &PostFile) -> Result<Option<Patch>, Problem> {
        let blob = self
            .site()
            .translated_from(&translation.path)
            .unwrap_or(self.request().based_on);
        match self.site().blob_text(blob) {
            Some(text) => self
                .patch_from(&Page::parse(text, self.dialect()))
                .map(Some),
            None => Ok(None),
        }
    }

    fn patch_from(&self, old: &Page) -> Result<Patch, Problem> {
        let file = self.revised_file()?;
        let patch = Patch::revising(
            old,
            &self.page(file)?,
            self.request().article,
            self.dialect(),
        );
        patch.ok_or_else(|| Problem::NotEditable(file.path.clone()))
    }

    fn page(&self, file: &PostFile) -> Result<Page, Problem> {
        editable_page(self.site(), self.revised_post(), file)
    }

    fn revised_post(&self) -> &Post {
        &self.request().post.0
    }

    fn dialect(&self) -> Dialect {
        self.site()
            .layout
            .dialect_of(&self.revised_post().files[0].path)
    }
}

fn editable_page(site: &Site, post: &Post, file: &PostFile) -> Result<Page, Problem> {
    if !site.layout.understands(&post.id) {
        return Err(Problem::NotEditable(file.path.clone()));
    }
    Ok(Page::parse(
        site.editable_text(&file.path)?,
        site.layout.dialect,
    ))
}
