//! Carrying a change to a source over to one of its pages, block by block, so that the other blocks keep their bytes.

use super::align::match_block_for_block;
use super::article::Article;
use super::diff::{changed_lines, compare_blocks};
use super::front_matter::TAG_KEYS;
use super::language::Language;
use super::live::{self, LiveSyntax};
use super::markdown::{self, Edits, Span, block_texts};
use super::merge;
use super::page::Page;
use super::photos::{self, Targets};
use super::relink::{self, Pruner, Relinker};
use super::routes::Routes;
use super::safe::{self, Dialect, values};
use super::units::{self, Translations};
use similar::DiffTag;
use std::collections::BTreeSet;
use std::ops::Range;

/// The difference between a source page and what it is to become.
pub struct Patch {
    /// Like `new` and the hunks, with stand-ins for what is in `live`.
    old: Page,
    new: Article,
    live: LiveSyntax,
    hunks: Vec<Hunk>,
    dialect: Dialect,
}

struct Hunk {
    /// Positions among the old source's blocks.
    replaces: Range<usize>,
    text: String,
    /// Whether the new source has a blank line before the text, and after it.
    is_set_apart: (bool, bool),
}

pub struct Destination<'a> {
    pub routes: &'a Routes<'a>,
    pub origin: &'a str,
    pub path: &'a str,
    pub language: &'a Language,
    /// `None` for the page that the change was written for.
    pub memory: Option<&'a Translations>,
    pub photos: &'a Targets,
}

impl Patch {
    /// Both are the owner's own files, so whatever runs in them may run in a translation.
    pub fn between(old: &Page, new: &Page, dialect: Dialect) -> Self {
        let live = LiveSyntax::of(&[&old.body, &new.body], dialect);
        let new = Page {
            body: live.shield(&new.body),
            ..new.clone()
        }
        .article(dialect);
        Self::new(old, new, live, dialect)
    }

    /// `revised` is a rewording of `current`, whose live syntax it may keep or drop. `None` if it alters any.
    pub fn revising(
        old: &Page,
        current: &Page,
        revised: &Article,
        dialect: Dialect,
    ) -> Option<Self> {
        let live = LiveSyntax::of(&[&old.body, &current.body], dialect);
        let new = Article {
            body: live.shield_revision(&current.body, &revised.body)?,
            ..revised.clone()
        };
        Some(Self::new(old, new, live, dialect))
    }

    fn new(old: &Page, new: Article, live: LiveSyntax, dialect: Dialect) -> Self {
        let old = Page {
            body: live.shield(&old.body),
            ..old.clone()
        };
        let blocks = markdown::blocks(&new.body);
        let mut hunks = Vec::new();
        for (tag, replaces, added) in compare_blocks(&old.body, &new.body, dialect) {
            if tag != DiffTag::Equal {
                let (before, text, after) = with_gaps(&blocks, &added);
                let is_set_apart = (
                    is_blank_line(&new.body[before]),
                    is_blank_line(&new.body[after]),
                );
                hunks.push(Hunk {
                    replaces,
                    text: new.body[text].to_owned(),
                    is_set_apart,
                });
            }
        }
        Self {
            old,
            new,
            live,
            hunks,
            dialect,
        }
    }

    pub fn changes_title(&self) -> bool {
        self.old.title != self.new.title
    }

    pub fn changes_description(&self) -> bool {
        self.old.description() != self.new.description
    }

    pub fn changes_words(&self) -> bool {
        self.changes_title() || self.changes_description() || !self.hunks.is_empty()
    }

