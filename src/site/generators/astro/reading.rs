//! An Astro site's posts: a collection that a route makes pages of, or Markdown among the pages themselves.

use super::collections::{self, Collection};
use super::routes::{self, ID_IN_LANGUAGE, LANGUAGE, OPTIONAL_LANGUAGE, Route, WHOLE_ID};
use crate::site::generators::outline::{Outline, Reading};
use crate::site::generators::path_rules::PathRules;
use crate::site::generators::place::{Hiding, Marking, Place, Rules, SiteLanguage, Standing};
use crate::site::generators::project::Project;
use crate::site::generators::script::reader::Scripts;
use crate::site::generators::script::value::Value;
use crate::site::paths;
use crate::site::text::formulas::Math;
use crate::site::text::language::Language;

/// The placeholder for a page's path, which is its address as it is.
pub const FILE_PATH: &str = "file_path";
const CONFIG_FILES: [&str; 4] = [
    "astro.config.mjs",
    "astro.config.js",
    "astro.config.ts",
    "astro.config.mts",
];

/// A collection in such a folder may be the whole site, and a folder with such a section's name shows that it is.
const WHOLE_SITE_FOLDERS: [&str; 2] = ["content", "docs"];
const SECTION_FOLDERS: [&str; 3] = ["blog", "posts", "tech"];

pub struct AstroSite {
    collections: Vec<Collection>,
    routes: Vec<Route>,
    pages: String,
    prefixes_default_language: bool,
    outline: Outline,
}

impl AstroSite {
    pub fn read(project: Project) -> Self {
        let scripts = Scripts::new(project);
        let config = match project.first_of(&CONFIG_FILES) {
            Some(file) => scripts.configuration(&file),
            None => Value::Nothing,
        };
        let setting = |keys: &[&str]| scripts.get(&config, keys);
        let text = |keys: &[&str]| setting(keys).text().map(str::to_owned);
        let source = project.path(&text(&["srcDir"]).unwrap_or("src".into()));
        let pages = paths::join(&[&source, "pages"]);
        let collections = collections::read(&scripts, project, &source);
        let routes = routes::read(&scripts, project, &pages);

        let mut other_languages = locales(&scripts, &setting(&["i18n", "locales"]));
        let default_name = text(&["i18n", "defaultLocale"]);
        let default_language = other_languages
            .iter()
            .position(|own| Some(&own.name) == default_name.as_ref())
            .map(|position| other_languages.remove(position));
        let ending = if text(&["build", "format"]).as_deref() == Some("file") {
            ".html"
        } else if text(&["trailingSlash"]).as_deref() == Some("never") {
            ""
        } else {
            "/"
        };
        let mut assumptions = Vec::new();
        for key in ["base", "srcDir"] {
            if setting(&[key]).literal().is_none() {
                assumptions.push(format!(
                    "`{key}` is computed when the site is built, and is taken to be unset"
                ));
            }
        }
        let imports = |words: &[&str]| {
            project
                .first_of(&CONFIG_FILES)
                .is_some_and(|file| scripts.imports_package(&file, words))
        };
        let mut site = Self {
            prefixes_default_language: setting(&["i18n", "routing", "prefixDefaultLocale"]).truth()
                == Some(true),
            outline: Outline {
                pages: Some(pages.clone()),
                served: vec![project.path(&text(&["publicDir"]).unwrap_or("public".into()))],
                built: PathRules::of_patterns(&pages, &["!**/_*", "!**/_*/**"]),
                math: if imports(&["remark-math", "katex", "mathjax"]) {
                    Math::DOLLARS
                } else {
                    Math::default()
                },
                shows_callouts: imports(&[
                    "callout",
                    "github-admonitions",
                    "github-alerts",
                    "blockquote-alert",
                ]),
                aliases: scripts.aliases.clone(),
                default_language,
                other_languages,
                url: text(&["site"]),
                base: text(&["base"]),
                page_ending: ending,
                post_ending: ending,
                assumptions,
                ..Outline::default()
            },
            collections,
            routes,
            pages,
        };
        site.find_posts(project, &source);
        site
    }

