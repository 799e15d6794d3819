//! MDX, in which a brace starts an expression, an angle bracket a component, and `import` a statement.

use super::generator::Moving;
use crate::site::paths;
use crate::site::text::edits::Edits;
use crate::site::text::escapes::{self, WORD_JOINER};
use crate::site::text::links::{self, Form};
use crate::site::text::prose::{BoldRepair, Prose};
use crate::site::text::syntax::{CodeSpan, Syntax, Unescape};
use crate::site::text::{markdown, shield, spans};
use pulldown_cmark::Event;
use regex::{Captures, Regex, regex};
use std::sync::LazyLock;

/// How deeply the braces of an expression may nest for it to be found whole.
const DEEPEST_BRACES: usize = 8;
/// Docusaurus runs what a fence of this name holds.
const LIVE_FENCE: &str = "```mdx-code-block";

static JAVASCRIPT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&javascript_pattern()).expect("a valid pattern"));

/// Whatever has this has MDX's syntax.
pub trait ReadsMdx: Sync {
    /// Whether two hyphens become a dash.
    const SETS_DASHES: bool = false;
    /// Whether `{#id}` sets a heading's id, which it then does even with its brace escaped.
    const HAS_HEADING_IDS: bool = false;
}

/// An MDX file on a site whose other pages are Markdown, as Astro's are.
pub struct Mdx;

impl ReadsMdx for Mdx {
    const SETS_DASHES: bool = true;
}

impl<T: ReadsMdx> Syntax for T {
    fn escape_prose(&self, line: &mut Prose) {
        line.escape(regex!("[<{]"));
        line.escape(regex!(r"(?m)^(?:(i)mport|(e)xport)\s"));
        // A directive such as `:name[text]` would lose its text.
        line.escape(regex!(
            r"(?m)[^\s:\x02](:)[A-Za-z0-9]\w*\[|^(:)::+\s*(?:v-pre|raw|details)"
        ));
        // `user:100:x` holds an emoji's name. One that stands between spaces is meant.
        line.isolate(regex!(r"[^\s:\x01\x02](:)(?:100|1234|[a-z][a-z0-9_]*):"));
        if line.is_heading() && line.custom_id_length == 0 {
            line.break_up(regex!(r"\{(#)[^{}]*\}$"));
        }
        line.escape_accidental_emphasis();
        line.keep_literal_backslashes();
        line.repair_emphasis_beside_punctuation(BoldRepair::WithTags);
        line.escape_tildes();
        if T::SETS_DASHES {
            line.keep_double_hyphens("<span>-</span>");
        }
        // Even an escaped address becomes a link, and one whose host does not parse fails the build.
        line.isolate(regex!(
            r#"(?i)(?:https?(:)//|\bwww(\.))[^\s/\x01]*(?:[<>{"|^%\\\[\x02]|:\d*[^\d\s/.,)\x01])"#
        ));
        line.unlink_escaped_addresses();
    }

    fn is_mdx(&self) -> bool {
        true
    }

    fn understands_fence_info(&self, info: &str) -> bool {
        regex!(r#"^[\w+#-]*( (\{[\d,-]+\}|title="[^"]*"|showLineNumbers))*$"#).is_match(info)
    }

    /// MDX has no indented code, and would read it as prose.
    fn expands_indented_code(&self, code: &str) -> bool {
        !shield::pattern().is_match(code)
    }

    fn protect_code_span(&self, span: &CodeSpan) -> Option<String> {
        span.is_fragile().then(|| escapes::inert_code(span.code))
    }

    /// What CommonMark allows and MDX cannot parse, in the form that MDX has for it.
    fn escape_templates(&self, text: &str) -> String {
        let mut edits = Edits::default();
        respell_html(text, &mut edits);
        respell_links(text, &mut edits);
        edits.apply(text).replace(
            LIVE_FENCE,
            &LIVE_FENCE.replacen('-', &format!("{WORD_JOINER}-"), 1),
        )
    }

    fn unescape_templates(&self, text: &str) -> String {
        let prose = markdown::without_code(text);
        let mut edits = Edits::default();
        for comment in regex!(r"(?m)^\{/\*([^*\n-]*)\*/\}$").captures_iter(&prose) {
            let span = comment.get_match().range();
            let inner = &text[span.start + "{/*".len()..span.end - "*/}".len()];
            edits.replace(span, format!("<!--{inner}-->"));
        }
        edits.apply(text)
    }

    fn unescapes(&self) -> Vec<Unescape> {
        vec![
            (regex!("<br />"), |_| "<br>".into()),
            (regex!("<span>([-:.])</span>"), |found| found[1].to_owned()),
        ]
    }

    fn expands_comment(&self, comment: &str) -> bool {
        !regex!(r"\A<!--[^*\n-]*-->\s*\z").is_match(comment)
    }

    fn rejects_link_to(&self, target: &str) -> bool {
        target.contains("://") && url::Url::parse(target).is_err()
    }

    fn has_custom_heading_ids(&self) -> bool {
        T::HAS_HEADING_IDS
    }

    fn live_prose(&self) -> Option<&'static Regex> {
        Some(&JAVASCRIPT)
    }

