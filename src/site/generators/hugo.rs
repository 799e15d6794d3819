//! Hugo. Shortcodes are expanded before the Markdown is parsed, and raw HTML is dropped unless a setting keeps it.

mod configuration;
mod permalinks;
mod reading;

use super::generator::{Generator, Moving, NewAddress, PostNames};
use super::outline::Reading;
use super::place::Rules;
use super::project::{Files, Project};
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::escapes::{self, WORD_JOINER};
use crate::site::text::prose::{BoldRepair, Prose};
use crate::site::text::syntax::{CodeSpan, Syntax};
use regex::{Captures, Regex, regex};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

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

    fn root_shown_by<'p>(&self, setting_file: &'p str, files: &Files) -> Option<&'p str> {
        let root = match setting_file.split_once("config/_default/") {
            Some((root, _)) => root,
            None => paths::parent(setting_file),
        };
        // Many programs have a file named `config`.
        let is_hugos_own =
            paths::base_name(setting_file) == "hugo" || setting_file.contains("config/_default/");
        let is_beside_content = !setting_file.ends_with(".json")
            && files.tree.has_folder(&paths::join(&[root, "content"]));
        if is_hugos_own || is_beside_content {
            Some(root)
        } else {
            None
        }
    }

    fn has_common_settings(&self) -> bool {
        true
    }

    fn read<'a>(&self, project: Project<'a>) -> Result<Box<dyn Reading + 'a>, Problem> {
        Ok(Box::new(reading::HugoSite::read(project)?))
    }

    fn index_file(&self) -> &'static str {
        "_index"
    }

    fn shares_bundles(&self) -> bool {
        true
    }

    fn placeholder_value(&self, placeholder: &str, names: &PostNames) -> String {
        // A plus sign in a title is read as a space.
        let title = names.title.replace('+', " ");
        let name = match placeholder {
            "title" => title,
            "slug" if !names.rules.has_dated_names => names.slug.map_or(title, str::to_owned),
            "path" => paths::join(&[names.folder, names.slug.unwrap_or(names.file)]),
            "folders" => names.folder.to_owned(),
            "filename" | "contentbasename" => names.whole_file.to_owned(),
            _ => names.slug.unwrap_or(names.file).to_owned(),
        };
        let mut spelled = in_an_address(&name);
        if names.rules.drops_accents {
            spelled = regex!(r"\p{Mn}")
                .replace_all(&spelled.nfd().to_string(), "")
                .nfc()
                .collect();
        }
        if names.rules.keeps_case {
            spelled
        } else {
            spelled.to_lowercase()
        }
    }

    /// Without a leading slash it is counted from the language's own root.
    fn stated_address(&self, stated: &str, rules: &Rules) -> Option<String> {
        let prefix = if stated.starts_with('/') {
            ""
        } else {
            &rules.prefix
        };
        let is_a_file = paths::file_name(stated).contains('.');
        Some(format!(
            "/{prefix}/{stated}{}",
            if is_a_file { "" } else { "/" }
        ))
    }

    /// Hugo's releases disagree on whether an alias gets the language's prefix.
    fn redirect_key(&self, rules: &Rules, _: &BTreeMap<String, String>) -> Option<&'static str> {
        rules.prefix.is_empty().then_some("aliases")
    }

    fn address_key(&self, new: &NewAddress) -> Option<(&'static str, String)> {
        let pattern = &new.rules.address_pattern;
        if pattern.contains(":slug") && !new.has_slug {
            return Some(("slug", new.file.to_owned()));
        }
        // A numbered name means that another post has this title, and so this address.
        if pattern.contains(":title") && regex!(r"-\d+$").is_match(new.file) {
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

fn in_an_address(text: &str) -> String {
    let allowed = regex!(r"[^\w\s./#+~@-]").replace_all(text.trim(), "");
    regex!(r"-*\s[\s-]*")
        .replace_all(&allowed, "-")
        .into_owned()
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
            assert_eq!(in_an_address(written).to_lowercase(), expected);
        }
    }
}
