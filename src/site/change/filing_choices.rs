//! How a post is filed now, and where else it could be.

use super::revise::WholePost;
use super::rows;
use crate::site::content::filing::Filing;
use crate::site::content::loading::Loaded;
use crate::site::content::site::Site;
use crate::site::linking::index;
use crate::site::linking::routes::Routes;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::dates;
use std::collections::BTreeMap;

/// Each section that takes posts, with the headings of its index's tables.
pub type TablesBySection = BTreeMap<String, Vec<String>>;

pub fn current(loaded: &Loaded<WholePost>) -> Filing {
    let (site, post) = (loaded.site(), loaded.post());
    let origin = post.origin(site);
    let facts = site.facts(&origin.path).cloned().unwrap_or_default();
    let (day_in_name, name) =
        dates::split_dated_name(paths::file_name(post.id.name_without_index()));
    let routes = Routes::current(site);
    let table = rows::choose_table(&routes, &post.id.section, |index| index.table_of(&post.id));
    let folder = site.layout.folder(&post.id.section, &origin.language);
    Filing {
        slug: Some(
            facts
                .slug
                .as_deref()
                .map_or(name, paths::file_name)
                .to_owned(),
        ),
        date: facts.date.clone().or(day_in_name.map(str::to_owned)),
        section: Some(post.id.section.clone()),
        categories: Some(facts.categories(site.layout.dialect.syntax)),
        table: table
            .zip(folder)
            .and_then(|(table, folder)| rows::heading_in(&routes, folder, &table)),
    }
}

pub fn tables_by_section(site: &Site) -> TablesBySection {
    let mut tables = TablesBySection::new();
    for folder in site
        .layout
        .folders
        .iter()
        .filter(|folder| folder.is_written)
    {
        let index = site.text_if_loaded(&site.layout.index_path(folder));
        tables
            .entry(folder.section.clone())
            .or_insert_with(|| index::headings(index.unwrap_or_default()));
    }
    tables
}

/// Spells the section and the table as the blog does, and refuses what it does not have.
pub fn settle(site: &Site, current: &Filing, mut changes: Filing) -> Result<Filing, Problem> {
    let tables = tables_by_section(site);
    if let Some(named) = &changes.section {
        let by_command = site
            .layout
            .sections
            .iter()
            .find(|section| section.command == named.trim_start_matches('/'));
        let name = site
            .layout
            .home_of(by_command.map_or(named, |section| &section.name));
        let Some(own) = tables.keys().find(|own| own.eq_ignore_ascii_case(name)) else {
            return Err(Problem::NoSuchSection(tables.into_keys().collect()));
        };
        changes.section = Some(own.clone());
    }
    if let Some(named) = &changes.table {
        let section = changes.section.as_ref().or(current.section.as_ref());
        let headings = section
            .and_then(|section| tables.get(section))
            .cloned()
            .unwrap_or_default();
        let Some(own) = headings
            .iter()
            .find(|own| index::is_same_heading(own, named))
        else {
            return Err(Problem::NoSuchTable(headings));
        };
        changes.table = Some(own.clone());
    }
    if let Some(date) = &changes.date {
        dates::parse(date, &site.blog.zone)?;
    }
    Ok(changes.without(current))
}
