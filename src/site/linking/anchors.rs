//! The ids that generators give to headings.

use crate::site::text::syntax::Syntax;
use crate::site::text::{markdown, percent, shield};
use pulldown_cmark::TagEnd;
use regex::regex;
use std::collections::HashMap;

/// In document order.
pub fn heading_ids(body: &str, syntax: &dyn Syntax) -> Vec<String> {
    let mut ids = Vec::new();
    let mut uses = HashMap::<String, usize>::new();
    for leaf in markdown::leaves(body) {
        if !matches!(leaf.parent, TagEnd::Heading(_)) {
            continue;
        }
        let source = &body[leaf.span(body)];
        if syntax.has_custom_heading_ids()
            && let Some(custom) = regex!(r"\{#([\w-]+)\}$").captures(source)
        {
            ids.push(custom[1].to_owned());
            continue;
        }
        let id = syntax.heading_id(&markdown::plain(&shield::pattern().replace_all(source, "")));
        let earlier_uses = uses.entry(id.clone()).or_default();
        ids.push(if *earlier_uses == 0 {
            id
        } else {
            format!("{id}-{earlier_uses}")
        });
        *earlier_uses += 1;
    }
    ids
}

/// The ids that one page's headings have in its counterpart. Empty unless the two have as many.
#[derive(Default)]
pub struct Counterparts {
    exact: HashMap<String, String>,
    /// By the id that a fragment would make if it were a heading.
    loose: HashMap<String, String>,
}

impl Counterparts {
    pub fn new(from: &str, to: &str, syntax: &dyn Syntax) -> Self {
        let (from, to) = (heading_ids(from, syntax), heading_ids(to, syntax));
        let mut counterparts = Self::default();
        if from.len() != to.len() {
            return counterparts;
        }
        for (from, to) in from.into_iter().zip(to) {
            counterparts
                .loose
                .entry(syntax.heading_id(&from))
                .or_insert_with(|| to.clone());
            counterparts.exact.entry(from).or_insert(to);
        }
        counterparts
    }

    pub fn of(&self, fragment: &str, syntax: &dyn Syntax) -> Option<String> {
        let loosely = || {
            self.loose
                .get(&syntax.heading_id(&percent::decode(fragment)))
        };
        self.exact.get(fragment).or_else(loosely).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::generators;

    #[test]
    fn each_generator_names_headings_in_its_own_way() {
        let body = "## 1. Café?\n\n## A\n\n## A\n\n## B {#own}\n";
        let cases = [
            ("vitepress", ["_1-cafe", "a", "a-1", "own"]),
            ("hugo", ["1-café", "a", "a-1", "own"]),
            ("astro", ["1-café", "a", "a-1", "b-own"]),
        ];
        for (name, expected) in cases {
            assert_eq!(
                heading_ids(body, generators::named(name).unwrap()),
                expected
            );
        }
    }
}
