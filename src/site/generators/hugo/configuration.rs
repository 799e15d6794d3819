//! Hugo's configuration, which may be one file or a folder of them.

use crate::site::generators::project::Project;
use crate::site::generators::settings::Settings;
use crate::site::paths;
use crate::site::problem::Problem;
use regex::regex;

/// Hugo reads the first that it finds.
const MAIN_FILES: [&str; 8] = [
    "hugo.toml",
    "hugo.yaml",
    "hugo.yml",
    "hugo.json",
    "config.toml",
    "config.yaml",
    "config.yml",
    "config.json",
];
/// The later overrides the earlier.
const FOLDERS: [&str; 2] = ["config/_default", "config/production"];
/// The tables that decide a layout. A file that is named after any other is not read.
const TABLES: [&str; 8] = [
    "languages",
    "params",
    "permalinks",
    "module",
    "markup",
    "taxonomies",
    "frontmatter",
    "uglyurls",
];

pub fn read(project: Project) -> Result<Settings, Problem> {
    let mut settings = Settings::default();
    if let Some(main) = project.first_of(&MAIN_FILES) {
        settings.add_file(project, &main, &[])?;
    }
    for folder in FOLDERS {
        for path in project.tree().under(&project.path(folder)) {
            if let Some(table) = table_in(path) {
                settings.add_file(project, path, &table)?;
            }
        }
    }
    Ok(settings)
}

/// Where a file's keys belong: `params.en.toml` holds `languages.en.params`.
fn table_in(path: &str) -> Option<Vec<&str>> {
    let name = regex!(r"^(\w+)(?:\.([\w-]+))?\.(?:toml|ya?ml|json)$");
    let found = name.captures(paths::file_name(path))?;
    let table = found.get(1)?.as_str();
    let language = found.get(2).map(|language| language.as_str());
    match (table, language) {
        ("hugo" | "config", None) => Some(Vec::new()),
        ("hugo" | "config" | "languages", Some(language)) => Some(vec!["languages", language]),
        _ if !TABLES.contains(&table.to_lowercase().as_str()) => None,
        (_, Some(language)) => Some(vec!["languages", language, table]),
        (_, None) => Some(vec![table]),
    }
}
