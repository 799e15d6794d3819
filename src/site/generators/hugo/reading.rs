//! A Hugo site's sections, languages and addresses.

use super::{configuration, permalinks};
use crate::site::generators::outline::{ImageAddresses, Outline, Reading};
use crate::site::generators::path_rules::PathRules;
use crate::site::generators::place::{
    DRAFT, Hiding, Marking, Place, Rules, SiteLanguage, Standing,
};
use crate::site::generators::project::Project;
use crate::site::generators::settings::{self, Settings};
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::formulas::Math;
use crate::site::text::language::Language;
use jiff::tz::TimeZone;
use regex::Regex;
use serde_json::Value;
use std::collections::BTreeSet;

const USUAL_TAXONOMIES: [&str; 2] = ["tags", "categories"];

pub struct HugoSite<'a> {
    project: Project<'a>,
    settings: Settings,
    mounts: Vec<Mount>,
    outline: Outline,
}

/// A folder that Hugo takes for its content folder, or for a part of it.
struct Mount {
    source: String,
    /// Inside the content.
    target: String,
    language: Option<String>,
}

impl<'a> HugoSite<'a> {
    pub fn read(project: Project<'a>) -> Result<Self, Problem> {
        let settings = configuration::read(project)?;
        let mut site = Self {
            mounts: content_mounts(project, &settings),
            project,
            settings,
            outline: Outline::default(),
        };
        site.outline = site.describe();
        Ok(site)
    }

    fn describe(&self) -> Outline {
        let settings = &self.settings;
        let content = self.content_of(None);
        let own_content = self.content_of(Some(self.default_key()));
        let mut other_languages = self.languages();
        let default_language = other_languages
            .iter()
            .position(|own| own.name.eq_ignore_ascii_case(self.default_key()))
            .map(|position| other_languages.remove(position));
        let static_folders = settings.texts(&["staticDir"]);
        let static_folder = self
            .project
            .path(static_folders.first().unwrap_or(&"static"));
        let adds_base = settings.is_on(&["canonifyURLs"]) || settings.is_on(&["relativeURLs"]);
        let url = settings.text(&["baseURL"]).map(str::to_owned);
        Outline {
            hides_future_posts: !settings.is_on(&["buildFuture"]),
            served: vec![
                static_folder,
                own_content.clone(),
                self.project.path("assets"),
            ],
            built: PathRules::default().without_files(self.unbuilt_files()),
            post_folders: self.sections(&own_content),
            main_sections: self.main_sections(),
            default_language,
            other_languages,
            has_closed_languages: true,
            stated_language: self.stated_language(),
            base: url.clone().filter(|url| !url.contains("//")),
            url,
            page_ending: if settings.is_on(&["uglyURLs"]) {
                ".html"
            } else {
                "/"
            },
            zone: settings
                .text(&["timeZone"])
                .and_then(|name| TimeZone::get(name).ok()),
            image_addresses: if adds_base {
                ImageAddresses::WithoutBase
            } else {
                ImageAddresses::WithBase
            },
            drops_raw_html: !settings.is_on(&["markup", "goldmark", "renderer", "unsafe"]),
            hiding: if settings.is_on(&["buildDrafts"]) {
                Hiding::Rename
            } else {
                Hiding::Flag(DRAFT)
            },
            math: self.math(),
            shows_callouts: self
                .project
                .tree()
                .under(self.project.root)
                .any(|path| paths::file_name(path).starts_with("render-blockquote")),
            assumptions: self.assumptions(),
            content,
            ..Outline::default()
        }
    }

