//! A VitePress site's folders, languages and addresses. It has no notion of a post, so its theme decides what is listed.

use super::rewrites::{self, Rewrite};
use crate::site::generators::outline::{ImageAddresses, Outline, Reading};
use crate::site::generators::path_rules::PathRules;
use crate::site::generators::place::{
    FLAGS, Hiding, Marking, Place, Rules, SiteLanguage, Standing,
};
use crate::site::generators::project::Project;
use crate::site::generators::script::reach::Reach;
use crate::site::generators::script::reader::Scripts;
use crate::site::generators::script::value::Value;
use crate::site::paths;
use crate::site::text::formulas::Math;
use crate::site::text::language::Language;
use regex::regex;
use std::collections::{BTreeMap, BTreeSet};

const CONFIG_FILES: [&str; 8] = [
    ".vitepress/config/index.js",
    ".vitepress/config.js",
    ".vitepress/config/index.ts",
    ".vitepress/config.ts",
    ".vitepress/config/index.mjs",
    ".vitepress/config.mjs",
    ".vitepress/config/index.mts",
    ".vitepress/config.mts",
];
/// A theme with more scripts than this is a program, and the first of them are enough to tell its habits.
const THEME_SCRIPTS: usize = 40;
/// Stands for a post's name while its address is worked out.
const ANY_POST: &str = "ANY-POST";

pub struct VitePressSite<'a> {
    project: Project<'a>,
    rewrites: Vec<Rewrite>,
    /// What the theme's scripts load their lists from, such as `posts/*.md`.
    listed: Vec<String>,
    post_hiding: Hiding,
    outline: Outline,
}

impl<'a> VitePressSite<'a> {
    pub fn read(project: Project<'a>) -> Self {
        let scripts = Scripts::new(project);
        let config = match project.first_of(&CONFIG_FILES) {
            Some(file) => scripts.configuration(&file),
            None => Value::Nothing,
        };
        let mut assumptions = Vec::new();
        let mut setting = |key: &str| {
            let value = match scripts.get(&config, &[key]) {
                Value::Nothing => {
                    let extended = scripts.unwrapped(scripts.get(&config, &["extends"]));
                    scripts.get(&extended, &[key])
                }
                own => own,
            };
            if matches!(
                value,
                Value::Unknown | Value::Call(..) | Value::Function(..)
            ) {
                assumptions.push(format!(
                    "`{key}` is computed when the site is built, and is taken to be unset"
                ));
            }
            value
        };
        let content = project.content_or(setting("srcDir").text().unwrap_or_default());
        let base = setting("base").text().map(str::to_owned);
        let ending = if setting("cleanUrls").truth() == Some(true) {
            ""
        } else {
            ".html"
        };
        let built = built_files(&content, &setting("srcExclude"));
        let mut rewrites = Vec::new();
        for (from, to) in scripts.entries(&setting("rewrites")) {
            rewrites.extend(to.text().and_then(|to| Rewrite::new(&from, to)));
        }
        let stated_language = setting("lang").text().and_then(Language::parse);
        let (root_language, other_languages) = locales(&scripts, &setting("locales"));
        let hostname = scripts.get(&config, &["sitemap", "hostname"]);

        let theme = theme_code(&scripts, project, &content);
        let flag = FLAGS.into_iter().find(|flag| theme.reads(flag.key));
        let listed = theme
            .texts()
            .filter(|text| regex!(r"\*.*\.md$").is_match(text));
        let mut post_folders = project.section_folders(&content, &other_languages);
        post_folders.retain(|folder| paths::file_name(folder) != "public");
        let has_math_plugin = project
            .first_of(&CONFIG_FILES)
            .is_some_and(|file| scripts.imports_package(&file, &["katex", "mathjax"]));
        let has_math =
            has_math_plugin || scripts.get(&config, &["markdown", "math"]).truth() == Some(true);
        let outline = Outline {
            math: if has_math {
                Math::DOLLARS
            } else {
                Math::default()
            },
            served: vec![paths::join(&[&content, "public"]), content.clone()],
            post_folders,
            built,
            default_language: root_language,
            other_languages,
            stated_language,
            url: hostname.text().map(str::to_owned),
            base,
            page_ending: ending,
            post_ending: ending,
            moved: moved_pages(project, &content, &rewrites),
            image_addresses: ImageAddresses::WithoutBase,
            assumptions,
            content,
            ..Outline::default()
        };
        Self {
            project,
            rewrites,
            listed: listed.map(str::to_owned).collect(),
            post_hiding: flag.map_or(Hiding::Rename, Hiding::RenameDespite),
            outline,
        }
    }

