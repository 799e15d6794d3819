//! Making a page's links work where the page will stand, and in its language.

use super::anchors::Counterparts;
use super::prune::{self, NO_TARGETS};
use super::routes::{Routes, Target};
use crate::site::content::layout::Layout;
use crate::site::content::page::Page;
use crate::site::generators::generator::Moving;
use crate::site::ids::BlobId;
use crate::site::text::edits::Edits;
use crate::site::text::language::Language;
use crate::site::text::links::{self, Form, Link};
use crate::site::text::safe;
use crate::site::text::syntax::Dialect;
use parking_lot::Mutex;
use regex::regex;
use std::collections::{BTreeSet, HashMap};

#[derive(Clone, Copy)]
pub struct PageText<'a> {
    pub path: &'a str,
    pub body: &'a str,
}

/// A page that is being written, and the page that its text was written for.
pub struct Relinker<'a> {
    routes: &'a Routes<'a>,
    origin: &'a str,
    path: &'a str,
    own_headings: Counterparts,
    /// By the path of a page that the origin links to.
    linked_headings: Mutex<HashMap<String, Counterparts>>,
    language: &'a Language,
    spared: &'a BTreeSet<String>,
}

impl<'a> Relinker<'a> {
    /// It keeps the two paths, and only reads the bodies.
    pub fn new(
        routes: &'a Routes<'a>,
        origin: PageText<'a>,
        page: PageText<'a>,
        language: &'a Language,
    ) -> Self {
        let syntax = routes.site.layout.dialect.syntax;
        Self {
            routes,
            origin: origin.path,
            path: page.path,
            own_headings: Counterparts::new(origin.body, page.body, syntax),
            linked_headings: Mutex::default(),
            language,
            spared: &NO_TARGETS,
        }
    }

    pub fn sparing(self, spared: &'a BTreeSet<String>) -> Self {
        Self { spared, ..self }
    }

    /// Respells the links of text that was written for the origin.
    pub fn carry_over(&self, text: &str) -> String {
        let mut edits = Edits::default();
        for link in prune::links_outside_code(text, self.dialect()) {
            if link.is_tag() || self.spared.contains(&link.target) {
                continue;
            }
            if let Some(target) = self.respelled(&link)
                && target != link.target
            {
                edits.replace(link.target_span, target);
            }
        }
        edits.apply(text)
    }

    /// A component, shortcode or template tag of the origin's, as it must be written to work in this page.
    pub fn carry_over_live(&self, piece: &str) -> String {
        if self.origin == self.path {
            return piece.to_owned();
        }
        match self
            .routes
            .site
            .layout
            .generator
            .move_live_syntax(piece, self.origin, self.path)
        {
            Moving::Relink => self.carry_over(piece),
            Moving::RelinkWithoutTemplates => self.without_template_links(&self.carry_over(piece)),
            Moving::Rewrite(rewritten) => rewritten,
            Moving::RelinkAs(markdown) => self.carry_over(&markdown),
            Moving::ShowAsText => safe::make_safe(piece, self.dialect()),
        }
    }

    fn without_template_links(&self, text: &str) -> String {
        let mut edits = Edits::default();
        for link in prune::links_outside_code(text, self.dialect()) {
            if link.form == Form::Template {
                edits.replace(link.target_span.clone(), self.plain_address(&link));
            }
        }
        edits.apply(text)
    }

    fn plain_address(&self, link: &Link) -> String {
        let (address, fragment) = link.address_and_fragment();
        if let Some(meant) = self.routes.follow(self.origin, link).into_path() {
            let local = self.localised(&meant);
            let moved = self.heading_in(&meant, &local, fragment);
            return with_fragment(
                &self.routes.spell(self.path, &local),
                moved.as_deref().unwrap_or(fragment),
            );
        }
        let moved = if address.is_empty() {
            self.own_heading(fragment)
        } else {
            None
        };
        with_fragment(address, moved.as_deref().unwrap_or(fragment))
    }

    /// `None` for a link that can stay as it is.
    fn respelled(&self, link: &Link) -> Option<String> {
        let (address, fragment) = link.address_and_fragment();
        if address.is_empty() {
            return Some(format!("#{}", self.own_heading(fragment)?));
        }
        let lacks_its_scheme =
            regex!(r"^(www\.[\w.-]+|[\w.-]+\.(com|org|net|io|dev))(/\S*)?$").is_match(address);
        let meant = match self.routes.follow(self.origin, link) {
            Target::Live(path) | Target::Misspelled(path) => path,
            Target::Dead if lacks_its_scheme => return Some(format!("https://{}", link.target)),
            Target::Dead | Target::Elsewhere => return None,
        };
        let local = self.localised(&meant);
        let moved = self.heading_in(&meant, &local, fragment);
        let leads_there_already =
            self.routes.follow(self.path, link) == Target::Live(local.clone());
        let address = if leads_there_already {
            moved.as_ref()?;
            address.replace(' ', "%20")
        } else if link.form == Form::Auto {
            self.routes.site.url(&local)?
        } else if self.routes.can_spell(&local) {
            self.routes.spell(self.path, &local)
        } else {
            return None;
        };
        Some(with_fragment(
            &address,
            moved.as_deref().unwrap_or(fragment),
        ))
    }

    /// The same page in this page's language, where there is one.
    fn localised(&self, meant: &str) -> String {
        match in_language(&self.routes.site.layout, meant, self.language) {
            Some(local)
                if self.origin != self.path
                    && self.routes.is_published(&local)
                    && self.routes.can_spell(&local) =>
            {
                local
            }
            _ => meant.to_owned(),
        }
    }

    /// The id in this page of one of the origin's headings.
    fn own_heading(&self, fragment: &str) -> Option<String> {
        self.own_headings.of(fragment, self.dialect().syntax)
    }

    /// The id in the page `local` of a heading of its counterpart `meant`.
    fn heading_in(&self, meant: &str, local: &str, fragment: &str) -> Option<String> {
        let dialect = self.dialect();
        if fragment.is_empty() {
            return None;
        }
        let mut known = self.linked_headings.lock();
        if !known.contains_key(meant) {
            let from = Page::parse(self.routes.text(meant)?, dialect);
            let to = Page::parse(self.routes.text(local)?, dialect);
            known.insert(
                meant.to_owned(),
                Counterparts::new(&from.body, &to.body, dialect.syntax),
            );
        }
        known[meant].of(fragment, dialect.syntax)
    }

    fn dialect(&self) -> Dialect {
        self.routes.site.layout.dialect_of(self.path)
    }
}

/// The pages whose headings the text links to, in every language.
pub fn files_for_anchors(routes: &Routes, page: PageText) -> Vec<BlobId> {
    let site = routes.site;
    let mut paths = Vec::new();
    for link in links::find(page.body) {
        if link.target.contains('#')
            && let Some(linked) = routes.follow(page.path, &link).into_path()
        {
            for language in &site.blog.languages {
                paths.extend(in_language(&site.layout, &linked, language));
            }
        }
    }
    site.tree.ids(paths)
}

/// Where the same post or section index would be in `language`.
fn in_language(layout: &Layout, path: &str, language: &Language) -> Option<String> {
    if let Some((post, _)) = layout.post_at(path) {
        return Some(layout.folder(&post.section, language)?.path_of(&post));
    }
    let indexed = layout
        .folders
        .iter()
        .find(|folder| layout.index_path(folder) == path)?;
    Some(layout.index_path(layout.folder(&indexed.section, language)?))
}

fn with_fragment(address: &str, fragment: &str) -> String {
    if fragment.is_empty() {
        address.to_owned()
    } else {
        format!("{address}#{fragment}")
    }
}
