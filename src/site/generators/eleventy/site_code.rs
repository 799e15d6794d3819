//! What an Eleventy site's own scripts do to its pages. Eleventy itself has no drafts.

use crate::site::generators::place::{DRAFT, Hiding};
use crate::site::generators::project::{self, Project};
use crate::site::generators::script::imports;
use crate::site::paths;
use regex::regex;

/// Each costs a read, and a site's plug-ins are near its configuration.
const MOST_SCRIPTS: usize = 100;

pub struct SiteCode {
    scripts: Vec<Script>,
    pub replaces_slugify: bool,
}

struct Script {
    file: String,
    /// The folder whose pages it acts on. A data file has its own, and so has what it imports.
    reach: String,
    hiding: Hiding,
}

impl SiteCode {
    /// The configuration, the data files that are scripts, and what they import.
    pub fn read(project: Project, config_file: &str) -> Self {
        let mut site = Self {
            scripts: Vec::new(),
            replaces_slugify: false,
        };
        site.add(project, config_file, "");
        for path in project.tree().under(project.root) {
            if !project::may_configure(path) {
                continue;
            }
            let folder = paths::parent(path);
            let folders_own = format!("{}.11tydata", paths::file_name(folder));
            let name = paths::file_name(path);
            match regex!(r"^(.*)\.[cm]?js$").captures(name) {
                Some(script) if script[1] == folders_own => site.add(project, path, folder),
                Some(script) if &script[1] == "eleventyComputed" => site.add(project, path, ""),
                _ => {}
            }
        }
        site
    }

    pub fn hiding_in(&self, folder: &str) -> Hiding {
        let mut found = Hiding::Rename;
        for Script { reach, hiding, .. } in &self.scripts {
            if !reach.is_empty() && !paths::ancestors(folder).any(|own| own == reach) {
                continue;
            }
            match hiding {
                Hiding::Flag(_) => return *hiding,
                Hiding::RenameDespite(_) => found = *hiding,
                Hiding::Rename => {}
            }
        }
        found
    }

    fn add(&mut self, project: Project, file: &str, reach: &str) {
        let is_this = |script: &Script| script.file == file && script.reach == reach;
        if self.scripts.len() >= MOST_SCRIPTS || self.scripts.iter().any(is_this) {
            return;
        }
        let code = without_comments(project.files.text(file).unwrap_or_default());
        self.scripts.push(Script {
            file: file.to_owned(),
            reach: reach.to_owned(),
            hiding: hiding_by(&code),
        });
        self.replaces_slugify |= regex!(r#"add\w*Filter\(\s*["'`]slugify["'`]"#).is_match(&code);
        let local_import = regex!(r#"\b(?:from|require|import)\s*\(?\s*["'](\.[^"']+)"#);
        for import in local_import.captures_iter(&code) {
            if let Some(imported) = imports::file(project.tree(), &[], file, &import[1])
                && !imported.ends_with(".json")
            {
                self.add(project, &imported, reach);
            }
        }
    }
}

/// A script that only filters a list leaves the draft's page on the site.
fn hiding_by(code: &str) -> Hiding {
    if !regex!(r"data\??\.draft\b").is_match(code) {
        return Hiding::Rename;
    }
    if regex!(r"addPreprocessor|eleventyComputed(?s:.*)permalink").is_match(code) {
        return Hiding::Flag(DRAFT);
    }
    Hiding::RenameDespite(DRAFT)
}

pub fn without_comments(code: &str) -> String {
    regex!(r"(?m)^\s*//.*").replace_all(code, "").into_owned()
}
