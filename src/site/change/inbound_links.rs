//! Links in other pages that a change would break although their target stays where it is.

use super::owed::OwedPage;
use super::plan::Plan;
use crate::site::content::posts::Post;
use crate::site::content::site::Site;
use crate::site::linking::repoint::Repointer;
use crate::site::linking::routes::Routes;
use crate::site::linking::{prune, unlink};
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::edits::Edits;
use std::collections::{BTreeMap, BTreeSet};

/// The pages whose links to the post may depend on its title: by a tag, or by an address that is made from it.
pub fn relying_on_title(site: &Site, post: &Post) -> Vec<String> {
    let layout = &site.layout;
    let has_it_in_addresses = layout
        .folders_of(&post.id.section)
        .any(|folder| folder.rules.address_pattern.contains("title"));
    if !has_it_in_addresses && !layout.generator.has_post_tags() {
        return Vec::new();
    }
    unlink::pages_linking_to(site, &post.paths().collect())
}

/// Goes on from a plan that holds the post's new titles.
pub fn follow_new_title(site: &Site, plan: &mut Plan, post: &Post) -> Result<(), Problem> {
    let retitled = plan.changes.clone();
    let repointer = Repointer {
        before: &Routes::current(site),
        after: &Routes::new(site, &retitled),
        moves: &BTreeMap::new(),
    };
    for path in relying_on_title(site, post) {
        let text = plan
            .text(site, &path)
            .ok_or_else(|| Problem::NotEditable(path.clone()))?;
        let mended = repointer.repoint(&path, text);
        plan.write(site, &path, mended);
    }
    plan.keep_stamps_current_since(site, &retitled);
    Ok(())
}

/// The pages that link by file name to a source that is about to be translated.
///
/// Where a translation takes its source's place in a language's build, such a link then leads nowhere.
pub fn naming_source_files(site: &Site, owed: &[OwedPage]) -> Vec<String> {
    if !site.layout.generator.falls_back_on_sources() {
        return Vec::new();
    }
    let new_pages = owed.iter().filter(|page| page.stale_since.is_none());
    let sources: BTreeSet<_> = new_pages.map(|page| page.source.as_str()).collect();
    let routes = Routes::current(site);
    let mut pages = Vec::new();
    for path in site.tree.paths().filter(|path| site.layout.is_post(path)) {
        let targets = site.facts(path).into_iter().flat_map(|facts| &facts.links);
        let mut files = targets
            .filter(|target| names_one_file(target))
            .filter_map(|target| routes.follow_recorded(path, target));
        if files.any(|file| sources.contains(file.as_str())) {
            pages.push(path.to_owned());
        }
    }
    pages
}

/// Goes on from a plan that holds the new translations. A link that every language's build still finds keeps its bytes.
pub fn follow_translations(site: &Site, plan: &mut Plan, owed: &[OwedPage]) {
    let translated = plan.changes.clone();
    let routes = Routes::new(site, &translated);
    for path in naming_source_files(site, owed) {
        let Some(text) = plan.text(site, &path) else {
            continue;
        };
        let mut edits = Edits::default();
        for link in prune::links_outside_code(text, site.layout.dialect_of(&path)) {
            if names_one_file(&link.target)
                && let Some(source) = routes.follow(&path, &link).into_path()
                && is_replaced_beside(&routes, &source, &path)
            {
                let fragment = link.target.find('#').map_or("", |at| &link.target[at..]);
                edits.replace(
                    link.target_span.clone(),
                    routes.spell(&path, &source) + fragment,
                );
            }
        }
        let mended = edits.apply(text);
        if mended != text {
            plan.write(site, &path, mended);
            plan.report.relinked.insert(path);
        }
    }
    if !plan.report.relinked.is_empty() {
        plan.keep_stamps_current(site);
    }
}

/// A name without `./` is also looked for among the language's own files, and so still works.
fn names_one_file(target: &str) -> bool {
    let path = target.split(['?', '#']).next().unwrap_or_default();
    paths::is_markdown(path) && path.starts_with(['.', '@'])
}

/// Whether some language is built from the file `page`, and from a translation in place of `source`.
fn is_replaced_beside(routes: &Routes, source: &str, page: &str) -> bool {
    let layout = &routes.site.layout;
    let (Some((target, _)), Some((linking, _))) = (layout.post_at(source), layout.post_at(page))
    else {
        return false;
    };
    layout.folders_of(&target.section).any(|folder| {
        let (translation, counterpart) = (folder.path_of(&target), folder.path_of(&linking));
        let builds_the_page = counterpart == page || !routes.exists(&counterpart);
        builds_the_page && translation != source && routes.exists(&translation)
    })
}
