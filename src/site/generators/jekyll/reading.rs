//! A Jekyll site's posts, collections, languages and addresses.

use crate::site::generators::outline::{ImageAddresses, Outline, Reading};
use crate::site::generators::path_rules::PathRules;
use crate::site::generators::place::{
    ANY_MARKING, Hiding, Marking, Place, Rules, SiteLanguage, Standing, UNPUBLISHED,
};
use crate::site::generators::project::Project;
use crate::site::generators::schema::as_typed;
use crate::site::generators::settings::Settings;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::formulas::Math;
use crate::site::text::language::Language;
use jiff::tz::TimeZone;
use serde_json::Value;
use std::collections::BTreeSet;

pub const POSTS_FOLDER: &str = "_posts";
/// Where jekyll-multiple-languages-plugin keeps each language's posts.
const PLUGIN_FOLDER: &str = "_i18n";
const CATEGORIES: &str = ":categories";
/// A file in `_posts` with any other name is passed over.
const DATED_NAME: &str = "**/[0-9][0-9]*-[0-9]*-[0-9]*-*";
const ALWAYS_EXCLUDED: [&str; 4] = ["node_modules", "vendor", "_site", "**/_drafts"];
/// jekyll-polyglot's own advice comes first. A folder above `_posts` would become a category.
const POLYGLOT_MARKINGS: [Marking; 5] = [
    Marking::FolderInside,
    Marking::FolderAbove,
    Marking::Suffix('.'),
    Marking::Suffix('-'),
    Marking::Suffix('_'),
];

pub struct JekyllSite<'a> {
    project: Project<'a>,
    settings: Settings,
    has_polyglot: bool,
    outline: Outline,
}

impl<'a> JekyllSite<'a> {
    pub fn read(project: Project<'a>) -> Result<Self, Problem> {
        let mut settings = Settings::default();
        if let Some(file) = project.first_of(&["_config.yml", "_config.yaml", "_config.toml"]) {
            settings.add_file(project, &file, &[])?;
        }
        let mut site = Self {
            has_polyglot: has_polyglot(project, &settings),
            project,
            settings,
            outline: Outline::default(),
        };
        site.outline = site.describe();
        Ok(site)
    }

    fn describe(&self) -> Outline {
        let settings = &self.settings;
        let content = self
            .project
            .content_or(settings.text(&["source"]).unwrap_or_default());
        let built = self.built_files(&content);
        let mut other_languages = self.languages(&content);
        let default_name = settings.text(&["default_lang"]).unwrap_or("en");
        let default_position = other_languages
            .iter()
            .position(|own| self.has_polyglot && own.name == default_name);
        let default_language = if other_languages.is_empty() {
            None
        } else {
            Some(other_languages.remove(default_position.unwrap_or(0)))
        };
        let base = settings.text(&["baseurl"]);
        let stated_keys = ["lang", "locale", "language"];
        Outline {
            hides_future_posts: !settings.is_on(&["future"]),
            served: vec![content.clone()],
            post_folders: self.post_folders(&content, &built),
            built,
            has_closed_languages: default_language.is_some(),
            default_language,
            other_languages,
            stated_language: stated_keys
                .iter()
                .find_map(|key| Language::parse(settings.text(&[key])?)),
            url: base
                .filter(|base| base.contains("://"))
                .or(settings.text(&["url"]))
                .map(str::to_owned),
            base: base.filter(|base| !base.contains("://")).map(str::to_owned),
            page_ending: ".html",
            zone: settings
                .text(&["timezone"])
                .and_then(|name| TimeZone::get(name).ok()),
            // kramdown reads these whether or not the theme loads a renderer.
            math: Math {
                double_dollars: true,
                ..Math::default()
            },
            image_addresses: self.image_addresses(),
            hiding: if settings.is_on(&["unpublished"]) {
                Hiding::Rename
            } else {
                Hiding::Flag(UNPUBLISHED)
            },
            content,
            ..Outline::default()
        }
    }

    fn built_files(&self, content: &str) -> PathRules {
        let included = self.settings.texts(&["include"]);
        let mut patterns = Vec::new();
        for entry in self
            .settings
            .texts(&["exclude"])
            .into_iter()
            .chain(ALWAYS_EXCLUDED)
        {
            if !included.contains(&entry) {
                patterns.push(format!("!{entry}"));
                patterns.push(format!("!{entry}/**"));
            }
        }
        PathRules::of_patterns(content, &patterns)
    }

