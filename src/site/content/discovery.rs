//! Working out a blog's layout from its repository.
//!
//! The posts show where things are, the generator's rules say what is built, and the owner decides what is left.

mod folders;
pub mod inquiry;
mod languages;
mod marks;
mod prose;
mod recognise;
mod sections;

use super::layout::{Blog, BlogSettings, Layout};
use crate::site::config::Config;
use crate::site::generators::outline::Outline;
use crate::site::generators::project::{self, Files, Project};
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::syntax::Dialect;
use crate::site::tree::Tree;
use inquiry::{Answers, Inquiry};
use jiff::Timestamp;
use std::collections::BTreeMap;
use url::Url;

/// Inside the folder that is served as it is. A site that has none of them gets the first.
const USUAL_IMAGE_FOLDERS: [&str; 4] = ["images", "assets/images", "assets/img", "img"];

/// All that is not in the repository's own site.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub blog: &'a BlogSettings,
    pub config: &'a Config,
    pub answers: &'a Answers,
    pub now: Timestamp,
}

pub struct Discovered {
    pub blog: Blog,
    pub layout: Layout,
    pub setting_files: BTreeMap<String, String>,
}

/// The result counts only if `files` lacked none that was asked for.
pub fn discover(files: &Files, given: Given) -> Result<Discovered, Problem> {
    let mut inquiry = Inquiry::new(given.answers);
    let content = given
        .config
        .content
        .as_ref()
        .map(|folder| paths::join(&[folder]));
    let (generator, root) = recognise::site(files, given.config, content.as_deref(), &mut inquiry)?;
    let project = Project {
        files,
        root: &root,
        given_content: content.as_deref(),
    };
    let mut setting_files = BTreeMap::new();
    for path in files
        .tree
        .under(&root)
        .filter(|path| project::may_configure(path))
    {
        if generator.setting_files().is_match(path)
            && let Some(text) = files.text(path)
        {
            setting_files.insert(path.to_owned(), text.to_owned());
        }
    }
    let reading = generator.read(project)?;
    let outline = reading.outline();
    let site_address = site_address(project, outline, given.blog, &mut inquiry);
    let languages = languages::find(project, outline, &given.blog.languages, &mut inquiry);
    let search = folders::Search {
        project,
        generator,
        reading: &*reading,
        languages: &languages,
        config: given.config,
    };
    let found = sections::arrange(&search, &mut inquiry)?;
    inquiry.assumptions.extend_from_slice(&outline.assumptions);

    let source = &languages.written[0].language;
    let mut blog = Blog {
        languages: Vec::new(),
        unbuilt_languages: Vec::new(),
        zone: given.blog.zone.clone(),
    };
    for language in languages.written.iter().map(|own| own.language.clone()) {
        let is_written = found
            .folders
            .iter()
            .any(|folder| folder.language == language && folder.is_written);
        if is_written || language == *source {
            blog.languages.push(language);
        } else {
            blog.unbuilt_languages.push(language);
        }
    }
    let layout = Layout {
        generator,
        dialect: Dialect {
            syntax: generator.syntax_for(outline).unwrap_or(generator),
            raw_html: !outline.drops_raw_html,
            math: outline.math,
        },
        images: match &given.config.images {
            Some(given) => paths::join(&[given]),
            None => outline
                .image_folder
                .clone()
                .unwrap_or_else(|| image_folder(files.tree, &outline.served[0])),
        },
        outline: outline.clone(),
        origin: site_address.origin,
        base: site_address.base,
        sections: given.config.sections(),
        folders: found.folders,
        borrowed_folders: found.borrowed,
        read_at: given.now,
        questions: inquiry.questions,
        findings: inquiry.findings,
        assumptions: inquiry.assumptions,
    };
    Ok(Discovered {
        blog,
        layout,
        setting_files,
    })
}

struct SiteAddress {
    origin: Option<String>,
    base: String,
}

fn image_folder(tree: &Tree, static_folder: &str) -> String {
    let usual = USUAL_IMAGE_FOLDERS.map(|name| paths::join(&[static_folder, name]));
    usual
        .iter()
        .find(|folder| tree.has_folder(folder))
        .unwrap_or(&usual[0])
        .clone()
}

/// `BLOG_URL` comes first, and the site's own settings fill in what it leaves out.
fn site_address(
    project: Project,
    outline: &Outline,
    blog: &BlogSettings,
    inquiry: &mut Inquiry,
) -> SiteAddress {
    let stated = outline.url.as_deref().and_then(|url| Url::parse(url).ok());
    let stated = stated.filter(|url| url.has_host());
    let known = blog
        .url
        .clone()
        .or(stated.clone())
        .or_else(|| custom_domain(project, outline));
    if known.is_none() {
        inquiry.assume("the site's address is not known, so links are paths alone; set BLOG_URL");
    }
    let candidates = [
        blog.url.as_ref().map(Url::path),
        outline.base.as_deref(),
        stated.as_ref().map(Url::path),
    ];
    let mut bases = candidates
        .into_iter()
        .flatten()
        .map(|path| paths::join(&[path]));
    SiteAddress {
        origin: known.map(|url| url.origin().ascii_serialization()),
        base: match bases.find(|base| !base.is_empty()) {
            Some(base) => format!("/{base}"),
            None => String::new(),
        },
    }
}

/// From the `CNAME` file of GitHub Pages.
fn custom_domain(project: Project, outline: &Outline) -> Option<Url> {
    let folders = [outline.served[0].as_str(), project.root];
    let text = folders
        .iter()
        .find_map(|folder| project.files.text(&paths::join(&[folder, "CNAME"])))?;
    let host = text
        .trim_start_matches('\u{feff}')
        .split_whitespace()
        .next()?;
    Url::parse(&format!("https://{}", host.trim_start_matches("https://"))).ok()
}
