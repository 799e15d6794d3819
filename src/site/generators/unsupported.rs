//! Generators that the bot cannot write for, so that their sites are refused by name and not taken for another's.

use super::project::{self, Files};
use crate::site::paths;
use regex::{Regex, regex};

/// A file that shows a site, and what it must hold if other generators have a file of that name too.
type Sign = (&'static str, &'static Regex, Option<&'static Regex>);

/// Each with the folder of its site.
pub fn sites(files: &Files) -> Vec<(&'static str, String)> {
    let signs = signs();
    let mut sites = Vec::new();
    for path in files
        .tree
        .paths()
        .filter(|path| project::may_configure(path))
    {
        for (name, file, contents) in signs {
            let Some(found) = file.find(path) else {
                continue;
            };
            let holds = |words: &Regex| files.text(path).is_some_and(|text| words.is_match(text));
            if contents.is_none_or(holds) {
                sites.push((name, paths::join(&[&path[..found.start()]])));
            }
        }
    }
    sites
}

fn signs() -> [Sign; 10] {
    [
        (
            "Zola",
            regex!(r"(^|/)(config|zola)\.toml$"),
            Some(regex!(r"(?m)^\s*base_url\s*=")),
        ),
        ("Quartz", regex!(r"(^|/)quartz\.config\.(ts|ya?ml)$"), None),
        ("MkDocs", regex!(r"(^|/)mkdocs\.ya?ml$"), None),
        ("Gatsby", regex!(r"(^|/)gatsby-config\.[cm]?[jt]s$"), None),
        ("Next.js", regex!(r"(^|/)next\.config\.[cm]?[jt]s$"), None),
        ("Nuxt", regex!(r"(^|/)nuxt\.config\.[cm]?[jt]s$"), None),
        ("VuePress", regex!(r"(^|/)\.vuepress/config\.\w+$"), None),
        ("Pelican", regex!(r"(^|/)pelicanconf\.py$"), None),
        ("Quarto", regex!(r"(^|/)_quarto\.ya?ml$"), None),
        ("mdBook", regex!(r"(^|/)book\.toml$"), None),
    ]
}