    /// A component that is indented inside another is no code, though CommonMark takes it for that.
    fn template_tags(&self) -> Option<&'static Regex> {
        Some(regex!(
            r"(?m)(?<code>^```mdx-code-block\n(?s:.*?)\n```$|^(?: {4,}|\t+)</?[A-Z].*)"
        ))
    }
}

/// What a page imports or requires by a relative path must still be found from its new folder.
pub fn move_imports(piece: &str, from: &str, to: &str) -> Moving {
    let relative = regex!(r#"((?:\bfrom|\bimport|\brequire)[\s(]*["'])(\.\.?/[^"']*)"#);
    if !relative.is_match(piece) {
        return Moving::Relink;
    }
    let moved = relative.replace_all(piece, |found: &Captures| {
        let file = paths::join(&[paths::parent(from), &found[2]]);
        format!("{}{}", &found[1], paths::relative(to, &file))
    });
    Moving::Rewrite(moved.into_owned())
}

fn respell_html(text: &str, edits: &mut Edits) {
    for (event, span) in markdown::events(text) {
        let source = &text[span.clone()];
        if matches!(event, Event::InlineHtml(_)) && regex!(r"^<br\s*>$").is_match(source) {
            edits.replace(span, "<br />");
        } else if matches!(event, Event::Html(_))
            && let Some(comment) = regex!(r"^<!--([^*\n-]*)-->").captures(source)
        {
            edits.replace(
                span.start..span.start + comment[0].len(),
                format!("{{/*{}*/}}", &comment[1]),
            );
        }
    }
}

fn respell_links(text: &str, edits: &mut Edits) {
    for link in links::find(text) {
        if link.form == Form::Auto {
            let shown = &text[link.span.start + 1..link.span.end - 1];
            let scheme = if shown.contains(':') { "" } else { "mailto:" };
            edits.replace(
                link.span,
                format!("[{}](<{scheme}{shown}>)", markdown::literal(shown)),
            );
        } else if link.is_image && link.form != Form::Html {
            for hazard in spans::matches(regex!(r"\\?[<{]"), &text[link.text.clone()]) {
                let span = spans::shifted(hazard, link.text.start);
                edits.replace(
                    span.clone(),
                    escapes::entities(&text[span.end - 1..span.end]),
                );
            }
        }
    }
}

/// A statement runs to the end of its paragraph, or of the braces that it opens.
fn javascript_pattern() -> String {
    let mut braces = r"\{[^{}]*\}".to_owned();
    for _ in 1..DEEPEST_BRACES {
        braces = format!(r"\{{(?:[^{{}}]|{braces})*\}}");
    }
    let statement = format!(r"^(?:import|export) (?:{braces}|[^\n]|\n[^\n])*");
    let tag =
        format!(r#"</?(?:[A-Za-z][\w.:-]*(?:\s(?:[^<>{{}}"']|"[^"]*"|'[^']*'|{braces})*)?/?)?>"#);
    format!("(?m){statement}|{tag}|{braces}")
}

#[cfg(test)]
mod tests {
    use crate::site::text::safe::assert_made_safe;

    #[test]
    fn text_stays_text() {
        assert_made_safe(&[
            (
                "docusaurus",
                "import {a} < 3",
                "&#105;mport &#123;a} &lt; 3",
            ),
            ("docusaurus", "a<br>b `<br>`", "a<br />b `<br>`"),
            (
                "docusaurus",
                "a\n\n<!-- truncate -->\n",
                "a\n\n{/* truncate */}\n",
            ),
            (
                "docusaurus",
                "a\n\n{/* truncate */}\n",
                "a\n\n{/* truncate */}\n",
            ),
        ]);
    }
}
