//! Which site in the repository is the blog, and which generator builds it.

use super::inquiry::Inquiry;
use crate::site::config::Config;
use crate::site::generators::generator::Generator;
use crate::site::generators::project::{self, Files, Project};
use crate::site::generators::{self, unsupported};
use crate::site::paths;
use crate::site::problem::{Problem, Topic};

#[derive(Clone)]
struct Candidate {
    generator: &'static dyn Generator,
    root: String,
    /// The file that shows it.
    proof: String,
}

/// The generator, and the site's folder.
pub fn site(
    files: &Files,
    config: &Config,
    content: Option<&str>,
    inquiry: &mut Inquiry,
) -> Result<(&'static dyn Generator, String), Problem> {
    let mut sites = candidates(files, config);
    if let Some(content) = content {
        sites.retain(|site| site.root == content || paths::inside(content, &site.root).is_some());
    }
    if let (Some(chosen), true) = (config.generator, sites.is_empty()) {
        inquiry.note(format!("{}, as oncepress.toml says", chosen.name()));
        return Ok((chosen, String::new()));
    }
    if config.generator.is_none() {
        refuse_unsupported(files, &mut sites)?;
    }
    if sites.len() > 1 {
        sites = likeliest(files, content, sites);
    }
    let chosen = match sites.len() {
        0 => return Err(Problem::UnknownGenerator),
        1 => 0,
        _ => inquiry.ask(Topic::Site, sites.iter().map(Candidate::label).collect()),
    };
    let Candidate {
        generator,
        root,
        proof,
    } = sites.swap_remove(chosen);
    inquiry.note(format!("{}, by {proof}", generator.name()));
    Ok((generator, root))
}

/// Those with a configuration of their own kind come first, and then those nearest the root.
fn candidates(files: &Files, config: &Config) -> Vec<Candidate> {
    let generators = config
        .generator
        .map_or(generators::ALL.to_vec(), |chosen| vec![chosen]);
    let mut sites: Vec<Candidate> = Vec::new();
    for path in files
        .tree
        .paths()
        .filter(|path| project::may_configure(path))
    {
        for &generator in &generators {
            if generator.setting_files().is_match(path)
                && let Some(root) = generator.root_shown_by(path, files)
            {
                let site = Candidate {
                    generator,
                    root: paths::join(&[root]),
                    proof: path.to_owned(),
                };
                if sites.iter().all(|other| other.label() != site.label()) {
                    sites.push(site);
                }
            }
        }
    }
    sites.sort_by_key(|site| (site.generator.has_common_settings(), site.root.len()));
    // Hexo's `_config.yml` is not Jekyll's.
    let found = sites.clone();
    sites.retain(|site| {
        let owns_the_file = |other: &Candidate| {
            !other.generator.has_common_settings()
                && other.root == site.root
                && other.generator.setting_files().is_match(&site.proof)
        };
        !site.generator.has_common_settings() || !found.iter().any(owns_the_file)
    });
    sites
}

/// Zola's `config.toml` is not Hugo's.
fn refuse_unsupported(files: &Files, sites: &mut Vec<Candidate>) -> Result<(), Problem> {
    let others = unsupported::sites(files);
    let belongs_to_another = |site: &Candidate| {
        site.generator.has_common_settings() && others.iter().any(|(_, root)| *root == site.root)
    };
    sites.retain(|site| !belongs_to_another(site));
    match others.iter().min_by_key(|(_, root)| root.len()) {
        Some((name, _)) if sites.is_empty() => Err(Problem::UnsupportedGenerator(name)),
        _ => Ok(()),
    }
}

/// Those that have posts, without a theme's own example or test site inside one of them.
fn likeliest(files: &Files, content: Option<&str>, mut sites: Vec<Candidate>) -> Vec<Candidate> {
    let roots: Vec<_> = sites.iter().map(|site| site.root.as_str()).collect();
    let mut with_posts = sites.clone();
    with_posts.retain(|site| site.has_posts(files, content, &roots));
    if with_posts.is_empty() {
        sites.truncate(1);
        return sites;
    }
    let is_inside_another = |site: &Candidate| {
        with_posts.iter().any(|outer| {
            outer.generator.name() == site.generator.name()
                && outer.root != site.root
                && paths::inside(&site.root, &outer.root).is_some()
        })
    };
    with_posts
        .iter()
        .filter(|site| !is_inside_another(site))
        .cloned()
        .collect()
}

impl Candidate {
    fn label(&self) -> String {
        format!("{} ({}/)", self.generator.name(), self.root)
    }

    /// Not counting those of a site further inside.
    fn has_posts(&self, files: &Files, given_content: Option<&str>, roots: &[&str]) -> bool {
        let project = Project {
            files,
            root: &self.root,
            given_content,
        };
        // A site whose configuration is broken must not lose its place to another.
        let Ok(reading) = self.generator.read(project) else {
            return true;
        };
        let is_its_own = |page: &str| {
            let mut inner = roots.iter().filter(|root| root.len() > self.root.len());
            !inner.any(|root| paths::inside(page, root).is_some())
        };
        let folders = &reading.outline().post_folders;
        folders
            .iter()
            .any(|folder| project.pages_under(folder).any(is_its_own))
    }
}