    /// A collection that no route shows counts only if nothing else holds posts.
    fn find_posts(&mut self, project: Project, source: &str) {
        let languages = &self.outline.other_languages;
        let mut in_pages = project.section_folders(&self.pages, languages);
        let (routed, unrouted): (Vec<_>, Vec<_>) = self
            .collections
            .iter()
            .partition(|own| self.routes_of(own).next().is_some());
        let holds_posts = |own: &&Collection| project.pages_under(&own.folder).next().is_some();
        let mut collections = routed.clone();
        if !routed.iter().any(holds_posts) && in_pages.is_empty() {
            collections.extend(unrouted);
        }
        let mut content = project.given_content;
        let mut folders = Vec::new();
        for collection in collections {
            let folder = collection.folder.as_str();
            if project.given_content == Some(folder)
                || is_the_whole_site(project, folder, languages)
            {
                content.get_or_insert(folder);
                folders.extend(project.section_folders(folder, languages));
            } else {
                content.get_or_insert(paths::parent(folder));
                folders.push(folder.to_owned());
            }
        }
        if !in_pages.is_empty() {
            content.get_or_insert(&self.pages);
        }
        folders.append(&mut in_pages);

        self.outline.content =
            content.map_or_else(|| paths::join(&[source, "content"]), str::to_owned);
        self.outline.post_folders = folders;
    }

    /// Those that show an entry's text come first.
    fn routes_of<'s>(
        &'s self,
        collection: &Collection,
    ) -> impl Iterator<Item = &'s Route> + use<'s> {
        let mut routes: Vec<_> = self
            .routes
            .iter()
            .filter(|route| route.collections.contains(&collection.name))
            .collect();
        routes.sort_by_key(|route| {
            let is_named_after_it = route.pattern.split('/').any(|name| name == collection.name);
            (
                !route.renders,
                !is_named_after_it,
                route.collections.len(),
                route.pattern.len(),
            )
        });
        routes.into_iter()
    }

    /// The route that serves this language, and its pattern with the language filled in.
    fn route_for(&self, collection: &Collection, place: &Place) -> Option<(&Route, String)> {
        let name = &place.language.name;
        let routes: Vec<_> = self.routes_of(collection).collect();
        let in_language = |pattern: &str| {
            let whole = format!(":{WHOLE_ID}");
            let names = pattern.split('/').map(|part| {
                if part == whole {
                    format!(":{ID_IN_LANGUAGE}")
                } else {
                    part.to_owned()
                }
            });
            names.collect::<Vec<_>>().join("/")
        };
        let is_its_own = |route: &&&Route| {
            own_language(route, &self.outline.other_languages)
                .is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        if let Some(route) = routes.iter().find(is_its_own) {
            return Some((route, route.pattern.clone()));
        }
        let by_parameter = routes.iter().find(|route| {
            route.pattern.contains(LANGUAGE) || route.pattern.contains(OPTIONAL_LANGUAGE)
        });
        let plain = routes.iter().find(|route| {
            own_language(route, &self.outline.other_languages).is_none()
                && by_parameter.is_none_or(|other| other.file != route.file)
        });
        let is_at_the_root = place.is_default && !self.prefixes_default_language;
        let has_language_routes = by_parameter.is_some()
            || routes
                .iter()
                .any(|route| own_language(route, &self.outline.other_languages).is_some());
        match (plain, by_parameter) {
            (Some(route), _) if !has_language_routes || is_at_the_root => {
                Some((route, route.pattern.clone()))
            }
            (_, Some(route)) => {
                let optional = if is_at_the_root { "" } else { name };
                let pattern = route
                    .pattern
                    .replace(OPTIONAL_LANGUAGE, optional)
                    .replace(LANGUAGE, name);
                Some((route, in_language(&pattern)))
            }
            _ => None,
        }
    }

    fn collection_rules(&self, collection: &Collection, place: &Place) -> Rules {
        let language_folder = paths::inside(&place.folder, &collection.base).unwrap_or_default();
        let usual = Rules {
            standing: Standing::Unconfirmed,
            address_pattern: format!("/{}/:{WHOLE_ID}", collection.name),
            files: collection.files.clone(),
            schema: collection.schema.clone(),
            slug_folder: if collection.has_own_ids {
                None
            } else {
                Some(language_folder.to_owned())
            },
            ..Rules::default()
        };
        let new_post = paths::join(&[&place.folder, &format!("post{}.md", place.suffix)]);
        let new_bundle = paths::join(&[&place.folder, &format!("post/index{}.md", place.suffix)]);
        let is_loaded = collection.files.admit(&new_post) || collection.files.admit(&new_bundle);
        let Some((route, mut pattern)) = self.route_for(collection, place) else {
            let has_routes = self.routes_of(collection).next().is_some();
            let standing = if has_routes || !is_loaded {
                Standing::NotBuilt
            } else {
                Standing::Unconfirmed
            };
            return Rules { standing, ..usual };
        };
        // Only a language's folder or suffix is known to be cut from an id.
        let is_cut_otherwise = pattern.contains(ID_IN_LANGUAGE)
            && place.marking == Marking::Unmarked
            && self.outline.other_languages.is_empty();
        let keeps_whole_id = pattern.ends_with(&format!(":{WHOLE_ID}"));
        let has_folder_in_id = keeps_whole_id && !language_folder.is_empty();
        let fails_the_build = has_folder_in_id && !route.takes_folders;
        if keeps_whole_id {
            // An id loses the dot of a suffix. The braces end the placeholder.
            pattern = format!(
                "{pattern}{{}}{}",
                place.suffix.replace('.', "").to_lowercase()
            );
        }
        let mut honoured = route
            .flags
            .iter()
            .filter(|flag| collection.schema.passes_on(flag.key));
        Rules {
            needs_mdx: !is_loaded,
            standing: if fails_the_build {
                Standing::NotBuilt
            } else if route.is_guessed || is_cut_otherwise {
                Standing::Unconfirmed
            } else {
                Standing::Listed
            },
            address_pattern: format!("/{pattern}"),
            hiding: honoured
                .next()
                .map_or(Hiding::Rename, |flag| Hiding::Flag(*flag)),
            ..usual
        }
    }
}