    /// Only a plugin builds a language that the configuration lists.
    fn languages(&self, content: &str) -> Vec<SiteLanguage> {
        let plugin_folder = paths::join(&[content, PLUGIN_FOLDER]);
        if !self.has_polyglot && !self.project.tree().has_folder(&plugin_folder) {
            return Vec::new();
        }
        let names = self.settings.texts(&["languages"]);
        names
            .into_iter()
            .filter_map(|name| SiteLanguage::named(name, None))
            .collect()
    }

    fn collections_folder(&self, content: &str) -> String {
        paths::join(&[
            content,
            self.settings.text(&["collections_dir"]).unwrap_or_default(),
        ])
    }

    fn post_folders(&self, content: &str, built: &PathRules) -> Vec<String> {
        let parent = self.collections_folder(content);
        let mut folders = BTreeSet::new();
        for page in self
            .project
            .pages_under(&parent)
            .filter(|page| built.admit(page))
        {
            let mut above = paths::ancestors(paths::parent(page));
            if let Some(folder) = above.find(|folder| paths::file_name(folder) == POSTS_FOLDER)
                && self.categories_above(folder, &parent).is_some()
            {
                folders.insert(folder.to_owned());
            }
        }
        // It may be waiting for its first post.
        let usual = paths::join(&[&parent, POSTS_FOLDER]);
        if self.project.tree().has_folder(&usual) {
            folders.insert(usual);
        }
        for name in self.settings.keys(&["collections"]) {
            if name != "posts" && self.settings.is_on(&["collections", name, "output"]) {
                folders.insert(paths::join(&[&parent, &format!("_{name}")]));
            }
        }
        folders.into_iter().collect()
    }

    /// The folders above `_posts` count as categories. `None` if Jekyll does not look inside one of them.
    fn categories_above<'p>(&self, folder: &'p str, parent: &str) -> Option<&'p str> {
        let (above, _) = paths::inside(folder, parent)?.split_once(POSTS_FOLDER)?;
        if above.starts_with(PLUGIN_FOLDER) {
            return Some("");
        }
        let included = self.settings.texts(&["include"]);
        let is_skipped = |name: &str| name.starts_with(['_', '.']) && !included.contains(&name);
        if above.split('/').any(is_skipped) {
            return None;
        }
        Some(above)
    }

    /// Chirpy puts its `cdn`, or else the base, before every address that names no host.
    fn image_addresses(&self) -> ImageAddresses {
        let settings = &self.settings;
        if settings
            .text(&["cdn"])
            .or(settings.text(&["img_cdn"]))
            .is_some()
        {
            return ImageAddresses::Full;
        }
        let theme = settings
            .text(&["theme"])
            .or(settings.text(&["remote_theme"]));
        if theme.is_some_and(|name| name.contains("chirpy")) {
            return ImageAddresses::WithoutBase;
        }
        ImageAddresses::WithBase
    }

    /// What `defaults` gives the files of a folder. Of several, the longest path counts, and then the last.
    fn default_value(&self, key: &str, collection: &str, folder: &str) -> Option<&Value> {
        let inside = paths::inside(folder, &self.collections_folder(&self.outline.content))?;
        let mut values = Vec::new();
        for default in self.settings.list(&["defaults"]) {
            let scope = &default["scope"];
            let path = paths::join(&[scope["path"].as_str().unwrap_or_default()]);
            let rules = PathRules::of_patterns("", &[format!("{path}/**")]);
            let is_its_type = scope["type"].as_str().is_none_or(|own| own == collection);
            if is_its_type
                && rules.admit(&format!("{inside}/post.md"))
                && let Some(value) = default["values"].get(key)
            {
                values.push((path.len(), !scope["type"].is_null(), value));
            }
        }
        let best = values
            .into_iter()
            .max_by_key(|(length, is_typed, _)| (*length, *is_typed));
        best.map(|(_, _, value)| value)
    }

    fn permalink(&self, collection: &str, folder: &str) -> String {
        let settings = &self.settings;
        let own = self
            .default_value("permalink", collection, folder)
            .and_then(Value::as_str)
            .or(settings.text(&["collections", collection, "permalink"]));
        let style = settings.text(&["permalink"]).unwrap_or("date");
        let pattern = match own.unwrap_or(style) {
            _ if collection != "posts" && own.is_none() => {
                if style == "pretty" || style.ends_with('/') {
                    "/:collection/:path/"
                } else {
                    "/:collection/:path.html"
                }
            }
            "date" => "/:categories/:year/:month/:day/:title.html",
            "pretty" => "/:categories/:year/:month/:day/:title/",
            "ordinal" => "/:categories/:year/:y_day/:title.html",
            "none" => "/:categories/:title.html",
            pattern => pattern,
        };
        pattern.replace(":collection", collection)
    }

    fn standing(&self, place: &Place, collection: &str) -> Standing {
        let outline = &self.outline;
        let is_declared = outline
            .other_languages
            .iter()
            .any(|own| own.name == place.language.name);
        if outline.has_closed_languages && !place.is_default && !is_declared
            || !outline
                .built
                .admit(&paths::join(&[&place.folder, "post.md"]))
        {
            return Standing::NotBuilt;
        }
        // A layout that is given by path would not reach a new folder.
        let layout_in = |folder: &str| self.default_value("layout", collection, folder);
        let mut existing = outline.post_folders.iter();
        if layout_in(&place.folder).is_none() && existing.any(|folder| layout_in(folder).is_some())
        {
            return Standing::Unlisted;
        }
        Standing::Listed
    }
}

