//! Keeping dead links out of a page that is being written.

use super::routes::{Routes, Target};
use crate::site::text::edits::Edits;
use crate::site::text::links::{self, Link};
use crate::site::text::syntax::Dialect;
use crate::site::text::{escapes, formulas, live, safe, spans};
use std::collections::BTreeSet;

/// Of dead links inside one another. Beyond it, the page is shown with no formatting at all.
const DEEPEST_NESTING: usize = 32;

pub static NO_TARGETS: BTreeSet<String> = BTreeSet::new();

pub struct Pruner<'a> {
    pub routes: &'a Routes<'a>,
    pub path: &'a str,
    /// Targets that are left as they are, wherever they lead.
    pub spared: &'a BTreeSet<String>,
}

impl Pruner<'_> {
    /// Repairs misspelled links and turns dead ones into text, adding their targets to `dead`.
    pub fn prune(&self, text: &str, dead: &mut BTreeSet<String>) -> String {
        let mut edits = Edits::default();
        for link in links_outside_code(text, self.routes.site.layout.dialect_of(self.path)) {
            if self.spared.contains(&link.target) {
                continue;
            }
            match self.routes.follow(self.path, &link) {
                Target::Misspelled(meant) if self.routes.can_spell(&meant) => {
                    let fragment = link.target.find('#').map_or("", |at| &link.target[at..]);
                    edits.replace(
                        link.target_span.clone(),
                        self.routes.spell(self.path, &meant) + fragment,
                    );
                }
                Target::Misspelled(_) | Target::Dead => {
                    link.turn_into_text(text, &mut edits);
                    dead.insert(link.target);
                }
                Target::Live(_) | Target::Elsewhere => {}
            }
        }
        edits.apply(text)
    }

    /// Each step can uncover work for the other, as when brackets are nested.
    pub fn prune_and_make_safe(&self, text: &str, dead: &mut BTreeSet<String>) -> String {
        let dialect = self.routes.site.layout.dialect_of(self.path);
        let mut text = safe::make_safe(text, dialect);
        for _ in 0..DEEPEST_NESTING {
            let pruned = self.prune(&text, dead);
            if pruned == text {
                return text;
            }
            text = safe::make_safe(&pruned, dialect);
        }
        escapes::inert(&text)
    }
}

/// `handlers[type](event)` in a highlight block is no link, and nor is `f[i](x)` in a formula.
pub fn links_outside_code(text: &str, dialect: Dialect) -> Vec<Link> {
    let code = live::code_blocks(text, dialect);
    let mut links = links::find(text);
    let formulas = formulas::find(text, dialect.math);
    for spans in [code, formulas] {
        links.retain(|link| spans::span_at(&spans, link.span.start).is_none());
    }
    links
}
