//! Jekyll. Liquid runs over the whole file first, and kramdown is not CommonMark.

mod reading;

use super::generator::{Generator, Moving, NewAddress, PostNames};
use super::outline::Reading;
use super::place::Rules;
use super::project::{Files, Project};
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::escapes;
use crate::site::text::prose::Prose;
use crate::site::text::spans;
use crate::site::text::syntax::{CodeSpan, Syntax};
use regex::{Regex, regex};
use std::collections::BTreeMap;

pub struct Jekyll;

impl Generator for Jekyll {
    fn name(&self) -> &'static str {
        "Jekyll"
    }

    fn setting_files(&self) -> &'static Regex {
        regex!(r"^([^/]+/){0,2}(_config\.(toml|ya?ml|json)|_data/nav[^/]*\.ya?ml)$")
    }

    fn root_shown_by<'p>(&self, setting_file: &'p str, _: &Files) -> Option<&'p str> {
        if paths::base_name(setting_file) == "_config" {
            Some(paths::parent(setting_file))
        } else {
            None
        }
    }

    fn has_common_settings(&self) -> bool {
        true
    }

    fn read<'a>(&self, project: Project<'a>) -> Result<Box<dyn Reading + 'a>, Problem> {
        Ok(Box::new(reading::JekyllSite::read(project)?))
    }

    fn posts_folder(&self) -> &'static str {
        reading::POSTS_FOLDER
    }

    fn has_bundles(&self) -> bool {
        false
    }

    fn placeholder_value(&self, placeholder: &str, names: &PostNames) -> String {
        let slug = names.slug.unwrap_or(names.file);
        let categories = match names.categories {
            [] => &names.rules.default_categories,
            own => own,
        };
        match placeholder {
            "categories" => categories.join("/").to_lowercase(),
            "slugified_categories" => {
                let each: Vec<_> = categories.iter().map(|name| plain_slug(name)).collect();
                each.join("/")
            }
            "output_ext" => ".html".into(),
            "path" => paths::join(&[names.folder, names.file]),
            "name" => plain_slug(names.file),
            "slug" => plain_slug(slug),
            _ => pretty_slug(slug),
        }
    }

    fn converts_dates(&self) -> bool {
        true
    }

    fn stated_address(&self, stated: &str, rules: &Rules) -> Option<String> {
        let prefix = if rules.adds_prefix { &rules.prefix } else { "" };
        Some(format!("/{prefix}/{stated}"))
    }

    fn redirect_key(
        &self,
        rules: &Rules,
        settings: &BTreeMap<String, String>,
    ) -> Option<&'static str> {
        let plugin = regex!(r"(?m)^[^#\n]*jekyll-redirect-from");
        let is_loaded = settings.values().any(|text| plugin.is_match(text));
        (is_loaded && rules.prefix.is_empty()).then_some("redirect_from")
    }

    fn address_key(&self, new: &NewAddress) -> Option<(&'static str, String)> {
        let rules = new.rules;
        rules.stated_pattern.as_ref()?;
        let added = if rules.adds_prefix { &rules.prefix } else { "" };
        let stated = paths::inside(new.address.trim_start_matches('/'), added)?;
        Some(("permalink", format!("/{stated}")))
    }

    /// `include_relative` cannot reach outside the page's own folder.
    fn move_live_syntax(&self, piece: &str, _from: &str, _to: &str) -> Moving {
        if piece.contains("include_relative") {
            Moving::ShowAsText
        } else {
            Moving::Relink
        }
    }

    fn unsafe_keys(&self) -> &'static [&'static str] {
        &["redirect_from", "redirect_to", "render_with_liquid"]
    }
}

impl Syntax for Jekyll {
    fn escape_prose(&self, line: &mut Prose) {
        line.escape_angle_brackets();
        // Two of them would be set as a guillemet, and `<이름>` is taken for a tag too.
        line.escape(regex!(">>+"));
        line.escape(regex!(r"(<)[\p{L}_/]"));
        line.escape(regex!(r"\{{2,}|(\{)[%:]"));
        if line.is_heading() {
            line.escape_attribute_braces(regex!(r"\{#.*\}$"));
        }
        line.escape_accidental_emphasis();
        escape_loose_stars(line);
        line.keep_literal_backslashes();
        line.escape(regex!(r"\$\$|\](\()"));
        escape_pipes(line);
        line.keep_double_hyphens(&escapes::entity('-'));
    }

