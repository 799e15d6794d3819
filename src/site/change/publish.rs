//! A new post: every language, its photos and its index rows.

use super::plan::Plan;
use super::rows::{self, Listing};
use super::uploads::Uploads;
use crate::site::config::Section;
use crate::site::content::article::Article;
use crate::site::content::convention::{self, Convention};
use crate::site::content::layout::{Layout, PostId, SectionFolder};
use crate::site::content::loading::{Loaded, Needs};
use crate::site::content::photos::{self, Images};
use crate::site::content::site::Site;
use crate::site::content::{addresses, names};
use crate::site::ids::BlobId;
use crate::site::linking::prune::{NO_TARGETS, Pruner};
use crate::site::linking::relink::{self, PageText, Relinker};
use crate::site::linking::routes::Routes;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::dates;
use crate::site::text::language::Language;
use crate::site::tree::Change;
use jiff::ZonedDateTime;
use serde_json::Value;

pub struct NewPost<'a> {
    pub section: &'a str,
    /// The original first, then its translations.
    pub articles: &'a [(Language, Article)],
    /// The index heading that the writer chose.
    pub heading: Option<&'a str>,
    pub images: &'a Images,
    pub now: ZonedDateTime,
}

/// What any new post in this section reads, whatever it says. It can be loaded while the post is being written.
pub struct AnyPostIn<'a>(pub &'a str);

/// What the pages of one new post have in common.
struct Naming<'a> {
    post: PostId,
    section: &'a Section,
    date: ZonedDateTime,
    /// The original's path.
    origin: String,
}

impl Needs for AnyPostIn<'_> {
    /// Where an address depends on front matter, a free address and a live link need every page's.
    fn needs_facts(&self, site: &Site) -> bool {
        !site.layout.generator.links_to_source_files()
    }

    fn files(&self, site: &Site) -> Vec<BlobId> {
        let mut files = rows::index_files(site, self.0);
        for folder in site.layout.folders_of(self.0) {
            files.extend(site.tree.ids(convention::sample_paths(site, folder)));
        }
        files
    }
}

impl Needs for NewPost<'_> {
    fn needs_facts(&self, site: &Site) -> bool {
        AnyPostIn(self.section).needs_facts(site)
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
        pages.extend(
            site.layout
                .folder(new.section, language)
                .map(|folder| (folder, article)),
        );
    }
    let mut plan = Plan::default();
    write_pages(site, new, &naming, &pages, &mut plan)?;
    add_rows(site, new, &naming, &pages, &mut plan);
    plan.report.title = new.articles[0].1.title.clone();
    plan.report.token = Some(site.layout.token(&naming.post));
    plan.report.missing = site.blog.languages.clone();
    plan.report
        .missing
        .retain(|language| new.articles.iter().all(|(own, _)| own != language));
    Ok(plan)
}

fn name<'a>(site: &'a Site, new: &NewPost) -> Result<Naming<'a>, Problem> {
    let layout = &site.layout;
    let (language, original) = &new.articles[0];
    let (Some(section), Some(folder)) = (
        layout.section(new.section),
        layout.folder(new.section, language),
    ) else {
        let mistake = format!(
            "[sections.{}] is gone, or {language} is not in BLOG_LANGUAGES",
            new.section
        );
        return Err(Problem::BadConfig(mistake));
    };
    let date = date_of(layout, original, &new.now)?;
    let own_slug = original.clone().take_extra("slug");
    let words = own_slug
        .as_ref()
        .and_then(Value::as_str)
        .unwrap_or(&original.title);
    let post = names::unused(site, new.section, words, &date);
    Ok(Naming {
        origin: folder.path_of(&post),
        post,
        section,
        date,
    })
}

fn write_pages(
    site: &Site,
    new: &NewPost,
    naming: &Naming,
    pages: &[(&SectionFolder, &Article)],
    plan: &mut Plan,
) -> Result<(), Problem> {
    let layout = &site.layout;
    let uploads = Uploads::new(layout, new.images, naming.date.date());
    let mut afterwards = uploads.changes();
    for (folder, _) in pages {
        afterwards.insert(folder.path_of(&naming.post), Change::Text(String::new()));
    }
    let routes = Routes::new(site, &afterwards);
    let photo_targets = uploads.targets(&routes, &naming.origin);
    let (origin_language, original) = &new.articles[0];
    let origin = PageText {
        path: &naming.origin,
        body: &original.body,
    };
    let mut source_blob = None;
    for &(folder, article) in pages {
        let path = folder.path_of(&naming.post);
        let mut article = article.clone();
        article.take_extra("slug");
        let convention = Convention::of(site, folder);
        let mut page = convention.new_page(
            &article,
            naming.section,
            &naming.date,
            &mut plan.report.dropped_keys,
        )?;
        addresses::pin(layout, &mut page.front, &naming.post, folder);

        let body = photos::with_targets(&article.body, &photo_targets);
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
            page.stamp(origin_language, source_blob, true);
        }
        let text = page.render(layout.dialect);
        source_blob.get_or_insert_with(|| BlobId::of(&text));
        plan.write_page(site, &folder.language, &path, text);
    }
    uploads.add_those_shown(&mut plan.changes);
    Ok(())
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
    let tags = [&new.articles[0].1.tags[..], &naming.section.tags].concat();
    let Some(table) = rows::choose_table(&routes, new.section, |index| {
        index.choose(new.heading, &tags)
    }) else {
        return;
    };
    for &(folder, article) in pages {
        rows::add(
            &routes,
            plan,
            &table,
            &Listing {
                folder,
                post: &naming.post,
                article,
                date: naming.date.date(),
            },
        );
    }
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
    if date > *now && layout.generator.hides_future_posts() {
        return Err(Problem::FutureDate(stated.clone()));
    }
    Ok(date)
}