    /// Without this extension a formula is Markdown, and reaches the browser's own renderer only if it is escaped.
    fn math(&self) -> Math {
        let extension = self
            .settings
            .get(&["markup", "goldmark", "extensions", "passthrough"]);
        if *settings::field(extension, "enable") != true {
            return Math::default();
        }
        let delimiters = settings::field(extension, "delimiters").to_string();
        Math {
            dollars: delimiters.contains(r#""$""#),
            double_dollars: delimiters.contains("$$"),
            brackets: delimiters.contains(r"\\(") || delimiters.contains(r"\\["),
            is_unescaped: true,
        }
    }

    fn assumptions(&self) -> Vec<String> {
        let mut assumptions = Vec::new();
        if self.settings.get(&["permalinks"]).to_string().contains('[') {
            assumptions.push("a permalink is a list or a slice, which is not read; give the section's url in oncepress.toml".into());
        }
        if !self.settings.get(&["cascade"]).is_null() {
            assumptions.push("`cascade` is taken to change no address and to hide no post".into());
        }
        assumptions
    }

    fn default_key(&self) -> &str {
        self.settings
            .text(&["defaultContentLanguage"])
            .unwrap_or("en")
    }

    /// By their weight, without those that are switched off.
    fn languages(&self) -> Vec<SiteLanguage> {
        let settings = &self.settings;
        let disabled = settings.texts(&["disableLanguages"]);
        let mut keys = settings.keys(&["languages"]);
        keys.sort_by_key(|key| settings.get(&["languages", key, "weight"]).as_i64());
        let mut languages = Vec::new();
        for key in keys {
            let is_disabled = settings.is_on(&["languages", key, "disabled"])
                || disabled.iter().any(|own| own.eq_ignore_ascii_case(key));
            let code = settings
                .text(&["languages", key, "locale"])
                .or(settings.text(&["languages", key, "languageCode"]));
            if !is_disabled {
                languages.extend(SiteLanguage::named(key, code));
            }
        }
        languages
    }

    fn stated_language(&self) -> Option<Language> {
        let keys = ["defaultContentLanguage", "locale", "languageCode"];
        keys.iter()
            .find_map(|key| Language::parse(self.settings.text(&[key])?))
    }

    fn mounts_of(&self, language: Option<&str>) -> impl Iterator<Item = &Mount> {
        let is_its_own = |mount: &&Mount| match (&mount.language, language) {
            (Some(own), Some(wanted)) => own.eq_ignore_ascii_case(wanted),
            _ => false,
        };
        let own: Vec<_> = self.mounts.iter().filter(is_its_own).collect();
        let shared = self.mounts.iter().filter(|mount| mount.language.is_none());
        own.into_iter().chain(shared)
    }

    fn content_of(&self, language: Option<&str>) -> String {
        let own = language.and_then(|key| self.settings.text(&["languages", key, "contentDir"]));
        if let Some(folder) = own {
            return self.project.path(folder);
        }
        match self
            .mounts_of(language)
            .find(|mount| mount.target.is_empty())
        {
            Some(mount) => mount.source.clone(),
            None => self
                .project
                .content_or(self.settings.text(&["contentDir"]).unwrap_or("content")),
        }
    }

    /// Each as a folder of the shared content, wherever its files really are.
    fn sections(&self, own_content: &str) -> Vec<String> {
        let mut names = BTreeSet::new();
        for folder in self.project.folders_with_pages(own_content) {
            names.insert(paths::file_name(&folder).to_owned());
        }
        names.extend(self.mounts.iter().map(|mount| mount.target.clone()));
        let taxonomies = self.settings.get(&["taxonomies"]).as_object();
        let plurals = taxonomies.into_iter().flat_map(|table| table.values());
        for taxonomy in plurals.filter_map(Value::as_str).chain(USUAL_TAXONOMIES) {
            names.remove(taxonomy);
        }
        names.remove("");
        let content = self.content_of(None);
        names
            .iter()
            .map(|name| paths::join(&[&content, name]))
            .collect()
    }

    fn main_sections(&self) -> Vec<String> {
        let language = self.default_key();
        let places: [&[&str]; 4] = [
            &["languages", language, "params", "mainSections"],
            &["languages", language, "mainSections"],
            &["mainSections"],
            &["params", "mainSections"],
        ];
        let mut named = places.iter().map(|path| self.settings.texts(path));
        let names = named.find(|names| !names.is_empty()).unwrap_or_default();
        names.into_iter().map(str::to_owned).collect()
    }

    /// Markdown inside a bundle is a resource of that page, and a language that is switched off has no pages.
    fn unbuilt_files(&self) -> BTreeSet<String> {
        let pages: Vec<_> = self.project.pages_under(self.project.root).collect();
        let is_an_index = |page: &&str| paths::base_name(page) == "index";
        let mut bundles: BTreeSet<_> = pages
            .iter()
            .copied()
            .filter(is_an_index)
            .map(paths::parent)
            .collect();
        let mut contents = vec![self.content_of(None)];
        let mut switched_off = Vec::new();
        let languages = self.languages();
        for key in self.settings.keys(&["languages"]) {
            contents.push(self.content_of(Some(key)));
            if languages.iter().all(|own| own.name != key) {
                switched_off.push(format!(".{key}.md"));
            }
        }
        bundles.retain(|folder| {
            contents
                .iter()
                .all(|content| paths::inside(content, folder).is_none() && content != folder)
        });
        let patterns = self.settings.texts(&["ignoreFiles"]);
        let ignored: Vec<_> = patterns
            .iter()
            .filter_map(|own| Regex::new(own).ok())
            .collect();

        let mut unbuilt = BTreeSet::new();
        for page in pages {
            let own_folder = paths::parent(page);
            let above = if is_an_index(&page) {
                paths::parent(own_folder)
            } else {
                own_folder
            };
            let is_a_resource = paths::ancestors(above).any(|folder| bundles.contains(folder));
            if is_a_resource
                || switched_off.iter().any(|ending| page.ends_with(ending))
                || ignored
                    .iter()
                    .any(|pattern| pattern.is_match(&format!("/{page}")))
            {
                unbuilt.insert(page.to_owned());
            }
        }
        unbuilt
    }

    fn standing(&self, place: &Place) -> Standing {
        let mut declared = self
            .outline
            .default_language
            .iter()
            .chain(&self.outline.other_languages);
        let is_declared = declared.any(|own| own.name.eq_ignore_ascii_case(&place.language.name));
        if !place.is_default && !is_declared {
            return Standing::NotBuilt;
        }
        // Unless it is told otherwise, Hugo lists its largest section alone.
        if self.outline.main_sections.contains(&place.section) {
            Standing::Listed
        } else {
            Standing::Unlisted
        }
    }
}

impl Reading for HugoSite<'_> {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn markings(&self) -> &'static [Marking] {
        &[Marking::Suffix('.')]
    }