impl Reading for JekyllSite<'_> {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn markings(&self) -> &'static [Marking] {
        if self.has_polyglot {
            &POLYGLOT_MARKINGS
        } else {
            &ANY_MARKING
        }
    }

    fn rules(&self, place: &Place) -> Rules {
        let parent = self.collections_folder(&self.outline.content);
        let categories = self.categories_above(&place.folder, &parent);
        let is_a_collection =
            categories.is_none() && paths::file_name(&place.section).starts_with('_');
        let collection = if is_a_collection {
            paths::file_name(&place.section).trim_start_matches('_')
        } else {
            "posts"
        };
        let own = self.permalink(collection, &place.folder);
        let mut pattern = own.replace(
            CATEGORIES,
            &paths::join(&[&categories.unwrap_or_default().to_lowercase(), CATEGORIES]),
        );

        let adds_prefix = self.outline.has_closed_languages;
        let is_at_the_root = adds_prefix && place.is_default;
        let prefix = place.prefix_or(if is_at_the_root { "" } else { place.marker() });
        let is_marked_in_name = matches!(place.marking, Marking::Suffix(_));
        let shows_language = pattern
            .split('/')
            .any(|name| name.eq_ignore_ascii_case(&prefix));
        let prefixed = format!("/{prefix}/{pattern}");
        // The plugin pairs a translation with its source by their address. Without it, the two must differ.
        let is_shared = !prefix.is_empty() && !shows_language && !is_marked_in_name;
        let needs_stated_address = if adds_prefix {
            is_marked_in_name
        } else {
            is_shared
        };
        let stated_pattern = if needs_stated_address {
            Some(prefixed.clone())
        } else {
            None
        };
        if adds_prefix {
            pattern = prefixed;
        }
        if is_marked_in_name {
            pattern = pattern.replace(":title", &format!(":title{{}}{}", place.suffix));
        }
        let default_categories = ["categories", "category"]
            .iter()
            .find_map(|key| self.default_value(key, collection, &place.folder));
        Rules {
            standing: if categories.is_some() || is_a_collection {
                self.standing(place, collection)
            } else {
                Standing::NotBuilt
            },
            address_pattern: pattern,
            prefix,
            adds_prefix,
            stated_pattern,
            default_categories: match default_categories {
                Some(Value::Array(names)) => names.iter().map(as_typed).collect(),
                Some(Value::String(names)) => names.split_whitespace().map(str::to_owned).collect(),
                _ => Vec::new(),
            },
            has_dated_names: !is_a_collection,
            files: if is_a_collection {
                PathRules::default()
            } else {
                PathRules::of_patterns(&place.folder, &[DATED_NAME])
            },
            hiding: self.outline.hiding,
            language_key: if self.has_polyglot {
                Some("lang")
            } else {
                None
            },
            ..Rules::default()
        }
    }
}

/// It may be named in the Gemfile alone.
fn has_polyglot(project: Project, settings: &Settings) -> bool {
    let plugins = [settings.texts(&["plugins"]), settings.texts(&["gems"])].concat();
    if plugins.contains(&"jekyll-polyglot") {
        return true;
    }
    !settings.list(&["languages"]).is_empty()
        && project
            .files
            .text(&project.path("Gemfile"))
            .is_some_and(|gemfile| gemfile.contains("jekyll-polyglot"))
}
