//! Recognising the generator and its layout from the repository.

use super::config::{BLOG_SECTION, Config, Section};
use super::generator::Generator::{self, Astro, Hugo, Jekyll, VitePress};
use super::language::Language;
use super::layout::{Layout, Shelf};
use super::safe::Dialect;
use super::tree::{self, Tree, join};
use super::{Blog, Problem, regex};
use serde_json::Value;
use std::collections::BTreeMap;

/// Files that configure the site: read for its layout, and searched for mentions of a post.
pub fn is_site_setting(path: &str) -> bool {
    let setting = regex!(
        r"(?x)^([^/]+/){0,2}(
            \.vitepress/((config|locales?|sidebars?)/)?[^/]+\.(m?[jt]s|json)
          | (hugo|config|_config)\.(toml|ya?ml|json)
          | config/_default/[^/]+\.(toml|ya?ml|json)
          | _data/nav[^/]*\.ya?ml
          | astro\.config\.m?[jt]s
          | src/content[./]config\.m?[jt]s
        )$"
    );
    !path.ends_with(".md") && setting.is_match(path) && !is_vendored(path)
}

pub(super) fn is_vendored(path: &str) -> bool {
    path.split('/').any(|name| matches!(name, "node_modules" | "themes" | "vendor" | "_site" | "dist" | ".github"))
}

pub(super) fn layout(
    blog: &Blog,
    tree: &Tree,
    config: &Config,
    settings: &BTreeMap<String, String>,
) -> Result<Layout, Problem> {
    let mut found: Vec<_> = settings.keys().filter_map(|path| recognise(path, tree)).collect();
    found.retain(|(generator, _)| config.generator.is_none_or(|chosen| chosen == *generator));
    found.retain(|(_, root)| {
        config.content.as_ref().is_none_or(|content| format!("{}/", join(&[content])).starts_with(root))
    });
    // A `_config.yml` often sits beside another generator only to configure GitHub Pages.
    found.sort_by_key(|(generator, root)| (*generator == Jekyll, root.len()));
    let fallback = || Some((config.generator?, String::new()));
    let (generator, root) = found.into_iter().next().or_else(fallback).ok_or(Problem::UnknownGenerator)?;
    let own = Settings::read(generator, &root, settings);
    let content = match (&config.content, generator) {
        (Some(given), _) => join(&[given]),
        (None, Astro) => astro_content(&root, tree, settings, &own)?,
        (None, VitePress) => join(&[&root, own.text(&["srcDir"]).unwrap_or_default()]),
        (None, Hugo) => join(&[&root, own.text(&["contentDir"]).unwrap_or("content")]),
        (None, Jekyll) => join(&[&root, own.text(&["source"]).unwrap_or_default()]),
    };
    let static_parent = if matches!(generator, VitePress | Jekyll) { &content } else { &root };
    let static_files = join(&[static_parent, generator.static_folder()]);
    let usual_images = ["images", "assets/images", "assets/img", "img"].map(|name| join(&[&static_files, name]));
    let images = usual_images.iter().find(|folder| tree.has_folder(folder)).unwrap_or(&usual_images[0]);
    let (origin, base) = own.address(blog);
    let finder =
        ShelfFinder { generator, root: &root, content: &content, tree, config, own: &own, source: &blog.languages[0] };
    let sections = config.sections();
    let shelves =
        sections.iter().flat_map(|section| blog.languages.iter().map(|language| finder.shelf(section, language)));
    let shelves: Vec<_> = shelves.collect();
    if let Some(twice) = shared_shelf(&shelves) {
        return Err(Problem::BadConfig(format!("two sections or languages share the folder \"{}\"", twice.folder)));
    }
    let raw_html =
        generator != Hugo || own.get(&["markup", "goldmark", "renderer", "unsafe"]) == Some(&Value::Bool(true));
    let builder_zone = || own.text(&["timezone"]).and_then(|name| jiff::tz::TimeZone::get(name).ok());
    Ok(Layout {
        dialect: Dialect { generator, raw_html },
        images: config.images.as_deref().map_or_else(|| images.clone(), |given| join(&[given])),
        url_zone: (generator == Jekyll).then(|| builder_zone().unwrap_or(jiff::tz::TimeZone::UTC)),
        clean_urls: own.text(&["cleanUrls"]) == Some("true"),
        root,
        content,
        static_files,
        origin,
        base,
        sections,
        shelves,
    })
}

