//! VitePress. Every page is compiled as a Vue template, and every link is checked.

mod reading;
mod rewrites;

use super::generator::{Generator, Moving, PostNames};
use super::outline::Reading;
use super::project::{Files, Project};
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::links::Link;
use crate::site::text::prose::{BoldRepair, Prose};
use crate::site::text::syntax::{Callout, CodeSpan, Syntax, Unescape};
use crate::site::text::{escapes, markdown};
use regex::{Captures, Regex, regex};
use unicode_normalization::UnicodeNormalization;

pub struct VitePress;

impl Generator for VitePress {
    fn name(&self) -> &'static str {
        "VitePress"
    }

    fn setting_files(&self) -> &'static Regex {
        regex!(r"^([^/]+/){0,2}\.vitepress/((config|locales?|sidebars?)/)?[^/]+\.(m?[jt]s|json)$")
    }

    fn root_shown_by<'p>(&self, setting_file: &'p str, _: &Files) -> Option<&'p str> {
        Some(setting_file.split_once(".vitepress/config")?.0)
    }

    fn read<'a>(&self, project: Project<'a>) -> Result<Box<dyn Reading + 'a>, Problem> {
        Ok(Box::new(reading::VitePressSite::read(project)))
    }

    fn imports_images(&self) -> bool {
        true
    }

    fn placeholder_value(&self, placeholder: &str, names: &PostNames) -> String {
        match placeholder {
            "path" | "slug" => paths::join(&[names.folder, names.file]),
            _ => names.file.to_owned(),
        }
    }

    fn links_to_source_files(&self) -> bool {
        true
    }

    fn build_checks(&self, _: &Link) -> bool {
        true
    }

    /// Imports, snippets and includes are relative to the file.
    fn move_live_syntax(&self, piece: &str, from: &str, to: &str) -> Moving {
        let relative_path = regex!(r#"(\A<<< +|@include: *)([^@/\s]\S*)|(["'(])(\.\.?/[^"'\s)]*)"#);
        let moved = relative_path.replace_all(piece, |found: &Captures| {
            let (_, [lead, written]) = found.extract();
            let file = paths::join(&[paths::parent(from), written]);
            let slash = if written.ends_with('/') && !file.is_empty() {
                "/"
            } else {
                ""
            };
            format!("{lead}{}{slash}", paths::relative(to, &file))
        });
        Moving::Rewrite(moved.into_owned())
    }

    fn unsafe_keys(&self) -> &'static [&'static str] {
        &["hero", "features", "markdownstyles"]
    }

    /// The default theme shows a title only as a heading.
    fn repeats_title(&self, with_heading: usize, neighbours: usize) -> bool {
        with_heading > 0 || neighbours == 0
    }
}

impl Syntax for VitePress {
    fn escape_prose(&self, line: &mut Prose) {
        line.escape_angle_brackets();
        line.escape(regex!(r"\{{2,}"));
        line.escape_attribute_braces(regex!(r"(?m)\{.*\}[ \t]*$|[*_~\x01]\{.*\}"));
        line.escape_accidental_emphasis();
        line.keep_literal_backslashes();
        line.repair_emphasis_beside_punctuation(BoldRepair::WithTags);
        // Containers that turn escaping off, and bare addresses that would become links to this machine.
        line.escape(regex!(
            r"(?mi)^(:)::+\s*(?:v-pre|raw)|[a-z](:)//localhost:|(?:^|\s)(/)/localhost:"
        ));
        // `user:100:x` holds an emoji's name. One that stands between spaces is meant.
        line.escape(regex!(r"[^\s:\x02](:)(?:100|1234|[a-z][a-z0-9_]*):"));
        line.unlink_escaped_addresses();
    }

    fn understands_fence_info(&self, info: &str) -> bool {
        let options = regex!(
            r"^[\w+#-]*(:(no-)?line-numbers(=\d+)?)? ?(\{\d[\d,-]*\})?( \[[\w ./@+#(),:-]+\])?$"
        );
        options.is_match(info) && !info.contains("-vue")
    }

