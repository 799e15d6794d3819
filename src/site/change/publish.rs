//! A new post: every language, its photos and its index rows.

use super::plan::Plan;
use super::rows::{self, Listing};
use super::uploads::Uploads;
use crate::site::config::Section;
use crate::site::content::article::Article;
use crate::site::content::convention::translation::{self, Translating};
use crate::site::content::convention::{self, NewPage, demands};
use crate::site::content::facts::Facts;
use crate::site::content::filing::Filing;
use crate::site::content::layout::{Layout, PostId, SectionFolder};
use crate::site::content::loading::{Loaded, Needs};
use crate::site::content::page::Page;
use crate::site::content::photos::{self, Images};
use crate::site::content::site::Site;
use crate::site::content::voice::{self, TagSpellings};
use crate::site::content::{addresses, names, neighbours};
use crate::site::ids::BlobId;
use crate::site::linking::index::TableChoice;
use crate::site::linking::prune::{NO_TARGETS, Pruner};
use crate::site::linking::relink::{self, PageText, Relinker};
use crate::site::linking::routes::Routes;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::front_matter::{CATEGORY_KEYS, DESCRIPTION_KEYS, FrontMatter, TAG_KEYS};
use crate::site::text::language::Language;
use crate::site::text::links::{self, Link};
use crate::site::text::{dates, obsidian};
use crate::site::tree::Change;
use jiff::ZonedDateTime;
use serde_json::Value;

pub struct NewPost<'a> {
    pub section: &'a str,
    /// The original first, then its translations.
    pub articles: &'a [(Language, Article)],
    /// The translations that hold words of the owner's.
    pub corrected: &'a [Language],
    /// The index heading that the writer chose.
    pub heading: Option<&'a str>,
    /// Those that the writer proposed.
    pub categories: &'a [String],
    pub images: &'a Images,
    pub now: ZonedDateTime,
}

/// What any new post in this section reads, whatever it says. It can be loaded while the post is being written.
pub struct AnyPostIn<'a>(pub &'a str);

pub struct Placement {
    pub url: Option<String>,
    pub filing: Filing,
}

/// What the pages of one new post have in common.
struct Naming<'a> {
    post: PostId,
    section: &'a Section,
    date: ZonedDateTime,
    /// The original's path.
    origin: String,
}

impl Needs for AnyPostIn<'_> {
    /// Where an address depends on front matter, a free address and a live link need every page's. So does the list
    /// of categories, once a neighbour has shown that there are any.
    fn needs_facts(&self, site: &Site) -> bool {
        let has_categories = |path: &str| {
            let text = site.text_if_loaded(path).unwrap_or_default();
            FrontMatter::split_leniently(text)
                .0
                .key_among(CATEGORY_KEYS)
                .is_some()
        };
        let mut neighbours = site
            .layout
            .folders_of(self.0)
            .take(1)
            .flat_map(|folder| neighbours::posts_in(site, folder));
        !site.layout.generator.links_to_source_files() || neighbours.any(has_categories)
    }

    fn files(&self, site: &Site) -> Vec<BlobId> {
        let mut files = rows::index_files(site, self.0);
        files.extend(voice::files(site, self.0));
        for folder in site
            .layout
            .folders_of(self.0)
            .filter(|folder| folder.is_written)
        {
            files.extend(translation::files(site, folder));
        }
        files
    }
}

impl Needs for NewPost<'_> {
    /// A link that gives a bare name may mean a title.
    fn needs_facts(&self, site: &Site) -> bool {
        let is_a_bare_name =
            |link: &Link| !link.target.contains('/') && link.target.contains(".md");
        AnyPostIn(self.section).needs_facts(site)
            || links::find(&self.articles[0].1.body)
                .iter()
                .any(is_a_bare_name)
    }

    fn files(&self, site: &Site) -> Vec<BlobId> {
        let (language, original) = &self.articles[0];
        let folder = site
            .layout
            .folder(self.section, language)
            .map_or("", |folder| &folder.path);
        let page = PageText {
            path: &paths::join(&[folder, "new.md"]),
            body: &original.body,
        };
        let linked = relink::files_for_anchors(&Routes::current(site), page);
        [AnyPostIn(self.section).files(site), linked].concat()
    }
}