    fn standing(&self, place: &Place, inside: &str) -> Standing {
        if !self
            .outline
            .built
            .admit(&paths::join(&[&place.folder, "post.md"]))
        {
            return Standing::NotBuilt;
        }
        // A script may count from the source folder, or from the repository's root.
        let is_listed_by = |pattern: &String| {
            let rules = PathRules::of_patterns("", &[pattern]);
            [inside, &place.folder]
                .iter()
                .any(|folder| rules.admit(&paths::join(&[folder, "post.md"])))
        };
        if self.listed.is_empty() || self.listed.iter().any(is_listed_by) {
            Standing::Listed
        } else {
            Standing::Unlisted
        }
    }

    /// An index is a post only where no other page shares its folder.
    fn section_indexes(&self, folder: &str) -> BTreeSet<String> {
        let mut pages_below = BTreeMap::<&str, usize>::new();
        for page in self.project.pages_under(folder) {
            for above in paths::ancestors(paths::parent(page)) {
                *pages_below.entry(above).or_default() += 1;
            }
        }
        let shared = pages_below.into_iter().filter(|(_, pages)| *pages > 1);
        shared
            .map(|(above, _)| format!("{above}/index.md"))
            .collect()
    }
}

impl Reading for VitePressSite<'_> {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn markings(&self) -> &'static [Marking] {
        &[
            Marking::FolderAbove,
            Marking::FolderInside,
            Marking::Suffix('.'),
        ]
    }

    fn rules(&self, place: &Place) -> Rules {
        let inside = paths::inside(&place.folder, &self.outline.content).unwrap_or(&place.folder);
        let file = paths::join(&[inside, &format!("{ANY_POST}{}.md", place.suffix)]);
        let served_as = rewrites::apply(&self.rewrites, &file);
        let is_above = place.marking == Marking::FolderAbove;
        Rules {
            standing: self.standing(place, inside),
            address_pattern: format!("/{}", paths::stem(&served_as).replace(ANY_POST, ":slug")),
            prefix: place.prefix_or(if is_above { place.marker() } else { "" }),
            files: PathRules::default().without_files(self.section_indexes(&place.folder)),
            hiding: self.post_hiding,
            ..Rules::default()
        }
    }
}

fn built_files(content: &str, excluded: &Value) -> PathRules {
    let mut patterns = Vec::new();
    for pattern in excluded.items().iter().filter_map(Value::text) {
        patterns.push(format!("!{pattern}"));
        patterns.push(format!("!{pattern}/**"));
    }
    PathRules::of_patterns(content, &patterns)
}

/// The root's language where it is stated, and the others.
fn locales(scripts: &Scripts, table: &Value) -> (Option<SiteLanguage>, Vec<SiteLanguage>) {
    let mut root = None;
    let mut others = Vec::new();
    for (key, locale) in scripts.entries(table) {
        let code = scripts.get(&locale, &["lang"]);
        if key == "root" {
            let language = code.text().and_then(Language::parse);
            root = language.map(|language| SiteLanguage::of(language.simplest()));
            continue;
        }
        // Such a locale is only a link to another site.
        let link = scripts.get(&locale, &["link"]);
        if !link.text().is_some_and(|link| link.contains("://")) {
            others.extend(SiteLanguage::named(key.trim_matches('/'), code.text()));
        }
    }
    (root, others)
}

fn moved_pages(project: Project, content: &str, rewrites: &[Rewrite]) -> BTreeMap<String, String> {
    let mut moved = BTreeMap::new();
    if rewrites.is_empty() {
        return moved;
    }
    for page in project.pages_under(content) {
        let inside = paths::inside(page, content).unwrap_or(page);
        let served_as = rewrites::apply(rewrites, inside);
        if served_as != inside {
            moved.insert(page.to_owned(), served_as);
        }
    }
    moved
}

/// The theme's own scripts, and data loaders wherever they are.
fn theme_code(scripts: &Scripts, project: Project, content: &str) -> Reach {
    let folder = project.path(".vitepress");
    let own = project.tree().under(&folder).filter(|path| {
        regex!(r"\.m?[jt]s$").is_match(path) && !paths::passes_through(path, &["cache", "dist"])
    });
    let loaders = project
        .tree()
        .under(content)
        .filter(|path| !paths::is_markdown(path) && regex!(r"\.data\.m?[jt]s$").is_match(path));
    let is_configuration = |path: &&str| {
        paths::inside(path, &folder).is_some_and(|inside| inside.starts_with("config"))
    };
    let mut starts = Vec::new();
    for path in loaders
        .chain(own)
        .filter(|path| !is_configuration(path))
        .take(THEME_SCRIPTS)
    {
        if let Some(module) = scripts.module(path) {
            starts.extend(module.body.expressions().map(|node| module.defer(node)));
        }
    }
    Reach::of(scripts, starts)
}
