//! A Hexo site's posts, languages and addresses. It has one folder of posts, and no sections.

use crate::site::generators::outline::{ImageAddresses, Outline, Reading};
use crate::site::generators::path_rules::PathRules;
use crate::site::generators::place::{Hiding, Marking, Place, Rules, Standing, UNPUBLISHED};
use crate::site::generators::project::Project;
use crate::site::generators::settings::Settings;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::formulas::Math;
use crate::site::text::language::Language;
use jiff::tz::TimeZone;
use regex::regex;

pub const POSTS_FOLDER: &str = "_posts";
const USUAL_PERMALINK: &str = ":year/:month/:day/:title/";

pub struct HexoSite {
    settings: Settings,
    outline: Outline,
}

impl HexoSite {
    pub fn read(project: Project) -> Result<Self, Problem> {
        let mut settings = Settings::default();
        if let Some(file) = project.first_of(&["_config.yml", "_config.yaml"]) {
            settings.add_file(project, &file, &[])?;
        }
        let content = project.content_or(settings.text(&["source_dir"]).unwrap_or("source"));
        let mut skipped = vec![
            "!_drafts/**".to_owned(),
            "!_data/**".into(),
            "!*/**/_*".into(),
            "!*/**/_*/**".into(),
        ];
        for pattern in settings.texts(&["skip_render"]) {
            skipped.push(format!("!{pattern}"));
        }
        let packages = project
            .files
            .text(&project.path("package.json"))
            .unwrap_or_default();
        let has_math = regex!(r"katex|mathjax|hexo-math|renderer-pandoc").is_match(packages);
        let outline = Outline {
            served: vec![content.clone()],
            post_folders: vec![paths::join(&[&content, POSTS_FOLDER])],
            main_sections: vec![String::new()],
            built: PathRules::of_patterns(&content, &skipped),
            // The rest of a list are only what the theme's own words fall back on.
            stated_language: settings
                .texts(&["language"])
                .first()
                .and_then(|name| Language::parse(name)),
            url: settings.text(&["url"]).map(str::to_owned),
            base: settings.text(&["root"]).map(str::to_owned),
            page_ending: ".html",
            post_ending: "/",
            zone: settings
                .text(&["timezone"])
                .and_then(|name| TimeZone::get(name).ok()),
            has_asset_folders: settings.is_on(&["post_asset_folder"]),
            image_addresses: ImageAddresses::WithoutBase,
            math: if has_math {
                Math::DOLLARS
            } else {
                Math::default()
            },
            content,
            ..Outline::default()
        };
        Ok(Self { settings, outline })
    }
}

impl Reading for HexoSite {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn markings(&self) -> &'static [Marking] {
        &[
            Marking::FolderInside,
            Marking::Suffix('.'),
            Marking::Suffix('-'),
        ]
    }

    fn rules(&self, place: &Place) -> Rules {
        let settings = &self.settings;
        let posts = &self.outline.post_folders[0];
        let inside = paths::inside(&place.folder, posts);
        let file_name = settings.text(&["new_post_name"]).unwrap_or_default();
        let permalink = settings.text(&["permalink"]).unwrap_or(USUAL_PERMALINK);
        let names_its_language =
            file_name.starts_with(":lang/") && inside.is_some_and(|inside| !inside.is_empty());
        let in_title = if names_its_language {
            ""
        } else {
            inside.unwrap_or_default()
        };
        let title = paths::join(&[in_title, &format!(":title{{}}{}", place.suffix)]);
        let with_names = |permalink: &str| {
            let pattern = permalink
                .replace(":title", &title)
                .replace(":name", &format!(":name{{}}{}", place.suffix));
            format!("/{}", pattern.replace(":lang", &place.language.name))
        };
        // Only the build knows an id or a hash, and a name alone would be the same in every language.
        let is_unknowable = regex!(r":(id|hash|hour|minute|second)\b").is_match(permalink);
        let is_shared = place.marking == Marking::FolderInside
            && !regex!(r":(lang|abbrlink)").is_match(permalink)
            && (names_its_language || !permalink.contains(":title"));
        let stated_pattern = if is_unknowable {
            Some(with_names(USUAL_PERMALINK))
        } else {
            (is_shared && !place.is_default)
                .then(|| format!("/{}{}", place.marker(), with_names(permalink)))
        };
        let is_built = inside.is_some() || place.folder == *posts;
        Rules {
            standing: if is_built {
                Standing::Listed
            } else {
                Standing::NotBuilt
            },
            address_pattern: with_names(permalink),
            prefix: place.prefix_or(place.marker()),
            stated_pattern,
            default_categories: vec![
                settings
                    .text(&["default_category"])
                    .unwrap_or("uncategorized")
                    .to_owned(),
            ],
            has_dated_names: file_name.contains(":year-:month-:day-"),
            hiding: if settings.is_on(&["render_drafts"]) {
                Hiding::Rename
            } else {
                Hiding::Flag(UNPUBLISHED)
            },
            language_key: (permalink.contains(":lang") && !names_its_language).then_some("lang"),
            ..Rules::default()
        }
    }
}