pub fn plan(loaded: &Loaded<NewPost>) -> Result<Plan, Problem> {
    let site = loaded.site();
    let new = loaded.request();
    let naming = name(site, new)?;
    let mut pages = Vec::new();
    for (language, article) in new.articles {
        if let Ok(folder) = site.layout.folder_to_write(new.section, language) {
            pages.push((folder, article));
        }
    }
    let mut plan = Plan::default();
    write_pages(site, new, &naming, &pages, &mut plan)?;
    pages.retain(|(folder, _)| plan.changes.contains_key(&folder.path_of(&naming.post)));
    add_rows(site, new, &naming, &pages, &mut plan);
    let report = &mut plan.report;
    report.title = new.articles[0].1.title.clone();
    report.token = Some(site.layout.token(&naming.post));
    report.unbuilt.clone_from(&site.blog.unbuilt_languages);
    for language in &site.blog.languages {
        if site.layout.folder_to_write(new.section, language).is_err() {
            report.unbuilt.push(language.clone());
        } else if pages.iter().all(|(folder, _)| folder.language != *language) {
            report.missing.push(language.clone());
        }
    }
    Ok(plan)
}

/// Where [`plan`] would put the original. `site` must hold what [`AnyPostIn`] names.
pub fn placement(site: &Site, new: &NewPost) -> Result<Placement, Problem> {
    let naming = name(site, new)?;
    let folder = site
        .layout
        .folder_to_write(new.section, &new.articles[0].0)?;
    // A key that the schema still lacks is asked for at the commit, and seldom moves the page.
    let page = source_page(site, new, &naming, folder, None, &mut Plan::default());
    let mut facts = Facts::of(&page.unwrap_or_default().front.render(), None);
    facts.date.get_or_insert(dates::written(&naming.date));
    let routes = Routes::current(site);
    let table = table_for(&routes, new, &naming);
    let (_, slug) = dates::split_dated_name(paths::file_name(naming.post.name_without_index()));
    Ok(Placement {
        url: addresses::url(&site.layout, &naming.origin, Some(&facts)),
        filing: Filing {
            slug: Some(slug.to_owned()),
            date: Some(naming.date.date().to_string()),
            section: Some(folder.section.clone()),
            categories: Some(facts.categories(site.layout.dialect.syntax)),
            table: table.and_then(|table| rows::heading_in(&routes, folder, &table)),
        },
    })
}

fn name<'a>(site: &'a Site, new: &NewPost) -> Result<Naming<'a>, Problem> {
    let layout = &site.layout;
    let (language, original) = &new.articles[0];
    let Some(section) = layout.section(new.section) else {
        return Err(Problem::BadConfig(format!(
            "[sections.{}] is gone",
            new.section
        )));
    };
    let folder = layout.folder_to_write(new.section, language)?;
    let date = date_of(layout, original, &new.now)?;
    let own_slug = original.clone().take_extra("slug");
    let words = own_slug
        .as_ref()
        .and_then(Value::as_str)
        .unwrap_or(&original.title);
    let post = names::unused(site, folder, words, &date);
    Ok(Naming {
        origin: folder.path_of(&post),
        post,
        section,
        date,
    })
}

/// The original is the first of `pages`. A translation that the site's schema would refuse is left out.
fn write_pages(
    site: &Site,
    new: &NewPost,
    naming: &Naming,
    pages: &[(&SectionFolder, &Article)],
    plan: &mut Plan,
) -> Result<(), Problem> {
    let layout = &site.layout;
    let uploads = Uploads::new(site, &naming.origin, new.images, naming.date.date())?;
    let mut afterwards = uploads.changes();
    for (folder, _) in pages {
        afterwards.insert(folder.path_of(&naming.post), Change::Text(String::new()));
    }
    let routes = Routes::new(site, &afterwards);
    let photo_targets = uploads.targets(&routes, &naming.origin);
    let (origin_folder, original) = pages[0];
    let first_photo = photo_targets.values().next().map(String::as_str);
    let source = source_page(site, new, naming, origin_folder, first_photo, plan)?;
    let origin = PageText {
        path: &naming.origin,
        body: &original.body,
    };
    let mut source_blob = None;
    for &(folder, article) in pages {
        let path = folder.path_of(&naming.post);
        let mut page = source.clone();
        if path != naming.origin {
            let translating = Translating {
                site,
                source_path: &naming.origin,
                path: &path,
                folder,
                post: Some(&naming.post),
            };
            page.front = translating.front_matter(&source.front, |file| routes.exists(file));
            set_own_tags(&mut page.front, original, article, layout);
            TagSpellings::of(site, folder).respell(&mut page.front);
            set_words(&mut page, article, layout);
            if demands::check(&folder.rules.schema, &page.front, None).is_err() {
                continue;
            }
        }
        let mut body = photos::with_targets(&article.body, &photo_targets);
        if !layout.outline.shows_callouts {
            body = obsidian::with_own_callouts(&body, layout.dialect_of(&path).syntax);
        }
        let relinker = Relinker::new(
            &routes,
            origin,
            PageText {
                path: &path,
                body: &body,
            },
            &folder.language,
        );
        let pruner = Pruner {
            routes: &routes,
            path: &path,
            spared: &NO_TARGETS,
        };
        page.body =
            pruner.prune_and_make_safe(&relinker.carry_over(&body), &mut plan.report.dead_links);
        if let Some(source_blob) = &source_blob {
            page.stamp(
                &origin_folder.language,
                source_blob,
                !new.corrected.contains(&folder.language),
            );
        }
        let text = page.render(layout.dialect_of(&path));
        source_blob.get_or_insert_with(|| BlobId::of(&text));
        plan.write_page(site, &folder.language, &path, text);
    }
    uploads.add_those_shown(&mut plan.changes);
    Ok(())
}

