//! What an Eleventy site's own scripts do to its pages. Eleventy itself has no drafts.

use crate::site::generators::place::{DRAFT, Hiding};
use crate::site::generators::project::{self, Project};
use crate::site::generators::script::imports;
use regex::regex;

/// Each costs a read, and a site's plug-ins are near its configuration.
const MOST_SCRIPTS: usize = 100;

pub struct SiteCode {
    scripts: Vec<String>,
}

impl SiteCode {
    /// The configuration, the data files that are scripts, and what they import.
    pub fn read(project: Project, config_file: &str) -> Self {
        let mut files = vec![config_file.to_owned()];
        for path in project.tree().under(project.root) {
            if project::may_configure(path)
                && regex!(r"(\.11tydata|/eleventyComputed)\.[cm]?js$").is_match(path)
            {
                files.push(path.to_owned());
            }
        }
        let mut scripts = Vec::new();
        while scripts.len() < files.len().min(MOST_SCRIPTS) {
            let importer = files[scripts.len()].clone();
            let code = without_comments(project.files.text(&importer).unwrap_or_default());
            let local_import = regex!(r#"\b(?:from|require|import)\s*\(?\s*["'](\.[^"']+)"#);
            for import in local_import.captures_iter(&code) {
                if let Some(file) = imports::file(project.tree(), &[], &importer, &import[1])
                    && !file.ends_with(".json")
                    && !files.contains(&file)
                {
                    files.push(file);
                }
            }
            scripts.push(code);
        }
        Self { scripts }
    }

    /// A script that only filters a list leaves the draft's page on the site.
    pub fn hiding(&self) -> Hiding {
        let mut hiding = Hiding::Rename;
        for code in &self.scripts {
            if !regex!(r"data\??\.draft\b").is_match(code) {
                continue;
            }
            if regex!(r#"addPreprocessor|eleventyComputed(?s:.*)permalink"#).is_match(code) {
                return Hiding::Flag(DRAFT);
            }
            hiding = Hiding::RenameDespite(DRAFT);
        }
        hiding
    }

    pub fn replaces_slugify(&self) -> bool {
        let replacement = regex!(r#"add\w*Filter\(\s*["'`]slugify["'`]"#);
        self.scripts.iter().any(|code| replacement.is_match(code))
    }
}

pub fn without_comments(code: &str) -> String {
    regex!(r"(?m)^\s*//.*").replace_all(code, "").into_owned()
}
