//! The code map in `docs/architecture.md` holds: no module uses one above it, and `site` stays pure.

use regex::Regex;
use std::path::{Path, PathBuf};

const SHARED: [&str; 6] = [
    "addresses",
    "clock",
    "digest",
    "failure",
    "limits",
    "secrets",
];

fn may_use(module: &str, other: &str) -> bool {
    match module {
        _ if module == other => true,
        "runtime" => true,
        "bot" => other != "runtime",
        "site" => ["addresses", "limits", "secrets"].contains(&other),
        _ if SHARED.contains(&module) => false,
        _ if SHARED.contains(&other) => true,
        "jobs" => other == "store",
        "writing" => ["model", "site"].contains(&other),
        _ => other == "site",
    }
}

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|entry| files_in(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

/// Each file's top-level module, path and text.
fn sources() -> Vec<(String, PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = |path: PathBuf| {
        let top = path
            .strip_prefix(&root)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap();
        (
            top.trim_end_matches(".rs").to_owned(),
            path.clone(),
            std::fs::read_to_string(&path).unwrap(),
        )
    };
    files_in(root.clone()).into_iter().map(source).collect()
}

#[test]
fn no_import_climbs_the_layers() {
    let import = Regex::new(r"crate::(?:(\w+)|\{([^}]*)\})").unwrap();
    let mut climbing = Vec::new();
    for (module, path, text) in sources() {
        for (_, [names]) in import.captures_iter(&text).map(|found| found.extract()) {
            let above = names
                .split(',')
                .map(str::trim)
                .filter(|name| !may_use(&module, name));
            climbing.extend(above.map(|name| format!("{} uses {name}", path.display())));
        }
    }
    assert_eq!(climbing, [""; 0]);
}

#[test]
fn the_site_has_no_io_clock_or_async() {
    let impure = Regex::new(r"\basync\b|tokio::|std::(fs|io|env|process)\b|::now\(\)").unwrap();
    let mut site = sources();
    site.retain(|(module, ..)| module == "site");
    let offenders: Vec<_> = site
        .iter()
        .filter(|(.., text)| impure.is_match(text))
        .map(|(_, path, _)| path)
        .collect();
    assert!(!site.is_empty() && offenders.is_empty(), "{offenders:?}");
}
