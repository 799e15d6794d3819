//! Running every rule until none finds anything.

use super::{code, tables, tags, targets};
use crate::site::text::edits::Edits;
use crate::site::text::formulas::Hidden;
use crate::site::text::prose::Prose;
use crate::site::text::syntax::Dialect;
use crate::site::text::{escapes, markdown};
use regex::regex;
use std::collections::HashMap;

type Rule = fn(&str, Dialect, &mut Edits);

/// An escape can change how the rest is parsed, so the rules that shape blocks come first.
const RULES: [Rule; 8] = [
    tables::escape_pipes,
    tables::set_apart,
    tags::escape_in_blocks,
    code::protect_blocks,
    targets::escape_links,
    tags::escape_inline,
    code::protect_spans,
    escape_prose,
];

/// Real text takes a few. Text that takes more is shown with no formatting at all, which is always safe.
const ROUNDS: usize = 200;

pub fn make_safe(markdown: &str, dialect: Dialect) -> String {
    let hidden = Hidden::of(&dialect.syntax.unescape_templates(markdown), dialect.math);
    let mut text = hidden.text.clone();
    let mut rounds = 0;
    while let Some(edited) = first_change(&text, dialect) {
        rounds += 1;
        if rounds > ROUNDS {
            return escapes::inert(markdown);
        }
        text = edited;
    }
    if dialect.syntax.has_loose_tables() {
        // Such a parser respects code in a cell, and would show the backslash.
        text = tables::without_code_pipe_escapes(&text);
    }
    dialect
        .syntax
        .escape_templates(&hidden.restore_harmlessly(&text, dialect.math))
}

fn first_change(text: &str, dialect: Dialect) -> Option<String> {
    for rule in RULES {
        let mut edits = Edits::default();
        rule(text, dialect, &mut edits);
        if edits.is_empty() {
            continue;
        }
        let edited = edits.apply(text);
        if edited != text {
            return Some(edited);
        }
    }
    None
}

fn escape_prose(text: &str, dialect: Dialect, edits: &mut Edits) {
    let mut repeats_by_id = HashMap::new();
    for leaf in markdown::leaves(text) {
        let mut line = Prose::read(text, &leaf);
        if line.is_heading() {
            claim_heading_id(&mut line, dialect, &mut repeats_by_id);
        }
        dialect.syntax.escape_prose(&mut line);
        line.apply(edits);
    }
}

/// An id of the author's own stays only if it is free, since a taken one can fail the build.
fn claim_heading_id(
    heading: &mut Prose,
    dialect: Dialect,
    repeats_by_id: &mut HashMap<String, usize>,
) {
    if let Some(custom) = regex!(r" \{#([A-Za-z][A-Za-z0-9_-]*)\}$").captures(heading.seen())
        && !repeats_by_id.contains_key(&custom[1])
    {
        repeats_by_id.insert(custom[1].to_owned(), 0);
        heading.custom_id_length = custom[0].len();
        return;
    }
    let id = dialect.syntax.heading_id(heading.seen());
    let Some(repeats) = repeats_by_id.get_mut(&id) else {
        repeats_by_id.insert(id, 0);
        return;
    };
    *repeats += 1;
    let numbered = format!("{id}-{repeats}");
    repeats_by_id.entry(numbered).or_default();
}