/// The parent of the folder that a collection loads, or else of the posts that are pages.
fn astro_content(
    root: &str,
    tree: &Tree,
    settings: &BTreeMap<String, String>,
    own: &Settings,
) -> Result<String, Problem> {
    let source = join(&[root, own.text(&["srcDir"]).unwrap_or("src")]);
    let (usual, pages) = (join(&[&source, "content"]), join(&[&source, "pages"]));
    let Some((_, collections)) = settings.iter().find(|(path, _)| path.contains("src/content")) else {
        let has_posts =
            |folder: &&String| tree.under(folder).any(|path| path.ends_with(".md") && tree::parent(path) != *folder);
        let advice = "this Astro site has no content collection; name the folder that holds its sections, such as content = \"src/pages\"";
        return [&usual, &pages].into_iter().find(has_posts).cloned().ok_or_else(|| Problem::BadConfig(advice.into()));
    };
    let loaded: Vec<_> = regex!(r#"["'`](?:\./)?(src/[\w/-]+)["'`]"#)
        .captures_iter(collections)
        .map(|found| join(&[root, &found[1]]))
        .collect();
    let elsewhere = loaded.first().filter(|_| loaded.iter().all(|folder| !folder.starts_with(&usual)));
    Ok(elsewhere.map_or(usual, |folder| tree::parent(folder).to_owned()))
}

fn shared_shelf(shelves: &[Shelf]) -> Option<&Shelf> {
    let mut seen = std::collections::HashSet::new();
    shelves.iter().find(|shelf| !seen.insert((&shelf.folder, &shelf.suffix)))
}

/// The generator that a settings file belongs to, and the site's root folder.
fn recognise(path: &str, tree: &Tree) -> Option<(Generator, String)> {
    if let Some((root, _)) = path.split_once(".vitepress/config") {
        return Some((VitePress, join(&[root])));
    }
    let root = path.split_once("config/_default/").map_or(tree::parent(path), |(root, _)| root);
    let generator = match tree::file_name(path).split('.').next()? {
        "astro" => Astro,
        "_config" => Jekyll,
        "hugo" => Hugo,
        "config" if !path.ends_with(['s', 'n']) && tree.has_folder(&join(&[root, "content"])) => Hugo,
        _ => return None,
    };
    Some((generator, join(&[root])))
}

/// The generator's own settings, as far as they can be read without running them.
struct Settings(Value);

impl Settings {
    fn read(generator: Generator, root: &str, files: &BTreeMap<String, String>) -> Self {
        let mut all = serde_json::Map::new();
        for (path, text) in files.iter().filter_map(|(path, text)| Some((tree::inside(path, root)?, text))) {
            let stem = tree::file_name(path).split('.').next().unwrap_or_default();
            let is_script = path.starts_with(".vitepress/config") || stem == "astro";
            let parsed = match generator {
                VitePress | Astro if is_script => Some(script_settings(text)),
                Hugo | Jekyll if path.ends_with(".toml") => toml::from_str(text).ok(),
                Hugo | Jekyll => serde_saphyr::from_str(text).ok(),
                VitePress | Astro => None,
            };
            match parsed {
                Some(Value::Object(top)) if is_script || matches!(stem, "hugo" | "config" | "_config") => {
                    all.extend(top)
                }
                Some(part) => drop(all.insert(stem.to_owned(), part)),
                None => {}
            }
        }
        Self(all.into())
    }

    fn get(&self, path: &[&str]) -> Option<&Value> {
        path.iter().try_fold(&self.0, |table, name| {
            table.as_object()?.iter().find_map(|(key, value)| key.eq_ignore_ascii_case(name).then_some(value))
        })
    }

    fn text(&self, path: &[&str]) -> Option<&str> {
        self.get(path)?.as_str()
    }

    /// The origin and base path. `BLOG_URL` comes first, and the site's own settings fill in what it leaves out.
    fn address(&self, blog: &Blog) -> (Option<String>, String) {
        let stated = ["baseURL", "url", "site"].iter().find_map(|key| url::Url::parse(self.text(&[key])?).ok());
        let own_base =
            ["base", "baseurl"].iter().find_map(|key| self.text(&[key]).filter(|base| !base.contains("://")));
        let bases = [blog.url.as_ref().map(url::Url::path), own_base, stated.as_ref().map(url::Url::path)];
        let base = bases.into_iter().flatten().map(|base| join(&[base])).find(|base| !base.is_empty());
        let origin = blog.url.as_ref().or(stated.as_ref()).map(|url| url.origin().ascii_serialization());
        (origin, base.map(|base| format!("/{base}")).unwrap_or_default())
    }
}

/// Literal values of the few keys that matter, from a JavaScript configuration.
fn script_settings(script: &str) -> Value {
    let script = regex!(r"(?m)^\s*//.*$").replace_all(script, "");
    let setting = regex!(r#"\b(srcDir|base|site|cleanUrls)\s*:\s*(?:['"`]([^'"`$]*)['"`]|(true))"#);
    // A sidebar has `base` keys of its own, deeper down.
    let is_top_level = |at: usize| script[..at].matches('{').count() <= script[..at].matches('}').count() + 1;
    let top_level = setting.captures_iter(&script).filter(|found| is_top_level(found.get_match().start()));
    let mut settings: Value = top_level.map(|found| found.extract().1).map(|[key, value]| (key, value)).collect();
    if let Some(rewrite) = regex!(r#"['"]([\w-]+)/:\w+\*['"]\s*:\s*['"]:\w+\*['"]"#).captures(&script) {
        settings["servedAtRoot"] = rewrite[1].into();
    }
    settings
}

struct ShelfFinder<'a> {
    generator: Generator,
    root: &'a str,
    content: &'a str,
    tree: &'a Tree,
    config: &'a Config,
    own: &'a Settings,
    source: &'a Language,
}

impl ShelfFinder<'_> {
    fn shelf(&self, section: &Section, language: &Language) -> Shelf {
        let given = self.config.languages.iter().find(|(tag, _)| Language::parse(tag).as_ref() == Some(language));
        let given = given.map(|(_, given)| given.clone()).unwrap_or_default();
        let name = self.section_folder(section);
        let (folder, suffix, prefix) = self.place(language, &name);
        let folder = match given.folder {
            Some(pattern) if pattern.contains("{section}") => join(&[&pattern.replace("{section}", &name)]),
            Some(parent) => self.posts_in(&parent, &name),
            None => folder,
        };
        let prefix = given.url_prefix.unwrap_or(prefix);
        let jekyll = jekyll_permalink(self.own);
        let url = match (&section.url, self.generator) {
            (Some(pattern), _) => format!("/{prefix}/{pattern}"),
            (None, VitePress) => {
                let route = tree::inside(&folder, self.content).unwrap_or(&folder);
                format!(
                    "/{}/:slug",
                    self.own.text(&["servedAtRoot"]).and_then(|parent| tree::inside(route, parent)).unwrap_or(route)
                )
            }
            (None, Astro) => format!("/{}/:slug/", tree::inside(&folder, self.content).unwrap_or(&folder)),
            (None, Hugo) => {
                let pattern = self.own.text(&["permalinks", &name]).or(self.own.text(&["permalinks", "page", &name]));
                let pattern =
                    pattern.unwrap_or("/:section/:path/").replace(":sections", &name).replace(":section", &name);
                match self.own.get(&["uglyURLs"]) == Some(&Value::Bool(true)) {
                    true => format!("/{prefix}/{}.html", pattern.trim_end_matches('/')),
                    false => format!("/{prefix}/{pattern}"),
                }
            }
            (None, Jekyll) if jekyll.contains(":categories") => {
                jekyll.replace(":categories", &join(&[&prefix, &name, ":categories"]))
            }
            (None, Jekyll) => format!("/{prefix}/{jekyll}"),
        };
        Shelf {
            section: section.name.clone(),
            language: language.clone(),
            folder,
            suffix: given.suffix.unwrap_or(suffix),
            needs_permalink: self.generator == Jekyll && !prefix.is_empty() && !jekyll.contains(":categories"),
            url,
        }
    }

    /// `/post` follows a blog that keeps its posts under another usual name.
    fn section_folder(&self, section: &Section) -> String {
        let exists = |name: &&str| self.tree.has_folder(&self.place(self.source, name).0);
        let others: &[&str] = if self.generator == Jekyll { &["posts", ""] } else { &["posts", "post"] };
        let usual =
            || [BLOG_SECTION].iter().chain(others).copied().find(exists).filter(|_| section.name == BLOG_SECTION);
        section.folder.clone().unwrap_or_else(|| usual().unwrap_or(&section.name).to_owned())
    }

    /// The folder, the file suffix and the address prefix.
    fn place(&self, language: &Language, section: &str) -> (String, String, String) {
        let spellings = [language.tag().to_owned(), language.tag().to_lowercase(), language.primary().to_owned()];
        let existing = |parent: &str| spellings.iter().find(|name| self.tree.has_folder(&join(&[parent, name])));
        if self.generator == Hugo {
            let key = spellings.iter().find(|key| self.own.get(&["languages", key]).is_some()).unwrap_or(&spellings[1]);
            let key = key.to_lowercase();
            let is_default = match self.own.get(&["languages"]) {
                Some(_) => self.own.text(&["defaultContentLanguage"]).unwrap_or("en").eq_ignore_ascii_case(&key),
                None => language == self.source,
            };
            let unprefixed =
                is_default && self.own.get(&["defaultContentLanguageInSubdir"]) != Some(&Value::Bool(true));
            let prefix = if unprefixed { String::new() } else { key.clone() };
            return match self.own.text(&["languages", &key, "contentDir"]) {
                Some(folder) => (join(&[self.root, folder, section]), String::new(), prefix),
                None if is_default && !self.names_its_files(section, &key) => {
                    (join(&[self.content, section]), String::new(), prefix)
                }
                None => (join(&[self.content, section]), format!(".{key}"), prefix),
            };
        }
        let section_root = self.posts_in(self.content, section);
        let has_language_folders = || self.tree.has_folder(&join(&[&section_root, self.source.tag()]));
        if existing(self.content).is_none() && (existing(&section_root).is_some() || has_language_folders()) {
            return (
                join(&[&section_root, existing(&section_root).unwrap_or(&spellings[0])]),
                String::new(),
                String::new(),
            );
        }
        let prefix =
            existing(self.content).or((language != self.source).then_some(&spellings[0])).cloned().unwrap_or_default();
        (self.posts_in(&join(&[self.content, &prefix]), section), String::new(), prefix)
    }

    /// Whether even the default language's files carry a suffix.
    fn names_its_files(&self, section: &str, key: &str) -> bool {
        self.tree.under(&join(&[self.content, section])).any(|path| path.ends_with(&format!(".{key}.md")))
    }

    fn posts_in(&self, parent: &str, section: &str) -> String {
        join(&[parent, section, if self.generator == Jekyll { "_posts" } else { "" }])
    }
}

fn jekyll_permalink(own: &Settings) -> &str {
    let defaults = own.get(&["defaults"]).and_then(Value::as_array).into_iter().flatten();
    let for_posts = defaults
        .filter(|default| default["scope"]["type"] == "posts")
        .find_map(|default| default["values"]["permalink"].as_str());
    match for_posts.or(own.text(&["collections", "posts", "permalink"])).or(own.text(&["permalink"])) {
        None | Some("date") => "/:categories/:year/:month/:day/:title.html",
        Some("pretty") => "/:categories/:year/:month/:day/:title/",
        Some("ordinal") => "/:categories/:year/:y_day/:title.html",
        Some("none") => "/:categories/:title.html",
        Some(pattern) => pattern,
    }
}
