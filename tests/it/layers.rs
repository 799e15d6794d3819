//! The code map in `docs/architecture.md` holds: imports only go down, none goes in a circle, and `site` stays pure.

use regex::regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A module's path below the crate, such as `["bot", "engine", "worker"]`.
type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

/// From the top down. A module may use those in later rows, and none in its own row.
type Layers = &'static [&'static [&'static str]];

const CRATE: Layers = &[
    &["bin"],
    &["runtime"],
    &["bot"],
    &["jobs", "visitor", "writing"],
    &["chat", "model", "repo", "store", "web"],
    &["site"],
    &[
        "addresses",
        "clock",
        "digest",
        "failure",
        "id",
        "limits",
        "secrets",
    ],
];

const BOT: Layers = &[
    &["engine"],
    &["commands"],
    &["pipeline"],
    &["context"],
    &["records"],
    &["request"],
];

const SITE: Layers = &[
    &["change"],
    &["linking"],
    &["content"],
    &["config"],
    &["generators"],
    &["text"],
    &["problem"],
    &["tree"],
    &["ids", "paths"],
];

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else {
        return vec![path];
    };
    let mut files = Vec::new();
    for entry in entries {
        files.extend(files_in(entry.unwrap().path()));
    }
    files
}

/// The code of every file, without its own tests, its comments and paths that only set a visibility.
fn sources() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = BTreeMap::new();
    for path in files_in(root.clone()) {
        let relative = path.strip_prefix(&root).unwrap().with_extension("");
        let module: Module = relative
            .iter()
            .map(|name| name.to_str().unwrap().to_owned())
            .collect();
        let is_code = path.extension().is_some_and(|extension| extension == "rs");
        if !is_code || module == ["lib"] || module.contains(&"tests".to_owned()) {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let code = regex!(r"(?ms)^#\[cfg\(test\)\]\n[^\n]*\{$.*?^\}|^\s*//[^\n]*|pub\(in [\w:]+\)")
            .replace_all(&text, "");
        sources.insert(module, code.into_owned());
    }
    sources
}

/// Every path in the code that has a `::`, with `a::{b, c}` spelled out as `a::b` and `a::c`.
fn paths_in(code: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for found in regex!(r"((?:\w+::)+)(?:\{([^;]*)\};|(\w+|\*))").captures_iter(code) {
        let endings = found.get(2).or(found.get(3)).unwrap().as_str();
        for ending in endings.split(',') {
            if let Some(name) = ending.split_whitespace().next() {
                paths.push(format!("{}{name}", &found[1]));
            }
        }
    }
    paths
}

/// The innermost file that a path leads to, which is the user's own for a path into another crate.
fn file_of(path: &str, user: &Module, sources: &BTreeMap<Module, String>) -> Module {
    let mut module = user.clone();
    for name in path.split("::") {
        match name {
            "crate" => module.clear(),
            "super" => module.truncate(module.len() - 1),
            "self" => {}
            _ => module.push(name.to_owned()),
        }
    }
    while !module.is_empty() && !sources.contains_key(&module) {
        module.pop();
    }
    module
}

fn imports() -> Imports {
    let sources = sources();
    let mut imports = Imports::new();
    for (user, code) in &sources {
        for path in paths_in(code) {
            let used = file_of(&path, user, &sources);
            if !used.is_empty() && used != *user {
                imports.entry(user.clone()).or_default().insert(used);
            }
        }
    }
    imports
}

/// Imports between neighbours in one folder, where a subfolder counts as one with all that is in it.
fn imports_between_neighbours() -> Imports {
    let mut between = Imports::new();
    for (user, all_used) in imports() {
        for used in all_used {
            let Some(depth) = user.iter().zip(&used).position(|(one, other)| one != other) else {
                continue;
            };
            between
                .entry(user[..=depth].to_vec())
                .or_default()
                .insert(used[..=depth].to_vec());
        }
    }
    between
}

fn row_of(name: &str, layers: Layers) -> usize {
    let row = layers.iter().position(|row| row.contains(&name));
    row.unwrap_or_else(|| panic!("{name} has no place in the code map"))
}

fn assert_imports_go_down(folder: &[&str], layers: Layers) {
    let mut checked = 0;
    let mut climbing = Vec::new();
    for (user, all_used) in imports_between_neighbours() {
        let (user_name, its_folder) = user.split_last().unwrap();
        if its_folder != folder {
            continue;
        }
        for used in all_used {
            let used_name = used.last().unwrap();
            if row_of(used_name, layers) <= row_of(user_name, layers) {
                climbing.push(format!("{user_name} uses {used_name}"));
            }
            checked += 1;
        }
    }
    assert!(checked > 0, "no import was found in {folder:?}");
    assert_eq!(climbing, [""; 0]);
}

/// The modules that come back to themselves by following imports.
fn in_cycles(imports: &Imports) -> Vec<String> {
    let mut in_cycles = Vec::new();
    for (start, directly_used) in imports {
        let mut reached = BTreeSet::new();
        let mut to_visit: Vec<_> = directly_used.iter().collect();
        while let Some(module) = to_visit.pop() {
            if reached.insert(module) {
                to_visit.extend(imports.get(module).into_iter().flatten());
            }
        }
        if reached.contains(start) {
            in_cycles.push(start.join("::"));
        }
    }
    in_cycles
}

#[test]
fn the_crate_keeps_its_layers() {
    assert_imports_go_down(&[], CRATE);
}

#[test]
fn the_bot_keeps_its_layers() {
    assert_imports_go_down(&["bot"], BOT);
}

#[test]
fn the_site_keeps_its_layers() {
    assert_imports_go_down(&["site"], SITE);
}

#[test]
fn no_files_import_each_other() {
    assert_eq!(in_cycles(&imports()), [""; 0]);
}

#[test]
fn no_folders_import_each_other() {
    assert_eq!(in_cycles(&imports_between_neighbours()), [""; 0]);
}

#[test]
fn a_cycle_through_a_third_module_is_found() {
    let mut imports = Imports::new();
    for (user, used) in [("a", "b"), ("b", "c"), ("c", "a"), ("d", "a")] {
        imports.insert(
            vec![user.to_owned()],
            BTreeSet::from([vec![used.to_owned()]]),
        );
    }
    assert_eq!(in_cycles(&imports), ["a", "b", "c"]);
}

#[test]
fn the_site_has_no_io_clock_or_async() {
    let impure = regex!(r"\basync\b|tokio::|std::(fs|io|env|process)\b|::now\(\)|crate::clock");
    let mut site = sources();
    site.retain(|module, _| module[0] == "site");
    assert!(!site.is_empty());

    site.retain(|_, code| impure.is_match(code));
    assert!(site.is_empty(), "{:?}", site.keys());
}
