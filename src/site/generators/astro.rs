//! Astro. Nothing in a Markdown file runs, but a collection's schema checks the front matter.

mod collections;
mod reading;
mod routes;
mod zod;

use super::generator::{Generator, Moving, PostNames};
use super::mdx;
use super::outline::Reading;
use super::project::{Files, Project};
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::links::Link;
use crate::site::text::prose::{BoldRepair, Prose};
use crate::site::text::syntax::{Syntax, Unescape};
use regex::{Regex, regex};

const HYPHEN_IN_A_SPAN: &str = "<span>-</span>";

pub struct Astro;

impl Generator for Astro {
    fn name(&self) -> &'static str {
        "Astro"
    }

    fn setting_files(&self) -> &'static Regex {
        regex!(r"^([^/]+/){0,2}(astro\.config|src/content[./]config)\.m?[jt]s$")
    }

    fn root_shown_by<'p>(&self, setting_file: &'p str, _: &Files) -> Option<&'p str> {
        if paths::base_name(setting_file) == "astro" {
            Some(paths::parent(setting_file))
        } else {
            None
        }
    }

    fn read<'a>(&self, project: Project<'a>) -> Result<Box<dyn Reading + 'a>, Problem> {
        Ok(Box::new(reading::AstroSite::read(project)))
    }

    fn builds_mdx(&self) -> bool {
        true
    }

    fn move_live_syntax(&self, piece: &str, from: &str, to: &str) -> Moving {
        mdx::move_imports(piece, from, to)
    }

    fn imports_images(&self) -> bool {
        true
    }

    /// A post's id is its `slug`, or else its path in the collection.
    fn placeholder_value(&self, placeholder: &str, names: &PostNames) -> String {
        let language_folder = names.rules.slug_folder.as_deref().unwrap_or_default();
        let path = paths::join(&[names.folder, names.file]);
        let id = match names.slug {
            Some(slug) => slug.to_owned(),
            None => in_an_id(&paths::join(&[language_folder, &path])),
        };
        match placeholder {
            routes::WHOLE_ID => id,
            routes::END_OF_ID => paths::file_name(&id).to_owned(),
            routes::FOLDERS_AND_END_OF_ID => {
                let mut folders: Vec<_> = names.folder.split('/').collect();
                folders.retain(|folder| !folder.starts_with('_'));
                paths::join(&[&in_an_id(&folders.join("/")), paths::file_name(&id)])
            }
            routes::TITLE => in_an_id(&names.title.replace('/', "")),
            routes::CATEGORY => in_an_id(names.categories.first().map_or("", String::as_str)),
            reading::FILE_PATH => path,
            _ => {
                let inside = paths::inside(&id, &in_an_id(language_folder));
                inside.unwrap_or(&id).to_owned()
            }
        }
    }

    /// An image with a relative path is imported.
    fn build_checks(&self, link: &Link) -> bool {
        link.is_image && !link.target.starts_with('/')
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

fn in_an_id(text: &str) -> String {
    regex!(r"[^\w/-]")
        .replace_all(&text.replace(' ', "-"), "")
        .to_lowercase()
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
            assert_eq!(in_an_id(written), expected);
        }
    }
}