    /// The one form in which nothing is expanded. It costs the highlighting.
    fn protect_fenced_code(
        &self,
        language: &str,
        code: &str,
        is_in_container: bool,
    ) -> Option<String> {
        // A line of colons would close the container, even from inside a fence.
        let closes_container = is_in_container && regex!(r"(?m)^ *:{3,} *$").is_match(code);
        if !closes_container && !has_include(code) {
            return None;
        }
        let code = escapes::inert(code.trim_end_matches('\n'));
        Some(format!(
            r#"<div class="language-{language}"><pre v-pre><code>{code}</code></pre></div>"#
        ))
    }

    /// Fences are protected from Vue, but indented code is not.
    fn expands_indented_code(&self, code: &str) -> bool {
        code.contains("{{") || has_include(code)
    }

    fn protect_code_span(&self, span: &CodeSpan) -> Option<String> {
        if span.is_fragile() || has_include(span.code) {
            return Some(escapes::inert_code(span.code));
        }
        if span.code.contains("{{") && !span.before.ends_with("<span v-pre>") {
            return Some(format!("<span v-pre>{}</span>", span.source));
        }
        None
    }

    fn escape_templates(&self, text: &str) -> String {
        regex!(r"\\?<(!--\s*@include)")
            .replace_all(text, "&lt;$1")
            .into_owned()
    }

    fn unescapes(&self) -> Vec<Unescape> {
        let code_block = regex!(
            r#"(?m)^([ >]*)<div class="language-([^"]*)"><pre v-pre><code>([^<]*)</code></pre></div>"#
        );
        let code_span = regex!(r"<span v-pre>(`.*?`)</span>");
        let local_link = regex!(r#"<a href="([a-z]+://localhost:[^"]*)">([^<]*)</a>"#);
        vec![
            (code_block, escapes::fenced_again),
            (code_span, |found| found[1].to_owned()),
            (local_link, |found| {
                format!("[{}]({})", &found[2], &found[1])
            }),
        ]
    }

    fn expands_comment(&self, comment: &str) -> bool {
        has_include(comment)
    }

    fn own_attribute(&self) -> Option<&'static str> {
        Some("v-pre")
    }

    fn has_footnotes(&self) -> bool {
        false
    }

    fn rejects_link_to(&self, target: &str) -> bool {
        target.to_lowercase().contains("//localhost:")
    }

    /// Letters are decomposed, Hangul included, and a link must do the same.
    fn heading_id(&self, heading: &str) -> String {
        let is_an_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
        let bare: String = heading
            .nfkd()
            .filter(|letter| !is_an_accent(letter))
            .collect();
        let id = regex!(r"[\s[:punct:]“”‘’]+")
            .replace_all(&bare, "-")
            .trim_matches('-')
            .to_lowercase();
        if id.starts_with(|first: char| first.is_ascii_digit()) {
            format!("_{id}")
        } else {
            id
        }
    }

    fn callout(&self, callout: &Callout) -> Option<String> {
        let container = match callout.kind.as_str() {
            _ if callout.is_folded => "details",
            "tip" | "hint" | "success" | "check" | "done" | "important" => "tip",
            "warning" | "attention" => "warning",
            "danger" | "error" | "bug" | "failure" | "fail" | "caution" => "danger",
            _ => "info",
        };
        let opening = format!("::: {container} {}", callout.title);
        Some(format!("{}\n{}\n:::", opening.trim_end(), callout.body))
    }

    /// Values go into the page unescaped.
    fn escape_value(&self, text: &str) -> String {
        text.replace('<', "&lt;").replace('"', "&quot;")
    }

    /// The title is read as Markdown.
    fn escape_title(&self, title: &str) -> String {
        markdown::literal(title)
    }

    fn restore_title(&self, stored: &str) -> String {
        markdown::plain(stored)
    }

    fn live_prose(&self) -> Option<&'static Regex> {
        Some(regex!(
            r"(?m)(?s:\{\{.*?\}\})|^<<< .*|^:{3,} *(?:raw|v-pre)$|\{(?:\.[A-Za-z]|[a-z-]+=)[^{}\n]*\}"
        ))
    }
}

fn has_include(text: &str) -> bool {
    regex!(r"<!--\s*@include").is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heading_ids_lose_accents_and_never_start_with_a_digit() {
        let cases = [
            ("What's new?", "what-s-new"),
            ("Café menu", "cafe-menu"),
            ("2 ways", "_2-ways"),
        ];
        for (written, expected) in cases {
            assert_eq!(VitePress.heading_id(written), expected);
        }
    }
}
