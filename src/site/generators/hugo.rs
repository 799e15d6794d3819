//! Hugo. Shortcodes are expanded before the Markdown is parsed, and raw HTML is dropped unless a setting keeps it.

use super::generator::{Generator, Hiding, Moving, NewAddress, PostNames};
use super::project::{Place, PlaceSearch, Project};
use super::settings::Settings;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::escapes::{self, WORD_JOINER};
use crate::site::text::prose::{BoldRepair, Prose};
use crate::site::text::syntax::{CodeSpan, Syntax};
use crate::site::tree::Tree;
use regex::{Captures, Regex, regex};
use std::sync::LazyLock;

/// Shortcodes whose content is not prose.
const CODE_SHORTCODES: [&str; 7] = [
    "highlight",
    "code",
    "mermaid",
    "chart",
    "goat",
    "katex",
    "math",
];

static SHORTCODES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&shortcode_pattern()).expect("a valid pattern"));

pub struct Hugo;

impl Generator for Hugo {
    fn name(&self) -> &'static str {
        "Hugo"
    }

    fn setting_files(&self) -> &'static Regex {
        regex!(r"^([^/]+/){0,2}(hugo|config|config/_default/[^/]+)\.(toml|ya?ml|json)$")
    }

    fn root_shown_by<'p>(&self, setting_file: &'p str, tree: &Tree) -> Option<&'p str> {
        let root = match setting_file.split_once("config/_default/") {
            Some((root, _)) => root,
            None => paths::parent(setting_file),
        };
        match paths::base_name(setting_file) {
            "hugo" => Some(root),
            // Many programs have a file of this name.
            "config"
                if !setting_file.ends_with(".json")
                    && tree.has_folder(&paths::join(&[root, "content"])) =>
            {
                Some(root)
            }
            _ => None,
        }
    }

    fn url_settings(&self) -> &'static [&'static str] {
        &["baseURL"]
    }

    fn base_setting(&self) -> &'static str {
        "baseURL"
    }

    fn keeps_raw_html(&self, settings: &Settings) -> bool {
        settings.is_on(&["markup", "goldmark", "renderer", "unsafe"])
    }

    fn content_folder(&self, project: &Project) -> Result<String, Problem> {
        Ok(project.folder("contentDir", "content"))
    }

    fn served_folders(&self, root: &str, content: &str) -> Vec<String> {
        vec![
            paths::join(&[root, "static"]),
            content.to_owned(),
            paths::join(&[root, "assets"]),
        ]
    }

    /// A language has a content folder of its own, or else a suffix.
    fn place(&self, search: &PlaceSearch) -> Place {
        let Project {
            root,
            tree,
            settings,
            ..
        } = search.project;
        let key = language_key(search);
        let is_default = match settings.get(&["languages"]) {
            Some(_) => settings
                .text(&["defaultContentLanguage"])
                .unwrap_or("en")
                .eq_ignore_ascii_case(&key),
            None => search.language == search.source_language,
        };
        let is_at_the_root = is_default && !settings.is_on(&["defaultContentLanguageInSubdir"]);
        let prefix = if is_at_the_root {
            String::new()
        } else {
            key.clone()
        };
        if let Some(content) = settings.text(&["languages", &key, "contentDir"]) {
            return Place {
                folder: paths::join(&[root, content, search.section]),
                suffix: String::new(),
                prefix,
            };
        }
        let folder = paths::join(&[search.content, search.section]);
        let ending = format!(".{key}.md");
        let has_suffix = !is_default || tree.under(&folder).any(|path| path.ends_with(&ending));
        let suffix = if has_suffix {
            format!(".{key}")
        } else {
            String::new()
        };
        Place {
            folder,
            suffix,
            prefix,
        }
    }

    fn index_file(&self) -> &'static str {
        "_index"
    }

    fn has_bundles(&self) -> bool {
        true
    }

    fn address_pattern(&self, search: &PlaceSearch, place: &Place) -> String {
        let settings = search.project.settings;
        let section = search.section;
        let stated = settings.text(&["permalinks", section]).or(settings.text(&[
            "permalinks",
            "page",
            section,
        ]));
        let pattern = stated
            .unwrap_or("/:section/:path/")
            .replace(":sections", section)
            .replace(":section", section);
        if settings.is_on(&["uglyURLs"]) {
            return format!("/{}/{}.html", place.prefix, pattern.trim_end_matches('/'));
        }
        format!("/{}/{pattern}", place.prefix)
    }

    fn placeholder_value(&self, placeholder: &str, names: &PostNames) -> String {
        match placeholder {
            "title" => names.title.to_owned(),
            "slug" => names.slug.unwrap_or(names.title).to_owned(),
            "path" => paths::join(&[names.folder, names.slug.unwrap_or(names.file)]),
            _ => names.slug.unwrap_or(names.file).to_owned(),
        }
    }

    fn spell_in_address(&self, text: &str) -> String {
        let allowed = regex!(r"[^\w\s./#+~@-]").replace_all(text.trim(), "");
        regex!(r"-*\s[\s-]*")
            .replace_all(&allowed, "-")
            .to_lowercase()
    }

    fn obeys_stated_address(&self) -> bool {
        true
    }

    fn address_key(&self, new: &NewAddress) -> Option<(&'static str, String)> {
        if new.pattern.contains(":slug") && !new.has_slug {
            return Some(("slug", new.file.to_owned()));
        }
        // A numbered name means that another post has this title, and so this address.
        if new.pattern.contains(":title") && regex!(r"-\d+$").is_match(new.file) {
            return Some(("url", new.address.to_owned()));
        }
        None
    }

    /// `ref` looks only in the page's own language, and fails the build if its target is not translated.
    fn move_live_syntax(&self, _piece: &str, _from: &str, _to: &str) -> Moving {
        Moving::RelinkWithoutTemplates
    }

    fn unsafe_keys(&self) -> &'static [&'static str] {
        &[
            "type",
            "markup",
            "outputs",
            "build",
            "_build",
            "cascade",
            "resources",
            "headless",
            "kind",
            "lang",
            "path",
            "menu",
            "menus",
            "expirydate",
            "sitemap",
            "params",
        ]
    }

    fn hiding(&self) -> Hiding {
        Hiding::Flag {
            key: "draft",
            value: true,
        }
    }

    fn hides_future_posts(&self) -> bool {
        true
    }
}

