//! Carrying a change to a source over to one of its pages, block by block, so that the other blocks keep their bytes.

use super::align::align;
use super::article::Article;
use super::diff::compare_blocks;
use super::front_matter::TAG_KEYS;
use super::language::Language;
use super::live::{self, Live};
use super::markdown::{self, block_texts};
use super::page::Page;
use super::relink::{self, Relinker};
use super::routes::Routes;
use super::safe::{self, Dialect, values};
use super::units::{self, Memory};
use similar::DiffTag;
use std::collections::BTreeSet;
use std::ops::Range;

/// The difference between a source page and what it is to become.
pub struct Patch {
    /// Like `new` and the hunks, with stand-ins for what is in `live`.
    old: Page,
    new: Article,
    live: Live,
    hunks: Vec<Hunk>,
    dialect: Dialect,
}

struct Hunk {
    /// Positions among the old source's blocks.
    replaces: Range<usize>,
    text: String,
}

pub struct Destination<'a> {
    pub routes: &'a Routes<'a>,
    pub origin: &'a str,
    pub path: &'a str,
    pub language: &'a Language,
    /// `None` for the source itself.
    pub memory: Option<&'a Memory>,
}

impl Patch {
    /// Both are the owner's own files, so whatever runs in them may run in a translation.
    pub fn between(old: &Page, new: &Page, dialect: Dialect) -> Self {
        let live = Live::of(&[&old.body, &new.body], dialect);
        let new = Page { body: live.shield(&new.body), ..new.clone() }.article(dialect);
        Self::new(old, new, live, dialect)
    }

    /// `revised` is a rewording of `current`, whose live syntax it may keep or drop. `None` if it alters any.
    pub fn revising(old: &Page, current: &Page, revised: &Article, dialect: Dialect) -> Option<Self> {
        let live = Live::of(&[&old.body, &current.body], dialect);
        let new = Article { body: live.shield_revision(&current.body, &revised.body)?, ..revised.clone() };
        Some(Self::new(old, new, live, dialect))
    }

    fn new(old: &Page, new: Article, live: Live, dialect: Dialect) -> Self {
        let old = Page { body: live.shield(&old.body), ..old.clone() };
        let spans = markdown::blocks(&new.body);
        let operations = compare_blocks(&old.body, &new.body, dialect);
        let hunk = |(_, replaces, added): (DiffTag, Range<usize>, Range<usize>)| {
            let text = spans[added.clone()].last().map_or("", |last| &new.body[spans[added.start].start..last.end]);
            Hunk { replaces, text: text.to_owned() }
        };
        let hunks = operations.into_iter().filter(|(tag, ..)| *tag != DiffTag::Equal).map(hunk).collect();
        Self { old, new, live, hunks, dialect }
    }

    pub fn changes_title(&self) -> bool {
        self.old.title != self.new.title
    }

    pub fn changes_description(&self) -> bool {
        self.old.description() != self.new.description
    }

    /// Only what has changed.
    pub fn translatable(&self) -> Vec<String> {
        let lines = [(self.changes_title(), &self.new.title), (self.changes_description(), &self.new.description)];
        let lines = lines
            .into_iter()
            .filter(|(changed, line)| *changed && units::has_words(line))
            .map(|(_, line)| line.clone());
        lines.chain(self.hunks.iter().flat_map(|hunk| units::units(&hunk.text)).map(|unit| unit.text)).collect()
    }

    /// `None` if a changed block lacks its translation, or cannot be replaced without breaking the page.
    pub fn apply(&self, page: &Page, to: &Destination, dead: &mut BTreeSet<String>) -> Option<Page> {
        let generator = self.dialect.generator;
        let line = |text: &str| to.memory.map_or(Some(text.to_owned()), |memory| units::translate_line(text, memory));
        let mut patched = Page { body: self.body(&page.body, to, dead)?, ..page.clone() };
        if self.changes_title() {
            patched.set_title(&line(&self.new.title)?, generator);
        }
        if self.changes_description() {
            patched.set_description(&line(&self.new.description)?, generator);
        }
        if self.old.article(self.dialect).tags != self.new.tags {
            let key = patched.front.key_among(TAG_KEYS).unwrap_or("tags").to_owned();
            patched.front.set(&key, &self.new.tags.iter().map(|tag| values::text(tag, generator)).collect());
        }
        Some(patched)
    }

    fn body(&self, body: &str, to: &Destination, dead: &mut BTreeSet<String>) -> Option<String> {
        let translate =
            |hunk: &Hunk| to.memory.map_or(Some(hunk.text.clone()), |memory| units::translate(&hunk.text, memory));
        let fresh: Vec<_> = self.hunks.iter().map(translate).collect::<Option<_>>()?;
        let own = Live::all_of(&[if self.live.is_empty() { "" } else { body }], self.dialect);
        let shielded = own.shield(body);
        let pairs = align(&block_texts(&self.old.body), &block_texts(&shielded));
        let splice =
            |prepare: &dyn Fn(&str) -> String| self.splice(&shielded, &pairs, fresh.iter().map(|text| prepare(text)));
        let as_written = splice(&str::to_owned);
        let relinker = Relinker::new(to.routes, (to.origin, &self.new.body), (to.path, &as_written), to.language);
        // What is unsafe in a hand-written page is the owner's business, so there only the changes are made safe.
        let safe = if safe::make_safe(&shielded, self.dialect) == shielded {
            relink::settle(to.routes, to.path, &splice(&|text| relinker.carry_over(text)), dead)
        } else {
            splice(&|text| relink::settle(to.routes, to.path, &relinker.carry_over(text), &mut BTreeSet::new()))
        };
        let piece = |stand_in: &str| match own.piece(stand_in) {
            Some(piece) => Some(piece.to_owned()),
            None => self.live.piece(stand_in).map(|piece| relinker.carry_over_live(piece)),
        };
        let patched = relink::prune(to.routes, to.path, &live::unshield(&safe, self.dialect, piece), dead);
        (body.is_empty() || live::keeps_pairs(body, &patched, self.dialect)).then_some(patched)
    }

    /// `pairs` says where each old source block stands in `body`.
    fn splice(&self, body: &str, pairs: &[Option<usize>], fresh: impl Iterator<Item = String>) -> String {
        let spans = markdown::blocks(body);
        let mut before: Vec<Vec<String>> = vec![Vec::new(); spans.len() + 1];
        let mut removed = vec![false; spans.len()];
        for (hunk, text) in self.hunks.iter().zip(fresh) {
            let mut replaced = pairs[hunk.replaces.clone()].iter().flatten().copied().peekable();
            let after_previous =
                pairs[..hunk.replaces.start].iter().flatten().next_back().map_or(0, |previous| previous + 1);
            before[replaced.peek().copied().unwrap_or(after_previous)]
                .extend(Some(text).filter(|text| !text.is_empty()));
            replaced.for_each(|position| removed[position] = true);
        }
        let (mut spliced, mut last_kept) = (String::new(), None);
        for (position, inserted) in before.iter().enumerate() {
            for text in inserted {
                spliced.extend([if spliced.is_empty() { "" } else { "\n\n" }, text.trim_end()]);
                last_kept = None;
            }
            if let Some(span) = spans.get(position).filter(|_| !removed[position]) {
                let own_gap =
                    last_kept.filter(|last| last + 1 == position).map(|last: usize| &body[spans[last].end..span.start]);
                spliced.extend([own_gap.unwrap_or(if spliced.is_empty() { "" } else { "\n\n" }), &body[span.clone()]]);
                last_kept = Some(position);
            }
        }
        spliced + "\n"
    }
}
