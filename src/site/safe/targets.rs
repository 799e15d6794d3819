//! Links that run code, that fail a build whatever the tree holds, or that were never meant as links.

use super::{Dialect, entity, inert};
use crate::site::generator::Generator::{Jekyll, VitePress};
use crate::site::links::{self, Form};
use crate::site::markdown::{self, Edits};
use crate::site::stand_in;
use regex::regex;

pub fn links(text: &str, dialect: Dialect, edits: &mut Edits) {
    let is_vitepress = dialect.generator == VitePress;
    for (label, definition) in markdown::events(text).reference_definitions().iter() {
        // `[TODO]: later` would vanish, and VitePress has no footnotes.
        let is_text = if label.starts_with('^') {
            is_vitepress
        } else {
            !regex!(r"(?i)^([a-z]+://|mailto:|www\.|\.{0,2}/|#)|\.(md|html|png|jpe?g|gif|svg|webp)(#.*)?$")
                .is_match(&definition.dest)
        };
        let is_text = is_text && !stand_in::pattern().is_match(&definition.dest);
        let source = &text[definition.span.clone()];
        if label.starts_with('^') && !is_text {
            // A footnote of one word is parsed as a definition here, so no other rule sees its text.
            for (at, hazard) in source
                .match_indices(['<', '{'])
                .filter(|_| !source.contains('`'))
            {
                edits.replace(
                    definition.span.start + at..definition.span.start + at + 1,
                    inert(hazard),
                );
            }
        } else if (is_text || runs_code(&definition.dest) || has_template(source))
            && let Some(at) = source.find("]:")
        {
            edits.replace(
                definition.span.start + at + 1..definition.span.start + at + 2,
                entity(':'),
            );
        }
    }
    for link in links::find(text) {
        let is_local =
            is_vitepress && !link.is_image && link.target.to_lowercase().contains("//localhost:");
        let after_text = text.get(link.text.end..link.span.end).unwrap_or_default();
        // `handlers[i](event)`
        let is_call = !link.is_image
            && text[..link.span.start]
                .ends_with(|last: char| last.is_ascii_alphanumeric() || matches!(last, '_' | ']'))
            && !link.target.contains(['/', '#', ':'])
            && !link.target.ends_with(".md");
        let is_inline =
            matches!(link.form, Form::Inline | Form::Template) && after_text.starts_with("](");
        if dialect.generator == Jekyll && link.is_image && link.form != Form::Html {
            let pipes = text[link.text.clone()]
                .match_indices('|')
                .map(|(at, _)| link.text.start + at);
            pipes
                .filter(|at| !text[..*at].ends_with('\\'))
                .for_each(|at| edits.insert(at, "\\"));
        }
        if link.form == Form::Auto {
            if is_local
                || link.target.contains('{')
                || !regex!(r"^(https?|ftp|mailto):").is_match(&link.target)
            {
                edits.replace(link.span.start..link.span.start + 1, entity('<'));
            }
        } else if is_inline && (is_call || runs_code(&link.target) || has_template(after_text)) {
            edits.replace(link.text.end + 1..link.text.end + 2, entity('('));
        } else if is_local && link.form != Form::Html {
            let address = regex!(r#"["'<>{}` ]"#)
                .replace_all(&link.target, |found: &regex::Captures| {
                    format!("%{:02X}", found[0].as_bytes()[0])
                });
            edits.replace(
                link.span.start..link.text.start,
                format!(r#"<a href="{address}">"#),
            );
            edits.replace(link.text.end..link.span.end, "</a>");
        }
    }
}

/// Browsers ignore white space and control characters inside a scheme.
pub fn runs_code(target: &str) -> bool {
    let squeezed: String = target
        .chars()
        .filter(|letter| *letter > ' ')
        .take(32)
        .collect();
    regex!(r"(?i)^(javascript|vbscript|data|file):").is_match(&squeezed)
        && !regex!(r"^data:image/(png|gif|jpeg|webp);").is_match(&squeezed)
}

fn has_template(source: &str) -> bool {
    source.contains("{{") || source.contains("{%")
}
