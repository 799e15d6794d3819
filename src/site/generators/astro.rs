//! Astro. Nothing in a Markdown file runs, but a collection's schema checks the front matter.

use super::generator::{Generator, PostNames};
use super::project::{Place, PlaceSearch, Project};
use super::settings::Settings;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::links::Link;
use crate::site::text::prose::{BoldRepair, Prose};
use crate::site::text::syntax::{Syntax, Unescape};
use crate::site::tree::Tree;
use regex::{Regex, regex};
use std::collections::BTreeMap;

const HYPHEN_IN_A_SPAN: &str = "<span>-</span>";

pub struct Astro;

impl Generator for Astro {
    fn name(&self) -> &'static str {
        "Astro"
    }

    fn setting_files(&self) -> &'static Regex {
        regex!(r"^([^/]+/){0,2}(astro\.config|src/content[./]config)\.m?[jt]s$")
    }

    fn root_shown_by<'p>(&self, setting_file: &'p str, _: &Tree) -> Option<&'p str> {
        if is_main_configuration(setting_file) {
            Some(paths::parent(setting_file))
        } else {
            None
        }
    }

    fn read_settings(&self, files: &[(&str, &str)]) -> Settings {
        let mut settings = Settings::default();
        for (_, script) in files.iter().filter(|(path, _)| is_main_configuration(path)) {
            settings.add_script(script);
        }
        settings
    }

    fn url_settings(&self) -> &'static [&'static str] {
        &["site"]
    }

    fn base_setting(&self) -> &'static str {
        "base"
    }

    /// The parent of the folder that a collection loads, or else of the posts that are pages.
    fn content_folder(&self, project: &Project) -> Result<String, Problem> {
        let source = project.folder("srcDir", "src");
        let usual = paths::join(&[&source, "content"]);
        let Some(collections) = collection_scripts(project.setting_files).next() else {
            return folder_with_posts(project.tree, [usual, paths::join(&[&source, "pages"])]);
        };
        let mut loaded = Vec::new();
        for found in regex!(r#"["'`](?:\./)?(src/[\w/-]+)["'`]"#).captures_iter(collections) {
            loaded.push(paths::join(&[project.root, &found[1]]));
        }
        match loaded.first() {
            Some(first) if !loaded.iter().any(|folder| folder.starts_with(&usual)) => {
                Ok(paths::parent(first).to_owned())
            }
            _ => Ok(usual),
        }
    }

    fn served_folders(&self, root: &str, _content: &str) -> Vec<String> {
        vec![paths::join(&[root, "public"])]
    }

    fn pages_folder(&self, root: &str) -> Option<String> {
        Some(paths::join(&[root, "src/pages"]))
    }

    fn has_bundles(&self) -> bool {
        true
    }

    fn address_pattern(&self, search: &PlaceSearch, place: &Place) -> String {
        format!("/{}/:slug/", search.within_content(place))
    }

    fn placeholder_value(&self, placeholder: &str, names: &PostNames) -> String {
        let slug = names.slug.unwrap_or(names.file);
        match placeholder {
            "path" | "slug" => paths::join(&[names.folder, slug]),
            _ => slug.to_owned(),
        }
    }

    fn spell_in_address(&self, text: &str) -> String {
        regex!(r"[^\w/-]")
            .replace_all(&text.replace(' ', "-"), "")
            .to_lowercase()
    }

    /// An image with a relative path is imported.
    fn build_checks(&self, link: &Link) -> bool {
        link.is_image && !link.target.starts_with('/')
    }

    fn required_keys(&self, setting_files: &BTreeMap<String, String>) -> Vec<String> {
        let field = regex!(
            r"(\w+)\s*:\s*((?:z\s*\.|image\(|reference\()(?:[^,()]|\((?:[^()]|\([^()]*\))*\))*)"
        );
        let mut keys = Vec::new();
        for schema in
            collection_scripts(setting_files).flat_map(|script| script.split("object(").skip(1))
        {
            for (_, [key, rule]) in field.captures_iter(schema).map(|found| found.extract()) {
                if key != "schema" && !regex!(r"optional|default|nullish|catch").is_match(rule) {
                    keys.push(key.to_owned());
                }
            }
        }
        keys
    }
}

impl Syntax for Astro {
    fn escape_prose(&self, line: &mut Prose) {
        line.escape_angle_brackets();
        line.escape_accidental_emphasis();
        line.keep_literal_backslashes();
        line.repair_emphasis_beside_punctuation(BoldRepair::WithTags);
        line.escape_tildes();
        // Dashes are set after entities are decoded, so only a tag keeps the hyphens apart.
        line.keep_double_hyphens(HYPHEN_IN_A_SPAN);
        line.unlink_escaped_addresses();
    }

    fn understands_fence_info(&self, info: &str) -> bool {
        regex!(r#"^[\w+#-]*( [\w {},=."/-]*)?$"#).is_match(info)
    }

    fn unescapes(&self) -> Vec<Unescape> {
        vec![(regex!("<span>-</span>"), |_| "-".into())]
    }

    fn has_custom_heading_ids(&self) -> bool {
        false
    }
}

fn is_main_configuration(path: &str) -> bool {
    paths::base_name(path) == "astro"
}

fn collection_scripts(setting_files: &BTreeMap<String, String>) -> impl Iterator<Item = &String> {
    setting_files
        .iter()
        .filter(|(path, _)| path.contains("src/content"))
        .map(|(_, script)| script)
}

/// The first that has Markdown in a folder of its own.
fn folder_with_posts(tree: &Tree, candidates: [String; 2]) -> Result<String, Problem> {
    for folder in candidates {
        if tree
            .under(&folder)
            .any(|path| path.ends_with(".md") && paths::parent(path) != folder)
        {
            return Ok(folder);
        }
    }
    let advice = "this Astro site has no content collection; name the folder that holds its sections, such as content = \"src/pages\"";
    Err(Problem::BadConfig(advice.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_keeps_only_words_and_hyphens() {
        let cases = [
            ("My First Post", "my-first-post"),
            ("v1.2 notes", "v12-notes"),
            ("en/첫 글", "en/첫-글"),
        ];
        for (written, expected) in cases {
            assert_eq!(Astro.spell_in_address(written), expected);
        }
    }
}
