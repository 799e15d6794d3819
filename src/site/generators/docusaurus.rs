//! Docusaurus. Every page is MDX, a translation has its source's name under `i18n/`, and a dead link fails the build.

use super::generator::{Generator, Moving, PostNames};
use super::mdx::{self, ReadsMdx};
use super::outline::{ImageAddresses, Outline, Reading};
use super::path_rules::PathRules;
use super::place::{DRAFT, Hiding, Marking, Place, Rules, SiteLanguage, Standing};
use super::project::{Alias, Files, Project};
use super::script::reader::Scripts;
use super::script::value::Value;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::formulas::Math;
use crate::site::text::links::Link;
use regex::{Regex, regex};

const CONFIG_FILES: [&str; 5] = [
    "docusaurus.config.ts",
    "docusaurus.config.mts",
    "docusaurus.config.js",
    "docusaurus.config.mjs",
    "docusaurus.config.cjs",
];
const TRANSLATED_BLOG: &str = "docusaurus-plugin-content-blog";

pub struct Docusaurus;

struct DocusaurusSite {
    root: String,
    blog: String,
    route: String,
    has_a_blog: bool,
    outline: Outline,
}

impl ReadsMdx for Docusaurus {
    const HAS_HEADING_IDS: bool = true;
}

impl Generator for Docusaurus {
    fn name(&self) -> &'static str {
        "Docusaurus"
    }

    fn setting_files(&self) -> &'static Regex {
        regex!(r"^([^/]+/){0,2}docusaurus\.config\.[cm]?[jt]s$")
    }

    fn root_shown_by<'p>(&self, setting_file: &'p str, _: &Files) -> Option<&'p str> {
        Some(paths::parent(setting_file))
    }

    fn read<'a>(&self, project: Project<'a>) -> Result<Box<dyn Reading + 'a>, Problem> {
        Ok(Box::new(DocusaurusSite::read(project)))
    }

    fn builds_mdx(&self) -> bool {
        true
    }

    fn imports_images(&self) -> bool {
        true
    }

    /// A date anywhere in the file's path moves to the front of its address.
    fn placeholder_value(&self, _: &str, names: &PostNames) -> String {
        if let Some(slug) = names.slug {
            return slug.trim_matches('/').to_owned();
        }
        let path = paths::join(&[names.folder, names.whole_file]);
        let dated = regex!(r"^(.*)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*)$");
        dated.replace(&path, "$2/$3/$4/$1$5").into_owned()
    }

    fn build_checks(&self, _: &Link) -> bool {
        true
    }

    fn checks_addresses(&self) -> bool {
        true
    }

    fn falls_back_on_sources(&self) -> bool {
        true
    }

    fn move_live_syntax(&self, piece: &str, from: &str, to: &str) -> Moving {
        mdx::move_imports(piece, from, to)
    }

    fn unsafe_keys(&self) -> &'static [&'static str] {
        &["mdx", "unlisted"]
    }
}

impl DocusaurusSite {
    fn read(project: Project) -> Self {
        let scripts = Scripts::new(project);
        let file = project.first_of(&CONFIG_FILES).unwrap_or_default();
        let config = scripts.configuration(&file);
        let text =
            |value: &Value, keys: &[&str]| scripts.get(value, keys).text().map(str::to_owned);
        let options = blog_options(&scripts, &config);
        let folder = paths::join(&[&text(&options, &["path"]).unwrap_or("blog".into())]);
        let blog = project.path(&folder);

        let default_name = text(&config, &["i18n", "defaultLocale"]).unwrap_or("en".into());
        let locales = scripts.get(&config, &["i18n", "locales"]);
        let mut other_languages = Vec::new();
        for name in locales.items().iter().filter_map(Value::text) {
            if name != default_name {
                other_languages.extend(SiteLanguage::named(name, None));
            }
        }
        let default_language = SiteLanguage::named(&default_name, None);
        let has_slash = scripts.get(&config, &["trailingSlash"]).truth() == Some(true);
        let ending = if has_slash { "/" } else { "" };
        let has_math = project
            .files
            .text(&file)
            .is_some_and(|text| text.contains("remark-math"));
        let built = [
            &format!("{folder}/**"),
            "docs/**",
            "src/pages/**",
            "i18n/**",
            "!**/_*",
            "!**/_*/**",
        ];
        let outline = Outline {
            content: paths::parent(&blog).to_owned(),
            pages: Some(project.path("src/pages")),
            served: vec![project.path("static")],
            built: PathRules::of_patterns(project.root, &built),
            aliases: vec![Alias {
                lead: "@site/".into(),
                target: project.root.to_owned(),
            }],
            post_folders: vec![blog.clone()],
            main_sections: vec![paths::file_name(&blog).to_owned()],
            stated_language: default_language.as_ref().map(|own| own.language.clone()),
            // With one locale, the starter's `en` is often left on a blog in another language.
            default_language: default_language.filter(|_| !other_languages.is_empty()),
            other_languages,
            has_closed_languages: true,
            url: text(&config, &["url"]),
            base: text(&config, &["baseUrl"]),
            page_ending: ending,
            post_ending: ending,
            image_addresses: ImageAddresses::WithoutBase,
            completes_links: true,
            drops_raw_html: true,
            math: if has_math {
                Math::DOLLARS
            } else {
                Math::default()
            },
            hiding: Hiding::Flag(DRAFT),
            ..Outline::default()
        };
        Self {
            root: project.root.to_owned(),
            has_a_blog: !matches!(options, Value::Flag(false)),
            route: text(&options, &["routeBasePath"]).unwrap_or("blog".into()),
            blog,
            outline,
        }
    }

    fn folder_of(&self, language: &SiteLanguage) -> Option<String> {
        let is_built = self
            .outline
            .other_languages
            .iter()
            .any(|own| own.name == language.name);
        is_built.then(|| paths::join(&[&self.root, "i18n", &language.name, TRANSLATED_BLOG]))
    }
}

impl Reading for DocusaurusSite {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn markings(&self) -> &'static [Marking] {
        &[Marking::FolderAbove]
    }

    fn declared_folder(&self, section: &str, language: &SiteLanguage) -> Option<String> {
        self.folder_of(language)
            .filter(|_| section == paths::file_name(&self.blog))
    }

    fn rules(&self, place: &Place) -> Rules {
        let built_from = if place.is_default {
            Some(self.blog.clone())
        } else {
            self.folder_of(&place.language)
        };
        let prefix = place.prefix_or(if place.is_default {
            ""
        } else {
            &place.language.name
        });
        Rules {
            standing: if self.has_a_blog && built_from.as_ref() == Some(&place.folder) {
                Standing::Listed
            } else {
                Standing::NotBuilt
            },
            address_pattern: format!("/{prefix}/{}/:slug", self.route),
            prefix,
            adds_prefix: true,
            hiding: Hiding::Flag(DRAFT),
            ..Rules::default()
        }
    }
}

/// Those of the blog's plug-in where it is listed by itself, and otherwise of the preset's.
fn blog_options(scripts: &Scripts, config: &Value) -> Value {
    let mut found = Value::Nothing;
    for preset in scripts.get(config, &["presets"]).items() {
        if let [_, options] = preset.items() {
            found = scripts.get(options, &["blog"]);
        }
    }
    for plugin in scripts.get(config, &["plugins"]).items() {
        if let [name, options] = plugin.items()
            && name
                .text()
                .is_some_and(|name| name.contains("content-blog"))
            && scripts.get(options, &["id"]).is_nothing()
        {
            found = options.clone();
        }
    }
    found
}