    /// The source's changed lines, for a model that is to make the same change elsewhere.
    pub fn difference(&self) -> String {
        let words = |article: &Article| {
            let body = live::unshield(&article.body, self.dialect, |stand_in| {
                self.live.piece(stand_in).map(str::to_owned)
            });
            format!(
                "title: {}\n\ndescription: {}\n\n{body}",
                article.title, article.description
            )
        };
        changed_lines(&words(&self.old.article(self.dialect)), &words(&self.new))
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
        }
        texts
    }

    /// Whether it is known which of the translation's blocks each change belongs to.
    pub fn fits(&self, translation: &Page) -> bool {
        if self.hunks.is_empty() {
            return true;
        }
        let shielded = self.live_in(&translation.body).shield(&translation.body);
        let (ours, theirs) = (block_texts(&self.old.body), block_texts(&shielded));
        if translation.is_untouched_translation() {
            return ours.len() == theirs.len();
        }
        match_block_for_block(&ours, &theirs)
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
        let blocks = block_texts(&shielded);
        for hunk in &self.hunks {
            for block in blocks.get(hunk.replaces.clone()).unwrap_or_default() {
                replaced.push(live::unshield(block, self.dialect, |stand_in| {
                    own.piece(stand_in).map(str::to_owned)
                }));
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
        let generator = self.dialect.generator;
        let line = |text: &str| match to.memory {
            Some(memory) => units::translate_line(text, memory),
            None => Some(text.to_owned()),
        };
        let mut patched = page.clone();
        if !self.hunks.is_empty() {
            patched.body = self.body(&page.body, to, dead)?;
        }
        if self.changes_title() {
            patched.set_title(&line(&self.new.title)?, generator);
        }
        if self.changes_description() {
            patched.set_description(&line(&self.new.description)?, generator);
        }
        Some(patched)
    }

    /// Only the tags that the source lost or gained, since a translation may have others of its own.
    pub fn apply_to_tags(&self, page: &mut Page) {
        let old = Article::from_parts(&self.old.front, "").tags;
        let removed: Vec<_> = old
            .iter()
            .filter(|tag| !self.new.tags.contains(tag))
            .cloned()
            .collect();
        let added = self.new.tags.iter().filter(|tag| !old.contains(tag));
        let added: Vec<_> = added
            .map(|tag| values::text(tag, self.dialect.generator))
            .collect();
        let key = page.front.key_among(TAG_KEYS).unwrap_or("tags").to_owned();
        page.front.edit_list(&key, &removed, &added);
    }

    fn live_in(&self, body: &str) -> LiveSyntax {
        LiveSyntax::all_of(
            &[if self.live.is_empty() { "" } else { body }],
            self.dialect,
        )
    }

    fn body(&self, body: &str, to: &Destination, dead: &mut BTreeSet<String>) -> Option<String> {
        let own = self.live_in(body);
        let shielded = own.shield(body);
        let blocks = markdown::blocks(&shielded);
        if blocks.len() != markdown::blocks(&self.old.body).len() {
            return None;
        }
        let mut texts = Vec::new();
        for hunk in &self.hunks {
            let text = match to.memory {
                Some(memory) => units::translate(&hunk.text, memory)?,
                None => hunk.text.clone(),
            };
            texts.push(photos::with_targets(&text, to.photos));
        }
        // The links that the page already has are the owner's business, wherever they lead.
        let spared = relink::targets_in(&[body, &shielded]);
        let as_written = self.splice(&shielded, &blocks, &texts);
        let relinker = Relinker::new(
            to.routes,
            (to.origin, &self.new.body),
            (to.path, &as_written),
            to.language,
        )
        .sparing(&spared);
        let pruner = Pruner {
            routes: to.routes,
            path: to.path,
            spared: &spared,
        };
        for text in &mut texts {
            *text = relinker.carry_over(text);
        }
        let safe = if safe::make_safe(&shielded, self.dialect) == shielded {
            pruner.settle(&self.splice(&shielded, &blocks, &texts), dead)
        } else {
            // So is whatever else is unsafe in it, and then only the changes are made safe.
            for (hunk, text) in self.hunks.iter().zip(&mut texts) {
                *text = pruner.settle(text, dead);
                if to.memory.is_none() {
                    let (_, replaced, _) = with_gaps(&blocks, &hunk.replaces);
                    *text = self.sparing_old_words(&shielded[replaced], text);
                }
            }
            self.splice(&shielded, &blocks, &texts)
        };
        let piece = |stand_in: &str| match own.piece(stand_in) {
            Some(piece) => Some(piece.to_owned()),
            None => self
                .live
                .piece(stand_in)
                .map(|piece| relinker.carry_over_live(piece)),
        };
        let patched = pruner.prune(&live::unshield(&safe, self.dialect, piece), dead);
        // Taking the stand-ins out can itself escape something, which must not reach the blocks that stay.
        let patched = merge::carry_over(
            &live::unshield(&shielded, self.dialect, piece),
            &patched,
            body,
        )
        .unwrap_or(patched);
        (body.is_empty() || live::keeps_pairs(body, &patched, self.dialect)).then_some(patched)
    }

    /// `safe` replaces `old`. The words that they share lose the escapes that `old` did not have.
    fn sparing_old_words(&self, old: &str, safe: &str) -> String {
        match merge::carry_over(&safe::make_safe(old, self.dialect), safe, old) {
            // New words beside old ones could together make a tag.
            Some(merged) if LiveSyntax::of(&[&merged], self.dialect).is_empty() => merged,
            _ => safe.to_owned(),
        }
    }

    /// Puts each text in its hunk's place. The gaps around it stay, unless the source now needs a wider one.
    fn splice(&self, body: &str, blocks: &[Span], texts: &[String]) -> String {
        let mut edits = Edits::default();
        for (hunk, text) in self.hunks.iter().zip(texts) {
            let (before, _, after) = with_gaps(blocks, &hunk.replaces);
            let (is_first, is_last) = (hunk.replaces.start == 0, hunk.replaces.end == blocks.len());
            let gap = |own: &Span, is_set_apart: bool| {
                let own = &body[own.clone()];
                if own.is_empty() || is_set_apart && !is_blank_line(own) {
                    "\n\n"
                } else {
                    own
                }
            };
            let mut replacement = String::new();
            if !text.is_empty() {
                replacement.push_str(if is_first {
                    ""
                } else {
                    gap(&before, hunk.is_set_apart.0)
                });
                replacement.push_str(text.trim_end());
            }
            if !is_last && (!is_first || !text.is_empty()) {
                replacement.push_str(gap(&after, hunk.is_set_apart.1));
            }
            edits.replace(before.start..after.end, replacement);
        }
        format!("{}\n", edits.apply(body).trim_end())
    }
}

/// The gap before some consecutive blocks, their source, and the gap after them. With no blocks, the gaps are one.
fn with_gaps(blocks: &[Span], positions: &Range<usize>) -> (Span, Span, Span) {
    let gap_before = |position: usize| {
        let start = position
            .checked_sub(1)
            .map_or(0, |previous| blocks[previous].end);
        start..blocks.get(position).map_or(start, |next| next.start)
    };
    let (before, after) = (gap_before(positions.start), gap_before(positions.end));
    let source = before.end..after.start.max(before.end);
    (before, source, after)
}

fn is_blank_line(gap: &str) -> bool {
    gap.matches('\n').count() > 1
}