    /// Hugo takes `index.en-GB` for the bundle's name, and builds the post at an address made of it.
    fn name_in_a_suffix(&self, language: &SiteLanguage) -> String {
        language.name.to_lowercase()
    }

    fn declared_folder(&self, section: &str, language: &SiteLanguage) -> Option<String> {
        let key = Some(language.name.as_str());
        if let Some(mount) = self.mounts_of(key).find(|mount| mount.target == section) {
            return Some(mount.source.clone());
        }
        let content = self.content_of(key);
        if content == self.outline.content {
            return None;
        }
        Some(paths::join(&[&content, section]))
    }

    fn rules(&self, place: &Place) -> Rules {
        let settings = &self.settings;
        let key = place.language.name.to_lowercase();
        let own_site = settings.text(&["languages", &key, "baseURL"]);
        let is_multilingual = !self.outline.other_languages.is_empty();
        let is_in_a_folder =
            !place.is_default || settings.is_on(&["defaultContentLanguageInSubdir"]);
        let own_key = if is_multilingual || !place.is_default {
            &key
        } else {
            self.default_key()
        };
        let prefix = place.prefix_or(if is_in_a_folder && own_site.is_none() {
            own_key
        } else {
            ""
        });
        Rules {
            standing: self.standing(place),
            address_pattern: format!("/{prefix}/{}", permalinks::pattern(settings, place)),
            prefix,
            own_site: own_site.map(str::to_owned),
            has_dated_names: settings
                .texts(&["frontmatter", "date"])
                .contains(&":filename"),
            hiding: self.outline.hiding,
            keeps_case: settings.is_on(&["disablePathToLower"]),
            drops_accents: settings.is_on(&["removePathAccents"]),
            obeys_build_options: true,
            obeys_expiry: !settings.is_on(&["buildExpired"]),
            ..Rules::default()
        }
    }
}

fn content_mounts(project: Project, settings: &Settings) -> Vec<Mount> {
    let mut mounts = Vec::new();
    for mount in settings.list(&["module", "mounts"]) {
        let text = |key| settings::field(mount, key).as_str();
        let target = paths::join(&[text("target").unwrap_or_default()]);
        let inside = if target == "content" {
            Some("")
        } else {
            paths::inside(&target, "content")
        };
        let in_matrix = mount["sites"]["matrix"]["languages"][0].as_str();
        if let (Some(source), Some(inside)) = (text("source"), inside) {
            mounts.push(Mount {
                source: project.path(source),
                target: inside.to_owned(),
                language: text("lang").or(in_matrix).map(str::to_owned),
            });
        }
    }
    mounts
}
