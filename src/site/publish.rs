//! A new post: every language, its photos and its index rows.

use super::article::Article;
use super::convention::{self, Convention};
use super::generator::Generator;
use super::language::Language;
use super::photos::{self, Images, Uploads};
use super::plan::Plan;
use super::relink::{self, NO_TARGETS, Pruner, Relinker};
use super::routes::Routes;
use super::rows::{add_row, choose_place, wanted_indexes};
use super::tree::{self, BlobId, Change};
use super::{Problem, Site, dates, names};
use jiff::ZonedDateTime;

pub struct NewPost<'a> {
    pub section: &'a str,
    /// The original first, then its translations.
    pub versions: &'a [(Language, Article)],
    /// The index heading that the writer chose.
    pub heading: Option<&'a str>,
    pub images: &'a Images,
    pub now: ZonedDateTime,
}

/// The files that any new post in this section needs, whatever it says.
pub fn wanted(site: &Site, section: &str) -> Vec<BlobId> {
    let layout = &site.layout;
    let mut samples: Vec<_> = layout
        .shelves_of(section)
        .flat_map(|shelf| convention::sample_paths(site, shelf))
        .collect();
    if samples.is_empty() {
        samples = layout
            .shelves
            .iter()
            .map(|shelf| convention::sample_paths(site, shelf))
            .find(|paths| !paths.is_empty())
            .unwrap_or_default();
    }
    [site.tree.ids(samples), wanted_indexes(site, section)].concat()
}

/// The files that this text's links need.
pub fn wanted_for_links(
    site: &Site,
    section: &str,
    language: &Language,
    body: &str,
) -> Vec<BlobId> {
    let folder = site
        .layout
        .shelf(section, language)
        .map(|shelf| shelf.folder.as_str())
        .unwrap_or_default();
    relink::wanted_for_anchors(
        &Routes::current(site),
        &tree::join(&[folder, "new.md"]),
        body,
    )
}

/// Outside VitePress a page's address depends on its front matter, so a free address and a live link need the facts.
pub fn needs_facts(site: &Site) -> bool {
    site.layout.generator() != Generator::VitePress
}

pub fn plan(site: &Site, new: &NewPost) -> Result<Plan, Problem> {
    let layout = &site.layout;
    let (origin_language, original) = &new.versions[0];
    let no_section = || {
        Problem::BadConfig(format!(
            "[sections.{}] is gone, or {origin_language} is not in BLOG_LANGUAGES",
            new.section
        ))
    };
    let section = layout.section(new.section).ok_or_else(no_section)?;
    let date = date_of(site, original, &new.now)?;
    let own_slug = original.clone().take_extra("slug");
    let post = names::unused(
        site,
        new.section,
        own_slug
            .as_ref()
            .and_then(|slug| slug.as_str())
            .unwrap_or(&original.title),
        &date,
    );
    let origin = layout
        .shelf(new.section, origin_language)
        .ok_or_else(no_section)?
        .path(&post);
    let versions: Vec<_> = new
        .versions
        .iter()
        .filter_map(|(language, article)| Some((layout.shelf(new.section, language)?, article)))
        .collect();

    let mut plan = Plan::default();
    let uploads = Uploads::new(site, new.images, date.date());
    let mut afterwards = uploads.changes();
    afterwards.extend(
        versions
            .iter()
            .map(|(shelf, _)| (shelf.path(&post), Change::Text(String::new()))),
    );
    let routes = Routes::new(site, &afterwards);
    let image_targets = uploads.targets(&routes, &origin);

    let mut source_blob = None;
    for &(shelf, article) in &versions {
        let (path, mut article) = (shelf.path(&post), article.clone());
        article.take_extra("slug");
        let mut page = Convention::of(site, shelf).new_page(
            &article,
            section,
            &date,
            &mut plan.report.dropped_keys,
        )?;
        site.pin_address(&mut page, &post, shelf);
        let body = photos::with_targets(&article.body, &image_targets);
        let body = Relinker::new(
            &routes,
            (&origin, &original.body),
            (&path, &body),
            &shelf.language,
        )
        .carry_over(&body);
        let pruner = Pruner {
            routes: &routes,
            path: &path,
            spared: &NO_TARGETS,
        };
        page.body = pruner.settle(&body, &mut plan.report.dead_links);
        if let Some(source_blob) = &source_blob {
            page.stamp(origin_language, source_blob, true);
        }
        let text = page.render(layout.dialect);
        source_blob.get_or_insert_with(|| tree::blob_id(text.as_bytes()));
        plan.write_page(site, &shelf.language, &path, text);
    }
    uploads.add_those_shown(&mut plan.changes);
    let written = plan.changes.clone();
    let routes = Routes::new(site, &written);
    let place = choose_place(&routes, new.section, |index| {
        index.choose(new.heading, &[&original.tags[..], &section.tags].concat())
    });
    for (shelf, article) in versions {
        add_row(
            &routes,
            &mut plan,
            shelf,
            &post,
            place.as_ref(),
            article,
            &date,
        );
    }
    plan.report.missing = site
        .blog
        .languages
        .iter()
        .filter(|language| new.versions.iter().all(|(own, _)| own != *language))
        .cloned()
        .collect();
    (plan.report.title, plan.report.token) = (original.title.clone(), Some(layout.token(&post)));
    Ok(plan)
}

fn date_of(site: &Site, article: &Article, now: &ZonedDateTime) -> Result<ZonedDateTime, Problem> {
    let Some(stated) = &article.date else {
        return Ok(now.clone());
    };
    let date = dates::parse(stated, now.time_zone())?;
    if date > *now && site.layout.generator().hides_future_posts() {
        Err(Problem::FutureDate(stated.clone()))
    } else {
        Ok(date)
    }
}
