//! The content collections that an Astro site loads.

use super::zod;
use crate::site::generators::path_rules::PathRules;
use crate::site::generators::project::Project;
use crate::site::generators::schema::Schema;
use crate::site::generators::script::reader::Scripts;
use crate::site::generators::script::value::Value;
use crate::site::paths;

const CONFIG_STEMS: [&str; 2] = ["content.config", "content/config"];
const CONFIG_EXTENSIONS: [&str; 4] = ["mjs", "js", "mts", "ts"];
/// What a collection without a loader takes from the folder of its name.
const USUAL_PATTERNS: [&str; 2] = ["!**/_*", "!**/_*/**"];

pub struct Collection {
    pub name: String,
    /// Ids are counted from here.
    pub base: String,
    /// Below the base, where the pattern names a folder.
    pub folder: String,
    pub files: PathRules,
    pub schema: Schema,
    /// The site makes ids in its own way, so `slug` is a key like any other.
    pub has_own_ids: bool,
}

/// `source` is the site's `src` folder.
pub fn read(scripts: &Scripts, project: Project, source: &str) -> Vec<Collection> {
    let usual_parent = paths::join(&[source, "content"]);
    let mut collections = Vec::new();
    for (name, written) in definitions(scripts, project, source) {
        let definition = scripts.unwrapped(written);
        if scripts.get(&definition, &["type"]).text() == Some("data") {
            continue;
        }
        let usual = Collection {
            schema: zod::schema(scripts, &scripts.get(&definition, &["schema"])),
            ..Collection::in_folder(&name, &paths::join(&[&usual_parent, &name]))
        };
        let options = scripts.unwrapped(scripts.get(&definition, &["loader"]));
        collections.push(with_loader(scripts, project, usual, &options));
    }
    // Before Astro 5, a folder is a collection whether or not it is defined.
    for folder in project.folders_with_pages(&usual_parent) {
        let overlaps = |own: &Collection| {
            own.folder == folder
                || paths::inside(&own.folder, &folder).is_some()
                || paths::inside(&folder, &own.folder).is_some()
        };
        if !collections.iter().any(overlaps) {
            collections.push(Collection::in_folder(paths::file_name(&folder), &folder));
        }
    }
    collections
}

impl Collection {
    fn in_folder(name: &str, folder: &str) -> Self {
        Self {
            name: name.to_owned(),
            base: folder.to_owned(),
            folder: folder.to_owned(),
            files: PathRules::of_patterns(folder, &USUAL_PATTERNS),
            schema: Schema::default(),
            has_own_ids: false,
        }
    }

    pub fn holds(&self, folder: &str) -> bool {
        self.folder == folder || paths::inside(folder, &self.folder).is_some()
    }
}

fn definitions(scripts: &Scripts, project: Project, source: &str) -> Vec<(String, Value)> {
    for stem in CONFIG_STEMS {
        for extension in CONFIG_EXTENSIONS {
            let file = paths::join(&[source, &format!("{stem}.{extension}")]);
            if project.tree().has(&file) {
                return scripts.entries(&scripts.export(&file, "collections"));
            }
        }
    }
    Vec::new()
}

/// `options` are those of `glob`. Any other loader leaves the collection in its usual folder.
fn with_loader(
    scripts: &Scripts,
    project: Project,
    usual: Collection,
    options: &Value,
) -> Collection {
    let written = scripts.get(options, &["pattern"]);
    let patterns: Vec<_> = written.items().iter().filter_map(Value::text).collect();
    let Some(first) = patterns.iter().find(|pattern| !pattern.starts_with('!')) else {
        return usual;
    };
    let base = match scripts.get(options, &["base"]) {
        Value::Text(base) => project.path(&base),
        Value::Nothing => project.path(""),
        _ => return usual,
    };
    let fixed_start = first
        .split(['*', '[', '{', '(', '?'])
        .next()
        .unwrap_or_default();
    Collection {
        folder: paths::join(&[&base, paths::parent(fixed_start)]),
        files: PathRules::of_patterns(&base, &patterns),
        has_own_ids: !scripts.get(options, &["generateId"]).is_nothing(),
        base,
        ..usual
    }
}
