//! Carrying a change to a source over to one of its pages, block by block, so that the other blocks keep their bytes.

use super::splice::{self, Hunk, Stretch};
use crate::site::content::article::Article;
use crate::site::content::page::Page;
use crate::site::content::photos::{self, PhotoTargets};
use crate::site::linking::prune::Pruner;
use crate::site::linking::relink::{PageText, Relinker};
use crate::site::linking::routes::Routes;
use crate::site::text::front_matter::TAG_KEYS;
use crate::site::text::language::Language;
use crate::site::text::live::{self, LiveSyntax, captions};
use crate::site::text::syntax::Dialect;
use crate::site::text::units::{self, Translations};
use crate::site::text::{align, diff, links, markdown, merge, safe, shield};
use pulldown_cmark::Tag;
use std::collections::BTreeSet;

/// The difference between a source page and what it is to become.
pub struct Patch {
    /// Like `new` and the hunks, with what is in `live` shielded.
    old: Page,
    new: Article,
    live: LiveSyntax,
    hunks: Vec<Hunk>,
    dialect: Dialect,
}

pub struct Destination<'a> {
    pub routes: &'a Routes<'a>,
    /// The page that the change was written for.
    pub origin: &'a str,
    pub path: &'a str,
    pub language: &'a Language,
    /// `None` for the origin itself.
    pub translations: Option<&'a Translations>,
    pub photos: &'a PhotoTargets,
}

impl Patch {
    /// Both are the owner's own files, so whatever runs in them may run in a translation.
    pub fn between(old: &Page, new: &Page, dialect: Dialect) -> Self {
        let live = LiveSyntax::of(&[&old.body, &new.body], dialect);
        let shielded = Page {
            body: live.shield(&new.body),
            ..new.clone()
        };
        Self::new(old, shielded.article(dialect), live, dialect)
    }

    /// `revised` is a rewording of `current`, whose live syntax it may keep or drop. `None` if it alters any.
    pub fn revising(
        old: &Page,
        current: &Page,
        revised: &Article,
        dialect: Dialect,
    ) -> Option<Self> {
        let live = LiveSyntax::of(&[&old.body, &current.body], dialect);
        let body = live.shield_revision(&current.body, &revised.body)?;
        Some(Self::new(
            old,
            Article {
                body,
                ..revised.clone()
            },
            live,
            dialect,
        ))
    }

    fn new(old: &Page, new: Article, live: LiveSyntax, dialect: Dialect) -> Self {
        let old = Page {
            body: live.shield(&old.body),
            ..old.clone()
        };
        let hunks = splice::hunks(&old.body, &new.body, dialect);
        Self {
            old,
            new,
            live,
            hunks,
            dialect,
        }
    }

    pub fn changes_words(&self) -> bool {
        self.changes_title() || self.changes_description() || !self.hunks.is_empty()
    }

    /// The source's changed lines, for a model that is to make the same change elsewhere.
    pub fn difference(&self) -> String {
        let words = |article: &Article| {
            let body = self.live.unshield(&article.body);
            format!(
                "title: {}\n\ndescription: {}\n\n{body}",
                article.title, article.description
            )
        };
        diff::changed_lines(&words(&self.old.article(self.dialect)), &words(&self.new))
    }

    /// Only what has changed.
    pub fn translatable(&self) -> Vec<String> {
        let mut texts = Vec::new();
        if self.changes_title() {
            texts.push(self.new.title.clone());
        }
        if self.changes_description() {
            texts.push(self.new.description.clone());
        }
        texts.retain(|line| units::has_words(line));
        for hunk in &self.hunks {
            texts.extend(units::units(&hunk.text).into_iter().map(|unit| unit.text));
            for word in shield::pattern().find_iter(&hunk.text) {
                texts.extend(
                    self.live
                        .piece(word.as_str())
                        .map(captions::texts)
                        .unwrap_or_default(),
                );
            }
        }
        texts
    }

    /// Whether it is known which of the translation's blocks each change belongs to.
    pub fn fits(&self, translation: &Page) -> bool {
        if self.hunks.is_empty() {
            return true;
        }
        let shielded = self.live_in(&translation.body).shield(&translation.body);
        let ours = markdown::block_texts(&self.old.body);
        let theirs = markdown::block_texts(&shielded);
        if translation.is_untouched_translation() {
            return ours.len() == theirs.len();
        }
        align::match_block_for_block(&ours, &theirs)
    }

    /// What would be lost from a translation that the patch fits.
    pub fn replaced_in(&self, translation: &Page) -> Vec<String> {
        let mut replaced = Vec::new();
        if self.changes_title() {
            replaced.push(translation.title.clone());
        }
        if self.changes_description() {
            replaced.push(translation.description());
        }
        let own = self.live_in(&translation.body);
        let shielded = own.shield(&translation.body);
        let blocks = markdown::block_texts(&shielded);
        for hunk in &self.hunks {
            for block in blocks.get(hunk.replaces.clone()).unwrap_or_default() {
                replaced.push(own.unshield(block));
            }
        }
        replaced
    }

    /// Changes the words. `None` if a block lacks its translation, or cannot be replaced without breaking the page.
    pub fn apply(
        &self,
        page: &Page,
        to: &Destination,
        dead: &mut BTreeSet<String>,
    ) -> Option<Page> {
        let in_its_language = |line: &str| match to.translations {
            Some(translations) => units::translate_line(line, translations),
            None => Some(line.to_owned()),
        };
        let mut patched = page.clone();
        if !self.hunks.is_empty() {
            patched.body = self.patched_body(&page.body, to, dead)?;
        }
        if self.changes_title() {
            patched.set_title(&in_its_language(&self.new.title)?, self.dialect);
        }
        if self.changes_description() {
            patched.set_description(&in_its_language(&self.new.description)?, self.dialect);
        }
        Some(patched)
    }