    fn understands_fence_info(&self, info: &str) -> bool {
        regex!(r"^[A-Za-z0-9_+#-]*$").is_match(info) && !info.ends_with("-vue")
    }

    /// To kramdown, a backtick before a space opens nothing.
    fn protect_code_span(&self, span: &CodeSpan) -> Option<String> {
        if span.is_fragile() || span.source.starts_with("` ") && span.could_run() {
            return Some(escapes::inert_code(span.code));
        }
        None
    }

    /// Unlike `render_with_liquid`, this also works on Jekyll 3, which GitHub Pages runs.
    fn escape_templates(&self, text: &str) -> String {
        regex!(r"\{[{%]")
            .replace_all(text, r#"{{ "$0" }}"#)
            .into_owned()
    }

    fn unescape_templates(&self, text: &str) -> String {
        regex!(r#"\{\{ "(\{[{%])" \}\}"#)
            .replace_all(text, "$1")
            .into_owned()
    }

    fn splits_tags_at_spaces(&self) -> bool {
        true
    }

    fn reads_markdown_between_tags(&self) -> bool {
        false
    }

    fn has_loose_tables(&self) -> bool {
        true
    }

    fn escape_value(&self, text: &str) -> String {
        escapes::without_live_tags(text)
    }

    fn live_prose(&self) -> Option<&'static Regex> {
        Some(regex!(r"\{:[^{}\n]*\}|(?s:\$\$.*?\$\$)"))
    }

    fn template_tags(&self) -> Option<&'static Regex> {
        Some(regex!(
            r"(?sx)
              (?<raw> \{%-?\s*raw\s*-?%\}) .*? (?<endraw> \{%-?\s*endraw\s*-?%\})
            | (?<code> \{%-?\s*highlight\b .*? \{%-?\s*endhighlight\s*-?%\}
                     | \{%-?\s*comment\b .*? \{%-?\s*endcomment\s*-?%\} )
            | \{% .*? %\} | \{\{ [^\n]*? \}\}"
        ))
    }
}

/// Keeps capitals, and the punctuation that an address may hold.
fn pretty_slug(text: &str) -> String {
    regex!(r"[^\w.~!$&'()+,;=@]+")
        .replace_all(text, "-")
        .trim_matches('-')
        .to_owned()
}

fn plain_slug(text: &str) -> String {
    regex!(r"[\W_]+")
        .replace_all(text, "-")
        .trim_matches('-')
        .to_lowercase()
}

/// kramdown pairs stars that CommonMark leaves as text, as in `*.js and *.ts`.
fn escape_loose_stars(line: &mut Prose) {
    let could_pair = line.seen().matches('*').count() > 1;
    // There it is emphasis that CommonMark failed to close, and kramdown is right.
    let touches_other_scripts = regex!(r"\*[^\x00-\x7f]").is_match(line.seen());
    if !could_pair || touches_other_scripts || !line.may_use_backslashes() {
        return;
    }
    for at in spans::matches(regex!(r"\*+[A-Za-z.]"), line.seen())
        .into_iter()
        .flatten()
    {
        if line.seen().as_bytes()[at] == b'*' && !line.is_marker(at) {
            line.escape_with_backslash(at);
        }
    }
}

/// Any line with a pipe would be a table.
fn escape_pipes(line: &mut Prose) {
    if line.is_table_cell() || !line.may_use_backslashes() {
        return;
    }
    for pipe in spans::matches(regex!(r"\|"), line.seen()) {
        line.escape_with_backslash(pipe.start);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_keeps_more_of_a_name_than_a_slug_does() {
        assert_eq!(pretty_slug("-Ruby 3.1_notes"), "Ruby-3.1_notes");
        assert_eq!(plain_slug("-Ruby 3.1_notes"), "ruby-3-1-notes");
    }
}
