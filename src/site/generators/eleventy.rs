//! Eleventy. Liquid or Nunjucks runs over the whole file first, and a folder's data file can give its pages' addresses.

mod data_files;
mod reading;
mod site_code;

use super::generator::{AddressDoubts, Generator, NewAddress, PostNames};
use super::outline::{Outline, Reading};
use super::place::Rules;
use super::project::{Files, Project};
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::prose::{BoldRepair, Prose};
use crate::site::text::syntax::{CodeSpan, Syntax};
use crate::site::text::{dates, escapes};
use regex::{Regex, regex};
use unicode_normalization::UnicodeNormalization;

pub static WITH_TEMPLATES: Eleventy = Eleventy {
    runs_templates: true,
};
static WITHOUT_TEMPLATES: Eleventy = Eleventy {
    runs_templates: false,
};

pub struct Eleventy {
    runs_templates: bool,
}

impl Generator for Eleventy {
    fn name(&self) -> &'static str {
        "Eleventy"
    }

    fn setting_files(&self) -> &'static Regex {
        regex!(r"^([^/]+/){0,2}(package\.json|(\.eleventy|eleventy\.config)\.[cm]?[jt]s)$")
    }

    fn root_shown_by<'p>(&self, setting_file: &'p str, files: &Files) -> Option<&'p str> {
        let is_eleventys = paths::file_name(setting_file) != "package.json"
            || regex!(r#""@11ty/eleventy"\s*:"#).is_match(files.text(setting_file)?);
        is_eleventys.then(|| paths::parent(setting_file))
    }

    fn read<'a>(&self, project: Project<'a>) -> Result<Box<dyn Reading + 'a>, Problem> {
        Ok(Box::new(reading::EleventySite::read(project)))
    }

    fn syntax_for(&self, outline: &Outline) -> Option<&'static dyn Syntax> {
        outline.runs_no_templates.then_some(&WITHOUT_TEMPLATES)
    }

    fn placeholder_value(&self, placeholder: &str, names: &PostNames) -> String {
        let undated = dates::split_dated_name(names.whole_file).1;
        match placeholder {
            "title" => ascii_slug(names.title),
            "name" => undated.to_owned(),
            "stem" => paths::join(&[names.folder, undated]),
            // A page that is named after its folder is that folder's index.
            _ if paths::file_name(names.folder) == names.whole_file => names.folder.to_owned(),
            _ => paths::join(&[names.folder, names.whole_file]),
        }
    }

    fn stated_address(&self, stated: &str, rules: &Rules) -> Option<String> {
        if rules.ignores_stated_addresses || stated.contains('{') {
            return None;
        }
        Some(format!("/{}", stated.trim_end_matches("index.html")))
    }

    /// Its `slugify` spells other letters, and `&`, from tables of its own. Other filters differ in punctuation too.
    fn leaves_address_to_the_build(&self, doubts: &AddressDoubts) -> bool {
        let has_a_plain_title = if doubts.rules.has_own_title_slugs {
            regex!(r"^[A-Za-z0-9]+(([,?]? |-)[A-Za-z0-9]+)*\??$").is_match(doubts.title)
        } else {
            doubts.title.is_ascii() && !doubts.title.contains('&')
        };
        doubts.unread.is_some()
            || doubts.rules.address_pattern.contains(":title") && !has_a_plain_title
    }

    fn address_key(&self, new: &NewAddress) -> Option<(&'static str, String)> {
        new.rules.stated_pattern.as_ref()?;
        Some(("permalink", new.address.to_owned()))
    }

    fn unsafe_keys(&self) -> &'static [&'static str] {
        &[
            "eleventycomputed",
            "eleventyexcludefromcollections",
            "eleventyimport",
            "pagination",
            "templateengineoverride",
            "page",
            "content",
            "collections",
        ]
    }

    fn lists_by_tag(&self) -> bool {
        true
    }
}

impl Syntax for Eleventy {
    fn escape_prose(&self, line: &mut Prose) {
        line.escape_angle_brackets();
        // markdown-it-attrs, which many sites add, takes braces at the end for attributes.
        line.escape_attribute_braces(regex!(r"(?m)\{.*\}[ \t]*$"));
        line.escape(regex!(r"\{{2,}|(\{)[%#]"));
        line.escape_accidental_emphasis();
        line.keep_literal_backslashes();
        line.repair_emphasis_beside_punctuation(BoldRepair::WithTags);
        line.unlink_escaped_addresses();
    }

    fn understands_fence_info(&self, info: &str) -> bool {
        regex!(r"^[\w+#-]*$").is_match(info)
    }

    /// Eleventy turns indented code off, and would read it as prose.
    fn expands_indented_code(&self, _: &str) -> bool {
        true
    }

    fn protect_code_span(&self, span: &CodeSpan) -> Option<String> {
        span.is_fragile().then(|| escapes::inert_code(span.code))
    }

    /// Both engines print a quoted text as it is. To Nunjucks, even a comment's end alone is an error.
    fn escape_templates(&self, text: &str) -> String {
        if !self.runs_templates {
            return text.to_owned();
        }
        regex!(r"\{[{%#]|#\}")
            .replace_all(text, r#"{{ "$0" }}"#)
            .into_owned()
    }

    fn unescape_templates(&self, text: &str) -> String {
        if !self.runs_templates {
            return text.to_owned();
        }
        regex!(r#"\{\{ "(\{[{%#]|#\})" \}\}"#)
            .replace_all(text, "$1")
            .into_owned()
    }

    fn has_footnotes(&self) -> bool {
        false
    }

    fn has_custom_heading_ids(&self) -> bool {
        false
    }

    fn escape_value(&self, text: &str) -> String {
        escapes::without_live_tags(text)
    }

    fn template_tags(&self) -> Option<&'static Regex> {
        self.runs_templates.then_some(regex!(
            r"(?sx) (?<raw> \{%-?\s*raw\s*-?%\}) .*? (?<endraw> \{%-?\s*endraw\s*-?%\})
                  | (?<code> \{%-?\s*(?:highlight|css|js|comment)\b .*? \{%-?\s*end(?:highlight|css|js|comment)\s*-?%\} )
                  | \{% .*? %\} | \{\{ [^\n]*? \}\} | \{\# [^\n]*? \#\}"
        ))
    }
}

fn ascii_slug(title: &str) -> String {
    let letters: String = title
        .nfd()
        .filter(|letter| letter.is_ascii() && *letter != '\'')
        .collect();
    regex!(r"[^A-Za-z0-9]+")
        .replace_all(&letters, "-")
        .trim_matches('-')
        .to_lowercase()
}
