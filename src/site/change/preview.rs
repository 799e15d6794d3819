//! A plan as the owner is shown it: every file that changes, and how.

use super::plan::Plan;
use crate::site::content::site::Site;
use crate::site::content::stamp::STAMP_LEAD;
use crate::site::text::diff;
use crate::site::text::language::Language;
use crate::site::tree::Change;

/// For all files together, which keeps a draft and its message within the store's limit for one record.
const SHOWN_BYTES: usize = 100_000;

/// One for each file: a heading, then `-` for what goes, `+` for what comes, and `=` for a translation that stays.
/// Stamps are left out.
pub fn differences(site: &Site, plan: &Plan) -> Vec<String> {
    let mut changes: Vec<_> = plan.changes.iter().collect();
    // The post comes in the order of the blog's languages, and then everything else.
    changes.sort_by_key(|(path, _)| {
        language_of(site, path).map_or(usize::MAX, |language| site.blog.rank(language))
    });
    let mut sections = Vec::new();
    for (path, change) in changes {
        let language = language_of(site, path).map(|language| format!(" ({language})"));
        let old_path = plan.renamed.get(path);
        let mut lines = match change {
            Change::Text(text) => {
                let old = site
                    .text_if_loaded(old_path.unwrap_or(path))
                    .unwrap_or_default();
                diff::changed_lines(&without_stamp(old), &without_stamp(text))
            }
            Change::Bytes(_) | Change::Blob(_) if old_path.is_some() => String::new(),
            Change::Bytes(_) | Change::Blob(_) => format!("+ {path}\n"),
            Change::Remove if plan.renamed.values().any(|old| old == path) => continue,
            Change::Remove => format!("- {path}\n"),
        };
        for line in plan
            .same_words
            .get(old_path.unwrap_or(path))
            .into_iter()
            .flatten()
            .flat_map(|block| block.lines())
        {
            lines.push_str(&format!("= {line}\n"));
        }
        let from = old_path.map(|old| format!("{old} → ")).unwrap_or_default();
        sections.push(format!(
            "@@ {from}{path}{}\n{lines}",
            language.unwrap_or_default()
        ));
    }
    sections
}

/// Each file gets an equal share of the room, so that every one is named.
pub fn abridged(differences: &[String]) -> String {
    let total: usize = differences.iter().map(String::len).sum();
    let share = if total > SHOWN_BYTES {
        SHOWN_BYTES / differences.len()
    } else {
        total
    };
    let mut sections = Vec::new();
    for difference in differences {
        let (kept, cut) = difference.split_at(difference.floor_char_boundary(share));
        let rest = if cut.is_empty() {
            String::new()
        } else {
            format!("\n… (+{})\n", cut.lines().count())
        };
        sections.push(format!("{kept}{rest}"));
    }
    sections.join("\n")
}

fn language_of<'a>(site: &'a Site, path: &str) -> Option<&'a Language> {
    site.layout
        .post_at(path)
        .map(|(_, folder)| &folder.language)
}

fn without_stamp(text: &str) -> String {
    let stamp = format!("# {STAMP_LEAD}");
    text.split_inclusive('\n')
        .filter(|line| !line.starts_with(&stamp))
        .collect()
}
