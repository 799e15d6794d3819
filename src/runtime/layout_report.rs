//! What `doctor` says of the blog: what was found and why, and what was assumed.

use crate::bot::Locale;
use crate::site::content::facts::Facts;
use crate::site::content::layout::SectionFolder;
use crate::site::content::site::Site;
use crate::site::content::{addresses, names, neighbours, posts};
use crate::site::generators::place::Hiding;
use crate::site::ids::BlobId;
use crate::site::linking::photo_place::PhotoPlace;
use crate::site::problem::Problem;
use crate::site::text::language::list_of_tags;

/// Those that [`of`] reads.
pub fn files(site: &Site) -> Vec<BlobId> {
    site.tree.ids(neighbours::sample(site, main_folder(site)))
}

/// A line for each finding. A site that would build no new post is a problem.
pub fn of(site: &Site) -> Result<String, Problem> {
    let layout = &site.layout;
    let main = main_folder(site);
    if let Err(problem) = layout.folder_to_write(&main.section, &main.language)
        && !matches!(problem, Problem::Undecided(_))
    {
        return Err(problem);
    }
    let mut lines = vec![format!(
        "{} with {} posts, in {}",
        layout.generator.name(),
        posts::all(site).len(),
        list_of_tags(&site.blog.languages)
    )];
    lines.extend_from_slice(&layout.findings);
    for section in &layout.sections {
        let written = layout
            .folders_of(&section.name)
            .filter(|folder| folder.is_written);
        let places: Vec<_> = written
            .map(|folder| format!("{}/*{}.md", folder.path, folder.suffix))
            .collect();
        lines.push(format!("/{} writes {}", section.command, places.join(", ")));
    }
    lines.extend(sample_post(site, main));
    let now = jiff::Timestamp::now().to_zoned_datetime(site.blog.zone.clone());
    let new_post = main.path_of(&names::unused(site, main, "new post", &now));
    lines.push(format!("a new post would be {new_post}"));
    if let Ok(place) = PhotoPlace::of(site, &new_post) {
        lines.push(format!("images go in {}/", place.folder));
    }
    lines.push(match main.rules.hiding {
        Hiding::Flag(flag) => format!("Unpublish sets {}: {}", flag.key, flag.hides),
        Hiding::Rename | Hiding::RenameDespite(_) => "Unpublish renames the file".into(),
    });
    Ok(lines.join("\n    "))
}

pub fn doubts(site: &Site) -> Vec<String> {
    let mut doubts = site.layout.assumptions.clone();
    if !site.blog.unbuilt_languages.is_empty() {
        doubts.push(Locale::English.languages_unbuilt(list_of_tags(&site.blog.unbuilt_languages)));
    }
    for section in &site.layout.sections {
        if let Some(folder) = site.layout.folders_of(&section.name).next()
            && !folder.is_written
        {
            doubts.push(format!(
                "/{} cannot be used: the site does not build {}/",
                section.command, folder.path
            ));
        }
    }
    for question in &site.layout.questions {
        doubts.push(format!(
            "the bot asks this once in the chat, and the first choice is assumed here: {} ({})",
            Locale::English.question(question.topic),
            question.options.join(", ")
        ));
    }
    doubts
}

/// With its file and its address, which the owner can open to see that the layout is right.
fn sample_post(site: &Site, folder: &SectionFolder) -> Option<String> {
    for path in neighbours::sample(site, folder) {
        let facts = Facts::of(site.text(path).unwrap_or_default(), None);
        if !site.layout.hides(path, &facts) {
            let address = addresses::url(&site.layout, path, Some(&facts))
                .unwrap_or("an address that only the build knows".into());
            return Some(format!(
                "for example, “{}” is {path}, at {address}",
                facts.title
            ));
        }
    }
    None
}

fn main_folder(site: &Site) -> &SectionFolder {
    &site.layout.folders[0]
}