impl Syntax for Hugo {
    fn escape_prose(&self, line: &mut Prose) {
        line.escape_angle_brackets();
        // Two of them would be set as a guillemet.
        line.escape(regex!(">>+"));
        line.escape(regex!(r"(\{{2,})[<%\x01\x02]"));
        if line.is_heading() {
            line.escape_attribute_braces(regex!(r"\{.*\}$"));
        } else {
            line.escape_attribute_braces(regex!(r"(?m)^\{.*\}$"));
        }
        line.escape_accidental_emphasis();
        line.keep_literal_backslashes();
        line.repair_emphasis_beside_punctuation(BoldRepair::WithEntities);
        line.escape_tildes();
        line.keep_double_hyphens(&escapes::entity('-'));
        line.unlink_escaped_addresses();
    }

    fn understands_fence_info(&self, info: &str) -> bool {
        regex!(r"^[\w+#-]*( \{(linenos=(true|false|table|inline)|hl_lines=\[[\d,]+\]|[ ,])+\})?$")
            .is_match(info)
    }

    /// A word joiner would be copied with the code, so entities are used where they can be.
    fn protect_code_span(&self, span: &CodeSpan) -> Option<String> {
        let joiners = |text: &str| text.matches(WORD_JOINER).count();
        if joiners(&self.escape_templates(span.code)) > joiners(span.code) {
            return Some(escapes::inert_code(span.code));
        }
        None
    }

    fn escape_templates(&self, text: &str) -> String {
        let shortcode = regex!(r"\{\{(?:<(?<angled>[^{}]*)>\}\}|%(?<percent>[^{}]*)%\}\}|[<%])");
        shortcode.replace_all(text, comment_out).into_owned()
    }

    fn unescape_templates(&self, text: &str) -> String {
        let text = regex!(r"\{\{([<%])/\*([^{}]*)\*/([>%])\}\}").replace_all(text, "{{$1$2$3}}");
        regex!(r"\{\{\u{2060}([<%])")
            .replace_all(&text, "{{$1")
            .into_owned()
    }

    fn live_prose(&self) -> Option<&'static Regex> {
        Some(regex!(r"\{(?:#[\w-]+ +)?\.[A-Za-z][^{}\n]*\}"))
    }

    fn template_tags(&self) -> Option<&'static Regex> {
        Some(&SHORTCODES)
    }
}

/// As the site's `languages` table spells it, in lower case.
fn language_key(search: &PlaceSearch) -> String {
    let is_configured = |key: &String| search.project.settings.get(&["languages", key]).is_some();
    let key = search.spellings().into_iter().find(is_configured);
    key.as_deref()
        .unwrap_or(search.language.tag())
        .to_lowercase()
}

/// Hugo's own escape needs a whole shortcode that does not end the comment. Any other gets a word joiner.
fn comment_out(shortcode: &Captures) -> String {
    for (group, opening, closing) in [("angled", '<', '>'), ("percent", '%', '%')] {
        if let Some(inner) = shortcode.name(group)
            && !inner.as_str().contains("*/")
        {
            return format!("{{{{{opening}/*{}*/{closing}}}}}", inner.as_str());
        }
    }
    shortcode[0].replacen("{{", &format!("{{{{{WORD_JOINER}"), 1)
}

fn shortcode_pattern() -> String {
    let tag = |inner: &str| format!(r"\{{\{{[<%]\s*{inner}[>%]\}}\}}");
    let mut code_blocks = Vec::new();
    for name in CODE_SHORTCODES {
        let opening = tag(&format!(r"{name}(?:\s(?:[^{{}}]*[^{{}}/])?)?"));
        let closing = tag(&format!(r"/\s*{name}\s*"));
        code_blocks.push(format!("{opening}.*?{closing}"));
    }
    format!("(?s)(?<code>{})|{}", code_blocks.join("|"), tag(".*?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_lowercase_with_hyphens() {
        let cases = [
            ("My First Post", "my-first-post"),
            ("C++ (again)!", "c++-again"),
            ("첫 글", "첫-글"),
        ];
        for (written, expected) in cases {
            assert_eq!(Hugo.spell_in_address(written), expected);
        }
    }
}
