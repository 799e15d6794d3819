//! A plan as the owner is shown it: every file that changes, and how.

use super::Site;
use super::diff::changed_lines;
use super::plan::Plan;
use super::stamp::STAMP_LEAD;
use super::tree::Change;

/// One for each file: a heading, then `-` for what goes and `+` for what comes. Stamps are left out.
pub fn differences(site: &Site, plan: &Plan) -> Vec<String> {
    let mut changes: Vec<_> = plan.changes.iter().collect();
    changes.sort_by_key(|(path, _)| reading_order(site, path));
    let mut sections = Vec::new();
    for (path, change) in changes {
        let language = site
            .layout
            .post_at(path)
            .map(|(_, shelf)| format!(" ({})", shelf.language));
        let lines = match change {
            Change::Text(text) => changed_lines(
                &without_stamp(site.text(path).unwrap_or_default()),
                &without_stamp(text),
            ),
            Change::Bytes(_) | Change::Blob(_) => format!("+ {path}\n"),
            Change::Remove => format!("- {path}\n"),
        };
        sections.push(format!(
            "@@ {path}{}\n{lines}",
            language.unwrap_or_default()
        ));
    }
    sections
}

/// The post in the order of the blog's languages, and then everything else.
fn reading_order(site: &Site, path: &str) -> usize {
    let languages = &site.blog.languages;
    let position = site
        .layout
        .post_at(path)
        .and_then(|(_, shelf)| languages.iter().position(|own| *own == shelf.language));
    position.unwrap_or(languages.len())
}

fn without_stamp(text: &str) -> String {
    let stamp = format!("# {STAMP_LEAD}");
    text.split_inclusive('\n')
        .filter(|line| !line.starts_with(&stamp))
        .collect()
}