/// Its front matter, and no body yet.
fn source_page(
    site: &Site,
    new: &NewPost,
    naming: &Naming,
    folder: &SectionFolder,
    photo: Option<&str>,
    plan: &mut Plan,
) -> Result<Page, Problem> {
    let mut article = new.articles[0].1.clone();
    article.take_extra("slug");
    let new_page = NewPage {
        article: &article,
        section: naming.section,
        post: &naming.post,
        categories: new.categories,
        photo,
        date: &naming.date,
        now: &new.now,
    };
    let (mut page, left_out) = convention::new_page(site, folder, &new_page)?;
    addresses::pin(&site.layout, &mut page.front, &naming.post, folder);
    plan.report.dropped_keys = left_out.keys;
    plan.report.dropped_tags = left_out.tags;
    Ok(page)
}

/// A translation has its source's tags, unless the owner has corrected them.
fn set_own_tags(
    front: &mut FrontMatter,
    original: &Article,
    translated: &Article,
    layout: &Layout,
) {
    let only_in = |own: &Article, other: &Article| -> Vec<_> {
        let tags = own.tags.iter().filter(|tag| !other.tags.contains(tag));
        tags.map(|tag| layout.dialect.safe_value(tag)).collect()
    };
    let key = front.key_among(TAG_KEYS).unwrap_or(TAG_KEYS[0]).to_owned();
    front.edit_list(
        &key,
        &only_in(original, translated),
        &only_in(translated, original),
    );
}

/// The title stands in for a description, as it does in the source.
fn set_words(page: &mut Page, translated: &Article, layout: &Layout) {
    page.set_title(&translated.title, layout.dialect);
    if page.front.key_among(DESCRIPTION_KEYS).is_none() {
        return;
    }
    let description = match translated.description.as_str() {
        "" => &translated.title,
        own => own,
    };
    page.set_description(description, layout.dialect);
}

fn add_rows(
    site: &Site,
    new: &NewPost,
    naming: &Naming,
    pages: &[(&SectionFolder, &Article)],
    plan: &mut Plan,
) {
    let written = plan.changes.clone();
    let routes = Routes::new(site, &written);
    let Some(table) = table_for(&routes, new, naming) else {
        return;
    };
    plan.report.table = rows::heading_in(&routes, pages[0].0, &table);
    for &(folder, article) in pages {
        rows::add(
            &routes,
            plan,
            &table,
            &Listing {
                old_row: None,
                folder,
                post: &naming.post,
                article,
                date: naming.date.date(),
            },
        );
    }
}

fn table_for(routes: &Routes, new: &NewPost, naming: &Naming) -> Option<TableChoice> {
    let tags = [&new.articles[0].1.tags[..], &naming.section.tags].concat();
    rows::choose_table(routes, new.section, |index| {
        index.choose(new.heading, &tags)
    })
}

fn date_of(
    layout: &Layout,
    article: &Article,
    now: &ZonedDateTime,
) -> Result<ZonedDateTime, Problem> {
    let Some(stated) = &article.date else {
        return Ok(now.clone());
    };
    let date = dates::parse(stated, now.time_zone())?;
    if date > *now && layout.outline.hides_future_posts {
        return Err(Problem::FutureDate(stated.clone()));
    }
    Ok(date)
}
