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
use regex::{Captures, Regex, regex};

pub const POSTS_FOLDER: &str = "_posts";
const USUAL_PERMALINK: &str = ":year/:month/:day/:title/";
const READABLE_PLACEHOLDERS: [&str; 10] = [
    "year",
    "month",
    "i_month",
    "day",
    "i_day",
    "title",
    "name",
    "post_title",
    "lang",
    "abbrlink",
];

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
            hides_future_posts: *settings.get(&["future"]) == false,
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

    /// An id, a hash, a time of day in the builder's zone, or a key of the owner's own such as `:urlname`.
    fn is_computed(&self, permalink: &str) -> bool {
        let renames_categories = !self.settings.keys(&["category_map"]).is_empty()
            || self
                .settings
                .get(&["filename_case"])
                .as_u64()
                .is_some_and(|case| case != 0);
        for found in placeholder().captures_iter(permalink) {
            let is_known = match &found[1] {
                "category" => !renames_categories,
                name => READABLE_PLACEHOLDERS.contains(&name),
            };
            if !is_known {
                return true;
            }
        }
        false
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
        let file_name = settings.text(&["new_post_name"]).unwrap_or(":title.md");
        let permalink = settings.text(&["permalink"]).unwrap_or(USUAL_PERMALINK);
        let names_its_language =
            file_name.starts_with(":lang/") && inside.is_some_and(|inside| !inside.is_empty());
        let in_its_language =
            |permalink: &str| format!("/{}", permalink.replace(":lang", &place.language.name));

        let has_computed_addresses = self.is_computed(permalink);
        let own_pattern = if has_computed_addresses {
            USUAL_PERMALINK
        } else {
            permalink
        };
        // A name alone would be the same in every language.
        let is_shared = place.marking == Marking::FolderInside
            && !regex!(r":(lang|abbrlink)").is_match(own_pattern)
            && (names_its_language || !own_pattern.contains(":title"));
        let stated_pattern = if is_shared && !place.is_default {
            Some(format!(
                "/{}{}",
                place.marker(),
                in_its_language(own_pattern)
            ))
        } else {
            has_computed_addresses.then(|| in_its_language(own_pattern))
        };
        let is_built = inside.is_some() || place.folder == *posts;
        Rules {
            standing: if is_built {
                Standing::Listed
            } else {
                Standing::NotBuilt
            },
            address_pattern: in_its_language(permalink),
            has_computed_addresses,
            name_in_path: name_pattern(file_name),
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

fn placeholder() -> &'static Regex {
    regex!(r":(\w*[^_\W])")
}

fn name_pattern(new_post_name: &str) -> Option<Regex> {
    let escaped = regex::escape(paths::stem(new_post_name));
    let pattern = placeholder().replace_all(&escaped, |found: &Captures| match &found[1] {
        "title" => "(?<title>.+?)",
        "year" => r"\d{4}",
        "month" | "day" => r"\d{2}",
        "i_month" | "i_day" => r"\d{1,2}",
        "hash" => "[0-9a-f]{12}",
        _ => ".+?",
    });
    Regex::new(&format!("^{pattern}$")).ok()
}
