//! Hexo. Nunjucks runs over a post outside its fenced code, and a post's address holds its path.

mod reading;

use super::generator::{AddressDoubts, Generator, Moving, NewAddress, PostNames};
use super::outline::Reading;
use super::place::Rules;
use super::project::{Files, Project};
use crate::site::ids::BlobId;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::edits::Edits;
use crate::site::text::prose::{BoldRepair, Prose};
use crate::site::text::syntax::{CodeSpan, Syntax, Unescape};
use crate::site::text::{escapes, markdown, spans};
use regex::{Regex, regex};

/// As many as hexo-abbrlink's own have.
const ABBRLINK_DIGITS: usize = 8;

pub struct Hexo;

impl Generator for Hexo {
    fn name(&self) -> &'static str {
        "Hexo"
    }

    fn setting_files(&self) -> &'static Regex {
        regex!(r"^([^/]+/){0,2}(package\.json|_config(\.[\w-]+)?\.ya?ml)$")
    }

    fn root_shown_by<'p>(&self, setting_file: &'p str, files: &Files) -> Option<&'p str> {
        let is_hexos = paths::file_name(setting_file) == "package.json"
            && regex!(r#""hexo"\s*:"#).is_match(files.text(setting_file)?);
        is_hexos.then(|| paths::parent(setting_file))
    }

    fn read<'a>(&self, project: Project<'a>) -> Result<Box<dyn Reading + 'a>, Problem> {
        Ok(Box::new(reading::HexoSite::read(project)?))
    }

    fn posts_folder(&self) -> &'static str {
        reading::POSTS_FOLDER
    }

    fn has_bundles(&self) -> bool {
        false
    }

    fn placeholder_value(&self, placeholder: &str, names: &PostNames) -> String {
        let categories = match names.categories {
            [] => &names.rules.default_categories,
            own => own,
        };
        match placeholder {
            "category" => categories
                .iter()
                .map(|name| slug(name))
                .collect::<Vec<_>>()
                .join("/"),
            "post_title" => slug(names.title).to_lowercase(),
            "name" => paths::file_name(&name_of(names)).to_owned(),
            "abbrlink" | "slug" if let Some(stated) = names.slug => stated.to_owned(),
            _ => name_of(names),
        }
    }

    fn stated_address(&self, stated: &str, _: &Rules) -> Option<String> {
        Some(format!("/{stated}"))
    }

    fn leaves_address_to_the_build(&self, doubts: &AddressDoubts) -> bool {
        let lacks_its_abbrlink =
            doubts.rules.address_pattern.contains(":abbrlink") && !doubts.has_slug;
        lacks_its_abbrlink || doubts.has_two_days && has_a_day(doubts.rules)
    }

    /// Hexo takes the day for an address in the zone of the machine that builds, which cannot be known.
    fn address_key(&self, new: &NewAddress) -> Option<(&'static str, String)> {
        let may_drift = new.has_two_days && has_a_day(new.rules);
        let is_stated = may_drift || new.rules.stated_pattern.is_some();
        if new.rules.address_pattern.contains(":abbrlink") && !is_stated {
            let name = BlobId::of(format!("{}/{}", new.rules.prefix, new.file));
            return Some(("abbrlink", name.prefix(ABBRLINK_DIGITS).to_owned()));
        }
        is_stated.then(|| ("permalink", new.address.trim_start_matches('/').to_owned()))
    }

    fn has_post_tags(&self) -> bool {
        true
    }

    /// `asset_img` looks only in the folder of the post that it stands in.
    fn move_live_syntax(&self, piece: &str, _from: &str, _to: &str) -> Moving {
        let image = regex!(r#"\A\{%\s*asset_img\s+"?([^\s"]+)"?\s*"?([^"%]*)"#);
        match image.captures(piece) {
            Some(found) => Moving::RelinkAs(format!(
                "![{}]({})",
                markdown::literal(found[2].trim()),
                &found[1]
            )),
            None => Moving::Relink,
        }
    }

    fn unsafe_keys(&self) -> &'static [&'static str] {
        &[
            "disablenunjucks",
            "engine",
            "link",
            "photos",
            "photo",
            "path",
            "content",
            "source",
            "raw",
        ]
    }
}

