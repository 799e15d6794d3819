//! Which file an import names.

use crate::site::generators::project::Alias;
use crate::site::paths;
use crate::site::tree::Tree;
use regex::regex;

const ENDINGS: [&str; 9] = [
    "",
    ".ts",
    ".js",
    ".mts",
    ".mjs",
    ".json",
    "/index.ts",
    "/index.js",
    "/index.mts",
];

/// `None` for a package, and for a component, whose code says nothing about the site's layout.
pub fn file(tree: &Tree, aliases: &[Alias], importer: &str, source: &str) -> Option<String> {
    let mut stems = Vec::new();
    if source.starts_with('.') {
        stems.push(paths::join(&[paths::parent(importer), source]));
    } else {
        stems.extend(aliases.iter().filter_map(|alias| alias.expand(source)));
    }
    for stem in stems {
        // TypeScript is imported under the name that it compiles to.
        let uncompiled = regex!(r"\.m?js$").replace(&stem, "");
        for name in [stem.as_str(), &uncompiled] {
            for ending in ENDINGS {
                let path = format!("{name}{ending}");
                if tree.has(&path) && regex!(r"\.([cm]?[jt]sx?|json)$").is_match(&path) {
                    return Some(path);
                }
            }
        }
    }
    None
}
