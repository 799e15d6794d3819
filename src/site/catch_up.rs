//! Translations that are missing, or older than their source.

use super::language::Language;
use super::layout::PostId;
use super::orphans::release_images;
use super::page::Page;
use super::patch::{Destination, Patch};
use super::plan::Plan;
use super::routes::Routes;
use super::rows::{add_row, choose_place, update_row, wanted_indexes};
use super::stamp::Stamp;
use super::tree::{BlobId, Change};
use super::units::{Translations, TranslationsByLanguage};
use super::{Site, dates, photos, relink};
use crate::limits;
use jiff::ZonedDateTime;

/// One page to write.
#[derive(Debug, Clone)]
pub struct Owed {
    pub section: String,
    /// `None` for a section's index page.
    pub post: Option<PostId>,
    pub source: String,
    pub source_language: Language,
    pub path: String,
    pub language: Language,
    /// The source as it was when the existing translation was made.
    pub stale_since: Option<BlobId>,
}

/// What bringing a page up to date would do to words that the owner may have written.
#[derive(Debug, PartialEq)]
pub enum Effect {
    /// The page is new, or every word in it is still the translator's.
    Harmless,
    /// These would be translated again.
    Replaces(Vec<String>),
    /// It no longer matches its source, or it is the owner's own file, so only a revision may change it.
    NeedsReview,
}

/// Needs the site's facts. A translation without a stamp is owed only once a revision has left it behind.
pub fn owed(site: &Site) -> Vec<Owed> {
    let layout = &site.layout;
    let mut owed = Vec::new();
    for post in site
        .posts()
        .iter()
        .filter(|post| post.id.extension != ".mdx")
    {
        let origin = post.origin(site);
        for shelf in layout
            .shelves_of(&post.id.section)
            .filter(|shelf| shelf.language != origin.language && !origin.is_hidden(site))
        {
            let existing = post.version(&shelf.language);
            let shown = existing.filter(|version| !version.is_hidden(site));
            let made_from = shown.and_then(|version| site.translated_from(&version.path));
            let stale_since = made_from
                .filter(|blob| site.tree.id(&origin.path) != Some(blob))
                .cloned();
            if existing.is_none() || stale_since.is_some() {
                let (source, source_language) = (origin.path.clone(), origin.language.clone());
                let (path, language) = (shelf.path(&post.id), shelf.language.clone());
                owed.push(Owed {
                    section: shelf.section.clone(),
                    post: Some(post.id.clone()),
                    source,
                    source_language,
                    path,
                    language,
                    stale_since,
                });
            }
        }
    }
    // Last, so that their rows can link to the posts above.
    for shelf in layout
        .shelves
        .iter()
        .filter(|shelf| !site.tree.has_folder(&shelf.folder))
    {
        let Some(first) = layout.shelves_of(&shelf.section).next() else {
            continue;
        };
        let (source, path) = (layout.index_path(first), layout.index_path(shelf));
        if site.tree.has(&source) && !site.tree.has(&path) {
            let (source_language, language) = (first.language.clone(), shelf.language.clone());
            owed.push(Owed {
                section: shelf.section.clone(),
                post: None,
                source,
                source_language,
                path,
                language,
                stale_since: None,
            });
        }
    }
    owed
}

impl Owed {
    pub fn wanted(&self, site: &Site) -> Vec<BlobId> {
        [
            site.tree.ids([&self.source, &self.path]),
            self.stale_since.iter().cloned().collect(),
            wanted_indexes(site, &self.section),
        ]
        .concat()
    }

    /// Needs the files that [`Owed::wanted`] names, unless the page is new.
    pub fn effect(&self, site: &Site) -> Effect {
        if self.stale_since.is_none() {
            return Effect::Harmless;
        }
        let Some((old, new, page)) = self.sides(site) else {
            return Effect::NeedsReview;
        };
        let patch = Patch::between(&old, &new, site.layout.dialect);
        if Stamp::read(&page.front).is_none() || !patch.fits(&page) {
            return Effect::NeedsReview;
        }
        let replaced = patch.replaced_in(&page);
        if replaced.is_empty() || page.is_untouched_translation() {
            Effect::Harmless
        } else {
            Effect::Replaces(replaced)
        }
    }

    /// The source's title, and what must be translated. `None` if the source cannot be read.
    pub fn translatable(&self, site: &Site) -> Option<(String, Vec<String>)> {
        let (old, new, _) = self.sides(site)?;
        Some((
            new.title.clone(),
            Patch::between(&old, &new, site.layout.dialect).translatable(),
        ))
    }