impl Syntax for Hexo {
    fn escape_prose(&self, line: &mut Prose) {
        line.escape_angle_brackets();
        line.escape(regex!(r"\{{2,}|(\{)[%#]|#(\})"));
        line.escape_accidental_emphasis();
        line.keep_literal_backslashes();
        line.repair_emphasis_beside_punctuation(BoldRepair::WithTags);
        line.escape_tildes();
        line.keep_double_hyphens(&escapes::entity('-'));
        line.unlink_escaped_addresses();
    }

    fn understands_fence_info(&self, info: &str) -> bool {
        regex!(r"^[\w+#-]*$").is_match(info)
    }

    /// A highlighter makes a fence's braces harmless, but a site may have none, and then a tag in it runs.
    fn protect_fenced_code(&self, language: &str, code: &str, _: bool) -> Option<String> {
        if !code.contains("{%") {
            return None;
        }
        let code = escapes::inert(code.trim_end_matches('\n'));
        Some(format!(
            r#"<pre class="language-{language}"><code>{code}</code></pre>"#
        ))
    }

    fn expands_indented_code(&self, code: &str) -> bool {
        template_mark().is_match(code)
    }

    fn protect_code_span(&self, span: &CodeSpan) -> Option<String> {
        (span.is_fragile() || template_mark().is_match(span.code))
            .then(|| escapes::inert_code(span.code))
    }

    /// For what is not prose, such as a formula, a comment or an image's alt text.
    fn escape_templates(&self, text: &str) -> String {
        let mut edits = Edits::default();
        for braces in spans::matches(regex!(r"\{{2,}|\{[%#]|#\}"), &markdown::without_code(text)) {
            edits.replace(
                braces.clone(),
                text[braces].replace('{', "&#123;").replace('}', "&#125;"),
            );
        }
        edits.apply(text)
    }

    fn unescapes(&self) -> Vec<Unescape> {
        let block =
            regex!(r#"(?m)^([ >]*)<pre class="language-([^"]*)"><code>([^<]*)</code></pre>"#);
        vec![(block, escapes::fenced_again)]
    }

    fn has_footnotes(&self) -> bool {
        false
    }

    fn heading_id(&self, heading: &str) -> String {
        slug(heading)
    }

    fn has_custom_heading_ids(&self) -> bool {
        false
    }

    fn escape_value(&self, text: &str) -> String {
        escapes::without_live_tags(text)
    }

    fn live_prose(&self) -> Option<&'static Regex> {
        Some(regex!(r"(?s)\{%.*?%\}|\{\{.*?\}\}"))
    }

    fn template_tags(&self) -> Option<&'static Regex> {
        Some(regex!(
            r"(?sx) (?<code> \{%\s*raw\s*%\} .*? \{%\s*endraw\s*%\}
                           | \{%\s*code(block)?\b .*? \{%\s*endcode(block)?\s*%\}
                           | \{%\s*mermaid\b .*? \{%\s*endmermaid\s*%\} )"
        ))
    }
}

fn has_a_day(rules: &Rules) -> bool {
    regex!(r":(i_)?(year|month|day)").is_match(&rules.address_pattern)
}

/// A path that `new_post_name` does not describe becomes one name, its folders included.
fn name_of(names: &PostNames) -> String {
    let folder = format!("{}/", reading::POSTS_FOLDER);
    let inside = names
        .path
        .split_once(&folder)
        .map_or(names.path, |(_, inside)| inside);
    let stem = paths::stem(inside);
    let found = names
        .rules
        .name_in_path
        .as_ref()
        .and_then(|pattern| pattern.captures(stem));
    match found.and_then(|found| found.name("title")) {
        Some(title) => title.as_str().to_owned(),
        None => slug(stem),
    }
}

fn template_mark() -> &'static Regex {
    regex!(r"\{[{%#]|#\}")
}

/// Keeps capitals.
fn slug(text: &str) -> String {
    regex!(r"[\s[:punct:]]+")
        .replace_all(text, "-")
        .trim_matches('-')
        .to_owned()
}