    /// Of a page that is translated whole, for links to them from the other pages of its commit.
    pub fn translated_headings(&self, translations: &Translations) -> String {
        let mut headings = String::new();
        for heading in markdown::elements(&self.new.body, |tag| matches!(tag, Tag::Heading { .. }))
        {
            let source = &self.new.body[heading];
            headings.push_str(&units::translate(source, translations).unwrap_or(source.to_owned()));
            headings.push_str("\n\n");
        }
        headings
    }

    /// Only the tags that the source lost or gained, since a translation may have others of its own.
    pub fn apply_to_tags(&self, page: &mut Page, spelled: impl Fn(&str) -> String) {
        let old = Article::from_parts(&self.old.front, "").tags;
        let mut removed = Vec::new();
        for tag in old.iter().filter(|tag| !self.new.tags.contains(tag)) {
            removed.extend([tag.clone(), spelled(tag)]);
        }
        let added = self.new.tags.iter().filter(|tag| !old.contains(tag));
        let added: Vec<_> = added
            .map(|tag| self.dialect.safe_value(&spelled(tag)))
            .collect();
        let key = page.front.key_among(TAG_KEYS).unwrap_or("tags").to_owned();
        page.front.edit_list(&key, &removed, &added);
    }

    fn changes_title(&self) -> bool {
        self.old.title != self.new.title
    }

    fn changes_description(&self) -> bool {
        self.old.description() != self.new.description
    }

    /// A page is shielded only if its source is, so that their blocks match.
    fn live_in(&self, body: &str) -> LiveSyntax {
        let bodies: &[&str] = if self.live.is_empty() { &[] } else { &[body] };
        LiveSyntax::all_of(bodies, self.dialect)
    }

    fn patched_body(
        &self,
        body: &str,
        to: &Destination,
        dead: &mut BTreeSet<String>,
    ) -> Option<String> {
        let own = self.live_in(body);
        let shielded = own.shield(body);
        let blocks = markdown::blocks(&shielded);
        if blocks.len() != markdown::blocks(&self.old.body).len() {
            return None;
        }
        let texts = self.texts_for(to)?;

        // The links that the page already has are the owner's business, wherever they lead.
        let existing_links = links::find(body).into_iter().chain(links::find(&shielded));
        let spared = existing_links.map(|link| link.target).collect();
        let origin = PageText {
            path: to.origin,
            body: &self.new.body,
        };
        let page = PageText {
            path: to.path,
            body: &splice::apply(&shielded, &blocks, &self.hunks, &texts),
        };
        let relinker = Relinker::new(to.routes, origin, page, to.language).sparing(&spared);
        let pruner = Pruner {
            routes: to.routes,
            path: to.path,
            spared: &spared,
        };
        let texts = texts.iter().map(|text| relinker.carry_over(text)).collect();
        let safe = self.splice_safely(&shielded, texts, to, &pruner, dead);

        let piece_for = |word: &str| match own.piece(word) {
            Some(piece) => Some(piece.to_owned()),
            None => {
                let piece = self.live.piece(word)?;
                let in_its_language = to
                    .translations
                    .map(|translations| captions::translated(piece, translations));
                Some(relinker.carry_over_live(in_its_language.as_deref().unwrap_or(piece)))
            }
        };
        let patched = pruner.prune(&live::unshield(&safe, self.dialect, piece_for), dead);
        // Unshielding can itself escape something, which must not reach the blocks that stay.
        let unpatched = live::unshield(&shielded, self.dialect, piece_for);
        let patched = merge::carry_over(&unpatched, &patched, body).unwrap_or(patched);
        if !body.is_empty() && !live::keeps_pairs(body, &patched, self.dialect) {
            return None;
        }
        Some(patched)
    }

    /// One for each hunk, in the destination's language and with its photos.
    fn texts_for(&self, to: &Destination) -> Option<Vec<String>> {
        let mut texts = Vec::new();
        for hunk in &self.hunks {
            let text = match to.translations {
                Some(translations) => units::translate(&hunk.text, translations)?,
                None => hunk.text.clone(),
            };
            texts.push(photos::with_targets(&text, to.photos));
        }
        Some(texts)
    }

    fn splice_safely(
        &self,
        body: &str,
        mut texts: Vec<String>,
        to: &Destination,
        pruner: &Pruner,
        dead: &mut BTreeSet<String>,
    ) -> String {
        let blocks = markdown::blocks(body);
        if safe::make_safe(body, self.dialect) == body {
            return pruner
                .prune_and_make_safe(&splice::apply(body, &blocks, &self.hunks, &texts), dead);
        }
        // Whatever is unsafe in the page already is the owner's business, so only the changes are made safe.
        for (hunk, text) in self.hunks.iter().zip(&mut texts) {
            *text = pruner.prune_and_make_safe(text, dead);
            if to.translations.is_none() {
                let replaced = Stretch::of(&blocks, &hunk.replaces).blocks;
                *text = self.sparing_old_words(&body[replaced], text);
            }
        }
        splice::apply(body, &blocks, &self.hunks, &texts)
    }

    /// `safe` replaces `old`. The words that they share lose the escapes that `old` did not have.
    fn sparing_old_words(&self, old: &str, safe: &str) -> String {
        match merge::carry_over(&safe::make_safe(old, self.dialect), safe, old) {
            // New words beside old ones could together make a tag.
            Some(merged) if LiveSyntax::of(&[&merged], self.dialect).is_empty() => merged,
            _ => safe.to_owned(),
        }
    }
}
