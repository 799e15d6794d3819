//! Making a page's links work where the page will stand, and in its language.

use super::anchors::{counterpart, heading_ids};
use super::generator::Generator;
use super::language::Language;
use super::links::{self, Form, Link};
use super::markdown::{Edits, span_at};
use super::page::Page;
use super::routes::{Routes, Target};
use super::safe::make_safe;
use super::tree::{self, BlobId};
use super::{Site, live};
use regex::regex;
use std::collections::BTreeSet;

/// A page that is being written, and the page that its text was written for.
pub struct Relinker<'a> {
    routes: &'a Routes<'a>,
    origin: &'a str,
    path: &'a str,
    language: &'a Language,
    /// The ids of the origin's headings and of this page's.
    headings: (Vec<String>, Vec<String>),
    spared: &'a BTreeSet<String>,
}

/// Keeps dead links out of a page that is being written.
pub struct Pruner<'a> {
    pub routes: &'a Routes<'a>,
    pub path: &'a str,
    /// Targets that are left as they are, wherever they lead.
    pub spared: &'a BTreeSet<String>,
}

pub static NO_TARGETS: BTreeSet<String> = BTreeSet::new();

impl<'a> Relinker<'a> {
    pub fn new(
        routes: &'a Routes<'a>,
        origin: (&'a str, &str),
        page: (&'a str, &str),
        language: &'a Language,
    ) -> Self {
        let ids = |body| heading_ids(body, routes.site.layout.generator());
        Self {
            routes,
            origin: origin.0,
            path: page.0,
            language,
            headings: (ids(origin.1), ids(page.1)),
            spared: &NO_TARGETS,
        }
    }

    pub fn sparing(self, spared: &'a BTreeSet<String>) -> Self {
        Self { spared, ..self }
    }

    /// Respells the links of text that was written for the origin.
    pub fn carry_over(&self, text: &str) -> String {
        let mut edits = Edits::default();
        for link in &links_outside_code(self.routes, text) {
            if link.form == Form::Template || self.spared.contains(&link.target) {
                continue;
            }
            if let Some(target) = self.respelled(link).filter(|target| *target != link.target) {
                edits.replace(link.target_span.clone(), target);
            }
        }
        edits.apply(text)
    }

    /// A component, shortcode or template tag of the origin's, as it must be written to work in this page.
    pub fn carry_over_live(&self, piece: &str) -> String {
        let layout = &self.routes.site.layout;
        match layout.generator() {
            _ if self.origin == self.path => piece.to_owned(),
            // Imports, snippets and includes are relative to the file.
            Generator::VitePress => {
                let moved = |found: &regex::Captures| {
                    let [lead, written] = found.extract().1;
                    let file = tree::join(&[tree::parent(self.origin), written]);
                    let slash = if written.ends_with('/') && !file.is_empty() {
                        "/"
                    } else {
                        ""
                    };
                    format!("{lead}{}{slash}", tree::relative(self.path, &file))
                };
                regex!(r#"(\A<<< +|@include: *)([^@/\s]\S*)|(["'(])(\.\.?/[^"'\s)]*)"#)
                    .replace_all(piece, moved)
                    .into_owned()
            }
            // It cannot reach outside the page's own folder.
            Generator::Jekyll if piece.contains("include_relative") => {
                make_safe(piece, layout.dialect)
            }
            Generator::Hugo => self.with_plain_references(&self.carry_over(piece)),
            Generator::Jekyll | Generator::Astro => self.carry_over(piece),
        }
    }

    /// Hugo's `ref` looks only in the page's own language, and fails the build if the target is not translated.
    fn with_plain_references(&self, text: &str) -> String {
        let mut edits = Edits::default();
        for link in links_outside_code(self.routes, text)
            .into_iter()
            .filter(|link| link.form == Form::Template)
        {
            let (page, fragment) = link.target.split_once('#').unwrap_or((&link.target, ""));
            let (address, moved) = match self.routes.follow(self.origin, &link).path() {
                Some(meant) => {
                    let local = self.localised(meant);
                    (
                        self.routes.spell(self.path, &local),
                        self.heading_in(meant, &local, fragment),
                    )
                }
                None => (
                    page.to_owned(),
                    self.own_heading(fragment).filter(|_| page.is_empty()),
                ),
            };
            edits.replace(
                link.target_span.clone(),
                with_fragment(address, moved.as_deref().unwrap_or(fragment)),
            );
        }
        edits.apply(text)
    }

    /// The same page in this page's language, where there is one.
    fn localised(&self, meant: &str) -> String {
        let local = in_language(self.routes.site, meant, self.language)
            .filter(|path| self.routes.is_published(path));
        local
            .filter(|_| self.origin != self.path)
            .unwrap_or_else(|| meant.to_owned())
    }

    /// The id in this page of one of the origin's headings.
    fn own_heading(&self, fragment: &str) -> Option<String> {
        counterpart(
            fragment,
            &self.headings.0,
            &self.headings.1,
            self.routes.site.layout.generator(),
        )
        .cloned()
    }

    /// The id in the page `local` of a heading of its counterpart `meant`.
    fn heading_in(&self, meant: &str, local: &str, fragment: &str) -> Option<String> {
        let (site, generator) = (self.routes.site, self.routes.site.layout.generator());
        let ids = |path| {
            Some(heading_ids(
                &Page::parse(site.text(path)?, generator).body,
                generator,
            ))
        };
        counterpart(fragment, &ids(meant)?, &ids(local)?, generator).cloned()
    }

    fn respelled(&self, link: &Link) -> Option<String> {
        let routes = self.routes;
        let (address, fragment) = link.target.split_once('#').unwrap_or((&link.target, ""));
        if address.is_empty() {
            return self.own_heading(fragment).map(|id| format!("#{id}"));
        }
        let meant = match routes.follow(self.origin, link) {
            Target::Live(path) | Target::Misspelled(path) => path,
            Target::Dead
                if regex!(r"^(www\.[\w.-]+|[\w.-]+\.(com|org|net|io|dev))(/\S*)?$")
                    .is_match(address) =>
            {
                return Some(format!("https://{}", link.target));
            }
            Target::Dead | Target::Elsewhere => return None,
        };
        let local = self.localised(&meant);
        let moved = self.heading_in(&meant, &local, fragment);
        let fragment = moved.as_deref().unwrap_or(fragment);
        let address = match routes.follow(self.path, link) {
            Target::Live(path) if path == local && moved.is_none() => return None,
            Target::Live(path) if path == local => address.replace(' ', "%20"),
            _ if link.form == Form::Auto => routes.site.url(&local, routes.site.facts(&local)),
            _ => routes.spell(self.path, &local),
        };
        Some(with_fragment(address, fragment))
    }
}

impl Pruner<'_> {
    /// Repairs misspelled links and turns dead ones into text, adding their targets to `dead`.
    pub fn prune(&self, text: &str, dead: &mut BTreeSet<String>) -> String {
        let mut edits = Edits::default();
        for link in links_outside_code(self.routes, text) {
            if self.spared.contains(&link.target) {
                continue;
            }
            match self.routes.follow(self.path, &link) {
                Target::Misspelled(meant) => {
                    let fragment = link.target.find('#').map_or("", |at| &link.target[at..]);
                    edits.replace(
                        link.target_span.clone(),
                        self.routes.spell(self.path, &meant) + fragment,
                    );
                }
                Target::Dead => {
                    link.turn_into_text(text, &mut edits);
                    dead.insert(link.target);
                }
                Target::Live(_) | Target::Elsewhere => {}
            }
        }
        edits.apply(text)
    }

    /// Safe text with no dead link. Each step can uncover work for the other, as when brackets are nested.
    pub fn settle(&self, text: &str, dead: &mut BTreeSet<String>) -> String {
        let dialect = self.routes.site.layout.dialect;
        let mut text = make_safe(text, dialect);
        loop {
            let pruned = self.prune(&text, dead);
            if pruned == text {
                return text;
            }
            text = make_safe(&pruned, dialect);
        }
    }
}

pub fn targets_in(texts: &[&str]) -> BTreeSet<String> {
    texts
        .iter()
        .flat_map(|text| links::find(text))
        .map(|link| link.target)
        .collect()
}

/// The pages whose headings `body` links to, in every language.
pub fn wanted_for_anchors(routes: &Routes, origin: &str, body: &str) -> Vec<BlobId> {
    let site = routes.site;
    let deep_links = links::find(body)
        .into_iter()
        .filter(|link| link.target.contains('#'));
    let pages: Vec<_> = deep_links
        .filter_map(|link| routes.follow(origin, &link).path().map(str::to_owned))
        .collect();
    site.tree.ids(pages.iter().flat_map(|page| {
        site.blog
            .languages
            .iter()
            .filter_map(|language| in_language(site, page, language))
    }))
}

/// `handlers[type](event)` in a highlight block is no link.
fn links_outside_code(routes: &Routes, text: &str) -> Vec<Link> {
    let code = live::code_blocks(text, routes.site.layout.dialect);
    let mut links = links::find(text);
    links.retain(|link| span_at(&code, link.span.start).is_none());
    links
}

/// Where the same post or section index would be in `language`.
fn in_language(site: &Site, path: &str, language: &Language) -> Option<String> {
    let layout = &site.layout;
    if let Some((post, _)) = layout.post_at(path) {
        return Some(layout.shelf(&post.section, language)?.path(&post));
    }
    let shelf = layout
        .shelves
        .iter()
        .find(|shelf| layout.index_path(shelf) == path)?;
    Some(layout.index_path(layout.shelf(&shelf.section, language)?))
}

fn with_fragment(address: String, fragment: &str) -> String {
    if fragment.is_empty() {
        address
    } else {
        format!("{address}#{fragment}")
    }
}
