//! The pages of an Astro site that make a page of each entry in a collection.

use crate::site::generators::place::{FLAGS, Flag};
use crate::site::generators::project::Project;
use crate::site::generators::script::reach::Reach;
use crate::site::generators::script::reader::{Meaning, Scripts};
use crate::site::generators::script::syntax::Expression;
use crate::site::generators::script::value::{Deferred, Value};
use crate::site::paths;
use regex::{Captures, regex};

// The placeholders of a route's pattern.
pub const WHOLE_ID: &str = "id";
pub const ID_IN_LANGUAGE: &str = "id_in_language";
pub const END_OF_ID: &str = "end_of_id";
pub const FOLDERS_AND_END_OF_ID: &str = "folders_and_end_of_id";
pub const TITLE: &str = "title";
pub const CATEGORY: &str = "category";
pub const LANGUAGE: &str = ":language";
/// The default language leaves this one out.
pub const OPTIONAL_LANGUAGE: &str = ":optional_language";

const LANGUAGE_PARAMETERS: [&str; 5] = ["lang", "locale", "language", "lng", "langs"];
/// A route that ends in one of these is a list.
const LIST_PARAMETERS: [&str; 9] = [
    "page",
    "tag",
    "tags",
    "category",
    "categories",
    "author",
    "year",
    "month",
    "series",
];
const LOADING_FUNCTIONS: [&str; 3] = ["getCollection", "getEntry", "getEntryBySlug"];

pub struct Route {
    pub file: String,
    pub collections: Vec<String>,
    /// Such as `posts/:id`.
    pub pattern: String,
    /// Whether an id may hold a slash. One that may not fails the build.
    pub takes_folders: bool,
    /// It shows an entry's text, and so is no list or redirect.
    pub renders: bool,
    /// The address comes from something that was not understood.
    pub is_guessed: bool,
    /// Those that it reads while it chooses its pages.
    pub flags: Vec<Flag>,
}

pub fn read(scripts: &Scripts, project: Project, pages: &str) -> Vec<Route> {
    let mut routes = Vec::new();
    for file in project.tree().under(pages) {
        let inside = paths::inside(file, pages).unwrap_or(file);
        if let Some(stem) = inside.strip_suffix(".astro")
            && !inside.split('/').any(|name| name.starts_with('_'))
        {
            routes.extend(route(scripts, file, stem.trim_end_matches("/index")));
        }
    }
    routes
}

fn route(scripts: &Scripts, file: &str, path: &str) -> Option<Route> {
    let parameter = regex!(r"\[(?<rest>\.\.\.)?(?<name>\w+)\]");
    let last = parameter.captures_iter(path).last()?;
    if LIST_PARAMETERS.contains(&&last["name"]) || LANGUAGE_PARAMETERS.contains(&&last["name"]) {
        return None;
    }
    let module = scripts.module(file)?;
    let whole = Reach::of_module(scripts, &module);
    // A page that is made on demand chooses its entry as it runs.
    let choosing = match scripts.exported(&module, "getStaticPaths") {
        Some(Meaning::Own(function)) => Reach::of(scripts, vec![function]),
        _ => Reach::of_module(scripts, &module),
    };
    let loaded = choosing.first_arguments(scripts, &LOADING_FUNCTIONS);
    let mut collections: Vec<_> = loaded
        .iter()
        .filter_map(Value::text)
        .map(str::to_owned)
        .collect();
    if collections.len() < loaded.len() {
        // The name is handed through a helper, so it is among the texts on the way.
        collections.extend(choosing.texts().map(str::to_owned));
    }

    let mut is_guessed = false;
    let pattern = parameter.replace_all(path, |found: &Captures| {
        let name = &found["name"];
        if LANGUAGE_PARAMETERS.contains(&name) {
            let is_optional = found.name("rest").is_some();
            return if is_optional {
                OPTIONAL_LANGUAGE
            } else {
                LANGUAGE
            }
            .to_owned();
        }
        if ["year", "month", "day", CATEGORY].contains(&name) {
            return format!(":{name}");
        }
        parameter_pattern(scripts, &choosing, name).unwrap_or_else(|| {
            is_guessed = true;
            format!(":{WHOLE_ID}")
        })
    });
    Some(Route {
        file: file.to_owned(),
        collections,
        pattern: pattern.into_owned(),
        takes_folders: last.name("rest").is_some(),
        renders: whole.mentions(&["render", "Content"]),
        is_guessed,
        flags: FLAGS
            .into_iter()
            .filter(|flag| choosing.reads(flag.key))
            .collect(),
    })
}

/// From what `params` gives this parameter.
fn parameter_pattern(scripts: &Scripts, choosing: &Reach, name: &str) -> Option<String> {
    let tables = choosing.given_to("params");
    if tables.is_empty() {
        return Some(format!(":{WHOLE_ID}"));
    }
    for table in tables {
        if let Value::Table(fields) = scripts.value(&table)
            && let Some((_, given)) = fields.iter().find(|(key, _)| key == name)
            && let Some(pattern) = pattern_of(scripts, given)
        {
            return Some(pattern);
        }
    }
    None
}

fn pattern_of(scripts: &Scripts, given: &Deferred) -> Option<String> {
    if let Value::Text(fixed) = scripts.value(given) {
        return Some(fixed);
    }
    if let Expression::Joined(parts) = &*given.node {
        let patterns = parts
            .iter()
            .map(|part| pattern_of(scripts, &given.scope.defer(part)));
        return patterns.collect();
    }
    let code = Reach::of(scripts, vec![given.clone()]);
    // A helper may be given both, and choose between them by a setting.
    if code.reads("title") && (code.reads("id") || code.reads("slug")) {
        let chosen = scripts.value(given);
        if chosen.comes_from("title") {
            return Some(format!(":{TITLE}"));
        }
        if !chosen.comes_from("id") && !chosen.comes_from("slug") {
            return None;
        }
        if matches!(chosen, Value::Member(..)) {
            return Some(format!(":{WHOLE_ID}"));
        }
    }
    let placeholder = if code.reads("filePath") {
        FOLDERS_AND_END_OF_ID
    } else if !code.reads("id") && !code.reads("slug") {
        date_or_title(&code)?
    } else if code.mentions(&["pop", "at", "basename"]) {
        END_OF_ID
    } else if code.mentions(&["split", "slice", "substring", "replace"]) {
        ID_IN_LANGUAGE
    } else {
        WHOLE_ID
    };
    Some(format!(":{placeholder}"))
}

fn date_or_title(code: &Reach) -> Option<&'static str> {
    let signs = [
        (["getFullYear", "getUTCFullYear"], "year"),
        (["getMonth", "getUTCMonth"], "month"),
        (["getDate", "getUTCDate"], "day"),
    ];
    for (methods, placeholder) in signs {
        if code.mentions(&methods) {
            return Some(placeholder);
        }
    }
    if code.reads("title") {
        Some(TITLE)
    } else {
        None
    }
}
