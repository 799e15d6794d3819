//! An Eleventy site's folders, addresses and copied files.

use super::data_files::DataFiles;
use super::site_code::{SiteCode, without_comments};
use crate::site::generators::outline::{ImageAddresses, Outline, Reading};
use crate::site::generators::path_rules::PathRules;
use crate::site::generators::place::{Marking, Place, Rules, Standing};
use crate::site::generators::project::Project;
use crate::site::generators::script::reader::Scripts;
use crate::site::generators::script::value::Value;
use crate::site::paths;
use crate::site::text::formulas::Math;
use regex::{Regex, regex};

const CONFIG_FILES: [&str; 4] = [
    ".eleventy.js",
    "eleventy.config.js",
    "eleventy.config.mjs",
    "eleventy.config.cjs",
];
const NEVER_BUILT: [&str; 5] = [
    "!**/_includes/**",
    "!**/_layouts/**",
    "!**/_data/**",
    "!_site/**",
    "!README.md",
];

pub struct EleventySite<'a> {
    project: Project<'a>,
    outline: Outline,
    site_code: SiteCode,
    data_files: DataFiles<'a>,
}

/// A folder that the build copies, and where its files then are below the site's root.
struct CopiedFolder {
    from: String,
    to: String,
}

impl<'a> EleventySite<'a> {
    pub fn read(project: Project<'a>) -> Self {
        let scripts = Scripts::new(project);
        let file = project.first_of(&CONFIG_FILES).unwrap_or_default();
        // Most settings are made by calls, which are found in the text.
        let code = without_comments(project.files.text(&file).unwrap_or_default());
        let site_code = SiteCode::read(project, &file);
        let packages = project
            .files
            .text(&project.path("package.json"))
            .unwrap_or_default();
        let setting = |keys: &[&str]| match scripts.get(&scripts.export(&file, "config"), keys) {
            Value::Nothing => scripts.get(&scripts.configuration(&file), keys),
            named => named,
        };
        let stated_input = setting(&["dir", "input"]);
        let input = first_group(
            regex!(r#"eleventy\b[^"&|;]*--input[= ]([\w./-]+)"#),
            packages,
        )
        .or(first_group(
            regex!(r#"setInputDirectory\(\s*["']([^"']+)"#),
            &code,
        ))
        .or(stated_input.text())
        .or(first_group(regex!(r#"\binput:\s*["']([^"']+)"#), &code));
        let content = project.content_or(input.unwrap_or_default());
        let mut outline = Outline {
            post_folders: project.section_folders(&content, &[]),
            built: PathRules::of_patterns(&content, &NEVER_BUILT),
            base: setting(&["pathPrefix"]).text().map(str::to_owned),
            page_ending: "/",
            post_ending: "/",
            completes_links: code.contains("HtmlBasePlugin"),
            runs_no_templates: regex!(r"markdownTemplateEngine:\s*false").is_match(&code),
            math: if regex!("katex|mathjax").is_match(packages) {
                Math::DOLLARS
            } else {
                Math::default()
            },
            hiding: site_code.hiding_in(&content),
            content,
            ..Outline::default()
        };
        outline
            .post_folders
            .retain(|folder| !paths::file_name(folder).starts_with('_'));
        if outline.completes_links {
            outline.image_addresses = ImageAddresses::WithoutBase;
        }
        place_photos(project, &code, &mut outline);
        Self {
            project,
            data_files: DataFiles::new(project, &outline.content),
            outline,
            site_code,
        }
    }

    fn has_pages_at(&self, place: &Place) -> bool {
        let mut pages = self.project.pages_under(&place.folder);
        pages.any(|page| paths::stem(paths::shown(page)).ends_with(&place.suffix))
    }
}

impl Reading for EleventySite<'_> {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    /// A folder inside the section's own inherits its layout and tags.
    fn markings(&self) -> &'static [Marking] {
        &[
            Marking::FolderInside,
            Marking::FolderAbove,
            Marking::Suffix('.'),
        ]
    }

    fn rules(&self, place: &Place) -> Rules {
        let inside = paths::inside(&place.folder, &self.outline.content).unwrap_or_default();
        let by_path = format!("/{inside}/:path{{}}{}/", place.suffix);
        let permalink = self.data_files.permalink(&place.folder);
        let given = &permalink.value;
        let read = given
            .text()
            .and_then(|template| pattern_of(template, inside, &place.suffix));
        let stated_pattern = match &read {
            _ if given.is_nothing() || permalink.is_imposed => None,
            // A title may have no letter that its slug keeps, and a name is the same in every language.
            Some(pattern)
                if !pattern.contains(":stem")
                    && (pattern.contains(":title") || !place.is_default) =>
            {
                let language = if place.is_default {
                    ""
                } else {
                    &place.language.name
                };
                Some(format!(
                    "/{language}/{}",
                    pattern.replace(":title", ":name")
                ))
            }
            Some(_) => None,
            None => Some(by_path.clone()),
        };
        let uses_the_older_filter = given
            .text()
            .is_some_and(|template| regex!(r"\|\s*slug\b").is_match(template));
        // A new folder would have no layout, and be in no list.
        let has_layout = |folder: &String| self.data_files.has_layout(folder);
        let is_new = self.project.pages_under(&place.folder).next().is_none();
        let is_set_apart = is_new
            && place.marking != Marking::FolderInside
            && self.outline.post_folders.iter().any(has_layout);
        let may_clash = !place.is_default
            && !permalink.tells_translations_apart(&place.suffix)
            && !self.has_pages_at(place);
        let is_a_bare_translation = !place.is_default && is_set_apart && !has_layout(&place.folder);
        Rules {
            standing: if matches!(given, Value::Flag(false)) || may_clash || is_a_bare_translation {
                Standing::NotBuilt
            } else if is_set_apart {
                Standing::Unlisted
            } else {
                Standing::Listed
            },
            has_computed_addresses: !given.is_nothing() && read.is_none(),
            ignores_stated_addresses: permalink.is_imposed,
            has_own_title_slugs: self.site_code.replaces_slugify || uses_the_older_filter,
            address_pattern: read.unwrap_or(by_path),
            prefix: place.prefix_or(place.marker()),
            stated_pattern,
            hiding: self.site_code.hiding_in(&place.folder),
            ..Rules::default()
        }
    }
}

/// `None` for a template that uses more than a page's name and title.
fn pattern_of(template: &str, folder: &str, suffix: &str) -> Option<String> {
    let variables = [
        (
            regex!(r"\{\{\s*page\.fileSlug\s*(\|\s*slug(ify)?\s*)?\}\}"),
            format!(":name{{}}{suffix}"),
        ),
        (
            regex!(r"\{\{\s*page\.filePathStem\s*\}\}"),
            format!("/{folder}/:stem{{}}{suffix}"),
        ),
        (
            regex!(r"\{\{\s*title\s*\|\s*slug(ify)?\s*\}\}"),
            ":title{}".to_owned(),
        ),
    ];
    let mut pattern = format!("/{}", template.trim_end_matches("index.html"));
    for (variable, placeholder) in variables {
        pattern = variable
            .replace_all(&pattern, regex::NoExpand(&placeholder))
            .into_owned();
    }
    (!regex!(r"\{[{%]").is_match(&pattern)).then_some(pattern)
}

fn place_photos(project: Project, code: &str, outline: &mut Outline) {
    let copied = copied_folders(project, code, &outline.content);
    let mut roots = Vec::new();
    for folder in &copied {
        roots.extend(
            folder
                .from
                .strip_suffix(&folder.to)
                .map(|root| paths::join(&[root])),
        );
    }
    // The plug-in, or a pattern such as `**/*.jpg`, takes an image from anywhere in the input folder.
    let takes_any_image =
        regex!(r"ImageTransformPlugin|addPassthroughCopy\([^)]*\*\*/\*\.[^)]*jpe?g").is_match(code);
    let for_photos = regex!(r"(^|/)(images?|img|photos|media|uploads|assets|static|public)$");
    let keeps_its_name = |folder: &&CopiedFolder| folder.from.ends_with(&folder.to);
    let chosen = copied
        .iter()
        .filter(keeps_its_name)
        .find(|folder| folder.to.is_empty() || for_photos.is_match(&folder.to));
    let mut first = outline.content.clone();
    match chosen {
        _ if takes_any_image => {}
        Some(folder) => {
            first = paths::join(&[&folder.from[..folder.from.len() - folder.to.len()]]);
            outline.image_folder = (!folder.to.is_empty()).then(|| folder.from.clone());
        }
        None => outline.serves_no_photos = true,
    }
    outline.served = [vec![first], roots].concat();
}

fn copied_folders(project: Project, code: &str, input: &str) -> Vec<CopiedFolder> {
    let mut folders = Vec::new();
    for call in regex!(r"addPassthroughCopy\(([^)]*)\)").captures_iter(code) {
        for entry in regex!(r#"(?:["'`]([^"'`*]+)["'`]|\b(\w+))(?:\s*:\s*["'`]([^"'`]*)["'`])?"#)
            .captures_iter(&call[1])
        {
            let from = project.path(
                entry
                    .get(1)
                    .or(entry.get(2))
                    .map_or("", |name| name.as_str()),
            );
            let to = match entry.get(3) {
                Some(to) => paths::join(&[to.as_str()]),
                None if entry.get(1).is_none() => continue,
                None => paths::inside(&from, input)
                    .or(paths::inside(&from, project.root))
                    .unwrap_or(&from)
                    .to_owned(),
            };
            if !project.tree().has(&from) {
                folders.push(CopiedFolder { from, to });
            }
        }
    }
    folders
}

fn first_group<'t>(pattern: &Regex, text: &'t str) -> Option<&'t str> {
    Some(pattern.captures(text)?.get(1)?.as_str())
}
