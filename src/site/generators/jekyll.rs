//! Jekyll. Liquid runs over the whole file first, and kramdown is not CommonMark.

use super::generator::{Generator, Hiding, Moving, NewAddress};
use super::project::{Place, PlaceSearch, Project};
use super::settings::Settings;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::escapes::{self, WORD_JOINER};
use crate::site::text::prose::Prose;
use crate::site::text::spans;
use crate::site::text::syntax::{CodeSpan, Syntax};
use crate::site::tree::Tree;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use regex::{Regex, regex};

const CATEGORIES: &str = ":categories";

pub struct Jekyll;

impl Generator for Jekyll {
    fn name(&self) -> &'static str {
        "Jekyll"
    }

    fn setting_files(&self) -> &'static Regex {
        regex!(r"^([^/]+/){0,2}(_config\.(toml|ya?ml|json)|_data/nav[^/]*\.ya?ml)$")
    }

    fn root_shown_by<'p>(&self, setting_file: &'p str, _: &Tree) -> Option<&'p str> {
        if paths::base_name(setting_file) == "_config" {
            Some(paths::parent(setting_file))
        } else {
            None
        }
    }

    /// A `_config.yml` often sits beside another generator only to configure GitHub Pages.
    fn is_last_resort(&self) -> bool {
        true
    }

    fn url_settings(&self) -> &'static [&'static str] {
        &["baseurl", "url"]
    }

    fn base_setting(&self) -> &'static str {
        "baseurl"
    }

    fn content_folder(&self, project: &Project) -> Result<String, Problem> {
        Ok(project.folder("source", ""))
    }

    fn served_folders(&self, _root: &str, content: &str) -> Vec<String> {
        vec![content.to_owned()]
    }

    fn posts_folder(&self) -> &'static str {
        "_posts"
    }

    fn other_blog_folders(&self) -> &'static [&'static str] {
        &["posts", ""]
    }

    fn new_file_stem(&self, slug: &str, date: Date) -> String {
        format!("{date}-{slug}")
    }

    fn split_file_stem<'n>(&self, stem: &'n str) -> (Option<&'n str>, &'n str) {
        match regex!(r"^(\d{4}-\d\d-\d\d)-(.*)").captures(stem) {
            Some(found) => {
                let (_, [day, rest]) = found.extract();
                (Some(day), rest)
            }
            None => (None, stem),
        }
    }

    /// The folders above `_posts` count as categories.
    fn address_pattern(&self, search: &PlaceSearch, place: &Place) -> String {
        let pattern = permalink(search.project.settings);
        if pattern.contains(CATEGORIES) {
            return pattern.replace(
                CATEGORIES,
                &paths::join(&[&place.prefix, search.section, CATEGORIES]),
            );
        }
        format!("/{}/{pattern}", place.prefix)
    }

    fn shares_addresses(&self, settings: &Settings, place: &Place) -> bool {
        !place.prefix.is_empty() && !permalink(settings).contains(CATEGORIES)
    }

    fn spell_in_address(&self, text: &str) -> String {
        regex!(r"[^\w.~!$&'()+,;=@]+")
            .replace_all(text, "-")
            .trim_matches('-')
            .to_owned()
    }

    fn page_ending(&self, _: &Settings) -> &'static str {
        ".html"
    }

    /// Without a setting it is the builder's, which is nearly always UTC.
    fn address_zone(&self, settings: &Settings) -> Option<TimeZone> {
        let stated = settings
            .text(&["timezone"])
            .and_then(|name| TimeZone::get(name).ok());
        Some(stated.unwrap_or(TimeZone::UTC))
    }

    fn obeys_stated_address(&self) -> bool {
        true
    }

    fn address_key(&self, new: &NewAddress) -> Option<(&'static str, String)> {
        if new.is_shared {
            Some(("permalink", new.address.to_owned()))
        } else {
            None
        }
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

    fn hiding(&self) -> Hiding {
        Hiding::Flag {
            key: "published",
            value: false,
        }
    }

    fn hides_future_posts(&self) -> bool {
        true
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

    fn reads_markdown_between_tags(&self) -> bool {
        false
    }

    fn has_loose_tables(&self) -> bool {
        true
    }

    /// Some layouts escape a value and some do not. A word joiner after `<` is harmless in both.
    fn escape_value(&self, text: &str) -> String {
        let live_tag = regex!(
            r"(?i)<(/?(script|style|iframe|object|embed|form|title|textarea)\b|!--|[a-z]+[\s/][^>]*=)"
        );
        live_tag
            .replace_all(text, format!("<{WORD_JOINER}$1"))
            .into_owned()
    }

    fn escape_title(&self, title: &str) -> String {
        self.escape_value(title)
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

fn permalink(settings: &Settings) -> &str {
    let stated = default_for_posts(settings)
        .or(settings.text(&["collections", "posts", "permalink"]))
        .or(settings.text(&["permalink"]));
    match stated {
        None | Some("date") => "/:categories/:year/:month/:day/:title.html",
        Some("pretty") => "/:categories/:year/:month/:day/:title/",
        Some("ordinal") => "/:categories/:year/:y_day/:title.html",
        Some("none") => "/:categories/:title.html",
        Some(pattern) => pattern,
    }
}

fn default_for_posts(settings: &Settings) -> Option<&str> {
    for default in settings.get(&["defaults"])?.as_array()? {
        if default["scope"]["type"] == "posts"
            && let Some(pattern) = default["values"]["permalink"].as_str()
        {
            return Some(pattern);
        }
    }
    None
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
    fn a_date_leads_the_file_name() {
        let cases = [
            ("2026-03-09-trip", (Some("2026-03-09"), "trip")),
            ("2026-trip", (None, "2026-trip")),
        ];
        for (stem, expected) in cases {
            assert_eq!(Jekyll.split_file_stem(stem), expected);
        }
    }
}