impl Reading for AstroSite {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn rules(&self, place: &Place) -> Rules {
        let is_above = place.marking == Marking::FolderAbove;
        let prefix = place.prefix_or(if is_above { place.marker() } else { "" });
        let holding = self
            .collections
            .iter()
            .filter(|own| own.holds(&place.folder));
        let collection =
            holding.max_by_key(|own| (self.routes_of(own).next().is_some(), own.folder.len()));
        if let Some(collection) = collection {
            return Rules {
                prefix,
                ..self.collection_rules(collection, place)
            };
        }
        let in_pages = paths::inside(&place.folder, &self.pages);
        let in_content = paths::inside(&place.folder, &self.outline.content);
        let folder = in_pages.or(in_content).unwrap_or(&place.folder);
        let has_posts = self.outline.post_folders.contains(&place.folder);
        Rules {
            standing: match in_pages {
                Some(_) if has_posts => Standing::Listed,
                Some(_) => Standing::Unlisted,
                None => Standing::NotBuilt,
            },
            address_pattern: format!("/{folder}/:{FILE_PATH}{{}}{}", place.suffix),
            prefix,
            ..Rules::default()
        }
    }
}

fn is_the_whole_site(project: Project, folder: &str, languages: &[SiteLanguage]) -> bool {
    let sections = project.section_folders(folder, languages);
    let has_sections = sections
        .iter()
        .any(|own| SECTION_FOLDERS.contains(&paths::file_name(own)));
    let is_empty = project.pages_under(folder).next().is_none();
    WHOLE_SITE_FOLDERS.contains(&paths::file_name(folder)) && (has_sections || is_empty)
}

/// The language folder that a route stands in, as in `pages/en/blog/[slug].astro`.
fn own_language<'r>(route: &'r Route, declared: &[SiteLanguage]) -> Option<&'r str> {
    let mut names = route.pattern.split('/');
    let is_a_language = |name: &&str| {
        declared.iter().any(|own| own.name == *name)
            || Language::from_site_name(name).is_some_and(|own| own.has_an_unmistakable_code())
    };
    names.find(is_a_language)
}

/// Each is a name, or a path with its codes.
fn locales(scripts: &Scripts, written: &Value) -> Vec<SiteLanguage> {
    let mut languages = Vec::new();
    for locale in written.items() {
        let path = scripts.get(locale, &["path"]);
        let codes = scripts.get(locale, &["codes"]);
        if let Some(name) = locale.text().or(path.text()) {
            languages.extend(SiteLanguage::named(
                name,
                codes.items().first().and_then(Value::text),
            ));
        }
    }
    languages
}