    /// The source as it was, the source as it is, and the page to bring up to date.
    fn sides(&self, site: &Site) -> Option<(Page, Page, Page)> {
        let parse = |text: &str| Page::parse(text, site.layout.generator());
        let new = parse(site.text(&self.source)?);
        if let Some(blob) = &self.stale_since {
            return Some((
                parse(site.texts.get(blob)?),
                new,
                parse(site.text(&self.path)?),
            ));
        }
        let mut blank = Page {
            body: String::new(),
            margins: None,
            ..new.clone()
        };
        // Two pages cannot share an address.
        for key in ["url", "permalink", "aliases", "redirect_from"] {
            blank.front.remove(key);
        }
        if blank.front.text("lang").is_some() {
            blank.front.set("lang", &self.language.tag().into());
        }
        Stamp::remove(&mut blank.front);
        if let Some((post, shelf)) = self
            .post
            .as_ref()
            .zip(site.layout.shelf(&self.section, &self.language))
        {
            site.pin_address(&mut blank, post, shelf);
        }
        Some((Page::default(), new, blank))
    }
}

/// The pages whose headings the sources link to. The sources must be loaded.
pub fn wanted_for_links(site: &Site, owed: &[Owed]) -> Vec<BlobId> {
    let routes = Routes::current(site);
    owed.iter()
        .flat_map(|page| {
            relink::wanted_for_anchors(
                &routes,
                &page.source,
                site.text(&page.source).unwrap_or_default(),
            )
        })
        .collect()
}

/// Writes each page whose translation is complete, and reports the languages of the others.
pub fn plan(
    site: &Site,
    owed: &[Owed],
    memories: &TranslationsByLanguage,
    now: &ZonedDateTime,
) -> Plan {
    let dialect = site.layout.dialect;
    let nothing = Translations::new();
    let memory = |page: &Owed| memories.get(&page.language).unwrap_or(&nothing);
    let is_complete = |page: &&Owed| {
        page.translatable(site)
            .is_some_and(|(_, texts)| texts.iter().all(|text| memory(page).contains_key(text)))
    };
    let (ready, mut incomplete): (Vec<_>, Vec<_>) = owed.iter().partition(is_complete);
    // Until it is written, each new page has its source's front matter, which is all that its address depends on.
    let stand_in = |page: &&Owed| {
        Some((
            page.path.clone(),
            Change::Text(page.sides(site)?.2.front.render()),
        ))
    };
    let afterwards = ready.iter().filter_map(stand_in).collect();
    let routes = Routes::new(site, &afterwards);
    let mut plan = Plan::default();
    for owed in ready {
        let Some((old, new, before)) = owed.sides(site) else {
            continue;
        };
        let to = Destination {
            routes: &routes,
            origin: &owed.source,
            path: &owed.path,
            language: &owed.language,
            memory: Some(memory(owed)),
            photos: &Default::default(),
        };
        let patch = Patch::between(&old, &new, dialect);
        let Some(mut page) = patch.apply(&before, &to, &mut plan.report.dead_links) else {
            incomplete.push(owed);
            continue;
        };
        patch.apply_to_tags(&mut page);
        if let (Some(_), Some(blob)) = (&owed.post, site.tree.id(&owed.source)) {
            let is_untouched = owed.stale_since.is_none() || before.is_untouched_translation();
            page.stamp(&owed.source_language, blob, is_untouched);
        }
        if plan
            .write_edited_page(site, &owed.language, &owed.path, &page)
            .is_err()
        {
            incomplete.push(owed);
            continue;
        }
        match (&owed.post, site.layout.shelf(&owed.section, &owed.language)) {
            (Some(post), _) if owed.stale_since.is_some() => {
                update_row(site, &mut plan, post, &to, &before, &page)
            }
            (Some(post), Some(shelf)) => {
                let place = choose_place(&routes, &owed.section, |index| index.place_of(post));
                let date = new
                    .article(dialect)
                    .date
                    .as_ref()
                    .and_then(|date| dates::parse(date, now.time_zone()).ok())
                    .unwrap_or_else(|| now.clone());
                add_row(
                    &routes,
                    &mut plan,
                    shelf,
                    post,
                    place.as_ref(),
                    &page.article(dialect),
                    &date,
                );
            }
            _ => {}
        }
    }
    release_images(site, &mut plan, |image| photos::is_upload(site, image));
    plan.report.urls.truncate(limits::LANGUAGES);
    plan.report.missing = incomplete
        .iter()
        .map(|page| page.language.clone())
        .collect();
    plan.report.missing.sort();
    plan.report.missing.dedup();
    plan
}
