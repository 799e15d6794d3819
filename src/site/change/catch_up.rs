//! Writing the translations that are owed.

use super::owed::{OwedPage, Update};
use super::patch::Destination;
use super::plan::Plan;
use super::rows::{self, Listing};
use super::{inbound_links, orphans, uploads};
use crate::limits;
use crate::site::content::convention::translation;
use crate::site::content::layout::PostId;
use crate::site::content::loading::{Loaded, Needs};
use crate::site::content::page::Page;
use crate::site::content::photos::PhotoTargets;
use crate::site::content::site::Site;
use crate::site::content::voice::{self, TagSpellings};
use crate::site::ids::BlobId;
use crate::site::linking::relink::{self, PageText};
use crate::site::linking::routes::Routes;
use crate::site::text::dates;
use crate::site::text::language::Language;
use crate::site::text::units::{Translations, TranslationsByLanguage};
use crate::site::tree::{Change, Changes};
use jiff::ZonedDateTime;
use jiff::civil::Date;
use std::collections::{BTreeMap, BTreeSet};

/// The request to write these pages.
pub struct CatchUp(pub Vec<OwedPage>);

/// What the pages that are made from one source need translated.
pub struct OwedTexts {
    pub title: String,
    pub description: String,
    pub section: String,
    pub texts: Vec<String>,
    pub from: Language,
    /// One for each page.
    pub into: Vec<Language>,
}

impl Needs for CatchUp {
    fn files(&self, site: &Site) -> Vec<BlobId> {
        let routes = Routes::current(site);
        let mut files: Vec<_> = self.0.iter().flat_map(|page| page.files(site)).collect();
        files.extend(
            site.tree
                .ids(inbound_links::naming_source_files(site, &self.0)),
        );
        for folder in site
            .layout
            .folders
            .iter()
            .filter(|folder| folder.is_written)
        {
            files.extend(translation::files(site, folder));
        }
        for section in self
            .0
            .iter()
            .map(|page| &page.section)
            .collect::<BTreeSet<_>>()
        {
            files.extend(voice::files(site, section));
        }
        for path in self
            .0
            .iter()
            .map(|page| page.source.as_str())
            .collect::<BTreeSet<_>>()
        {
            if let Some(body) = site.text_if_loaded(path) {
                files.extend(relink::files_for_anchors(&routes, PageText { path, body }));
            }
        }
        files
    }
}

/// A source that cannot be read is left out.
pub fn owed_texts(loaded: &Loaded<CatchUp>) -> impl Iterator<Item = OwedTexts> {
    let same_change =
        |a: &OwedPage, b: &OwedPage| a.source == b.source && a.stale_since == b.stale_since;
    loaded
        .request()
        .0
        .chunk_by(same_change)
        .filter_map(|pages| {
            let update = pages[0].update(loaded.site())?;
            Some(OwedTexts {
                description: update.source.description(),
                section: pages[0].section.clone(),
                title: update.source.title,
                texts: update.patch.translatable(),
                from: pages[0].source_language.clone(),
                into: pages.iter().map(|page| page.language.clone()).collect(),
            })
        })
}

/// Writes each page whose translation is complete, and reports the languages of the others.
pub fn plan(
    loaded: &Loaded<CatchUp>,
    all_translations: &TranslationsByLanguage,
    now: &ZonedDateTime,
) -> Plan {
    let site = loaded.site();
    let none = Translations::new();
    let translations_for = |owed: &OwedPage| all_translations.get(&owed.language).unwrap_or(&none);
    let mut missing = BTreeSet::new();
    let mut ready = Vec::new();
    let mut afterwards = Changes::new();
    for owed in &loaded.request().0 {
        match owed.update(site) {
            Some(update)
                if update
                    .patch
                    .translatable()
                    .iter()
                    .all(|text| translations_for(owed).contains_key(text)) =>
            {
                // Its address and its headings are all that a link to it depends on.
                let headings = match owed.stale_since {
                    Some(_) => update.page.body.clone(),
                    None => update.patch.translated_headings(translations_for(owed)),
                };
                afterwards.insert(
                    owed.path.clone(),
                    Change::Text(update.page.front.render() + &headings),
                );
                ready.push(owed);
            }
            _ => {
                missing.insert(owed.language.clone());
            }
        }
    }
    let routes = Routes::new(site, &afterwards);
    let mut plan = Plan::default();
    let mut tags_by_folder = BTreeMap::new();
    for owed in ready {
        let to = Destination {
            routes: &routes,
            origin: &owed.source,
            path: &owed.path,
            language: &owed.language,
            translations: Some(translations_for(owed)),
            photos: &PhotoTargets::new(),
        };
        let Some(folder) = site.layout.folder(&owed.section, &owed.language) else {
            continue;
        };
        let tags = tags_by_folder
            .entry((&folder.path, &folder.suffix))
            .or_insert_with(|| TagSpellings::of(site, folder));
        if write_page(&mut plan, owed, &to, tags, now).is_none() {
            missing.insert(owed.language.clone());
        }
    }
    orphans::release_images(site, &mut plan, |image| {
        uploads::is_upload(&site.tree, image)
    });
    inbound_links::follow_translations(site, &mut plan, &loaded.request().0);
    plan.report.urls.truncate(limits::LANGUAGES);
    plan.report.missing = missing.into_iter().collect();
    plan
}

/// `None` if the page cannot take the change.
fn write_page(
    plan: &mut Plan,
    owed: &OwedPage,
    to: &Destination,
    tags: &TagSpellings,
    now: &ZonedDateTime,
) -> Option<()> {
    let site = to.routes.site;
    let Update {
        source,
        patch,
        page: old,
    } = owed.update(site)?;
    let mut page = patch.apply(&old, to, &mut plan.report.dead_links)?;
    let is_new = owed.stale_since.is_none();
    if is_new {
        tags.respell(&mut page.front);
    } else {
        patch.apply_to_tags(&mut page, |tag| tags.spell(tag));
    }
    if owed.post.is_some() {
        page.stamp(
            &owed.source_language,
            site.tree.id(&owed.source)?,
            is_new || old.is_untouched_translation(),
        );
    }
    plan.write_edited_page(site, &owed.language, &owed.path, &page)
        .ok()?;
    match &owed.post {
        Some(post) if is_new => add_row(plan, post, to, &page, date_of(&source, now)),
        Some(post) => rows::update(plan, post, to, &old, &page),
        None => {}
    }
    Some(())
}

/// In the counterpart of the table that lists the post in another language.
fn add_row(plan: &mut Plan, post: &PostId, to: &Destination, page: &Page, date: Date) {
    let layout = &to.routes.site.layout;
    if let Some(folder) = layout.folder(&post.section, to.language)
        && let Some(table) =
            rows::choose_table(to.routes, &post.section, |index| index.table_of(post))
    {
        rows::add(
            to.routes,
            plan,
            &table,
            &Listing {
                old_row: None,
                folder,
                post,
                article: &page.article(layout.dialect),
                date,
            },
        );
    }
}

fn date_of(source: &Page, now: &ZonedDateTime) -> Date {
    let stated = source
        .front
        .date()
        .and_then(|date| dates::parse(&date, now.time_zone()).ok());
    stated.as_ref().unwrap_or(now).date()
}
