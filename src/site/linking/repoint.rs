//! Keeping a page's links on their targets when the page or they move.

use super::prune;
use super::routes::{Routes, Target};
use crate::site::paths;
use crate::site::text::edits::Edits;
use crate::site::text::links::{Form, Link};
use crate::site::text::{dates, percent};
use std::collections::BTreeMap;

pub struct Repointer<'a> {
    pub before: &'a Routes<'a>,
    pub after: &'a Routes<'a>,
    /// Each moved file's new path, by its old one.
    pub moves: &'a BTreeMap<String, String>,
}

impl Repointer<'_> {
    /// `path` is where the page stood. A link that still works keeps its bytes.
    pub fn repoint(&self, path: &str, text: &str) -> String {
        let new_path = self.new_path(path);
        let mut edits = Edits::default();
        for link in prune::links_outside_code(text, self.after.site.layout.dialect_of(path)) {
            let was = self.before.follow(path, &link);
            let is = self.after.follow(new_path, &link);
            let Some(old_target) = was.clone().into_path() else {
                continue;
            };
            let target = self.new_path(&old_target);
            if is == Target::Live(target.to_owned()) || is == was && target == old_target {
                continue;
            }
            let written = &text[link.target_span.clone()];
            let respelled = self
                .with_new_name(new_path, &link, written, &old_target)
                .or_else(|| self.spelled(new_path, &link, target));
            match respelled {
                Some(respelled) => edits.replace(link.target_span.clone(), respelled),
                None if link.is_image => {}
                None => link.turn_into_text(text, &mut edits),
            }
        }
        edits.apply(text)
    }

    pub fn new_path<'p>(&'p self, path: &'p str) -> &'p str {
        self.moves.get(path).map_or(path, String::as_str)
    }

    /// The link as its author spells links, if changing the name in it is enough.
    fn with_new_name(
        &self,
        from: &str,
        link: &Link,
        written: &str,
        old_target: &str,
    ) -> Option<String> {
        if link.form == Form::PostName {
            return None;
        }
        let target = self.new_path(old_target);
        let layout = &self.after.site.layout;
        let (old, _) = layout.post_at(old_target)?;
        let (new, _) = layout.post_at(target)?;
        let old = paths::file_name(old.name_without_index());
        let new = paths::file_name(new.name_without_index());
        for (old, new) in [
            (old, new),
            (
                dates::split_dated_name(old).1,
                dates::split_dated_name(new).1,
            ),
        ] {
            let Some(renamed) = replace_last(&link.target, old, new) else {
                continue;
            };
            let renamed = Link {
                target: renamed,
                ..link.clone()
            };
            if self.after.follow(from, &renamed) == Target::Live(target.to_owned()) {
                return replace_last(written, old, new);
            }
        }
        None
    }

    /// `None` where only the build knows the target's address.
    fn spelled(&self, from: &str, link: &Link, target: &str) -> Option<String> {
        let fragment = link.target.find('#').map_or("", |at| &link.target[at..]);
        if link.form == Form::PostName {
            return Some(format!("\"{}{fragment}\"", self.after.tag_name(target)?));
        }
        let is_full = link.form == Form::Auto || link.target.contains("://");
        if is_full && paths::is_markdown(target) {
            return Some(self.after.url(target)? + fragment);
        }
        self.after
            .can_spell(target)
            .then(|| self.after.spell(from, target) + fragment)
    }
}

fn replace_last(text: &str, old: &str, new: &str) -> Option<String> {
    let end = text.find('#').unwrap_or(text.len());
    let at = text[..end].rfind(old)?;
    Some(format!(
        "{}{}{}",
        &text[..at],
        percent::encode(new),
        &text[at + old.len()..]
    ))
}
